"""What can go wrong between the outside world and a document."""

from enum import StrEnum


class CrawlError(Exception):
    """The root of this package's errors. Each message is one line, fit to show a user."""


class QueryError(CrawlError):
    """A query that can't be parsed."""


class SourceError(CrawlError):
    """A source answered, but not with results."""


class RefusedQueryError(SourceError):
    """A source can't take this query. It may well take others."""


class QuotaError(SourceError):
    """A source takes no more searches for now."""


class ReadError(CrawlError):
    """A page, file or record that yields no document."""


class Failure(StrEnum):
    """Why a request failed."""

    ADDRESS = "address"
    ROBOTS = "robots"
    NETWORK = "network"
    CERTIFICATE = "certificate"
    SILENCE = "silence"
    TIMEOUT = "timeout"
    BUSY = "busy"
    STATUS = "status"
    REDIRECTS = "redirects"
    BODY = "body"

    @property
    def may_pass(self) -> bool:
        """Whether the same request may well succeed on another day."""
        return self in (Failure.NETWORK, Failure.SILENCE, Failure.TIMEOUT, Failure.BUSY)


class FetchError(CrawlError):
    """A request that brought no usable reply."""

    def __init__(self, kind: Failure, message: str) -> None:
        super().__init__(message)
        self.kind = kind
