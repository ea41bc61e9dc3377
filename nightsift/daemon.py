"""Keeps a thread that starts jobs whenever it is told to look for them."""

import asyncio
import logging
import os
import time
from collections.abc import Awaitable
from contextlib import suppress
from threading import Event, Thread
from typing import Self

from nightsift import memory
from nightsift.installation import Installation
from nightsift.jobs import find_jobs
from nightsift.night import Shift, open_shift
from storage.errors import StorageError

STOP_SECONDS = 6
STUCK_SECONDS = 120
_WATCH_SECONDS = 0.3
_log = logging.getLogger(__name__)


class Daemon:
    """Leaving it breaks off the runs. Their topics stay due, and resume at the next start."""

    def __init__(self, installation: Installation, *, worker: bool = False) -> None:
        self._installation, self._worker = installation, worker
        self._looked_at = time.monotonic()
        self._thread = Thread(target=lambda: asyncio.run(self._live()), name="daemon", daemon=True)
        self._jobs: set[asyncio.Task[None]] = set()
        self._ticked = asyncio.Event()
        self._stopping = False
        self._idle = Event()

    def __enter__(self) -> Self:
        self._thread.start()
        while self._thread.is_alive() and not self._idle.wait(0.1):
            pass
        return self

    def __exit__(self, *exception: object) -> None:
        self._stopping = True
        self.tick()
        self._thread.join(STOP_SECONDS)
        if self._thread.is_alive():
            # Such as a mail server that hangs. Every stage can be broken off at any point.
            _log.warning("Some work did not stop in time, and is broken off")
            os._exit(0)

    def is_stuck(self) -> bool:
        return not self._thread.is_alive() or time.monotonic() - self._looked_at > STUCK_SECONDS

    def tick(self) -> None:
        """Any thread may call it. It does not wait for the work."""
        if self._thread.is_alive():
            self._idle.clear()
            self._loop.call_soon_threadsafe(self._ticked.set)

    def settle(self) -> None:
        """Tick, and wait until there is nothing left to do."""
        self.tick()
        self._idle.wait()

    async def _live(self) -> None:
        self._loop = asyncio.get_running_loop()
        async with open_shift(self._installation) as shift:
            while not self._stopping:
                if not self._jobs:
                    await shift.fetcher.rest()
                    memory.release()
                    self._idle.set()
                await self._wait_for_tick(shift)
                if not self._stopping:
                    await _succeeds(self._look(shift))
            await self._break_off()

    async def _wait_for_tick(self, shift: Shift) -> None:
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._ticked.wait(), _WATCH_SECONDS if self._jobs else None)
            # After a sleep its connections are dead, and its work may be another machine's by now.
            if shift.leases.have_lapsed() and self._jobs:
                _log.warning("Starting over after a sleep or an outage")
                await self._break_off()
                self._ticked.set()
            if self._ticked.is_set():
                self._ticked.clear()
                return

    async def _break_off(self) -> None:
        # A job that has not begun would never release its leases.
        await asyncio.sleep(0)
        for job in self._jobs:
            job.cancel()
        await asyncio.gather(*self._jobs, return_exceptions=True)
        self._jobs.clear()

    async def _look(self, shift: Shift) -> None:
        for job in find_jobs(shift, len(self._jobs), self._worker):
            self._jobs.add(asyncio.create_task(self._do(job)))
        self._looked_at = time.monotonic()

    async def _do(self, job: Awaitable[None]) -> None:
        # What follows from a job, such as a digest, starts at once. After a failure it waits for
        # the next tick, or a broken database would be asked without a pause.
        if await _succeeds(job):
            self._ticked.set()
        self._jobs -= {asyncio.current_task()}


async def _succeeds(work: Awaitable[None]) -> bool:
    try:
        await work
    except Exception as error:  # noqa: BLE001 - the daemon outlives any one job
        _log.error("%s", error, exc_info=not isinstance(error, StorageError))
        return False
    return True
