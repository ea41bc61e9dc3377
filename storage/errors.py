"""This package's error."""


class StorageError(Exception):
    """The database can't be used. The message is one line, fit to show a user."""
