"""What the classifier is given, and what it answers."""

from dataclasses import dataclass, field
from enum import StrEnum

# After this many refusals and no yes, a language or a query is no longer asked about.
REFUSALS = 3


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
