"""Polls feeds, each once for all the topics that follow it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from hashlib import sha256

from crawler.documents import Candidate
from crawler.errors import CrawlError
from crawler.fetch.fetcher import Fetcher
from crawler.sources.feed import feed_name, parse_feed
from crawler.sources.harvest import matched
from nightsift.documents import any_query
from nightsift.run.intake import new_harvest, report, take_in
from nightsift.run.tally import Tally
from storage import topics
from storage.database import Database
from storage.tables import Poll, Topic

# Busy feeds hold only a few hours' items.
POLL_EVERY = timedelta(hours=1)


def followers(among: Sequence[Topic]) -> dict[str, list[Topic]]:
    found = defaultdict(list)
    for topic in among:
        for url in topic.feeds:
            found[url].append(topic)
    return found


@dataclass(frozen=True)
class Poller:
    database: Database
    fetcher: Fetcher
    max_results: int
    tallies: Mapping[int, Tally]
    """By topic. What is polled for a topic that is not running waits for its next run."""

    async def poll(self, url: str, following: Sequence[Topic]) -> None:
        name, key = feed_name(url), sha256(url.encode()).hexdigest()
        with self.database.read() as session:
            last = [session.get(Poll, (topic.id, key)) for topic in following]
        # "Unchanged" is an answer only if every one of them has had that version whole.
        agreed = all(poll and last[0] and poll.validators == last[0].validators for poll in last)
        held = last[0] if agreed else None
        tallies = [self.tallies[topic.id] for topic in following if topic.id in self.tallies]
        try:
            reply = await self.fetcher.feed(url, held.validators if held else None)
            items = None if reply.is_unchanged else parse_feed(reply.body, reply.url)
        except Exception as error:  # noqa: BLE001 - one source never stops the others
            known = isinstance(error, CrawlError)
            problem = str(error) if known else f"it can't be read ({type(error).__name__})"
            for tally in tallies:
                tally.failed(name, problem if ";" in problem else f"{problem}; check its address")
            return
        for tally in tallies:
            tally.answered(name)
            tally.found.update(held.keys if held and items is None else ())
        if items is not None:
            for topic in following:
                poll = Poll(topic_id=topic.id, feed=key, validators=reply.validators)
                self._store(topic, url, items, poll)

    def _store(self, topic: Topic, url: str, items: list[Candidate], poll: Poll) -> None:
        """Every item is kept: its page may have the words that its teaser lacks."""
        harvest, query = new_harvest(self.database, topic.id, self.max_results), any_query(topic)
        harvest.take(matched(items, query) if query else [replace(i, matched=True) for i in items])
        tally = self.tallies.get(topic.id)
        poll.keys, poll.validators = sorted(harvest.keys), {} if harvest.cut else poll.validators
        with self.database.write() as session:
            if topics.hold(session, topic.id):
                take_in(session, topic.id, tally.run_id if tally else None, url, None, harvest)
                session.merge(poll)
        if tally:
            report(tally, feed_name(url), harvest)
