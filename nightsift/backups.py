"""A backup is an SQLite database, whichever kind the installation uses."""

import os
import shutil
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import URL

from nightsift.errors import NightsiftError, UsageError
from nightsift.installation import Installation
from storage import users
from storage.copies import copy, copy_file
from storage.database import Database
from storage.migrations import is_ours, migrate


def back_up(installation: Installation, path: Path) -> None:
    """The file appears only once it is whole."""
    with installation.database.read() as session:
        if not users.count(session):
            home = installation.settings.home
            raise UsageError(f"The installation in {home} has no user; check NIGHTSIFT_HOME.")
    if os.path.lexists(path):
        raise UsageError(f"{path} already exists, and was not overwritten; choose another name.")
    try:
        with TemporaryDirectory(prefix=".nightsift-", dir=path.parent) as folder:
            draft = Path(folder) / "backup"
            if installation.database.engine.name == "sqlite":
                copy_file(installation.database, draft)
            else:
                with closing(_open(draft)) as target:
                    migrate(target)
                    copy(installation.database, target)
            draft.chmod(0o600)
            draft.rename(path)
    except OSError as error:
        raise NightsiftError(f"{path} can't be written ({error.strerror}); check it.") from error


def restore(installation: Installation, path: Path) -> int:
    """Returns how many users there are. An older release's backup is migrated, in a copy."""
    with installation.database.read() as session:
        if users.count(session):
            raise UsageError(
                "This installation already has users, and nothing was overwritten; "
                "restore into a new NIGHTSIFT_HOME or an empty database."
            )
    with TemporaryDirectory(dir=installation.settings.home) as folder:
        try:
            # A database that was in use has its last changes in the second file.
            for ending in ("", "-wal") if Path(f"{path}-wal").exists() else ("",):
                shutil.copyfile(f"{path}{ending}", f"{folder}/backup{ending}")
        except OSError as error:
            raise UsageError(f"{path} can't be read ({error.strerror}); check it.") from error
        with closing(_open(Path(folder) / "backup")) as source:
            if not is_ours(source):
                raise UsageError(f"{path} is not a whole backup; give one from `nightsift backup`.")
            migrate(source)
            copy(source, installation.database)
    with installation.database.read() as session:
        return users.count(session)


def _open(path: Path) -> Database:
    return Database(URL.create("sqlite", database=str(path)))
