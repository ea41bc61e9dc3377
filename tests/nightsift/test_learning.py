"""What ratings, rules and doubts do to the collection and the digest."""

import json
from contextlib import closing
from datetime import UTC, datetime, timedelta
from importlib.resources import files

import pytest
from sqlalchemy import update

from nightsift.demo.world import load_pages
from storage.database import Database
from storage.tables import Run, Topic
from tests.support.mail import linked, listed, plain
from tests.support.stories import Story, blend, german, story
from tests.support.web import article, rss

pytestmark = pytest.mark.usefixtures("database_url")


@pytest.fixture
def let_pass(database_url):
    """Makes all that has happened lie so many days back."""

    def move(days):
        then = datetime.now(UTC) - timedelta(days=days)
        with closing(Database(database_url)) as database, database.write() as session:
            session.execute(update(Run).values(started_at=then))
            session.execute(update(Topic).values(told_at=then))

    return move


def test_new_examples_promote_recent_rejects_in_one_line(cli, web, add_topic, hits, sink, let_pass):
    add_topic("habitat")
    web.publish("habitat", range(5))
    web.publish("football", range(12))
    web.publish("cars", range(3))
    cli("run").ok()
    let_pass(15)
    taught, recent = web.publish("cars", range(10, 13)), web.publish("cars", range(20, 24))
    cli("run").ok()
    asked = {url for mail in sink.take() for url in linked(mail, "question")}
    for url in taught:
        cli("rate", "cats", url, "relevant").ok()
    cli("run").ok()
    [mail] = sink.take()
    assert {url for url in hits() if "/cars/" in url} == {*taught, *recent}
    assert f"{len(set(recent) - asked)} earlier results joined" in plain(mail)
    assert not listed(mail)
    cli("run").ok()
    assert not sink.take()


def test_a_rating_outlasts_rules_and_later_examples(cli, web, add_topic, hits):
    add_topic("habitat")
    [odd_one, *_], [disliked, *_] = web.publish("cars", range(6)), web.publish("habitat", range(4))
    cli("run").ok()
    cli("rate", "cats", odd_one, "relevant").ok()
    cli("rate", "cats", disliked, "irrelevant").ok()
    cli("topic", "edit", "cats", "--never", "engine, gearbox", "--always", "forest").ok()
    cli("run").ok()
    assert odd_one in hits()
    assert disliked in hits("--rejected")


def test_rules_override_the_model_in_their_order(cli, web, other_site, add_topic, hits):
    def page(name, kind, extra):
        return web.page(f"/{name}", Story("", name, f"{story(kind, name).text} {extra}"))

    rules = (
        "--must",
        "Brazil",
        "--always",
        "Pantanal",
        "--never",
        "“on sale, now”; press release，sponsored",
    )
    add_topic("habitat", options=("--source", "searxng", *rules, "--block", other_site.url))
    web.publish("cars", range(10))
    kept = {
        page("plain", "habitat", "Brazil. Release the press."),
        page("always", "cars", "Pantanal"),
    }
    lacking, never = (
        page("lacking", "habitat", ""),
        page("never", "habitat", "Pantanal Press Releases"),
    )
    blocked = web.index(other_site.add("/a", article("Pantanal", story("habitat", 1).text)))
    cli("run").ok()
    assert set(hits()) == kept
    assert [hits("--rejected")[url]["reasons"] for url in (lacking, never, blocked)] == [
        ["Lacks Brazil, which you require"],
        ['Has "press release", which you never want'],
        ["From 127.0.0.2, which you block"],
    ]
    cli("topic", "edit", "cats", "--must", "").ok()
    cli("run").ok()
    assert set(hits()) == kept | {lacking}


@pytest.mark.parametrize("nights_before", [0, 1])
def test_a_blocked_sites_copy_does_not_hide_the_story(
    cli, web, other_site, add_topic, hits, sink, nights_before
):
    add_topic()
    made = story("habitat", 1)
    copy = web.index(other_site.add("/copy", article(made.title, made.text)))
    url = web.page("/original", made)
    for _ in range(nights_before):
        cli("run").ok()
    cli("topic", "edit", "cats", "--block", "a.example,127.0.0.2").ok()
    cli("run").ok()
    assert list(hits()) == [url]
    assert [copy in plain(mail) for mail in sink.take()] == [bool(nights_before)]


def test_a_changed_query_is_held_against_recent_feed_items(cli, site, add_topic, hits):
    url = site.add("/a", article("Tapirs", "One was seen near the river."))
    add_topic(options=("--feed", site.add("/feed", rss([("Tapirs", url, "")]))))
    cli("run").ok()
    cli("topic", "edit", "cats", "--query", "jaguar OR tapir").ok()
    cli("run").ok()
    assert list(hits()) == [url]


