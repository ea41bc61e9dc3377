import asyncio
from datetime import date
from ipaddress import ip_network

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.errors import ReadError
from crawler.fetch.fetcher import Fetcher
from crawler.read.page import fetch_page, read_html
from tests.support.web import Answer, article, redirect

FIRST = "The tide gauge at the harbour mouth has recorded its highest water in forty years."
SECOND = "Engineers say that the old sea wall held, but will need work before next winter."
ASIDE = "This sentence is long enough to pass for prose, and belongs to no article at all."


def fetched(url):
    async def run():
        async with Fetcher([ip_network("127.0.0.1")], 0) as fetcher:
            return await fetch_page(fetcher, url)

    return asyncio.run(run())


def test_the_main_text_comes_without_the_furniture():
    page = read_html(
        f"""<title>High water at the harbour | Harbour News</title><nav>{ASIDE}</nav>
        <div class="layout has-sidebar"><div><h1>High water at the harbour</h1>
          <p>{FIRST.replace("gauge", "<a href=/g>gauge</a>")}<script>track()</script></p>
          <div class="share-box">{ASIDE}</div><p hidden>Hidden</p><p>{SECOND}</p><p>{FIRST}</p>
          <p>{SECOND}</p><p>{FIRST}</p><ul><li><a href="/other">{ASIDE}</a></ul></div>
        <div id="comments"><p>{ASIDE}</p></div></div><footer>{ASIDE}</footer>"""
    )
    assert page.title == "High water at the harbour"
    assert page.text.splitlines() == [FIRST, SECOND, FIRST, SECOND, FIRST]


@pytest.mark.parametrize(
    ("head", "published"),
    [
        ('<meta property="article:published_time" content="2026-05-04T23:00-08:00">', 4),
        ('<meta name="citation_date" content="2026/5/4">', 4),
        ('<script type="application/ld+json">{"datePublished": "2026-05-04"}</script>', 4),
        ('<meta name="date" content="05/04/2026">', None),
        ('<time datetime="2026-05-01"></time><time datetime="2026-05-04"></time>', None),
    ],
)
def test_a_date_is_taken_only_where_it_is_plain(head, published):
    assert read_html(article("T", FIRST, head)).published == (published and date(2026, 5, 4))


@pytest.mark.parametrize(
    ("named", "kept"),
    [("/story", "https://a.example/story"), ("https://b.example/story", None), ("/", None)],
)
def test_a_canonical_address_counts_only_on_the_same_site(named, kept):
    html = article("T", FIRST, f'<link rel="canonical" href="{named}">')
    assert read_html(html, "https://a.example/print/story").canonical == kept


def test_a_challenge_is_a_wall_but_an_article_about_one_is_not():
    assert read_html(article("Just a moment...", "Enable JavaScript and cookies to continue")).wall
    assert not read_html(article("Access denied to harbour records", FIRST)).wall


def test_deep_nesting_is_read():
    assert read_html("<div>" * 3000 + FIRST).text == FIRST


def test_a_page_is_decoded_as_its_header_says(site):
    headers = {"Content-Type": "text/html; charset=windows-1251"}
    url = site.add("/a", Answer(article("Прилив", FIRST).encode("cp1251"), headers=headers))
    assert fetched(url).title == "Прилив"


def test_a_document_has_the_address_it_was_really_read_from(site):
    target = site.add("/new", article("T", FIRST))
    assert fetched(site.add("/old", redirect("/new?utm_source=x"))).url == target


@pytest.mark.parametrize(
    ("answer", "reason"),
    [(Answer(b"\x89PNG", headers={"Content-Type": "image/png"}), "image"), (redirect("/"), "gone")],
)
def test_what_is_not_the_page_is_not_read(site, answer, reason):
    site.add("/", article("Front page", FIRST))
    with pytest.raises(ReadError, match=reason):
        fetched(site.add("/a", answer))


TAGS = [
    "<p>",
    "</p>",
    "<a>",
    "</a>",
    "<nav>",
    "<table>",
    "<h1>",
    "<title>",
    "<!--",
    "&#0;",
    "&#27;",
]


@given(st.lists(st.sampled_from(TAGS) | st.text(st.characters(), max_size=8)))
def test_any_markup_gives_text_that_is_safe_to_store_and_print(pieces):
    page = read_html("".join(pieces))
    assert not set("\0\x1b\r") & set(page.title + page.text)
    assert "\n" not in page.title
    assert page.text.encode().decode() == page.text


def test_keywords_headings_and_link_texts_are_singled_out():
    body = (
        f"<h2>Damage</h2><p>{FIRST} See <a href=/w>the wall</a>.</p><nav><a href=/>Home</a></nav>"
    )
    page = read_html(f'<meta name="keywords" content="floods, ports">{body}')
    assert page.emphasis == "floods, ports Damage the wall"
