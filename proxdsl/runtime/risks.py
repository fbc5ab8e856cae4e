"""The risk at given params, by Stein's lemma or by holding entries out. Later params start warm."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from proxdsl.errors import DataError
from proxdsl.runtime.arguments import Options
from proxdsl.runtime.calls.arrays import Array
from proxdsl.runtime.convergence import Outcome, converge
from proxdsl.runtime.instance import Instance
from proxdsl.runtime.noise import Noise
from proxdsl.runtime.results import Result, result_of
from proxdsl.runtime.run import Run
from proxdsl.runtime.stein import Stein, dots

FOLDS = 5


def restart(run: Run, params: Mapping[str, Any], options: Options) -> None:
    """A fixed count of iterations always runs from the start, so that it means the same for all params."""
    warm = run.iterations > 0 and options.iterations is None
    if not warm:
        run.hold(options.settings)
    run.weigh(params)
    if not warm:
        run.start()


class SteinRisk:
    def __init__(self, instance: Instance, noise: Noise, options: Options) -> None:
        self.options, self.stein = options, Stein(instance, noise, options)
        self.run = Run(instance, self.stein.probes.batch)
        self._only = (
            next(self.stein.probes.batches()) if self.stein.probes.batch == self.stein.probes.count else None
        )
        if self._only is not None:
            self.run.measure(dy=self._only)

    def _divergence(self, weighted: Array, scale: float) -> tuple[np.ndarray, float]:
        """The tangent may lag behind the iterate, so what the risk takes from it must settle too."""
        probes = self.stein.probes
        values = dots(weighted, self.run.predict(tangents=True)[1], weighted.ndim - 1)
        size = float(np.abs(values).mean())
        if probes.exact:
            return values, self.options.tol * max(size, scale / probes.count)
        return values, self.options.tol * (size + scale * self.stein.instance.count)

    def at(self, params: Mapping[str, Any]) -> Result:
        run, stein, samples, outcomes = self.run, self.stein, [], []
        for probes in [self._only] if self._only is not None else stein.probes.batches():
            if self._only is None:
                run.measure(dy=probes)
                run.iterations = 0
            restart(run, params, self.options)
            begun, weighted = run.iterations, stein.metric.apply(probes)
            scale = float(
                dots(probes, weighted, probes.ndim) / max(dots(probes, probes, probes.ndim), 1e-300)
            )
            outcomes.append(converge(run, self.options, partial(self._divergence, weighted, scale)))
            prediction, responses = run.predict(tangents=True)
            samples.append(stein.samples(probes, responses))
        outcome = Outcome(all(one.converged for one in outcomes), outcomes[-1].history)
        estimate = stein.estimate(prediction, np.concatenate(samples))
        result = result_of(run, outcome, run.iterations - begun)
        return replace(result, **vars(estimate), noise=stein.noise, risk_kind=stein.metric.kind)

    def true_risk(self, measured: Array) -> float:
        return self.stein.squared(self.run.predict()[0] - measured)


class HoldoutRisk:
    def __init__(self, instance: Instance, options: Options) -> None:
        name = instance.generated.y_name
        if not instance.model["observe"]["fits_residual"]:
            raise DataError(
                f"Entries can be held out only if {name} enters through its residual, as in misfit({name}). State the noise instead."
            )
        if instance.count < FOLDS:
            raise DataError(
                f"{name} has {instance.count} observed entries: too few to estimate the noise or to hold some out. State the noise."
            )
        self.instance, self.options = instance, options
        observed = np.ones(instance.shape, bool) if instance.observed is None else instance.observed
        fold = np.full(instance.shape, -1)
        fold[observed] = np.random.default_rng(options.seed).permutation(instance.count) % FOLDS
        self.masks = [instance.like_y(instance.base.real(fold == k)) for k in range(FOLDS)]
        self.run = Run(instance)
        self.folds = [
            Run(Instance(instance.generated.weighted, instance.inputs, instance.choices, fold == k))
            for k in range(FOLDS)
        ]
        for run in (self.run, *self.folds):
            run.measure()

    def at(self, params: Mapping[str, Any]) -> Result:
        y, errors, converged = self.instance.base[self.instance.generated.y_slot], [], True
        for run, mask in zip(self.folds, self.masks, strict=True):
            restart(run, params, replace(self.options, settings=None))
            converged &= converge(run, replace(self.options, progress=None)).converged
            error = mask * (run.predict()[0] - y)
            errors.append(float(dots(error, error, y.ndim)))
        restart(self.run, params, self.options)
        begun, outcome = self.run.iterations, converge(self.run, self.options)
        outcome.converged &= converged
        result = result_of(self.run, outcome, self.run.iterations - begun)
        return replace(
            result,
            risk=sum(errors),
            stderr=float(np.std(errors, ddof=1)) * math.sqrt(FOLDS),
            risk_kind="holdout",
        )

    def true_risk(self, measured: Array) -> float:
        error = self.instance.metric("predicted").apply(self.run.predict()[0] - measured)
        return float(dots(error, error, error.ndim))


def risk_estimator(instance: Instance, options: Options) -> SteinRisk | HoldoutRisk:
    noise = None if options.risk == "holdout" else instance.noise
    if noise is None and options.risk not in ("auto", "holdout"):
        name = instance.model["observe"]["sigma"]
        raise DataError(
            f'The noise cannot be estimated from these measurements. Pass {name}=, or use risk="holdout".'
        )
    return HoldoutRisk(instance, options) if noise is None else SteinRisk(instance, noise, options)
