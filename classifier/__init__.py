"""From documents to verdicts. This package knows no database and no network."""
