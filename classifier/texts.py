"""What the classifier is given, and what it answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

_REFUSALS = 3
# No more of a body than this is read.
MAX_CHARS = 10_000
LEAST_OF_EACH_KIND = 3


@dataclass(frozen=True)
class Text:
    title: str
    body: str
    emphasis: str = ""
    """Its headings, keywords and link texts."""
    id: int = field(default=0, compare=False)
    """The caller's own number for it."""
    url: str | None = field(default=None, compare=False)
    links: tuple[str, ...] = field(default=(), compare=False)
    language: str | None = field(default=None, compare=False)
    """Where it has been told already."""


@dataclass(frozen=True)
class Example:
    text: Text
    relevant: bool
    subtopics: tuple[str, ...] = ()
    rated: bool = False
    """The user was shown it, rather than brought it. These lean to the top of the ranking."""


def has_both_kinds(relevant: int, irrelevant: int) -> bool:
    """Whether a method that needs irrelevant examples has enough to learn relevance."""
    return min(relevant, irrelevant) >= LEAST_OF_EACH_KIND


class Strictness(StrEnum):
    FEWER = "fewer"
    BALANCED = "balanced"
    MISS_NOTHING = "miss-nothing"


class Method(StrEnum):
    AUTO = "auto"
    FISHER_CASCADE = "fisher-cascade"
    COMPLEMENT_NB = "complement-nb"
    SVM = "svm"
    RULES = "rules"


class Feature(StrEnum):
    """What can be counted beside a document's words."""

    PAIRS = "pairs"
    NGRAMS = "ngrams"
    LINKS = "links"
    ROLES = "roles"


class MethodError(Exception):
    """A method or a feature can't be used. The message names the cause and the remedy."""


@dataclass(frozen=True)
class LearntRule:
    words: tuple[str, ...]
    """A document must have them all, in any inflection. The last rule has none."""
    classes: tuple[str, ...]
    confidence: float
    decides: int
    """How many examples it is the first to match."""

    def __str__(self) -> str:
        return f"{' + '.join(self.words) or 'anything else'} → {', '.join(self.classes) or 'other'}"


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
    """The likeliest first, without the ancestors that they imply. None means that none fits."""
    reasons: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    """The words that spoke most for the document, as it spells them."""
    doubt: Doubt | None = None
    subtopic_scores: Mapping[str, float] = field(default_factory=dict)
    """The estimated probability of every subtopic, parents included."""

    @staticmethod
    def by_query(matched: bool) -> "Verdict":
        """What a keyword alert would say."""
        if matched:
            return Verdict(0.5, True, reasons=("Matches your query",))
        return Verdict(0, False, reasons=("Does not match your query",))
