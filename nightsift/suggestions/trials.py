"""Trial searches: one page each, from one source, of which nothing is stored."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from classifier.texts import Text
from crawler.fetch.fetcher import Fetcher
from crawler.languages import LANGUAGES
from crawler.matching import Content
from crawler.query import Term
from crawler.sources.harvest import collect
from crawler.sources.search import Search, Source
from nightsift.documents import any_query
from nightsift.run.intake import new_harvest
from nightsift.run.plan import FIRST_WINDOW
from nightsift.sources import Offer, Offers, source_names
from nightsift.suggestions.finds import yields
from storage.database import Database
from storage.tables import Topic

_SECONDS = 60
_MOST_RESULTS = 200


@dataclass(frozen=True)
class Trial:
    new: list[Text]
    """The results that the topic has not seen, and that none of its queries fits."""
    old: int


@dataclass(frozen=True)
class Trials:
    database: Database
    fetcher: Fetcher
    offers: Offers
    now: datetime

    async def search(self, topic: Topic, terms: Sequence[str]) -> dict[str, Trial]:
        """As many as are answered in time, up to the first failure."""
        trials: dict[str, Trial] = {}
        if source := await asyncio.to_thread(self._source, topic):
            with suppress(TimeoutError):
                async with asyncio.timeout(_SECONDS):
                    for term in terms:
                        if (trial := await self._try(source, topic, Term(term))) is None:
                            break
                        trials[term] = trial
        return trials

    def _source(self, topic: Topic) -> Source | None:
        """Of the topic's sources that can spare the requests, the one that gives most hits."""
        with self.database.read() as session:
            hits = {one.name: one.hits for one in yields(session, topic) if one.kind == "source"}
        names = source_names(topic.sources, topic.feeds, self.offers)
        free = [name for name in names if name in self.offers and _is_free(self.offers[name])]
        best = max(free, key=lambda name: hits.get(name, 0), default=None)
        return self.offers[best].source if best else None

    async def _try(self, source: Source, topic: Topic, term: Term) -> Trial | None:
        languages = tuple(LANGUAGES[code] for code in topic.languages)
        search = Search(term, languages, since=self.now - FIRST_WINDOW, asked=None, now=self.now)
        harvest = new_harvest(self.database, topic.id, _MOST_RESULTS)
        paging = await collect(source.pages(self.fetcher, search), term, [harvest], budget=1)
        if paging.error:
            return None
        present = any_query(topic)
        new = [
            Text(one.title, one.snippet)
            for one in harvest.unseen.values()
            if not (present and Content(f"{one.title}\n{one.snippet}", one.url).fits(present))
        ]
        return Trial(new, len(harvest.keys) - len(new))


def _is_free(offer: Offer) -> bool:
    """A source that takes a key counts or bills each request."""
    return not (offer.daily_pages or offer.best_effort or getattr(offer.source, "key", None))
