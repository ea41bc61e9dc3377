"""What the classifier is given, and what it answers."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Text:
    title: str
    body: str


@dataclass(frozen=True)
class Example:
    text: Text
    relevant: bool
    subtopics: tuple[str, ...] = ()


@dataclass(frozen=True)
class Verdict:
    score: float
    """From 0 to 1. The filter keeps what reaches a half."""
    relevant: bool
    subtopics: tuple[str, ...] = ()
    reasons: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    """The words that spoke most for the document, as it spells them."""

    @staticmethod
    def by_query(matched: bool) -> "Verdict":
        """What a keyword alert would say."""
        if matched:
            return Verdict(0.5, True, reasons=("Matches your query",))
        return Verdict(0, False, reasons=("Does not match your query",))
