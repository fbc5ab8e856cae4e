"""Tunes inside one warm run, by Gauss-Newton steps in the logarithms of the params."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice, takewhile

import numpy as np

from proxdsl.runtime.convergence import checkpoints
from proxdsl.runtime.tuning.team import Slope, Team

IDLE = 1e-5  # of the risk's size: a param whose slope and curvature are both below this has no effect


@dataclass(frozen=True)
class Precision:
    residual: float  # the scheme's, above which the runs are too far from their limits to be looked at
    # When to stop, in parts of the risk's size:
    gain: float  # that another step promises
    drift: float  # the squared distance that the iterate still has to go


_LINGERING, _RAW, _NEAR_LIMIT = 4.0, 0.15, 0.07  # a residual times the iterations, and two residuals
# Cross-validation has shallow valleys in which a lagging run misleads, and several params have long ones.
_PLAIN, _SHALLOW, _SEVERAL = (
    Precision(0.4, 0.01, 0.3),
    Precision(0.4, 0.003, 0.03),
    Precision(_RAW, 0.001, 0.2),
)
_LONGEST_STEP = 0.7
_FLATTEST = 0.02  # the curvature that is believed, so that a param does not wander on a plateau
_BOLDER, _SHYER, _SHYEST, _BOLDEST = 1.2, 0.5, 0.3, 4.0
_FEWEST_LOOKS, _MOST_LOOKS = 3, 30
_PATIENT_LOOKS = 9  # after these, a slope that is mostly noise must not keep the run going
_MOST_DRIFT = 0.2  # of the risk's size
_SWEEPS = 30


def _best_change(slope: Slope, residual: float, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """The relative changes, within these bounds, that minimise the quadratic model. By coordinate descent.

    The curvature shows only as the runs draw apart, so it is raised while they have a residual.
    """
    hessian = slope.hessian + np.diag(
        0.02 * slope.hessian.diagonal() + (_FLATTEST + 2 * residual) * slope.size
    )
    change = np.zeros(len(low))
    for k in list(range(len(low))) * (_SWEEPS if len(low) > 1 else 1):
        wanted = change[k] - (slope.gradient[k] + hessian[k] @ change) / hessian[k, k]
        change[k] = min(max(wanted, low[k]), high[k])
    return change


def _bolder(boldness: np.ndarray, change: np.ndarray, previous: np.ndarray) -> np.ndarray:
    """The model's curvature is only a guess: steps grow while they agree, and shrink when they turn."""
    factors = np.array([_SHYER, 1, _BOLDER])[1 + np.sign(change * previous).astype(int)]
    return np.clip(boldness * factors, _SHYEST, _BOLDEST)


def _promise(slope: Slope, change: np.ndarray, boldness: np.ndarray) -> float:
    """The model's gain from this change, believed less where steps have been turning."""
    gain = -float(change @ (slope.gradient + slope.hessian @ change / 2))
    shares = np.abs(change * slope.gradient) + 1e-300
    return gain * float(np.average(np.minimum(boldness, 1.5) ** 2, weights=shares))


def descend(team: Team, limit: int, report: Callable[[float], None]) -> Slope | None:
    """Leaves the team at the best point. None if it found no slope, or did not settle in `limit` iterations."""
    domain, boldness, previous = team.domain, np.ones(len(team.point)), np.zeros(len(team.point))
    wanted, look = _SEVERAL if len(team.point) > 1 else _SHALLOW if team.shallow else _PLAIN, 0
    misled = 0
    for count in takewhile(lambda count: count <= limit, islice(checkpoints(), _MOST_LOOKS)):
        stride = count - team.leader.iterations
        team.step(stride)
        # A residual that lingers marks a slow start, whose slope would mislead.
        if (residual := team.leader.residual()) > min(wanted.residual, max(_LINGERING / count, _RAW)):
            team.move(team.point, residual)
            continue
        slope = team.slope()
        if not (np.isfinite(slope.hessian).all() and np.isfinite(slope.gradient).all() and slope.size > 0):
            break
        if look and max(np.abs(slope.gradient).max(), slope.hessian.max()) <= IDLE * slope.size:
            break
        # Where minimisers are not unique, the runs need not move as their slope says.
        misled = (misled + 1) * (residual < _NEAR_LIMIT and _MOST_DRIFT * slope.size < slope.drift < math.inf)
        if misled == _FEWEST_LOOKS and wanted is not _SEVERAL:
            break
        change = _best_change(slope, residual, *np.expm1([domain.low - team.point, domain.high - team.point]))
        boldness = _bolder(boldness, change, previous)
        previous = change if look else previous  # the first look is too early to judge the second by
        step = np.clip(boldness * np.log1p(np.maximum(change, -0.9)), -_LONGEST_STEP, _LONGEST_STEP)
        team.move(domain.clip(team.point + step), residual)
        allowed = slope.size * (1 + (look / _PATIENT_LOOKS) ** 4)
        steady = residual <= _NEAR_LIMIT and slope.drift * (count / stride) ** 2 <= wanted.drift * allowed
        look += 1
        if look >= _FEWEST_LOOKS and steady and _promise(slope, change, boldness) <= wanted.gain * allowed:
            return slope
        report(1 - math.exp(-look / 4))
    return None
