"""Whether a dense factorisation is worth its cost, beside gradient steps."""

from __future__ import annotations

from typing import Any

import numpy as np

from proxdsl.runtime.conversion import is_sparse

_ITERATIONS = 2000  # that gradient steps are allowed where all columns are equally long
_ENTRY, _OVERHEAD = 30, 2000  # a sparse entry's cost in dense multiplications, and an iteration's in entries


def _imbalance(matrix: Any) -> float:
    """The longest column over a short one. Iterations grow in proportion."""
    matrix = matrix if isinstance(matrix.data, np.ndarray) else matrix.get()
    squares = np.bincount(matrix.indices, abs(matrix.data).astype(float) ** 2)
    return float(squares.max() / np.quantile(squares[squares > 0], 0.1)) ** 0.5 if squares.any() else 1.0


def is_dear_to_factorise(matrix: Any) -> bool:
    """A sparse matrix is in CSR form."""
    if not is_sparse(matrix):
        return False
    rows, columns = matrix.shape
    iteration = _ENTRY * (matrix.nnz + rows + columns + _OVERHEAD)
    side = min(rows, columns)  # so many products find the entries to factorise
    return bool(side + columns * side**2 / iteration > _ITERATIONS * _imbalance(matrix))
