"""Learns where to cut a document's ranking of the classes, from how left-out examples scored."""

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, minimize
from scipy.special import expit, log_expit
from sklearn.base import clone

from classifier.methods.scorer import Marks, Scorer, stratified_folds
from classifier.vectors import Floats

# Many examples can spare more of themselves at a time, and cost more to learn again.
_FOLDS, _FOLDS_OF_MANY, _MANY = 5, 3, 200
# What is believed before any example is left out, and how firmly: the weights of a constant, the
# class's score and its best rival's. Chosen on every other alert task that has subtopics.
_PRIOR, _FIRMNESS = (-2.5, 5.0, -2.0), 2.0
# A stranger's score is at least this share of what the examples themselves score.
_LEAST_GAP = 0.15
_LEAST_WEIGHT = 0.5
# The lowest was chosen on the training part of Reuters.
_LOWEST_CUT, _HIGHEST_CUT, _CLEARANCE = 0.33, 0.6, 0.15


class Threshold:
    """One logistic curve for all classes, so that a class with one example borrows the others'.

    It sees a class's score, the document's best score for any other class, and the class's size.
    So the score that a class needs is a function of the document's own scores.
    """

    def __init__(self, scorer: Scorer, X: sparse.csr_array, marks: Marks) -> None:
        """`scorer` has learnt these rows, which are of two classes or more."""
        left_out, known = _left_out(scorer, X, marks)
        self._sizes = np.log(marks.sum(axis=0) / np.median(marks.sum(axis=0)))
        self._scales = [
            _scale(scores[known], marks[known], own, marks)
            for scores, own in zip(left_out, scorer.opinions(X), strict=True)
        ]
        self._weights = _logistic(self._signs(left_out)[known], marks[known])
        self.cut = _LOWEST_CUT
        """The probability from which a class is given beside the best one."""
        if marks.sum(axis=1).max() == 1:
            # No example has two classes, so a second must stand clear of the usual runner-up.
            runners_up = np.sort(self.probabilities(left_out) * known, axis=1)[:, -2]
            usual = np.quantile(runners_up, 0.97) if known.any() else 1
            self.cut = float(np.clip(usual + _CLEARANCE, _LOWEST_CUT, _HIGHEST_CUT))

    def probabilities(self, opinions: list[Floats]) -> Floats:
        return np.asarray(expit(self._signs(opinions) @ self._weights))

    def _signs(self, opinions: list[Floats]) -> Floats:
        signs = [np.ones(opinions[0].shape)]
        for raw, (origin, unit) in zip(opinions, self._scales, strict=True):
            scores = (raw - origin) / unit
            signs += [scores, _best_rival(scores), scores * self._sizes]
        return np.stack([*signs, signs[0] * self._sizes], axis=-1)


def _left_out(scorer: Scorer, X: sparse.csr_array, marks: Marks) -> tuple[list[Floats], Marks]:
    """Each example's opinions from a model without it, and which classes that model knew."""
    folds = stratified_folds(marks, _FOLDS if len(marks) < _MANY else _FOLDS_OF_MANY)
    opinions = np.zeros((len(scorer.opinions(X[:1])), *marks.shape))
    known = np.zeros_like(marks)
    for fold in np.unique(folds):
        hidden = folds == fold
        # With nothing to tell a class from, its scores would say nothing of the whole model's.
        if marks[~hidden].any(axis=0).sum() > 1:
            model = clone(scorer)
            model.learn(X[~hidden], marks[~hidden])
            opinions[:, hidden], known[hidden] = model.opinions(X[hidden]), marks[~hidden].any(0)
    return list(opinions), known


def _scale(left_out: Floats, members: Marks, own: Floats, marks: Marks) -> tuple[float, float]:
    """The origin and unit at which a class's strangers score 0 and its members 1."""

    def mean(scores: Floats) -> float:
        return float(scores.sum() / max(1, scores.size))

    origin = mean(left_out[~members])
    least = _LEAST_GAP * (mean(own[marks]) - mean(own[~marks]))
    return origin, max(mean(left_out[members]) - origin, least, 1e-6)


def _best_rival(scores: Floats) -> Floats:
    second, first = np.hsplit(np.partition(scores, -2, axis=1)[:, -2:], 2)
    return np.where(scores == first, second, first)


def _logistic(signs: Floats, answers: Marks) -> Floats:
    """Logistic regression. scikit-learn's takes no prior and no bounds, and by bad luck among a
    few examples it would turn the ranking upside down.
    """
    prior = np.pad(_PRIOR, (0, signs.shape[1] - len(_PRIOR)))
    signed = signs * np.where(answers, 1, -1)[:, None]

    def loss(weights: Floats) -> tuple[float, Floats]:
        margins, strain = signed @ weights, weights - prior
        value = _FIRMNESS / 2 * strain @ strain - log_expit(margins).sum()
        return value, _FIRMNESS * strain - expit(-margins) @ signed

    # A higher score can only speak for a class, and a higher rival's only against it.
    lowest, highest = np.full(len(prior), -np.inf), np.full(len(prior), np.inf)
    lowest[1:-1:3], lowest[1], highest[2::3] = 0, _LEAST_WEIGHT, 0
    bounds = Bounds(lowest, highest)
    return np.asarray(minimize(loss, prior, jac=True, bounds=bounds, tol=1e-6).x)
