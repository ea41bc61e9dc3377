"""The scheduler's work: whatever is due or was asked for, each piece under its lease."""

import asyncio
import logging
from collections.abc import Awaitable, Iterator, Sequence
from contextlib import suppress
from datetime import timedelta
from itertools import starmap

from sqlalchemy.exc import NoResultFound

from nightsift.digest.outbox import has_work, queue_due, send_waiting
from nightsift.installation import Installation
from nightsift.leases import (
    DAEMON,
    MAIL,
    POLLS,
    SUGGESTIONS,
    WORKER,
    Claim,
    suggestions_lease,
    topic_lease,
)
from nightsift.night import Cause, Shift
from nightsift.reports import funnel, outcome
from nightsift.run.feeds import POLL_EVERY, Poller, followers
from nightsift.run.progress import Progress, silent
from nightsift.run.threads import on_a_thread
from storage import leases, topics
from storage.tables import Topic

# Beyond this many jobs, what users ask for in the app waits its turn.
MAX_JOBS = 8
SUGGEST_EVERY = timedelta(days=7)
_log = logging.getLogger(__name__)


def find_jobs(shift: Shift, running: int, worker: bool) -> Iterator[Awaitable[None]]:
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
        suggesting = any(name.startswith(SUGGESTIONS) for name in busy)
        to_suggest = None if suggesting else topics.to_suggest_for(session, now - SUGGEST_EVERY)
    if (name := shift.leases.own_name(DAEMON)) not in busy:
        shift.leases.take([name])
    if worker and (name := shift.leases.own_name(WORKER)) not in busy:
        yield _work(shift, shift.leases.take([name]))
    # While there is any worker, what is due goes through the workers' queue.
    if due and not worker and not any(name.startswith(WORKER) for name in busy):
        yield _run(shift, _claim(shift, due), due, Cause.SCHEDULE)
    for topic in wanted[: max(0, MAX_JOBS - running)]:
        claim = _claim(shift, [topic])
        if topic.requested_at:
            yield _run(shift, claim, [topic], Cause.APP)
        else:
            yield _judge(shift, claim, topic)
    unpolled = [topic for topic in unpolled if topic not in due and not topic.requested_at]
    if unpolled and POLLS not in busy and (claim := shift.leases.take([POLLS])):
        yield _poll(shift, claim, unpolled)
    if to_suggest and (claim := shift.leases.take([suggestions_lease(to_suggest.id)])):
        yield _suggest(shift, claim, to_suggest)
    if mail and (claim := shift.leases.take([MAIL])):
        yield _mail(installation, claim)


def _claim(shift: Shift, chosen: Sequence[Topic]) -> Claim:
    return shift.leases.take([topic_lease(topic.id) for topic in chosen])


async def _run(shift: Shift, claim: Claim, chosen: Sequence[Topic], cause: Cause) -> None:
    with claim:
        # Another process may have run some between our reading and our claim.
        claimed = [topic for topic in chosen if topic_lease(topic.id) in claim]
        with shift.installation.database.read() as session:
            ours = [topic for topic in claimed if topics.is_as_read(session, topic)]
        async for topic, run in shift.run(claim, ours, silent, cause):
            _log.info("%s (%s): %s", topic.name, topic.user.email, funnel(run))
            for line in run.errors + run.notes:
                _log.warning("%s: %s", topic.name, line)


async def _work(shift: Shift, claim: Claim) -> None:
    from nightsift.workers import work

    async def run(topic_ids: Sequence[int]) -> None:
        with shift.installation.database.read() as session:
            due = [t for t in topics.due(session, shift.installation.clock()) if t.id in topic_ids]
        await _run(shift, _claim(shift, due), due, Cause.SCHEDULE)

    with claim:
        await work(shift, run)


async def _suggest(shift: Shift, claim: Claim, topic: Topic) -> None:
    from nightsift.suggestions import refresh

    database, now = shift.installation.database, shift.installation.clock()
    with claim:
        # First, or a topic that makes it fail would be tried for ever.
        with database.write() as session:
            session.get_one(Topic, topic.id).suggested_at = now
        await refresh(database, shift.fetcher, shift.offers, topic.id, now)


async def _judge(shift: Shift, claim: Claim, topic: Topic) -> None:
    # The topic may be removed meanwhile.
    with claim, suppress(NoResultFound):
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


async def _mail(installation: Installation, claim: Claim) -> None:
    def work(progress: Progress) -> None:
        queue_due(installation, patient=True)
        for sending in send_waiting(installation, progress, patient=True):
            _log.log(logging.ERROR if sending.error else logging.INFO, "%s", outcome(sending))

    with claim:
        await on_a_thread(work, silent)
