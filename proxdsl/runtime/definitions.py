"""Tests the users' own functions numerically: each prox against its value, Lipschitz bounds, and jumps."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise, product
from typing import TYPE_CHECKING, Any

import numpy as np

from proxdsl.runtime.generated import Generated
from proxdsl.runtime.specimens import Specimen, specimens

if TYPE_CHECKING:
    from proxdsl.runtime.instance import Instance

_POWERS = 10.0 ** np.arange(-30, 31, 2)
_POSITIONS = np.concatenate([-_POWERS[::-1], _POWERS])  # along a line on which jumps are looked for
_HALVINGS = 52  # down to neighbouring floats


@dataclass(frozen=True)
class Finding:
    subject: str
    passed: bool
    detail: str


def findings(source: Instance | Generated, params: Mapping[str, Any] | None = None) -> list[Finding]:
    """Every test of every function that the user defined. Without data, its arrays are taken as ones."""
    tests = (
        ("prox", "its prox against its value", _prox_fault, "no point that was tried does better"),
        ("prox", "its prox is continuous", _jump, "no jump was found"),
        ("gradient", "its Lipschitz bound", _lipschitz_fault, "the gradient keeps within it"),
    )
    found = []
    with np.errstate(all="ignore"):
        for function, (part, subject, test, success) in product(specimens(source, params or {}), tests):
            if function.has(part):
                fault = test(function)
                found.append(Finding(f"{function.label}: {subject}", fault is None, fault or success))
    return found


def jump(source: Instance | Generated, params: Mapping[str, Any] | None = None) -> str | None:
    """Says which prox has a jump, if one does. Stein's lemma fails for such a model."""
    with np.errstate(all="ignore"):
        for function in specimens(source, params or {}):
            if function.has("prox") and (fault := _jump(function)):
                return f"The prox of {function.label} is not continuous: {fault}."
    return None


def _size(v: np.ndarray) -> float:
    return float(np.abs(v).max())


def _jump(function: Specimen) -> str | None:
    """A formula can jump only where one of its tests flips, so those points are found by bisection."""
    t, noise = function.weight, np.random.default_rng(0).standard_normal((2, function.length))
    for origin, direction in ((0 * noise[0], np.ones(function.length)), (t * noise[0], noise[1])):
        for v, w in _flips(function, origin, direction):
            p, q = function.prox(v, t), function.prox(w, t)
            gap, entry = _size(p - q), np.argmax(np.abs(p - q))
            if gap > 1e-6 * max(_size(v), _size(p)) + 1e-15 * min(t, 1):
                return (
                    f"at t = {t:.3g} it jumps by {gap:.3g} as an entry passes {round(v[entry], 25) + 0:.3g}"
                )
    return None


def _flips(
    function: Specimen, origin: np.ndarray, direction: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Pairs of neighbouring points on a line, between which one of the prox's tests flips."""

    def switches(position: float) -> dict[str, np.ndarray]:
        return function.switches(origin + position * direction, function.weight)

    for (left, before), (right, after) in pairwise((s, switches(s)) for s in _POSITIONS):
        for name in (name for name in before if np.any(before[name] != after[name])):
            low, high = left, right
            for _ in range(_HALVINGS if left * right > 0 else 0):
                middle = math.copysign(math.sqrt(low * high), low)
                low, high = (
                    (low, middle) if np.any(switches(middle)[name] != before[name]) else (middle, high)
                )
            yield origin + low * direction, origin + high * direction


def _prox_fault(function: Specimen) -> str | None:
    rng = np.random.default_rng(0)
    for t in (function.weight, 0.3 * function.weight):
        for scale in (t, 5 * t, math.sqrt(t), *10.0 ** np.arange(-3, 6)):
            v, other, noise = scale * rng.standard_normal((3, function.length))
            if fault := _better_point(function, v, t, function.prox(other, t), noise):
                return f"at t = {t:.3g} and entries of size {scale:.3g}, {fault}"
    return None


def _better_point(
    function: Specimen, v: np.ndarray, t: float, feasible: np.ndarray, noise: np.ndarray
) -> str | None:
    """The prox minimises t f(u) + |u - v|²/2, so no other point may have a lower cost."""
    p = function.prox(v, t)
    if not np.isfinite(p).all():
        return "the prox is not finite"
    slack = 1e-12 * max(_size(v), _size(p), 1) * function.length

    def cost(u: np.ndarray) -> float:
        return t * function.value(u, slack) + float(np.sum((u - v) ** 2)) / 2

    own = cost(p)
    if not math.isfinite(own):
        return f"the value at the prox is {own}"
    moves = product((v - p, p, feasible - p, noise, np.abs(noise)), (1, 0.1, -0.1, 1e-3, -1e-3))
    best = np.nanmin([own, *(cost(p + length * direction) for direction, length in moves)])
    if own - best > 1e-8 * (abs(own) + v @ v) + 1e-12 * t:
        return f"t * value(u) + |u - v|^2 / 2 is {own:.8g} at the prox, but {best:.8g} at another point"
    return None


def _lipschitz_fault(function: Specimen) -> str | None:
    rng, steepest = np.random.default_rng(0), 0.0
    for scale in np.geomspace(1e-6, 1e6, 97):
        level, noise = np.full(function.length, scale), scale * rng.standard_normal((2, function.length))
        pairs = (
            (level, 1.01 * level),
            (-level, -1.01 * level),
            (level, -level),
            (noise[0], noise[0] + 0.01 * noise[1]),
        )
        for a, b in pairs:
            slopes = function.gradient(a), function.gradient(b)
            if not np.isfinite(slopes).all():
                return f"the gradient is not finite at entries of size {scale:.3g}"
            change = np.linalg.norm(slopes[0] - slopes[1]) - 1e-12 * np.linalg.norm(slopes[0])
            steepest = max(steepest, float(change / np.linalg.norm(a - b)))
    if steepest <= function.lipschitz * (1 + 1e-5):
        return None
    return f"it is stated as {function.lipschitz:.4g}, but the gradient changes at a rate of {steepest:.4g}"
