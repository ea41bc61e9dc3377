import asyncio
import os
from dataclasses import replace

import pytest

from crawler.fetch.fetcher import Fetcher
from crawler.matching import Content
from crawler.query import parse
from nightsift.installation import open_installation
from nightsift.settings import load_settings
from nightsift.sources import available_sources
from nightsift.suggestions import Yield, accept, refresh, yields
from nightsift.suggestions.queries import MOST_TRIALS
from nightsift.topics import find_topic
from storage.suggestions import open_of
from storage.tables import Advice, Suggestion
from tests.support.stories import VOCABULARY, story
from tests.support.web import Answer, article, rss, searxng

FEED_LINK = '<link rel="alternate" type="application/rss+xml" href="/feed">'


@pytest.fixture
def suggested(cli):
    def listing(kind, *options):
        lines = cli("suggest", "cats", "--json", *options).ok().lines
        return [line for line in lines if line["kind"] == kind]

    return listing


@pytest.fixture
def installation():
    with open_installation(load_settings(os.environ)) as opened:
        yield opened


@pytest.fixture
def blog(cli, web, add_topic):
    """The feed of a site that has given three hits."""
    for number in range(3):
        web.page(f"/post/{number}", story("habitat", number), FEED_LINK)
    add_topic()
    cli("run").ok()
    return web.site.add("/feed", rss([("Jaguar news", web.site.url + "/post/0", "")]))


def test_the_feed_of_a_site_with_hits_is_suggested_until_it_is_accepted(
    database_url, cli, blog, suggested
):
    [line] = suggested("feed")
    assert (line["value"], line["reason"]) == (blog, "127.0.0.1 has given 3 hits lately")
    assert suggested("feed") == [line]
    assert suggested("feed", "--accept", line["id"]) == []
    assert blog in cli("topic", "show", "cats").ok().out


def test_a_dismissed_suggestion_never_returns(blog, suggested):
    [line] = suggested("feed")
    assert suggested("feed", "--dismiss", line["id"]) == suggested("feed") == []


def test_a_dead_feed_is_not_suggested(blog, site, suggested):
    del site.routes["/feed"]
    assert suggested("feed") == []


def test_one_wrong_id_changes_nothing(cli, blog, suggested):
    [line] = suggested("feed")
    result = cli("suggest", "cats", "--accept", line["id"], "--dismiss", 999)
    assert result.status == 2
    assert "no open suggestion 999" in result.err
    assert suggested("feed") == [line]


def test_a_first_feed_does_not_end_the_search_of_the_default_sources(add_topic, installation):
    add_topic(options=())
    with installation.database.write() as session:
        topic = find_topic(session, "cats", None)
        feed = Suggestion(topic_id=topic.id, kind=Advice.FEED, value="https://a.test/", reason="")
        session.add(feed)
        session.flush()
        accept(session, topic, feed, installation.clock())
    assert (topic.sources, topic.feeds) == (["papers", "web"], ["https://a.test/"])


def test_yields_count_the_hits_that_nothing_else_found(
    database_url, cli, web, add_topic, installation
):
    urls = web.publish("habitat", range(4))
    del web.results[3:]
    feed = web.site.add("/feed", rss([("Jaguar", url, "") for url in urls[2:]]))
    add_topic(options=("--source", "searxng", "--feed", feed, "--query", "forest"))
    cli("run").ok()
    with installation.database.read() as session:
        assert yields(session, find_topic(session, "cats", None)) == [
            Yield("query", "jaguar", 3, 0),
            Yield("query", "forest", 3, 0),
            Yield("source", "searxng", 3, 2),
            Yield("feed", feed, 2, 1),
        ]
    assert "those that only this found" in cli("suggest", "cats").ok().out


@pytest.fixture
def publish(web):
    """Publishes stories, in which the jaguar may go by another name."""
    pages = []

    def search(request):
        query = parse(request.params["q"])
        return searxng([result for content, result in pages if content.fits(query)], 50)(request)

    def add(kind, numbers, name="jaguar"):
        for number in numbers:
            body = f"{name} {story(kind, number).text.lower().replace('jaguar', name)}"
            title = f"Story {number} of {kind}"
            url = web.site.add(f"/{kind}/{number}", article(title, body))
            pages.append((Content(body, url), {"url": url, "title": title, "content": body}))
        return {f"{web.site.url}/{kind}/{number}" for number in numbers}

    web.site.add("/search", search)
    return add


@pytest.fixture
def missed(cli, publish, add_topic):
    """The relevant stories that the topic's query has not found."""
    publish("habitat", range(10))
    publish("cars", range(10))
    missed = publish("habitat", range(20, 26), name="panther")
    add_topic("habitat")
    cli("run").ok()
    return missed


