"""Copies one database whole into another, of either kind."""

from pathlib import Path

from sqlalchemy import Table, delete, insert, select, text
from sqlalchemy.orm import Session

from storage.database import Database
from storage.tables import Base, Credential, Fact

# These say what running processes are doing.
_PASSING = ("leases", "turns")
_ROWS = 500


def copy(source: Database, target: Database) -> None:
    """All of it as it stood at one moment, or nothing. The target must have no user."""
    with source.snapshot() as reading, target.write() as writing:
        # What a first start leaves behind. Anything else in the target makes the copy fail.
        for leftover in (delete(Fact), delete(Credential).filter_by(user_id=None)):
            writing.execute(leftover)
        for table in Base.metadata.sorted_tables:
            if table.name not in _PASSING:
                rows = reading.execute(select(table).execution_options(yield_per=_ROWS))
                for batch in rows.mappings().partitions():
                    writing.execute(insert(table), list(map(dict, batch)))
                if last := "id" in table.c and _last_id(reading, table):
                    _continue_ids(writing, table, last)


def copy_file(source: Database, path: Path) -> None:
    """The same from SQLite to a new file, ten times quicker: the indexes need no rebuilding."""
    with source.outside_transaction() as connection:
        connection.exec_driver_sql("VACUUM INTO ?", (str(path),))


def _last_id(session: Session, table: Table) -> int | None:
    """Of deleted rows too: signed links name ids, so none may be given out again."""
    query = text("SELECT seq FROM sqlite_sequence WHERE name = :name")
    if session.get_bind().dialect.name == "postgresql":
        query = text("SELECT pg_sequence_last_value(pg_get_serial_sequence(:name, 'id'))")
    last: int | None = session.scalar(query, {"name": table.name})
    return last


def _continue_ids(session: Session, table: Table, last: int) -> None:
    steps = [
        "DELETE FROM sqlite_sequence WHERE name = :name",
        "INSERT INTO sqlite_sequence VALUES (:name, :last)",
    ]
    if session.get_bind().dialect.name == "postgresql":
        steps = ["SELECT setval(pg_get_serial_sequence(:name, 'id'), :last)"]
    for step in steps:
        session.execute(text(step), {"name": table.name, "last": last})
