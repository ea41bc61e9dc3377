import asyncio
import json
from datetime import UTC, date, datetime, timedelta
from ipaddress import ip_network

import pytest

from crawler.fetch.fetcher import Fetcher
from crawler.query import parse
from crawler.sources.arxiv import Arxiv
from crawler.sources.feed import Feed, parse_feed
from crawler.sources.search import Window, collect
from crawler.sources.searxng import Searxng
from tests.support.web import Answer, redirect, rss, searxng

NOW = datetime(2027, 1, 20, 3, tzinfo=UTC)


def search(source, known=(), limit=200, since=None, query="tide"):
    async def run():
        async with Fetcher([ip_network("127.0.0.1")], 0) as fetcher:
            pages = source.pages(fetcher, parse(query), Window(since, NOW))
            return await collect(pages, lambda keys: set(keys) & set(known), limit)

    return asyncio.run(run())


def atom(entries, total):
    return (
        '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:o="http://a9.com/-/spec/opensearch/1.1/">'
        f"<o:totalResults>{total}</o:totalResults>{''.join(entries)}</feed>"
    )


def paper(number):
    return (
        f"<entry><id>http://arxiv.org/abs/2701.{number:05}v2</id><title>Tide\n {number}</title>"
        "<summary>Where a&lt;b holds.</summary><published>2027-01-15T10:00:00Z</published></entry>"
    )


def serve_searxng(site, count):
    results = [{"url": f"https://a.example/{n}", "title": f"Tide {n}"} for n in range(count)]
    site.add("/search", searxng(results))
    return Searxng(site.url)


def serve_arxiv(site, count):
    def answer(request):
        start = int(request.params["start"])
        return atom(map(paper, range(start, min(count, start + 10))), count)

    return Arxiv(site.add("/search", answer), delay=0)


def serve_feed(site, count):
    items = [(f"Tide {n}", f"https://a.example/{n}", "") for n in range(count)]
    return Feed(site.add("/search", rss(items)))


@pytest.mark.parametrize("serve", [serve_searxng, serve_arxiv, serve_feed])
class TestEverySource:
    def test_gives_all_its_pages(self, site, serve):
        findings = search(serve(site, 25))
        assert [found.title for found in findings.unseen] == [f"Tide {n}" for n in range(25)]
        assert findings.complete

    def test_tells_nothing_new_from_a_failure(self, site, serve):
        findings = search(serve(site, 0))
        assert findings.complete
        assert not findings.unseen

    def test_counts_only_unseen_candidates_against_the_limit(self, site, serve):
        source = serve(site, 25)
        first = search(source, limit=15)
        assert (len(first.unseen), first.cut) == (15, True)
        second = search(source, known=first.keys, limit=10)
        assert (len(second.unseen), len(second.keys), second.cut) == (10, 25, False)

    @pytest.mark.parametrize(
        "answer",
        ["<html>Sign in", "", "[]", Answer(status=404), Answer("", 429, {"Retry-After": 3600})],
    )
    def test_reports_a_reply_that_is_no_result(self, site, serve, answer):
        source = serve(site, 5)
        site.add("/search", answer)
        findings = search(source)
        assert findings.error
        assert not findings.complete


def reply(results, failed=()):
    return json.dumps(
        {"results": results, "unresponsive_engines": [[n, "timeout"] for n in failed]}
    )


RESULT = {"url": "https://a.example/1", "engine": "one"}


@pytest.mark.parametrize(
    ("answers", "kept", "error"),
    [
        ([Answer(status=403)], 0, "search.formats"),
        ([redirect("/elsewhere")], 0, "redirects"),
        ([reply([], ["one"])], 0, "one: timeout"),
        ([reply([RESULT]), reply([], ["one"])], 1, "one: timeout"),
        ([reply([RESULT], ["two"]), reply([], ["two"])], 1, None),
        ([reply([RESULT, {"url": "javascript:x"}, {"url": None}, 7])], 1, None),
    ],
    ids=["JSON off", "redirect", "engines down", "down on page two", "another down", "odd results"],
)
def test_searxng_failures_are_told_from_results(site, answers, kept, error):
    site.add("/search", answers)
    findings = search(Searxng(site.url))
    assert len(findings.unseen) == kept
    assert error in findings.error if error else findings.error is None
    assert set(site.paths) == {"/search"}


def test_searxng_is_asked_for_recent_pages_and_then_for_any(site):
    search(serve_searxng(site, 0), since=NOW - timedelta(days=1))
    assert [request.params.get("time_range") for request in site.requests] == ["week", None]


def test_arxiv_is_asked_newest_first_with_two_weeks_of_overlap(site):
    [found] = search(serve_arxiv(site, 1), since=NOW - timedelta(days=1)).unseen
    asked = site.requests[0].params
    assert asked["search_query"] == "all:tide AND submittedDate:[202701050300 TO 202701200300]"
    assert (asked["sortBy"], asked["sortOrder"]) == ("submittedDate", "descending")
    assert (found.url, found.snippet) == ("https://arxiv.org/abs/2701.00000", "Where a<b holds.")
    assert (found.published, found.complete) == (date(2027, 1, 15), True)


def test_arxivs_stray_empty_page_is_asked_for_again(site):
    url = site.add("/", [atom([paper(0)], 2), atom([], 2), atom([paper(1)], 2)])
    assert len(search(Arxiv(url, delay=0)).unseen) == 2


def test_arxivs_error_entry_is_no_paper(site):
    entry = "<entry><id>https://arxiv.org/api/errors#x</id><summary>bad range</summary></entry>"
    findings = search(Arxiv(site.add("/", Answer(atom([entry], 1), 400)), delay=0))
    assert (findings.unseen, findings.error) == ([], "it refused the query: bad range")


@pytest.mark.parametrize(
    "body",
    [
        '<rss version="2.0"><channel><item><title>High &lt;b&gt;tide&lt;/b&gt;</title>'
        "<link>/a?utm_medium=rss</link><description>&lt;p&gt;Wet feet&lt;/p&gt;</description>"
        "<pubDate>Fri, 15 Jan 2027 10:00:00 GMT</pubDate></item></channel></rss>",
        '<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>High tide</title><link href="/a"/>'
        "<summary>Wet feet</summary><updated>2027-01-15T10:00:00Z</updated></entry></feed>",
        '{"version": "https://jsonfeed.org/version/1.1", "items": [{"id": "1", "url": "/a",'
        '"title":'
        '"High tide", "content_text": "Wet feet", "date_published": "2027-01-15T10:00:00Z"}]}',
    ],
    ids=["RSS", "Atom", "JSON"],
)
def test_each_feed_format_gives_the_same_candidate(body):
    [found] = parse_feed(body.encode(), "https://a.example/feed")
    assert (found.url, found.title, found.snippet) == (
        "https://a.example/a",
        "High tide",
        "Wet feet",
    )
    assert found.published == date(2027, 1, 15)


def test_feed_items_that_share_a_page_or_have_none_stay_apart():
    items = [("1.0", "/log#a", "First"), ("1.1", "/log#b", "Second"), ("Note", "", "Third")]
    found = parse_feed(rss(items).encode(), "https://a.example/feed?token=secret")
    assert len({item.key for item in found}) == 3
    assert all(item.complete and "secret" not in item.url for item in found)


def test_a_private_feed_gets_its_login_and_keeps_it_out_of_reports(site):
    feed = Feed(site.add("/feed", rss([])).replace("//", "//me:secret@") + "?token=secret")
    assert search(feed).complete
    assert site.requests[0].headers["Authorization"] == "Basic bWU6c2VjcmV0"
    assert "secret" not in feed.name
