"""Tavily's web search, with a key or in its keyless mode."""

import re
from dataclasses import dataclass, field

from crawler.documents import Candidate
from crawler.errors import SourceError
from crawler.fetch.fetcher import Fetcher
from crawler.query import Site, Term, leaves
from crawler.sources import replies, syntax
from crawler.sources.replies import dig
from crawler.sources.search import Pages, Search

# It goes by a page's own date, and finds pages some days after that.
_OVERLAP_DAYS = 7
_MAX_QUERY_CHARS = 399
_MARKDOWN = re.compile(r"\*\*|(?<!\S)#{1,6} ")


@dataclass(frozen=True)
class Tavily:
    key: str | None = field(default=None, repr=False)
    url: str = "https://api.tavily.com/search"
    delay: float = 1

    async def pages(self, fetcher: Fetcher, search: Search) -> Pages:
        """One page. It goes by the meaning of plain words, so the query is applied here."""
        if (query := syntax.for_the_web(search.query)) is None:
            return
        asked = list(leaves(query))
        words = [leaf.words for leaf in asked if isinstance(leaf, Term)]
        sites = [leaf.domain for leaf in asked if isinstance(leaf, Site)]
        body: dict[str, object] = {
            "query": " ".join(words or sites)[:_MAX_QUERY_CHARS],
            "max_results": 20,
            "search_depth": "basic",
            "start_date": str(search.start(_OVERLAP_DAYS).date()),
        }
        if syntax.needs_a_site(query):
            body["include_domains"] = sites
        yield replies.present(map(_candidate, await self._results(fetcher, body)))

    async def _results(self, fetcher: Fetcher, body: dict[str, object]) -> list[object]:
        keyless = {"X-Tavily-Access-Mode": "keyless"}
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else keyless
        reply = await fetcher.api(self.url, {}, self.delay, headers=headers, json=body)
        answer = replies.as_json(reply)
        if reply.status == 400:
            raise replies.refused(dig(answer, "detail", "error") or dig(answer, "error", "message"))
        if self.key and reply.status in (401, 403):
            raise SourceError("it refused the key; check NIGHTSIFT_TAVILY_KEY")
        if reply.status in (401, 403, 429, 432, 433) or dig(answer, "error", "code"):
            remedy = "check your plan's credits" if self.key else "set a free NIGHTSIFT_TAVILY_KEY"
            raise replies.throttled(remedy)
        reply.require_success()
        return replies.listed(answer, "results")


def _candidate(result: object) -> Candidate | None:
    extract = _MARKDOWN.sub("", str(dig(result, "content") or ""))
    url, title, published = (dig(result, name) for name in ("url", "title", "published_date"))
    return replies.candidate(url, title, extract, published, matched=False)
