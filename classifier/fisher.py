"""Ranks documents by Fisher's discriminant between a few examples and the unlabelled stream.

The constants were tuned on half of the alert tasks and confirmed on the others; see
docs/relevance.md.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from sklearn.preprocessing import normalize

from classifier.vectors import Floats, Rows, Vectors

RELEVANT, IRRELEVANT, UNLABELLED = 1, 0, -1

_COMPONENTS, _POWER_STEPS = 64, 4
_SHRINKAGE = 0.12
_NEIGHBOURS, _NEIGHBOUR_SHARE = 25, 0.55
_ODD_ONE_BOOST = 0.25
# Ratings crowd at the top of the ranking, and at full weight would narrow the topic to it.
# A yes from far down is another matter: it corrects a mistake.
_RATED_WEIGHT, _ODD_RATING_BOOST = 0.4, 0.8
# The chance of a yes rises by about this much with each unit of score.
_SLOPE = 0.3
_RATING_NOISE = 1.0
_FOLDS = 10
_EXAMPLES_IN_SCALE = 10
_ROWS_AT_ONCE = 250


class FisherRanker:
    """Scores are in standard deviations of the stream. After training, each costs the same.

    It fits several models at once, a column each: the first on all examples, and each other one
    without a tenth of them, to learn how an example scores when the model has not seen it.
    """

    def __init__(
        self, vectors: Vectors, labels: NDArray[np.int_], rated: NDArray[np.bool_], weights: Floats
    ) -> None:
        brought = (labels != UNLABELLED) & ~rated
        # Rated documents came from the stream. A library of examples must not set its scale.
        self._in_scale = np.where(brought, min(1, _EXAMPLES_IN_SCALE / max(1, brought.sum())), 1)
        self._axes, variances = _principal_axes(vectors)
        places = self.places(vectors)
        self._bearings = normalize(places)
        # The inverse scatter, shrunk hard: a few examples can't speak for its small components.
        self._whitening = np.sqrt(variances / (variances**2 + _SHRINKAGE * len(labels)))
        self._labelled = np.flatnonzero(labels != UNLABELLED)
        folds, left_out = _folds(labels)
        shares = (folds == RELEVANT) * weights[:, None]
        self._fit_directions(places * self._whitening, shares, rated)

        smoothed = self._smoothed(self._plain, self._bearings)
        self._first_scale = _Scale(smoothed, self._in_scale)
        first = self._first_scale(smoothed)
        self._examples = vectors[self._labelled]
        similarities = vectors.inner(self._examples) if IRRELEVANT in labels else None
        self._corrections = np.zeros((len(self._labelled), folds.shape[1]), np.float32)
        if similarities is not None:
            self._fit_corrections(first, similarities, folds)
            first = first + similarities @ self._corrections
        self._final_scale = _Scale(first, self._in_scale)
        scores = self._final_scale(first)

        self.stream_scores = scores[labels == UNLABELLED, 0]
        self.held_out_scores = np.where(left_out, scores[np.arange(len(labels)), left_out], np.nan)
        """For each labelled row, its score without its label; else, and for a lone example, NaN."""

    def places(self, vectors: Vectors) -> Floats:
        """Along the leading axes of the stream."""
        return vectors @ self._axes

    def score(self, vectors: Vectors) -> Floats:
        places = self.places(vectors)
        plain = (places * self._whitening) @ self._directions
        scores = self._first_scale(self._smoothed(plain, normalize(places)))
        if self._corrections.any():
            scores = scores + vectors.inner(self._examples) @ self._corrections
        return self._final_scale(scores)[:, 0]

    def word_weights(self) -> Floats:
        """How much each term speaks for a document."""
        direction = self._axes @ (self._whitening * self._directions[:, 0])
        return np.asarray(direction[: len(self._examples.centre)])

    def _fit_directions(self, whitened: Floats, shares: Floats, rated: NDArray[np.bool_]) -> None:
        def fit(weights: Floats) -> None:
            target = (weights / weights.sum(axis=0)).astype(np.float32)
            self._directions = whitened.T @ target
            # An example's pull on its own score would make it far higher than a stranger's.
            own = (whitened**2).sum(axis=1, keepdims=True) * target
            self._plain = whitened @ self._directions - own

        weights: Floats = np.where(rated, _RATED_WEIGHT, 1)[:, None] * shares
        fit(weights)
        # An example that the others don't predict shows a side of the topic that they miss.
        scores = _Scale(self._plain, self._in_scale)(self._plain)
        oddness = np.average(scores, axis=0, weights=weights) - scores
        boost = np.where(rated, _ODD_RATING_BOOST, _ODD_ONE_BOOST)[:, None]
        fit(weights * np.exp(boost * np.clip(oddness, -2, 2)))

    def _smoothed(self, plain: Floats, bearings: Floats) -> Floats:
        """Each score drawn toward those of the nearest training documents, itself aside."""
        parts = np.split(bearings, range(_ROWS_AT_ONCE, len(bearings), _ROWS_AT_ONCE))
        neighbours = np.vstack([self._of_neighbours(part) for part in parts])
        return np.asarray((1 - _NEIGHBOUR_SHARE) * plain + _NEIGHBOUR_SHARE * neighbours)

    def _of_neighbours(self, bearings: Floats) -> Floats:
        count = min(_NEIGHBOURS, max(1, len(self._bearings) // 8))
        closeness = bearings @ self._bearings.T
        closeness[closeness > 0.9999] = 0
        nearest = np.argpartition(closeness, -count, axis=1)[:, -count:]
        weights = np.maximum(np.take_along_axis(closeness, nearest, axis=1), 0)
        starts = np.arange(0, weights.size + 1, count)
        graph = sparse.csr_array((weights.ravel(), nearest.ravel(), starts), closeness.shape)
        return np.asarray(normalize(graph, "l1") @ self._plain)

    def _fit_corrections(
        self, scores: Floats, similarities: Floats, folds: NDArray[np.int_]
    ) -> None:
        """Kernel ridge on what the discriminant gets wrong about the examples of both kinds."""
        for fold, labels in enumerate(folds[self._labelled].T):
            if IRRELEVANT not in labels:
                continue
            used = np.flatnonzero(labels != UNLABELLED)
            rows = self._labelled[used]
            errors = labels[used] / _SLOPE - scores[rows, fold]
            kernel = similarities[np.ix_(rows, used)] + _RATING_NOISE * np.eye(len(used))
            factor = linalg.cho_factor(kernel)
            self._corrections[used, fold] = linalg.cho_solve(factor, errors - errors.mean())


class _Scale:
    def __init__(self, scores: Floats, weights: Floats) -> None:
        self._mean = np.average(scores, axis=0, weights=weights)
        variance = np.average((scores - self._mean) ** 2, axis=0, weights=weights)
        self._deviation = np.maximum(np.sqrt(variance), 1e-6)

    def __call__(self, scores: Floats) -> Floats:
        return np.asarray((scores - self._mean) / self._deviation)


def _principal_axes(vectors: Vectors) -> tuple[Floats, Floats]:
    """The leading axes of the scatter and its size along them, by seeded subspace iteration."""
    shape = (len(vectors), min(len(vectors), _COMPONENTS + 16))
    basis = np.random.default_rng(0).standard_normal(shape, np.float32)
    for _ in range(_POWER_STEPS):
        basis = linalg.qr(vectors @ vectors.combine(basis), mode="economic")[0]
    spanned = vectors.combine(basis)
    variances, turn = linalg.eigh(spanned.T @ spanned)
    variances = np.maximum(variances[-_COMPONENTS:], 1e-4)
    return spanned @ (turn[:, -_COMPONENTS:] / np.sqrt(variances)), variances


def _folds(labels: NDArray[np.int_]) -> tuple[NDArray[np.int_], Rows]:
    """The labels that each model sees, and the model that leaves each row out (0 for none)."""
    relevant = np.flatnonzero(labels == RELEVANT)
    hidden = np.append(relevant if len(relevant) > 1 else [], np.flatnonzero(labels == IRRELEVANT))
    left_out = np.zeros(len(labels), np.intp)
    left_out[hidden.astype(np.intp)] = 1 + np.arange(len(hidden)) % _FOLDS
    models = np.arange(left_out.max() + 1)
    hides = (left_out[:, None] == models) & (models > 0)
    return np.where(hides, UNLABELLED, labels[:, None]), left_out
