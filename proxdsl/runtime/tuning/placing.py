"""Tunes the params for one set of choices, by the method that suits the problem."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np

from proxdsl.errors import DataError
from proxdsl.runtime.arguments import Options
from proxdsl.runtime.convergence import iteration_limit
from proxdsl.runtime.definitions import jump
from proxdsl.runtime.instance import Instance
from proxdsl.runtime.results import Result
from proxdsl.runtime.risks import (
    HoldoutRisk,
    RiskEstimator,
    SteinRisk,
    believed_noise,
    mixes_entries,
    risk_estimator,
)
from proxdsl.runtime.stein import GRAIN, Estimate, Gcv
from proxdsl.runtime.tuning.descent import descend
from proxdsl.runtime.tuning.domain import Domain
from proxdsl.runtime.tuning.flanks import Flanks
from proxdsl.runtime.tuning.folds import Folds, is_compressed
from proxdsl.runtime.tuning.remarks import FACTOR, remarks, unexplained
from proxdsl.runtime.tuning.search import Search
from proxdsl.runtime.tuning.team import Slope, Team

Report = Callable[[float], None]
# With fewer measurements than these, the risk has too many dips for a descent.
_SMOOTH_FROM, _UNKNOWN_NOISE_SMOOTH_FROM, _MATRIX_SMOOTH_FROM = 500, 4000, 50
_MOST_SCATTER = 0.16  # that the probes may leave in a param's logarithm
_MORE_PROBES = 3  # which are added where they leave more
_RUN_UP = 1.0  # in logarithms: how far above the first point that descent may start
_FINE, _COARSE = 0.002, 0.02  # resolutions of a risk that decides, and of one that is only reported
_SMALL_TOL = 0.1  # of tol: where solves are cheap, their errors should not blur the risk


@dataclass(frozen=True, eq=False, repr=False)
class Tuned(Result):
    work: int = 0  # iterations in all, counting each tangent as one more


def _tuned(result: Result, estimator: RiskEstimator, **changes: Any) -> Tuned:
    return Tuned(**vars(result) | changes, work=estimator.work)


def _suits_descent(estimator: RiskEstimator) -> bool:
    instance = estimator.instance
    if estimator.options.iterations is not None:
        return False
    if not isinstance(estimator, SteinRisk):  # tangents in the params do not see a prox's jumps
        return instance.count >= _UNKNOWN_NOISE_SMOOTH_FROM and not jump(instance)
    probes = estimator.stein.probes
    if instance.model["observe"]["has_matrix"]:
        return (probes.count if probes.exact else instance.count) >= _MATRIX_SMOOTH_FROM
    steady = believed_noise(instance) or (mixes_entries(instance) and is_compressed(instance))
    return not probes.exact and instance.count >= (_SMOOTH_FROM if steady else _UNKNOWN_NOISE_SMOOTH_FROM)


def _team(estimator: RiskEstimator, domain: Domain) -> Team:
    if not isinstance(estimator, SteinRisk):
        return Folds(estimator, domain)
    instance = estimator.instance
    holds_out = isinstance(estimator.stein, Gcv) and (instance.is_wide_regression or is_compressed(instance))
    return (Folds if holds_out else Flanks)(estimator, domain)


def _successor(estimator: RiskEstimator, **changes: Any) -> RiskEstimator:
    successor = risk_estimator(estimator.instance, replace(estimator.options, **changes))
    successor.work = estimator.work
    return successor


def _repeated(team: Team, limit: int, report: Report) -> tuple[Team, Slope | None]:
    """Descends with further probes, and pools the two points by their probes."""
    first, domain = team.estimator, team.domain
    estimator = _successor(first, probes=_MORE_PROBES, seed=first.options.seed + 1)
    start = np.clip(domain.start, team.point, team.point + _RUN_UP)
    second = _team(estimator, replace(domain, start=start))
    second.shallow = True
    slope = descend(second, limit, report)
    share = first.run.directions / (first.run.directions + _MORE_PROBES)
    second.point = second.point + np.clip(share * (team.point - second.point), -_MOST_SCATTER, _MOST_SCATTER)
    return second, slope


def _descended(estimator: RiskEstimator, domain: Domain, report: Report, compared: bool) -> Tuned:
    """A search takes over where the descent fails, or turns out to have rested on too little."""
    options, team = estimator.options, _team(estimator, domain)
    limit = iteration_limit(team.leader, options)
    slope = descend(team, limit, report)
    # Risks that are compared must share their probes.
    may_add = options.probes is None and estimator.run.directions <= _MORE_PROBES and not compared
    if slope and may_add and team.scatter(slope) > _MOST_SCATTER:
        team, slope = _repeated(team, limit, report)
    if slope and len(domain.names) > 1 and (better := team.scout(slope)) is not None:
        team = _team(team.estimator, replace(domain, start=better))
        slope = descend(team, limit, report)
    estimator.work = team.estimator.work
    if slope:
        team.hand_over()
        if team.estimator is not estimator:  # the last solve needs no more probes than `gsure` has
            estimator.take_over(team.leader)
        params, iterations = domain.params(team.point), team.leader.iterations
        estimator.resolution = _FINE if compared or estimator.is_exact else _COARSE
        result = estimator.finally_at(params)
        if team.is_sound(slope, result.dof or 0, estimator.run):
            rises = [(slope.rise(k, 1 / FACTOR), slope.rise(k, FACTOR)) for k in range(len(domain.names))]
            iterations, notes = iterations + result.iterations, remarks(domain, params, rises)
            return _tuned(result, estimator, iterations=iterations, notes=notes)
        domain = replace(domain, start=team.point)
    return _searched(_successor(estimator), domain, report)


def _size(estimate: Estimate, estimator: RiskEstimator, domain: Domain) -> float:
    """The part of a risk that the params can change, and at least what noise alone would explain."""
    instance = estimator.instance
    least = instance.count * domain.least_level**2
    if not isinstance(estimator, SteinRisk) or estimate.dof is None:
        return estimate.risk + least
    if estimate.risk_kind != "gcv":
        mean_weight = estimator.stein.trace / (instance.count * domain.level**2)
        return abs(estimate.risk) + mean_weight * (GRAIN * domain.level**2 + least)
    fitted = abs(estimate.dof) / ((1 + instance.is_complex) * instance.count)
    return estimate.risk * min(fitted + GRAIN / instance.count, 1) + least


def _searched(estimator: RiskEstimator, domain: Domain, report: Report) -> Tuned:
    def risk(point: np.ndarray) -> tuple[float, float]:
        report(1 - math.exp(-next(tries) / (10 * len(point) ** 1.5)))
        try:
            estimate = estimator.estimate(domain.params(point))
        except DataError:
            if point is domain.start:
                raise
            return math.inf, math.inf
        is_degenerate = isinstance(estimator, SteinRisk) and estimator.stein.is_degenerate(estimate.dof or 0)
        return math.inf if is_degenerate else estimate.risk, _size(estimate, estimator, domain)

    options, tries = estimator.options, count(1)
    estimator.resolution, estimator.only_compares = _FINE, not estimator.is_exact
    if isinstance(estimator, HoldoutRisk) and estimator.instance.count < _UNKNOWN_NOISE_SMOOTH_FROM:
        estimator.options = replace(options, tol=_SMALL_TOL * options.tol)
    search = Search(risk, domain)
    search.run()
    rises = [(search.rise(k, 1 / FACTOR), search.rise(k, FACTOR)) for k in range(len(domain.names))]
    estimator.options, estimator.only_compares = options, False
    result = estimator.finally_at(domain.params(search.best))
    curves = {name: search.curve(k) for k, name in enumerate(domain.names)}
    return _tuned(result, estimator, curves=curves, notes=remarks(domain, result.params, rises))


def _best(estimator: RiskEstimator, domain: Domain, report: Report, compared: bool) -> Tuned:
    if not domain.names:
        return _tuned(estimator.at(domain.fixed), estimator)
    if domain.level == domain.least_level:
        note = f"There is no noise, so the risk is too flat to place {', '.join(domain.names)}."
        estimator.resolution = math.inf
        return _tuned(estimator.at(domain.params(domain.start)), estimator, notes=(note,))
    if _suits_descent(estimator):
        try:
            return _descended(estimator, domain, report, compared)
        except DataError:  # the params broke a condition between them, which a search steps around
            estimator = _successor(estimator)
    return _searched(estimator, domain, report)


def placed(instance: Instance, domain: Domain, options: Options, report: Report, compared: bool) -> Tuned:
    """`compared` says that the risk will be held against that of other choices."""
    estimator = risk_estimator(instance, options)
    if domain.names and isinstance(estimator, SteinRisk) and (fewer := estimator.stein.probes.fewer):
        estimator = _successor(estimator, probes=fewer)
    result = _best(estimator, domain, report, compared)
    assert result.risk is not None
    notes = result.notes
    if domain.names and isinstance(estimator, SteinRisk) and not isinstance(estimator.stein, Gcv):
        notes += () if estimator.stein.noise.outliers else unexplained(result.risk, estimator.stein.trace)
    chosen = {name: ([result.params[name]], [result.risk]) for name in domain.names}
    return replace(result, curves=chosen | result.curves, notes=notes)
