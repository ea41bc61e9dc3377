import gzip
import resource
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import select

from storage.tables import Base
from tests.support.clock import installation_at, later
from tests.support.processes import COMMAND, installed

RELEASES = sorted((Path(__file__).parents[1] / "storage" / "releases").glob("*.db.gz"))


def contents():
    with installation_at(later()) as installation, installation.database.read() as session:
        return {
            table.name: session.execute(select(table).order_by(*table.primary_key)).all()
            for table in Base.metadata.sorted_tables
            if table.name not in ("leases", "turns")
        }


@pytest.fixture
def night(cli, web, add_topic, sink):
    def run(first):
        if not first:
            add_topic("habitat")
        urls = web.publish("habitat", range(first, first + 3))
        web.publish("cars", range(first, first + 8))
        cli("run").ok()
        return urls

    return run


def test_a_backup_moves_an_installation_to_postgresql_and_back(
    cli, night, new_database, tmp_path, hits
):
    urls = night(0)
    cli("user", "add", "gone@example.org").ok()
    cli("user", "remove", "gone@example.org").ok()
    for number, kind in enumerate(["postgresql", "sqlite"], 1):
        before, file = contents(), tmp_path / f"{kind}.db"
        cli("backup", file).ok()
        new_database(kind)
        cli("restore", file).ok()
        assert contents() == before
        urls += night(10 * number)
        assert set(hits("--search", "jaguar")) == set(urls)
    cli("user", "add", "new@example.org").ok()
    assert [user.id for user in contents()["users"]] == [1, 3]
    assert file.stat().st_mode & 0o077 == 0


def test_nothing_is_overwritten(cli, night, new_database, tmp_path):
    night(0)
    file = Path(cli("backup", tmp_path).ok().out.split()[-1])
    before = contents()
    assert [cli(command, file).status for command in ("backup", "restore")] == [2, 2]
    assert contents() == before
    new_database("sqlite")
    assert "no user" in cli("backup", tmp_path / "empty").err
    file.write_bytes(file.read_bytes()[:50_000])
    assert "not a whole backup" in cli("restore", file).err


@pytest.mark.usefixtures("database_url")
def test_a_backup_during_a_run_is_one_that_the_run_can_end_from(
    cli, web, add_topic, hits, new_database, tmp_path
):
    add_topic()
    urls, files = web.publish("habitat", range(150)), []
    with ThreadPoolExecutor() as pool:
        running = pool.submit(installed, "run")
        while not running.done():
            files.append(tmp_path / f"{len(files)}.backup")
            cli("backup", files[-1]).ok()
    for file in files[len(files) // 2 :: max(1, len(files) // 6)]:
        new_database("sqlite")
        cli("restore", file).ok()
        cli("run").ok()
        assert sorted(hits()) == sorted(urls)


def test_a_newer_releases_database_is_refused_untouched(cli, night, home):
    night(0)
    with closing(sqlite3.connect(home / "nightsift.db")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    before = (home / "nightsift.db").read_bytes()
    assert "newer Nightsift" in cli("run").err
    assert (home / "nightsift.db").read_bytes() == before


def test_a_full_disk_is_named_and_damages_nothing(cli, web, add_topic, hits, home):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    add_topic()
    urls = web.publish("habitat", range(150))
    full = subprocess.run([COMMAND, "run"], preexec_fn=little_room, capture_output=True, text=True)
    assert (full.returncode, "Traceback" in full.stderr) == (1, False)
    assert "disk seems to be full" in full.stderr
    cli("run").ok()
    assert sorted(hits()) == sorted(urls)


@pytest.mark.usefixtures("database_url")
@pytest.mark.parametrize("stored", RELEASES, ids=lambda path: path.name)
def test_each_releases_database_opens_whole(cli, stored, tmp_path, hits):
    file = tmp_path / "old.db"
    file.write_bytes(gzip.decompress(stored.read_bytes()))
    cli("restore", file).ok()
    with closing(sqlite3.connect(file)) as old:
        names = {name for (name,) in old.execute("SELECT name FROM sqlite_master")}
        for name, rows in contents().items():
            if name in names:
                assert len(rows) == old.execute(f"SELECT count(*) FROM {name}").fetchone()[0], name
    assert len(hits("--search", "swordfish", name="mercury")) == 1
