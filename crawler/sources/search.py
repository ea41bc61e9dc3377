"""The interface of a source, and the paging that all of them share."""

from collections.abc import AsyncGenerator, Callable, Collection
from contextlib import aclosing
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Protocol

from crawler import text, urls
from crawler.dates import parse_date
from crawler.documents import Candidate
from crawler.errors import CrawlError
from crawler.fetch.fetcher import Fetcher
from crawler.query import Query

MAX_PAGES = 100


@dataclass(frozen=True)
class Window:
    since: datetime | None
    """When this search last came back complete; None if it never has."""
    now: datetime


class Source(Protocol):
    @property
    def name(self) -> str:
        """What reports call it. It holds no secret."""

    def pages(
        self, fetcher: Fetcher, query: Query | None, window: Window
    ) -> AsyncGenerator[list[Candidate]]:
        """Results a page at a time, newest first where possible. Raises CrawlError on failure."""


@dataclass(frozen=True)
class Findings:
    unseen: list[Candidate]
    again: list[Candidate]
    """The known candidates that the source returned once more."""
    cut: bool = False
    error: str | None = None

    @property
    def keys(self) -> set[str]:
        return {candidate.key for candidate in self.unseen + self.again}

    @property
    def complete(self) -> bool:
        return not self.cut and self.error is None


async def collect(
    pages: AsyncGenerator[list[Candidate]],
    known: Callable[[Collection[str]], set[str]],
    limit: int,
) -> Findings:
    """Page on until `limit` unseen candidates are in hand. What came before a failure is kept."""
    unseen: dict[str, Candidate] = {}
    again: list[Candidate] = []

    def findings() -> Findings:
        return Findings(list(unseen.values()), again)

    try:
        async with aclosing(pages):
            for _ in range(MAX_PAGES):
                page = await anext(pages, None)
                if page is None:
                    return findings()
                seen = known({candidate.key for candidate in page})
                again += [candidate for candidate in page if candidate.key in seen]
                for candidate in page:
                    if candidate.key in seen or candidate.key in unseen:
                        continue
                    if len(unseen) == limit:
                        return replace(findings(), cut=True)
                    unseen[candidate.key] = candidate
    except CrawlError as error:
        return replace(findings(), error=str(error))
    return replace(findings(), cut=True)


def make_candidate(
    url: object, title: object, snippet: object, published: object, base: str | None = None
) -> Candidate | None:
    """A candidate from a reply's untrusted fields, or None if it has no web address."""
    address = urls.absolute(url, base) if isinstance(url, str) and url else None
    if address is None:
        return None
    return Candidate(
        key=urls.key(address),
        url=urls.clean(address),
        title=text.title(_plain(title)),
        snippet=text.body(_plain(snippet)),
        published=parse_date(published),
    )


def _plain(value: object) -> str:
    return text.without_markup(value) if isinstance(value, str) else ""
