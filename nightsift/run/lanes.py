"""Lets several topics read at once, so that one slow site does not hold up the night."""

import asyncio
from collections.abc import AsyncIterator, Set
from contextlib import asynccontextmanager


class Lanes:
    def __init__(self) -> None:
        self._reading: list[tuple[Set[str], asyncio.Event]] = []
        self.sifting = asyncio.Lock()
        """One model at a time is enough for the processor, and for the memory."""

    @asynccontextmanager
    async def reading(self, keys: Set[str]) -> AsyncIterator[None]:
        """Waits for the topics that came first and want any of the same pages, to share theirs."""
        earlier = [ended for others, ended in self._reading if not keys.isdisjoint(others)]
        self._reading.append(own := (keys, asyncio.Event()))
        try:
            for ended in earlier:
                await ended.wait()
            yield
        finally:
            self._reading.remove(own)
            own[1].set()
