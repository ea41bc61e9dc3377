"""One search of one source, as a run makes it."""

import asyncio
from dataclasses import dataclass
from datetime import timedelta

from crawler.fetch.fetcher import Fetcher
from crawler.languages import LANGUAGES
from crawler.query import parse
from crawler.sources.harvest import Harvest, Paging, collect
from crawler.sources.search import Search
from tests.support.apis import NOW


@dataclass
class Found:
    harvest: Harvest
    paging: Paging

    @property
    def unseen(self):
        return list(self.harvest.unseen.values())

    @property
    def error(self):
        return self.paging.error and str(self.paging.error)

    @property
    def complete(self):
        return self.paging.ended and not self.harvest.cut


def search(source, query="tide", *, known=(), limit=1000, timeout=None, **window):
    """`since` and `asked` are in days before now."""
    languages = tuple(LANGUAGES[code] for code in window.get("languages", ()))
    since, asked = NOW - timedelta(window.get("since", 1)), window.get("asked")
    asking = Search(parse(query), languages, since, asked and NOW - timedelta(asked), NOW)
    harvest = Harvest(lambda keys: set(keys) & set(known), limit)

    async def run():
        async with Fetcher([], 0, timeout) as fetcher:
            return await collect(source.pages(fetcher, asking), asking.query, [harvest])

    return Found(harvest, asyncio.run(run()))
