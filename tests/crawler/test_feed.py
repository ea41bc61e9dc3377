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


def test_one_items_stray_entity_harms_no_other():
    body = rss([("A#B & C", "/a", ""), ("R&D", "/b?a=1&id=3", ""), ("Half", "/c", "")])
    body = body.replace("#", "&nbsp;").replace(" &amp; ", " & ").partition("<link>/c")[0]
    assert [(one.title, one.url) for one in parse_feed(body.encode(), "https://a.example/")] == [
        ("A B & C", "https://a.example/a"),
        ("R&D", "https://a.example/b?a=1&id=3"),
    ]


def test_the_header_names_the_encoding_where_the_feed_does_not():
    body = rss([("Прилив", "/a#comments", "")]).encode("cp1251")
    [found] = parse_feed(body, "https://a.example/", "text/xml; charset=windows-1251")
    assert (found.title, found.complete) == ("Прилив", False)
