"""Files as reference managers, databases, browsers and people save them."""

import gzip
import json
import subprocess
import sys
from datetime import date
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from crawler.inputs import sizes
from crawler.inputs.files import read_path, read_upload
from crawler.inputs.records import Record, Skipped
from tests.support.web import rss

TITLE, TEXT, DOI = "Marées & tides", "Up 5% in a day, then down.", "10.1000/a_b"
AUTHORS = ("Müller, Ann", "van Dyk, Bo")
HEADER = ["Authors", "Article Title", "Source title", "Year", "DOI", "Abstract"]
ROW = ["; ".join(AUTHORS), TITLE, "Seas", 2020, DOI, TEXT]


def read(content, name="export.dat"):
    return read_upload(name, content.encode() if isinstance(content, str) else content)


def titles(items):
    return [item.document.title if isinstance(item, Record) else None for item in items]


def table(separator, *rows):
    return "".join(separator.join(f'"{cell}"' for cell in row) + "\r\n" for row in rows)


def workbook(*sheets, far=None):
    book, file = Workbook(), BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    if far:
        book.active[far] = "x"
    book.save(file)
    return file.getvalue()


def archive(name, content):
    file = BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as zipped:
        zipped.writestr(name, content)
    return file.getvalue()


RIS = f"""1.\nTY  - JOUR\nT1  - Marées &amp; <i>tides</i>\nA1  - Müller, Ann\nA1  - van Dyk, Bo
Y1  - 2020//\nN2  - Up 5% in a day,\nthen down.\nDO  - http://dx.doi.org/{DOI}\nER  -\nNL  - Seas
\nLink to the full text: https://library.example/1\n"""
EXPORTS = {
    "ris": RIS,
    "ris from Windows": f"\ufeff{RIS}".replace("\n", "\r\n"),
    "ris in UTF-16": RIS.encode("utf-16"),
    "ris gzipped": gzip.compress(RIS.encode()),
    "medline": f"""\nPMID- 7\nDP  - 2020 Nov\nTI  - Marées &\n      tides\nLID - S1 [pii]
LID - {DOI} [doi]\nAB  - {TEXT}\nFAU - Müller, Ann\nAU  - Müller A\nFAU - van Dyk, Bo""",
    "web of science": f"""FN Web of Science\nVR 1.0\nPT J\nAU Müller, Ann\n   van Dyk, Bo
TI Marées &\n   tides\nAB {TEXT}\nDI {DOI}\nPY 2020\nER\n\nEF""",
    "bibtex": r"""% A library
@string{sea = "tides"}
@Online{a, TITLE = "Mar\'{e}es \& " # sea, author = {M{\"u}ller, Ann and
  {van Dyk}, Bo and others}, year = 2020, doi = {10.1000/a\_b}, note = {a}, note = {b},
  abstract = {Up $5$% in a \emph{day}, then~down.}}
@comment{jabref-meta: databaseType:bibtex;}""",
    "csl": json.dumps(
        [
            {
                "type": "article-journal",
                "title": TITLE,
                "abstract": TEXT,
                "DOI": DOI,
                "issued": {"date-parts": [[2020]]},
                "author": [
                    {"family": "Müller", "given": "Ann"},
                    {"non-dropping-particle": "van", "family": "Dyk", "given": "Bo"},
                ],
            }
        ],
        indent=1,
    ),
    "csv": table(",", HEADER, ROW),
    "csv with a preamble": "sep=;\n" + table(";", ["Query", "tide"], [], HEADER, [""] * 6, ROW),
    "tsv": table("\t", ["AU", "TI", "SO", "PY", "DI", "AB"], ROW),
    "xlsx": workbook([["Query", "tide"], [], HEADER, ROW]),
}


