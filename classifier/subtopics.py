"""Sorts relevant documents into subtopics."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import RidgeClassifier
from sklearn.naive_bayes import ComplementNB

from classifier.texts import Example


class Subtopics:
    """The examples' subtopics, learnt from their word vectors."""

    def __init__(self, examples: Sequence[Example], vectors: sparse.csr_array) -> None:
        relevant = [(row, example) for row, example in enumerate(examples) if example.relevant]
        filed: list[tuple[int, tuple[str, ...]]] = [
            (row, (name,)) for row, example in relevant for name in example.subtopics
        ]
        # A lone subtopic needs something to be told from: the examples that have none.
        if len({subtopics for _, subtopics in filed}) < 2:
            filed += [(row, ()) for row, example in relevant if not example.subtopics]
        self._choices = sorted({subtopics for _, subtopics in filed})
        self._sorter = None
        if len(self._choices) > 1:
            classes = np.array([self._choices.index(subtopics) for _, subtopics in filed])
            self._sorter = SubtopicSorter().fit(vectors[[row for row, _ in filed]], classes)

    def sort(self, vectors: sparse.csr_array) -> list[tuple[str, ...]]:
        if self._sorter is None:
            return self._choices * int(vectors.shape[0])
        return [self._choices[at] for at in self._sorter.predict(vectors)]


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
