"""What reading a user's input gives."""

from dataclasses import dataclass

from crawler.documents import Document


@dataclass(frozen=True)
class Record:
    """A document, with what its input says about it."""

    document: Document
    origin: str
    """The file or URL that it came from."""
    id: str | int
    subtopics: tuple[str, ...] = ()
    relevant: bool | None = True
    """None if it is undecided, in a file where others are decided."""
    is_feed: bool = False
    """It is no example but a feed to follow, at the document's address."""


@dataclass(frozen=True)
class Skipped:
    """A part of an input that gave no document."""

    place: str
    reason: str

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}."


def is_blank(document: Document) -> bool:
    """Whether there is nothing to show, not even that a wall was met."""
    return not (document.title or document.text or document.wall)
