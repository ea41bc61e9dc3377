"""Outages, sleep, deadlines and old age."""

import asyncio
import time
from dataclasses import replace
from datetime import datetime, timedelta
from os import environ
from threading import Event

import pytest
from sqlalchemy import func, select

from nightsift import daemon
from nightsift.daemon import Daemon
from nightsift.installation import open_installation
from nightsift.leases import Leases
from nightsift.night import open_shift
from nightsift.run import expire
from nightsift.run.progress import silent
from nightsift.settings import load_settings
from storage import leases
from storage.tables import Base, Document, Run, Topic
from tests.support.app import running
from tests.support.clock import installation_at, later, tick_at
from tests.support.mail import MailSink, listed, plain
from tests.support.processes import wait_until
from tests.support.stories import Story, story
from tests.support.web import Answer, free_port, rss, searxng

both = pytest.mark.usefixtures("database_url")


def next_run(cli):
    return datetime.fromisoformat(cli("topic", "list", "--json").lines[0]["next_run"])


def stored(query):
    with installation_at(later()) as installation, installation.database.read() as session:
        return session.scalars(query).all()


@both
def test_a_run_that_reaches_nothing_is_tried_again_as_the_same_run(
    cli, web, add_topic, sink, monkeypatch
):
    add_topic()
    urls, waits, now = web.publish("habitat", [1]), [], next_run(cli)
    monkeypatch.setenv("NIGHTSIFT_SEARXNG_URL", f"http://127.0.0.1:{free_port()}")
    monkeypatch.setattr("crawler.fetch.fetcher.RETRY_SECONDS", ())
    for _ in range(4):
        tick_at(now)
        waits.append((next_run(cli) - now).seconds // 60)
        now = next_run(cli)
    monkeypatch.setenv("NIGHTSIFT_SEARXNG_URL", web.site.url)
    tick_at(now)
    assert (waits, stored(select(Run.errors))) == ([1, 2, 4, 8], [[]])
    assert [listed(mail) for mail in sink.take()] == [urls]
    assert next_run(cli) - now > timedelta(hours=20)


def test_after_downtime_a_topic_runs_once_and_its_window_covers_the_gap(web, add_topic):
    add_topic()
    for days in (1, 20):
        web.site.requests.clear()
        tick_at(later(days=days))
    assert [one.params.get("time_range") for one in web.site.requests] == ["month", None]
    assert len(stored(select(Run.id))) == 2


@pytest.mark.parametrize("day", ["2031-03-29", "2031-10-25"], ids=["spring", "autumn"])
def test_the_night_of_a_clock_change_has_one_run(cli, web, add_topic, day):
    cli("user", "add", "ada@example.org", "--timezone", "Europe/Paris").ok()
    add_topic(options=("--source", "searxng", "--schedule", "30 2 * * *"))
    now = [datetime.fromisoformat(f"{day}T22:00Z")]
    with open_installation(load_settings(environ), lambda: now[0]) as it, Daemon(it) as worker:
        for _ in range(24):
            worker.settle()
            now[0] += timedelta(minutes=15)
    assert len(stored(select(Run.id))) == 2, "one to catch up, and one for the night"


def test_a_run_that_sleeps_starts_over_and_judges_no_page_on_its_snippet(web, add_topic, hits):
    add_topic()
    [url], released, now = web.publish("habitat", [1]), Event(), [later(days=1)]
    web.site.add("/habitat/1", [lambda request: released.wait(30), web.site.routes["/habitat/1"]])
    with open_installation(load_settings(environ), lambda: now[0]) as it, Daemon(it) as worker:
        worker.tick()
        wait_until(lambda: "/habitat/1" in web.site.paths)
        now[0] += timedelta(hours=5)
        wait_until(lambda: web.site.paths.count("/habitat/1") == 2, 8)
        worker.settle()
    released.set()
    assert hits()[url]["unread"] is None


def test_a_run_ends_at_its_deadline_and_the_next_takes_the_rest(cli, web, add_topic, hits):
    async def run(installation):
        async with open_shift(installation) as shift:
            flow = replace(shift.flow(silent), deadline=timedelta(seconds=1))
            return [run async for run in flow.run([1])]

    add_topic()
    urls = web.publish("habitat", [1])
    web.site.add("/robots.txt", [lambda request: time.sleep(3), Answer(status=404)])
    with installation_at(later()) as installation:
        [cut] = asyncio.run(run(installation))
    assert "deadline" in cut.errors[0]
    cli("run").ok()
    assert list(hits()) == urls


@both
def test_another_machines_lease_holds_until_it_expires(web, add_topic):
    add_topic()
    with installation_at(later()) as installation, installation.database.write() as session:
        leases.take(session, "topic 1", "elsewhere", later(days=2))
    runs = []
    for days in (1.5, 2.5):
        tick_at(later(days=days))
        runs.append(len(stored(select(Run.id))))
    assert runs == [0, 1]


def test_a_sleeping_process_of_this_home_keeps_its_lease():
    with installation_at(later()) as first, installation_at(later(days=1)) as second:
        asleep, awake = Leases(first), Leases(second)
        with awake.kept():
            with asleep.kept():
                assert asleep.take(["work"])
                assert not awake.take(["work"])
            assert awake.take(["work"])


def test_a_user_hears_once_of_a_lasting_failure_and_once_of_its_end(cli, web, add_topic, sink):
    add_topic()
    for answer in [Answer(status=403)] * 5 + [searxng([])] * 2:
        web.site.add("/search", answer)
        cli("run")
    assert [mail["Subject"] for mail in sink.take()] == [
        "Searches keep failing: cats",
        "Searches have recovered: cats",
    ]


@both
def test_mail_outlives_an_outage_of_days(web, add_topic, servers, monkeypatch):
    port, urls = free_port(), []
    monkeypatch.setenv("NIGHTSIFT_SMTP_URL", f"smtp://127.0.0.1:{port}")
    add_topic()
    for day in (1, 2, 3):
        urls.append(web.publish("habitat", [day]))
        tick_at(later(days=day))
    sink = servers(MailSink(port))
    for hours in (1, 2):
        tick_at(later(days=3, hours=hours))
    assert [listed(mail) for mail in sink.take()] == urls


def test_a_refusal_is_reported_and_not_retried_until_an_admin_says(cli, web, add_topic, sink):
    add_topic()
    web.publish("habitat", [1])
    sink.refused.add("ada@example.org")
    assert "will not be tried again" in cli("run").err
    sink.refused.clear()
    assert (cli("run").status, sink.messages) == (0, [])
    assert "No such mailbox" in cli("doctor").out
    assert "was refused" in cli("why", "cats", f"{web.site.url}/habitat/1").out
    with running() as app:
        app.sign_in().submit("/admin/resend")
        wait_until(lambda: sink.messages)


def test_the_doctor_says_what_to_do(cli, web, add_topic, sink, monkeypatch):
    def faults():
        result = cli("doctor", "--json")
        found = {one["check"]: one["detail"] for one in result.lines if not one["ok"]}
        assert result.status == bool(found)
        return found

    add_topic()
    assert not faults()
    web.site.add("/search", Answer(status=403))
    tick_at(later(days=-3))
    with installation_at(later()) as installation, installation.database.write() as session:
        session.get(Topic, 1).due_at = later(days=-2)
    monkeypatch.setenv("NIGHTSIFT_SMTP_URL", f"smtp://127.0.0.1:{free_port()}")
    monkeypatch.setenv("NIGHTSIFT_ENCODER", "/no/such/folder")
    found = faults()
    assert found.keys() == {"schedule", "smtp", "encoder", "searxng"}
    assert "nightsift serve" in found["schedule"]
    monkeypatch.setenv("NIGHTSIFT_DATABASE_URL", f"postgresql://a:s3cret@127.0.0.1:{free_port()}/a")
    assert "s3cret" not in faults()["database"]


def test_health_fails_when_the_scheduler_has_stopped_looking(monkeypatch):
    monkeypatch.setattr(daemon, "STUCK_SECONDS", 0.5)
    with running() as app:
        wait_until(lambda: app.stranger().get("/healthz").status_code == 503, 5)
        app.daemon.settle()
        assert app.stranger().get("/healthz").ok


@both
def test_old_rejects_lose_their_text_but_never_return(cli, web, add_topic, hits, sink, monkeypatch):
    monkeypatch.setattr(expire, "LATEST_KEPT", 2)
    add_topic("habitat")
    add_topic(name="all")
    cli("topic", "edit", "all", "--never", '"cars story 0"').ok()
    [hit], cars = web.publish("habitat", [1]), web.publish("cars", range(8))
    cli("run").ok()
    web.publish("football", range(3))
    tick_at(later(days=70))
    emptied = stored(select(Document.url).where(Document.text == ""))
    assert emptied == cars[:1], "the other topic's hits need the rest"
    sink.take()
    cli("topic", "edit", "all", "--never", "").ok()
    copy = web.page("/copy", Story("", "Again", story("cars", 0).text))
    tick_at(later(days=71))
    assert not any("cars story 0" in plain(mail) or "Again" in plain(mail) for mail in sink.take())
    assert hits("--rejected", name="all")[cars[0]]["also_at"] == [copy]
    assert list(hits("--search", "jaguar")) == [hit]


@both
def test_deleting_the_only_user_leaves_nothing_of_theirs(cli, web, add_topic, home):
    add_topic("habitat")
    web.publish("habitat", range(3))
    web.index(f"{web.site.url}/gone", "Jaguar")
    cli("run").ok()
    cli("user", "remove", "ada@example.org").ok()
    tables = Base.metadata.sorted_tables
    assert [t.name for t in tables if stored(select(func.count()).select_from(t))[0]] == ["facts"]
    assert not list((home / "digests").iterdir())


def test_a_feeds_unmatched_items_expire_however_few_match(cli, site, add_topic):
    def feed(number):
        return site.add("/feed", rss([("Tapir", f"{site.url}/log#{number}", f"Item {number}")]))

    add_topic(options=("--feed", feed(1)))
    cli("run").ok()
    feed(2)
    tick_at(later(days=70))
    assert stored(select(Document.text).order_by(Document.id)) == ["", "Item 2"]


def test_a_suspended_process_loses_its_lease_to_one_that_stays_awake(monkeypatch):
    monkeypatch.setattr("nightsift.leases.RENEW_SECONDS", 0.02)
    now = [later()]
    with (
        installation_at(now[0]) as frozen,
        open_installation(frozen.settings, lambda: now[0]) as it,
    ):
        suspended, awake = Leases(frozen), Leases(it)
        with suspended.kept(), awake.kept():
            assert suspended.take(["work"])

            def takes_over():
                now[0] += timedelta(seconds=5)
                return awake.take(["work"])

            wait_until(takes_over, 20)


def test_a_daemon_that_is_stopped_while_sending_repeats_no_mail(cli, web, add_topic, sink):
    for number in range(6):
        add_topic(user=f"{number}@example.org")
    web.publish("habitat", [1])
    sink.hesitation = 0.3
    with installation_at(later(days=1)) as installation, Daemon(installation) as worker:
        worker.tick()
        wait_until(lambda: sink.messages)
    assert len(sink.messages) < 6
    sink.hesitation = 0
    cli("run").ok()
    assert sorted(mail["To"][0] for mail in sink.take()) == list("012345")
