"""The slope of Stein's risk, from runs that flank the present point.

The divergence jumps as the params move, so its derivative says nothing, but its difference between two runs
does. For K params there is a leader a little below the point, and K runs that each lie above it in one param.
"""

from __future__ import annotations

import math

import numpy as np

from proxdsl.runtime.calls.arrays import Array
from proxdsl.runtime.metric import Metric, deblurring_metric
from proxdsl.runtime.noise_source import is_blur
from proxdsl.runtime.probes import unknowns
from proxdsl.runtime.risks import SteinRisk, aim_of
from proxdsl.runtime.run import Run
from proxdsl.runtime.stein import GRAIN, Gcv
from proxdsl.runtime.sums import dots
from proxdsl.runtime.tuning.domain import Domain
from proxdsl.runtime.tuning.team import Slope, Team, predicted, products

_FIRST_WIDTH, _WIDEST = 0.3, 0.6  # between the runs, in logarithms
_NARROWING, _WIDENING = 0.25, 1.4  # at one look
_AMPLE_DOF = 1e4  # more must not narrow the widths further, or the runs' own errors swamp their difference
_EXACT_AS = 4  # probes: an exact divergence still jumps
_ABSORBED = 0.95  # short of 1, so that some curvature is always left
_FEW_DOF = 150  # with fewer, the slope is erratic
_LEAST_CURVATURE = 0.3  # over the risk's size: a param with less can lose little, however it is placed
_WEAK, _BETTER = 1.0, 0.015  # a curvature that may hide a lower valley, and a gain that shows one
_FAR, _SCOUTING = 1.0, 25  # in logarithms, and in iterations
_MOST_LAG = 0.5  # of the risk's size


def _guiding_metric(estimator: SteinRisk) -> Metric:
    """The predicted risk hardly sees what a blur removes, so by default the slope weights that up."""
    instance, metric = estimator.instance, estimator.stein.metric
    falls_back = estimator.options.risk == "auto" and metric.kind == "predicted"
    whole_blur = is_blur(instance) and instance.observed is None and not isinstance(estimator.stein, Gcv)
    return deblurring_metric(instance) if falls_back and whole_blur else metric


