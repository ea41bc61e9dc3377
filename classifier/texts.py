"""What the classifier is given, and what it answers."""

from dataclasses import dataclass, field
from enum import StrEnum

_REFUSALS = 3


@dataclass(frozen=True)
class Text:
    title: str
    body: str
    emphasis: str = ""
    """Its headings, keywords and link texts."""
    id: int = field(default=0, compare=False)
    """The caller's own number for it."""


@dataclass(frozen=True)
class Example:
    text: Text
    relevant: bool
    subtopics: tuple[str, ...] = ()
    rated: bool = False
    """The user was shown it, rather than brought it. These lean to the top of the ranking."""


class Strictness(StrEnum):
    FEWER = "fewer"
    BALANCED = "balanced"
    MISS_NOTHING = "miss-nothing"


class Doubt(StrEnum):
    """Why a reject is worth showing to the user for a rating."""

    NEAR_MISS = "near miss"
    FAR_MISS = "far miss"
    """Worth showing only where the topic would otherwise be silent."""
    LANGUAGE = "language"
    QUERY = "query"
    REFUSED = "refused"
    """Its language or query has had only noes so far, so it is asked about sparingly."""

    def after(self, refusals: int) -> "Doubt":
        return self if refusals < _REFUSALS else Doubt.REFUSED


@dataclass(frozen=True)
class Verdict:
    score: float
    """The estimated probability that the user finds the document relevant."""
    relevant: bool
    subtopics: tuple[str, ...] = ()
    reasons: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    """The words that spoke most for the document, as it spells them."""
    doubt: Doubt | None = None

    @staticmethod
    def by_query(matched: bool) -> "Verdict":
        """What a keyword alert would say."""
        if matched:
            return Verdict(0.5, True, reasons=("Matches your query",))
        return Verdict(0, False, reasons=("Does not match your query",))
