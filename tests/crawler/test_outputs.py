import csv
from datetime import date
from itertools import islice, repeat

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler import text
from crawler.documents import Document
from crawler.inputs.files import read_upload
from crawler.outputs.formats import Format
from crawler.outputs.hit import Hit
from crawler.outputs.write import write

PAPER = Document(
    "Tides",
    "Up 5% {of} $2 & $3,\nER  - \n@book{a, then down.",
    "https://a.example/a_b?c=%20&copy=1",
    date(2020, 5, 4),
    authors=("Müller, Ann", "Sea and Sky Trust"),
    identifiers=("doi:10.1000/a_b",),
)
PIECES = [*"\\{}$%&#_^~@\"'`-=+;,|<>[]() aé潮", "ER  - ", "@misc", " and ", "\\emph", "<script>"]
words = st.lists(st.sampled_from(PIECES), max_size=8).map("".join).map(text.line).filter(bool)
paths = st.lists(words, min_size=1, max_size=2).map("/".join)


def written(form, *hits, name="Seas"):
    return "".join(write(form, name, hits))


def read_back(form, *hits):
    return read_upload("export", written(form, *hits).encode())


@pytest.mark.parametrize("form", sorted(set(Format) - {Format.MARKDOWN}))
@settings(max_examples=60)
@given(st.lists(st.tuples(words, st.lists(paths, max_size=3).map(tuple)), min_size=1, max_size=3))
def test_titles_addresses_and_subtopics_read_back(form, drawn):
    said = {(title, f"{PAPER.url}{n}", subtopics) for n, (title, subtopics) in enumerate(drawn)}
    hits = [Hit(Document(title, "", url), subtopics) for title, url, subtopics in sorted(said)]
    records = read_back(form, *hits)
    assert {(one.document.title, one.document.url, one.subtopics) for one in records} == said


@pytest.mark.parametrize("form", [Format.RIS, Format.BIBTEX, Format.CSV, Format.JSONL])
def test_a_paper_reads_back_whole(form):
    [record] = read_back(form, Hit(PAPER, score=0.5))
    found = record.document
    assert (found.authors, found.identifiers) == (PAPER.authors, PAPER.identifiers)
    assert (found.published, found.year) == (PAPER.published, 2020)
    assert text.line(found.text) == text.line(PAPER.text)


@pytest.mark.parametrize("cell", ["=1+1", "+1", "-1+1", "@SUM(A1)"])
def test_a_spreadsheet_runs_no_cell(cell):
    hit = Hit(Document(cell, cell, authors=(cell,)), (cell,))
    [row] = csv.DictReader(written(Format.CSV, hit).splitlines())
    assert {row[name] for name in ("title", "abstract", "authors", "subtopics")} == {f"'{cell}"}


@pytest.mark.parametrize(
    ("form", "live"),
    [
        (Format.BIBTEX, "\\input"),
        (Format.MARKDOWN, "<img"),
        (Format.MARKDOWN, "[a](b)"),
        (Format.BOOKMARKS, "<img"),
    ],
)
def test_text_stays_text(form, live):
    said = '"><img src=x> [a](b) \\input{c}'
    document = Document(said, said, "https://a.example/?\\input{c}[a](b)", authors=(said,))
    assert live not in written(form, Hit(document, (said,)), name=said)


def test_bibtex_keys_are_distinct():
    records = read_back(Format.BIBTEX, Hit(PAPER), Hit(PAPER))
    assert [record.id for record in records] == ["muller2020", "muller2020-2"]


def test_a_browser_finds_bookmarks_in_their_subtopics_folders():
    hits = [Hit(PAPER, (path,)) for path in ("a/b", "c", "a", "a/b")]
    content = written(Format.BOOKMARKS, *hits).replace("SUBTOPICS", "UNKNOWN")
    found = [record.subtopics[0] for record in read_upload("export", content.encode())]
    assert found == ["Seas/a", "Seas/a/b", "Seas/a/b", "Seas/c"]


@pytest.mark.parametrize("form", sorted(set(Format) - {Format.BOOKMARKS}))
def test_hits_are_written_as_they_come(form):
    hits = repeat(Hit(PAPER), 10)
    assert "Tides" in "".join(islice(write(form, "Seas", hits), 2))
    assert len(list(hits)) >= 8
