"""One Nightsift: its settings, its home folder and its database."""

import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import URL

from nightsift.errors import UsageError
from nightsift.settings import Settings
from storage.database import Database
from storage.migrations import migrate

Clock = Callable[[], datetime]


@dataclass(frozen=True)
class Installation:
    settings: Settings
    database: Database
    clock: Clock


@contextmanager
def open_installation(
    settings: Settings, clock: Clock = lambda: datetime.now(UTC)
) -> Iterator[Installation]:
    """Create whatever is missing, and migrate the database."""
    _make_private(settings.home)
    url = settings.database_url
    default = URL.create("sqlite", database=str(settings.home / "nightsift.db"))
    database = Database(url.get_secret_value() if url else default)
    try:
        migrate(database)
        yield Installation(settings, database, clock)
    finally:
        database.close()


def _make_private(home: Path) -> None:
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        mode = home.stat().st_mode
        if mode & stat.S_ISVTX:
            raise OSError(0, "it is shared by everyone on this machine")
        if mode & 0o077:
            home.chmod(0o700)
    except OSError as error:
        raise UsageError(
            f"{home} can't be Nightsift's home ({error.strerror}); "
            "set NIGHTSIFT_HOME to a folder of your own."
        ) from error
