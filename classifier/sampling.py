"""Chooses what a model is trained on, so that its cost is bounded and its evidence fair."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

import numpy as np
from scipy import sparse

from classifier.texts import Example

MAX_BACKGROUND = 3000
MAX_EXAMPLES = 1000
_LEAST_TERMS = 3
_SAME_EXAMPLE = 0.98

_T = TypeVar("_T")


def evenly(items: Sequence[_T], limit: int) -> list[_T]:
    """At most `limit` of the items, spread over all of them."""
    count = min(len(items), limit)
    return [items[at * len(items) // count] for at in range(count)]


def fair_share(items: Sequence[_T], kind: Callable[[_T], Hashable]) -> list[_T]:
    """The examples to train on: of each kind its last ones, so that no kind crowds out another."""
    seen: Counter[Hashable] = Counter()
    turns = []
    for at in reversed(range(len(items))):
        seen[kind(items[at])] += 1
        turns.append((seen[kind(items[at])], at))
    return [items[at] for at in sorted(at for _, at in sorted(turns)[:MAX_EXAMPLES])]


def telling_rows(vectors: sparse.csr_array, examples: Sequence[Example]) -> list[int]:
    """The examples that say something new. Twins would vouch for each other when held out, and
    blanks would make the topic look like anything at all.
    """
    relevant = np.array([example.relevant for example in examples])
    repeated = np.triu((vectors @ vectors.T).toarray() > _SAME_EXAMPLE, 1)
    fresh = ~(repeated & (relevant[:, None] == relevant)).any(axis=1)
    telling = fresh & (np.diff(vectors.indptr) >= _LEAST_TERMS)
    return np.flatnonzero(telling if (telling & relevant).any() else fresh).tolist()
