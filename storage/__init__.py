"""The tables, and the queries on them: a file to a subject."""
