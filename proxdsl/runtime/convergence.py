"""Runs an iteration until it is near its limit.

A small step does not show that the limit is near. So the distance still to go is extrapolated from how
fast the movement dies down, and the scheme's optimality residuals must be small as well.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from proxdsl.runtime import sums
from proxdsl.runtime.arguments import Options
from proxdsl.runtime.backends import Backend
from proxdsl.runtime.calls.arrays import Array
from proxdsl.runtime.run import Run

MARGIN = 0.5  # the extrapolated distance must be this part of what is allowed
RESIDUAL_PER_TOL = 2.0
_SHORTEST_STRIDE = 5
_USUAL_SPAN = math.log(5 / 4)  # between looks, in logarithms. Over the longer first ones, rates are erratic
_TINY = 1e-37  # its inverse fits in single precision
_LONG, _PATIENCE = 300, 1000
_WELL_POSED = 100  # iterations that show no ill conditioning
_WAIT = 1.6  # how many times as long a run that shows some may go on
_SLOWEST, _FASTEST = 0.1, 2.0  # the rates a, in distance = iterations^-a, that are believed
_STALLED = 0.5  # the rate that is believed while the residual stands still, as rounding can make it
# Speeds, in tolerances, below which the residual is followed and the steps are held.
_NEAR, _CLOSING = 20.0, 5.0


class Watch(NamedTuple):
    """Something besides the iterate that must settle."""

    read: Callable[[], tuple[Array, float]]  # its value, and by how much that may be off
    release: Callable[[], None] | None = None  # if given, this is called once it has, and it is read no more
    slowest: float = _SLOWEST  # the least rate at which it is believed to settle
    suffices: bool = False  # whether the run may end once it has, however the iterate still drifts


def checkpoints(count: int = 0) -> Iterator[int]:
    """The iteration counts after this one at which a run is looked at and its steps adapt."""
    while True:
        count += max(_SHORTEST_STRIDE, count // 4)
        yield count


class Decay:
    """The rate a at which a positive number last fell, if it goes as iterations^-a."""

    def __init__(self) -> None:
        self.rate = 0.0
        self._before: tuple[float, float] | None = None

    def update(self, value: float, count: float) -> None:
        if not value:
            self.rate = math.inf
        elif self._before:
            old, then = self._before
            self.rate = (math.log(max(old, 1e-300)) - math.log(value)) / math.log(count / then)
        self._before = value, count


class Tail:
    """Follows the movement of an array from look to look."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self.speed = math.inf  # rms, for each unit of the iterations' logarithm
        self._before: Array | None = None
        self._count, self._span = 0, 0.0
        self._slowing = Decay()

    def update(self, value: Array, count: int, unit: float) -> None:
        """Changes are measured in `unit`, so that their fourth powers stay in range."""
        if self._before is None:
            self._before, self._count = self._backend.copy(value), count
            return
        unit, span = unit if _TINY < unit < math.inf else 1.0, math.log(count / self._count)
        operands = 1 / unit, self._before, value
        second, fourth = (
            self._backend.totals(sums.movement, operands, value.ndim, [self._before]) / value.size
        )
        self.speed = unit * math.sqrt(second) / span
        # A drift in a few entries hides in the squares, but not in the fourth powers.
        self._slowing.update(unit * float(fourth) ** 0.25 / span, math.sqrt(count * self._count))
        self._count, self._span = count, span

    def distance(self, slowest: float = _SLOWEST, fastest: float = _FASTEST) -> float:
        """How far the array is from its limit, rms. Its speed is that of midway between the last two looks."""
        rate = max(min(self._slowing.rate, fastest, _FASTEST), slowest)
        return self.speed / rate * math.exp(-min(rate, _FASTEST) * min(self._span, _USUAL_SPAN) / 2)


@dataclass
class Outcome:
    converged: bool = False
    history: list[tuple[int, float]] = field(default_factory=list)  # iterations, and distance over the range
    settled_at: int | None = None  # since when, counting the age, only the watch has been waited for


