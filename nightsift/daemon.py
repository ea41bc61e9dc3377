"""The scheduler's work: at each tick, run whatever is due and poll the feeds."""

import asyncio
import logging
import threading

from nightsift.digest.outbox import RETRY_AFTER
from nightsift.installation import Installation
from nightsift.night import Night, poll_feeds, run_night
from nightsift.reports import funnel, outcome
from nightsift.run.feeds import POLL_EVERY
from nightsift.run.progress import silent
from storage import outbox, topics
from storage.errors import StorageError

_log = logging.getLogger(__name__)


class Daemon:
    def __init__(self, installation: Installation) -> None:
        self._installation = installation
        self._stopping = threading.Event()

    def tick(self) -> None:
        try:
            asyncio.run(self._until_stopped())
        except StorageError as error:
            _log.error("%s", error)

    def stop(self) -> None:
        """Break off the night in progress. Its topics stay due, and resume at the next start."""
        self._stopping.set()

    async def _until_stopped(self) -> None:
        work = asyncio.create_task(self._work())
        while not work.done():
            if self._stopping.is_set():
                return
            await asyncio.wait([work], timeout=0.2)
        work.result()

    async def _work(self) -> None:
        installation, now = self._installation, self._installation.clock()
        with installation.database.read() as session:
            due, unsent = topics.due(session, now), outbox.waiting(session, now - RETRY_AFTER)
        if due or unsent:
            _report(await run_night(installation, due, silent, patient=True))
        with installation.database.read() as session:
            unpolled = topics.to_poll(session, now - POLL_EVERY)
        if unpolled:
            await poll_feeds(installation, unpolled)


def _report(night: Night) -> None:
    for topic, run in night.runs:
        _log.info("%s (%s): %s", topic.name, topic.user.email, funnel(run))
        for line in run.errors + run.notes:
            _log.warning("%s: %s", topic.name, line)
    for sending in night.sendings:
        _log.log(logging.ERROR if sending.error else logging.INFO, "%s", outcome(sending))
