from datetime import date

import pytest

from crawler.sources.feed import feed_name, parse_feed
from tests.support.web import rss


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


@pytest.mark.parametrize(
    "url",
    [
        "https://me:secret@a.example/feed",
        "https://a.example/feed?token=secret",
        "https://a.example/feed/9secret0123456789abcdef.xml",
    ],
)
def test_a_private_feeds_name_holds_no_secret(url):
    assert feed_name(url).startswith("feed https://a.example/feed")
    assert "secret" not in feed_name(url)
