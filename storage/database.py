"""Opens SQLite or PostgreSQL, and hands out transactions."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeVar, TypeVarTuple

from sqlalchemy import (
    URL,
    Connection,
    Engine,
    Select,
    SQLColumnExpression,
    create_engine,
    event,
    make_url,
)
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError
from sqlalchemy.orm import Session

from storage.errors import StorageError

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql, sqlite

BUSY_SECONDS = 60
# Without these, a server that vanishes leaves a query waiting for hours.
_KEEPALIVES = {"keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3}
_T = TypeVar("_T")
_Columns = TypeVarTuple("_Columns")


class Database:
    """Rows stay readable after their transaction ends, but no longer follow the database."""

    def __init__(self, url: str | URL) -> None:
        self.engine = _create_engine(url)
        self._writer = self.engine.execution_options(writing=True)

    @contextmanager
    def read(self) -> Iterator[Session]:
        with self._explained(), Session(self.engine) as session:
            yield session

    @contextmanager
    def snapshot(self) -> Iterator[Session]:
        """A reader that sees nothing of what is written meanwhile, as any does on SQLite."""
        level = {"isolation_level": "REPEATABLE READ"} if self.engine.name == "postgresql" else {}
        with self.read() as session:
            session.connection(execution_options=level)
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """One transaction. It holds SQLite's only write lock, so do nothing slow in it."""
        with (
            self._explained(),
            Session(self._writer, expire_on_commit=False) as session,
            session.begin(),
        ):
            yield session

    @contextmanager
    def outside_transaction(self) -> Iterator[Connection]:
        with self._explained(), self.engine.connect() as connection:
            yield connection.execution_options(isolation_level="AUTOCOMMIT")

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except PoolTimeoutError as error:
            raise StorageError("The database has no connection to spare; try again.") from error
        except DBAPIError as error:
            cause = str(error.orig).strip().partition("\n")[0]
            remedy = "check NIGHTSIFT_DATABASE_URL, the server and the disk"
            if isinstance(error, IntegrityError):
                remedy = "something else changed the same data, so try again"
            elif re.search("disk is full|disk I/O error|No space left", cause):
                remedy = "nothing is damaged, but the disk seems to be full, so make room"
            place = self.engine.url.set(query={})
            raise StorageError(f"The database {place} failed ({cause}); {remedy}.") from error


def upsert(session: Session, table: type) -> "sqlite.Insert | postgresql.Insert":
    """An INSERT that can say what to do on a conflict."""
    name = session.get_bind().dialect.name
    statement: sqlite.Insert = import_module(f"sqlalchemy.dialects.{name}").insert(table)
    return statement


def chunks(items: Sequence[_T], size: int = 500) -> Iterator[Sequence[_T]]:
    """Slices short enough for one statement's parameters."""
    return (items[start : start + size] for start in range(0, len(items), size))


def rows_among(
    session: Session,
    query: Select[*_Columns],
    column: SQLColumnExpression[Any],
    values: Sequence[object],
) -> Iterator[tuple[*_Columns]]:
    """The query's rows whose `column` has one of any number of values."""
    for chunk in chunks(values):
        yield from session.execute(query.where(column.in_(chunk)))


def scalars_among(
    session: Session, query: Select[_T], column: SQLColumnExpression[Any], values: Sequence[object]
) -> Iterator[_T]:
    for chunk in chunks(values):
        yield from session.scalars(query.where(column.in_(chunk)))


def _create_engine(address: str | URL) -> Engine:
    problem = (
        "NIGHTSIFT_DATABASE_URL must be postgresql://user:password@host/name or sqlite:///path."
    )
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        raise StorageError(problem) from None
    if url.get_backend_name() in ("postgresql", "postgres"):
        return create_engine(
            url.set(drivername="postgresql+psycopg"),
            pool_pre_ping=True,
            hide_parameters=True,
            connect_args={"connect_timeout": 10, "client_encoding": "utf8", **_KEEPALIVES},
        )
    if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        raise StorageError(problem)
    engine = create_engine(
        url.set(drivername="sqlite"),
        # A cached statement keeps the values that it last had, which may be megabytes.
        connect_args={"timeout": BUSY_SECONDS, "cached_statements": 0},
        hide_parameters=True,
        max_overflow=-1,
    )
    event.listen(engine, "connect", _configure_sqlite)
    event.listen(engine, "begin", _begin_sqlite)
    return engine


def _configure_sqlite(connection: sqlite3.Connection, record: object) -> None:
    connection.isolation_level = None
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA foreign_keys = ON")
    # So that what a user deletes does not linger in the file's free pages.
    connection.execute("PRAGMA secure_delete = ON")


def _begin_sqlite(connection: Connection) -> None:
    # A reader that turns writer fails at once if another has written; only BEGIN waits its turn.
    options = connection.get_execution_options()
    if options.get("isolation_level") != "AUTOCOMMIT":
        connection.exec_driver_sql("BEGIN IMMEDIATE" if options.get("writing") else "BEGIN")
