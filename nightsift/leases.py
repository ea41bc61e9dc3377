"""Claims on work, kept in the database, so that no two processes do the same."""

import logging
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from threading import Event, Lock, Thread
from typing import Self
from uuid import uuid4

from filelock import FileLock, Timeout

from nightsift.installation import Installation
from storage import leases
from storage.errors import StorageError

LEASE = timedelta(seconds=90)
RENEW_SECONDS = 15
_LONGEST_PACE = timedelta(seconds=5)
# Work stops well before another machine may take it over.
_LAPSE = timedelta(seconds=60)
MAIL, POLLS, QUEUE, SUGGESTIONS = "mail", "polls", "queue", "suggestions"
# These begin the names of leases that only say that a process is there.
DAEMON, WORKER = "daemon", "worker"
_log = logging.getLogger(__name__)


def topic_lease(topic_id: int) -> str:
    return f"topic {topic_id}"


def suggestions_lease(topic_id: int) -> str:
    return f"{SUGGESTIONS} {topic_id}"


class Leases:
    """One process's leases.

    Another machine's last until they expire. A process of this home also holds a file lock, which
    tells at once that it was killed, and keeps its leases while a laptop sleeps.
    """

    def __init__(self, installation: Installation) -> None:
        self._database, self._clock = installation.database, installation.clock
        self._folder = installation.settings.home / "processes"
        self.holder = uuid4().hex
        self._released: set[str] = set()
        self._mutex = Lock()
        self._renewed_at = self._awake_since = self._clock()
        self._lapsed = False

    def own_name(self, kind: str) -> str:
        return f"{kind} {self.holder}"

    def have_lapsed(self) -> bool:
        """Whether, since the last call, a sleep or an outage has kept them from being renewed."""
        now = self._clock()
        lapsed, self._lapsed = self._lapsed or now - self._renewed_at > _LAPSE, False
        if lapsed:
            self._renewed_at = self._awake_since = now
        return lapsed

    def take(self, names: Sequence[str], *, all_or_none: bool = False) -> "Claim":
        """Those of the names that were free."""
        self.free_abandoned()
        with self._database.write() as session:
            until = self._until()
            won = {name for name in sorted(names) if leases.take(session, name, self.holder, until)}
            if all_or_none and won != set(names):
                session.rollback()
                won = set()
        return Claim(self, won)

    def release(self, names: Collection[str]) -> None:
        """If the database fails now, they are released as soon as it answers."""
        with self._mutex:
            self._released.update(names)
        with suppress(StorageError):
            self.free_abandoned()

    def free_abandoned(self) -> None:
        with self._mutex:
            if self._released:
                with self._database.write() as session:
                    leases.release(session, self.holder, self._released)
                self._released.clear()
        local = {path.name: path for path in self._folder.iterdir()}
        with self._database.read() as session:
            gone = leases.expired(session, self._clock()) - {self.holder}
        # A neighbour that has not renewed while we were awake is suspended, as by Ctrl-Z.
        asleep = self._lapsed or self._clock() - self._renewed_at > _LAPSE
        if asleep or self._renewed_at - self._awake_since < LEASE:
            gone -= local.keys()
        dead = set()
        for holder in local.keys() - {self.holder}:
            with suppress(Timeout), FileLock(local[holder], blocking=False):
                dead.add(holder)
        if gone := gone | dead:
            with self._database.write() as session:
                leases.break_all(session, gone, datetime.now(UTC) + _LONGEST_PACE)
            for holder in dead:
                with suppress(OSError):
                    local[holder].unlink()

    @contextmanager
    def kept(self) -> Iterator[None]:
        """Renew them in the background, and give them all up at the end."""
        self._folder.mkdir(exist_ok=True)
        ended = Event()
        with FileLock(self._folder / self.holder):
            Thread(target=self._renew, args=(ended,), daemon=True).start()
            try:
                yield
            finally:
                ended.set()
                with suppress(StorageError), self._database.write() as session:
                    leases.release_all(session, self.holder)

    def _renew(self, ended: Event) -> None:
        while not ended.wait(RENEW_SECONDS):
            try:
                with self._database.write() as session:
                    leases.renew(session, self.holder, self._until())
                self._lapsed |= self._clock() - self._renewed_at > _LAPSE
                self._renewed_at = self._clock()
            except StorageError as error:
                _log.warning("%s", error)

    def _until(self) -> datetime:
        return self._clock() + LEASE


@dataclass(frozen=True)
class Claim:
    """The leases that one job has won. Leaving it releases those that it still has."""

    leases: Leases
    names: set[str]

    def __bool__(self) -> bool:
        return bool(self.names)

    def __contains__(self, name: str) -> bool:
        return name in self.names

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.leases.release(self.names)

    def release(self, name: str) -> None:
        self.names.remove(name)
        self.leases.release([name])
