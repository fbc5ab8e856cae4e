"""The risk at given params, by Stein's lemma or by holding entries out. Later params start warm."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from proxdsl.errors import DataError
from proxdsl.runtime import sums
from proxdsl.runtime.arguments import Options
from proxdsl.runtime.calls.arrays import Array
from proxdsl.runtime.convergence import Outcome, Watch, converge
from proxdsl.runtime.definitions import jump
from proxdsl.runtime.instance import Instance
from proxdsl.runtime.metric import Metric
from proxdsl.runtime.noise import Noise
from proxdsl.runtime.results import Result, result_of
from proxdsl.runtime.run import Run
from proxdsl.runtime.stein import GRAIN, Estimate, Gcv, Stein

FOLDS = 5
_GROUPS = 4  # of probes, whose means must settle
_YOUNGEST = 15  # the fewest iterations that a warm start counts as having behind it
_BLUR = 0.5  # degrees of freedom: random probes cannot tell risks apart that differ by less
_RISK_RATE = 1.0  # a risk near its minimum nears its limit at least as 1 / iterations does


def restart(run: Run, params: Mapping[str, Any], options: Options) -> None:
    """A fixed count of iterations always runs from the start, so that it means the same for all params."""
    warm = run.iterations > 0 and options.iterations is None
    if not warm:
        run.hold(options.settings)
    run.weigh(params)
    if not warm:
        run.start()


class RiskEstimator:
    """`work` counts the iterations so far, each tangent as one more."""

    is_exact = False

    def __init__(self, instance: Instance, options: Options, directions: int) -> None:
        self.instance, self.options, self.work = instance, options, 0
        self.run = Run(instance, directions)
        self.resolution: float | None = None  # the part of the risk that may be off, where tol does not say
        self.only_compares = False  # whether a risk from random probes is wanted without the minimiser
        self.ages: dict[Run, int] = {}  # the iterations that each run's next warm start counts as

    def _solve(
        self, run: Run, params: Mapping[str, Any], options: Options, watch: Watch | None = None
    ) -> tuple[Outcome, int]:
        restart(run, params, options)
        begun = run.iterations
        age = self.ages.get(run, begun) if begun else 0
        outcome = converge(run, options, watch, age=age)
        count = run.iterations - begun
        self.work += count * (1 + run.directions)  # a tangent that was dropped has been counted
        needed = outcome.settled_at or age + count
        self.ages[run] = max(needed // 3, min(needed, _YOUNGEST))
        return outcome, count

    def estimate(self, params: Mapping[str, Any]) -> Estimate:
        """The risk alone."""
        raise NotImplementedError

    def at(self, params: Mapping[str, Any]) -> Result:
        """The minimiser with its risk."""
        raise NotImplementedError

    def finally_at(self, params: Mapping[str, Any]) -> Result:
        """Like `at`, for the estimator's last use."""
        return self.at(params)

    def take_over(self, other: Run) -> None:
        """Starts warm from a run of the same scheme. Folds must not: it has seen what they leave out."""
        restart(self.run, other.params, self.options)
        self.run.take_over(other)
        self.ages[self.run] = _YOUNGEST  # it has other tangents, and as a fold another minimiser

    def true_risk(self, measured: Array) -> float:
        """Of the latest minimiser, given the noise-free measurements."""
        return self._metric().distance(self.run.predict()[0], measured)

    def _metric(self) -> Metric:
        return self.instance.metric("predicted")


class Aim(NamedTuple):
    probes: Array  # δ
    weighted: Array  # Wδ
    mean_weight: float


def aim_of(probes: Array, metric: Metric) -> Aim:
    weighted = metric.apply(probes)
    own, weight = metric.backend.totals(sums.product, (probes, probes, weighted), probes.ndim)
    return Aim(probes, weighted, float(weight / max(own, 1e-300)))


