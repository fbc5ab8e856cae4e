"""Runs that go on iterating while the params move. Each carries a tangent for each param's logarithm."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from proxdsl.runtime.arguments import Options
from proxdsl.runtime.calls.arrays import Array
from proxdsl.runtime.run import Run
from proxdsl.runtime.tuning.domain import Domain

_SMALL_MOVE = 0.05
_FAR = 0.7  # from the point that the steps were fitted to, in logarithms


@dataclass(frozen=True)
class Slope:
    """The risk near the present point, in the logarithms of the params."""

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


class Team:
    """The runs have their measurements already. All take the steps of the first."""

    shallow = False  # whether the risk has long valleys even in one param

    def __init__(self, runs: Sequence[Run], domain: Domain, options: Options) -> None:
        self.runs, self.leader, self.domain, self.options = runs, runs[0], domain, options
        self.point, self._moved = domain.start, np.zeros(len(domain.names))
        self._adapted_at = self.point
        self._before: Array | None = None
        self.leader.hold(options.settings)
        self._weigh()
        for run in runs:
            run.start()

    @property
    def work(self) -> int:
        return self.leader.iterations * len(self.runs) * (1 + self.leader.directions)

    def _weigh(self) -> None:
        params, units = self.domain.params(self.point), np.eye(len(self.point))
        directions = {name: params[name] * unit for name, unit in zip(self.domain.names, units, strict=True)}
        for run in self.runs:
            run.direct(directions)
        self.leader.weigh(params)
        for run in self.runs[1:]:
            run.follow(self.leader)

    def step(self, count: int) -> None:
        for run in self.runs:
            run.step(count)

    def move(self, point: np.ndarray) -> None:
        outgrown = np.abs(point - self._adapted_at).max() > _FAR
        if outgrown or np.abs(self._moved).max() < _SMALL_MOVE:
            self.leader.adapt()
            self._adapted_at = self.point
        else:  # the state has followed the params, which says nothing about the steps: keep those
            self.leader.space.run("adapt")
        self._moved, self.point = np.expm1(point - self.point), point
        self._weigh()

    def _drift(self, prediction: Array, tangents: Array) -> float:
        before, self._before = self._before, prediction.copy()
        if before is None:
            return math.inf
        before -= prediction
        for change, tangent in zip(self._moved, tangents, strict=True):
            before += float(change / (1 + change)) * tangent
        return self._squared(before)

    def lag(self, prediction: Array) -> float:
        """The squared distance from the prediction at the last look to this one."""
        return self._squared(prediction - self._before)

    def _squared(self, difference: Array) -> float:
        """In the risk's own weighting."""
        raise NotImplementedError

    def slope(self) -> Slope:
        raise NotImplementedError

    def hand_over(self) -> None:
        """Leaves what helps the final solve."""
