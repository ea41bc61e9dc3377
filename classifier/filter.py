"""The relevance filter for one language: a ranking, a probability and a cut."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from classifier.calibration import Evidence, calibrate
from classifier.fisher import UNLABELLED, FisherRanker
from classifier.texts import MAX_CHARS, Example, Strictness, Text
from classifier.vectors import Centring, Floats

# A reject is a near miss from this share of the cut's probability.
_NEAR = 0.7
_BALANCE = 0.5


@dataclass(frozen=True)
class Decision:
    probability: float
    relevant: bool
    near_miss: bool
    nearest: Text | None
    """The closest example on the same side, if one is any closer than the stream as a whole."""


class Filter:
    """The rows of `words` and `embeddings` are the examples, then the background."""

    def __init__(
        self,
        examples: Sequence[Example],
        background: Sequence[Text],
        words: sparse.csr_array,
        embeddings: Floats,
        strictness: Strictness,
    ) -> None:
        self._examples = examples
        self._centring = Centring(words, embeddings)
        vectors = self._centring(words, embeddings)
        self._example_vectors = vectors[np.arange(len(examples))]
        self._relevant = np.array([example.relevant for example in examples])
        labels = np.append(self._relevant, np.full(len(background), UNLABELLED))
        rated = np.array([example.rated for example in examples])
        padding = (0, len(background))
        self._ranker = FisherRanker(
            vectors, labels, np.pad(rated, padding), np.pad(_balanced(examples), padding)
        )
        self.word_weights = self._ranker.word_weights()

        held_out = self._ranker.held_out_scores[: len(examples)]
        scored = ~np.isnan(held_out)
        rated &= scored
        evidence = Evidence(
            # What the user rated came from the stream; without it the stream would look poorer.
            stream=np.append(self._ranker.stream_scores, held_out[rated]),
            brought=held_out[scored & ~rated & self._relevant],
            fairness=_likeness_of_form([one.text for one in examples if not one.rated], background),
            rated=held_out[rated],
            answers=self._relevant[rated],
        )
        self._calibration = calibrate(evidence, strictness)

    def decide(
        self,
        words: sparse.csr_array,
        embeddings: Floats,
        imposed: tuple[Sequence[float], float] | None = None,
    ) -> list[Decision]:
        """`imposed` is another method's probabilities and cut, to stand for the filter's own."""
        vectors = self._centring(words, embeddings)
        if imposed:
            probabilities, cut = np.array(imposed[0]), imposed[1]
        else:
            probabilities = self._calibration.probability(self._ranker.score(vectors))
            cut = self._calibration.cut
        kept = probabilities >= cut
        closeness = vectors.inner(self._example_vectors) * (self._relevant == kept[:, None])
        return [
            Decision(
                float(probability),
                bool(relevant),
                bool(_NEAR * cut <= probability < cut),
                self._examples[row.argmax()].text if row.max() > 0 else None,
            )
            for probability, relevant, row in zip(probabilities, kept, closeness, strict=True)
        ]


def _balanced(examples: Sequence[Example]) -> Floats:
    """Weights under which a subtopic with many examples does not drown one with few."""
    sizes = Counter(one.subtopics for one in examples if one.relevant and one.subtopics)
    usual = np.mean(list(sizes.values()) or [1])
    return np.array([(usual / sizes.get(one.subtopics, usual)) ** _BALANCE for one in examples])


def _likeness_of_form(examples: Sequence[Text], background: Sequence[Text]) -> float:
    """1 for texts of like length, a half where one kind is three times the other, and on to 0.

    Full texts resemble each other more than they do any snippet, whatever it is about.
    """
    if not examples or not background:
        return 1
    one, other = (
        np.median([min(len(text.title) + len(text.body), MAX_CHARS) + 1 for text in texts])
        for texts in (examples, background)
    )
    return float(1 / (1 + (np.log(one / other) / np.log(3)) ** 4))
