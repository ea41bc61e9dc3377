"""How well documents were sorted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.metrics import precision_recall_curve

from classifier.hierarchy import Classes, marked
from classifier.sorter import Filing

HIGH_PRECISION = 0.95


@dataclass(frozen=True)
class ClassFigures:
    name: str
    documents: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Figures:
    micro_precision: float
    micro_recall: float
    micro_f1: float
    macro_precision: float
    macro_recall: float
    macro_f1: float
    accuracy: float
    """The share of the documents that were given exactly their classes."""
    top_accuracy: float
    """Of those that have a class, the share whose likeliest class is one of theirs."""
    recall_at_95: float
    """The most that any one cut on the probabilities finds, at a precision of 0.95."""
    classes: list[ClassFigures]


def measure(truth: Sequence[Classes], filings: Sequence[Filing]) -> Figures:
    """Over the classes that the test documents have or were given. A parent that is no class of
    any document counts as no answer.
    """
    answers = [filing.classes for filing in filings]
    given = {name for classes in answers for name in classes}
    parents = {
        name for name in given for other in filings[0].scores if other.startswith(name + "/")
    }
    names = sorted(set().union(*truth, given - parents))
    wanted, found = marked(truth, names), marked(answers, names)
    counts = np.array([(wanted & found).sum(axis=0), found.sum(axis=0), wanted.sum(axis=0)])
    each = [_rates(*column) for column in counts.T]
    chances = np.array([[filing.scores.get(name, 0) for name in names] for filing in filings])
    top = wanted[np.arange(len(truth)), chances.argmax(axis=1)]
    precisions, recalls, _ = precision_recall_curve(wanted.ravel(), chances.ravel())
    macro_precision, macro_recall, macro_f1 = np.mean(each, axis=0).tolist()
    exact = [set(one) == set(other) for one, other in zip(truth, answers, strict=True)]
    return Figures(
        *_rates(*counts.sum(axis=1)),
        macro_precision=macro_precision,
        macro_recall=macro_recall,
        macro_f1=macro_f1,
        accuracy=float(np.mean(exact)),
        top_accuracy=float(top[wanted.any(axis=1)].mean()),
        recall_at_95=float(recalls[precisions >= HIGH_PRECISION].max()),
        classes=[
            ClassFigures(name, int(counts[2, at]), *each[at]) for at, name in enumerate(names)
        ],
    )


def _rates(right: int, found: int, wanted: int) -> tuple[float, float, float]:
    precision, recall = right / max(1, found), right / max(1, wanted)
    return float(precision), float(recall), float(2 * right / max(1, found + wanted))
