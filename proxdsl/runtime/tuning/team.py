"""Runs that advance together, and the slope of the risk that they show."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from proxdsl.runtime import sums
from proxdsl.runtime.backends import Backend
from proxdsl.runtime.calls.arrays import Array
from proxdsl.runtime.risks import RiskEstimator
from proxdsl.runtime.run import Run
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


def _farthest(a: np.ndarray, b: np.ndarray) -> float:
    return float(max(map(abs, (a - b).tolist())))


def predicted(run: Run) -> tuple[Array, Array]:
    prediction, tangents = run.predict(tangents=True)
    assert tangents is not None
    return prediction, tangents


class Residuals:
    """A run's residual and its changes with the params, as `rows`, and the products between those."""

    def __init__(self, backend: Backend, count: int, y: Array) -> None:
        self._backend, self._squared = backend, math.inf
        self.rows, self._earlier = (backend.xp.empty((count, *y.shape), y.dtype) for _ in range(2))

    def products(self, weights: Array | float, filtered: Array, back: np.ndarray) -> tuple[np.ndarray, float]:
        """Also gives the drift: how far the last residual lies from the mixture `back` of the present rows."""
        earlier = self._earlier if self._squared < math.inf else self.rows
        operands = weights, earlier[0], *self.rows, *filtered
        totals = self._backend.totals(sums.products, operands, self.rows.ndim - 1).reshape(-1, len(self.rows))
        across, gram = totals[0], totals[1:]
        drift, self._squared = self._squared - 2 * back @ across + back @ gram @ back, gram[0, 0]
        return gram, float(drift)

    def renewed(self) -> Array:
        """The rows, to be filled for a new look."""
        self.rows, self._earlier = self._earlier, self.rows
        return self.rows


class Team:
    """The runs have their measurements already, and are started afterwards. `estimator` is to make the final solve."""

    shallow = False  # whether the risk has long valleys even in one param
    may_mislead = False  # whether a drift that persists shows the slope to be wrong

    def __init__(self, runs: Sequence[Run], estimator: RiskEstimator, domain: Domain) -> None:
        self.runs, self.leader, self.estimator, self.domain = runs, runs[0], estimator, domain
        self.point = self._previous = self._adapted_at = domain.start
        for run, params in zip(runs, self._placed(), strict=True):
            run.weigh(params)

    def step(self, count: int) -> None:
        for run in self.runs:
            run.step(count)
        self.estimator.work += count * sum(1 + run.directions for run in self.runs)

    def move(self, point: np.ndarray, is_still: bool = False) -> None:
        outgrown = _farthest(point, self._adapted_at) > _FAR
        # Movement that follows the params, or rounding, says nothing about the steps.
        adapts = not is_still and (outgrown or _farthest(self.point, self._previous) < _SMALL_MOVE)
        self._adapted_at = self.point if adapts else self._adapted_at
        self._previous, self.point = self.point, point
        for run, params in zip(self.runs, self._placed(), strict=True):
            run.adapt(not adapts, params)

    def _placed(self) -> list[dict[str, Any]]:
        """Each run's params for the present point."""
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

    def is_sound(self, slope: Slope, dof: float, final: Run) -> bool:
        """Whether the final solve bears out the last slope."""
        return True
