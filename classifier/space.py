"""Texts as unit vectors: their words, then a block of columns for each further feature."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from classifier.features import Counts, WordFeatures
from classifier.hierarchy import Classes
from classifier.languages import Languages
from classifier.links import LinkClasses
from classifier.roles import roles
from classifier.sampling import evenly
from classifier.texts import Feature, Text
from classifier.vectors import Floats
from classifier.words import words

Tokens = Callable[[Text], Sequence[str]]

_THEMES, _THEMES_FROM = 64, 1500
_GRAMMED_WORDS = 400
# Each block's share of an inner product, where words have 1.
_SHARES = {Feature.PAIRS: 0.33, Feature.NGRAMS: 1, Feature.LINKS: 0.1, Feature.ROLES: 0.25}


class Space:
    """Fitted to `texts`. Those that come first are examples, and have `classes`.

    `languages` and `vectors` are these texts' own. A term counts if `least` of them have it.
    """

    def __init__(
        self,
        texts: Sequence[Text],
        classes: Sequence[Classes],
        languages: Languages,
        features: Collection[Feature],
        least: int = 2,
    ) -> None:
        self._texts, self._language_of = texts, languages.of
        counts = self._count(texts)
        self.languages, self.words = counts.languages, WordFeatures(counts, least)
        vectors = self.words.vectors(counts)
        self._blocks: list[tuple[Tokens, TfidfVectorizer, float]] = []
        blocks = []
        for feature in sorted(set(features)):
            tokens = _tokens(feature, texts[: len(classes)], classes)
            vectoriser = TfidfVectorizer(analyzer=list, min_df=least, sublinear_tf=True)
            try:
                blocks.append(vectoriser.fit_transform(map(tokens, texts)))
            except ValueError:
                # These texts share no such tokens, as those without links don't.
                continue
            self._blocks.append((tokens, vectoriser, _SHARES[feature]))
        self.vectors = self._joined(vectors, blocks)

    def place(self, texts: Sequence[Text]) -> tuple[Counts, sparse.csr_array]:
        counts = self._count(texts)
        blocks = [one.transform(map(tokens, texts)) for tokens, one, _ in self._blocks]
        return counts, self._joined(self.words.vectors(counts), blocks)

    def themes(self, vectors: sparse.csr_array) -> Floats:
        """Bearings along the leading axes of the fitted texts, labelled or not. They relate a
        document to an example with which it shares few words.
        """
        axes, centre = self._axes
        return np.asarray(normalize(vectors @ axes - centre))

    @cached_property
    def _axes(self) -> tuple[Floats, Floats]:
        sample = self.vectors[evenly(range(len(self._texts)), _THEMES_FROM)]
        count = min(_THEMES, *sample.shape)
        _, spread, directions = randomized_svd(sample, count, n_iter=2, random_state=0)
        axes = np.ascontiguousarray(directions.T * spread)
        return axes, (sample @ axes).mean(axis=0)

    @cached_property
    def spellings(self) -> dict[int, str]:
        """The columns that a person could read: each stem's commonest word, and the tokens."""
        counts = self._count(self._texts)
        columns = self.words.stem_columns(counts).tolist()
        rarest_first = np.argsort(-counts.by_word.sum(axis=0), kind="stable")[::-1]
        spelled = {columns[at]: counts.spelled[at] for at in rarest_first.tolist()}
        spelled.pop(0, None)
        tokens = (token for _, one, _ in self._blocks for token in one.get_feature_names_out())
        return spelled | dict(enumerate(tokens, len(self.words.terms)))

    def _count(self, texts: Sequence[Text]) -> Counts:
        return Counts(texts, list(map(self._language_of, texts)))

    def _joined(
        self, vectors: sparse.csr_array, blocks: list[sparse.csr_array]
    ) -> sparse.csr_array:
        if not blocks:
            return vectors
        shares = np.array([1, *(share for _, _, share in self._blocks)])
        scales = np.sqrt(shares / shares.sum())
        scaled = [block * scale for block, scale in zip([vectors, *blocks], scales, strict=True)]
        return sparse.csr_array(sparse.hstack(scaled, "csr", np.float32))


def _tokens(feature: Feature, examples: Sequence[Text], classes: Sequence[Classes]) -> Tokens:
    if feature is Feature.LINKS:
        return LinkClasses(examples, classes)
    plain: dict[Feature, Tokens] = {
        Feature.PAIRS: _pairs,
        Feature.NGRAMS: _ngrams,
        Feature.ROLES: roles,
    }
    return plain[feature]


def _pairs(text: Text) -> list[str]:
    return list(map(" ".join, pairwise(words(text))))


def _ngrams(text: Text) -> list[str]:
    """Runs of three to five characters within the first words."""
    padded = [f"_{word}_" for word in words(text)[:_GRAMMED_WORDS]]
    return [one[at : at + n] for one in padded for n in (3, 4, 5) for at in range(len(one) - n + 1)]
