"""Documents as sublinear tf-idf vectors of their terms."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import count

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize

from classifier.texts import Text
from classifier.words import Terms, words


class Counts:
    """How often each of some texts has each word and each term. A word is stemmed only once."""

    def __init__(self, texts: Sequence[Text], languages: Sequence[str]) -> None:
        self.texts, self.languages = texts, languages
        fresh = count()
        numbers = {language: defaultdict[str, int](fresh.__next__) for language in languages}
        self.by_word = _occurrences(
            map(numbers[language].__getitem__, words(text))
            for text, language in zip(texts, languages, strict=True)
        )
        self.by_word.sum_duplicates()
        self.spelled = [""] * self.by_word.shape[1]
        expanded: list[Sequence[int]] = [()] * len(self.spelled)
        for language, known in numbers.items():
            terms_of = _terms(language).of
            for word, number in known.items():
                self.spelled[number], expanded[number] = word, terms_of(word)
        by_hash = _occurrences(expanded, np.int64)
        self.terms, columns = np.unique(by_hash.indices, return_inverse=True)
        """In ascending order."""
        parts = (by_hash.data, columns.astype(np.int32), by_hash.indptr.astype(np.int32))
        self.terms_of_words = sparse.csr_array(parts, (len(expanded), len(self.terms)))
        self.by_term = self.by_word @ self.terms_of_words

    def of_text(self, at: int) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        """The numbers of its words, and how often it has each."""
        span = slice(*self.by_word.indptr[at : at + 2])
        return self.by_word.indices[span], self.by_word.data[span]


class WordFeatures:
    """Turns counts into unit vectors. Column 0, always empty, is for unknown terms.

    As a rule a term must be in two texts: one that is seen once relates no two documents.
    """

    def __init__(self, counts: Counts, least: int = 2) -> None:
        frequency = np.bincount(counts.by_term.indices, minlength=len(counts.terms))
        shared = frequency >= least
        self.terms = np.append(-1, counts.terms[shared])
        rarity = np.log((1 + len(counts.texts)) / (1 + np.append(1, frequency[shared]))) + 1
        self.idf = rarity.astype(np.float32)

    def vectors(self, counts: Counts) -> sparse.csr_array:
        by_term = counts.by_term
        columns = self._columns(counts)[by_term.indices]
        weights = (1 + np.log(by_term.data)) * self.idf[columns]
        shape = (len(counts.texts), len(self.terms))
        vectors = sparse.csr_array((weights, columns, by_term.indptr.copy()), shape)
        vectors = normalize(vectors, copy=False)
        # Unknown terms have counted toward the length. Otherwise a story told twice, all of whose
        # terms are known, would have less weight left for its subject than one told once.
        vectors.data[vectors.indices == 0] = 0
        vectors.eliminate_zeros()
        return vectors

    def stem_columns(self, counts: Counts) -> NDArray[np.int32]:
        """For each word, the column of its stem."""
        starts = counts.terms_of_words.indptr
        columns = self._columns(counts)[counts.terms_of_words.indices]
        return np.where(np.diff(starts), np.append(columns, 0)[starts[:-1]], 0)

    def _columns(self, counts: Counts) -> NDArray[np.int32]:
        at = np.searchsorted(self.terms, counts.terms, side="right") - 1
        return np.where(self.terms[at] == counts.terms, at, 0).astype(np.int32)


_terms = cache(Terms)


def _occurrences(
    rows: Iterable[Iterable[int]], kind: type[np.integer] = np.int32
) -> sparse.csr_array:
    listed, starts = array("I"), [0]
    for row in rows:
        listed.extend(row)
        starts.append(len(listed))
    columns = np.array(listed, kind)
    parts = (np.ones(len(columns), np.float32), columns, np.array(starts, kind))
    return sparse.csr_array(parts, (len(starts) - 1, int(columns.max(initial=0)) + 1))
