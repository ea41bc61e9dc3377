"""Takes turns at a site with the installation's other processes, through the database."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from storage import turns
from storage.database import Database
from storage.errors import StorageError

# Longer than any request. A process that dies on another machine keeps a site closed for this long.
_HELD = timedelta(seconds=45)
_POLL_SECONDS = 0.2


@dataclass(frozen=True)
class SharedTurns:
    """Pace is a matter of real time, so this does not use the installation's clock."""

    database: Database
    holder: str

    @asynccontextmanager
    async def __call__(self, site: str, delay: float, is_api: bool) -> AsyncIterator[None]:
        # SQLite has no workers, and two writes for each page would slow its one process.
        if not delay or (self.database.engine.name == "sqlite" and not is_api):
            yield
            return
        while not await asyncio.to_thread(self._take, site):
            await asyncio.sleep(min(delay, _POLL_SECONDS))
        try:
            yield
        finally:
            with suppress(StorageError):
                await asyncio.to_thread(self._give_back, site, delay)

    def _take(self, site: str) -> bool:
        """While the database is away, the process's own pace has to do."""
        try:
            with self.database.write() as session:
                now = datetime.now(UTC)
                return turns.take(session, site, self.holder, now, now + _HELD)
        except StorageError:
            return True

    def _give_back(self, site: str, delay: float) -> None:
        with self.database.write() as session:
            turns.free_at(session, site, datetime.now(UTC) + timedelta(seconds=delay))
