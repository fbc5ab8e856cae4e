"""Tunes the params for one set of choices, by the method that suits the problem."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from proxdsl.runtime.arguments import Options
from proxdsl.runtime.convergence import iteration_limit
from proxdsl.runtime.instance import Instance
from proxdsl.runtime.results import Result
from proxdsl.runtime.risks import RiskEstimator, SteinRisk, risk_estimator
from proxdsl.runtime.stein import Estimate
from proxdsl.runtime.tuning.descent import descend
from proxdsl.runtime.tuning.domain import GRAIN, Domain
from proxdsl.runtime.tuning.remarks import FACTOR, remarks
from proxdsl.runtime.tuning.search import Search
from proxdsl.runtime.tuning.twins import Twins

Report = Callable[[float], None]
# With fewer measurements than these, the risk has too many dips for a descent.
_SMOOTH_FROM, _SMOOTH_MATRIX_FROM = 1000, 4000
_HANDED_OVER_SLACK = 10  # such tangents are as old as the iterate, and decide nothing any more
_SMALL_TOL = 0.1  # of tol: where solves are cheap, their errors should not blur the risk


@dataclass(frozen=True, eq=False, repr=False)
class Tuned(Result):
    work: int = 0  # iterations in all, counting each tangent and each twin run as one more


def _is_smooth(instance: Instance) -> bool:
    return instance.count >= (
        _SMOOTH_MATRIX_FROM if instance.model["observe"]["has_matrix"] else _SMOOTH_FROM
    )


def _descended(estimator: SteinRisk, domain: Domain, report: Report) -> tuple[Result | None, int]:
    """The result unless the descent failed, and the twins' work."""
    options = estimator.options
    twins = Twins(estimator, domain)
    slope = descend(twins, iteration_limit(twins.leader, options), report)
    work, params, iterations = twins.work, twins.leader.params, twins.leader.iterations
    if slope is None:
        estimator.run.iterations = 0
        return None, work
    if estimator.run.directions == len(twins.twins):
        twins.hand_over()
        estimator.slack = _HANDED_OVER_SLACK
    del twins
    result = estimator.at(params)
    rises = [(slope.rise(k, 1 / FACTOR), slope.rise(k, FACTOR)) for k in range(len(domain.names))]
    return replace(
        result, iterations=iterations + result.iterations, notes=tuple(remarks(domain, params, rises))
    ), work


def _size(estimate: Estimate, instance: Instance, domain: Domain) -> float:
    """The part of a risk that the params can change, and at least what noise alone would explain."""
    least = instance.count * domain.least_level**2
    if estimate.noise is None or estimate.dof is None:
        return estimate.risk + least
    if estimate.risk_kind != "gcv":
        return abs(estimate.risk) + GRAIN * estimate.noise.sigma**2 + least
    fitted = abs(estimate.dof) / ((1 + instance.is_complex) * instance.count)
    return estimate.risk * min(fitted + GRAIN / instance.count, 1) + least


def _searched(estimator: RiskEstimator, domain: Domain, report: Report) -> Result:
    def risk(point: np.ndarray) -> tuple[float, float]:
        report(1 - math.exp(-len(search.seen) / (10 * len(point) ** 1.5)))
        estimate = estimator.estimate(domain.params(point))
        return estimate.risk, _size(estimate, estimator.instance, domain)

    options = estimator.options
    if not _is_smooth(estimator.instance):
        estimator.options = replace(options, tol=_SMALL_TOL * options.tol)
    search = Search(risk, domain)
    search.run()
    rises = [(search.rise(k, 1 / FACTOR), search.rise(k, FACTOR)) for k in range(len(domain.names))]
    estimator.options = options
    result = estimator.at(domain.params(search.best))
    curves = {name: search.curve(k) for k, name in enumerate(domain.names)}
    return replace(result, curves=curves, notes=tuple(remarks(domain, result.params, rises)))


def placed(instance: Instance, domain: Domain, options: Options, report: Report) -> Tuned:
    estimator, work = risk_estimator(instance, options), 0
    result = None
    if not domain.names or domain.level == domain.least_level:
        note = f"{instance.generated.y_name} shows no noise, so the risk is too flat to place {', '.join(domain.names)}."
        result = replace(estimator.at(domain.params(domain.start)), notes=(note,) if domain.names else ())
    descends = _is_smooth(instance) and options.iterations is None
    if result is None and descends and isinstance(estimator, SteinRisk) and not estimator.stein.probes.exact:
        result, work = _descended(estimator, domain, report)
    result = result or _searched(estimator, domain, report)
    chosen = {name: ([result.params[name]], [result.risk]) for name in domain.names}
    return Tuned(**vars(result) | {"curves": chosen | result.curves}, work=work + estimator.work)
