"""Copies one database whole into another, of either kind."""

from sqlalchemy import Table, delete, func, insert, select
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
                _continue_ids(writing, table)


def _continue_ids(session: Session, table: Table) -> None:
    if session.get_bind().dialect.name == "postgresql" and "id" in table.c:
        sequence = func.pg_get_serial_sequence(table.name, "id")
        session.execute(select(func.setval(sequence, func.max(table.c.id))))
