"""Least squares on class indicators. It gives Fisher's direction, with the scatter shrunk."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from classifier.vectors import Floats

_MAX_STEPS = 50
_TOLERANCE = 1e-2


def ridge(
    X: sparse.csr_array,
    targets: Floats,
    shrinkage: float,
    centre: Callable[[Floats], Floats] = np.asarray,
) -> Floats:
    """A direction for each column of targets, by conjugate gradients: linear in the size of X.

    scikit-learn's iterative solvers take one column at a time, which is several times slower.
    """
    residual = centre(targets.astype(np.float32))
    solution, heading = np.zeros_like(residual), residual
    error = initial = (residual**2).sum(axis=0)
    for _ in range(_MAX_STEPS):
        if (error <= _TOLERANCE**2 * initial).all():
            break
        image = centre(X @ (X.T @ heading)) + shrinkage * heading
        # The textbook divides `error`. That is equal, until a solved column's rounding explodes it.
        step = (residual * heading).sum(axis=0) / np.maximum((heading * image).sum(axis=0), 1e-30)
        solution, residual = solution + step * heading, residual - step * image
        error, before = (residual**2).sum(axis=0), error
        heading = centre(residual + error / np.maximum(before, 1e-30) * heading)
    return np.asarray(X.T @ solution)
