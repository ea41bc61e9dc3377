"""Classes as paths, and how alike two sets of them are (Wang, Zhou and He)."""

from collections.abc import Iterable, Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from classifier.vectors import Floats

Classes = tuple[str, ...]


def lineage(path: str) -> list[str]:
    """`a`, `a/b` and `a/b/c` for `a/b/c`."""
    return list(accumulate(path.split("/"), "{}/{}".format))


def with_ancestors(paths: Iterable[str]) -> set[str]:
    return {ancestor for path in paths for ancestor in lineage(path)}


def most_specific(paths: Sequence[str]) -> Classes:
    """The paths that no other implies, in their order."""
    implied = {ancestor for path in paths for ancestor in lineage(path)[:-1]}
    return tuple(path for path in dict.fromkeys(paths) if path not in implied)


def marked(sets: Sequence[Iterable[str]], names: Sequence[str]) -> NDArray[np.bool_]:
    """Which of the names each set has."""
    columns = {name: at for at, name in enumerate(names)}
    marks = np.zeros((len(sets), len(names)), bool)
    for row, classes in enumerate(sets):
        marks[row, [columns[name] for name in classes if name in columns]] = True
    return marks


def dissimilarity(
    ones: Sequence[Classes], others: Sequence[Classes], documents: Sequence[Classes]
) -> Floats:
    """E for each pair: of the documents that either set covers, the share that only one does.

    A set covers a document that has all its classes, or classes below them.
    """
    closed = [list(map(with_ancestors, sets)) for sets in (ones, others, documents)]
    names = sorted({name for sets in closed for classes in sets for name in classes})
    one, other, given = (marked(sets, names).astype(np.float32) for sets in closed)
    kinds, counts = np.unique(given, axis=0, return_counts=True)
    first, second = ((sets @ (1 - kinds).T == 0).astype(np.float32) for sets in (one, other))
    both = (first * counts.astype(np.float32)) @ second.T
    either = (first @ counts)[:, None] + second @ counts - both
    equal = one @ (1 - other).T + (1 - one) @ other.T == 0
    return np.where(equal, 0, 1 - both / np.maximum(either, 1)).astype(np.float32)
