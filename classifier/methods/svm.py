"""A linear support vector machine for each class."""

import numpy as np
from scipy import sparse
from sklearn.svm import LinearSVC

from classifier.methods.scorer import Marks, Scorer
from classifier.vectors import Floats


class Svm(Scorer):
    def __init__(self, cost: float = 1) -> None:
        self.cost = cost

    def learn(self, X: sparse.csr_array, marks: Marks) -> None:
        X = X.astype(np.float64)
        self.coef_ = np.zeros((marks.shape[1], X.shape[1]), np.float32)
        self.intercept_ = np.where(marks.all(axis=0), 1.0, -1.0)
        for at in np.flatnonzero(marks.any(axis=0) & ~marks.all(axis=0)):
            machine = LinearSVC(C=self.cost, tol=0.01, random_state=0).fit(X, marks[:, at])
            self.coef_[at], self.intercept_[at] = machine.coef_[0], machine.intercept_[0]

    def scores(self, X: sparse.csr_array) -> Floats:
        return np.asarray(X @ self.coef_.T + self.intercept_)