class SteinRisk(RiskEstimator):
    def __init__(self, stein: Stein, options: Options) -> None:
        super().__init__(stein.instance, options, stein.probes.batch)
        self.stein, self.is_exact = stein, stein.probes.exact
        self._only: Aim | None = None  # the probes, if they fit in one run
        self._latest = Outcome(), 0

    def _metric(self) -> Metric:
        return self.stein.metric

    def _misfit(self) -> float:
        return self.run.remembered("misfit", lambda: self.stein.misfit(self.run.predict(tangents=True)[0]))

    def _watched(self, aim: Aim) -> tuple[np.ndarray, float]:
        """The tangent may lag behind the iterate, so what the risk takes from it must settle too."""
        stein, probes, scale = self.stein, self.stein.probes, aim.mean_weight
        values = self.instance.backend.dots(aim.weighted, self.run.predict(tangents=True)[1], stein.y.ndim)
        if self.resolution is not None:
            divergence, misfit = probes.mean(values), self._misfit()
            price = 2 * stein.variance(misfit, divergence)
            least = 2 * stein.unexplained(misfit, price / 2, scale)
            allowed = self.resolution * max(price * (abs(divergence) + GRAIN * scale), least)
            allowed += _BLUR * price * scale if self.only_compares else 0
            parts = np.array([misfit + price * divergence, price * divergence / 2])
            return parts, allowed if price else math.inf
        size = float(np.abs(values).mean())
        if probes.exact:
            return values, self.options.tol * max(size, scale / probes.count)
        # Each probe's share jitters, which their mean does not show. A lone mean could stand still by chance.
        means = np.array([values[k::_GROUPS].mean() for k in range(min(_GROUPS, len(values)))])
        return means, self.options.tol * (size + scale * self.instance.count)

    def _aimed(self, probes: Array) -> Aim:
        """Points the run's tangents along the probes. It stays warm if it can."""
        self.run.measure(dy=probes)
        aim = aim_of(probes, self.stein.metric)
        if self.stein.probes.batch == self.stein.probes.count:
            self._only = aim
        else:
            self.run.iterations = 0
        return aim

    def first_aim(self) -> Aim:
        return self._only or self._aimed(next(self.stein.probes.batches()))

    def take_over(self, other: Run) -> None:
        self.first_aim()
        super().take_over(other)

    def _sampled(self, aim: Aim) -> np.ndarray:
        return self.stein.samples(aim.probes, self.run.predict(tangents=True)[1])

    def estimate(self, params: Mapping[str, Any]) -> Estimate:
        stein, samples, converged = self.stein, [], True
        aims = [self._only] if self._only else map(self._aimed, stein.probes.batches())
        for aim in aims:
            read = partial(self._watched, aim)
            watch = Watch(read, slowest=_RISK_RATE, suffices=True) if self.only_compares else Watch(read)
            outcome, iterations = self._solve(self.run, params, self.options, watch)
            converged &= outcome.converged
            samples.append(self._sampled(aim))
        self._latest = Outcome(converged, outcome.history), iterations
        return stein.estimate(self._misfit(), np.concatenate(samples))

    def at(self, params: Mapping[str, Any]) -> Result:
        estimate = self.estimate(params)
        return replace(result_of(self.run, *self._latest), **vars(estimate))

    def finally_at(self, params: Mapping[str, Any]) -> Result:
        """Like `at`, but the risk is taken once it has settled, and the tangents are then dropped for good."""
        if not self._only or self.options.iterations is not None:
            return self.at(params)
        run, begun, aim = self.run, self.run.iterations, self._only
        estimates = []

        def release() -> None:
            estimates.append(self.stein.estimate(self._misfit(), self._sampled(aim)))
            self.work += (run.iterations - begun) * run.directions
            run.drop_tangents()

        watch = Watch(partial(self._watched, aim), release, _RISK_RATE)
        latest = self._solve(run, params, self.options, watch)
        estimate = estimates[0] if estimates else self.stein.estimate(self._misfit(), self._sampled(aim))
        return replace(result_of(run, *latest), **vars(estimate))