@pytest.mark.parametrize("form", EXPORTS)
def test_a_reference_reads_the_same_in_any_format_under_any_name(form):
    [record] = read(EXPORTS[form], "export.pdf")
    found = record.document
    assert (found.title, found.text, found.authors, found.year) == (TITLE, TEXT, AUTHORS, 2020)
    assert (found.identifiers[0], found.url) == (f"doi:{DOI}", f"https://doi.org/{DOI}")
    assert record.relevant is True


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("TY  - JOUR\nTI  - A\nTY  - JOUR\nTI  - B\nER  -\nTI  - C", ["A", "B", "C"]),
        ("\ufeffTY  - JOUR\nTI  - A\nER  - \n\ufeffTY  - JOUR\nTI  - B", ["A", "B"]),
        ("PMC - PMC1\nPMID- 1\nTI  - A\n\nPMC - PMC2\nPMID- 2\nTI  - B", ["A", "B"]),
        ("@book{a,title={A}}\n@book{a,title={B},title={B}}", ["A", "B"]),
        ('TI\tAB\n"A" b\tc\n"D\te\nF\tg', ['"A" b', '"D', "F"]),
        ("title,year\nA,2020\ntitle,year\nB,2021\n---\nTotal,4041", ["A", "B"]),
    ],
)
def test_no_record_is_lost_to_an_untidy_export(content, expected):
    assert titles(read(content)) == expected


@pytest.mark.parametrize(
    ("content", "line", "reason"),
    [
        ("TY  - A\nTI  - A\nER  -\nTY  - A\nPY  - 2020\nER  -\nTY  - A\nTI  - B", 4, "no title"),
        ("@book{a,title={A}}\n\n@book{b,title={Open\n@book{c,title={B}}", 3, "malformed"),
        ("@book{a,title={A}}\n@book{b,title={C}\nyear={1}}\n@book{c,title={B}}", 2, "commas"),
        ("title,year\nA,2020\nOne, two,2020\nB,2021", 3, "line up"),
        ('title,included\n"A\n",1\nC,perhaps so\nB,0', 4, '"perhaps so" is unclear'),
        ("A https://a.example/\nhtp:/typo\nB https://b.example/", 2, "no web address"),
    ],
)
def test_a_bad_record_is_named_with_its_line_and_the_others_are_read(content, line, reason):
    items = read(content)
    assert titles(items) == ["A", None, "B"]
    assert items[1].place == f"export.dat, line {line}"
    assert reason in items[1].reason


def noted(*notes):
    return "".join(f"TY  - GEN\nTI  - A\nN1  - {note}\nER  -\n" for note in notes)


@pytest.mark.parametrize(
    "content",
    [
        "title,label_included\nA,1\nB,0\nC,",
        "title,label\nA,1.0\nB,0.0\nC,-1",
        "title;Decision\nA;Include\nB;Excluded: wrong sea\nC;Maybe",
        workbook([["Included", "Title"], [True, "A"], ["E", "B"], [None, "C"]]),
        noted("ASReview_relevant. Good", "ASReview_irrelevant", "Read it"),
        noted(
            'RAYYAN-INCLUSION: {"Ann"=>"Included", "Bo"=>"Included"}',
            'RAYYAN-INCLUSION: {"Ann"=>"Excluded"} | RAYYAN-LABELS: sea',
            'RAYYAN-INCLUSION: {"Ann"=>"Included", "Bo"=>"Excluded"}',
        ),
    ],
    ids=range(6),
)
def test_decisions_are_read_and_the_undecided_are_neither(content):
    assert [record.relevant for record in read(content)] == [True, False, None]


@pytest.mark.parametrize(
    ("content", "subtopics"),
    [
        ("title,Subtopic\nA,sea/tides; moon", ("sea/tides", "moon")),
        ("title,label\nA,moon", ("moon",)),
        ("URL,Title,Selection,Folder\nhttps://a.example/,A,,Moon", ("Moon",)),
        ("URL,Title,Selection,Folder\nhttps://a.example/,A,,Unread", ()),
        ("TY  - GEN\nTI  - A\nKW  - moon", ()),
    ],
)
def test_columns_name_subtopics_but_keywords_do_not(content, subtopics):
    [record] = read(content)
    assert (record.subtopics, record.relevant) == (subtopics, True)


