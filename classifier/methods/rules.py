"""An ordered list of rules from terms to a set of classes (Wang, Zhou and He)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from scipy import sparse
from sklearn.utils import Tags

from classifier.hierarchy import Classes, dissimilarity, with_ancestors
from classifier.methods.mining import MinedRule, mine
from classifier.methods.scorer import Marks, Scorer
from classifier.vectors import Floats, Rows

_MAX_OUTCOMES = 500
# This and the defaults were chosen on the training parts of arXiv and 20 Newsgroups.
_DOCUMENTS_PER_SUPPORT = 2000


@dataclass(frozen=True)
class Entry:
    terms: tuple[int, ...]
    classes: Classes
    confidence: float
    decides: int
    shares: Floats
    """Of the examples that have the terms, the share in each class."""


class RuleList(Scorer):
    """`names` are the classes' paths. With `near_misses` off, E is 0 or 1: ordinary confidence."""

    boundary = 0.5

    def __init__(
        self,
        names: Sequence[str] | None = None,
        near_misses: bool = True,
        support: int | None = None,
        doubt: float = 3,
        least_accuracy: float = 0.05,
    ) -> None:
        self.names, self.near_misses, self.support = names, near_misses, support
        self.doubt, self.least_accuracy = doubt, least_accuracy

    def learn(self, X: sparse.csr_array, marks: Marks) -> None:
        names = self.names or list(map(str, range(marks.shape[1])))
        documents = [tuple(compress(names, row)) for row in marks]
        outcomes, merits = self._outcomes(documents)
        support = self.support or 1 + len(marks) // _DOCUMENTS_PER_SUPPORT
        kept = self._pruned(mine(_presence(X), merits, support, self.doubt), merits)
        self.rules_ = [
            Entry(one.terms, outcomes[one.outcome], one.confidence, count, marks[one.rows].mean(0))
            for one, count in kept
        ]

    def first_matches(self, X: sparse.csr_array) -> Rows:
        """For each document, its rule's place in `rules_`."""
        by_term, first = _presence(X).tocsc(), np.zeros(X.shape[0], np.intp)
        for at, rule in reversed(list(enumerate(self.rules_))):
            first[by_term[:, list(rule.terms)].sum(axis=1) == len(rule.terms)] = at
        return first

    def scores(self, X: sparse.csr_array) -> Floats:
        return np.array([rule.shares for rule in self.rules_])[self.first_matches(X)]

    def _outcomes(self, documents: list[Classes]) -> tuple[list[Classes], Floats]:
        """What a rule may conclude, and 1 - E between each of those and each document's classes."""
        counts = Counter(documents)
        alone = [(name,) for name in sorted(with_ancestors(set().union(*counts)))]
        common = [classes for classes, _ in counts.most_common(_MAX_OUTCOMES)]
        outcomes = list(dict.fromkeys(common + alone))
        kinds = {classes: at for at, classes in enumerate(counts)}
        errors = dissimilarity(list(kinds), outcomes, documents)
        merits = 1 - errors if self.near_misses else (errors == 0).astype(np.float32)
        return outcomes, merits[[kinds[classes] for classes in documents]]

    def _pruned(self, ranked: list[MinedRule], merits: Floats) -> list[tuple[MinedRule, int]]:
        """The rules to keep and how many documents each decides. The last is the default."""
        left = np.ones(len(merits), bool)
        by_default = merits.sum(axis=0, dtype=np.float64)
        kept: list[tuple[MinedRule, int]] = []
        earned, best, length = 0.0, by_default.max(), 0
        for rule in ranked:
            rows = rule.rows[left[rule.rows]]
            merit = merits[rows, rule.outcome].sum()
            if len(rows) and merit >= self.least_accuracy * (len(rows) + self.doubt):
                kept.append((rule, len(rows)))
                left[rows] = False
                earned, by_default = earned + merit, by_default - merits[rows].sum(axis=0)
                if earned + by_default.max() > best + 1e-4:
                    best, length = earned + by_default.max(), len(kept)
        left[:] = True
        for rule, _ in kept[:length]:
            left[rule.rows] = False
        rows = np.flatnonzero(left if left.any() else ~left)
        means = merits[rows].mean(axis=0)
        default = MinedRule((), int(means.argmax()), float(means.max()), rows)
        return [*kept[:length], (default, int(left.sum()))]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        # It sees only whether a term is there, and the checks' points have every coordinate.
        tags.classifier_tags.poor_score = True
        return tags


def _presence(X: sparse.csr_array) -> sparse.csr_array:
    return (X > 0).astype(np.float32)
