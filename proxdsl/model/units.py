"""Finds each param's unit by dimensional analysis, so that tuning can start at the right scale.

A value's degree is the power of c by which it grows when the measurements are multiplied by c. Its extent is the
same for c times as many measurements.
"""

from __future__ import annotations

import math
from collections.abc import Iterable

import sympy

from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import TESTS, Along, Call, Input, Level, Map, Node, Sum, inputs_of, ordered
from proxdsl.ir.rewrite import substituted
from proxdsl.model.problem import Problem

type Degree = sympy.Expr | None  # None suits any degree, as a bare number does in a sum or a comparison
_ZERO = sympy.Integer(0)
_POWERS = {"mul": 1.0, "recip": -1.0, "sqrt": 0.5}
_LIKE_THEIR_ARGUMENTS = {"add", "sub", "neg", "absolute", "floor"}


class _Analysis:
    def __init__(self) -> None:
        self.degrees: dict[Node, Degree] = {}
        self._solved: dict[sympy.Symbol, sympy.Expr] = {}

    def known(self, degree: Degree) -> sympy.Expr:
        return _ZERO if degree is None else degree.xreplace(self._solved)

    def equate(self, degrees: Iterable[Degree]) -> Degree:
        """An equation that contradicts earlier ones is dropped: the model has a constant with a unit."""
        first, *others = [degree for degree in degrees if degree is not None] or [None]
        for other in others:
            difference = self.known(first) - self.known(other)
            if difference.free_symbols:
                symbol = max(difference.free_symbols, key=str)
                value = symbol - difference / difference.coeff(symbol)
                self._solved = {s: v.xreplace({symbol: value}) for s, v in self._solved.items()}
                self._solved[symbol] = value
        return first

    def _pointwise(self, node: Map, operands: list[Degree]) -> Degree:
        if node.op == "where":
            return self.equate(operands[1:])
        if node.op in _LIKE_THEIR_ARGUMENTS:
            return self.equate(operands)
        if node.op in TESTS:
            self.equate(operands)
            return None
        if node.op == "mul":
            return _product(operands)
        exponents = _POWERS | {"power": pw.constant_in(node.arguments[-1])}
        if (exponent := exponents.get(node.op)) is None:
            return self.equate([_ZERO, operands[0]])
        return None if operands[0] is None else sympy.Rational(exponent) * operands[0]

    def _called(self, node: Call | Along, operands: list[Degree]) -> Degree:
        """An operator has no unit of its own."""
        return None if node.kind == "object" else operands[0] if operands else None

    def _other(self, node: Node, operands: list[Degree]) -> Degree:
        return self.equate(
            d for d, operand in zip(operands, node.operands, strict=True) if operand.kind == "real"
        )

    def visit(self, root: Node) -> None:
        for node in ordered([root], self.degrees.__contains__):
            if node in self.degrees:
                continue
            operands = [self.degrees[operand] for operand in node.operands]
            if isinstance(node, Input):
                self.degrees[node] = sympy.Symbol(f"d{len(self.degrees):06}")
            elif isinstance(node, Map):
                self.degrees[node] = self._pointwise(node, operands)
            elif isinstance(node, Call | Along):
                self.degrees[node] = self._called(node, operands)
            else:
                self.degrees[node] = self._other(node, operands)


class _Extents(_Analysis):
    """Sizes count as bare numbers here. `param_factors` has those in the weights."""

    def _called(self, node: Call | Along, operands: list[Degree]) -> Degree:
        """The singular values of noise add up to the power 3/4 of its entries, where any other sum has 1."""
        extent = super()._called(node, operands)
        is_spectrum = isinstance(node, Call) and node.routine.name == "singular_values"
        return extent - sympy.Rational(1, 4) if is_spectrum and extent is not None else extent

    def _other(self, node: Node, operands: list[Degree]) -> Degree:
        extent = super()._other(node, operands)
        is_total = isinstance(node, Sum) and not node.shape and node.level == Level.STATE
        return extent + 1 if is_total and extent is not None else extent


def _product(degrees: list[Degree]) -> Degree:
    present = [degree for degree in degrees if degree is not None]
    return sympy.Add(*present) if present else None


def param_degrees(problem: Problem) -> dict[str, float]:
    return _solved(problem, _Analysis(), 1)


def param_extents(problem: Problem) -> dict[str, float]:
    """The radius of a ball has 1/2, as has the weight of a Euclidean norm. That of a nuclear norm has 1/4."""
    return _solved(problem, _Extents(), 0)


def _exponent(node: Node, param: Node) -> float:
    """NaN unless the node is a multiple of a power of the param."""
    if param not in inputs_of([node]) or node is param:
        return float(node is param)
    if not (isinstance(node, Map) and node.op in _POWERS):
        return math.nan
    return _POWERS[node.op] * sum(_exponent(operand, param) for operand in node.operands)


def param_factors(problem: Problem) -> dict[str, Node]:
    """For a param that alone balances terms against the misfit, the numbers and sizes that it is multiplied by."""
    fit = next(filter(problem.observation.is_read_by, problem.terms), None)
    if fit is None:
        return {}
    found: dict[str, list[Node]] = {}
    for term in problem.terms:
        ratio = pw.div(term.weight, pw.mul(fit.weight, fit.penalty.curvature or 1))
        given = inputs_of([ratio])
        params = {name: slot for name, slot in problem.names.params.items() if slot in given}
        if len(params) != 1 or problem.observation.is_read_by(term) or any(slot.shape for slot in given):
            continue
        ((name, slot),) = params.items()
        if abs(exponent := _exponent(ratio, slot)) > 0:
            bare = substituted([ratio], dict.fromkeys(given, pw.node_of(1)))[ratio]
            found.setdefault(name, []).append(pw.power(bare, 1 / exponent))
    return {name: pw.maximum(*factors) for name, factors in found.items()}


def _solved(problem: Problem, analysis: _Analysis, of_y: int) -> dict[str, float]:
    """What the objective leaves open is settled in this order: unknowns grow as y does, and nothing else grows."""
    names = problem.names
    unknowns = names.domain.placeholder()
    objective = pw.total(pw.mul(t.weight, t.penalty.value(t.argument(unknowns))) for t in problem.terms)
    inputs = inputs_of([objective])
    y = names.given[problem.observation.line.name].array
    # No data grows with the count of measurements, whereas some may share their unit.
    data = [] if of_y else [node for node in inputs if node.level < Level.WEIGHTS]
    for node in (y, problem.observation.level, *unknowns.nodes, *data):
        if node is not None:
            analysis.degrees[node] = sympy.Integer(of_y)
    analysis.visit(objective)
    for node in sorted(inputs, key=lambda node: node.level == Level.WEIGHTS):
        analysis.equate([_ZERO, analysis.degrees[node]])
    return {name: float(analysis.known(analysis.degrees.get(slot))) for name, slot in names.params.items()}
