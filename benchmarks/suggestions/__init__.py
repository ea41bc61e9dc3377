"""What suggested queries find, and whether a hidden subtopic is proposed."""
