"""What each of a topic's queries, sources and feeds is worth."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from sqlalchemy.orm import Session

from crawler.sources.feed import feed_name
from nightsift.run.tally import RUN
from storage import finds
from storage.tables import Topic

RECENT_HITS = 2000

Kind = Literal["query", "source", "feed"]


@dataclass(frozen=True)
class Yield:
    kind: Kind
    name: str
    """A query as typed, a source's name, or a feed's address less any token in it."""
    hits: int
    only: int
    """The hits that the topic would have lacked without it."""


def yields(session: Session, topic: Topic) -> list[Yield]:
    """Among the latest hits: the queries, then the sources of the last run, then the feeds."""
    asked = finds.last_asked(session, topic.id)
    sources = [name for name in asked if name != RUN and not name.startswith("feed ")]
    owners: dict[int, list[tuple[Kind, str]]] = {
        finds.search_id(source, query): [("query", query), ("source", source)]
        for query in topic.queries
        for source in sources
    }
    owners |= {finds.search_id(url, None): [("feed", url)] for url in topic.feeds}
    hits: Counter[tuple[Kind, str]] = Counter()
    only = hits.copy()
    for searches in finds.of_recent_hits(session, topic.id, RECENT_HITS):
        # A search that the topic has dropped would not find the hit again.
        if finders := [set(owners[search]) for search in searches if search in owners]:
            hits.update(set.union(*finders))
            only.update(set.intersection(*finders))
    listed: dict[Kind, list[str]] = {"query": topic.queries, "source": sources, "feed": topic.feeds}
    return [
        Yield(kind, _shown(kind, name), hits[kind, name], only[kind, name])
        for kind, names in listed.items()
        for name in names
    ]


def _shown(kind: Kind, name: str) -> str:
    return feed_name(name).removeprefix("feed ") if kind == "feed" else name