def folds_of(
    instance: Instance, options: Options, count: int = FOLDS, directions: int = 0
) -> tuple[list[Run], list[Array]]:
    """A run for each of the first `count` folds, and masks of the entries that they leave out."""
    observed = np.ones(instance.shape, bool) if instance.observed is None else instance.observed
    fold = np.full(instance.shape, -1)
    fold[observed] = np.random.default_rng(options.seed).permutation(instance.count) % FOLDS
    runs = [
        Run(Instance(instance.generated.weighted, instance.inputs, instance.choices, fold == k), directions)
        for k in range(count)
    ]
    for run in runs:
        run.measure()
    return runs, [instance.like_y(instance.base.real(fold == k)) for k in range(count)]


class HoldoutRisk(RiskEstimator):
    def __init__(self, instance: Instance, options: Options) -> None:
        name = instance.generated.y_name
        if not instance.model["observe"]["fits_residual"]:
            raise DataError(
                f"Entries can be held out only if {name} enters through its residual, as in misfit({name}). "
                "State the noise instead."
            )
        if instance.count < FOLDS:
            raise DataError(
                f"{name} has {instance.count} observed entries: too few to estimate the noise or to hold "
                "some out. State the noise."
            )
        super().__init__(instance, options, 0)
        self._folds, self._masks = folds_of(instance, options)
        self._converged = False
        self.run.measure()

    def estimate(self, params: Mapping[str, Any]) -> Estimate:
        y, errors, self._converged = self.instance.base[self.instance.generated.y_slot], [], True
        # The folds may have another scheme, which the user's settings would not fit.
        options = replace(self.options, settings=None, progress=None)
        for run, mask in zip(self._folds, self._masks, strict=True):
            self._converged &= self._solve(run, params, options)[0].converged
            errors.append(run.space.backend.distance(mask, run.predict()[0], y))
        return Estimate(sum(errors), None, float(np.std(errors, ddof=1)) * math.sqrt(FOLDS), "holdout", None)

    def at(self, params: Mapping[str, Any]) -> Result:
        estimate = self.estimate(params)
        outcome, iterations = self._solve(self.run, params, self.options)
        outcome.converged &= self._converged
        return replace(result_of(self.run, outcome, iterations), **vars(estimate))


def mixes_entries(instance: Instance) -> bool:
    observe = instance.model["observe"]
    return bool(observe["has_matrix"] or {"fft", "dct"} & set(observe["operators"]))


def believed_noise(instance: Instance) -> Noise | None:
    """Where the operator mixes entries, its own errors act as noise too, and only residuals show those."""
    noise = instance.noise
    return None if noise and noise.source == "estimated" and mixes_entries(instance) else noise


def stein_for(instance: Instance, options: Options) -> Stein | None:
    """None where entries are to be held out."""
    if options.risk == "holdout":
        return None
    noise = believed_noise(instance)
    # Cross-validation by formula assumes that all entries sway their own prediction alike.
    by_formula = mixes_entries(instance) or not instance.model["observe"]["fits_residual"]
    if noise is None and options.risk == "auto" and not by_formula:
        return None
    if fault := jump(instance):
        raise DataError(f'{fault} A risk by Stein\'s lemma would be wrong. Use risk="holdout".')
    if noise is not None:
        return Stein(instance, noise, options)
    if options.risk != "auto":
        raise DataError(
            f'risk="{options.risk}" needs the noise level, which these measurements alone do not show. '
            f'Pass {instance.model["observe"]["sigma"]}=, or use risk="auto".'
        )
    return Gcv(instance, options)


def risk_estimator(instance: Instance, options: Options) -> RiskEstimator:
    stein = stein_for(instance, options)
    return HoldoutRisk(instance, options) if stein is None else SteinRisk(stein, options)
