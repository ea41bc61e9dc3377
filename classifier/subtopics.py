"""Sorts relevant documents into subtopics."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import RidgeClassifier
from sklearn.naive_bayes import ComplementNB


class SubtopicSorter(ClassifierMixin, BaseEstimator):
    """Adds the standardised scores of complement naive Bayes and Fisher's discriminant.

    Least squares on class indicators gives Fisher's direction, and ridge shrinks its scatter.
    """

    def fit(self, X: sparse.csr_array, y: NDArray[np.int_]) -> "SubtopicSorter":
        # The columns in use; and the first, so that there is one even if every example is blank.
        self.seen_ = np.union1d(X.indices, [0])
        self.bayes_ = ComplementNB(alpha=0.3).fit(X[:, self.seen_], y)
        self.fisher_ = RidgeClassifier(class_weight="balanced").fit(X[:, self.seen_], y)
        self.classes_ = self.bayes_.classes_
        return self

    def predict(self, X: sparse.csr_array) -> NDArray[np.int_]:
        fisher = self.fisher_.decision_function(X[:, self.seen_])
        # Between two classes, each one's complement is just the other.
        if len(self.classes_) == 2:
            return np.asarray(self.classes_[(fisher > 0).astype(int)])
        bayes = self.bayes_.predict_joint_log_proba(X[:, self.seen_])
        best = (_standardised(bayes) + _standardised(fisher)).argmax(axis=1)
        return np.asarray(self.classes_[best])


def _standardised(scores: NDArray[np.floating]) -> NDArray[np.floating]:
    centred = scores - scores.mean(axis=1, keepdims=True)
    return np.asarray(centred / np.maximum(centred.std(axis=1, keepdims=True), 1e-12))
