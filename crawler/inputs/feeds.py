"""A saved feed's items, and the feeds that an OPML file lists."""

import re
from collections.abc import Iterator

from crawler import text, urls
from crawler.documents import Document
from crawler.errors import ReadError, SourceError
from crawler.inputs.cells import unescaped
from crawler.inputs.records import Record, Skipped, is_blank
from crawler.read.language import with_language

_PROLOGUE = rb"(?:<[?!][^>]*>[^<]*)*+"
_FEED = re.compile(_PROLOGUE + rb"<(?:rss|(?:\w+:)?feed|rdf:rdf)\b|\{.*?jsonfeed\.org\\?/v", re.S)
_OPML = re.compile(r"\s*(?:<[?!][^>]*>[^<]*)*+<opml\b", re.IGNORECASE)
_ITEM = re.compile(rb"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|<(item|entry)[\s>]", re.DOTALL)
_ATTRIBUTE = re.compile(
    r"""\s(xmlurl|title|text)\s*=\s*(["'])(.{0,2000}?)\2(?=[\s/>])""", re.I | re.S
)
# A file has no address that its relative links could start from.
_NOWHERE = "https://file.invalid/"


def is_feed(opening: bytes) -> bool:
    return bool(_FEED.match(opening))


def is_opml(start: str) -> bool:
    return bool(_OPML.match(start))


def read_feed(data: bytes, origin: str) -> Iterator[Record | Skipped]:
    from crawler.sources.feed import parse_feed

    try:
        items = parse_feed(data, _NOWHERE)
    except SourceError as error:
        raise ReadError("it is a damaged feed; save it again") from error
    for number, item in enumerate(items, 1):
        place = f"{origin}, item {number}"
        url = None if item.url.startswith(_NOWHERE) else item.url
        document = Document(item.title, item.snippet, url, item.published, authors=item.authors)
        if is_blank(document) and not url:
            yield Skipped(place, "it has no title, text or web address")
        else:
            yield Record(with_language(document), origin, place, place=place, decided=False)
    if (lost := sum(map(bool, _ITEM.findall(data))) - len(items)) > 0:
        yield Skipped(origin, f"{lost} of its items are damaged or link to no web address")


def read_opml(content: str, origin: str) -> Iterator[Record | Skipped]:
    """Not as XML: apps leave quotes and tags unescaped, and even lenient parsers lose feeds."""
    before, *outlines = re.split(r"(?i)<outline\b", content)
    line = before.count("\n") + 1
    for outline in outlines:
        place, line = f"{origin}, line {line}", line + outline.count("\n")
        said = {name.lower(): unescaped(value) for name, _, value in _ATTRIBUTE.findall(outline)}
        if "xmlurl" not in said:
            continue
        if url := urls.absolute(said["xmlurl"].replace("feed://", "http://").removeprefix("feed:")):
            title = text.title(said.get("title") or said.get("text", ""))
            yield Record(Document(title, "", url), origin, place, is_feed=True, place=place)
        else:
            yield Skipped(place, "the feed has no web address")
