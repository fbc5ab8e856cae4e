"""The risk over a grid of params and choices."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np

from proxdsl.errors import DataError
from proxdsl.runtime.arguments import Options, checked_param, complete_params
from proxdsl.runtime.cluster import completed
from proxdsl.runtime.results import Result, Sweep
from proxdsl.runtime.risks import risk_estimator

if TYPE_CHECKING:
    from proxdsl.runtime.solver import Solver

Index = tuple[int, ...]
Row = list[float]  # the risk, dof, standard error, whether it converged, and the true risk
_MOST_POINTS = 100_000
_LONGEST_LINE = (
    8  # lines are what a cluster shares out; a serial sweep has the same ones, and so the same results
)


@dataclass(frozen=True)
class Grid:
    axes: dict[str, list[Any]]
    fixed: dict[str, Any]

    @staticmethod
    def of(model: Mapping[str, Any], keywords: Mapping[str, Any]) -> Grid:
        """Lists are swept in the order given, and so is any choice that is neither passed nor has a default."""
        listed = {
            n: v
            for n, v in keywords.items()
            if isinstance(v, Iterable) and not isinstance(v, str) and getattr(v, "ndim", 1) > 0
        }
        listed |= {
            n: c["values"] for n, c in model["choices"].items() if n not in keywords and c["default"] is None
        }
        axes = {
            name: [checked_param(model, name, value) for value in values] for name, values in listed.items()
        }
        if not axes or not all(axes.values()):
            raise DataError(
                "sweep needs a list of values for at least one param or choice, and no empty list."
            )
        grid = Grid(
            axes, complete_params(model, {**keywords, **{name: values[0] for name, values in axes.items()}})
        )
        if np.prod(grid.shape, dtype=float) > _MOST_POINTS:
            raise DataError(
                f"A sweep may have {_MOST_POINTS:,} points, not {' × '.join(map(str, grid.shape))}. Use tune."
            )
        return grid

    @property
    def shape(self) -> Index:
        return tuple(map(len, self.axes.values()))

    def params(self, index: Index) -> dict[str, Any]:
        return self.fixed | {
            name: values[k] for (name, values), k in zip(self.axes.items(), index, strict=True)
        }

    def lines(self, model: Mapping[str, Any]) -> Iterator[list[Index]]:
        """The points in runs along one param, each of which starts cold and goes on warm, the weights rising."""
        names = list(self.axes)
        along = max(
            (k for k, name in enumerate(names) if name in model["params"]),
            key=lambda k: self.shape[k],
            default=None,
        )
        for index in np.ndindex(*(1 if k == along else size for k, size in enumerate(self.shape))):
            rising = [0] if along is None else np.argsort(self.axes[names[along]], kind="stable").tolist()
            for steps in np.array_split(rising, math.ceil(len(rising) / _LONGEST_LINE)):
                yield [tuple(int(step) if k == along else at for k, at in enumerate(index)) for step in steps]


@dataclass(frozen=True)
class _Work:
    """What all points of a sweep share."""

    solver: Solver
    options: Options
    truth: Any
    tick: Callable[[], None] | None = None

    def results(self, points: Sequence[Mapping[str, Any]]) -> Iterator[tuple[Result, Row]]:
        instance = self.solver.instance(points[0])
        estimator = risk_estimator(instance, self.options)
        measured = None if self.truth is None else instance.measure(self.truth)
        for params in points:
            result = estimator.at(params)
            true_risk = None if measured is None else estimator.true_risk(measured)
            values = (result.risk, result.dof, result.stderr, result.converged, true_risk)
            if self.tick:
                self.tick()
            yield result, [np.nan if value is None else float(value) for value in values]

    def rows(self, points: Sequence[Mapping[str, Any]]) -> list[Row]:
        return [row for _, row in self.results(points)]


def swept(solver: Solver, given: Mapping[str, Any], options: Options, truth: Any, client: Any) -> Sweep:
    grid, done = Grid.of(solver.generated.model, given), count(1)
    total = int(np.prod(grid.shape))

    def tick() -> None:
        if options.progress:
            options.progress((k := next(done)) / (total + 1), f"{k} of {total} points")

    work = _Work(solver, replace(options, progress=None), truth)
    lines = ((line, [grid.params(index) for index in line]) for line in grid.lines(solver.generated.model))
    table = np.empty((*grid.shape, 5))
    for line, rows in completed(client, _Work.rows, work if client else replace(work, tick=tick), lines):
        if isinstance(rows, Exception):
            raise rows
        for index, row in zip(line, rows, strict=True):
            table[index] = row
            if client:
                tick()
    best = _settle_best(grid, table, work)
    risk, dof, stderr, converged, true_risk = np.moveaxis(table, -1, 0).copy()
    return Sweep(grid.axes, risk, dof, stderr, converged > 0, best, None if truth is None else true_risk)


def _settle_best(grid: Grid, table: np.ndarray, work: _Work) -> Result:
    """Redoes the least point from a cold start, so that the best is both `gsure`'s result and the minimum.

    A warm and a cold start differ within the tolerance, which can hand the minimum to a near tie.
    """
    redone: set[Index] = set()
    while True:
        index = _least(table[..., 0])
        ((result, table[index]),) = work.results([grid.params(index)])
        if index in redone or index == _least(table[..., 0]):
            return result
        redone.add(index)


def _least(risk: np.ndarray) -> Index:
    return tuple(map(int, np.unravel_index(np.argmin(risk), risk.shape)))
