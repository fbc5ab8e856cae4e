"""Runs an iteration until it is near its limit.

A small step does not show that the limit is near. So the distance still to go is extrapolated from how
fast the movement dies down, and the scheme's optimality residuals must be small as well.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from proxdsl.runtime.arguments import Options
from proxdsl.runtime.calls.arrays import Array
from proxdsl.runtime.run import Run

FIRST_CHECK = 10
MARGIN = 0.5  # the extrapolated distance must be this part of what is allowed
RESIDUAL_PER_TOL = 2.0
_QUICK = 62  # a run that takes longer may hide a drift slower still, so it gets half the margin
_PATIENCE = 1000
_SLOWEST, _FASTEST = 0.05, 2.0  # the rates a, in distance = iterations^-a, that are believed

Watch = Callable[[], tuple[Array, float]]  # something else that must settle, and by how much it may be off


def checkpoints() -> Iterator[int]:
    """The iteration counts at which a run is looked at and its steps adapt."""
    count = 0
    while True:
        count += max(FIRST_CHECK, count // 4)
        yield count


class Tail:
    """Estimates how far an array was from its limit, rms, midway between the last two looks at it."""

    def __init__(self) -> None:
        self._before: Array | None = None
        self._count = 0
        self._speeds: list[tuple[float, float]] = []  # log iterations, and movement per unit of that

    def update(self, value: Array, count: int) -> float:
        if self._before is None:
            self._before, self._count = value.copy(), count
            return math.inf
        self._before -= value
        moved = _rms(self._before.ravel())
        self._before = _refilled(self._before, value)
        span = math.log(count / self._count)
        self._speeds.append((math.log(count) - span / 2, moved / span))
        self._count = count
        now, speed = self._speeds[-1]
        if not 0 < speed < math.inf:
            return speed
        earlier = self._speeds[-3:-1]
        rates = [(math.log(max(old, 1e-300)) - math.log(speed)) / (now - then) for then, old in earlier]
        return speed / min(max(min(rates, default=0.0), _SLOWEST), _FASTEST)


def _rms(vector: Array) -> float:
    """Without BLAS, whose threads would go on spinning on the cores that the kernels need."""
    return math.sqrt(float(np.einsum("i,i->", vector, vector)) / vector.size)


def _refilled(buffer: Array, value: Array) -> Array:
    if not buffer.ndim:
        return value.copy()
    buffer[...] = value
    return buffer


@dataclass
class Outcome:
    converged: bool = False
    history: list[tuple[int, float]] = field(default_factory=list)  # iterations, and distance over the range


def _scale(signal: Array, run: Run) -> tuple[float, float]:
    """The signal's range, and the error that rounding alone leaves in it."""
    low, high = float(signal.min()), float(signal.max())
    run.require_finite(np.array([low, high]))
    size = max(-low, high)
    extent = high - low if signal.size > 1 else size
    return max(extent, 0.1 * run.spread), 200 * float(np.finfo(signal.dtype).eps) * size


def _stalls_at(signal: Array, run: Run, count: int) -> float:
    """How far from its limit rounding can stop an iteration on a vector.

    Regressions and high differences can be conditioned far worse than images are. The iterations needed
    so far stand in for the root of the condition number.
    """
    if signal.ndim > 1:
        return 0.0
    return float(np.finfo(signal.dtype).eps) * float(abs(signal).max()) * (count / 100) ** 2


def _is_stuck(residuals: Mapping[int, float], count: int) -> bool:
    """The result has stood still, and its residual has not fallen, while the iterations grew tenfold.

    That is what constraints that contradict each other look like, or a tolerance below the rounding.
    """
    earlier = [residual for then, residual in residuals.items() if 10 * then <= count]
    if count < _PATIENCE or count not in residuals or len(earlier) < 2:
        return False
    return min(residuals.values()) > 0.5 * min(earlier)


def iteration_limit(run: Run, options: Options) -> int:
    if options.iterations is not None:
        return options.iterations
    return options.max_iterations or int(min(max(2e9 / run.instance.state_size, 2e4), 2e5))


class _Judge:
    """Looks at a run at each checkpoint, until it has converged or cannot."""

    def __init__(self, run: Run, tol: float, watch: Watch | None) -> None:
        self.run, self.tol, self.watch, self.begun = run, tol, watch, run.iterations
        self.outcome, self.hopeless = Outcome(), False
        self.settled_at: int | None = None  # since when only the watch has been waited for
        # A warm start carries on an older run's slow tail, which from a count of zero would look like a drift.
        self._age = min(self.begun, _QUICK)
        self._tail, self._watched = Tail(), Tail()
        self._residuals: dict[int, float] = {}

    def _is_near(self, count: int) -> bool:
        signal, _ = self.run.signal()
        scale, rounding = _scale(signal, self.run)
        margin = MARGIN if max(self.begun, count) <= _QUICK else MARGIN / 2
        allowed = max(margin * self.tol * scale, rounding)
        distance = self._tail.update(signal, self._age + count)
        self.outcome.history.append((count, distance / scale))
        self.hopeless = _stalls_at(signal, self.run, count) > allowed
        return distance <= allowed and not self.hopeless

    def _has_watch_settled(self, count: int) -> bool:
        if self.watch is None:
            return True
        value, allowed = self.watch()
        self.run.require_finite(value)
        # Long after the iterate, what still moves is rounding, whose jitter is extrapolated as if it were a drift.
        is_late = self.settled_at is not None and count >= 4 * (self._age + self.settled_at)
        slack = _FASTEST / _SLOWEST if is_late else 1
        return self._watched.update(value, self._age + count) <= slack * allowed

    def look(self, count: int, may_stop: bool) -> None:
        is_optimal = self._is_near(count) and may_stop
        if is_optimal:
            self._residuals[count] = self.run.residual()
            is_optimal = self._residuals[count] <= RESIDUAL_PER_TOL * self.tol
        self.settled_at = (self.settled_at or count) if is_optimal else None
        self.outcome.converged = self._has_watch_settled(count) and is_optimal
        self.hopeless |= not is_optimal and _is_stuck(self._residuals, count)


@np.errstate(all="ignore")  # an overflow is reported as divergence
def converge(run: Run, options: Options, watch: Watch | None = None, judge: bool = True) -> Outcome:
    """Runs on from the present state. Without `judge`, a fixed count of iterations is not looked at."""
    limit, fixed = iteration_limit(run, options), options.iterations is not None
    verdict = _Judge(run, options.tol, watch)
    for checkpoint in checkpoints():
        count = min(checkpoint, limit)
        run.step(count - (run.iterations - verdict.begun))
        if count and (not fixed or (judge and count >= 0.4 * limit)):
            verdict.look(count, may_stop=count == limit or not fixed)
        if verdict.outcome.converged or count == limit or (verdict.hopeless and not fixed):
            break
        if options.progress:
            options.progress(
                count / limit if fixed else _fraction(verdict.outcome, options), f"iteration {count}"
            )
        # Once the iterate has settled, its movement is noise, and steps fitted to that would upset the tangents.
        if verdict.settled_at is None or run.model["adapted_states"]:
            run.adapt()
    return verdict.outcome


def _fraction(outcome: Outcome, options: Options) -> float:
    """As if the distance fell with the 1.5th power of the iterations."""
    return min((MARGIN * options.tol / max(outcome.history[-1][1], 1e-300)) ** (2 / 3), 0.95)
