"""The operator's own SearXNG instance."""

from dataclasses import dataclass
from datetime import datetime
from itertools import count, product

from crawler import text
from crawler.documents import Candidate
from crawler.errors import RefusedQueryError, SourceError
from crawler.fetch.fetcher import Fetcher
from crawler.sources import replies, syntax
from crawler.sources.replies import dig
from crawler.sources.search import Pages, Search

_TIME_RANGES = {"week": 5, "month": 28, "year": 360}


@dataclass(frozen=True)
class Searxng:
    url: str

    async def pages(self, fetcher: Fetcher, search: Search) -> Pages:
        if (query := syntax.for_the_web(search.query)) is None:
            return
        # New pages rarely outrank old ones, so ask for recent ones first. Engines that can't
        # filter by date sit those searches out, so they never replace the plain one.
        starts = (search.asked, search.since) if search.asked else ()
        ranges = dict.fromkeys([*(_time_range(start, search.now) for start in starts), None])
        languages = [one.code for one in search.languages] or [""]
        missed: dict[str, str] = {}
        for time_range, language in product(ranges, languages):
            given = {"q": syntax.web(query), "time_range": time_range, "language": language}
            params = {name: value for name, value in given.items() if value}
            async for page in self._search(fetcher, params, missed):
                yield page

    async def _search(
        self, fetcher: Fetcher, params: dict[str, str], missed: dict[str, str]
    ) -> Pages:
        """`missed` gathers the engines that failed an empty search for recent pages."""
        keys: set[str] = set()
        answering: set[str] = set()
        for number in count(1):
            results, failed = await self._page(fetcher, {**params, "pageno": str(number)})
            # Some engine is nearly always down; that matters only if it explains the empty page.
            if not results and failed and answering <= failed.keys():
                if "time_range" not in params:
                    raise _unanswered(failed)
                missed |= failed
            answering |= {str(dig(result, "engine")) for result in results}
            page = replies.present(map(_candidate, results))
            yield page
            if all(candidate.key in keys for candidate in page):
                break
            keys.update(candidate.key for candidate in page)
        if "time_range" not in params and missed.keys() - failed.keys():
            raise _unanswered(missed)

    async def _page(
        self, fetcher: Fetcher, params: dict[str, str]
    ) -> tuple[list[object], dict[str, str]]:
        endpoint = self.url.rstrip("/").removesuffix("/search") + "/search"
        reply = await fetcher.api(endpoint, {**params, "format": "json"})
        body = replies.as_json(reply)
        if reply.status == 400:
            raise replies.refused(dig(body, "error"))
        if reply.status == 403:
            raise SourceError("it refuses JSON; add `json` to search.formats in its settings.yml")
        if reply.status == 429:
            raise replies.throttled("set server.limiter to false in its settings.yml")
        if reply.redirect:
            raise SourceError("it redirects; set NIGHTSIFT_SEARXNG_URL to its final address")
        reply.require_success()
        failed = replies.each(dig(body, "unresponsive_engines"))
        return replies.listed(body, "results"), {str(dig(one, 0)): dig(one, 1) for one in failed}


def _unanswered(engines: dict[str, str]) -> RefusedQueryError:
    """No outage: it may be only that the other engines have nothing for this query."""
    reasons = text.title(", ".join(f"{engine}: {reason}" for engine, reason in engines.items()))
    return RefusedQueryError(f"its engines did not answer ({reasons}); enable more of them")


def _time_range(start: datetime, now: datetime) -> str | None:
    """The shortest range that reaches back that far. To one engine `day` means an hour."""
    return next((name for name, days in _TIME_RANGES.items() if (now - start).days <= days), None)


def _candidate(result: object) -> Candidate | None:
    fields = ("url", "title", "content", "publishedDate")
    return replies.candidate(*(dig(result, name) for name in fields))
