"""The operator after its adjoint, ΦΦᴴ, and the structure that its action on a few arrays shows."""

from __future__ import annotations

import math
import weakref
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from proxdsl.runtime import calls
from proxdsl.runtime.calls.arrays import Array, as_complex, as_real, to_host
from proxdsl.runtime.calls.transforms import transform
from proxdsl.runtime.routines import repeatable

if TYPE_CHECKING:
    from proxdsl.runtime.instance import Instance

_ROUNDING = 300  # in units of the last place
_SIGNS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], 1).view(np.int8) * 2 - 1  # of each octet


def random_signs(size: int, magnitude: np.floating, *seed: int) -> np.ndarray:
    """Plus or minus the magnitude, in its precision."""
    octets = np.random.PCG64(seed).random_raw(size // 64 + 1).view(np.uint8)
    return (magnitude * _SIGNS).take(octets, 0).ravel()[:size]


class Normal:
    """It acts on the observed entries of arrays that are laid out like y, with one leading axis."""

    def __init__(self, instance: Instance) -> None:
        self.instance = weakref.proxy(instance)  # a cycle would delay freeing its arrays
        self.layout = instance.base[instance.generated.y_slot].shape
        self._axes = tuple(range(-len(instance.shape), 0))
        self._rounding = _ROUNDING * float(np.finfo(instance.inputs.dtype).eps)
        self._known_power = instance.base.evaluate("power").get("power")  # that of a periodic blur
        self._known_gain = instance.base.evaluate("gain").get("gain")  # that of a scaled identity

    def _unmasked(self, vectors: Array) -> Array:
        space = self.instance.base.fork("normal", D=len(vectors))
        space.give("vector", vectors)
        return space.backend.copy(space.read("normal")["normal"])

    def _masked(self, vectors: Array) -> Array:
        return vectors if self.instance.seen is None else self.instance.seen * vectors

    def __call__(self, vectors: Array) -> Array:
        return self._masked(self._unmasked(self._masked(vectors)))

    @cached_property
    def _trial(self) -> tuple[Array, Array]:
        """Random signs, and the response to them."""
        signs = random_signs(math.prod(self.layout), self.instance.inputs.dtype.type(1), 0)
        signs = self._masked(self.instance.base.real(signs.reshape(1, *self.layout)))
        return signs, self._masked(self._unmasked(signs))

    def _peak(self, values: Array) -> float:
        low, high = self.instance.backend.extremes(values)
        return max(-low, high)

    @cached_property
    def _slack(self) -> float:
        return self._rounding * self._peak(self._trial[1])

    def _responds_with(self, response: Array) -> bool:
        return self._peak(response - self._trial[1]) <= self._slack

    @cached_property
    def trace(self) -> float:
        """An estimate, which is exact if the operator is diagonal or a periodic blur."""
        if self._known_gain is not None:
            return float(self._known_gain) * self.instance.count
        if self._known_power is not None:
            return self.spectral_mean(self._known_power) * self.instance.count
        signs, response = self._trial
        return max(float(self.instance.backend.dots(signs, response, signs.ndim)), 0) / (
            1 + self.instance.is_complex
        )

    def diagonal(self) -> Array | None:
        """The diagonal, as one number if it is constant. None if there are other entries."""
        if self._known_gain is not None:
            return self.instance.base.real(self._known_gain)
        if (power := self._known_power) is not None and float(power.min()) < 0.999 * float(power.max()):
            return None
        signs, response = self._trial
        mean = self.instance.base.real(self.trace / self.instance.count)
        if self._responds_with(mean * signs):
            return mean
        if float((signs * response).min()) < -self._slack:  # a quick way to rule it out
            return None
        entries = self(self.instance.backend.xp.ones_like(signs))[0]
        return entries if self._responds_with(entries * signs) else None

    def filter(self, gain: Array, basis: str) -> Callable[[Array], Array]:
        """A complex array is filtered part by part, which suits the real kernels that a model can have."""
        axes, shape = self._axes, self.instance.shape
        # The gains are often alike for all channels, up to rounding that a weight's floor magnifies.
        if len(axes) > 2 and (abs(gain - gain[..., :1]) <= 10 * self._rounding * abs(gain)).all():
            axes, kept = axes[:-1], shape[-2] // 2 + 1 if basis == "fourier" else None
            gain = gain[..., :kept, :1].copy()
        apply = repeatable(self.instance.backend, calls.filtered, gain, axes, basis)
        if not self.instance.is_complex:
            return apply
        return lambda vectors: as_real(apply(vectors[..., ::2]) + 1j * apply(vectors[..., 1::2]))

    def _echo(self, impulse: Array) -> Array:
        instance = self.instance
        return as_complex(self._unmasked(instance.like_y(impulse)[None])[0], instance.is_complex).real

    @cached_property
    def power(self) -> Array:
        """The squared transfer function of a blur, from its response at the centre, as a half spectrum."""
        if self._known_power is not None:
            return self._known_power
        impulse = self.instance.backend.xp.zeros(self.instance.shape, self.instance.inputs.dtype)
        impulse[tuple(size // 2 for size in impulse.shape)] = 1
        return abs(transform("rfftn", self._echo(impulse), self._axes))

    def spectral_mean(self, half: Array) -> float:
        """Over all frequencies. Along the last axis, most entries of a half spectrum stand for two."""
        size, columns = (
            self.instance.shape[-1],
            to_host(half.reshape(-1, half.shape[-1]).mean(0, dtype=float)),
        )
        return float(np.where(2 * np.arange(len(columns)) % size == 0, columns, 2 * columns).sum()) / size

    def spectrum(self, basis: str) -> Array | None:
        """The eigenvalues as `filter` takes them, if this basis diagonalises it."""
        if not self.layout or self.instance.count < math.prod(self.instance.shape):
            return None
        if basis == "fourier" and self._known_power is not None:
            return self._known_power
        if basis == "fourier":
            gains = self.power
        else:
            impulse = calls.impulse(self.instance.shape, self._axes, basis, self.instance.base["like"])
            gains = calls.gains(self._echo(impulse), self._axes, basis)
        return gains if self._responds_with(self.filter(gains, basis)(self._trial[0])) else None
