"""Whether a dense factorisation is worth its cost, beside a scheme that only multiplies."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from proxdsl.runtime.calls.system import LARGEST_DENSE
from proxdsl.runtime.conversion import is_sparse

_ITERATIONS = 2000  # that the other scheme is allowed where all columns are equally long
_ENTRY, _OVERHEAD = 30, 2000  # a sparse entry's cost in dense multiplications, and an iteration's in entries


def _imbalance(matrix: Any) -> float:
    """The longest column over a short one. Iterations grow in proportion."""
    matrix = matrix if isinstance(matrix.data, np.ndarray) else matrix.get()
    squares = np.bincount(matrix.indices, abs(matrix.data).astype(float) ** 2)
    return float(squares.max() / np.quantile(squares[squares > 0], 0.1)) ** 0.5 if squares.any() else 1.0


def is_worth_factorising(unknowns: int, matrices: Sequence[Any]) -> bool:
    """Sparse matrices are in CSR form."""
    if unknowns > LARGEST_DENSE:
        return False
    if not (matrices and all(map(is_sparse, matrices))):
        return True
    rows = sum(matrix.shape[0] for matrix in matrices)
    iteration = _ENTRY * (sum(matrix.nnz for matrix in matrices) + rows + unknowns + _OVERHEAD)
    return bool(
        unknowns * min(unknowns, rows) ** 2 < _ITERATIONS * max(map(_imbalance, matrices)) * iteration
    )
