"""What the crawler hands on."""

from dataclasses import dataclass
from datetime import date

MAX_TITLE_CHARS = 500
MAX_EMPHASIS_CHARS = 1000
MAX_TEXT_CHARS = 200_000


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
    """A challenge, consent or not-found page stands in for the content."""
    emphasis: str = ""
    """The page's keywords, and the headings and link texts of its main text."""
