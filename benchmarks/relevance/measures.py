"""How good a ranking and a selection are."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import average_precision_score

from benchmarks.tasks import Labelled, quality

Figures = dict[str, float]


def measure(documents: Sequence[Labelled], scores: ArrayLike, kept: ArrayLike | None) -> Figures:
    """Noise is the share of the irrelevant documents ranked above where recall reaches 0.8."""
    wanted, ranks = np.array([bool(one.labels) for one in documents]), np.asarray(scores, float)
    figures = {}
    if wanted.any() and not wanted.all():
        in_order = wanted[np.argsort(-ranks, kind="stable")]
        reach = np.searchsorted(np.cumsum(in_order), np.ceil(0.8 * wanted.sum())) + 1
        figures["AP"] = float(average_precision_score(wanted, ranks))
        figures["noise"] = float((~in_order[:reach]).sum() / (~wanted).sum())
    if kept is not None:
        chosen = [one for one, keep in zip(documents, np.asarray(kept), strict=True) if keep]
        if wanted.any():
            selection = quality(chosen, documents)
            figures |= {"F1": selection.f1, "recall": selection.recall}
        figures["kept"] = len(chosen) / len(documents)
    return figures


def calibration_error(documents: Sequence[Labelled], probabilities: ArrayLike) -> float:
    """How far the probability is from the share that is relevant, averaged over ten bands."""
    stated = np.asarray(probabilities)
    errors = stated - [bool(one.labels) for one in documents]
    bands = np.minimum((stated * 10).astype(int), 9)
    return float(np.abs(np.bincount(bands, errors)).sum() / len(stated))
