"""Brings a database up to this release's schema."""

from pathlib import Path

import nightsift_alembic
from sqlalchemy import func, inspect, select, text
from sqlalchemy.orm import Session

from storage.database import Database
from storage.errors import StorageError

FOLDER = Path(next(iter(nightsift_alembic.__path__)))
_LOCK_ID = 0x4E534654


def migrate(database: Database) -> None:
    # A revision's file is named after its number, so the usual case needs no slow Alembic import.
    known = sorted(path.name.partition("_")[0] for path in FOLDER.glob("versions/[0-9]*.py"))
    with database.read() as session:
        current = _revision(session)
    if current == known[-1]:
        return
    if current is not None and current not in known:
        raise StorageError(
            "The database belongs to a newer Nightsift or to another program; "
            "upgrade Nightsift, or check NIGHTSIFT_DATABASE_URL."
        )

    from alembic import command
    from alembic.config import Config

    with database.write() as session:
        _wait_for_other_migrations(session)
        config = Config(attributes={"connection": session.connection()})
        config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
        command.upgrade(config, "head")


def is_ours(database: Database) -> bool:
    """Whether it is an undamaged SQLite database of some release."""
    try:
        with database.read() as session:
            whole = session.scalar(text("PRAGMA quick_check(1)")) == "ok"
            return whole and _revision(session) is not None
    except StorageError:
        return False


def create_once(database: Database, table: str, script: str) -> None:
    """Run a library's own script on PostgreSQL, unless one of its tables is there."""
    with database.write() as session:
        _wait_for_other_migrations(session)
        if not inspect(session.connection()).has_table(table):
            session.connection().exec_driver_sql(script, execution_options={"no_parameters": True})


def _wait_for_other_migrations(session: Session) -> None:
    if session.get_bind().dialect.name == "postgresql":
        session.execute(select(func.pg_advisory_xact_lock(_LOCK_ID)))


def _revision(session: Session) -> str | None:
    if not inspect(session.connection()).has_table("alembic_version"):
        return None
    revision: str | None = session.scalar(text("SELECT version_num FROM alembic_version"))
    return revision
