"""The slope of Stein's risk.

The divergence is a finite difference between the run and a twin on y + εδ, which makes the risk smooth in
the params (SUGAR: Deledalle, Vaiter, Fadili and Peyré, 2014).
"""

from __future__ import annotations

import itertools
import math

import numpy as np

from proxdsl.runtime.calls.arrays import Array
from proxdsl.runtime.metric import Metric, deblurring_metric
from proxdsl.runtime.noise_source import is_blur
from proxdsl.runtime.risks import SteinRisk, restart
from proxdsl.runtime.run import Run
from proxdsl.runtime.stein import Gcv
from proxdsl.runtime.sums import dots
from proxdsl.runtime.tuning.domain import GRAIN, Domain
from proxdsl.runtime.tuning.team import Slope, Team, predicted

# ε over the noise level. A smaller one makes the slope erratic, and a larger one favours larger weights.
SHIFT = 0.2
_ABSORBED = 0.95  # short of 1, so that some curvature is always left
_HANDED_OVER_SLACK = 10  # such tangents are as old as the iterate, and decide nothing any more


def _guiding_metric(estimator: SteinRisk) -> Metric:
    """The predicted risk hardly sees what a blur removes, so by default the slope weights that up."""
    instance, metric = estimator.instance, estimator.stein.metric
    falls_back = estimator.options.risk == "auto" and metric.kind == "predicted"
    whole_blur = is_blur(instance) and instance.observed is None and not isinstance(estimator.stein, Gcv)
    return deblurring_metric(instance) if falls_back and whole_blur else metric


class Twins(Team):
    def __init__(self, estimator: SteinRisk, domain: Domain) -> None:
        stein, instance, count = estimator.stein, estimator.instance, len(domain.names)
        self._estimator, self._stein, self.shallow = estimator, stein, isinstance(stein, Gcv)
        self._probes = instance.backend.xp.concatenate(list(stein.probes.batches()))[: stein.probes.count]
        self._metric = _guiding_metric(estimator)
        self._weighted = self._metric.apply(self._probes)
        self._least_shift = 200 * float(np.finfo(instance.inputs.dtype).eps) * float(abs(stein.y).max())
        leader = estimator.run if estimator.run.directions == count else Run(instance, count)
        leader.measure()
        self._twins = [Run(instance, count) for _ in self._probes]
        self._shift_twins(domain.level)
        super().__init__([leader, *self._twins], domain, estimator.options)

    def _shift_twins(self, level: float) -> None:
        self._shift = max(SHIFT * level, self._least_shift)
        for twin, probe in zip(self._twins, self._probes, strict=True):
            twin.measure(self._stein.y + self._shift * probe)

    def _fit_shift(self, level: float) -> None:
        """Follows the noise that the residuals show. Each twin keeps its difference quotient."""
        before, leader = self._shift, self.leader.space
        if 0.5 < max(SHIFT * level, self._least_shift) / before < 2:
            return
        self._shift_twins(level)
        for twin in self._twins:
            for name in itertools.chain(*twin.model["tangent_states"].items()):
                twin.space[name] = leader[name] + self._shift / before * (twin.space[name] - leader[name])

    def _squared(self, difference: Array) -> float:
        return float(dots(difference, self._metric.apply(difference), difference.ndim))

    def _divergence(self, prediction: Array, tangents: Array) -> tuple[float, np.ndarray]:
        """The weighted divergence and its gradient."""
        value, gradient, rank = 0.0, np.zeros(len(self.point)), prediction.ndim
        for twin, probe in zip(self._twins, self._weighted, strict=True):
            shifted, shifted_tangents = predicted(twin)
            value += float(dots(probe, shifted - prediction, rank))
            gradient += dots(probe, shifted_tangents - tangents, rank)
        scale = self._shift * len(self._twins)
        return value / scale, gradient / scale

    def slope(self) -> Slope:
        stein, rank = self._stein, self._stein.y.ndim
        prediction, tangents = predicted(self.leader)
        divergence, growth = self._divergence(prediction, tangents)
        residual, weighted = prediction - stein.y, self._metric.apply(tangents)
        misfit, pull = self._squared(residual), dots(weighted, residual, rank)
        variance, drift = stein.variance(misfit, divergence), self._drift(prediction, tangents)
        hessian = 2 * np.array([dots(weighted, tangent, rank) for tangent in tangents])
        size = variance * abs(divergence)
        if isinstance(stein, Gcv):
            # A residual that only grows is put down to more noise.
            hessian -= 2 * _ABSORBED * np.outer(pull, pull) / max(misfit, 1e-300)
            size = min(size, misfit)
            self._fit_shift(math.sqrt(variance))
        return Slope(2 * pull + 2 * variance * growth, hessian, size + GRAIN * variance, drift)

    def hand_over(self) -> None:
        """Warms up the estimator's run, with the difference quotients for its tangents."""
        run, leader = self._estimator.run, self.leader
        if run.directions != len(self._twins):
            run.iterations = 0
            return
        if run is not leader:
            run.measure()
            restart(run, leader.params, self.options)
            held = {held for members in run.model["settings"].values() for _, held in members}
            for name, value in leader.space.values.items():
                if f"state {name}" in run.instance.shapes or name in held:
                    run.space[name] = value
        for tangent, name in run.model["tangent_states"].items():
            differences = [(twin.space[name] - leader.space[name]) / self._shift for twin in self._twins]
            run.space[tangent] = run.space["xp"].stack(differences)
        run.iterations, self._estimator.slack = leader.iterations, _HANDED_OVER_SLACK
