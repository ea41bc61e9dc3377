import pytest

from crawler.read.html import parse_html
from tests.support.stories import story
from tests.support.web import article


def link(href, title="", kind="application/rss+xml", rel="alternate"):
    return f'<link rel="{rel}" type="{kind}" title="{title}" href="{href}">'


CASES = {
    "none": ("", None),
    "relative": (link("/feed/"), "/feed/"),
    "from the base": ('<base href="/news/">' + link("rss"), "/news/rss"),
    "in capitals": (link("/atom", kind="Application/Atom+XML", rel="Alternate home"), "/atom"),
    "after the comments": (link("/comments/feed/") + link("/feed/"), "/feed/"),
    "comments by title": (link("/?feed=2", "Blog » Kommentare-Feed"), None),
    "the page's own": (link("/2027/story/feed/"), None),
    "commentary is no comment": (link("/commentary.xml"), "/commentary.xml"),
    "a translation": (link("/de/", kind="text/html"), None),
    "no web address": (link("javascript:alert(1)"), None),
    "no address": ('<link rel="alternate" type="application/rss+xml" href>', None),
}


@pytest.mark.parametrize(("head", "path"), CASES.values(), ids=CASES)
def test_a_page_names_its_sites_feed(head, path):
    page = article("Jaguars", story("habitat", 1).text, head)
    document = parse_html(page, "https://example.org/2027/story/")
    assert document.feed == (path and f"https://example.org{path}")
