"""A night's work: run some topics, then queue and send their users' digests."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from itertools import groupby, starmap
from pathlib import Path

from filelock import FileLock, Timeout

from crawler.fetch.fetcher import Fetcher
from nightsift.digest.outbox import Sending, queue_digest, send_waiting
from nightsift.encoder import LazyEncoder
from nightsift.installation import Installation
from nightsift.run.feeds import Poller, followers
from nightsift.run.flow import Flow
from nightsift.run.progress import Progress, silent
from nightsift.settings import Settings
from nightsift.sources import available_sources
from scheduler import next_due
from storage import topics
from storage.tables import Run, Topic


@dataclass(frozen=True)
class Night:
    runs: list[tuple[Topic, Run]]
    sendings: list[Sending]

    @property
    def failed(self) -> bool:
        return any(run.errors for _, run in self.runs) or any(one.error for one in self.sendings)


async def run_night(
    installation: Installation,
    chosen: Sequence[Topic],
    progress: Progress,
    *,
    patient: bool = False,
) -> Night:
    """A `patient` night leaves alone the mails that failed a moment ago."""
    settings, database, clock = installation.settings, installation.database, installation.clock
    runs = []
    async with _alone(settings.home, progress), _fetcher(settings) as fetcher:
        offers = available_sources(settings)
        encoder = LazyEncoder(settings.encoder, progress)
        flow = Flow(database, fetcher, offers, settings.max_results, encoder, clock, progress)
        in_order = sorted(chosen, key=_owner)
        async with aclosing(flow.run([topic.id for topic in in_order])) as finished:
            for _, group in groupby(in_order, _owner):
                owned = list(group)
                runs += [(topic, run) for topic in owned if (run := await anext(finished))]
                queue_digest(database, owned[0].user, settings.sender, clock())
                # Only now: a topic that is killed before its digest is stored stays due.
                with database.write() as session:
                    topics.mark_polled(session, [topic.id for topic in owned], clock())
                    for topic in owned:
                        due_at = next_due(topic.schedule, topic.user.timezone, clock())
                        topics.postpone(session, topic, due_at)
        return Night(runs, send_waiting(database, settings, clock(), patient=patient))


async def poll_feeds(installation: Installation, chosen: Sequence[Topic]) -> None:
    """Between runs, keep what the topics' feeds hold. Their next runs report any failure."""
    settings, database = installation.settings, installation.database
    async with _alone(settings.home, silent), _fetcher(settings) as fetcher:
        poller = Poller(database, fetcher, settings.max_results, {})
        await asyncio.gather(*starmap(poller.poll, followers(chosen).items()))
    with database.write() as session:
        topics.mark_polled(session, [topic.id for topic in chosen], installation.clock())


def _fetcher(settings: Settings) -> Fetcher:
    return Fetcher(settings.allow_networks, settings.host_delay, contact=settings.contact)


@asynccontextmanager
async def _alone(home: Path, progress: Progress) -> AsyncIterator[None]:
    """Wait until no other process of this home is in a night. A killed one's lock goes with it."""
    lock = FileLock(home / "night.lock")
    while True:
        try:
            lock.acquire(blocking=False)
            break
        except Timeout:
            progress("Waiting for another run to end", 0, 1)
            await asyncio.sleep(0.2)
    try:
        yield
    finally:
        lock.release()


def _owner(topic: Topic) -> int:
    return topic.user_id
