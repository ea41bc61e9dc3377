"""What users take with them."""
