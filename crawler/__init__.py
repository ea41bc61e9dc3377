"""From the outside world to documents: queries, sources, fetching, reading, duplicates."""