def test_a_suggested_query_finds_what_was_missed(cli, site, missed, suggested, hits):
    site.requests.clear()
    best = suggested("query")[0]
    assert set(site.paths) == {"/search"}
    assert len(site.paths) <= MOST_TRIALS
    assert "mainly on habitat; a trial found" in best["reason"]
    assert not missed & {*hits(), *hits("--rejected")}

    later = suggested("query", "--accept", best["id"])
    assert not set(best["value"].split(" OR ")) & words_of(later)
    cli("run").ok()
    assert missed <= {*hits(), *hits("--rejected")}
    assert missed & hits().keys()


def test_before_any_run_queries_come_from_the_examples_alone(site, add_topic, suggested):
    add_topic("habitat")
    lines = suggested("query")
    assert lines
    assert not any("jaguar" in line["value"] for line in lines)
    assert site.requests == []
    examples = [
        Content(f"{one.title} {one.text}", None)
        for one in (story("habitat", 1000 + n) for n in range(4))
    ]
    assert all(any(one.fits(parse(line["value"])) for one in examples) for line in lines)


def words_of(lines):
    return {word for line in lines for word in line["value"].split(" OR ")}


def test_a_word_whose_trial_brings_noise_is_dropped(publish, missed, suggested):
    word = suggested("query")[0]["value"].split(" OR ")[0]
    publish("football", range(40), name=word)
    assert word not in words_of(suggested("query"))


def test_broad_words_are_suggested_only_until_they_would_triple_the_results(
    cli, web, add_topic, suggested
):
    web.publish("habitat", range(6))
    web.publish("cars", range(6))
    add_topic("habitat")
    cli("run").ok()
    texts = (story("habitat", n).text.lower().replace("jaguar", "panther") for n in range(50, 70))
    web.results.clear()
    for number, text in enumerate(texts):
        web.index(f"{web.site.url}/new/{number}", "Story", text)
    # Each is in 10 known texts and in 10 new ones of 10, so it would add 100 to the supposed 200.
    assert len(words_of(suggested("query"))) == 4


def test_the_words_of_a_dismissed_query_never_return(missed, suggested):
    best = suggested("query")[0]
    later = suggested("query", "--dismiss", best["id"])
    assert later
    assert not words_of([best]) & words_of(later)


def test_queries_are_suggested_without_trials_if_the_source_fails(site, missed, suggested):
    site.add("/search", Answer("", 403))
    site.requests.clear()
    lines = suggested("query")
    assert lines
    assert not any("trial" in line["reason"] for line in lines)
    assert len(site.requests) == 1


class Billed:
    key = "secret"

    def __init__(self, source):
        self.pages = source.pages


def test_trials_spare_scarce_sources_and_what_was_told_stays_told(site, missed):
    with open_installation(load_settings(os.environ)) as installation:
        database, free = installation.database, available_sources(installation.settings)["searxng"]
        site.requests.clear()
        told = []
        for scarce in (
            {"daily_pages": 100},
            {"best_effort": True},
            {"source": Billed(free.source)},
        ):
            offers = {"searxng": replace(free, **scarce)}
            asyncio.run(refresh(database, Fetcher([], 0), offers, 1, installation.clock()))
            with database.write() as session:
                first = open_of(session, 1)[0]
                told.append(first.told)
                first.told = True
    assert site.requests == []
    assert told == [False, True, True]


def test_an_exclusion_cuts_only_noise(cli, publish, add_topic, suggested):
    publish("habitat", range(20))
    publish("cars", range(26))
    add_topic("habitat")
    cli("run").ok()
    first = suggested("exclusion")[0]
    assert first["value"][1:] in VOCABULARY["cars"].split()

    cli("topic", "edit", "cats", "--query", first["value"][1:]).ok()
    refusal = cli("suggest", "cats", "--accept", first["id"])
    assert (refusal.status, "now asks for" in refusal.err) == (2, True)

    cli("topic", "edit", "cats", "--query", "jaguar").ok()
    assert first["value"] not in words_of(suggested("exclusion", "--accept", first["id"]))
    assert f"jaguar {first['value']}" in cli("topic", "show", "cats").ok().out


def test_a_topic_gets_its_first_subtopics(cli, publish, add_topic, suggested, hits):
    kinds = [publish(kind, range(7)) for kind in ("habitat", "football")]
    add_topic()
    cli("run").ok()
    one, other = suggested("subtopic")
    assert suggested("subtopic", "--accept", one["id"], "--dismiss", other["id"]) == []
    filed = {url for url, hit in hits().items() if hit["subtopics"] == [one["value"]]}
    assert len(filed) == 5
    assert any(filed <= kind for kind in kinds)


def test_the_listing_says_how_to_accept(cli, blog):
    assert "--accept ID" in cli("suggest", "cats").ok().err
    assert not cli("suggest", "cats", "--json").ok().err
