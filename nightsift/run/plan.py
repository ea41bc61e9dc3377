"""Which searches some topics need, each only once, and in what order."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from hashlib import sha256

from sqlalchemy.orm import Session

from crawler.languages import LANGUAGES
from crawler.query import Query, parse
from crawler.sources.search import Search
from nightsift.sources import Offers, source_names
from storage import watermarks
from storage.tables import Topic, Watermark

# How far back a new search starts, beside each source's own overlap.
FIRST_WINDOW = timedelta(days=14)
# A search also serves the topics that would make it within this time.
NIGHT = timedelta(hours=6)
# Of a daily quota, a search leaves this many pages for each that is still to come.
_RESERVED_PAGES = 3
_NEVER = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Asker:
    topic: Topic
    typed: str
    watermark: Watermark

    def is_served(self, now: datetime) -> bool:
        return bool(self.watermark.ahead and now - (self.watermark.asked_at or _NEVER) < 2 * NIGHT)


@dataclass(frozen=True)
class Shared:
    """A search, and all the topics that want it."""

    key: str
    query: Query
    languages: tuple[str, ...]
    askers: list[Asker] = field(default_factory=list)

    @property
    def waiting_since(self) -> datetime:
        return min(asker.watermark.asked_at or _NEVER for asker in self.askers)

    def search(self, now: datetime) -> Search:
        """With a window wide enough for each of them."""
        marks = [asker.watermark for asker in self.askers]
        return Search(
            self.query,
            tuple(LANGUAGES[code] for code in self.languages),
            since=min(mark.since for mark in marks),
            asked=min((mark.asked_at for mark in marks if mark.asked_at), default=None),
            now=now,
        )


def plan(
    session: Session, topics: Sequence[Topic], offers: Offers, now: datetime
) -> dict[str, list[Shared]]:
    """Each source's searches, the one that it has gone longest without first."""
    searches: defaultdict[str, dict[str, Shared]] = defaultdict(dict)
    for topic in topics:
        stored, languages = watermarks.of_topic(session, topic.id), tuple(sorted(topic.languages))
        queries = {parse(typed): typed for typed in topic.queries}
        for name in source_names(topic.sources, topic.feeds, offers):
            for query, typed in queries.items():
                key = sha256(f"{name} {languages} {query}".casefold().encode()).hexdigest()
                new = Watermark(topic_id=topic.id, search=key, since=now - FIRST_WINDOW)
                shared = searches[name].setdefault(key, Shared(key, query, languages))
                shared.askers.append(Asker(topic, typed, stored.get(key, new)))
    return {
        name: sorted(queue.values(), key=lambda shared: shared.waiting_since)
        for name, queue in searches.items()
    }


def later_askers(
    session: Session, source: str, shared: Shared, offers: Offers, now: datetime
) -> list[Asker]:
    """The topics that will want the same search later in the night."""
    queue = plan(session, watermarks.topics_due(session, shared.key, now + NIGHT), offers, now)
    return [asker for one in queue.get(source, []) if one.key == shared.key for asker in one.askers]


def allowance(left: int, search: Shared, others: Sequence[Shared]) -> int:
    """How many of the pages left in a day's quota a search may use, given the others to come."""
    ahead = sum(other.waiting_since < search.waiting_since for other in others)
    if left <= ahead:
        return 0
    return max(1, left // (len(others) + 1), left - _RESERVED_PAGES * len(others))
