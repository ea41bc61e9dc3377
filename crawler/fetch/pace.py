"""Turn-taking, so that one site sees one request at a time with a pause between."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from crawler.errors import Failure, FetchError

MAX_WAIT_SECONDS = 60


class Pace:
    """One site's turns."""

    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._last = float("-inf")
        self._closed_until = float("-inf")

    @asynccontextmanager
    async def turn(self, delay: float) -> AsyncIterator[None]:
        async with self._lock:
            if self._closed_until - time.monotonic() > MAX_WAIT_SECONDS:
                raise FetchError(Failure.BUSY, "the server asked to be left alone for a while")
            await asyncio.sleep(max(self._last + delay, self._closed_until) - time.monotonic())
            try:
                yield
            finally:
                self._last = time.monotonic()

    def hold(self, seconds: float) -> None:
        """Give nobody a turn for this long, as a Retry-After asks."""
        self._closed_until = max(self._closed_until, time.monotonic() + seconds)
