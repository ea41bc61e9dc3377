"""Polls feeds, each once for all the topics that follow it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from hashlib import sha256

from crawler.documents import Candidate
from crawler.errors import CrawlError, Failure, FetchError
from crawler.fetch.fetcher import Fetcher
from crawler.sources.feed import apart_from, feed_name, parse_feed
from crawler.sources.harvest import matched
from nightsift.documents import any_query
from nightsift.run.intake import new_harvest, report, take_in
from nightsift.run.tally import Tally, health_after
from storage import candidates, topics
from storage.database import Database
from storage.finds import search_id
from storage.tables import Poll, Topic

# Busy feeds hold only a few hours' items.
POLL_EVERY = timedelta(hours=1)


def followers(among: Sequence[Topic]) -> dict[str, list[Topic]]:
    found = defaultdict(list)
    for topic in among:
        for url in topic.feeds:
            found[url].append(topic)
    return found


def _name(topic: Topic, url: str) -> str:
    """Feeds that differ only in what their name hides are told apart by their place."""
    alike = sum(other.startswith(url.partition("?")[0] + "?") for other in topic.feeds)
    return feed_name(url) + (f" (no. {topic.feeds.index(url) + 1})" if alike > 1 else "")


@dataclass(frozen=True)
class Poller:
    database: Database
    fetcher: Fetcher
    max_results: int
    tallies: Mapping[int, Tally]
    """By topic. What is polled for a topic that is not running waits for its next run."""

    async def poll(self, url: str, following: Sequence[Topic]) -> None:
        key = sha256(url.encode()).hexdigest()
        with self.database.read() as session:
            last = [session.get(Poll, (topic.id, key)) for topic in following]
        # "Unchanged" is an answer only if every one of them has had that version whole.
        agreed = all(poll and last[0] and poll.validators == last[0].validators for poll in last)
        held = last[0] if agreed else None
        told = [(self.tallies[t.id], _name(t, url)) for t in following if t.id in self.tallies]
        try:
            reply = await self.fetcher.feed(url, held.validators if held else None)
            kind = reply.headers.get("content-type", "")
            items = None if reply.is_unchanged else parse_feed(reply.body, reply.url, kind)
        except Exception as error:  # noqa: BLE001 - one source never stops the others
            for tally, name in told:
                tally.failed(name, _explain(error), health_after(error))
            return
        for tally, name in told:
            tally.answered(name)
            tally.found.update(held.keys if held and items is None else ())
        if items is not None:
            for topic in following:
                poll = Poll(topic_id=topic.id, feed=key, validators=reply.validators)
                self._store(topic, url, items, poll)

    def _store(self, topic: Topic, url: str, items: list[Candidate], poll: Poll) -> None:
        """Every item is kept: its page may have the words that its teaser lacks."""
        keys = [one.key for one in items if one.guid]
        with self.database.read() as session:
            held = candidates.with_guids(session, topic.id, keys, search_id(url, None))
        items = apart_from(held, items)
        harvest, query = new_harvest(self.database, topic.id, self.max_results), any_query(topic)
        harvest.take(matched(items, query) if query else [replace(i, matched=True) for i in items])
        tally = self.tallies.get(topic.id)
        poll.keys = sorted(harvest.keys)
        poll.validators = {} if harvest.cut else poll.validators
        with self.database.write() as session:
            if topics.hold(session, topic.id):
                take_in(session, topic.id, tally.run_id if tally else None, url, None, harvest)
                session.merge(poll)
        if tally:
            report(tally, _name(topic, url), harvest)


def _explain(error: Exception) -> str:
    if isinstance(error, FetchError) and error.kind in (Failure.BUSY, Failure.TIMEOUT):
        return f"{error}; the next run asks again"
    known = isinstance(error, CrawlError)
    problem = str(error) if known else f"it can't be read ({type(error).__name__})"
    return problem if ";" in problem else f"{problem}; check its address"
