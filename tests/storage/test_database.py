from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from storage import topics, users
from storage.database import Database
from storage.errors import StorageError
from storage.migrations import migrate
from storage.tables import Base, Topic, User


@pytest.fixture
def database(database_url):
    with closing(Database(database_url)) as database:
        migrate(database)
        yield database


def topic(**fields):
    return Topic(name="t", queries=[], sources=[], feeds=[], schedule="", **fields)


def test_tables_and_migrations_agree(database):
    with database.read() as session:
        options = {"include_name": lambda name, *_: not (name or "").startswith("full_text")}
        context = MigrationContext.configure(session.connection(), opts=options)
        assert compare_metadata(context, Base.metadata) == []


def test_a_database_from_a_newer_release_is_refused(database):
    with database.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(StorageError, match="newer Nightsift"):
        migrate(database)


def test_foreign_keys_hold(database):
    with pytest.raises(StorageError), database.write() as session:
        session.add(topic(user_id=404))


def test_times_come_back_aware_and_compare_across_zones(database):
    due_at = datetime(2027, 1, 2, 3, tzinfo=ZoneInfo("Asia/Tokyo"))
    with database.write() as session:
        session.add(topic(user=User(email="a@example.org", timezone="UTC"), due_at=due_at))
    with database.read() as session:
        assert not topics.due(session, datetime(2027, 1, 1, 17, 59, tzinfo=UTC))
        assert topics.due(session, datetime(2027, 1, 1, 18, tzinfo=UTC))[0].due_at == due_at


def test_writers_wait_their_turn_and_an_open_reader_blocks_none(database):
    def add(number):
        with database.write() as session:
            users.everyone(session)
            session.add(User(email=f"{number}@example.org", timezone="UTC"))

    with database.read() as reader, ThreadPoolExecutor(4) as pool:
        users.everyone(reader)
        list(pool.map(add, range(40)))
    with database.read() as session:
        assert len(users.everyone(session)) == 40
