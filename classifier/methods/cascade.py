"""A cascade of Fisher's discriminants, each for the documents that those before it left open."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from classifier.methods.ridge import ridge
from classifier.methods.scorer import Marks, Scorer, stratified_folds
from classifier.vectors import Floats

_FOLDS = 3


@dataclass(frozen=True)
class Stage:
    """Decides what projects above `upper` or below `lower`. In the last stage they are equal."""

    direction: Floats
    offset: float
    lower: float
    upper: float


class FisherCascade(Scorer):
    """A cascade for each class. `tolerance` is the errors allowed past a cut-off, as a share of
    the rarer side's examples.
    """

    def __init__(self, depth: int = 3, tolerance: float = 0.02, shrinkage: float = 1) -> None:
        self.depth, self.tolerance, self.shrinkage = depth, tolerance, shrinkage

    def learn(self, X: sparse.csr_array, marks: Marks) -> None:
        self.cascades_ = [self._cascade(X, members) for members in marks.T]

    def scores(self, X: sparse.csr_array) -> Floats:
        return np.column_stack([walk(stages, X) for stages in self.cascades_])

    def _cascade(self, X: sparse.csr_array, members: Marks) -> list[Stage]:
        if members.all() or not members.any():
            return [Stage(np.zeros(X.shape[1], np.float32), 1 if members.all() else -1, 0, 0)]
        stages: list[Stage] = []
        last, errors_to_beat = None, len(members)
        while True:
            direction, offset, left_out = self._direction(X, members)
            threshold = _best_threshold(left_out, members)
            wrong = (left_out > threshold) != members
            # A direction from the few hard examples is often worse than the one from all.
            if last and wrong.sum() >= errors_to_beat:
                return [*stages[:-1], last]
            last = Stage(direction, offset, threshold, threshold)
            spared = int(self.tolerance * _rarer(members))
            lower = min(threshold, np.sort(left_out[members])[spared])
            upper = max(threshold, np.sort(left_out[~members])[-1 - spared])
            undecided = (lower <= left_out) & (left_out <= upper)
            if len(stages) + 1 == self.depth or _rarer(members[undecided]) < _FOLDS:
                return [*stages, last]
            stages.append(replace(last, lower=lower, upper=upper))
            X, members, errors_to_beat = X[undecided], members[undecided], wrong[undecided].sum()

    def _direction(self, X: sparse.csr_array, members: Marks) -> tuple[Floats, float, Floats]:
        """Fisher's direction and offset, and where each example falls when its fold is left out."""
        # The last model sees everything, and stands in where there is too little to leave out.
        enough = _rarer(members) >= _FOLDS
        folds = stratified_folds(members[:, None], _FOLDS) if enough else np.full(len(members), -1)
        seen = (folds[:, None] != np.arange(_FOLDS + 1)).astype(np.float32)

        def mean(values: Floats) -> Floats:
            return np.asarray((values * seen).sum(axis=0) / seen.sum(axis=0))

        targets = np.where(members, 1.0, -1.0)[:, None]
        directions = ridge(X, targets, self.shrinkage, lambda part: seen * (part - mean(part)))
        projections = X @ directions
        offsets = mean(targets - projections)
        left_out = (projections + offsets)[np.arange(len(folds)), folds]
        return directions[:, -1].copy(), float(offsets[-1]), left_out


def walk(stages: list[Stage], X: sparse.csr_array) -> Floats:
    """Positive for members, and the further from 0 the earlier and the more clearly decided."""
    scores = np.zeros(X.shape[0])
    for stage in reversed(stages):
        projections = X @ stage.direction + stage.offset
        half = (stage.upper - stage.lower) / 2
        margins = projections - (stage.lower + half)
        scores = np.where(np.abs(margins) > half, margins, np.clip(scores, -half, half))
    return scores


def _rarer(members: Marks) -> int:
    return int(min(members.sum(), (~members).sum()))


def _best_threshold(projections: Floats, members: Marks) -> float:
    """Midway between the two neighbours where a cut makes the fewest errors."""
    order = np.argsort(projections)
    at = np.cumsum(np.where(members[order], 1, -1))[:-1].argmin()
    return float(projections[order[at : at + 2]].mean())
