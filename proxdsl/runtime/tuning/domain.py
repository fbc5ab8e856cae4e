"""Where the free params are looked for. A point holds their logarithms."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from proxdsl.runtime import sums
from proxdsl.runtime.instance import Instance
from proxdsl.runtime.risks import believed_noise, mixes_entries

QUIETEST = 1e-4  # noise below this part of y's spread counts as none
_BESIDE_OUTLIERS = 0.03  # the least part that is assumed where there are some, which leave errors too
_ASSUMED_NOISE = 0.3  # of y's spread, if unknown: large weights solve sooner and have more slope
_MOST_NOISE = 0.45  # of its contrast
_FROM_ABOVE = 3  # on a wide matrix, a run reaches its weights sooner by way of larger ones
_REACH = math.log(1e6)  # of the search, to either side of the natural size
_MEANT = math.log(10)  # a smaller factor in a weight, as in lam / B, is not divided out
_BELIEVED = math.log(100)  # how far from the natural size a default may put the start


def clipped(value: float, low: float, high: float) -> float:
    """For a few numbers, NumPy's own takes longer than a pass over a small picture."""
    return min(max(value, low), high)


@dataclass(frozen=True)
class Domain:
    names: tuple[str, ...]
    fixed: Mapping[str, Any]
    ranges: tuple[tuple[float, float], ...]  # as declared
    low: np.ndarray
    high: np.ndarray
    start: np.ndarray
    level: float  # of the noise, or a stand-in where that is unknown or zero
    least_level: float  # noise below this counts as none

    def params(self, point: np.ndarray) -> dict[str, Any]:
        """Every param and choice. A point on a declared bound gives that bound exactly."""
        values = {}
        for name, at, bounds in zip(self.names, point.tolist(), self.ranges, strict=True):
            value = math.exp(at)
            values[name] = next((bound for bound in bounds if math.isclose(bound, value)), value)
        return {**self.fixed, **values}

    def clip(self, point: np.ndarray) -> np.ndarray:
        return np.array(list(map(clipped, point.tolist(), self.low.tolist(), self.high.tolist())))


def spread_of(instance: Instance) -> float:
    """The standard deviation of the measurements, or their size if they are constant."""
    y, seen, parts = instance.base[instance.generated.y_slot], instance.seen, 1 + instance.is_complex
    origin = float(instance.y.flat[0 if instance.observed is None else instance.observed.argmax()].real)
    moments = instance.backend.totals(sums.moments, (1.0 if seen is None else seen, origin, y), y.ndim)
    mean, square = moments / (parts * instance.count)
    return math.sqrt(parts * max(square - mean**2, 0)) or abs(origin) or 1.0


def _contrast(instance: Instance) -> float:
    """The rms of what no constant signal explains."""
    y, backend = instance.base[instance.generated.y_slot], instance.backend
    flat = instance.measure({name: zeros + 1 for name, zeros in instance.causes().items()})
    flat = flat if instance.seen is None else flat * instance.seen
    rest = y - flat * float(backend.dots(flat, y, y.ndim) / max(backend.dots(flat, flat, y.ndim), 1e-300))
    return math.sqrt(backend.dots(rest, rest, y.ndim) / instance.count)


def _assumed_noise(instance: Instance, spread: float) -> float:
    """An operator that mixes entries turns a pedestal into spread. Weights to match that would flatten the signal."""
    most = _MOST_NOISE * _contrast(instance) if mixes_entries(instance) else math.inf
    return min(_ASSUMED_NOISE * spread, most)


def _mean_gain(instance: Instance) -> float:
    """The rms length of the operator's columns."""
    columns = sum(math.prod(instance.shapes[f"output {name}"]) for name in instance.model["truth"])
    return math.sqrt(instance.normal.trace / columns)


def _natural_size(entry: Mapping[str, Any], level: float, gain: float) -> float:
    """A weight on a norm does best near 0.7 of the force that the noise puts on one unknown.

    One on a smooth penalty is held against the misfit's curvature.
    """
    degree = entry["degree"]
    if degree == 0 and entry["weighs_smooth"]:
        return gain**2
    return 0.7 * level * gain if degree == 1 else float(level**degree)


def domain_of(instance: Instance, fixed: Mapping[str, Any], start: Mapping[str, Any]) -> Domain:
    """The params that are not `fixed`. They begin at `start`, else at their default or natural size."""
    spread, gain = spread_of(instance), _mean_gain(instance) or 1.0
    noise = believed_noise(instance)
    quietest = _BESIDE_OUTLIERS if noise and noise.outliers else QUIETEST
    level = max(noise.sigma if noise else _assumed_noise(instance, spread), quietest * spread)
    gain *= _FROM_ABOVE if (instance.is_wide if noise else instance.is_wide_regression) else 1
    entries = {name: entry for name, entry in instance.model["params"].items() if name not in fixed}
    ranges = tuple((entry["low"], entry["high"] or math.inf) for entry in entries.values())
    rows, factors = [], instance.base.evaluate("factors")
    for (name, entry), (least, most) in zip(entries.items(), ranges, strict=True):
        size = _natural_size(entry, level, gain) * instance.y.size ** entry["extent"]
        factor = float(factors.get(name, 1))
        is_telling = 0 < factor < math.inf and abs(math.log(factor)) > _MEANT
        natural = math.log(clipped(size / factor if is_telling else size, least, most))
        low = math.log(least) if least else natural - _REACH
        high = math.log(most) if most < math.inf else natural + _REACH
        default = math.log(entry["default"]) if entry["default"] else natural
        believed = clipped(default, natural - _BELIEVED, natural + _BELIEVED)
        rows.append((low, high, math.log(start[name]) if name in start else believed))
    lows, highs, first = np.reshape(rows, (-1, 3)).T
    return Domain(
        tuple(entries), fixed, ranges, lows, highs, np.clip(first, lows, highs), level, QUIETEST * spread
    )
