"""What reading a user's input gives."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from crawler.documents import Document
from crawler.errors import ReadError

MAX_RECORDS = 500_000

_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Skipped:
    """A part of an input that gave no document."""

    place: str
    reason: str

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}."


@dataclass(frozen=True)
class Record:
    """A document, with what its input says about it. It may be just a title or an address."""

    document: Document
    origin: str
    """The file or URL that it came from."""
    id: str | int
    subtopics: tuple[str, ...] = ()
    relevant: bool | None = True
    """None if it is undecided, in a file where others are decided."""
    is_feed: bool = False
    """It is no example but a feed to follow, at the document's address."""
    place: str | None = None
    """The file and the line, if the file holds several records."""
    decided: bool = True
    """Its relevance was stated. Otherwise it is relevant only for being in a list."""

    def skipped(self, reason: str) -> Skipped:
        return Skipped(self.place or self.origin, reason)


def is_blank(document: Document) -> bool:
    """Whether there is nothing to show, not even that a wall was met."""
    return not (document.title or document.text or document.wall)


def within_limit(items: Iterable[_Item]) -> list[_Item]:
    taken = list(islice(items, MAX_RECORDS + 1))
    if len(taken) > MAX_RECORDS:
        raise ReadError(f"it holds over {MAX_RECORDS:,} records; split it")
    return taken
