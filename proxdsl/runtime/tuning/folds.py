"""The slope of the error on entries that are held out."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from proxdsl.runtime.instance import Instance
from proxdsl.runtime.risks import FOLDS, RiskEstimator, SteinRisk, folds_of
from proxdsl.runtime.run import Run
from proxdsl.runtime.tuning.domain import Domain
from proxdsl.runtime.tuning.team import Residuals, Slope, Team, predicted

_MEASUREMENTS_WANTED = 25_000  # in all the runs together
_CHANGEABLE = 0.1  # of the error, at a guess: the rest is the noise in the entries themselves
_TIGHTEST = 0.02  # the mean square of a fit's residuals, over that of the entries held out
_MOST_EXCESS = 3  # the folds' error, over what the formula expects of it
# Where a fit leaves this much freedom, the formula is tried below in such steps of the logarithm, to this resolution.
_LOOSE, _BELOW, _ROUGH = 0.5, 1.1, 0.05
_CLEARLY_LOWER, _MOST_STEPS = 0.75, 6
_MOST_KURTOSIS = 6  # twice a Gaussian's


def is_compressed(instance: Instance) -> bool:
    """Whether a mask keeps some of many alike measurements, as in compressed sensing but not in k-space.

    A fit then uses up most of their freedom, and the slope of generalised cross-validation is mostly noise.
    """
    if instance.observed is None or not instance.model["observe"]["fits_residual"]:
        return False
    power = np.abs(instance.where_observed(instance.y)).astype(float) ** 2
    return bool(np.mean(power**2) < _MOST_KURTOSIS * np.mean(power) ** 2)


def _freedom(instance: Instance, dof: float) -> float:
    """The part of the measurements that a fit leaves unused."""
    return 1 - dof / ((1 + instance.is_complex) * instance.count)


class Folds(Team):
    """Each run carries a tangent for each param."""

    shallow = True

    def __init__(self, estimator: RiskEstimator, domain: Domain) -> None:
        instance = estimator.instance
        count = min(math.ceil(_MEASUREMENTS_WANTED / instance.count), FOLDS)
        runs, self._masks = folds_of(instance, estimator.options, count, len(domain.names))
        self._is_alike = instance.generated.weighted is instance.generated
        for run in runs:  # the user's settings may not fit another scheme
            run.hold(estimator.options.settings if self._is_alike else None)
        # Where minimisers are not unique, a run need not move as its tangent says. Several params drift anyway.
        self.may_mislead = len(domain.names) == 1
        self._y = instance.base[instance.generated.y_slot]
        self._residuals = [Residuals(instance.backend, 1 + len(domain.names), self._y) for _ in runs]
        super().__init__(runs, estimator, domain)
        for run in runs:
            run.start()

    def _placed(self) -> list[dict[str, Any]]:
        params, units = self.domain.params(self.point), np.eye(len(self.point))
        directions = {name: params[name] * unit for name, unit in zip(self.domain.names, units, strict=True)}
        for run in self.runs:
            run.direct(directions)
        return [params] * len(self.runs)

    def slope(self) -> Slope:
        back, looks = np.append(1, np.expm1(self._previous - self.point)), []
        for run, mask, residuals in zip(self.runs, self._masks, self._residuals, strict=True):
            rows = residuals.renewed()
            rows[0], rows[1:] = predicted(run)
            rows[0] -= self._y
            looks.append(residuals.products(mask, rows, back))
        total, drift = np.sum([gram for gram, _ in looks], 0), len(self.runs) * looks[0][1]
        gradient = 2 * total[0, 1:]
        if self.leader.instance.is_wide_regression:
            gradient *= ~self._leads_to_interpolation(gradient, looks[0][0][0, 0])
        return Slope(gradient, 2 * total[1:, 1:], _CHANGEABLE * total[0, 0], drift)

    def _leads_to_interpolation(self, gradient: np.ndarray, error: float) -> np.ndarray:
        """Which params would tighten a fit that is all but exact. Little is gained there, and runs slow down."""
        instance, rows = self.leader.instance, self._residuals[0].rows
        misfit, *changes = instance.backend.dots(instance.seen * rows[0], rows, self._y.ndim)
        return (gradient * changes > 0) & (misfit < _TIGHTEST * (FOLDS - 1) * error)

    def hand_over(self) -> None:
        """The noise pulls harder on all the measurements than on a fold's, and weights on a norm must match it."""
        if isinstance(self.estimator, SteinRisk):  # else it is the folds' own risk that is wanted least
            on_norms = np.array(
                [self.leader.model["params"][name]["degree"] == 1 for name in self.domain.names]
            )
            self.point = self.domain.clip(self.point + on_norms * math.log(FOLDS / (FOLDS - 1)) / 2)
        if self._is_alike:
            self.estimator.take_over(self.leader)

    def is_sound(self, slope: Slope, dof: float, final: Run) -> bool:
        """A wide regression's folds may lack the rows to find a sparse signal, or stop on a plateau above it."""
        instance, estimator = final.instance, self.estimator
        free = _freedom(instance, dof)
        if not (instance.is_wide_regression and isinstance(estimator, SteinRisk) and free > _LOOSE):
            return True
        by_formula = estimator.stein.misfit(final.predict()[0]) / free**2
        if slope.size / _CHANGEABLE * FOLDS / len(self.runs) > _MOST_EXCESS * by_formula:
            return False
        return not self._is_lower_below(estimator, _CLEARLY_LOWER * by_formula)

    def _is_lower_below(self, estimator: SteinRisk, risk: float) -> bool:
        """Tries the formula at ever smaller params, while the fit stays loose and so is soon found."""
        other = SteinRisk(estimator.stein, estimator.options)
        other.resolution, other.only_compares = _ROUGH, True
        for steps in range(1, _MOST_STEPS + 1):
            estimate = other.estimate(self.domain.params(self.domain.clip(self.point - steps * _BELOW)))
            is_lower = estimate.risk < risk and not other.stein.is_degenerate(estimate.dof or 0)
            if is_lower or _freedom(other.instance, estimate.dof or 0) < _LOOSE:
                break
        estimator.work += other.work
        return is_lower
