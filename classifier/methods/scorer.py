"""What all methods share: scikit-learn's interface, for one class a document or for several."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets, is_multilabel
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from classifier.vectors import Floats

Marks = NDArray[np.bool_]
"""A row for each document and a column for each class."""


class Scorer(ClassifierMixin, BaseEstimator, ABC):
    """Scores each class against the rest. `y` is a class for each row, or a matrix of marks."""

    boundary = 0.0
    """Where `predict` cuts the scores of classes that can overlap."""

    @abstractmethod
    def learn(self, X: sparse.csr_array, marks: Marks) -> None:
        """`fit` without its checks. A class may have no rows, or all of them."""

    @abstractmethod
    def scores(self, X: sparse.csr_array) -> Floats: ...

    def opinions(self, X: sparse.csr_array) -> list[Floats]:
        """The scores, then any others that a threshold could learn from."""
        return [self.scores(X)]

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, accept_sparse="csr", multi_output=True)
        check_classification_targets(y)
        self.overlapping_ = is_multilabel(y)
        if self.overlapping_:
            self.classes_, marks = np.arange(y.shape[1]), sparse.csr_array(y).toarray() > 0
        else:
            self.classes_, numbers = np.unique(column_or_1d(y, warn=True), return_inverse=True)
            marks = numbers[:, None] == np.arange(len(self.classes_))
        self.learn(compact(X), marks)
        return self

    def decision_function(self, X: Any) -> Floats:
        check_is_fitted(self)
        scores = self.scores(compact(validate_data(self, X, accept_sparse="csr", reset=False)))
        if len(self.classes_) == 2 and not self.overlapping_:
            return np.asarray(scores[:, 1] - scores[:, 0])
        return scores - self.boundary

    def predict(self, X: Any) -> NDArray[Any]:
        scores = self.decision_function(X)
        if self.overlapping_:
            return (scores > 0).astype(int)
        best = (scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)
        return np.asarray(self.classes_[best])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.classifier_tags.multi_label = True
        return tags


def compact(X: Any) -> sparse.csr_array:
    """In single precision, and with the 32-bit indices that liblinear insists on."""
    X = sparse.csr_array(X, dtype=np.float32)
    return sparse.csr_array((X.data, *sparse.safely_cast_index_arrays(X)), X.shape)


def stratified_folds(marks: Marks, count: int) -> NDArray[np.intp]:
    """A fold for each row. Rows of one kind are cut into runs: neighbours are often one story
    or thread, and would vouch for each other from different folds.
    """
    _, kinds, sizes = np.unique(marks, axis=0, return_inverse=True, return_counts=True)
    ranks = np.argsort(np.argsort(kinds, kind="stable")) - (np.cumsum(sizes) - sizes)[kinds]
    return np.asarray((kinds + ranks * count // sizes[kinds]) % count)
