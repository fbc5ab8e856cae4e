"""Linear systems whose matrix is known only as a function."""

from __future__ import annotations

import functools
from collections.abc import Callable

import numpy as np

from proxdsl.runtime.calls.arrays import Array, namespace, to_host

_LARGEST_DENSE = 3000
_PROBES_AT_ONCE = 256  # bounds the memory of what `apply` computes on the way
_SINGULAR_PIVOT = 1e-13  # relative to its diagonal entry


class System:
    """Solves with a symmetric positive semi-definite matrix, in double precision.

    `factor` is the lower Cholesky factor, on the host: in LAPACK's band storage if `banded`, else a full
    matrix. It is None where the system is too large for that and conjugate gradients solve it.
    """

    def __init__(
        self, apply: Callable[[Array], Array], size: int, bandwidth: int | None, like: Array
    ) -> None:
        self._apply, self._xp = apply, namespace(like)
        self._epsilon = float(np.finfo(like.dtype).eps)
        self.size = size = int(size)
        self.banded = bandwidth is not None
        self.factor: Array = None
        if bandwidth is not None:
            width = min(int(bandwidth), size - 1)
            # Columns further apart than this share no row, so one comb of them is probed at once.
            responses = self._responses(min(2 * width + 1, size))
            columns = np.arange(size)
            rows = columns + np.arange(width + 1)[:, None]
            band = np.where(rows < size, responses[columns % len(responses), np.minimum(rows, size - 1)], 0)
            self.factor = self._cholesky(band, (np.zeros(size, int), columns))
        elif size <= _LARGEST_DENSE:
            self.factor = self._cholesky(self._responses(size), np.diag_indices(size))

    def solve(self, b: Array) -> Array:
        rows = b.reshape(-1, self.size).astype(np.float64)
        if self.factor is None:
            x = self._conjugate_gradients(rows)
        elif self._xp is not np and self.size <= _LARGEST_DENSE:
            x = rows @ self._inverse_factor.T @ self._inverse_factor
        else:  # substitution is serial, so the host does it faster than a GPU would
            from scipy.linalg import cho_solve, cho_solve_banded

            substitute = cho_solve_banded if self.banded else cho_solve
            x = self._xp.asarray(substitute((self.factor, True), to_host(rows).T, check_finite=False).T)
        return x.astype(b.dtype, copy=False).reshape(b.shape)

    @functools.cached_property
    def _inverse_factor(self) -> Array:
        """With it a GPU solves by two matrix products."""
        from scipy.linalg import lapack

        if self.banded:
            return self._xp.asarray(lapack.dtbtrs(self.factor, np.eye(self.size), uplo="L")[0])
        return self._xp.asarray(lapack.dtrtri(self.factor, lower=True)[0])

    def _responses(self, period: int) -> np.ndarray:
        """The matrix applied to each comb of ones that are `period` apart."""
        xp = self._xp
        teeth, responses = xp.arange(self.size) % period, np.empty((period, self.size))
        for first in range(0, period, _PROBES_AT_ONCE):
            last = min(first + _PROBES_AT_ONCE, period)
            responses[first:last] = to_host(
                self._apply((teeth == xp.arange(first, last)[:, None]).astype(np.float64))
            )
        return responses

    def _cholesky(self, matrix: np.ndarray, diagonal: tuple[np.ndarray, ...]) -> np.ndarray:
        """The factor, after adding the smallest ridge that makes the matrix definite."""
        from scipy.linalg import lapack

        factorise = lapack.dpbtrf if self.banded else lapack.dpotrf
        entries = matrix[diagonal]
        # An unknown that no equation mentions gets one of its own, which keeps it near zero.
        entries = np.where(entries > 0, entries, entries.max() if entries.max() > 0 else 1.0)
        ridge = 0.0
        while ridge < 1 and np.isfinite(matrix).all():
            matrix[diagonal] = entries * (1 + ridge)
            factor, failed = factorise(matrix, lower=True)
            if not failed and (factor[diagonal] ** 2 > _SINGULAR_PIVOT * entries).all():
                return factor
            ridge = max(10 * ridge, 4 * self._epsilon, 10 * _SINGULAR_PIVOT)
        return np.full_like(matrix, np.nan)  # the iteration then reports that it diverged

    def _conjugate_gradients(self, b: Array) -> Array:
        xp = self._xp

        def dot(u: Array, v: Array) -> Array:
            return (u * v).sum(axis=-1, keepdims=True)

        x, residual, direction = xp.zeros_like(b), b, b
        energy = dot(b, b)
        target = max(self._epsilon, 1e-14) ** 2 * energy
        best, least = x + 0 * energy, energy  # NaN in b stays NaN
        for _ in range(2 * self.size):
            # On a singular matrix the residual stalls at rounding level and then grows without bound.
            active = (least > target) & (energy < 1e12 * least)
            if not active.any():
                break
            image = self._apply(direction)
            curvature = dot(direction, image)
            active &= curvature > 0
            step = xp.where(active, energy / xp.where(active, curvature, 1), 0)
            x, residual = x + step * direction, residual - step * image
            previous, energy = energy, xp.where(active, dot(residual, residual), xp.inf)
            best, least = xp.where(energy < least, x, best), xp.minimum(energy, least)
            direction = residual + xp.where(active, energy, 0) / xp.where(active, previous, 1) * direction
        return best
