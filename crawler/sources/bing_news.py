"""Bing's news search as RSS. Its terms allow only personal, non-commercial use."""

from dataclasses import dataclass
from itertools import product

from crawler.fetch.fetcher import Fetcher
from crawler.query import Site
from crawler.sources import replies, syntax
from crawler.sources.search import Pages, Search

_OVERLAP_DAYS = 3
_MAX_ALTERNATIVES = 8


@dataclass(frozen=True)
class BingNews:
    url: str = "https://www.bing.com/news/search"
    delay: float = 1

    async def pages(self, fetcher: Fetcher, search: Search) -> Pages:
        """A dozen items an alternative. Its syntax is unknown, so the query is applied here."""
        if (query := syntax.for_the_web(search.query)) is None:
            return
        start = search.start(_OVERLAP_DAYS).date()
        markets = [f"{one.code}-{one.country}" for one in search.languages] or ["en-US"]
        for option, market in product(syntax.alternatives(query, _MAX_ALTERNATIVES), markets):
            words = (syntax.web(leaf) if isinstance(leaf, Site) else leaf.words for leaf in option)
            params = {"q": " ".join(words), "format": "rss", "mkt": market, "qft": 'sortbydate="1"'}
            reply = await fetcher.api(self.url, params, self.delay)
            replies.require_results(reply)
            channel = replies.as_xml(reply.body, "rss").find("channel")
            if channel is None:
                raise replies.malformed()
            found = replies.present(
                replies.candidate(
                    *map(item.findtext, ("link", "title", "description", "pubDate")), matched=False
                )
                for item in channel.iterfind("item")
            )
            yield [one for one in found if (one.published or start) >= start]
