"""Finds rewrites of one story: texts too unlike to be duplicates, but with the same particulars."""

import numpy as np
from scipy import sparse

# How far two texts' cosine must stand above that of a usual pair from the topic. Chosen on news
# pages from many outlets, where most reports of one event were above it.
_LEAD = 0.3
# Particulars are rare. Commoner terms would make the comparison quadratic, so it leaves them out.
_MAX_DOCUMENTS_PER_TERM = 100
_ROWS_AT_ONCE = 200


def find_rewrites(vectors: sparse.csr_array, usual: float) -> dict[int, int]:
    """For each row that retells an earlier one, that row. Put the best first."""
    spread = np.bincount(vectors.indices, minlength=vectors.shape[1])
    rare = vectors[:, spread <= _MAX_DOCUMENTS_PER_TERM]
    by_term, pairs = rare.T.tocsr(), list[tuple[int, int]]()
    for start in range(0, rare.shape[0], _ROWS_AT_ONCE):
        cosines = (rare[start : start + _ROWS_AT_ONCE] @ by_term).tocoo()
        close = (cosines.data > usual + _LEAD) & (cosines.col < cosines.row + start)
        rows, others = cosines.row[close] + start, cosines.col[close]
        pairs += zip(rows.tolist(), others.tolist(), strict=True)
    retold: dict[int, int] = {}
    for row, other in sorted(pairs):
        # Only a story's first telling gathers others, so that no chain joins two stories.
        if other not in retold:
            retold.setdefault(row, other)
    return retold


def usual_likeness(examples: sparse.csr_array) -> float:
    """How alike different stories get on this subject: an example and its nearest other."""
    cosines = (examples @ examples.T).toarray()
    np.fill_diagonal(cosines, 0)
    return float(np.median(cosines.max(axis=1))) if len(cosines) > 1 else 0.2