def test_near_misses_are_shown_once_whatever_the_strictness_becomes(
    cli, web, add_topic, hits, sink
):
    add_topic("cars")
    for number in range(80):
        web.page(f"/{number}", Story("", "Jaguar", blend(number / 79, number)))
    cli("run").ok()
    [mail] = sink.take()
    asked, before, shown = linked(mail, "question"), set(hits()), set(listed(mail))
    assert asked == list(hits("--rejected"))[:3]
    cli("topic", "edit", "cats", "--strictness", "miss-nothing").ok()
    cli("run").ok()
    [mail] = sink.take()
    assert set(hits()) > before | set(asked)
    assert f"{len(hits()) - len(before) - 3} earlier results" in plain(mail)
    assert not set(asked) & {*listed(mail), *linked(mail, "question")}
    cli("topic", "edit", "cats", "--strictness", "fewer").ok()
    cli("run").ok()
    assert shown <= set(hits()) < before


def test_a_topic_that_keeps_nothing_speaks_up_once_a_week(cli, web, add_topic, sink, let_pass):
    def questions_after(numbers):
        web.publish("football", numbers)
        cli("run").ok()
        return [(mail["Subject"], len(linked(mail, "question"))) for mail in sink.take()]

    add_topic("habitat")
    assert questions_after(range(8)) == [("Are these relevant? (cats)", 3)]
    assert questions_after([10]) == []
    let_pass(8)
    assert questions_after([11, 12]) == [("Are these relevant? (cats)", 3)]
    let_pass(8)
    assert questions_after([]) == []


def test_a_language_without_examples_gets_its_best_results_shown(cli, web, add_topic, sink):
    add_topic("cars")
    wanted = web.publish("cars", range(4))
    web.publish("football", range(8))
    foreign = [web.page(f"/de/{number}", german("cars", number)) for number in range(12)]
    cli("run").ok()
    [mail] = sink.take()
    assert sorted(listed(mail)) == wanted
    asked = set(linked(mail, "question")) & set(foreign)
    assert len(asked) == 3
    for url in asked:
        cli("rate", "cats", url, "irrelevant").ok()
    web.publish("cars", [9])
    later = [web.page(f"/de/{number}", german("habitat", number)) for number in range(20, 24)]
    cli("run").ok()
    assert len(set(linked(sink.take()[0], "question")) & set(later)) == 1


def test_so_does_a_query_without_examples(cli, web, add_topic, sink):
    add_topic("habitat", options=("--source", "searxng", "--query", "touchdown"))
    web.publish("habitat", range(4))
    web.publish("cars", range(8))
    usual, first_query = web.site.routes["/search"], len(web.results)
    others = web.publish("football", range(5))
    second = json.dumps({"results": web.results[first_query:]})
    del web.results[first_query:]
    web.site.add("/search", lambda ask: second if ask.params["q"] == "touchdown" else usual(ask))
    cli("run").ok()
    asked = linked(sink.take()[0], "question")
    assert len(asked) == 3
    assert set(asked) <= set(others)


def test_rewrites_of_one_story_fold_under_the_best(cli, web, hits, sink):
    examples = files("nightsift.demo") / "examples.jsonl"
    topic = ("--query", "mercury", "--source", "searxng", "--user", "ada@example.org")
    cli("topic", "add", "cats", *topic, "--example", examples).ok()
    pages = {page.title: page for page in load_pages() if page.site != "Regional Wire"}
    urls = {title: web.page(page.path, page) for title, page in pages.items()}
    rewrite = Story(
        "",
        "Carbon filters for Harrow Point end mercury lawsuit",
        "Environmental groups have dropped their air pollution lawsuit after the coal plant at "
        "Harrow Point promised carbon filters. Mercury emissions must fall ninety per cent or the "
        "power station will close, say regulators, who will publish readings from its stacks.",
    )
    retold = {web.page("/rewrite", rewrite), *(urls[title] for title in urls if "Harrow" in title)}
    cli("run").ok()
    [mail] = sink.take()
    best, second = (url for url in hits() if url in retold)
    assert (set(listed(mail)), linked(mail, "rewrite")) == (set(hits()) - {second}, [second])
    assert best in listed(mail)
    assert second in plain(mail)
    cli("run").ok()
    assert not sink.take()


@pytest.mark.parametrize("method", ["fisher-cascade", "complement-nb", "svm", "rules"])
def test_a_topic_uses_the_method_that_it_names(cli, web, add_topic, hits, method):
    add_topic("habitat", "hunting")
    urls = web.publish("habitat", range(3)) + web.publish("hunting", range(3))
    web.publish("cars", range(8))
    cli("run").ok()
    before = hits()
    cli("topic", "edit", "cats", "--method", method, "--features", "pairs").ok()
    cli("run").ok()
    assert [hits()[url]["subtopics"] for url in urls] == [["habitat"]] * 3 + [["hunting"]] * 3
    assert any(hits()[url]["subtopic_scores"] != before[url]["subtopic_scores"] for url in urls)
