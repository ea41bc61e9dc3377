"""A topic's model: trained from its examples and background, it turns texts into verdicts."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse
from scipy.special import expit

from classifier.features import WordFeatures
from classifier.fisher import UNLABELLED, FisherFilter
from classifier.subtopics import SubtopicSorter
from classifier.texts import Example, Text, Verdict
from classifier.words import words

MAX_BACKGROUND = 1500
_BATCH = 500
_KEYWORDS = 5


class Model:
    """Needs at least one relevant example."""

    def __init__(self, examples: Sequence[Example], background: Sequence[Text]) -> None:
        self._features = WordFeatures()
        vectors = self._features.fit_transform(
            [*(example.text for example in examples), *background]
        )
        labels = [example.relevant for example in examples] + [UNLABELLED] * len(background)
        self._filter = FisherFilter().fit(vectors, np.array(labels))
        filed = _filed(examples)
        self._subtopics = sorted({subtopics for _, subtopics in filed})
        self._sorter = None
        if len(self._subtopics) > 1:
            classes = np.array([self._subtopics.index(subtopics) for _, subtopics in filed])
            self._sorter = SubtopicSorter().fit(vectors[[row for row, _ in filed]], classes)

    def judge(self, texts: Sequence[Text]) -> Iterator[Verdict]:
        for start in range(0, len(texts), _BATCH):
            batch = texts[start : start + _BATCH]
            vectors = self._features.transform(batch)
            margins = self._filter.decision_function(vectors)
            for text, margin, subtopics in zip(batch, margins, self._sort(vectors), strict=True):
                yield self._verdict(text, float(margin), subtopics)

    def _sort(self, vectors: sparse.csr_array) -> list[tuple[str, ...]]:
        if self._sorter is None:
            return self._subtopics * int(vectors.shape[0])
        return [self._subtopics[at] for at in self._sorter.predict(vectors)]

    def _verdict(self, text: Text, margin: float, subtopics: tuple[str, ...]) -> Verdict:
        score = float(expit(margin))
        if margin < 0:
            against = ", ".join(self._weightiest(text, -1))
            reason = f"Unlike your examples: {against}" if against else "Unlike your examples"
            return Verdict(score, False, subtopics, (reason,))
        keywords = self._weightiest(text, 1)
        reason = f"Like your examples: {', '.join(keywords)}" if keywords else "Like your examples"
        return Verdict(score, True, subtopics, (reason,), keywords)

    def _weightiest(self, text: Text, sign: int) -> tuple[str, ...]:
        spelled = words(text)
        columns, first, counts = np.unique(
            self._features.columns(spelled), return_index=True, return_counts=True
        )
        weights = (1 + np.log(counts)) * self._features.idf_[columns]
        pull = sign * self._filter.coef_[columns] * weights
        return tuple(spelled[first[at]] for at in np.argsort(-pull)[:_KEYWORDS] if pull[at] > 0)


def _filed(examples: Sequence[Example]) -> list[tuple[int, tuple[str, ...]]]:
    """Each relevant example's row, once for each of its subtopics."""
    relevant = [(row, example) for row, example in enumerate(examples) if example.relevant]
    filed: list[tuple[int, tuple[str, ...]]] = [
        (row, (name,)) for row, example in relevant for name in example.subtopics
    ]
    # A lone subtopic needs something to be told from: the examples that have none.
    if len({subtopics for _, subtopics in filed}) < 2:
        filed += [(row, ()) for row, example in relevant if not example.subtopics]
    return filed
