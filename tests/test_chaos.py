"""Processes are killed and servers restarted, and the outcome is held against a quiet run's.

KILLS=200 runs the long version.
"""

import os
import random
import re
import time
from collections import Counter
from contextlib import ExitStack
from itertools import pairwise

import psutil
import pytest
from selectolax.lexbor import LexborHTMLParser
from sqlalchemy import select, update

from nightsift.cli.main import execute
from nightsift.hits import list_hits
from storage.tables import Lease, Mail, Topic
from tests.support.clock import installation_at, later
from tests.support.mail import MailSink, html
from tests.support.processes import started, wait_until
from tests.support.stories import story, write_examples
from tests.support.web import article, free_port, searxng

KILLS = int(os.environ.get("KILLS", 4))
KILLS_A_NIGHT = 4
TOPICS = [("ada", "habitat"), ("ada", "cars"), ("bo", "hunting")]


class World:
    def __init__(self, site, folder):
        self.site, self.folder, self.results = site, folder, []
        site.add("/search", searxng(self.results, 50))

    def begin(self):
        self.results.clear()
        for user, kind in TOPICS:
            examples = str(write_examples(self.folder / "examples.jsonl", kind))
            options = ["--query", f"jaguar OR {kind}", "--source", "searxng", "--example", examples]
            assert execute(["topic", "add", kind, *options, "--user", f"{user}@example.org"]) == 0

    def publish(self, night):
        """The last night's results stay, and one story of each kind is reprinted."""
        del self.results[:-30]
        for kind in ("habitat", "hunting", "cars", "football"):
            for number in [*range(6), 0]:
                made, path = story(kind, f"{night}-{number}"), f"/{night}/{len(self.results)}"
                url = self.site.add(path, article(made.title, made.text))
                self.results.append({"url": url, "title": made.title})

    def undisturbed(self, nights):
        self.begin()
        for night in range(nights):
            self.publish(night)
            assert execute(["run"]) == 0
        return collections()


@pytest.fixture
def world(site, tmp_path, monkeypatch):
    monkeypatch.setenv("NIGHTSIFT_ALLOW_NETWORKS", "127.0.0.0/8")
    monkeypatch.setenv("NIGHTSIFT_HOST_DELAY", "0")
    monkeypatch.setenv("NIGHTSIFT_SEARXNG_URL", site.url)
    return World(site, tmp_path)


def ask(question):
    with installation_at(later()) as installation, installation.database.write() as session:
        return question(session)


def rows(query):
    return ask(lambda session: session.scalars(query).all())


def collections():
    def of(topic):
        hits = ask(lambda session: list_hits(session, topic.id))
        return {hit.url: (hit.also_at, hit.subtopics, round(hit.score, 4)) for hit in hits}

    return {topic.name: of(topic) for topic in rows(select(Topic))}


def check_mail(messages, expected):
    """Each hit is listed or counted in one mail. Returns how many mails came again."""
    distinct = {mail["Message-ID"]: mail for mail in messages}
    listed, told = [], Counter()
    for mail in distinct.values():
        for node in LexborHTMLParser(html(mail)).css("h1, .funnel, h3 a, .rewrite a"):
            if node.tag == "h1":
                topic = node.text()
            elif node.tag == "a":
                listed.append((topic, node.attributes["href"]))
            elif count := re.match(r"\d+", node.text()):
                told[topic] += int(count[0])
    assert len(listed) == len(set(listed))
    assert all(url in expected[topic] for topic, url in listed)
    assert told == {topic: len(hits) for topic, hits in expected.items()}
    return len(messages) - len(distinct)


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_killed_runs_lose_nothing_and_repeat_nothing(kind, world, new_database, sink):
    nights, chance, in_window = max(1, KILLS // KILLS_A_NIGHT), random.Random(kind), 0
    expected = world.undisturbed(nights)
    new_database(kind)
    sink.take()
    world.begin()
    for night in range(nights):
        world.publish(night)
        for attempt in range(KILLS_A_NIGHT):
            asked, mails = len(world.site.requests), len(sink.messages)
            # Each night's last kill comes while a server that has the mail has yet to say so.
            aimed = attempt == KILLS_A_NIGHT - 1
            sink.hesitation = 0.3 * aimed
            with started("run") as run:
                wait_until(lambda asked=asked: len(world.site.requests) > asked)
                end = time.monotonic() + (60 if aimed else chance.uniform(0, 0.5 + attempt))
                while time.monotonic() < end and run.poll() is None:
                    if aimed and len(sink.messages) > mails:
                        break
                    time.sleep(0.005)
                killed = run.poll() is None
            in_window += killed and len(sink.messages) > mails
            print("killed" if killed else "ended first")
        sink.hesitation = 0
        assert execute(["run"]) == 0
    assert collections() == expected
    repeats = check_mail(sink.messages, expected)
    print(f"{repeats} repeats from {in_window} kills during a send")
    assert repeats <= in_window


def make_due():
    ask(lambda session: session.execute(update(Topic).values(due_at=later(days=-1))))


def night_is_over():
    return not rows(select(Topic.id).where(Topic.due_at < later(minutes=2)))


def test_workers_outlive_a_kill_a_restart_and_a_mail_outage(
    world, new_database, postgresql_server, servers, monkeypatch
):
    expected, port = world.undisturbed(1), free_port()
    new_database("postgresql")
    monkeypatch.setenv("NIGHTSIFT_SMTP_URL", f"smtp://127.0.0.1:{port}")
    monkeypatch.setenv("NIGHTSIFT_HOST_DELAY", "0.05")
    world.begin()
    world.publish(0)
    with ExitStack() as stack:
        workers = [stack.enter_context(started("worker")) for _ in range(3)]
        wait_until(lambda: len(rows(select(Lease).where(Lease.name.like("worker%")))) == 3)
        wait_until(lambda: not rows(select(Topic.id).where(Topic.changed_at.is_not(None))))
        world.site.requests.clear()
        make_due()
        wait_until(lambda: len(world.site.requests) > 12)
        gaps = [b.at - a.at for a, b in pairwise(world.site.requests)]
        assert min(gaps) >= 0.05, "one pace for all workers"
        [holder, *_] = rows(select(Lease.holder).where(Lease.name.like("topic%")))
        [victim] = [one for one in workers if holds(one, holder)]
        victim.kill()
        postgresql_server.restart()
        wait_until(night_is_over, 240)
        wait_until(lambda: len(rows(select(Mail.id).where(Mail.error.is_not(None)))) == 2)
        for worker in set(workers) - {victim}:
            worker.terminate()
            assert worker.wait(10) == 0
    sink = servers(MailSink(port))
    assert execute(["run"]) == 0
    assert collections() == expected
    assert check_mail(sink.messages, expected) == 0


def holds(process, holder):
    return any(holder in file.path for file in psutil.Process(process.pid).open_files())
