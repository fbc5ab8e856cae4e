"""The weight W of a risk."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from proxdsl.errors import DataError
from proxdsl.runtime import calls, sums
from proxdsl.runtime.backends import Backend
from proxdsl.runtime.calls.arrays import Array, to_host
from proxdsl.runtime.calls.blas import threads_for
from proxdsl.runtime.noise import Noise

if TYPE_CHECKING:
    from proxdsl.runtime.instance import Instance

FLOOR = 0.01  # of the largest eigenvalue, for risk="auto"
_LARGEST_DENSE = 4096


@dataclass(frozen=True)
class Metric:
    """W is `weights` times `filter`. That takes arrays laid out like y, with any leading axes.

    `trace` is tr(WΣ), where it has a formula.
    """

    kind: str
    backend: Backend
    trace: Callable[[Noise], float | None]
    weights: Array | float = 1.0
    filter: Callable[[Array], Array] | None = None

    def filtered(self, vectors: Array) -> Array:
        return self.filter(vectors) if self.filter else vectors

    def apply(self, vectors: Array) -> Array:
        """It may return its argument."""
        is_one = isinstance(self.weights, float) and self.weights == 1
        return self.filtered(vectors) if is_one else self.weights * self.filtered(vectors)

    def distance(self, a: Array, b: Array) -> float:
        """(a - b)ᴴW(a - b), for arrays with no leading axes."""
        if not self.filter:
            return self.backend.distance(self.weights, a, b)
        difference = self._difference(a, b)
        return float(self.backend.dots(difference, self.apply(difference), a.ndim))

    def squared_force(self, a: Array, b: Array) -> float:
        """|W(a - b)|², for stacks of arrays."""
        pair = (0.0, self.filter(self._difference(a, b))) if self.filter else (a, b)
        return float(self.backend.totals(sums.weighted_change, (self.weights, *pair), a.ndim - 1).sum())

    def _difference(self, a: Array, b: Array) -> Array:
        difference = self.backend.xp.empty(a.shape, a.dtype)
        self.backend.totals(sums.differences, (b, a), a.ndim, [difference])
        return difference


def _inverted(eigenvalues: Array, risk: str, instance: Instance) -> Array:
    xp, top = instance.backend.xp, float(eigenvalues.max())
    if risk == "auto":
        return 1 / xp.maximum(eigenvalues, FLOOR * top if top > 0 else 1.0)
    nonzero = eigenvalues > 100 * np.finfo(instance.inputs.dtype).eps * top
    return nonzero / xp.where(nonzero, eigenvalues, 1)


def _diagonal(instance: Instance, entries: Array, kind: str) -> Metric:
    entries, seen = instance.base.real(entries), instance.seen
    weights = entries if entries.ndim else float(entries)
    if seen is not None:
        weights = seen if not entries.ndim and weights == 1 else weights * seen

    def trace(noise: Noise) -> float:
        if not entries.ndim and np.size(noise.variance) == 1:
            return float(entries) * noise.sigma**2 * instance.count
        each = np.asarray(weights) if isinstance(weights, float) else to_host(weights)
        each = (each[..., ::2] + each[..., 1::2]) / 2 if instance.is_complex and each.ndim else each
        return float(np.mean(each * noise.variance, dtype=np.float64)) * math.prod(instance.shape)

    return Metric(kind, instance.backend, trace, weights)


def _spectral(instance: Instance, eigenvalues: Array, basis: str, risk: str) -> Metric:
    shape, normal = instance.shape, instance.normal
    weights = instance.base.real(_inverted(eigenvalues, risk, instance))

    def trace(noise: Noise) -> float | None:
        if basis == "dct":
            return (
                float(weights.sum(dtype=float)) * noise.sigma**2
                if noise.correlation is None and np.size(noise.variance) == 1
                else None
            )
        power = np.atleast_1d(noise.spectrum(shape))[..., : weights.shape[-1]]
        return normal.spectral_mean(weights * instance.base.real(power)) * math.prod(shape) * noise.sigma**2

    return Metric(risk, instance.backend, trace, filter=normal.filter(weights, basis))


def _general(instance: Instance) -> Metric:
    xp, layout = instance.backend.xp, instance.normal.layout
    size = math.prod(layout)
    seen = xp.arange(size) if instance.seen is None else xp.flatnonzero(instance.seen)

    def embedded(rows: Array) -> Array:
        whole = xp.zeros((len(rows), size), instance.inputs.dtype)
        whole[:, seen] = rows
        return whole.reshape((-1, *layout))

    def product(rows: Array) -> Array:
        return (
            instance.normal(embedded(rows.reshape(-1, len(seen))))
            .reshape(-1, size)[:, seen]
            .reshape(rows.shape)
        )

    if len(seen) <= _LARGEST_DENSE:
        identity = xp.eye(len(seen))
        matrix = xp.concatenate([product(identity[k : k + 128]) for k in range(0, len(seen), 128)])
        with threads_for(len(seen) ** 3):
            values, vectors = xp.linalg.eigh(matrix.astype(float))
            inverse = (vectors * _inverted(values, "projected", instance)) @ vectors.T

        def solve(rows: Array) -> Array:
            with threads_for(len(rows) * inverse.size):
                return rows @ inverse
    else:
        system = calls.System(product, len(seen), None, instance.base["like"])

        def solve(rows: Array) -> Array:
            solution = system.solve(rows)
            if not float(xp.linalg.norm(product(solution) - rows)) <= 1e-3 * float(xp.linalg.norm(rows)):
                raise DataError('The operator is too ill-conditioned for risk="projected". Use risk="auto".')
            return solution

    def trace(noise: Noise) -> float | None:
        if len(seen) > _LARGEST_DENSE or noise.correlation is not None:
            return None
        variance = instance.like_y(xp.asarray(np.broadcast_to(noise.variance, instance.shape))).ravel()[seen]
        return float(xp.diagonal(inverse) @ variance) / (1 + instance.is_complex)

    def inverted(vectors: Array) -> Array:
        return embedded(solve(vectors.reshape(-1, size)[:, seen])).reshape(vectors.shape)

    return Metric("projected", instance.backend, trace, filter=inverted)


def find_metric(instance: Instance, risk: str) -> Metric:
    normal = instance.normal
    instance = normal.instance  # a weak reference, since the instance keeps its metrics
    if risk == "predicted" or (risk == "auto" and instance.model["observe"]["has_matrix"]):
        return _diagonal(instance, 1.0, "predicted")
    if (diagonal := normal.diagonal()) is not None:
        return _diagonal(instance, _inverted(diagonal, risk, instance), risk)
    for basis in ("fourier", "dct"):
        if (spectrum := normal.spectrum(basis)) is not None:
            return _spectral(instance, spectrum, basis, risk)
    return _diagonal(instance, 1.0, "predicted") if risk == "auto" else _general(instance)


def deblurring_metric(instance: Instance) -> Metric:
    """The weight that a blur would have by default if it wrapped around at the borders, with a least value of 1."""
    power = instance.normal.power
    return _spectral(instance, power / power.max(), "fourier", "auto")
