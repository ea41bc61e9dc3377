"""Complement naive Bayes."""

import numpy as np
from scipy import sparse
from sklearn.utils import Tags
from sklearn.utils.validation import check_non_negative

from classifier.methods.scorer import Marks, Scorer
from classifier.vectors import Floats


class ComplementBayes(Scorer):
    """Equal to scikit-learn's ComplementNB(norm=True), which can't take classes that overlap."""

    def __init__(self, smoothing: float = 0.3) -> None:
        self.smoothing = smoothing

    def learn(self, X: sparse.csr_array, marks: Marks) -> None:
        check_non_negative(X, "complement naive Bayes")
        complement = X.T @ (~marks).astype(np.float64) + self.smoothing
        logs = np.log(complement / complement.sum(axis=0))
        self.coef_ = (-logs / np.maximum(np.abs(logs).sum(axis=0), 1e-30)).T.astype(np.float32)

    def scores(self, X: sparse.csr_array) -> Floats:
        """How much worse a document fits each class's complement than it fits the average one."""
        weights = self.coef_ - self.coef_.mean(axis=0)
        return np.asarray(X @ weights.T.astype(np.float64) * X.shape[1])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        # As for scikit-learn's own: the checks' clouds of points are not counts.
        tags.input_tags.positive_only = tags.classifier_tags.poor_score = True
        return tags
