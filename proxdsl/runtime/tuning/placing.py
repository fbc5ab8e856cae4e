"""Tunes the params for one set of choices, by the method that suits the problem."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from proxdsl.runtime.arguments import Options
from proxdsl.runtime.convergence import iteration_limit
from proxdsl.runtime.instance import Instance
from proxdsl.runtime.results import Result
from proxdsl.runtime.risks import RiskEstimator, SteinRisk, believed_noise, mixes_entries, risk_estimator
from proxdsl.runtime.stein import Estimate, Gcv
from proxdsl.runtime.tuning.descent import descend
from proxdsl.runtime.tuning.domain import GRAIN, Domain
from proxdsl.runtime.tuning.folds import Folds, is_compressed
from proxdsl.runtime.tuning.remarks import FACTOR, remarks
from proxdsl.runtime.tuning.search import Search
from proxdsl.runtime.tuning.twins import Twins

Report = Callable[[float], None]
# With fewer measurements than these, the risk has too many dips for a descent.
_SMOOTH_FROM, _GCV_SMOOTH_FROM = 500, 4000
_FEW_DOF = 150  # with fewer, the slope is erratic
_MOST_FITTED = 0.9  # of the measurements
_MOST_LAG = 0.5  # of the risk's size
_SMALL_TOL = 0.1  # of tol: where solves are cheap, their errors should not blur the risk


@dataclass(frozen=True, eq=False, repr=False)
class Tuned(Result):
    work: int = 0  # iterations in all, counting each tangent and each twin run as one more


def _is_smooth(instance: Instance) -> bool:
    steady = believed_noise(instance) or (mixes_entries(instance) and is_compressed(instance))
    return instance.count >= (_SMOOTH_FROM if steady else _GCV_SMOOTH_FROM)


def _descended(estimator: SteinRisk, domain: Domain, report: Report) -> Result:
    """A search takes over where the descent fails, or turns out to have rested on too little."""
    instance, options = estimator.instance, estimator.options
    holds_out = isinstance(estimator.stein, Gcv) and is_compressed(instance)
    team = Folds(instance, domain, options) if holds_out else Twins(estimator, domain)
    slope = descend(team, iteration_limit(team.leader, options), report)
    params, iterations = team.leader.params, team.leader.iterations
    estimator.work += team.work
    if slope is None:
        estimator.run.iterations = 0
        return _searched(estimator, domain, report)
    team.hand_over()
    result = estimator.at(params)
    few = (result.dof or 0) < _FEW_DOF and not instance.model["observe"]["has_matrix"]
    if few or team.lag(estimator.run.predict()[0]) > _MOST_LAG * slope.size:
        estimator.slack = 1
        return _searched(estimator, replace(domain, start=team.point), report)
    rises = [(slope.rise(k, 1 / FACTOR), slope.rise(k, FACTOR)) for k in range(len(domain.names))]
    return replace(result, iterations=iterations + result.iterations, notes=remarks(domain, params, rises))


def _size(estimate: Estimate, instance: Instance, domain: Domain) -> float:
    """The part of a risk that the params can change, and at least what noise alone would explain."""
    least = instance.count * domain.least_level**2
    if estimate.noise is None or estimate.dof is None:
        return estimate.risk + least
    if estimate.risk_kind != "gcv":
        return abs(estimate.risk) + GRAIN * estimate.noise.sigma**2 + least
    fitted = abs(estimate.dof) / ((1 + instance.is_complex) * instance.count)
    return estimate.risk * min(fitted + GRAIN / instance.count, 1) + least


def _interpolates(estimate: Estimate, instance: Instance) -> bool:
    """Whether a fit leaves so little freedom that cross-validation by formula nears 0/0."""
    dimensions = (1 + instance.is_complex) * instance.count
    return estimate.risk_kind == "gcv" and (estimate.dof or 0) > _MOST_FITTED * dimensions - dimensions**0.5


def _searched(estimator: RiskEstimator, domain: Domain, report: Report) -> Result:
    def risk(point: np.ndarray) -> tuple[float, float]:
        report(1 - math.exp(-next(tries) / (10 * len(point) ** 1.5)))
        estimate = estimator.estimate(domain.params(point))
        size = _size(estimate, estimator.instance, domain)
        return math.inf if _interpolates(estimate, estimator.instance) else estimate.risk, size

    options, slack, tries = estimator.options, estimator.slack, count(1)
    if not _is_smooth(estimator.instance):
        estimator.options = replace(options, tol=_SMALL_TOL * options.tol)
        estimator.slack = slack / _SMALL_TOL  # the tangents are many, and keep their own tolerance
    search = Search(risk, domain)
    search.run()
    rises = [(search.rise(k, 1 / FACTOR), search.rise(k, FACTOR)) for k in range(len(domain.names))]
    estimator.options, estimator.slack = options, slack
    result = estimator.at(domain.params(search.best))
    curves = {name: search.curve(k) for k, name in enumerate(domain.names)}
    return replace(result, curves=curves, notes=remarks(domain, result.params, rises))


def _best(estimator: RiskEstimator, domain: Domain, report: Report) -> Result:
    instance = estimator.instance
    if not domain.names:
        return estimator.at(domain.fixed)
    if domain.level == domain.least_level:
        note = f"There is no noise, so the risk is too flat to place {', '.join(domain.names)}."
        estimator.slack = math.inf
        return replace(estimator.at(domain.params(domain.start)), notes=(note,))
    smooth = _is_smooth(instance) and estimator.options.iterations is None
    if smooth and isinstance(estimator, SteinRisk) and not estimator.stein.probes.exact:
        return _descended(estimator, domain, report)
    return _searched(estimator, domain, report)


def placed(instance: Instance, domain: Domain, options: Options, report: Report) -> Tuned:
    estimator = risk_estimator(instance, options)
    result = _best(estimator, domain, report)
    assert result.risk is not None
    chosen = {name: ([result.params[name]], [result.risk]) for name in domain.names}
    return Tuned(**vars(replace(result, curves=chosen | result.curves)), work=estimator.work)
