"""Solves with ρD + wBᵀB, for a diagonal D and a wide B. One decomposition by B's rows serves every ρ and w."""

from __future__ import annotations

from typing import Any

import numpy as np

from proxdsl.runtime.calls.arrays import Array
from proxdsl.runtime.calls.blas import threads_for

_REFINED_FROM, _WORST_CONDITION = 1e4, 1e11  # rounding grows faster with it than in a full factorisation


class Spectrum:
    """The eigenvectors of B D⁺ Bᵀ, applied to B. Unknowns where D is zero, such as an intercept, are `free`."""

    def __init__(self, diagonal: np.ndarray, B: np.ndarray) -> None:
        self.diagonal, self.free = diagonal, np.flatnonzero(diagonal == 0)
        self.inverse = 1 / np.where(diagonal == 0, np.inf, diagonal)
        B = B[B.any(axis=1)]  # a mask leaves rows of zeros
        if len(self.free) >= len(B):
            raise np.linalg.LinAlgError
        scaled = B * np.sqrt(self.inverse)
        with threads_for(B.size * len(B)):
            values, vectors = np.linalg.eigh(scaled @ scaled.T)
            self.rows = vectors.T @ B
        self.values, self.of_free = values.clip(0), self.rows[:, self.free]
        self.rows *= self.inverse


class Woodbury:
    """The inverse as diag(`diagonal`) + Rᵀ diag(`weights`) R, where R is `rows`. The arrays are in double precision.

    Unless it `is_precise`, `solve` corrects the result by its residual.
    """

    def __init__(self, spectrum: Spectrum, rho: float, weight: float, B: np.ndarray, xp: Any) -> None:
        """It raises LinAlgError where the full matrix must be factorised instead."""
        condition = weight * spectrum.values[-1] / rho
        if not condition < _WORST_CONDITION:
            raise np.linalg.LinAlgError
        gains = weight / (rho + weight * spectrum.values)
        rows, weights = spectrum.rows, -gains / rho
        if len(spectrum.free):  # they are eliminated last, which adds a row for each
            pulls = spectrum.of_free.T * gains
            with threads_for(len(pulls) * rows.size):
                values, vectors = np.linalg.eigh(rho * pulls @ spectrum.of_free)
                if not values[-1] < _WORST_CONDITION * values[0]:
                    raise np.linalg.LinAlgError
                responses = -pulls @ rows
                responses[:, spectrum.free] = np.eye(len(pulls))
                rows, weights = np.vstack([rows, vectors.T @ responses]), np.append(weights, 1 / values)
        self.diagonal, self.rows, self.weights = map(xp.asarray, (spectrum.inverse / rho, rows, weights))
        self.is_precise = condition <= _REFINED_FROM
        if not self.is_precise:
            self._weight, self._D, self._B = weight, xp.asarray(rho * spectrum.diagonal), xp.asarray(B)

    def solve(self, b: Array) -> Array:
        with threads_for(len(b) * self.rows.size):
            x = self._roughly(b)
            if not self.is_precise:
                x += self._roughly(b - self._D * x - self._weight * (x @ self._B.T) @ self._B)
        return x

    def _roughly(self, b: Array) -> Array:
        return self.diagonal * b + (b @ self.rows.T * self.weights) @ self.rows
