"""Words to search for, which mark a topic's relevant texts, and words that mark only its noise."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from classifier.survey import Survey
from classifier.texts import Text

# All tuned on every other task of `benchmarks.suggestions`, from the first.
_EXAMPLE_WEIGHT = 3
_MISSED_WEIGHT = 3
_LEAST_TEXTS = 3
# A word that no reject has is taken to be in this share of all irrelevant texts.
_UNSEEN_NOISE = 0.025
# A text counts for this much less with each chosen word that it has.
_COVERED = 0.6
# Of the way from the median reject to the median hit.
_LIKE_A_HIT = 0.25
# Shares of the ranking, from its top.
_MOST_WANTED, _NEAR_MISSES, _LEAST_BEST = 0.75, 0.5, 20
_LEAST_NOISE_SHARE = 0.02
# By chance, this many of the texts with a word to exclude would have been among the better ones.
_SURPRISE = 10


@dataclass(frozen=True)
class Lead:
    """A word or phrase that might be worth a search."""

    words: str
    subtopic: str | None
    rows: frozenset[int]
    """The texts of the survey that have it."""


class Prospector:
    def __init__(self, survey: Survey) -> None:
        self._survey, self._vocabulary = survey, survey.vocabulary
        # Where nearly all results are hits, the weaker ones must stand in for the noise.
        self._wanted = survey.relevant & (_best(survey, _MOST_WANTED) | survey.given)
        self._worth = survey.scores * self._wanted * np.where(survey.given, _EXAMPLE_WEIGHT, 1)

    def leads(self, missed: Sequence[int] = ()) -> Iterator[Lead]:
        """Best first, each leaning to the texts that those before it lack.

        `missed` are the rows of examples that the present queries would not have found.
        """
        vocabulary, has = self._vocabulary, self._vocabulary.has
        # A long text has many words by chance.
        brevity = np.maximum(has.sum(axis=1), 10) ** -0.5
        noise = ~self._wanted * np.maximum(1 - self._survey.scores, 0.3) * brevity
        noisiness = noise @ has / (noise.sum() or 1) + _UNSEEN_NOISE
        # A text repeats the words that it is about.
        repeated = ((vocabulary.counts > 1).sum(axis=0) + 0.3) / (vocabulary.spread + 1)
        worth = self._worth * brevity
        worth[list(missed)] *= _MISSED_WEIGHT
        vouched = self._wanted * (1.0 + self._survey.given) @ has >= _LEAST_TEXTS
        merit = vouched * vocabulary.searchable * np.sqrt(repeated) / noisiness
        while (gains := worth @ has * merit).any():
            column = int(gains.argmax())
            merit[column] = 0
            if words := vocabulary.spelled(column):
                rows = vocabulary.rows(column)
                yield Lead(words, self._subtopic(rows), frozenset(rows.tolist()))
                worth[rows] *= _COVERED
                merit[vocabulary.overlapping(words)] = 0

    def promising(self, lead: Lead, results: Sequence[Text]) -> int:
        """How many results of a search for it are like the hits in their other words."""
        counts = self._vocabulary.count(results)
        vectors = self._vocabulary.vectors(counts, self._vocabulary.overlapping(lead.words))
        direction, cut = self._likeness
        return int((vectors @ direction > cut).sum())

    @cached_property
    def _likeness(self) -> tuple[NDArray[np.floating], float]:
        """A direction from the rejects to the hits, and a cut on it. A text on some subject that
        the survey lacks lies near zero, so the cut is above that.
        """
        vectors, others = self._vocabulary.vectors(self._vocabulary.counts), ~self._wanted
        direction = (self._worth / self._worth.sum() - others / (others.sum() or 1)) @ vectors
        likeness = vectors @ direction
        low = max(0, np.median(likeness[others])) if others.any() else 0
        return direction, float(low + _LIKE_A_HIT * (np.median(likeness[self._wanted]) - low))

    def exclusions(self) -> Iterator[tuple[str, int]]:
        """Words that many rejects have and no hit or near miss, each with the number of them."""
        survey, vocabulary = self._survey, self._vocabulary
        spared = survey.relevant | _best(survey, _NEAR_MISSES)
        clean = (spared @ vocabulary.has == 0) & vocabulary.searchable & ~vocabulary.is_phrase
        left = ~spared * 1.0
        least = max(_SURPRISE / spared.mean(), _LEAST_NOISE_SHARE * len(left))
        # The vocabulary has only the start of a long text, but a search engine has it all.
        kept = (survey.texts[at] for at in np.flatnonzero(survey.relevant))
        whole = "\n".join(f"{text.title}\n{text.body}" for text in kept).lower()
        while (cuts := left @ vocabulary.has * clean).max(initial=0) >= least:
            column = int(cuts.argmax())
            clean[column] = False
            word = vocabulary.spelled(column)
            if word and word.removesuffix("s") not in whole:
                yield word, int(vocabulary.spread[column])
                left[vocabulary.rows(column)] = 0

    def _subtopic(self, rows: NDArray[np.int32]) -> str | None:
        votes: Counter[str | None] = Counter()
        for row in rows[self._wanted[rows]]:
            votes.update(self._survey.subtopics[row] or [None])
        return votes.most_common(1)[0][0]


def _best(survey: Survey, share: float) -> NDArray[np.bool_]:
    count = max(_LEAST_BEST, share * len(survey.texts))
    return np.asarray(np.argsort(np.argsort(-survey.scores, kind="stable")) < count)
