"""The weight W of a risk, found from how the operator after its adjoint acts on a few arrays."""

from __future__ import annotations

import math
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from proxdsl.errors import DataError
from proxdsl.runtime import calls
from proxdsl.runtime.calls.arrays import Array, as_complex, as_real, to_host
from proxdsl.runtime.noise import Noise

if TYPE_CHECKING:
    from proxdsl.runtime.instance import Instance

FLOOR = 0.01  # of the largest eigenvalue, for risk="auto"
_LARGEST_DENSE = 4096


@dataclass(frozen=True)
class Metric:
    """`apply` takes arrays laid out like y, with any leading axes. `trace` is tr(WΣ), where it has a formula."""

    kind: str
    apply: Callable[[Array], Array]
    trace: Callable[[Noise], float | None] = lambda noise: None


def _normal(instance: Instance, vectors: Array, masked: bool = True) -> Array:
    seen = instance.seen if masked else None
    result = instance.base.evaluate("normal", vector=vectors if seen is None else seen * vectors)["normal"]
    return result if seen is None else seen * result


def _inverted(eigenvalues: Array, risk: str, instance: Instance) -> Array:
    xp, top = instance.backend.xp, float(eigenvalues.max())
    if risk == "auto":
        return 1 / xp.maximum(eigenvalues, FLOOR * top if top > 0 else 1.0)
    nonzero = eigenvalues > 100 * np.finfo(instance.inputs.dtype).eps * top
    return nonzero / xp.where(nonzero, eigenvalues, 1)


def _diagonal(instance: Instance, weights: Any, kind: str) -> Metric:
    weights = weights if instance.seen is None else weights * instance.seen

    def trace(noise: Noise) -> float:
        each = np.asarray(weights) if np.isscalar(weights) else to_host(weights)
        each = (each[..., ::2] + each[..., 1::2]) / 2 if instance.is_complex and each.ndim else each
        return float(np.mean(each * noise.variance, dtype=np.float64)) * math.prod(instance.shape)

    return Metric(kind, lambda v: weights * v, trace)


def _spectral(instance: Instance, basis: str, risk: str, test: Array, response: Array) -> Metric | None:
    """A complex y is filtered part by part, which suits the real kernels that a model can have."""
    xp, shape, axes = instance.backend.xp, instance.shape, tuple(range(-len(instance.shape), 0))

    def filtered(v: Array, gain: Array) -> Array:
        if not instance.is_complex:
            return calls.filtered(v, gain, axes, basis)
        return as_real(
            calls.filtered(v[..., ::2], gain, axes, basis)
            + 1j * calls.filtered(v[..., 1::2], gain, axes, basis)
        )

    impulse = calls.impulse(shape, axes, basis, instance.base["like"])
    echo = as_complex(_normal(instance, instance.like_y(impulse)[None])[0], instance.is_complex).real
    eigenvalues = calls.gains(echo, axes, basis)
    if not _agree(filtered(test, eigenvalues), response):
        return None
    weights = _inverted(eigenvalues, risk, instance).astype(instance.inputs.dtype)

    def trace(noise: Noise) -> float | None:
        if basis == "dct":
            return (
                float(weights.sum(dtype=float)) * noise.sigma**2
                if noise.correlation is None and np.size(noise.variance) == 1
                else None
            )
        # The spectrum is halved along the last axis, so most of its entries stand for two.
        power = np.broadcast_to(noise.spectrum(shape), shape)[..., : weights.shape[-1]]
        times = np.where(2 * np.arange(weights.shape[-1]) % shape[-1] == 0, 1, 2)
        return float(xp.sum(weights * xp.asarray(power * times))) * noise.sigma**2

    return Metric(risk, lambda v: filtered(v, weights), trace)


def _agree(first: Array, second: Array) -> bool:
    return float(abs(first - second).max()) <= 300 * np.finfo(first.dtype).eps * float(abs(second).max())


def _general(instance: Instance) -> Metric:
    xp, layout = instance.backend.xp, instance.base[instance.generated.y_slot].shape
    size = math.prod(layout)
    seen = xp.arange(size) if instance.seen is None else xp.flatnonzero(instance.seen)

    def embedded(rows: Array) -> Array:
        whole = xp.zeros((len(rows), size), instance.inputs.dtype)
        whole[:, seen] = rows
        return whole.reshape((-1, *layout))

    def product(rows: Array) -> Array:
        return (
            _normal(instance, embedded(rows.reshape(-1, len(seen))))
            .reshape(-1, size)[:, seen]
            .reshape(rows.shape)
        )

    if len(seen) <= _LARGEST_DENSE:
        identity = xp.eye(len(seen))
        values, vectors = xp.linalg.eigh(
            xp.concatenate([product(identity[k : k + 128]) for k in range(0, len(seen), 128)]).astype(float)
        )
        inverse = (vectors * _inverted(values, "projected", instance)) @ vectors.T

        def solve(rows: Array) -> Array:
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

    return Metric(
        "projected", lambda v: embedded(solve(v.reshape(-1, size)[:, seen])).reshape(v.shape), trace
    )


def find_metric(instance: Instance, risk: str) -> Metric:
    instance = weakref.proxy(instance)  # it keeps its metrics, and a cycle would delay freeing its arrays
    predicted = _diagonal(instance, 1.0, "predicted")
    if risk == "predicted" or (risk == "auto" and instance.model["observe"]["has_matrix"]):
        return predicted
    layout = instance.base[instance.generated.y_slot].shape
    test = instance.base.real(np.random.default_rng(0).random((1, *layout), np.float32) - np.float32(0.5))
    response = _normal(instance, test)
    eigenvalues = _normal(instance, instance.backend.xp.ones_like(test))[0]
    if _agree(eigenvalues * test, response):
        return _diagonal(instance, _inverted(eigenvalues, risk, instance).astype(instance.inputs.dtype), risk)
    for basis in ("fourier", "dct") if instance.count == instance.y.size and layout else ():
        if metric := _spectral(instance, basis, risk, test, response):
            return metric
    return predicted if risk == "auto" else _general(instance)


def deblurring_metric(instance: Instance) -> Metric:
    """The weight that a blur would have by default if it wrapped around at the borders."""
    axes, power = tuple(range(-len(instance.shape), 0)), passband(instance)
    weights = instance.base.real(1 / np.maximum(power[..., : power.shape[-1] // 2 + 1], FLOOR))
    return Metric("auto", lambda v: calls.filtered(v, weights, axes, "fourier"))


def mean_gain(instance: Instance) -> float:
    """The rms length of the operator's columns, from one probe."""
    layout = instance.base[instance.generated.y_slot].shape
    probe = instance.base.real(np.random.default_rng(0).integers(2, size=(1, *layout), dtype=np.int8) * 2 - 1)
    trace = float((probe * _normal(instance, probe)).sum(dtype=np.float64)) / (1 + instance.is_complex)
    columns = sum(math.prod(instance.shapes[f"output {name}"]) for name in instance.model["truth"])
    return math.sqrt(max(trace, 0) / columns)


def passband(instance: Instance) -> np.ndarray:
    """The squared transfer function of a blur, from its response at the centre."""
    from scipy import fft

    impulse = np.zeros(instance.shape, instance.inputs.dtype)
    impulse[tuple(size // 2 for size in instance.shape)] = 1
    power = np.abs(fft.fftn(to_host(_normal(instance, instance.base.real(impulse)[None], masked=False)[0])))
    return power / power.max()
