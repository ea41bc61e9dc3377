"""What the crawler hands on."""

from dataclasses import dataclass
from datetime import date

MAX_TITLE_CHARS = 500
MAX_EMPHASIS_CHARS = 1000
MAX_TEXT_CHARS = 200_000
MAX_AUTHORS = 50
MAX_LINKS = 200


@dataclass(frozen=True)
class Candidate:
    """What a source returned."""

    key: str
    """Its identity within a topic, as a rule `urls.key(url)`."""
    url: str
    title: str
    snippet: str
    published: date | None = None
    complete: bool = False
    """The snippet is the whole record, so there is nothing to fetch."""
    matched: bool = True
    """The source applied the query. If not, the query is applied once the page is read."""
    authors: tuple[str, ...] = ()
    identifiers: tuple[str, ...] = ()
    """As `crawler.identifiers` spells them, on the source's word."""
    guid: str | None = None
    """A hash of what a feed calls the item, where that is more than its link."""


@dataclass(frozen=True)
class Document:
    """The text and metadata read from a page, file or record."""

    title: str
    text: str
    url: str | None = None
    published: date | None = None
    canonical: str | None = None
    """The address that the page names as its own, if that is on the same site."""
    wall: bool = False
    """A challenge, consent, paywall or not-found page. The text is then only its teaser, if any."""
    emphasis: str = ""
    """The page's keywords, and the headings and link texts of its main text."""
    authors: tuple[str, ...] = ()
    language: str | None = None
    """Its ISO 639-1 code."""
    identifiers: tuple[str, ...] = ()
    """As `crawler.identifiers` spells them, on the document's own word."""
    year: int | None = None
    """Of a reference, which often has no whole date."""
    feed: str | None = None
    """The feed that the page names for its site."""
    links: tuple[str, ...] = ()
    """The addresses that its main text links to."""
