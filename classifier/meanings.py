"""Embeddings for a flood of documents at a third of the cost: only those that may be hits are read.

The constants were tuned on half of the alert tasks.
"""

from collections.abc import Sequence
from itertools import compress
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse

from classifier.encoder import Embedder
from classifier.fisher import UNLABELLED, FisherRanker
from classifier.texts import Example, Text
from classifier.vectors import Centring, Floats, Vectors

# Of the documents that arrive together, the encoder reads so many, or this share if that is more.
_READ_AT_LEAST, _READ_SHARE = 1000, 0.3
# Of the others, one in so many is read to show what such texts mean.
_SAMPLED = 12
# With fewer, words predict too little.
_LEAST_BACKGROUND = 600
_RIDGE = 0.1


def no_meanings(count: int) -> Floats:
    return np.zeros((count, 0, 0), np.float32)


class Meanings:
    """The rows of `words` are the examples, then the background.

    Where `arrivals` are many, a text that its words put far down gets the embedding they predict.
    """

    def __init__(
        self,
        embedder: Embedder,
        examples: Sequence[Example],
        background: Sequence[Text],
        words: sparse.csr_array,
        arrivals: int,
    ) -> None:
        self._embedder = embedder
        self._triage: _Triage | None = None
        texts = [*(example.text for example in examples), *background]
        read = np.arange(len(texts))
        if len(background) >= _LEAST_BACKGROUND and arrivals > _READ_AT_LEAST:
            self._triage = _Triage(examples, words, max(_READ_SHARE, _READ_AT_LEAST / arrivals))
            read = read[self._triage.passes(texts, words) | (read < len(examples))]
        chosen = [texts[at] for at in read]
        known = embedder.embed(chosen)
        self._known, self._shape = dict(zip(chosen, known, strict=True)), known.shape[1:]
        if self._triage:
            self._triage.learn(words[read], known.reshape(len(read), -1))

    def of(
        self, texts: Sequence[Text], words: sparse.csr_array, languages: Sequence[str]
    ) -> Floats:
        found = np.zeros((len(texts), *self._shape), np.float32)
        read = np.array(list(map(self._embedder.understands, languages)))
        if self._triage:
            found[:] = self._triage.predict(words).reshape(found.shape)
            read &= self._triage.passes(texts, words)
        missing = [text for text in compress(texts, read) if text not in self._known]
        known = self._known | dict(zip(missing, self._embedder.embed(missing), strict=True))
        for at, text in enumerate(texts):
            found[at] = known.get(text, found[at])
        return found


class _Triage:
    """By words alone: whether a text is in the best `share` of the stream, and what it may mean."""

    def __init__(self, examples: Sequence[Example], words: sparse.csr_array, share: float) -> None:
        count = words.shape[0] - len(examples)
        labels = np.append([example.relevant for example in examples], np.full(count, UNLABELLED))
        rated = np.pad([example.rated for example in examples], (0, count))
        self._centring = Centring(words, no_meanings(len(labels)))
        self._ranker = FisherRanker(self._centred(words), labels, rated, np.ones(len(labels)))
        self._least = np.quantile(self._scores(words[len(examples) :]), 1 - share)

    def passes(self, texts: Sequence[Text], words: sparse.csr_array) -> NDArray[np.bool_]:
        # By their own text, so that the same ones are chosen each time and embedded only once.
        lots = np.array([crc32(text.body[:200].encode(errors="replace")) for text in texts])
        return np.asarray((self._scores(words) >= self._least) | (lots % _SAMPLED == 0))

    def learn(self, words: sparse.csr_array, embeddings: Floats) -> None:
        places = self._places(words)
        scatter = places.T @ places + _RIDGE * np.eye(places.shape[1], dtype=np.float32)
        self._mapping = linalg.solve(scatter, places.T @ embeddings)

    def predict(self, words: sparse.csr_array) -> Floats:
        return np.asarray(self._places(words) @ self._mapping)

    def _scores(self, words: sparse.csr_array) -> Floats:
        return self._ranker.score(self._centred(words))

    def _places(self, words: sparse.csr_array) -> Floats:
        places = self._ranker.places(self._centred(words))
        return np.pad(places, ((0, 0), (0, 1)), constant_values=1)

    def _centred(self, words: sparse.csr_array) -> Vectors:
        return self._centring(words, no_meanings(words.shape[0]))
