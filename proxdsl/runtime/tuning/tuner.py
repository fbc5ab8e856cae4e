"""Tunes the choices, and for each of them the params."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from proxdsl.runtime.arguments import Options, checked_param
from proxdsl.runtime.results import Result
from proxdsl.runtime.risks import risk_estimator
from proxdsl.runtime.tuning.domain import domain_of, noise_level
from proxdsl.runtime.tuning.search import Search

if TYPE_CHECKING:
    from proxdsl.runtime.solver import Solver

Curve = tuple[list[float], list[float]]
_CURVE_FACTORS = tuple(2 ** (k / 2) for k in (-6, -4, -2, -1, 0, 1, 2, 4, 6))


@dataclass(frozen=True, eq=False, repr=False)
class Tuned(Result):
    work: int = 0  # iterations in all, counting each tangent and each twin run as one more


def tuned(solver: Solver, given: Mapping[str, Any], options: Options) -> Tuned:
    model = solver.generated.model
    fixed = {name: checked_param(model, name, value) for name, value in given.items()}
    fixed = {name: choice["values"][0] for name, choice in model["choices"].items()} | fixed
    instance = solver.instance(fixed)
    domain = domain_of(instance, fixed, {})
    estimator = risk_estimator(instance, replace(options, progress=None))
    search = Search(
        lambda point: estimator.estimate(domain.params(point)).risk, domain, 20 * noise_level(instance) ** 2
    )
    search.run()
    result = estimator.at(domain.params(search.best))
    curves = {name: ([result.params[name]], [result.risk]) for name in domain.names}
    return Tuned(**vars(result) | {"curves": curves}, work=estimator.work)


def risk_curves(
    solver: Solver, result: Result, options: Options, factors: Sequence[float] = _CURVE_FACTORS
) -> dict[str, Curve]:
    """For each tuned name, the risk along it with the others as chosen."""
    curves, declared = dict(result.curves), solver.generated.model["params"]
    for name in (name for name in curves if name in declared and len(curves[name][0]) < len(factors)):
        estimator = risk_estimator(solver.instance(result.params), options)
        scaled = np.multiply(factors, result.params[name])
        values = np.unique(np.clip(scaled, declared[name]["low"], declared[name]["high"])).tolist()
        curves[name] = values, [estimator.estimate(result.params | {name: value}).risk for value in values]
    return curves
