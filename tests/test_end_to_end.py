"""The installed command, as its own process, against real servers."""

import os
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from threading import Event

import pytest
from sqlalchemy import func, select, update

from storage.database import Database
from storage.tables import Document, Topic
from tests.support import searx as searx_server
from tests.support.mail import listed
from tests.support.processes import COMMAND, answers, installed, started, wait_until
from tests.support.stories import story, write_examples
from tests.support.web import article, free_port, rss


@pytest.fixture(autouse=True)
def local_network(violations, monkeypatch):
    monkeypatch.setenv("NIGHTSIFT_ALLOW_NETWORKS", "127.0.0.0/8")
    monkeypatch.setenv("NIGHTSIFT_HOST_DELAY", "0")


@pytest.fixture
def searx(tmp_path, monkeypatch):
    if not searx_server.PROGRAM.exists():
        pytest.skip("Debian's searx is not installed")
    with searx_server.running(tmp_path) as searx:
        monkeypatch.setenv("NIGHTSIFT_SEARXNG_URL", searx.url)
        yield searx


def follow_a_feed(site, count):
    stories = {f"/{number}": story("habitat", number) for number in range(count)}
    items = [(s.title, site.add(path, article(s.title, s.text)), "") for path, s in stories.items()]
    feed = site.add("/feed", rss(items))
    installed("topic", "add", "cats", "--feed", feed, "--user", "ada@example.org").ok()
    return [url for _, url, _ in items]


def make_due(database_url):
    with closing(Database(database_url)) as database, database.write() as session:
        session.execute(update(Topic).values(due_at=datetime(2020, 1, 1, tzinfo=UTC)))


def stored_pages(database_url):
    with closing(Database(database_url)) as database, database.read() as session:
        return session.scalar(select(func.count(Document.id)))


def stall(site, path):
    """Make a page hang. Returns the event that lets it go."""
    page, released = site.routes[path], Event()
    site.add(path, lambda request: released.wait(60) and page)
    return released


def test_three_nights_for_two_users(database_url, searx, site, sink, tmp_path):
    def publish(kind, numbers):
        for number in numbers:
            made = story(kind, number)
            url = site.add(f"/{kind}/{number}", article(made.title, made.text))
            searx.add(url, made.title, made.text[:80])
        return [f"{site.url}/{kind}/{number}" for number in numbers]

    def night():
        installed("run").ok()
        return sorted((mail["To"], sorted(listed(mail))) for mail in sink.take())

    for user, kinds in (("ada", ("habitat", "hunting")), ("bo", ("cars",))):
        examples = write_examples(tmp_path / f"{user}.jsonl", *kinds)
        options = ("--source", "searxng", "--example", examples, "--user", f"{user}@example.org")
        installed("topic", "add", "jaguars", "--query", "jaguar", *options).ok()

    cats = publish("habitat", range(4)) + publish("hunting", range(4))
    cars = publish("cars", range(6))
    publish("football", range(9))
    assert searx.count("jaguar") == 10, "the search must need paging"
    assert night() == [("ada@example.org", cats), ("bo@example.org", cars)]

    later = publish("hunting", [7])
    publish("football", [20])
    assert night() == [("ada@example.org", later)]
    assert night() == []

    pages = [path for path in site.paths if path != "/robots.txt"]
    assert sorted(pages) == sorted(site.routes)
    adas, bos = (
        installed("hits", "jaguars", "--user", f"{user}@example.org", "--json").ok().lines
        for user in ("ada", "bo")
    )
    assert {hit["url"]: hit["subtopics"] for hit in adas} == {
        url: [url.split("/")[-2]] for url in cats + later
    }
    assert sorted(hit["url"] for hit in bos) == cars


def test_serve_fires_a_due_topic_by_itself(database_url, site, sink):
    urls, port = follow_a_feed(site, 3), free_port()
    with started("serve", "--port", port) as daemon:
        wait_until(lambda: answers(f"http://127.0.0.1:{port}/healthz"))
        assert set(site.paths) <= {"/feed"}
        make_due(database_url)
        wait_until(lambda: sink.messages)
        daemon.terminate()
        assert daemon.wait(30) == 0
    assert [listed(mail) for mail in sink.take()] == [urls]
    [topic] = installed("topic", "list", "--json").lines
    assert datetime.fromisoformat(topic["next_run"]) > datetime.now(UTC)


def test_a_run_that_is_stopped_resumes_from_what_it_stored(database_url, site, sink):
    follow_a_feed(site, 60)
    released = stall(site, "/59")
    make_due(database_url)
    with started("serve", "--port", 0) as daemon:
        wait_until(lambda: "/59" in site.paths and stored_pages(database_url))
        daemon.terminate()
        assert daemon.wait(20) == 0
    released.set()
    site.add("/feed", rss([]))
    [run] = installed("run", "--json").ok().lines
    assert (run["new"], run["unread"], run["relevant"]) == (60, 0, 60)
    assert site.paths.count("/0") == 1
    assert len(sink.take()) == 1


def test_two_runs_at_once_do_the_work_once(database_url, site, sink):
    urls = follow_a_feed(site, 3)
    with started("run") as first, started("run") as second:
        assert (first.wait(60), second.wait(60)) == (0, 0)
    assert [listed(mail) for mail in sink.take()] == [urls]
    assert site.paths.count("/0") == 1


def test_the_demo_tells_two_nights_whatever_the_settings(site, home, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    for name in ("HTTP_PROXY", "NIGHTSIFT_SEARXNG_URL", "NIGHTSIFT_DATABASE_URL"):
        monkeypatch.setenv(name, site.url)
    lines = installed("demo").ok().out.splitlines()
    assert [line for line in lines if line.startswith("Night")] == [
        "Night 1: 18 found, 18 new (1 judged on the snippet), 1 duplicate, 7 relevant",
        "Night 2: 22 found, 4 new, 0 duplicates, 2 relevant",
    ]
    assert "swordfish" in Path(lines[-1].removeprefix("Digest: ")).read_text()
    assert not site.requests
    assert not home.exists()


def test_progress_is_shown_on_a_terminal_and_stays_off_standard_output(site, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    follow_a_feed(site, 1)
    released = stall(site, "/0")
    screen, terminal = os.openpty()
    with subprocess.Popen(
        [COMMAND, "run", "--json"], stdout=subprocess.PIPE, stderr=terminal
    ) as run:
        os.close(terminal)
        shown = b""
        while b"Reading" not in shown:
            shown += os.read(screen, 4096)
        released.set()
        assert run.stdout.read().startswith(b'{"topic": "cats"')
    os.close(screen)


@pytest.mark.parametrize(
    ("command", "spared"),
    [("--help", {"sqlalchemy", "httpx", "numpy"}), ("topic list", {"alembic", "httpx", "numpy"})],
)
def test_light_commands_import_nothing_heavy(command, spared):
    installed("topic", "list").ok()
    script = (
        f"import sys, nightsift.cli.main as m; m.execute({command.split()}); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "typer" in loaded.split()
    assert not spared & set(loaded.split())