@pytest.mark.parametrize(
    ("written", "below", "day"),
    [
        ("2020 Feb 1", "", date(2020, 2, 1)),
        ("1.2.2020", "", date(2020, 2, 1)),
        ("43862", "", date(2020, 2, 1)),
        ("01/02/2020", "25/06/2020", date(2020, 2, 1)),
        ("01/02/2020", "06/25/2020", date(2020, 1, 2)),
        ("01/02/2020", "03/04/2020", None),
    ],
)
def test_a_date_is_read_unless_its_column_leaves_it_ambiguous(written, below, day):
    first, _ = read(f"title,date\nA,{written}\nB,{below}")
    assert first.document.published == day


def test_papers_do_not_share_their_databases_address():
    items = read("title,url,abstract\nA,https://db.example/,a\nB,https://db.example/,b")
    assert [record.document.url for record in items] == [None, None]


def test_bookmarks_take_their_folders_but_not_the_browsers_own():
    items = read("""<!DOCTYPE NETSCAPE-Bookmark-file-1><H1>Bookmarks</H1><DL><p>
        <DT><H3 PERSONAL_TOOLBAR_FOLDER="true">Лента</H3><DL><p>
          <DT><H3>Sea</H3><DD>About it<DL><p><DT><H3>Tides</H3><DL><p>
            <DT><A HREF="https://a.example/?utm_source=x">A &amp; B</A><DD>My note
          </DL><p><DT><A HREF="https://b.example/">B</A></DL><p>
          <DT><A HREF="javascript:go('https://c.example/')">C</A></DL><p>
        <DT><H3>Other bookmarks</H3><DL><p><DT><A HREF="https://d.example/">D</A></DL></DL>""")
    assert titles(items) == ["A & B", "B", None, "D"]
    assert [items[at].subtopics for at in (0, 1, 3)] == [("Sea/Tides",), ("Sea",), ()]
    first = items[0].document
    assert (first.url, first.text, first.emphasis) == ("https://a.example/", "", "My note")
    assert items[2].place.endswith("line 6")


@pytest.mark.parametrize("service", ["Pocket Export", "Instapaper: Export"])
def test_a_reading_list_is_no_single_page(service):
    items = read(f"""<!DOCTYPE html><html><title>{service}</title>
        <h1>Unread</h1><ol><li><a href="https://a.example/">A</a></ol>
        <h1>Moon</h1><ol><li><a href="https://b.example/">B</a></ol>""")
    assert [(one.document.title, one.subtopics) for one in items] == [("A", ()), ("B", ("Moon",))]


def test_a_link_list_takes_addresses_and_identifiers_as_people_write_them():
    lines = {
        "- https://a.example/x_(y)  # good": "https://a.example/x_(y)",
        "2. [B](https://b.example/x_(y))": "https://b.example/x_(y)",
        '"www.c.example/a",': "https://www.c.example/a",
        "doi: 10.1000/ABC": "https://doi.org/10.1000/abc",
        "arXiv:2701.00001v2": "https://arxiv.org/abs/2701.00001",
        "PMID: 123": "https://pubmed.ncbi.nlm.nih.gov/123/",
        "12345678": "https://pubmed.ncbi.nlm.nih.gov/12345678/",
    }
    items = read("My links\n\n# 2027\n" + "\n".join(lines))
    assert [record.document.url for record in items] == list(lines.values())


@pytest.mark.parametrize(
    "content",
    [
        "Tides\nSee https://a.example/ for the tables.",
        "Tides\nAbstract\nThe sea rises.\nhttps://a.example/",
        "Tides\nThe sea rises.\nIt falls.\nCite it as\n@book{a,\n title={A}}",
    ],
)
def test_prose_stays_one_document(content):
    assert titles(read(content, "notes.txt")) == ["Tides"]


def test_a_feed_gives_its_items_and_counts_those_that_it_cannot():
    items = read(rss([("A", "https://a.example/", "Up"), ("B", "/b", ""), ("C", "ftp://c", "")]))
    assert titles(items) == ["A", "B", None]
    assert [record.document.url for record in items[:2]] == ["https://a.example/", None]
    assert items[2].reason.startswith("1 of its items")


