"""Tunes the choices, and for each of them the params."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from proxdsl.runtime.arguments import Options, checked_param
from proxdsl.runtime.results import Result
from proxdsl.runtime.risks import risk_estimator
from proxdsl.runtime.tuning.domain import domain_of
from proxdsl.runtime.tuning.placing import Tuned, placed

if TYPE_CHECKING:
    from proxdsl.runtime.solver import Solver

Curves = dict[str, tuple[list[float], list[float]]]
_CURVE_FACTORS = tuple(2 ** (k / 2) for k in (-6, -4, -2, -1, 0, 1, 2, 4, 6))


class _Tuner:
    def __init__(self, solver: Solver, given: Mapping[str, Any], options: Options) -> None:
        self.solver, self.options, self.model = solver, options, solver.generated.model
        self.fixed = {name: checked_param(self.model, name, value) for name, value in given.items()}
        self.unused = [n for n, p in self.model["params"].items() if not p["used"] and n not in given]
        for name in self.unused:
            entry = self.model["params"][name]
            self.fixed[name] = entry["low"] if entry["default"] is None else entry["default"]
        self.free = {n: sorted(c["values"]) for n, c in self.model["choices"].items() if n not in given}
        self.risks: dict[tuple[int, ...], float] = {}
        self.work, self._done = 0, 0.0
        defaults = {name: self.model["choices"][name]["default"] for name in self.free}
        self.best = self._placed({n: self.free[n][0] if d is None else d for n, d in defaults.items()}, {})

    def _key(self, params: Mapping[str, Any]) -> tuple[int, ...]:
        return tuple(params[name] for name in self.free)

    def _placed(self, choices: Mapping[str, int], start: Mapping[str, Any]) -> Tuned:
        def report(fraction: float) -> None:
            if self.options.progress:
                done = (len(self.risks) + fraction) / max(
                    sum(map(len, self.free.values())), len(self.risks) + 1
                )
                self._done = max(self._done, done)  # a search that takes over counts from nothing
                self.options.progress(
                    self._done, " ".join(["tuning", *(f"{n}={v}" for n, v in choices.items())])
                )

        fixed = {**self.fixed, **choices}
        instance = self.solver.instance(fixed)
        domain, options = domain_of(instance, fixed, start), replace(self.options, progress=None)
        result = placed(instance, domain, options, report, compared=bool(self.free))
        assert result.risk is not None
        self.risks[self._key(choices)] = result.risk
        self.work += result.work
        return result

    def _walk(self, name: str, values: list[int]) -> None:
        """Each value starts from the params of its neighbour. All are tried: the risk may have several dips."""
        neighbour = self.best
        for value in values:
            choices = {other: neighbour.params[other] for other in self.free} | {name: value}
            least = self.risks[self._key(self.best.params)]
            if self._key(choices) not in self.risks:
                neighbour = self._placed(choices, {} if neighbour.notes else neighbour.params)
            if self.risks[self._key(choices)] < least:
                self.best = neighbour

    def choose(self) -> None:
        """One choice at a time, until none changes."""
        before = None
        while before is not self.best:
            before = self.best
            for name, values in self.free.items():
                at = values.index(self.best.params[name])
                self._walk(name, values[at + 1 :])
                self._walk(name, values[:at][::-1])

    def result(self) -> Tuned:
        best, curves = self.best, dict(self.best.curves)
        for name, values in self.free.items():
            keys = {value: self._key(best.params | {name: value}) for value in values}
            tried = [value for value in values if keys[value] in self.risks]
            curves[name] = list(tried), [self.risks[keys[value]] for value in tried]
        notes = tuple(f"{name} has no effect on the model, so it was not tuned." for name in self.unused)
        params = {name: best.params[name] for name in self.model["params"] | self.model["choices"]}
        return replace(best, params=params, curves=curves, notes=best.notes + notes, work=self.work)


def tuned(solver: Solver, given: Mapping[str, Any], options: Options) -> Tuned:
    tuner = _Tuner(solver, given, options)
    tuner.choose()
    return tuner.result()


def risk_curves(solver: Solver, result: Result, options: Options) -> Curves:
    """For each tuned name, the risk along it with the others as chosen."""
    curves, declared = dict(result.curves), solver.generated.model["params"]
    for name in (name for name in curves if name in declared and len(curves[name][0]) < len(_CURVE_FACTORS)):
        estimator = risk_estimator(solver.instance(result.params), options)
        scaled = np.multiply(_CURVE_FACTORS, result.params[name])
        values = np.unique(np.clip(scaled, declared[name]["low"], declared[name]["high"])).tolist()
        curves[name] = values, [estimator.estimate(result.params | {name: value}).risk for value in values]
    return curves