def _scale(signal: Array, run: Run) -> tuple[float, float]:
    """The signal's range, and the error that rounding alone leaves in it."""
    low, high = run.space.backend.extremes(signal)
    run.require_finite(low, high)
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
    """Looks at a run at each checkpoint, until it has converged or cannot. Counts include `age`."""

    def __init__(self, run: Run, tol: float, watch: Watch | None, age: int) -> None:
        self.run, self.tol, self.watch, self.age = run, tol, watch, age
        self.outcome, self.hopeless = Outcome(), False
        self._residual, self._is_solved = math.inf, False
        self._closing_at: int | None = None
        self._tail, self._watched, self._falling = Tail(run.space.backend), Tail(run.space.backend), Decay()
        self._residuals: dict[int, float] = {}

    def holds_steps(self, count: int) -> bool:
        """Whether the latest movement is no guide to the steps.

        After a warm start it follows the change in the params. In the last stretch, shrinking steps would make
        a drift look as if it died down. Once the iterate has settled, it is noise.
        """
        is_last = count < 2 * (self._closing_at or 0)
        return count < 1.8 * self.age or is_last or self.outcome.settled_at is not None

    def _is_optimal(self, count: int) -> bool:
        signal, _ = self.run.signal()
        scale, rounding = _scale(signal, self.run)
        allowed = max(MARGIN * self.tol * scale, rounding)
        self._tail.update(signal, count, allowed)
        speed = self._tail.speed * MARGIN / max(allowed, 1e-300)
        residual = self._residual = self.run.residual() if speed <= _NEAR else math.inf
        if speed <= _NEAR:
            self._falling.update(residual, count)
        if max(speed, residual / self.tol) <= _CLOSING:
            self._closing_at = self._closing_at or count
        distance = self._tail.distance(fastest=max(self._falling.rate, _STALLED))
        self.outcome.history.append((count - self.age, distance / scale))
        self.hopeless = _stalls_at(signal, self.run, count) > allowed
        if self._tail.distance() <= allowed:
            self._residuals[count] = residual
        return distance <= allowed and residual <= RESIDUAL_PER_TOL * self.tol and not self.hopeless

    def _has_watch_settled(self, count: int, reading: tuple[Array, float] | None) -> bool:
        if not (self.watch and reading):
            return True
        value, allowed = reading
        self.run.require_finite(value)
        self._watched.update(value, count, allowed)
        # Once the iterate has settled, what still moves is more and more a jitter, which must not pass for a drift.
        since = self.outcome.settled_at
        slowest = (
            self.watch.slowest if since is None else max(self.watch.slowest, _STALLED * (count / since) ** 2)
        )
        has_settled = self._watched.distance(slowest) <= allowed
        # It can stand still while the iterate is far off, and move again later.
        if has_settled and self._residual <= _NEAR * self.tol:
            self._is_solved |= self.watch.suffices
            if self.watch.release:
                self.watch.release()
                self.watch = None
        return has_settled

    def _may_hide_a_drift(self, count: int, since: int) -> bool:
        """In a long run, a mode that is dying down can hide one slower still, which later looks show."""
        if count == since and count >= _LONG and self._falling.rate > _FASTEST:
            return True
        # Along a wide regression's null space only a faint force drives it, which leaves only a faint residual.
        faint = RESIDUAL_PER_TOL * self.tol * (_WELL_POSED / count) ** 4
        may_wait = self._residual > faint and count < _WAIT * since
        return may_wait and self.run.signal()[0].ndim == 1 and self.run.instance.is_wide

    def look(self, count: int) -> None:
        reading = self.watch.read() if self.watch else None  # first, as it may give the signal too
        # What would have ended a plain solve stands while the watch is waited for.
        is_optimal = self._is_optimal(count) or self._is_solved
        # Else the next warm start would take the wait for its age, and wait longer still.
        if not self.hopeless:
            self.outcome.settled_at = (self.outcome.settled_at or count) if is_optimal else None
        self._is_solved |= is_optimal and not self._may_hide_a_drift(count, self.outcome.settled_at or count)
        self.outcome.converged = self._has_watch_settled(count, reading) and self._is_solved
        self.hopeless |= not is_optimal and _is_stuck(self._residuals, count)


@np.errstate(all="ignore")  # an overflow is reported as divergence
def converge(
    run: Run, options: Options, watch: Watch | None = None, judge: bool = True, age: int = 0
) -> Outcome:
    """Runs on from the present state. Without `judge`, a fixed count of iterations is not looked at.

    A warm start carries on the slow tail of earlier iterations, and `age` says how many it counts as.
    """
    limit, fixed, begun = iteration_limit(run, options), options.iterations is not None, run.iterations
    if run.is_direct:
        run.step(count := limit if fixed else 1)
        return Outcome(bool(count), [(count, 0.0)] if count else [])
    verdict = _Judge(run, options.tol, watch, age)
    if age:
        verdict.look(age)
    for checkpoint in checkpoints(age):
        count = min(checkpoint - age, limit)
        run.step(begun + count - run.iterations)
        if count and (not fixed or (judge and count >= 0.4 * limit)):
            verdict.look(age + count)
        if count == limit or (not fixed and (verdict.outcome.converged or verdict.hopeless)):
            break
        if options.progress:
            options.progress(
                count / limit if fixed else _fraction(verdict.outcome, options), f"iteration {count}"
            )
        run.adapt(holds_steps=not fixed and verdict.holds_steps(age + count))
    return verdict.outcome


def _fraction(outcome: Outcome, options: Options) -> float:
    """As if the distance fell with the 1.5th power of the iterations."""
    return min((MARGIN * options.tol / max(outcome.history[-1][1], 1e-300)) ** (2 / 3), 0.95)
