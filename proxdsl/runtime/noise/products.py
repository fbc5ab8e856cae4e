"""A product that keeps clear of BLAS's threads, which would go on spinning on the cores that the kernels need."""

from __future__ import annotations

import numpy as np

_UNTHREADED = 2**18  # the multiplications in a matrix product up to which OpenBLAS keeps to one thread


def times(rows: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """rows @ matrix, a few rows at a time."""
    few = max(_UNTHREADED // matrix.size, 1)
    out, whole = np.empty((len(rows), matrix.shape[1]), np.result_type(rows, matrix)), len(rows) // few * few
    np.matmul(rows[:whole].reshape(-1, few, len(matrix)), matrix, out[:whole].reshape(-1, few, out.shape[1]))
    np.matmul(rows[whole:], matrix, out[whole:])
    return out
