"""The scheduler's work: at each tick, run whatever is due."""

import asyncio
import logging
import threading

from nightsift.digest.outbox import RETRY_AFTER
from nightsift.installation import Installation
from nightsift.night import Night, run_night
from nightsift.reports import funnel, outcome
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
            if night := asyncio.run(self._until_stopped()):
                _report(night)
        except StorageError as error:
            _log.error("%s", error)

    def stop(self) -> None:
        """Break off the night in progress. Its topics stay due, and resume at the next start."""
        self._stopping.set()

    async def _until_stopped(self) -> Night | None:
        now = self._installation.clock()
        with self._installation.database.read() as session:
            due = topics.due(session, now)
            if not due and not outbox.waiting(session, now - RETRY_AFTER):
                return None
        night = asyncio.create_task(run_night(self._installation, due, silent, patient=True))
        while not night.done():
            if self._stopping.is_set():
                return None
            await asyncio.wait([night], timeout=0.2)
        return night.result()


def _report(night: Night) -> None:
    for topic, run in night.runs:
        _log.info("%s (%s): %s", topic.name, topic.user.email, funnel(run))
        for line in run.errors + run.notes:
            _log.warning("%s: %s", topic.name, line)
    for sending in night.sendings:
        _log.log(logging.ERROR if sending.error else logging.INFO, "%s", outcome(sending))
