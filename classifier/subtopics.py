"""Sorts documents into the classes of some examples, on the columns that suit the method."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from classifier.hierarchy import Classes
from classifier.sorter import Filing, Sorter
from classifier.space import Space
from classifier.texts import Example, Method
from classifier.vectors import Floats

# Shares of an inner product, chosen on every other alert task that has subtopics.
_THEME_SHARE, _MEANING_SHARE = 0.3, 0.14
_UNFILED_FITS = 0.5
# Where examples are many they show for themselves which words go together, and themes fade.
_MANY = 200


class Subtopics:
    """Learns from these `rows` of the space. `meanings` are their openings' embeddings, with no
    columns where there is no encoder. Only the default method uses them, and the space's themes.
    """

    def __init__(
        self,
        method: Method,
        space: Space,
        rows: Sequence[int],
        classes: Sequence[Classes],
        meanings: Floats,
    ) -> None:
        self._space = space
        self._blends = method is Method.AUTO and len(set(classes)) > 1
        self._theme_share = _THEME_SHARE * _MANY / (_MANY + len(rows))
        vectors = space.vectors[rows]
        # No method has anything to say about a term that no example has.
        self._columns = np.union1d(vectors.indices, [0])
        if method is Method.RULES:
            self._columns = np.intersect1d(self._columns, [0, *space.spellings])
        self.sorter = Sorter(
            method,
            self._joined(vectors, meanings),
            classes,
            len(self._columns),
            lambda column: space.spellings[self._columns[column]],
        )

    def sort(self, vectors: sparse.csr_array, meanings: Floats) -> list[Filing]:
        return self.sorter.sort(self._joined(vectors, meanings))

    def _joined(self, vectors: sparse.csr_array, meanings: Floats) -> sparse.csr_array:
        terms = vectors[:, self._columns]
        if not self._blends:
            return terms
        themes = self._space.themes(vectors) * self._theme_share**0.5
        dense = sparse.csr_array(np.hstack([themes, meanings * _MEANING_SHARE**0.5]))
        term_share = 1 - self._theme_share - _MEANING_SHARE
        return sparse.hstack([terms * term_share**0.5, dense], "csr")


def learn_subtopics(
    method: Method, space: Space, examples: Sequence[Example], meanings: Floats
) -> Subtopics:
    """From a topic's examples, which are the space's first rows.

    One without a subtopic shows what "other" is like, unless it fits a subtopic: a rating, or an
    example from before there were subtopics, was just never filed.
    """

    def learnt(rows: list[int]) -> Subtopics:
        classes = [examples[at].subtopics for at in rows]
        return Subtopics(method, space, rows, classes, meanings[rows])

    filed = [at for at, one in enumerate(examples) if one.relevant and one.subtopics]
    unfiled = [at for at, one in enumerate(examples) if one.relevant and not one.subtopics]
    if not unfiled or len({examples[at].subtopics for at in filed}) < 2:
        return learnt(filed + unfiled)
    first = learnt(filed)
    filings = zip(unfiled, first.sort(space.vectors[unfiled], meanings[unfiled]), strict=True)
    others = [at for at, filing in filings if max(filing.scores.values()) < _UNFILED_FITS]
    return learnt(filed + others) if others else first
