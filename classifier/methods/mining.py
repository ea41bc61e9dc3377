"""Finds the sets of terms whose documents agree best on a set of classes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from classifier.vectors import Floats, Rows

_MAX_TERMS = 3
# Only the most promising terms are tried with others, each with its best partner. Trying all sets
# takes hours and mostly finds coincidences.
_SEEDS = 3000


@dataclass(frozen=True)
class MinedRule:
    terms: tuple[int, ...]
    outcome: int
    """A column of the merits."""
    confidence: float
    rows: Rows


def mine(has: sparse.csr_array, merits: Floats, support: int, doubt: float) -> list[MinedRule]:
    """Rules, the most confident first. `merits` says how right each outcome is for each document.

    Confidence is the mean merit, as if `doubt` more documents had matched and been quite wrong.
    """
    by_term = has.tocsc()
    # What holds for most documents is left to the default. Chance words would take all those
    # documents, and make the rare outcome the default.
    merits = merits * (merits.mean(axis=0) <= 0.5)

    def having(term: int) -> Rows:
        return np.asarray(by_term.indices[by_term.indptr[term] : by_term.indptr[term + 1]])

    def grown(rule: MinedRule) -> Iterator[MinedRule]:
        while len(rule.terms) < _MAX_TERMS:
            matched = has[rule.rows]
            counts = np.bincount(matched.indices, minlength=has.shape[1])
            earned = matched.T @ merits[rule.rows, rule.outcome]
            confidences = earned / np.maximum(counts + doubt, 1)
            confidences[(counts < support) | (counts == len(rule.rows))] = 0
            partner = int(confidences.argmax())
            if confidences[partner] <= rule.confidence:
                return
            rows = np.intersect1d(rule.rows, having(partner), assume_unique=True)
            # The narrower set may agree on something more specific.
            sums = merits[rows].sum(axis=0)
            terms, confidence = (*rule.terms, partner), float(sums.max() / (len(rows) + doubt))
            yield (rule := MinedRule(terms, int(sums.argmax()), confidence, rows))

    counts = np.diff(by_term.indptr)
    frequent = np.flatnonzero(counts >= support)
    sums = by_term[:, frequent].T @ merits
    singles = [
        MinedRule(
            (int(term),), int(row.argmax()), row.max() / (counts[term] + doubt), having(int(term))
        )
        for term, row in zip(frequent, sums, strict=True)
    ]
    lift = (sums - counts[frequent, None] * merits.mean(axis=0)).max(axis=1)
    longer = [rule for at in np.argsort(-lift)[:_SEEDS] for rule in grown(singles[at])]
    found = (rule for rule in singles + longer if rule.confidence > 0)
    return sorted(found, key=lambda rule: (-rule.confidence, -len(rule.rows)))
