import json
from datetime import date

import pytest

from crawler.dates import written_dates
from crawler.read.page import read_html
from tests.support.web import article

TEXT = "The tide gauge at the harbour mouth has recorded its highest water in forty years."
GERMAN = "Der Pegel an der Hafeneinfahrt hat den höchsten Wasserstand seit vierzig Jahren gemessen."
DAY = date(2026, 5, 4)


def meta(name, content):
    return f'<meta name="{name}" content="{content}">'


def linked(kind="NewsArticle", **fields):
    return f'<script type="application/ld+json">{json.dumps({"@type": kind, **fields})}</script>'


def page(head="", byline="", url=None):
    return read_html(f"{head}<h1>High water</h1><div>{byline}</div><p>{TEXT}</p>", url)


@pytest.mark.parametrize(
    ("head", "byline", "published"),
    [
        (meta("article:published_time", "2026-05-04T23:00-08:00"), "", DAY),
        (meta("article:published_time", "2026-05-05T01:00Z"), "May 4, 2026", DAY),
        (meta("citation_date", "2026/5/4"), "", DAY),
        (linked(datePublished="2026-05-04"), "1 June 2026", DAY),
        ("", "By Ada Marsh, 4 May 2026. Updated 9 May 2026", DAY),
        ("", '<time datetime="2026-05-04T10:00">3 hours ago</time>', DAY),
        (meta("date", "05/04/2026"), "", None),
        (linked("Comment", datePublished="2026-05-04"), "", None),
        ("", "Updated 4 May 2026", None),
        ("", "<p>1 May 2026<p>4 May 2026", None),
        ("", "The old sea wall gave way on 4 May 2026, after a long storm.", None),
    ],
)
def test_a_date_is_taken_only_where_it_is_plain(head, byline, published):
    assert page(head, byline).published == published


def test_an_address_can_date_a_page():
    assert page(url="https://a.example/2026/05/04/high-water").published == DAY


@pytest.mark.parametrize(
    "line",
    [
        "May 4th, 2026",
        "4. Mai 2026",
        "4 de mayo de 2026",
        "4 мая 2026",
        "2026年5月4日",
        "04.05.2026",
    ],
)
def test_dates_are_read_as_people_write_them(line):
    assert list(written_dates(line)) == [DAY]


def test_slashes_need_a_language_or_a_day_over_twelve():
    assert list(written_dates("04/05/2026", "fr")) == [DAY]
    assert list(written_dates("04/05/2026", "en")) == []
    assert list(written_dates("5/24/2026 24/5/2026")) == [date(2026, 5, 24)] * 2


@pytest.mark.parametrize(
    ("head", "byline", "authors"),
    [
        (
            meta("citation_author", "Marsh, A") + meta("citation_author", "Li"),
            "",
            ("Marsh, A", "Li"),
        ),
        (linked(author=[{"name": "Ada Marsh"}, "Bo Lind"]), "", ("Ada Marsh", "Bo Lind")),
        (meta("author", "By Ada Marsh and Bo Lind"), "", ("Ada Marsh", "Bo Lind")),
        ("", "By Ada Marsh | Harbour desk", ("Ada Marsh",)),
        (meta("article:author", "https://a.example/ada") + meta("author", "admin"), "", ()),
    ],
)
def test_authors(head, byline, authors):
    assert page(head, byline).authors == authors


@pytest.mark.parametrize(
    ("head", "identifiers"),
    [
        (
            meta("citation_doi", "10.1234/A") + meta("citation_pmid", "7"),
            ("doi:10.1234/a", "pmid:7"),
        ),
        (meta("citation_arxiv_id", "2605.00001v2"), ("arxiv:2605.00001",)),
        (linked("ScholarlyArticle", sameAs="https://doi.org/10.1234/a"), ("doi:10.1234/a",)),
        (meta("dc.identifier", "1234"), ()),
        (meta("citation_reference", "citation_doi=10.1234/a"), ()),
        (linked(sameAs="https://doi.org/10.1234/a"), ()),
    ],
)
def test_identifiers_are_the_pages_own(head, identifiers):
    assert (
        page(head, '<a href="https://doi.org/10.1234/b">doi:10.1234/b</a>').identifiers
        == identifiers
    )


@pytest.mark.parametrize(
    ("declared", "text", "language"),
    [
        ("en-GB", TEXT, "en"),
        ("en", GERMAN, "de"),
        ("", GERMAN, "de"),
        ("de", "OK", "de"),
        ("", "OK", None),
    ],
)
def test_the_text_decides_the_language_where_there_is_enough(declared, text, language):
    assert read_html(f'<html lang="{declared}"><p>{text}').language == language


@pytest.mark.parametrize(
    ("named", "kept"),
    [("/story", "https://a.example/story"), ("https://b.example/story", None), ("/", None)],
)
def test_a_canonical_address_counts_only_on_the_same_site(named, kept):
    html = article("T", TEXT, f'<link rel="canonical" href="{named}">')
    assert read_html(html, "https://a.example/print/story").canonical == kept