class Flanks(Team):
    """The leader is the estimator's own run, so it carries the tangents that the final risk needs."""

    estimator: SteinRisk

    def __init__(self, estimator: SteinRisk, domain: Domain) -> None:
        instance, stein = estimator.instance, estimator.stein
        self.shallow, self._metric = isinstance(stein, Gcv), _guiding_metric(estimator)
        aim = estimator.first_aim()
        probes, self._weighted, self._mean_weight = (
            aim if self._metric is stein.metric else aim_of(aim.probes, self._metric)
        )
        self._probes = _EXACT_AS if stein.probes.exact else len(probes)
        runs = [estimator.run, *(Run(instance, len(probes)) for _ in domain.names)]
        for run in runs[1:]:
            run.measure(dy=probes)
        for run in runs:
            run.hold(estimator.options.settings)
        self._widths = np.clip(domain.high - domain.low, 1e-12, _FIRST_WIDTH)
        self._looked: tuple[np.ndarray, np.ndarray] | None = None
        self._responses: list[Array] = []  # of each run, at the last look
        self._variance, self._risk, self._units = 0.0, 0.0, self._widths  # likewise
        self._rows = instance.backend.xp.empty((len(runs), *stein.y.shape), stein.y.dtype)
        super().__init__(runs, estimator, domain)

    def _weigh(self) -> None:
        domain = self.domain
        self._corner = np.clip(self.point - self._widths / 2, domain.low, domain.high - self._widths)
        for run, offset in zip(self.runs, [0, *np.diag(self._widths)], strict=True):
            run.weigh(domain.params(self._corner + offset))

    def _divergence(self, responses: Array) -> float:
        return self.estimator.stein.probes.mean(dots(self._weighted, responses, responses.ndim - 1))

    def _divergences(self) -> np.ndarray:
        """Also fills the rows: the leader's residual, and how each other run's prediction differs from it."""
        stein, xp = self.estimator.stein, self.leader.instance.backend.xp
        origin, self._responses = stein.y, []
        for k, run in enumerate(self.runs):
            prediction, responses = predicted(run)
            xp.subtract(prediction, origin, out=self._rows[k])
            origin = origin if k else prediction
            self._responses.append(responses)
        return np.array([self._divergence(responses) for responses in self._responses])

    def _mixture(self, point: np.ndarray) -> np.ndarray:
        """The weights of the rows in the residual at a point, which is taken to be linear in the params."""
        assert self._looked
        corner, widths = self._looked
        return np.append(1, np.expm1(point - corner) / np.expm1(widths))

    def _fit_widths(self, curvatures: np.ndarray, dof: float) -> bool:
        """Says whether they were near enough already.

        The probes' noise costs 1 / (dof * curvature * width), and a lopsided minimum curvature * width⁴.
        """
        room = np.clip(self.domain.high - self.domain.low, 1e-12, _WIDEST)
        wanted = np.minimum(1.5 * (min(dof, _AMPLE_DOF) * curvatures**2 + 1e-300) ** -0.2, room)
        fitted = bool((wanted > self._widths / 2).all())
        self._widths = np.clip(wanted, _NARROWING * self._widths, _WIDENING * self._widths)
        return fitted

    def slope(self) -> Slope:
        stein, divergences = self.estimator.stein, self._divergences()
        weighted = self._metric.apply(self._rows)
        previous, self._looked = self._looked, (self._corner, self._widths)
        gram, mixture = products(self._rows, weighted), self._mixture(self.point)
        drift = self._drift(self._rows, weighted, gram, self._mixture((previous or self._looked)[0]))
        units = np.exp(self._corner - self.point) * np.expm1(self._widths)
        growth = divergences[1:] - divergences[0]
        misfit, divergence = mixture @ gram @ mixture, divergences[0] + growth @ mixture[1:]
        variance, pull = stein.variance(misfit, divergence), (gram @ mixture)[1:] / units
        hessian, size = 2 * gram[1:, 1:] / np.outer(units, units), variance * abs(divergence)
        if isinstance(stein, Gcv):
            # A residual that only grows is put down to more noise.
            hessian -= 2 * _ABSORBED * np.outer(pull, pull) / max(misfit, 1e-300)
            size = min(size, misfit)
        self._variance, self._units, self._risk = variance, units, misfit + 2 * variance * divergence
        # Where the model cannot fit y, gains that are tiny beside its error are not worth chasing.
        size = max(size, misfit / 10 - variance * self._mean_weight * self.leader.instance.count)
        size += GRAIN * variance * self._mean_weight
        dof = GRAIN + self._probes * abs(divergence) / self._mean_weight
        if not self._fit_widths(hessian.diagonal() / size, dof):
            drift = math.inf
        return Slope(2 * pull + 2 * variance * growth / units, hessian, size, drift)

    def scatter(self, slope: Slope) -> float:
        probes, rank = self.estimator.stein.probes, self._rows.ndim
        # A matrix makes probes dear, and its predicted risk is only a loose guide anyway.
        if probes.exact or self.leader.model["observe"]["has_matrix"]:
            return 0.0
        origin, *others = self._responses
        # For probes of ±1, the variance of δᵀAδ is about twice the squared norm of A.
        changes = (self._metric.apply(responses - origin) for responses in others)
        variances = np.array([2 * dots(change, change, rank) for change in changes]) / (
            probes.parts * len(origin) ** 2
        )
        curvatures = np.maximum(slope.hessian.diagonal(), _LEAST_CURVATURE * slope.size)
        return float(np.max(2 * self._variance * np.sqrt(variances) / (self._units * curvatures)))

    def _risk_at(self, point: np.ndarray) -> float:
        """Up to the constant that `slope` leaves out too, from a short run of the last flank."""
        run, stein = self.runs[-1], self.estimator.stein
        run.weigh(self.domain.params(point))
        run.step(_SCOUTING)
        self.estimator.work += _SCOUTING * (1 + run.directions)
        prediction, responses = predicted(run)
        return self._metric.squared(prediction - stein.y) + 2 * self._variance * self._divergence(responses)

    def scout(self, slope: Slope) -> np.ndarray | None:
        weak = np.eye(len(self.point))[slope.hessian.diagonal() < _WEAK * slope.size]
        far = [self.domain.clip(self.point + _FAR * way) for way in (*weak, *-weak)]
        risks = {
            k: self._risk_at(point)
            for k, point in enumerate(far)
            if np.abs(point - self.point).max() > _FAR / 3
        }
        best = min(risks, key=risks.__getitem__, default=None)
        return far[best] if best is not None and risks[best] < self._risk - _BETTER * slope.size else None

    def is_sound(self, slope: Slope, dof: float) -> bool:
        instance = self.leader.instance
        # A search of a wide matrix is drawn to dips at small weights, which a descent does not reach.
        if dof < _FEW_DOF and not (
            instance.model["observe"]["has_matrix"] and unknowns(instance) > instance.count
        ):
            return False
        if self.estimator.stein.is_degenerate(dof):
            return False
        lag = self.estimator.stein.y - self.estimator.run.predict()[0]
        for weight, row in zip(self._mixture(self.point), self._rows, strict=True):
            lag += float(weight) * row
        return self._metric.squared(lag) <= _MOST_LAG * slope.size
