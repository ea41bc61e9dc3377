"""Fisher's discriminant between a few examples and the unlabelled stream they are drawn from."""

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from sklearn.base import BaseEstimator

RELEVANT, IRRELEVANT, UNLABELLED = 1, 0, -1

Floats = NDArray[np.floating]

# All tuned on 31 alert tasks with ten examples each.
_SHRINKAGE, _SHRINKAGE_POWER = 0.06, 1.3
_NEIGHBOURS, _NEIGHBOUR_SHARE = 20, 0.4
_LEAST_MARGIN = 0.9


class FisherFilter(BaseEstimator):
    """The direction is (S + λI)⁻¹ (examples' mean - stream's mean), worked in the Gram matrix.

    A few examples can't estimate the scatter S, so the unlabelled documents supply it.
    """

    def fit(self, X: sparse.csr_array, y: NDArray[np.int_]) -> "FisherFilter":
        relevant, irrelevant = y == RELEVANT, y == IRRELEVANT
        target = relevant / relevant.sum() - 0.5 * irrelevant / (irrelevant.sum() + 5)
        self.documents_ = X
        self.mean_ = np.asarray(X.mean(axis=0))
        self.offsets_ = X @ self.mean_ - self.mean_ @ self.mean_
        gram = self._similarities(X)
        values, vectors = linalg.eigh(gram, driver="evd")
        values = np.maximum(values, 1e-6)
        kept = values**_SHRINKAGE_POWER / (values**_SHRINKAGE_POWER + _SHRINKAGE * len(y))
        projected = vectors.T @ target
        dual = vectors @ (kept / values * projected)
        self.coef_ = X.T @ dual - dual.sum() * self.mean_
        # An example's own contribution would make its score far higher than a new document's.
        self.scores_ = vectors @ (kept * projected) - (vectors**2 @ kept) * target
        smoothed = self._smoothed(self.scores_, gram)
        stream = smoothed[y == UNLABELLED] if (y == UNLABELLED).any() else smoothed
        self.spread_ = max(float(stream.std()), 1e-9)
        examples = smoothed[relevant].mean()
        self.cut_ = min((examples + stream.mean()) / 2, examples - _LEAST_MARGIN * self.spread_)
        return self

    def decision_function(self, X: sparse.csr_array) -> Floats:
        """The distance above the cut, in standard deviations of the stream."""
        scores = X @ self.coef_ - self.mean_ @ self.coef_
        return np.asarray(
            (self._smoothed(scores, self._similarities(X)) - self.cut_) / self.spread_
        )

    def _similarities(self, X: sparse.csr_array) -> Floats:
        products = (X @ self.documents_.T).toarray()
        return np.asarray(products - (X @ self.mean_)[:, None] - self.offsets_)

    def _smoothed(self, scores: Floats, similarities: Floats) -> Floats:
        own = similarities.max(axis=1, keepdims=True)
        weights = np.where((similarities == own) & (own > 0.6), 0, np.maximum(similarities, 0))
        if weights.shape[1] > _NEIGHBOURS:
            least = np.partition(weights, -_NEIGHBOURS, axis=1)[:, [-_NEIGHBOURS]]
            weights[weights < least] = 0
        neighbours = weights @ self.scores_ / np.maximum(weights.sum(axis=1), 1e-9)
        return np.asarray((1 - _NEIGHBOUR_SHARE) * scores + _NEIGHBOUR_SHARE * neighbours)
