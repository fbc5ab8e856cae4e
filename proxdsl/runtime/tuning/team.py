"""Runs that advance together, and the slope of the risk that they show."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from proxdsl.runtime.calls.arrays import Array
from proxdsl.runtime.risks import RiskEstimator
from proxdsl.runtime.run import Run
from proxdsl.runtime.sums import dots
from proxdsl.runtime.tuning.domain import Domain

_SMALL_MOVE = 0.05
_FAR = 0.75  # from the point that the steps were fitted to, in logarithms


@dataclass(frozen=True)
class Slope:
    """The risk near the present point, in the relative changes of the params."""

    gradient: np.ndarray
    hessian: np.ndarray
    size: float  # the part of the risk that the params can change
    drift: float  # the squared change in the prediction since the last look that no move explains

    def rise(self, k: int, factor: float) -> float:
        """How much the risk grows, over its size, when one param is multiplied by `factor`."""
        return (factor - 1) ** 2 * float(self.hessian[k, k]) / (2 * self.size)


def predicted(run: Run) -> tuple[Array, Array]:
    prediction, tangents = run.predict(tangents=True)
    assert tangents is not None
    return prediction, tangents


def products(rows: Array, weighted: Array) -> np.ndarray:
    """Of each row with each."""
    return dots(rows[:, None], weighted[None], rows.ndim - 1)


class Team:
    """The runs have their measurements already. `estimator` is to make the final solve."""

    shallow = False  # whether the risk has long valleys even in one param
    may_mislead = False  # whether a drift that persists shows the slope to be wrong

    def __init__(self, runs: Sequence[Run], estimator: RiskEstimator, domain: Domain) -> None:
        self.runs, self.leader, self.estimator, self.domain = runs, runs[0], estimator, domain
        self.point = self._previous = self._adapted_at = domain.start
        self._before: tuple[Array, float] | None = None
        self._weigh()
        for run in runs:
            run.start()

    def step(self, count: int) -> None:
        for run in self.runs:
            run.step(count)
        self.estimator.work += count * sum(1 + run.directions for run in self.runs)

    def move(self, point: np.ndarray, is_still: bool = False) -> None:
        outgrown = np.abs(point - self._adapted_at).max() > _FAR
        # Movement that follows the params, or rounding, says nothing about the steps.
        adapts = not is_still and (outgrown or np.abs(self.point - self._previous).max() < _SMALL_MOVE)
        for run in self.runs:
            run.adapt(holds_steps=not adapts)
        self._adapted_at = self.point if adapts else self._adapted_at
        self._previous, self.point = self.point, point
        self._weigh()

    def _drift(self, rows: Array, weighted: Array, gram: np.ndarray, back: np.ndarray) -> float:
        """`rows` are the leader's residual and its changes, which `back` mixes into the last look's residual."""
        before, self._before = self._before, (rows[0].copy(), gram[0, 0])
        if before is None:
            return math.inf
        residual, squared = before
        return float(squared - 2 * back @ dots(weighted, residual, residual.ndim) + back @ gram @ back)

    def _weigh(self) -> None:
        """Sets each run's params for the present point."""
        raise NotImplementedError

    def slope(self) -> Slope:
        raise NotImplementedError

    def scatter(self, slope: Slope) -> float:
        """The largest standard error that the probes leave in a param's logarithm."""
        return 0.0

    def scout(self, slope: Slope) -> np.ndarray | None:
        """A better point beyond a ridge or plateau, if one turns up."""
        return None

    def hand_over(self) -> None:
        """Makes the point, and the estimator's run, ready for the final solve."""

    def is_sound(self, slope: Slope, dof: float) -> bool:
        """Whether the estimator's final solve bears out the last slope."""
        return True
