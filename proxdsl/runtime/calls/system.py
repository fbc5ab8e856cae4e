"""Linear systems whose matrix is known only as a function."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from proxdsl.runtime.calls.arrays import Array, namespace, to_host
from proxdsl.runtime.calls.blas import threads_for
from proxdsl.runtime.calls.woodbury import Spectrum, Woodbury

LARGEST_DENSE = 8192
_LARGEST_INVERTED_BAND = 3000
_PROBES_AT_ONCE, _ENTRIES_AT_ONCE = 256, 2**21  # they bound the memory of what `apply` computes on the way
_SINGULAR_PIVOT = 1e-13  # relative to its diagonal entry
# From where decomposing a matrix by its rows pays: if that is done once, and if it is done for all new weights.
_WIDE, _VERY_WIDE, _FEWEST_COLUMNS = 1.5, 4, 256

Terms = list[tuple[float, "Symmetric"]]


class Symmetric:
    """A matrix that is known as a function."""

    def __init__(
        self, apply: Callable[[Array], Array], size: int, bandwidth: int | None, like: Array
    ) -> None:
        self.apply, self._xp, self._size, self._bandwidth = apply, namespace(like), int(size), bandwidth
        self.factors: WeakValueDictionary[tuple[Any, ...], Any] = WeakValueDictionary()  # still in use

    @functools.cached_property
    def entries(self) -> np.ndarray | None:
        """On the host, unless there are too many.

        With a bandwidth they are the lower half in LAPACK's band storage. Of a diagonal matrix without one,
        they are the diagonal.
        """
        size = self._size
        if self._bandwidth is not None:
            width = min(int(self._bandwidth), size - 1)
            # Columns further apart than this share no row, so one comb of them is probed at once.
            responses = self._responses(self.apply, size, min(2 * width + 1, size))
            columns = np.arange(size)
            rows = columns + np.arange(width + 1)[:, None]
            return np.where(rows < size, responses[columns % len(responses), np.minimum(rows, size - 1)], 0)
        if size > LARGEST_DENSE:
            return None
        return self._responses(self.apply, size, size) if self.diagonal is None else self.diagonal

    @functools.cached_property
    def diagonal(self) -> np.ndarray | None:
        """None if there are other entries. Each unknown in a random vector would show one, bar rounding."""
        trial = np.random.default_rng(0).uniform(1, 2, self._size)
        ones, response = to_host(self.apply(self._xp.asarray(np.stack([np.ones(self._size), trial]))))
        return ones if np.allclose(response, ones * trial, rtol=1e-14, atol=0) else None

    def _responses(self, apply: Callable[[Array], Array], length: int, period: int) -> np.ndarray:
        """To each comb of ones that are `period` apart."""
        xp = self._xp
        teeth, responses = xp.arange(length) % period, np.empty((period, self._size))
        count = min(_PROBES_AT_ONCE, _ENTRIES_AT_ONCE // self._size + 1)
        for first in range(0, period, count):
            last = min(first + count, period)
            responses[first:last] = to_host(
                apply((teeth == xp.arange(first, last)[:, None]).astype(np.float64))
            )
        return responses


class Gram(Symmetric):
    """BᵀB, where `adjoint` applies Bᵀ, and B has so many `rows`."""

    def __init__(
        self, apply: Callable[[Array], Array], adjoint: Callable[[Array], Array], rows: int, **options: Any
    ) -> None:
        super().__init__(apply, **options)
        self._adjoint, self._rows = adjoint, int(rows)
        self._spectrum: Spectrum | None = None

    def is_wide(self, ratio: float) -> bool:
        return max(ratio * self._rows, _FEWEST_COLUMNS) <= self._size <= LARGEST_DENSE

    @functools.cached_property
    def root(self) -> np.ndarray:
        return self._responses(self._adjoint, self._rows, self._rows)

    def spectrum(self, diagonal: np.ndarray) -> Spectrum:
        found = self._spectrum
        if found is None or not np.array_equal(found.diagonal, diagonal):
            found = self._spectrum = Spectrum(diagonal, self.root)
        return found


def weighted(*terms: Any) -> Terms:
    """Weights and matrices in turn, as a sum that `System` takes. Only the weights change as steps adapt."""
    return list(zip(map(float, terms[::2]), terms[1::2], strict=True))


class System:
    """Solves with a symmetric positive semi-definite matrix, in double precision.

    `factor` is the lower Cholesky factor, on the host: in LAPACK's band storage if `banded`, else a full
    matrix. It is None where a wide matrix has a shorter way, or the system is so large that conjugate gradients
    solve it.
    """

    def __init__(
        self, matrix: Terms | Callable[[Array], Array], size: int, bandwidth: int | None, like: Array
    ) -> None:
        self._terms = [(1.0, Symmetric(matrix, size, bandwidth, like))] if callable(matrix) else matrix
        self._xp, self._epsilon = namespace(like), float(np.finfo(like.dtype).eps)
        self.size, self.banded = int(size), bandwidth is not None
        (weight, first), *others = self._terms
        # The weights often stay as they were when a param changes.
        if (found := first.factors.get(key := (weight, *others))) is None:
            found = self._by_rows() or (None if first.entries is None else self._cholesky())
        if found is not None:
            first.factors[key] = found
        self.woodbury = found if isinstance(found, Woodbury) else None
        self.factor: Array = None if self.woodbury else found

    def _by_rows(self) -> Woodbury | None:
        wide = [(w, part) for w, part in self._terms if isinstance(part, Gram) and part.is_wide(_WIDE)]
        if len(wide) != 1:
            return None
        (weight, gram), rhos, patterns = wide[0], [], []
        for factor, part in self._terms:
            if part is not gram:
                if part.diagonal is None:
                    return None
                if factor * (top := part.diagonal.max()) > 0:
                    rhos.append(factor * top)
                    patterns.append(part.diagonal / top)
        is_fixed = all(np.array_equal(pattern, patterns[0]) for pattern in patterns)
        if not (rhos and (is_fixed or gram.is_wide(_VERY_WIDE))):
            return None
        pattern = patterns[0] if is_fixed else np.average(patterns, 0, rhos)
        try:
            return Woodbury(gram.spectrum(pattern), sum(rhos), weight, gram.root, self._xp)
        except np.linalg.LinAlgError:
            return None

    def _apply(self, rows: Array) -> Array:
        return sum(weight * part.apply(rows) for weight, part in self._terms)

    def _diagonal(self, matrix: np.ndarray) -> np.ndarray:
        """A view that can be written to."""
        return matrix[0] if self.banded else np.einsum("ii->i", matrix)

    def _entries(self) -> np.ndarray:
        parts: list[tuple[float, Any]] = [(weight, part.entries) for weight, part in self._terms]
        full = [weight * entries for weight, entries in parts if entries.ndim == 2]
        matrix = functools.reduce(operator.iadd, full or [np.zeros((self.size, self.size))])
        self._diagonal(matrix)[...] += sum(weight * entries for weight, entries in parts if entries.ndim == 1)
        return matrix if self.banded else matrix.T  # in LAPACK's order, so that it needs no copy

    def solve(self, b: Array) -> Array:
        rows = b.reshape(-1, self.size).astype(np.float64)
        if self.woodbury:
            x = self.woodbury.solve(rows)
        elif self.factor is None:
            x = self._conjugate_gradients(rows)
        elif self._xp is not np and (not self.banded or self.size <= _LARGEST_INVERTED_BAND):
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

    def _cholesky(self) -> np.ndarray:
        """The factor, after adding the smallest ridge that makes the matrix definite."""
        from scipy.linalg import lapack

        factorise, ridge = lapack.dpbtrf if self.banded else lapack.dpotrf, 0.0
        while ridge < 1:
            diagonal = self._diagonal(matrix := self._entries())
            if not np.isfinite(matrix).all():
                break
            # An unknown that no equation mentions gets one of its own, which keeps it near zero.
            entries = np.where(diagonal > 0, diagonal, diagonal.max() if diagonal.max() > 0 else 1.0)
            diagonal[...] = entries * (1 + ridge)
            with threads_for(len(matrix) ** 2 * self.size / 3):
                factor, failed = factorise(matrix, lower=True, **{} if self.banded else {"overwrite_a": True})
            if not failed and (self._diagonal(factor) ** 2 > _SINGULAR_PIVOT * entries).all():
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
