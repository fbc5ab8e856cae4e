"""Tunes inside one warm run, by Gauss-Newton steps in the logarithms of the params."""

from __future__ import annotations

import math
from collections.abc import Callable

from proxdsl.runtime.convergence import checkpoints
from proxdsl.runtime.tuning.domain import clipped
from proxdsl.runtime.tuning.team import Slope, Team

# In parts of the risk's size:
IDLE = 1e-5  # a param whose slope and curvature are both below this has no effect
_FLATTEST = 0.02  # the curvature that is believed, so that a param does not wander on a plateau
_MISLEADING = 0.2  # a drift that belies the slope

# The scheme's residuals: above which runs are not looked at, early on and later; and below which they may stop.
_EARLY, _RAW, _NEAR_LIMIT = 0.4, 0.15, 0.07
_EARLY_ITERATIONS = 10
_AHEAD = 0.002  # a residual at which the runs wait for the params, so that looks may come sooner
_STILL = 1e-3  # of the residual and of the drift

_LONGEST_STEP, _OUT_OF_REACH = 0.7, 100.0  # in logarithms
_BOLDER, _SHYER, _SHYEST, _BOLDEST = 1.2, 0.5, 0.3, 4.0
_FEWEST_LOOKS, _MISLED_LOOKS, _MOST_LOOKS = 3, 5, 30
_PATIENT_LOOKS = 9  # after these, a slope that is mostly noise must not keep the run going
_SWEEPS = 30


def _best_change(slope: Slope, residual: float, team: Team) -> list[float]:
    """The relative changes, within the domain, that minimise the quadratic model. By coordinate descent.

    The curvature shows only as the runs draw apart, so it is raised while they have a residual.
    """
    raised, change = (_FLATTEST + 2 * residual) * slope.size, [0.0] * len(team.point)
    for k in list(range(len(change))) * (_SWEEPS if len(change) > 1 else 1):
        change[k], row = 0, slope.hessian[k].tolist()
        wanted = -(slope.gradient[k] + math.sumprod(row, change)) / (1.02 * row[k] + raised)
        low, high = (
            min(bound[k] - team.point[k], _OUT_OF_REACH) for bound in (team.domain.low, team.domain.high)
        )
        change[k] = clipped(float(wanted), math.expm1(low), math.expm1(high))
    return change


def _bolder(boldness: float, change: float, previous: float) -> float:
    """The model's curvature is only a guess: steps grow while they agree, and shrink when they turn."""
    turn = change * previous
    return clipped(boldness * (_BOLDER if turn > 0 else _SHYER if turn < 0 else 1), _SHYEST, _BOLDEST)


def _step(boldness: float, change: float, is_direct: bool) -> float:
    """Runs that iterate would lag behind a long one."""
    reach = _LONGEST_STEP * (boldness if is_direct else min(boldness, 1))
    return clipped(boldness * math.log1p(max(change, -0.9)), -reach, reach)


def _promise(slope: Slope, change: list[float], boldness: list[float]) -> float:
    """The model's gain from this change, believed less where steps have been turning."""
    gain = -float(change @ (slope.gradient + slope.hessian @ change / 2))
    shares = [abs(a * b) + 1e-300 for a, b in zip(change, slope.gradient.tolist(), strict=True)]
    return gain * math.sumprod([min(each, 1.5) ** 2 for each in boldness], shares) / sum(shares)


def _precision(team: Team) -> tuple[float, float]:
    """When to stop: the gain that another step may promise, and the squared distance that the runs may have to go.

    In shallow valleys a lagging run misleads, and several params make long ones.
    """
    gain = 0.001 if len(team.point) > 1 else 0.003 if team.shallow else 0.01
    return gain, 0.03 if team.shallow else 0.3


def _is_raw(team: Team, residual: float) -> bool:
    """Whether the runs are too far from their limits to show the slope. A residual that lingers marks a slow start."""
    early = _EARLY * min(_EARLY_ITERATIONS / team.leader.iterations, 1) if len(team.point) == 1 else 0
    return residual > max(early, _RAW)


def _is_usable(slope: Slope, is_first: bool) -> bool:
    entries = [*slope.gradient.tolist(), *slope.hessian.ravel().tolist()]
    if not (all(map(math.isfinite, entries)) and slope.size > 0):
        return False
    return is_first or max(map(abs, entries)) > IDLE * slope.size


def descend(team: Team, limit: int, report: Callable[[float], None]) -> Slope | None:
    """Leaves the team at the best point. None if it found no slope, or did not settle in `limit` iterations."""
    domain, boldness, previous = team.domain, [1.0] * len(team.point), [0.0] * len(team.point)
    (gain, distance), looks, misled = _precision(team), 0, 0
    is_direct = team.leader.is_direct
    age = 0  # the iterations that the runs' errors stem from
    for _ in range(_MOST_LOOKS):
        stride = 1 if is_direct else next(checkpoints(age)) - age
        if team.leader.iterations + stride > limit:
            break
        team.step(stride)
        age += stride
        if _is_raw(team, residual := team.leader.residual()):
            team.move(team.point)
            continue
        if not _is_usable(slope := team.slope(), is_first=not looks):
            break
        misled = (misled + 1) * (residual < _NEAR_LIMIT and _MISLEADING < slope.drift / slope.size < math.inf)
        if misled == _MISLED_LOOKS and team.may_mislead:
            break
        change = _best_change(slope, residual, team)
        boldness = list(map(_bolder, boldness, change, previous))
        previous = change if looks else previous  # the first look is too early to judge the second by
        step = [_step(*each, is_direct) for each in zip(boldness, change, strict=True)]
        team.move(domain.clip(team.point + step), is_still=max(residual, slope.drift / slope.size) < _STILL)
        allowed = slope.size * (1 + (looks / _PATIENT_LOOKS) ** 4)
        lag = slope.drift * (1 if is_direct else age / stride) ** 2
        steady = residual <= _NEAR_LIMIT and lag <= distance * allowed
        looks += 1
        if residual < _AHEAD and lag <= distance * slope.size:
            age //= 2
        if looks >= _FEWEST_LOOKS and steady and _promise(slope, change, boldness) <= gain * allowed:
            return slope
        report(1 - math.exp(-looks / 4))
    return None
