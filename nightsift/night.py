"""A night's work: run some topics, then queue and send their readers' digests."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass

from crawler.fetch.fetcher import Fetcher
from nightsift.digest.outbox import Sending, queue_due, send_waiting
from nightsift.digest.timing import after_run
from nightsift.encoder import LazyEncoder
from nightsift.installation import Installation
from nightsift.leases import MAIL, Claim, Leases, topic_lease
from nightsift.run.flow import Flow
from nightsift.run.progress import Progress
from nightsift.sources import available_sources
from scheduler import next_due
from storage import subscriptions, topics
from storage.tables import Run, Topic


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

    def flow(self, progress: Progress) -> Flow:
        installation, settings = self.installation, self.installation.settings
        return Flow(
            installation.database,
            self.fetcher,
            available_sources(settings),
            settings.max_results,
            LazyEncoder(settings.encoder, progress),
            installation.clock,
            progress,
        )

    async def run(
        self, claim: Claim, leased: Sequence[Topic], progress: Progress, *, scheduled: bool = True
    ) -> AsyncIterator[tuple[Topic, Run]]:
        """Run topics, giving up each one's lease as it ends.

        One that is not `scheduled` was asked for in the app: it is an extra, and brings no mail.
        """
        async with aclosing(self.flow(progress).run([topic.id for topic in leased])) as finished:
            for topic in leased:
                run = await anext(finished)
                self._close(topic, scheduled)
                claim.release(topic_lease(topic.id))
                if run:
                    yield topic, run

    def _close(self, topic: Topic, scheduled: bool) -> None:
        now = self.installation.clock()
        with self.installation.database.write() as session:
            topics.mark_polled(session, [topic.id], now)
            topics.clear_request(session, topic)
            if scheduled:
                # Together, so that a process killed here leaves the run or the digest due.
                topics.postpone(session, topic, next_due(topic.schedule, topic.user.timezone, now))
                for reader in subscriptions.readers(session, topic):
                    after_run(reader, now)


@asynccontextmanager
async def open_shift(installation: Installation) -> AsyncIterator[Shift]:
    settings, leases = installation.settings, Leases(installation)
    fetcher = Fetcher(settings.allow_networks, settings.host_delay, contact=settings.contact)
    async with fetcher:
        with leases.kept():
            yield Shift(installation, leases, fetcher)


async def run_night(
    installation: Installation, chosen: Sequence[Topic], progress: Progress
) -> Night:
    """Run topics now, once any other process has done with them."""
    async with open_shift(installation) as shift:
        claim = await _wait_for(shift.leases, [topic_lease(topic.id) for topic in chosen], progress)
        runs = [pair async for pair in shift.run(claim, chosen, progress)]
        await _wait_for(shift.leases, [MAIL], progress)
        queue_due(installation, patient=False)
        database, settings = installation.database, installation.settings
        return Night(runs, send_waiting(database, settings, installation.clock(), patient=False))


async def _wait_for(leases: Leases, names: Sequence[str], progress: Progress) -> Claim:
    while not (claim := leases.take(names, all_or_none=True)) and names:
        progress("Waiting for another run to end", 0, 1)
        await asyncio.sleep(0.2)
    return claim
