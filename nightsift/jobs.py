"""The scheduler's work: whatever is due or was asked for, each piece under its lease."""

import asyncio
import logging
from collections.abc import Awaitable, Iterator, Sequence
from itertools import starmap

from nightsift.digest.outbox import has_work, queue_due, send_waiting
from nightsift.installation import Installation
from nightsift.leases import MAIL, POLLS, Claim, topic_lease
from nightsift.night import Shift
from nightsift.reports import funnel, outcome
from nightsift.run.feeds import POLL_EVERY, Poller, followers
from nightsift.run.progress import silent
from storage import leases, topics
from storage.tables import Topic

# Beyond this many jobs, what users ask for in the app waits its turn.
MAX_JOBS = 8
_log = logging.getLogger(__name__)


def find_jobs(shift: Shift, running: int) -> Iterator[Awaitable[None]]:
    """Each comes with its leases taken, and must be awaited."""
    installation, now = shift.installation, shift.installation.clock()
    shift.leases.free_abandoned()
    with installation.database.read() as session:
        busy = leases.taken(session)

        def free(found: Sequence[Topic]) -> list[Topic]:
            return [topic for topic in found if topic_lease(topic.id) not in busy]

        due = free(topics.due(session, now))
        wanted = [topic for topic in free(topics.wanted(session)) if topic not in due]
        unpolled = free(topics.to_poll(session, now - POLL_EVERY))
        mail = MAIL not in busy and has_work(session, now)
    if due:
        yield _run(shift, _claim(shift, due), due, scheduled=True)
    for topic in wanted[: max(0, MAX_JOBS - running)]:
        claim = _claim(shift, [topic])
        yield (
            _run(shift, claim, [topic], False)
            if topic.requested_at
            else _judge(shift, claim, topic)
        )
    unpolled = [topic for topic in unpolled if topic not in due and not topic.requested_at]
    if unpolled and POLLS not in busy and (claim := shift.leases.take([POLLS])):
        yield _poll(shift, claim, unpolled)
    if mail and (claim := shift.leases.take([MAIL])):
        yield asyncio.to_thread(_mail, installation, claim)


def _claim(shift: Shift, chosen: Sequence[Topic]) -> Claim:
    return shift.leases.take([topic_lease(topic.id) for topic in chosen])


async def _run(shift: Shift, claim: Claim, chosen: Sequence[Topic], scheduled: bool) -> None:
    with claim:
        # Another process may have run some between our reading and our claim.
        with shift.installation.database.read() as session:
            ours = [
                t for t in chosen if topic_lease(t.id) in claim and topics.is_as_read(session, t)
            ]
        async for topic, run in shift.run(claim, ours, silent, scheduled=scheduled):
            _log.info("%s (%s): %s", topic.name, topic.user.email, funnel(run))
            for line in run.errors + run.notes:
                _log.warning("%s: %s", topic.name, line)


async def _judge(shift: Shift, claim: Claim, topic: Topic) -> None:
    with claim:
        if claim:
            await shift.flow(silent).judge_again(topic)


async def _poll(shift: Shift, claim: Claim, chosen: Sequence[Topic]) -> None:
    """Between runs, keep what the topics' feeds hold. Their next runs report any failure."""
    installation = shift.installation
    with claim:
        with installation.database.write() as session:
            topics.mark_polled(session, [topic.id for topic in chosen], installation.clock())
        poller = Poller(installation.database, shift.fetcher, installation.settings.max_results, {})
        await asyncio.gather(*starmap(poller.poll, followers(chosen).items()))


def _mail(installation: Installation, claim: Claim) -> None:
    database, settings = installation.database, installation.settings
    with claim:
        queue_due(installation, patient=True)
        for sending in send_waiting(database, settings, installation.clock(), patient=True):
            _log.log(logging.ERROR if sending.error else logging.INFO, "%s", outcome(sending))
