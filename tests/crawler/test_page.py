import asyncio
from ipaddress import ip_network

import pytest

from crawler.documents import MAX_LINKS
from crawler.errors import ReadError
from crawler.fetch.fetcher import Fetcher
from crawler.read.page import fetch_page, read_html
from tests.support.pdfs import pdf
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


def test_keywords_headings_and_link_texts_are_singled_out():
    body = (
        f"<h2>Damage</h2><p>{FIRST} See <a href=/w>the wall</a>.</p><nav><a href=/>Home</a></nav>"
    )
    page = read_html(f'<meta name="keywords" content="floods, ports">{body}')
    assert page.emphasis == "floods, ports Damage the wall"


@pytest.mark.parametrize("label", ["application/pdf", "application/octet-stream", "text/html"])
def test_a_pdf_is_known_by_its_content(site, label):
    url = site.add("/a", Answer(pdf([FIRST]), headers={"Content-Type": label}))
    page = fetched(url)
    assert (page.text, page.url, page.language) == (FIRST, url, "en")


def test_a_page_labelled_as_a_pdf_is_read_as_the_page_it_is(site):
    answer = Answer(article("T", FIRST).encode(), headers={"Content-Type": "application/pdf"})
    assert fetched(site.add("/a", answer)).text == FIRST


def test_the_lead_above_the_body_is_kept():
    lead = f"{ASIDE} {FIRST}"
    body = f"<p>{SECOND}</p>" * 9
    page = read_html(f"<main><h1>High water</h1><p>{lead}</p><section>{body}</section></main>")
    assert page.text.splitlines() == [lead] + [SECOND] * 9


def test_a_listing_keeps_its_links():
    items = [f"Tide table for harbour number {number}" for number in range(9)]
    links = "".join(f"<li><a href=/t>{item}</a>" for item in items)
    assert read_html(f"<nav>Home</nav><ul>{links}</ul>").text.splitlines() == items


def test_a_cookie_form_longer_than_the_article_is_left_out():
    form = "<p>We and our partners use cookies to personalise advertising on this site.</p>" * 40
    page = read_html(f"{article('T', FIRST)}<div id=cookie-settings>{form}<button>Accept</button>")
    assert (page.text, page.wall) == (FIRST, False)


def test_links_are_those_of_the_main_text():
    targets = ["b?utm_source=x", "b", "#note", "mailto:a@a.example", "a", "//b.example/c"]
    links = "".join(f'<a href="{target}">this</a> ' for target in targets)
    html = f"<nav><a href=/menu>Menu</a></nav><p>{FIRST} {links}</p>"
    page = read_html(html, "https://a.example/news/a")
    assert page.links == ("https://a.example/news/b", "https://b.example/c")


def test_links_are_capped():
    html = "".join(f"<p>{FIRST} <a href=/{number}>x</a>" for number in range(MAX_LINKS + 9))
    assert len(read_html(html, "https://a.example/a").links) == MAX_LINKS
