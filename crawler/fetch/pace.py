"""Turn-taking, so that one site sees one request at a time with a pause between."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from crawler.errors import Failure, FetchError

MAX_WAIT_SECONDS = 10
# Each silence costs a time-out, so after so many in a row a site is not asked again for a while.
MAX_SILENCES, REST_SECONDS = 3, 600


class Pace:
    """One site's turns."""

    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._last = float("-inf")
        self._closed_until = float("-inf")
        self._silences = 0

    @asynccontextmanager
    async def turn(self, delay: float) -> AsyncIterator[None]:
        async with self._lock:
            now = time.monotonic()
            if self._closed_until - now > MAX_WAIT_SECONDS:
                raise FetchError(Failure.BUSY, "the server asked to be left alone for a while")
            if self._silences >= MAX_SILENCES and now - self._last < REST_SECONDS:
                raise FetchError(Failure.SILENCE, "the server has stopped answering")
            await asyncio.sleep(max(self._last + delay, self._closed_until) - now)
            try:
                yield
                self._silences = 0
            except FetchError as error:
                self._silences += error.kind is Failure.SILENCE
                raise
            finally:
                self._last = time.monotonic()

    def wait_left(self, delay: float) -> float:
        return self._last + delay - time.monotonic()

    @property
    def has_lapsed(self) -> bool:
        idle = not self._lock.locked()
        return idle and time.monotonic() > max(self._last + REST_SECONDS, self._closed_until)

    def hold(self, seconds: float) -> None:
        """Give nobody a turn for this long, as a Retry-After asks."""
        self._closed_until = max(self._closed_until, time.monotonic() + seconds)
