"""The risk's slope in the params, from runs that go on iterating while the params move.

The divergence is a finite difference between the run and a twin on y + εδ, which makes the risk smooth in
the params (SUGAR: Deledalle, Vaiter, Fadili and Peyré, 2014). Both carry a tangent for each param.
"""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass

import numpy as np

from proxdsl.runtime.calls.arrays import Array
from proxdsl.runtime.risks import SteinRisk, restart
from proxdsl.runtime.run import Run
from proxdsl.runtime.stein import Gcv, dots
from proxdsl.runtime.tuning.domain import GRAIN, Domain

# ε over the noise level. A smaller one makes the slope erratic, and a larger one favours larger weights.
SHIFT = 0.2
_SMALL_MOVE = 0.05
_ABSORBED = 0.95  # short of 1, so that some curvature is always left


@dataclass(frozen=True)
class Slope:
    """The risk near the present point, in the logarithms of the params."""

    gradient: np.ndarray
    hessian: np.ndarray
    size: float  # the part of the risk that the noise causes
    drift: float

    def rise(self, k: int, factor: float) -> float:
        """How much the risk grows, over its size, when one param is multiplied by `factor`."""
        return (factor - 1) ** 2 * float(self.hessian[k, k]) / (2 * self.size)


class Twins:
    def __init__(self, estimator: SteinRisk, domain: Domain) -> None:
        stein, self._final = estimator.stein, estimator.run
        instance, count = stein.instance, len(domain.names)
        self.stein, self.domain, self._options = stein, domain, estimator.options
        self.probes = instance.backend.xp.concatenate(list(stein.probes.batches()))[: stein.probes.count]
        self._weighted = stein.metric.apply(self.probes)
        self._least_shift = 200 * float(np.finfo(instance.inputs.dtype).eps) * float(abs(stein.y).max())
        self.leader = self._final if self._final.directions == count else Run(instance, count)
        self.twins = [Run(instance, count) for _ in self.probes]
        self.leader.measure()
        self.leader.hold(estimator.options.settings)
        self._shift_twins(domain.level)
        self.point, self._moved = domain.start, np.zeros(count)
        self._before: Array | None = None
        self._weigh()
        for run in self.runs:
            run.start()

    @property
    def runs(self) -> list[Run]:
        return [self.leader, *self.twins]

    @property
    def work(self) -> int:
        return self.leader.iterations * len(self.runs) * (1 + self.leader.directions)

    def _shift_twins(self, level: float) -> None:
        self.shift = max(SHIFT * level, self._least_shift)
        for twin, probe in zip(self.twins, self.probes, strict=True):
            twin.measure(self.stein.y + self.shift * probe)

    def _fit_shift(self, level: float) -> None:
        """Follows the noise that the residuals show. Each twin keeps its difference quotient."""
        before, leader = self.shift, self.leader.space
        if 0.5 < max(SHIFT * level, self._least_shift) / before < 2:
            return
        self._shift_twins(level)
        for twin in self.twins:
            for name in itertools.chain(*twin.model["tangent_states"].items()):
                twin.space[name] = leader[name] + self.shift / before * (twin.space[name] - leader[name])

    def _weigh(self) -> None:
        params, units = self.domain.params(self.point), np.eye(len(self.point))
        for run in self.runs:
            run.direct(
                {name: params[name] * unit for name, unit in zip(self.domain.names, units, strict=True)}
            )
        self.leader.weigh(params)
        for twin in self.twins:
            twin.follow(self.leader)

    def step(self, count: int) -> None:
        for run in self.runs:
            run.step(count)

    def move(self, point: np.ndarray) -> None:
        if np.abs(self._moved).max() < _SMALL_MOVE:
            self.leader.adapt()
        else:  # the state has followed the params, which says nothing about the steps: keep those
            self.leader.space.run("adapt")
        self._moved, self.point = np.expm1(point - self.point), point
        self._weigh()

    def _drift(self, prediction: Array, tangents: Array) -> float:
        """The squared change in the prediction since the last look that the params' move does not explain."""
        before, self._before = self._before, prediction.copy()
        if before is None:
            return math.inf
        before -= prediction
        for change, tangent in zip(self._moved, tangents, strict=True):
            before += float(change / (1 + change)) * tangent
        return self.stein.squared(before)

    def slope(self) -> Slope:
        stein, rank = self.stein, self.stein.y.ndim
        prediction, tangents = self.leader.predict(tangents=True)
        divergence, growth = 0.0, np.zeros(len(self.point))
        for twin, probe in zip(self.twins, self._weighted, strict=True):
            shifted, shifted_tangents = twin.predict(tangents=True)
            divergence += float(dots(probe, shifted - prediction, rank))
            growth += dots(probe, shifted_tangents - tangents, rank)
        divergence, growth = (value / (self.shift * len(self.twins)) for value in (divergence, growth))
        residual, weighted = prediction - stein.y, stein.metric.apply(tangents)
        misfit = stein.squared(residual)
        variance = stein.variance(misfit, divergence)
        pull = dots(weighted, residual, rank)
        gradient = 2 * pull + 2 * variance * growth
        hessian = 2 * np.array([dots(weighted, tangent, rank) for tangent in tangents])
        size = variance * abs(divergence)
        if isinstance(stein, Gcv):
            # A residual that only grows is put down to more noise.
            hessian -= 2 * _ABSORBED * np.outer(pull, pull) / max(misfit, 1e-300)
            size = min(size, misfit)
            self._fit_shift(math.sqrt(variance))
        self.leader.require_finite(gradient, hessian)
        return Slope(gradient, hessian, size + GRAIN * variance, self._drift(prediction, tangents))

    def hand_over(self) -> None:
        """Warms up the estimator's run, with the difference quotients for its tangents."""
        run, leader, xp = self._final, self.leader, self.stein.instance.backend.xp
        if run is not leader:
            run.measure()
            restart(run, leader.params, self._options)
            for name, value in leader.space.values.items():
                if f"state {name}" in run.instance.shapes or name in _held_settings(run):
                    run.space[name] = value
        for tangent, name in run.model["tangent_states"].items():
            differences = [(twin.space[name] - leader.space[name]) / self.shift for twin in self.twins]
            run.space[tangent] = xp.stack(differences)
        run.iterations = leader.iterations


def _held_settings(run: Run) -> set[str]:
    return {held for members in run.model["settings"].values() for _, held in members}
