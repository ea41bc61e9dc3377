import os

import pytest

from nightsift.installation import open_installation
from nightsift.settings import load_settings
from nightsift.suggestions import Yield, accept, yields
from nightsift.topics import find_topic
from storage.tables import Advice, Suggestion
from tests.support.stories import story
from tests.support.web import rss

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
