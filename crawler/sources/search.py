"""What a source is asked, and the interface through which it answers."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Protocol

from crawler.documents import Candidate
from crawler.fetch.fetcher import Fetcher
from crawler.languages import Language
from crawler.query import Query

Pages = AsyncGenerator[list[Candidate]]


@dataclass(frozen=True)
class Search:
    query: Query
    languages: tuple[Language, ...]
    """With none, any language will do."""
    since: datetime
    """Whatever the source had before this has been seen."""
    asked: datetime | None
    """When the source last got this search, if ever."""
    now: datetime

    def start(self, overlap_days: int) -> datetime:
        """Where the window starts, for a source whose results can turn up that much late."""
        return (self.since - timedelta(days=overlap_days)).astimezone(UTC)

    @property
    def end(self) -> datetime:
        return self.now.astimezone(UTC)


class Source(Protocol):
    def pages(self, fetcher: Fetcher, search: Search) -> Pages:
        """Results, a page to a request, newest first where possible. Raises CrawlError on failure.

        A source that can't apply the whole query says so in each candidate's `matched`.
        """
