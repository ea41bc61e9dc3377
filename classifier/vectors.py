"""Documents' words and meaning side by side, centred on the stream that they come from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.floating]
Rows = NDArray[np.intp]

# Shares of an inner product: the text's embedding, then the title's. Words have the rest.
_MEANING_SHARES = np.array([0.17, 0.07], np.float32)
# A stream's mean is trusted as if this many blank documents were in it. Without them, three
# results could differ only from each other, never from the examples.
_BLANKS = 20


@dataclass(frozen=True)
class Vectors:
    """The matrix [scale * (words - centre), meaning], kept in parts so that words stay sparse."""

    words: sparse.csr_array
    centre: Floats
    scale: Floats
    meaning: Floats

    def __len__(self) -> int:
        return len(self.scale)

    def __getitem__(self, rows: Rows) -> "Vectors":
        return Vectors(self.words[rows], self.centre, self.scale[rows], self.meaning[rows])

    def __matmul__(self, directions: Floats) -> Floats:
        of_words, of_meaning = np.split(directions, [len(self.centre)])
        centred = self.words @ of_words - self.centre @ of_words
        return np.asarray(self.scale * centred + self.meaning @ of_meaning)

    def combine(self, weights: Floats) -> Floats:
        """A direction for each column of weights: the transpose times them."""
        scaled = self.scale * weights
        directions = np.vstack([self.words.T @ scaled, self.meaning.T @ weights])
        directions[: len(self.centre)] -= np.outer(self.centre, scaled.sum(axis=0))
        return directions

    def inner(self, other: "Vectors") -> Floats:
        centred = (self.words @ other.words.T).toarray() + self.centre @ self.centre
        centred -= (self.words @ self.centre)[:, None] + other.words @ self.centre
        return np.asarray(self.scale * centred * other.scale.T + self.meaning @ other.meaning.T)


class Centring:
    """Centres each view on the stream and gives it its share of a unit length.

    Embeddings come as (documents, views, dimensions), with no views where there is no encoder.
    """

    def __init__(self, words: sparse.csr_array, embeddings: Floats) -> None:
        count = words.shape[0] + _BLANKS
        self._words = np.asarray(words.sum(axis=0) / count, np.float32)
        self._embeddings = embeddings.sum(axis=0) / count
        self._shares = _MEANING_SHARES[: embeddings.shape[1], None]

    def __call__(self, words: sparse.csr_array, embeddings: Floats) -> Vectors:
        # As for a unit vector: a document with no known word stays near the origin.
        squares = 1 - 2 * (words @ self._words) + self._words @ self._words
        scale = np.sqrt((1 - self._shares.sum()) / np.maximum(squares, 1e-6))[:, None]
        # So does an embedding that is only predicted.
        meaning = embeddings - self._embeddings
        squares = 1 - ((embeddings + meaning) * self._embeddings).sum(axis=2, keepdims=True)
        lengths = np.sqrt(np.maximum(squares, 1e-6))
        meaning = (meaning / lengths * np.sqrt(self._shares)).reshape(len(scale), -1)
        return Vectors(words, self._words, scale.astype(np.float32), meaning.astype(np.float32))
