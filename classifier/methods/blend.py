"""The default method: Fisher's discriminant, with two other opinions for the threshold to weigh."""

import numpy as np
from scipy import sparse

from classifier.methods.bayes import ComplementBayes
from classifier.methods.ridge import ridge
from classifier.methods.scorer import Marks, Scorer
from classifier.methods.svm import Svm
from classifier.vectors import Floats

_SHRINKAGE = 0.5


class Blend(Scorer):
    """The first `counts` columns are of terms. Any others are coordinates, which Bayes can't use.

    The discriminant has no intercept. So a document that is like no class scores 0 for all, and
    one that is like two scores high for both.
    """

    boundary = 0.5

    def __init__(self, counts: int | None = None) -> None:
        self.counts = counts

    def learn(self, X: sparse.csr_array, marks: Marks) -> None:
        self.coef_ = ridge(X, marks.astype(np.float32), _SHRINKAGE).T
        self.bayes_, self.svm_ = ComplementBayes(), Svm()
        self.bayes_.learn(self._terms(X), marks)
        self.svm_.learn(X, marks)

    def scores(self, X: sparse.csr_array) -> Floats:
        return np.asarray(X @ self.coef_.T, np.float64)

    def opinions(self, X: sparse.csr_array) -> list[Floats]:
        return [self.scores(X), self.bayes_.scores(self._terms(X)), self.svm_.scores(X)]

    def _terms(self, X: sparse.csr_array) -> sparse.csr_array:
        return X[:, : self.counts].maximum(0)
