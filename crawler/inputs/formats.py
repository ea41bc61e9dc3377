"""Which format a file is in. Its content decides; its name only where that shows nothing."""

from collections.abc import Callable, Iterable

import chardet

from crawler.documents import Document
from crawler.errors import ReadError
from crawler.inputs import bibtex, bookmarks, feeds, json_lines, links, office, tables, tagged
from crawler.inputs.records import Record, Skipped, is_blank
from crawler.read import workers
from crawler.read.html import decode_html
from crawler.read.language import with_language
from crawler.read.pdf import read_pdf
from crawler.read.plain import read_plain
from crawler.read.sniffing import is_html, is_pdf, opening

_Items = Iterable[Record | Skipped]
_Reader = Callable[[str, str], _Items]

# The first whose test the start of the text passes is its format.
_TEXT_FORMATS: tuple[tuple[Callable[[str], bool], _Reader], ...] = (
    (bookmarks.is_bookmarks, bookmarks.read_bookmarks),
    (feeds.is_opml, feeds.read_opml),
    (json_lines.is_json, json_lines.read_json_lines),
    (tagged.is_tagged, tagged.read_tagged),
    (bibtex.is_bibtex, bibtex.read_bibtex),
    (tables.is_table, tables.read_table),
    (links.is_link_list, links.read_link_list),
)
_BY_SUFFIX: dict[str, _Reader] = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), json_lines.read_json_lines),
    **dict.fromkeys((".csv", ".tsv"), tables.read_table),
    ".bib": bibtex.read_bibtex,
}
_PLAIN_SUFFIXES = (".txt", ".text", ".md", ".markdown", "")
_PAGE_SUFFIXES = (".html", ".htm", ".xhtml")
_START_CHARS = 100_000
_UNKNOWN = (
    "its format is not one that Nightsift reads;"
    " save it as PDF, DOCX, HTML, text, RIS, BibTeX, CSV, XLSX or JSON Lines"
)


def read_content(data: bytes, suffix: str, origin: str) -> _Items:
    if is_pdf(data):
        return _whole(workers.read(read_pdf, data), origin)
    if data.startswith(b"PK\3\4"):
        if office.is_workbook(data):
            return office.read_workbook(data, origin)
        return _whole(workers.read(office.read_docx, data), origin)
    if feeds.is_feed(opening(data)):
        return feeds.read_feed(data, origin)
    if is_html(data) and not bookmarks.is_bookmarks(opening(data).decode("latin-1")):
        return _whole(workers.read(decode_html, data), origin)
    content = _decode(data)
    start = content[:_START_CHARS]
    found = (read for is_format, read in _TEXT_FORMATS if is_format(start))
    if read := next(found, _BY_SUFFIX.get(suffix)):
        return read(content, origin)
    if suffix in _PAGE_SUFFIXES:
        return _whole(workers.read(decode_html, data), origin)
    if suffix == ".pdf":
        return _whole(workers.read(read_pdf, data), origin)
    if suffix in _PLAIN_SUFFIXES and content:
        return _whole(read_plain(content), origin)
    raise ReadError(_UNKNOWN)


def _whole(document: Document, origin: str) -> list[Record]:
    if is_blank(document):
        raise ReadError("it holds no text; if it is a page, save it again once it has loaded")
    return [Record(with_language(document), origin, origin)]


def _decode(data: bytes) -> str:
    """Empty if it is not text. Files that were joined have byte order marks in their midst."""
    encoding = chardet.detect(data, max_bytes=len(data), prefer_superset=True)["encoding"]
    content = data.decode(encoding, "replace") if encoding else ""
    return content.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
