"""Documents as sublinear tf-idf vectors of their terms."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import normalize

from classifier.words import Terms


@dataclass(frozen=True)
class Bag:
    language: str
    words: list[str]


class WordFeatures(TransformerMixin, BaseEstimator):
    """Turns bags of words into unit vectors. Column 0, always empty, is for unknown terms.

    As a rule a term must be in two bags: one that is seen once relates no two documents.
    """

    def __init__(self, least: int = 2) -> None:
        self.least = least

    def fit(self, bags: Sequence[Bag], y: object = None) -> "WordFeatures":
        self.fit_transform(bags)
        return self

    def fit_transform(self, bags: Sequence[Bag], y: object = None) -> sparse.csr_array:
        self.languages_ = cache(Terms)
        counts, terms = _count(bags, self.languages_)
        frequency = np.bincount(counts.indices, minlength=len(terms))
        shared = frequency >= self.least
        self.terms_ = np.append(-1, terms[shared])
        self.idf_ = np.log((1 + len(bags)) / (1 + np.append(1, frequency[shared]))) + 1
        return self._weighted(counts, terms)

    def transform(self, bags: Sequence[Bag]) -> sparse.csr_array:
        return self._weighted(*_count(bags, self.languages_))

    def stem_columns(self, bag: Bag) -> NDArray[np.intp]:
        """The column of each word's stem."""
        terms = self.languages_(bag.language)
        return self._columns(np.array([(terms.of(word) or [-1])[0] for word in bag.words]))

    def _columns(self, terms: NDArray[np.int64]) -> NDArray[np.intp]:
        at = np.searchsorted(self.terms_, terms, side="right") - 1
        return np.where(self.terms_[at] == terms, at, 0)

    def _weighted(self, counts: sparse.csr_array, terms: NDArray[np.int64]) -> sparse.csr_array:
        columns = self._columns(terms)[counts.indices]
        weights = ((1 + np.log(counts.data)) * self.idf_[columns]).astype(np.float32)
        shape = (counts.shape[0], len(self.terms_))
        vectors = normalize(sparse.csr_array((weights, columns, counts.indptr), shape), copy=False)
        # Unknown terms have counted toward the length. Otherwise a story told twice, all of whose
        # terms are known, would have less weight left for its subject than one told once.
        vectors.data[vectors.indices == 0] = 0
        vectors.eliminate_zeros()
        return vectors


def _count(
    bags: Sequence[Bag], languages: Callable[[str], Terms]
) -> tuple[sparse.csr_array, NDArray[np.int64]]:
    """How often each bag has each term, and the terms in ascending order.

    Each distinct word is stemmed once: the counts are (bags by words) @ (words by terms).
    """
    fresh = count()
    numbers: defaultdict[str, defaultdict[str, int]] = defaultdict(
        lambda: defaultdict(fresh.__next__)
    )
    by_word = _occurrences(
        [list(map(numbers[bag.language].__getitem__, bag.words)) for bag in bags]
    )
    expanded: list[list[int]] = [[]] * next(fresh)
    for language, spelled in numbers.items():
        terms = languages(language)
        for word, number in spelled.items():
            expanded[number] = terms.of(word)
    by_term = _occurrences(expanded)
    distinct, columns = np.unique(by_term.indices, return_inverse=True)
    by_term = sparse.csr_array(
        (by_term.data, columns, by_term.indptr), (len(expanded), len(distinct))
    )
    by_word.resize(len(bags), len(expanded))
    return by_word @ by_term, distinct.astype(np.int64)


def _occurrences(rows: list[list[int]]) -> sparse.csr_array:
    starts = np.cumsum([0, *map(len, rows)])
    columns = np.fromiter(chain.from_iterable(rows), np.int64, starts[-1])
    shape = (len(rows), int(columns.max(initial=0)) + 1)
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), shape)
