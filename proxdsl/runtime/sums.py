"""Products that keep clear of BLAS's threads, which would go on spinning on the cores that the kernels need."""

from __future__ import annotations

import math

import numpy as np

from proxdsl.runtime.calls.arrays import Array, namespace, to_host

_BLOCK = 1024  # entries that are summed in their own precision
_UNTHREADED = 2**18  # the multiplications in a matrix product up to which OpenBLAS keeps to one thread


def dots(a: Array, b: Array, rank: int) -> np.ndarray:
    """Over the last `rank` axes, on the host in double precision. The other axes broadcast."""
    xp, size = namespace(a), math.prod(a.shape[a.ndim - rank :])
    a, b = (array.reshape(*array.shape[: array.ndim - rank], size) for array in (a, b))
    whole = size - size % _BLOCK
    sums = (
        xp.einsum("...i,...i->...", a[..., whole:], b[..., whole:]).astype(np.float64) if whole < size else 0
    )
    if whole:
        blocks = (array[..., :whole].reshape(*array.shape[:-1], -1, _BLOCK) for array in (a, b))
        sums = sums + xp.einsum("...i,...i->...", *blocks).sum(-1, dtype=np.float64)
    return to_host(sums)


def times(rows: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """rows @ matrix, a few rows at a time."""
    few = max(_UNTHREADED // matrix.size, 1)
    out, whole = np.empty((len(rows), matrix.shape[1]), np.result_type(rows, matrix)), len(rows) // few * few
    np.matmul(rows[:whole].reshape(-1, few, len(matrix)), matrix, out[:whole].reshape(-1, few, out.shape[1]))
    np.matmul(rows[whole:], matrix, out[whole:])
    return out
