"""Tunes inside one warm run, by Gauss-Newton steps in the logarithms of the params."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from proxdsl.runtime.convergence import checkpoints
from proxdsl.runtime.stein import Gcv
from proxdsl.runtime.tuning.twins import Slope, Twins

IDLE = 1e-5  # of the risk's size: a param whose slope and curvature are both below this has no effect


@dataclass(frozen=True)
class Precision:
    """When to stop, in parts of the risk's size."""

    gain: float  # that another step promises
    drift: float  # the squared distance that the iterate still has to go


# Several params, and cross-validation, have shallow valleys in which a lagging tangent misleads.
_PLAIN, _SHALLOW = Precision(0.01, 0.3), Precision(0.003, 0.03)
_LONGEST_STEP = 0.7
_BOLDER, _SHYER, _BOLDEST = 1.2, 0.5, 4.0
_FEWEST_LOOKS, _MOST_LOOKS = 3, 30
_PATIENT_LOOKS = 9  # after these, a slope that is mostly noise must not keep the run going
_SWEEPS = 30


def _best_change(slope: Slope, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """The relative changes, within these bounds, that minimise the quadratic model. By coordinate descent."""
    hessian = slope.hessian + np.diag(0.02 * slope.hessian.diagonal() + IDLE * slope.size)
    change = np.zeros(len(low))
    for k in list(range(len(low))) * (_SWEEPS if len(low) > 1 else 1):
        wanted = change[k] - (slope.gradient[k] + hessian[k] @ change) / hessian[k, k]
        change[k] = min(max(wanted, low[k]), high[k])
    return change


def descend(twins: Twins, limit: int, report: Callable[[float], None]) -> Slope | None:
    """Leaves the twins at the best point. None if they found no slope, or did not settle within `limit` iterations."""
    domain, boldness, previous = twins.domain, np.ones(len(twins.point)), np.zeros(len(twins.point))
    wanted = _SHALLOW if len(twins.point) > 1 or isinstance(twins.stein, Gcv) else _PLAIN
    for look, count in zip(range(_MOST_LOOKS), checkpoints(), strict=False):
        if count > limit:
            break
        stride = count - twins.leader.iterations
        twins.step(stride)
        slope = twins.slope()
        if look and max(np.abs(slope.gradient).max(), slope.hessian.max()) <= IDLE * slope.size:
            break
        change = _best_change(slope, np.expm1(domain.low - twins.point), np.expm1(domain.high - twins.point))
        # The model's curvature is only a guess: steps grow while they agree, and shrink when they turn.
        agreement = np.sign(change * previous)
        boldness = np.minimum(
            boldness * np.select([agreement > 0, agreement < 0], [_BOLDER, _SHYER], 1), _BOLDEST
        )
        step = np.clip(boldness * np.log1p(np.maximum(change, -0.9)), -_LONGEST_STEP, _LONGEST_STEP)
        gain = -float(change @ (slope.gradient + slope.hessian @ change / 2))
        gain *= float(
            np.average(np.minimum(boldness, 1.5) ** 2, weights=np.abs(change * slope.gradient) + 1e-300)
        )
        remaining = slope.drift * (count / stride) ** 2
        allowed = slope.size * (1 + (look / _PATIENT_LOOKS) ** 4)
        twins.move(domain.clip(twins.point + step))
        previous = change if look else previous  # the first look is too early to judge the second by
        if (
            look + 1 >= _FEWEST_LOOKS
            and gain <= wanted.gain * allowed
            and remaining <= wanted.drift * allowed
        ):
            return slope
        report(1 - math.exp(-(look + 1) / 4))
    return None
