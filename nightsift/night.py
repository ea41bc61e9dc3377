"""A night's work: run some topics, then queue and send their readers' digests."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum, auto

from crawler.fetch.fetcher import Fetcher
from nightsift.digest.outbox import Sending, queue_due, send_waiting
from nightsift.digest.timing import after_run
from nightsift.encoder import LazyEncoder
from nightsift.fetching import new_fetcher
from nightsift.installation import Installation
from nightsift.leases import MAIL, Claim, Leases, topic_lease
from nightsift.run.flow import Flow
from nightsift.run.progress import Progress
from nightsift.run.tally import reached_nothing
from nightsift.sources import Offers, available_sources
from nightsift.turns import SharedTurns
from scheduler import next_due
from storage import expiry, subscriptions, topics
from storage.tables import Run, Topic

FIRST_RETRY, LONGEST_RETRY = timedelta(minutes=1), timedelta(hours=1)


class Cause(Enum):
    SCHEDULE = auto()
    COMMAND = auto()
    APP = auto()
    """A run that was asked for there is an extra, and brings no mail."""


@dataclass(frozen=True)
class Night:
    runs: list[tuple[Topic, Run]]
    sendings: list[Sending]

    @property
    def failed(self) -> bool:
        return any(run.errors for _, run in self.runs) or any(one.error for one in self.sendings)


@dataclass(frozen=True)
class Shift:
    """What all the runs of one process share, so that they keep one pace and one set of leases."""

    installation: Installation
    leases: Leases
    fetcher: Fetcher
    offers: Offers

    def flow(self, progress: Progress, *, scheduled: bool = False) -> Flow:
        installation, settings = self.installation, self.installation.settings
        return Flow(
            database=installation.database,
            fetcher=self.fetcher,
            offers=self.offers,
            max_results=settings.max_results,
            encoder=LazyEncoder(settings.encoder, progress),
            clock=installation.clock,
            progress=progress,
            scheduled=scheduled,
        )

    async def run(
        self, claim: Claim, leased: Sequence[Topic], progress: Progress, cause: Cause
    ) -> AsyncIterator[tuple[Topic, Run]]:
        """Run topics, giving up each one's lease as it ends."""
        flow = self.flow(progress, scheduled=cause is Cause.SCHEDULE)
        async with aclosing(flow.run([topic.id for topic in leased])) as finished:
            for topic in leased:
                run = await anext(finished)
                self._close(topic, run, cause)
                claim.release(topic_lease(topic.id))
                if run:
                    yield topic, run

    def _close(self, topic: Topic, run: Run | None, cause: Cause) -> None:
        now = self.installation.clock()
        with self.installation.database.write() as session:
            topics.mark_polled(session, [topic.id], now)
            topics.clear_request(session, topic)
            expiry.drop_old_turns(session, now - timedelta(days=1))
            if run and cause is not Cause.APP:
                # Together, so that a process killed here leaves the run or the digest due.
                topics.postpone(session, topic, *_next_time(topic, run, cause, now))
                for reader in subscriptions.readers(session, topic):
                    after_run(reader, now)


def _next_time(topic: Topic, run: Run, cause: Cause, now: datetime) -> tuple[datetime, int]:
    """A run that reached nothing is tried again, ever more rarely, until the next is due."""
    regular = next_due(topic.schedule, topic.user.timezone, now)
    retries = topic.retries if cause is Cause.SCHEDULE else 0
    again = now + min(FIRST_RETRY * 2 ** min(retries, 20), LONGEST_RETRY)
    return (again, retries + 1) if reached_nothing(run.health) and again < regular else (regular, 0)


@asynccontextmanager
async def open_shift(installation: Installation) -> AsyncIterator[Shift]:
    settings, leases = installation.settings, Leases(installation)
    turns = SharedTurns(installation.database, leases.holder)
    async with new_fetcher(settings, turns) as fetcher:
        with leases.kept():
            yield Shift(installation, leases, fetcher, available_sources(settings))


async def run_night(
    installation: Installation, chosen: Sequence[Topic], progress: Progress
) -> Night:
    """Run topics now, once any other process has done with them."""
    async with open_shift(installation) as shift:
        claim = await _wait_for(shift.leases, [topic_lease(topic.id) for topic in chosen], progress)
        runs = [pair async for pair in shift.run(claim, chosen, progress, Cause.COMMAND)]
        await _wait_for(shift.leases, [MAIL], progress)
        queue_due(installation, patient=False)
        return Night(runs, send_waiting(installation, progress, patient=False))


async def _wait_for(leases: Leases, names: Sequence[str], progress: Progress) -> Claim:
    while not (claim := leases.take(names, all_or_none=True)) and names:
        progress("Waiting for another run to end", 0, 1)
        await asyncio.sleep(0.2)
    return claim
