from datetime import date

import pytest

from crawler.inputs.files import read_path
from tests.support.pdfs import pdf

BODY = ["We measured the tide at nine harbours, and found that it rises."] * 3
LOCK = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'1' * 64}>/U<{'2' * 64}>>>"


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "a.pdf").write_bytes(content)
        [item] = read_path(tmp_path / "a.pdf")
        return item

    return read


@pytest.mark.parametrize(
    ("stated", "first", "title"),
    [
        ("Rising tides", [], "Rising tides"),
        (
            "Microsoft Word - final.docx",
            [(18, "Rising tides"), (18, "at sea")],
            "Rising tides at sea",
        ),
        ("", [(14, "1 Introduction")], ""),
        ("paper_v2", [], ""),
    ],
)
def test_the_title_is_the_stated_one_or_the_large_print(read, stated, first, title):
    assert read(pdf(first + BODY, f"/Title({stated})")).document.title == title


def test_a_paper_gives_what_is_printed_on_it(read):
    head = ["Ada Marsh, Bo Lind", "https://doi.org/10.1234/Own", "Published online: 4 May 2026"]
    cited = ["See Lind, Tides, doi:10.1234/cited", "References", "doi:10.1234/other"]
    paper = read(pdf(head + BODY + cited, "/Author(Ada Marsh; Bo Lind)")).document
    assert paper.authors == ("Ada Marsh", "Bo Lind")
    assert (paper.identifiers, paper.published) == (("doi:10.1234/own",), date(2026, 5, 4))


def test_an_arxiv_stamp_names_and_dates_a_paper(read):
    paper = read(pdf([*BODY, "arXiv:2605.00001v2 [physics.ao-ph] 4 May 2026"])).document
    assert (paper.identifiers, paper.published) == (("arxiv:2605.00001",), date(2026, 5, 4))


def test_the_files_owner_and_creation_date_are_not_the_papers(read):
    paper = read(pdf(BODY, "/Author(Front Desk)/CreationDate(D:20260504)")).document
    assert (paper.authors, paper.published) == ((), None)


@pytest.mark.parametrize(
    ("content", "reason"),
    [(pdf([]), "scan"), (pdf(BODY, trailer=LOCK), "password"), (pdf(BODY)[:90], "damaged")],
    ids=["scan", "locked", "cut"],
)
def test_a_pdf_that_gives_nothing_says_why(read, content, reason):
    assert reason in read(content).reason
