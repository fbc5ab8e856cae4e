"""The slope of Stein's risk, from runs that flank the present point.

The divergence jumps as the params move, so its derivative says nothing, but its difference between two runs
does. For K params there is a leader a little below the point, and K runs that each lie above it in one param.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from proxdsl.runtime import sums
from proxdsl.runtime.calls.arrays import Array
from proxdsl.runtime.metric import Metric, deblurring_metric
from proxdsl.runtime.noise_source import is_blur
from proxdsl.runtime.risks import SteinRisk, aim_of
from proxdsl.runtime.run import Run
from proxdsl.runtime.stein import GRAIN, Gcv
from proxdsl.runtime.tuning.domain import Domain, clipped
from proxdsl.runtime.tuning.team import Residuals, Slope, Team, predicted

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


class _Span(NamedTuple):
    """Where the runs lie, in logarithms."""

    corner: np.ndarray
    widths: list[float]

    def _offsets(self, point: np.ndarray) -> Iterator[tuple[float, float]]:
        return zip((point - self.corner).tolist(), self.widths, strict=True)

    def mixture(self, point: np.ndarray) -> np.ndarray:
        """The weights of the rows in the residual at a point, which is taken to be linear in the params."""
        return np.array([1, *(math.expm1(at) / math.expm1(width) for at, width in self._offsets(point))])

    def units(self, point: np.ndarray) -> np.ndarray:
        """The widths, as relative changes of the params at a point."""
        return np.array([math.exp(-at) * math.expm1(width) for at, width in self._offsets(point)])


class _Look(NamedTuple):
    span: _Span
    responses: tuple[Array, ...]  # of each run
    units: np.ndarray
    variance: float
    risk: float  # up to a constant


class Flanks(Team):
    """The leader is the estimator's own run, so it carries the tangents that the final risk needs."""

    estimator: SteinRisk
    _look: _Look  # the last one

    def __init__(self, estimator: SteinRisk, domain: Domain) -> None:
        instance, stein = estimator.instance, estimator.stein
        self.shallow, self._metric = isinstance(stein, Gcv), _guiding_metric(estimator)
        aim = estimator.first_aim()
        probes, self._weighted, self._mean_weight = (
            aim if self._metric is stein.metric else aim_of(aim.probes, self._metric)
        )
        self._probes = _EXACT_AS if stein.probes.exact else len(probes)
        runs = [estimator.run, *(Run(instance, len(probes), leader=estimator.run) for _ in domain.names)]
        for run in runs:
            run.hold(estimator.options.settings)
        self._widest = (domain.high - domain.low).clip(1e-12, _WIDEST).tolist()
        self._widths = [min(widest, _FIRST_WIDTH) for widest in self._widest]
        self._offsets = np.eye(len(runs), len(domain.names), -1)  # of each run from the corner, in widths
        self._backend, self._residuals = instance.backend, Residuals(instance.backend, len(runs), stein.y)
        super().__init__(runs, estimator, domain)
        self._looked_from = domain.start
        self.leader.start()
        for run in runs[1:]:
            run.blend(self.leader)

    def _placed(self) -> list[dict[str, Any]]:
        domain, widths = self.domain, np.array(self._widths)
        corner = np.array(list(map(clipped, self.point - widths / 2, domain.low, domain.high - widths)))
        self._span = _Span(corner, self._widths)
        return list(map(domain.params, corner + self._offsets * widths))

    def _divergences(self, *responses: Array) -> np.ndarray:
        samples = self._backend.totals(sums.product, (self._weighted, *responses), self._weighted.ndim - 1)
        return np.array([self.estimator.stein.probes.mean(each) for each in samples.T])

    def _fit_widths(self, curvatures: np.ndarray, dof: float) -> bool:
        """Says whether they were near enough already.

        The probes' noise costs 1 / (dof * curvature * width), and a lopsided minimum curvature * width⁴.
        """
        best = (1.5 * (min(dof, _AMPLE_DOF) * each * each + 1e-300) ** -0.2 for each in curvatures.tolist())
        pairs = list(zip(map(min, best, self._widest), self._widths, strict=True))
        self._widths = [clipped(wanted, _NARROWING * width, _WIDENING * width) for wanted, width in pairs]
        return all(wanted > width / 2 for wanted, width in pairs)

    def slope(self) -> Slope:
        stein, span, metric, rows = self.estimator.stein, self._span, self._metric, self._residuals.renewed()
        predictions, responses = zip(*map(predicted, self.runs), strict=True)
        self._backend.totals(sums.differences, (stein.y, *predictions), stein.y.ndim, list(rows))
        gram, drift = self._residuals.products(
            metric.weights, metric.filtered(rows), span.mixture(self._looked_from)
        )
        divergences, mixture = self._divergences(*responses), span.mixture(self.point)
        units, self._looked_from = span.units(self.point), span.corner
        growth = divergences[1:] - divergences[0]
        misfit, divergence = mixture @ gram @ mixture, divergences[0] + growth @ mixture[1:]
        variance, pull = stein.variance(misfit, divergence), (gram @ mixture)[1:] / units
        hessian, size = 2 * gram[1:, 1:] / (units[:, None] * units), variance * abs(divergence)
        if isinstance(stein, Gcv):
            # A residual that only grows is put down to more noise.
            hessian -= 2 * _ABSORBED * np.outer(pull, pull) / max(misfit, 1e-300)
            size = min(size, misfit)
        self._look = _Look(span, responses, units, variance, misfit + 2 * variance * divergence)
        size = max(size, stein.unexplained(misfit, variance, self._mean_weight))
        size += GRAIN * variance * self._mean_weight
        dof = GRAIN + self._probes * abs(divergence) / self._mean_weight
        if not self._fit_widths(hessian.diagonal() / size, dof):
            drift = math.inf
        return Slope(2 * pull + 2 * variance * growth / units, hessian, size, drift)

    def scatter(self, slope: Slope) -> float:
        probes, look, metric = self.estimator.stein.probes, self._look, self._metric
        # A matrix makes probes dear, and its predicted risk is only a loose guide anyway.
        if probes.exact or self.leader.model["observe"]["has_matrix"]:
            return 0.0
        origin, *others = look.responses
        # For probes of ±1, the variance of δᵀAδ is about twice the squared norm of A.
        norms = np.array([metric.squared_force(responses, origin) for responses in others])
        variances = 2 * norms / (probes.parts * len(origin) ** 2)
        curvatures = np.maximum(slope.hessian.diagonal(), _LEAST_CURVATURE * slope.size)
        return float(np.max(2 * look.variance * np.sqrt(variances) / (look.units * curvatures)))

    def _risk_at(self, point: np.ndarray) -> float:
        """Up to the constant that `slope` leaves out too, from a short run of the last flank."""
        run, stein = self.runs[-1], self.estimator.stein
        run.weigh(self.domain.params(point))
        run.step(_SCOUTING)
        self.estimator.work += _SCOUTING * (1 + run.directions)
        prediction, responses = predicted(run)
        divergence = float(self._divergences(responses)[0])
        return self._metric.distance(prediction, stein.y) + 2 * self._look.variance * divergence

    def scout(self, slope: Slope) -> np.ndarray | None:
        weak = np.eye(len(self.point))[slope.hessian.diagonal() < _WEAK * slope.size]
        far = [self.domain.clip(self.point + _FAR * way) for way in (*weak, *-weak)]
        risks = {
            k: self._risk_at(point)
            for k, point in enumerate(far)
            if np.abs(point - self.point).max() > _FAR / 3
        }
        best = min(risks, key=risks.__getitem__, default=None)
        return (
            far[best] if best is not None and risks[best] < self._look.risk - _BETTER * slope.size else None
        )

    def hand_over(self) -> None:
        """The runs lie around the point, so a blend of them is nearer its minimiser than any one is."""
        shares = np.maximum(self._look.span.mixture(self.point)[1:], 0)
        shares /= max(shares.sum(), 1)
        self.leader.blend(self.leader, list(zip(shares.tolist(), self.runs[1:], strict=True)))

    def is_sound(self, slope: Slope, dof: float, final: Run) -> bool:
        # A search of a wide matrix is drawn to dips at small weights, which a descent does not reach.
        if dof < _FEW_DOF and not self.leader.instance.is_wide:
            return False
        if self.estimator.stein.is_degenerate(dof):
            return False
        y, mixture = self.estimator.stein.y, self._look.span.mixture(self.point).tolist()
        parts = chain.from_iterable(zip(mixture, self._residuals.rows, strict=True))
        expected = self._backend.xp.empty_like(y)
        self._backend.totals(sums.combination, (y, *parts), y.ndim, [expected])
        return self._metric.distance(expected, final.predict()[0]) <= _MOST_LAG * slope.size