def test_every_feed_is_found_in_opml_that_is_not_well_formed():
    items = read("""<?xml version="1.0"?><opml><body><outline text="Seas">
        <outline text="A & B" description="<a href="x">y</a>" xmlUrl="https://a.example/?a&copy=1"/>
        <outline title='C' xmlUrl='feed://c.example/?a=1&amp;b=2'/></outline></body></opml>""")
    assert [(one.document.title, one.document.url, one.is_feed) for one in items] == [
        ("A & B", "https://a.example/?a&copy=1", True),
        ("C", "http://c.example/?a=1&b=2", True),
    ]


def test_a_word_document_keeps_the_text_of_its_tables():
    body = """<document xmlns="urn:w"><p><r><t>Ti</t></r><r><t>des</t></r></p>
        <tbl><tr><tc><p><r><t>High</t><tab/><t>water</t></r></p></tc></tr></tbl></document>"""
    [record] = read(archive("word/document.xml", body))
    assert (record.document.title, record.document.text) == ("Tides", "High water")


def test_each_sheet_is_read_or_named():
    items = read(workbook([["title"], ["A"]], [["Remarks"]], [["PMID", "title"], [1234567, "B"]]))
    assert titles(items) == ["A", None, "B"]
    assert items[2].document.identifiers == ("pmid:1234567",)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (lambda: archive("word/document.xml", b" " * 21_000_000), "unpacks to over"),
        (lambda: gzip.compress(b" " * 21_000_000), "unpacks to over"),
        (lambda: workbook(far="XFD1048576"), "cells"),
        (lambda: archive("word/document.xml", "<p>"), "damaged"),
        (lambda: archive("xl/workbook.xml", "<p>"), "damaged"),
        (lambda: archive("a.txt", "A"), "unpack it"),
        (lambda: "<!DOCTYPE NETSCAPE-Bookmark-file-1>" + "<DL>" * 1000, "nested"),
        (lambda: "title,url\n" + 'x","y\n' * 5000, "quotes"),
        (lambda: "title,url\n", "no records"),
    ],
)
def test_a_file_that_is_refused_says_why(content, reason):
    [skipped] = read(content())
    assert reason in skipped.reason


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "large.ris").open("wb") as file:
        file.truncate(sizes.MAX_FILE_BYTES + 1)
    [skipped] = read_path(tmp_path)
    assert "over 500 MB" in skipped.reason


def test_zoteros_attachment_folders_are_no_subtopics(tmp_path):
    for folder in ("RESEARCH", "sea/files/12", "storage/ABCDEFGH", "storage/flow"):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "a.txt").write_text("Tides")
    found = [record.subtopics for record in read_path(tmp_path)]
    assert found == [("RESEARCH",), ("sea",), (), ("storage/flow",)]


@settings(max_examples=300)
@given(st.sampled_from([one for one in EXPORTS.values() if isinstance(one, str)]), st.data())
def test_a_damaged_export_gives_records_or_reasons(content, data):
    start, end = sorted(data.draw(st.integers(0, len(content))) for _ in range(2))
    items = read(content[:start] + data.draw(st.text('{}"\\,\n\0@$ a', max_size=4)) + content[end:])
    assert items
    assert all(isinstance(item, Record | Skipped) for item in items)


def test_parsers_are_loaded_only_for_their_formats():
    code = "import sys, crawler.inputs.read; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"bibtexparser", "pylatexenc", "python_calamine", "fastfeedparser"} & set(loaded)


@pytest.mark.parametrize(
    ("content", "day"),
    [
        ("TY  - JOUR\nTI  - A\nDP  - EBSCOhost\nDA  - 2020/02/01/", date(2020, 2, 1)),
        ("PMID- 1\nTI  - A\nDA  - 2026/01/01\nDP  - 2020 Feb 1", date(2020, 2, 1)),
        ("PT J\nTI A\nDA 2026-01-01\nER", None),
    ],
)
def test_each_tagged_format_has_its_own_tag_for_the_date(content, day):
    assert read(content)[0].document.published == day
