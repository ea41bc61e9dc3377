"""Documents as vectors: sublinear tf-idf over stems and pairs of stems."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import normalize

from classifier.texts import Text
from classifier.words import Stems, words

_PAIR_SHIFT = np.uint64(32)


class WordFeatures(TransformerMixin, BaseEstimator):
    """Unit vectors whose inner product is the mean of two views: stems, and stems with pairs."""

    def fit(self, texts: Sequence[Text], y: object = None) -> "WordFeatures":
        self.fit_transform(texts)
        return self

    def fit_transform(self, texts: Sequence[Text], y: object = None) -> sparse.csr_array:
        self.stems_ = Stems()
        counted = [self._count(text) for text in texts]
        terms, frequency = np.unique(
            np.concatenate([terms for terms, _ in counted]), return_counts=True
        )
        # A pair seen once relates no two documents. A stem seen once may still match a later one.
        kept = (frequency > 1) | (terms >> _PAIR_SHIFT == 0)
        # Term 0 stands for all unknown ones and weighs nothing.
        self.terms_ = np.append(np.uint64(0), terms[kept])
        self.idf_ = np.append(0, np.log((1 + len(texts)) / (1 + frequency[kept])) + 1)
        self.shared_ = np.append(False, frequency[kept] > 1)
        return self._vectors(counted)

    def transform(self, texts: Sequence[Text]) -> sparse.csr_array:
        return self._vectors([self._count(text) for text in texts])

    def columns(self, spelled: list[str]) -> NDArray[np.intp]:
        """The column of each word's stem."""
        return self._columns(self.stems_.of(spelled))

    def _count(self, text: Text) -> tuple[NDArray[np.uint64], NDArray[np.intp]]:
        stems = self.stems_.of(words(text))
        pairs = stems[:-1] << _PAIR_SHIFT | stems[1:]
        return np.unique(np.concatenate([stems, pairs]), return_counts=True)

    def _columns(self, terms: NDArray[np.uint64]) -> NDArray[np.intp]:
        at = np.searchsorted(self.terms_, terms, side="right") - 1
        return np.where(self.terms_[at] == terms, at, 0)

    def _vectors(
        self, counted: list[tuple[NDArray[np.uint64], NDArray[np.intp]]]
    ) -> sparse.csr_array:
        columns = np.concatenate([self._columns(terms) for terms, _ in counted])
        counts = np.concatenate([counts for _, counts in counted])
        starts = np.cumsum([0, *(len(terms) for terms, _ in counted)])
        weights = (1 + np.log(counts)) * self.idf_[columns]

        def view(wanted: NDArray[np.bool_]) -> sparse.csr_array:
            shape = (len(counted), len(self.terms_))
            return normalize(sparse.csr_array((weights * wanted[columns], columns, starts), shape))

        stems, with_pairs = view(self.terms_ >> _PAIR_SHIFT == 0), view(self.shared_)
        mixed = ((stems.power(2) + with_pairs.power(2)) / 2).sqrt()
        mixed.eliminate_zeros()
        return mixed.astype(np.float32)
