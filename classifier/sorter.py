"""Sorts vectors into classes that overlap and nest, by any method."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from classifier.hierarchy import Classes, lineage, marked, most_specific, with_ancestors
from classifier.methods.bayes import ComplementBayes
from classifier.methods.blend import Blend
from classifier.methods.cascade import FisherCascade
from classifier.methods.rules import RuleList
from classifier.methods.scorer import Scorer, compact
from classifier.methods.svm import Svm
from classifier.texts import LearntRule, Method
from classifier.threshold import Threshold
from classifier.vectors import Floats

# Examples without a class form one of their own, which competes like any other.
_OTHER = ""
# Chosen on the training parts of Reuters and 20 Newsgroups, and on half of the alert tasks.
_FITS_AT_ALL = 0.15
_SURE, _NEARLY = 0.55, 0.6

_SCORERS: dict[Method, Callable[[list[str], int | None], Scorer]] = {
    Method.AUTO: lambda names, counts: Blend(counts),
    Method.FISHER_CASCADE: lambda names, counts: FisherCascade(),
    Method.COMPLEMENT_NB: lambda names, counts: ComplementBayes(),
    Method.SVM: lambda names, counts: Svm(),
    Method.RULES: lambda names, counts: RuleList(names),
}


@dataclass(frozen=True)
class Filing:
    classes: Classes
    scores: dict[str, float]
    """The probability of each class and each of their ancestors."""
    rule: LearntRule | None = None


class Sorter:
    """`counts` is as for `Blend`, and `spell` gives a column's term as a reader would write it."""

    def __init__(
        self,
        method: Method,
        X: sparse.csr_array,
        classes: Sequence[Classes],
        counts: int | None = None,
        spell: Callable[[int], str] = str,
    ) -> None:
        classes = [most_specific(given) or (_OTHER,) for given in classes]
        self._names = sorted(set().union(*classes))
        self._paths = sorted(with_ancestors(self._names) - {_OTHER})
        self._under = marked(list(map(lineage, self._names)), self._paths)
        X, marks = compact(X), marked(classes, self._names)
        self.rules: list[LearntRule] = []
        self._scorer = _SCORERS[method](self._names, counts) if not marks.all() else None
        if self._scorer is None:
            return
        self._scorer.learn(X, marks)
        if isinstance(self._scorer, RuleList):
            self.rules = [
                LearntRule(
                    tuple(map(spell, one.terms)), _named(one.classes), one.confidence, one.decides
                )
                for one in self._scorer.rules_
            ]
        else:
            self._threshold = Threshold(self._scorer, X, marks)

    def sort(self, X: sparse.csr_array) -> list[Filing]:
        X = compact(X)
        if self._scorer is None:
            return [Filing(_named(self._names), dict.fromkeys(self._paths, 1.0))] * int(X.shape[0])
        if isinstance(self._scorer, RuleList):
            rules = [self.rules[at] for at in self._scorer.first_matches(X)]
            rows = zip(rules, self._scorer.scores(X), strict=True)
            return [Filing(rule.classes, self._scores(row), rule) for rule, row in rows]
        chances = self._threshold.probabilities(self._scorer.opinions(X))
        return [
            Filing(choose(self._names, row, self._threshold.cut), self._scores(row))
            for row in chances
        ]

    def _scores(self, chances: Floats) -> dict[str, float]:
        return dict(zip(self._paths, np.minimum(chances @ self._under, 1).tolist(), strict=True))


def choose(names: Sequence[str], chances: Floats, cut: float) -> Classes:
    """Every class that fits. If none clearly does, the best; or its parent, if a sibling is
    nearly as good; or nothing, if even the best is far off.
    """
    best, second, *_ = order = np.argsort(-chances)
    if names[best] == _OTHER or chances[best] < min(_FITS_AT_ALL, 0.5 / len(names)):
        return ()
    if chances[best] < _SURE and _NEARLY * chances[best] <= chances[second] < cut:
        shared = set(lineage(names[best])) & set(lineage(names[second]))
        if shared:
            return (max(shared, key=len),)
    return _named([names[at] for at in order if at == best or chances[at] >= cut])


def _named(classes: Sequence[str]) -> Classes:
    return most_specific([name for name in classes if name != _OTHER])
