"""Solves with D + BᵀB, for a diagonal D and a wide B, by factorising a matrix with as few rows as B has."""

from __future__ import annotations

from typing import Any

import numpy as np

from proxdsl.runtime.calls.arrays import Array
from proxdsl.runtime.calls.blas import threads_for

_REFINED_FROM, _WORST_CONDITION = 1e4, 1e11  # rounding grows faster with it than in a full factorisation


class Woodbury:
    """Unknowns where D is zero, such as an intercept, are eliminated last. The arrays are in double precision."""

    def __init__(self, diagonal: np.ndarray, B: np.ndarray, xp: Any) -> None:
        """It raises LinAlgError where the full matrix must be factorised instead."""
        from scipy.linalg import solve_triangular

        free = np.flatnonzero(diagonal == 0)
        inverse = 1 / np.where(diagonal == 0, np.inf, diagonal)
        scaled = B * np.sqrt(inverse)
        condition = float(np.einsum("ij,ij->", scaled, scaled))
        if not condition < _WORST_CONDITION or len(free) >= len(B):
            raise np.linalg.LinAlgError
        with threads_for(B.size * len(B)):
            C = solve_triangular(np.linalg.cholesky(scaled @ scaled.T + np.eye(len(B))), B, lower=True)
            of_free = C[:, free]
            schur = of_free.T @ of_free
        if len(free) and not np.linalg.cond(schur) < _WORST_CONDITION:
            raise np.linalg.LinAlgError
        self._refines = condition > _REFINED_FROM
        self._diagonal, self._B, self._inverse, self._C = map(xp.asarray, (diagonal, B, inverse, C))
        self._free, self._of_free, self._on_free = map(xp.asarray, (free, of_free, np.linalg.inv(schur)))

    def solve(self, rows: Array) -> Array:
        with threads_for(len(rows) * self._B.size):
            x = self._roughly(rows)
            if self._refines:
                x += self._roughly(rows - self._diagonal * x - x @ self._B.T @ self._B)
        return x

    def _roughly(self, rows: Array) -> Array:
        C, of_free = self._C, self._of_free
        image = (rows * self._inverse) @ C.T
        free = (rows[:, self._free] - image @ of_free) @ self._on_free
        x = (rows - (image + free @ of_free.T) @ C) * self._inverse
        x[:, self._free] = free
        return x
