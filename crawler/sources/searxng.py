"""The operator's own SearXNG instance."""

import json
from collections.abc import AsyncGenerator
from dataclasses import dataclass
from itertools import count
from typing import Any

from crawler import text
from crawler.documents import Candidate
from crawler.errors import SourceError
from crawler.fetch.fetcher import Fetcher
from crawler.query import AllOf, AnyOf, Query, Site, Term
from crawler.sources.search import Window, make_candidate

_TIME_RANGES = {"week": 5, "month": 28, "year": 360}


@dataclass(frozen=True)
class Searxng:
    url: str
    name = "searxng"

    async def pages(
        self, fetcher: Fetcher, query: Query | None, window: Window
    ) -> AsyncGenerator[list[Candidate]]:
        if query is None:
            return
        # New pages rarely outrank old ones, so ask for recent ones first. Engines that can't
        # filter by date sit that search out, so it never replaces the plain one.
        if recent := _time_range(window):
            async for page in self._search(fetcher, {"q": render(query), "time_range": recent}):
                yield page
        async for page in self._search(fetcher, {"q": render(query)}):
            yield page

    async def _search(
        self, fetcher: Fetcher, params: dict[str, str]
    ) -> AsyncGenerator[list[Candidate]]:
        keys: set[str] = set()
        answering: set[str] = set()
        for number in count(1):
            results, failed = await self._page(fetcher, {**params, "pageno": str(number)})
            # Some engine is nearly always down; that matters only if it explains the empty page.
            if not results and failed and answering <= failed.keys() and "time_range" not in params:
                reasons = ", ".join(f"{engine}: {reason}" for engine, reason in failed.items())
                raise SourceError(f"its engines did not answer ({text.title(reasons)})")
            answering |= {str(result.get("engine")) for result in results}
            page = [found for found in map(_candidate, results) if found]
            if all(candidate.key in keys for candidate in page):
                return
            keys.update(candidate.key for candidate in page)
            yield page

    async def _page(
        self, fetcher: Fetcher, params: dict[str, str]
    ) -> tuple[list[dict[str, Any]], dict[str, str]]:
        endpoint = self.url.rstrip("/").removesuffix("/search") + "/search"
        reply = await fetcher.api(endpoint, {**params, "format": "json"})
        if reply.status == 403:
            raise SourceError("it refuses JSON; add `json` to search.formats in its settings.yml")
        if reply.status == 429:
            raise SourceError("its limiter refuses us; set server.limiter to false in settings.yml")
        if reply.redirect:
            raise SourceError("it redirects; set NIGHTSIFT_SEARXNG_URL to its final address")
        reply.require_success()
        try:
            body = json.loads(reply.body)
            failed = {entry[0]: entry[1] for entry in body.get("unresponsive_engines", [])}
            if not isinstance(body["results"], list):
                raise TypeError
        except (ValueError, TypeError, LookupError, AttributeError) as error:
            problem = "its reply is not a list of results; check NIGHTSIFT_SEARXNG_URL"
            raise SourceError(problem) from error
        return [result for result in body["results"] if isinstance(result, dict)], failed


def render(query: Query, *, nested: bool = False) -> str:
    """The query in the syntax that web engines share."""
    match query:
        case Term(words):
            # SearXNG takes a leading !, : or < as an order, and `!!` redirects off the site.
            parts = list(filter(None, (word.lstrip("!:<?") for word in words.split())))
            plain = len(parts) == 1 and parts[0] not in ("AND", "OR", "NOT") and parts[0][0] != "-"
            return parts[0] if plain else f'"{" ".join(parts)}"'
        case Site(domain):
            return f"site:{domain}"
        case AnyOf(options):
            joined = " OR ".join(render(option, nested=True) for option in options)
        case AllOf(required, excluded):
            signed = [("", part) for part in required] + [("-", part) for part in excluded]
            joined = " ".join(sign + render(part, nested=True) for sign, part in signed)
    return f"({joined})" if nested else joined


def _time_range(window: Window) -> str | None:
    """The shortest range that overlaps the last search. To one engine `day` means an hour."""
    if window.since is None:
        return None
    gap = (window.now - window.since).days
    return next((name for name, days in _TIME_RANGES.items() if gap <= days), None)


def _candidate(result: dict[str, Any]) -> Candidate | None:
    return make_candidate(*map(result.get, ("url", "title", "content", "publishedDate")))
