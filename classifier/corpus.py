"""Labelled documents, and how they are divided into parts to learn from and parts to test on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.model_selection import GroupKFold

from classifier.hierarchy import Classes, marked
from classifier.methods.scorer import stratified_folds
from classifier.texts import MethodError, Text
from classifier.vectors import Rows

_FOLDS, _MAX_GROUP_FOLDS = 5, 10
# Time and memory grow with documents times classes.
MAX_CLASSES = 500


@dataclass(frozen=True)
class Corpus:
    documents: Sequence[Text] | sparse.csr_array
    """Texts, or the vectors of an SVMlight file."""
    classes: Sequence[Classes]
    tested: Sequence[bool] | None = None
    """The corpus's own split."""
    groups: Sequence[str] | None = None
    numbers: Sequence[int] = ()
    """What an SVMlight file calls each column."""


@dataclass(frozen=True)
class Division:
    name: str
    parts: list[tuple[Rows, Rows]]
    """The rows to learn from, and those to test on."""


def divide(corpus: Corpus, folds: int | None = None) -> Division:
    """Into `folds` if that is given; else by the corpus's split, by its groups, or into five."""
    if len({frozenset(classes) for classes in corpus.classes}) < 2:
        raise MethodError(
            'There are no two classes to tell apart; give the documents "labels", subfolders or'
            " subtopics."
        )
    names = sorted(set().union(*corpus.classes))
    if len(names) > MAX_CLASSES:
        raise MethodError(
            f"There are {len(names):,} classes; merge them to {MAX_CLASSES} or fewer."
        )
    rows = np.arange(len(corpus.classes))
    if folds is None and corpus.tested is not None:
        tested = np.array(corpus.tested)
        if tested.all() or not tested.any():
            part = "training" if tested.all() else "test"
            raise MethodError(f"The split has no {part} part; add one, or give --folds.")
        if not any(corpus.classes[at] for at in rows[tested]):
            raise MethodError("No test document has a label; label them, or give --folds.")
        return Division("its own split", [(rows[~tested], rows[tested])])
    if folds is None and (groups := len(set(corpus.groups or ()))) > 1:
        splitter = GroupKFold(min(groups, _MAX_GROUP_FOLDS))
        parts = list(splitter.split(rows, groups=corpus.groups))
        return Division(f"{len(parts)} folds by group", parts)
    numbers = stratified_folds(marked(corpus.classes, names), folds or _FOLDS)
    if len(set(numbers)) < 2:
        raise MethodError("There are too few documents to leave any out; add more.")
    parts = [(rows[numbers != fold], rows[numbers == fold]) for fold in np.unique(numbers)]
    return Division(f"{len(parts)} folds", parts)
