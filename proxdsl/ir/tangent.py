"""The chain rule. SymPy differentiates each pointwise formula; linear instructions are their own tangents."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import sympy

from proxdsl.errors import ModelError
from proxdsl.ir import movement
from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Along, Call, Join, Map, Node, Nodes, Routine, Sum, View
from proxdsl.ir.rewrite import rebuilt

_a, _b = _VARIABLES = sympy.symbols("a b", real=True)
_FORMULAS = {
    "add": _a + _b,
    "sub": _a - _b,
    "mul": _a * _b,
    "neg": -_a,
    "recip": 1 / _a,
    "power": _a**_b,
    "absolute": sympy.Abs(_a),
    "log1p": sympy.log(1 + _a),
    "expm1": sympy.exp(_a) - 1,
    "arctan": sympy.atan(_a),
    "floor": sympy.Integer(0),  # flat between its jumps
    **{
        name: getattr(sympy, name)(_a)
        for name in ("sqrt", "exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh")
    },
}


@cache
def _derivative(op: str, position: int) -> Any:
    derivative = _FORMULAS[op].diff(_VARIABLES[position])
    return sympy.powsimp(derivative) if op == "power" else derivative  # a^b/a would be 0/0 at 0


def _lowered(formula: Any, arguments: Nodes) -> Node:
    if formula.is_Number:
        return pw.node_of(float(formula))
    if formula.is_Symbol:
        return arguments[_VARIABLES.index(formula)]
    parts = [_lowered(part, arguments) for part in formula.args]
    if formula.is_Add:
        return pw.total(parts)
    if formula.is_Mul:
        return pw.mul(*parts)
    if formula.is_Pow:
        return pw.power(*parts)
    if formula.func is sympy.sign:  # at 0 it takes the side that `max` takes
        return pw.where(pw.less(parts[0], 0), -1, 1)
    return pw.apply(formula.func.__name__, *parts)


def _call_tangent(node: Call, given: Nodes) -> Node:
    if node.routine.name == "shrink_singular":
        # The factors stand for the matrix: they carry its tangent.
        rule = Routine("shrink_singular_tangent", node.routine.options)
        return Call(
            rule, (*node.arguments, *(pw.node_of(0) if pw.is_zero(d) else d for d in given)), node.shape
        )
    if node.routine.partner is None or not all(map(pw.is_zero, given[1:])):
        raise ModelError(
            f"{node.routine.name} has no tangent", "Keep it out of proxes, schemes and the first signal."
        )
    return movement.call(node.routine, (given[0], *node.arguments[1:]), node.shape)


def _tangent(node: Node, given: Nodes) -> Node:
    match node:
        case Along():
            return given[1]
        case Map(op="where"):
            # Selecting, not masking, keeps a NaN in the branch not taken out of the result.
            return pw.where(node.arguments[0], *given[1:])
        case Map(op="sqrt"):
            # A modulus at zero gets the slope 0, not 0/0.
            slope = _lowered(_derivative("sqrt", 0), node.arguments)
            return pw.where(pw.less(0, node), pw.mul(slope, given[0]), 0)
        case Map():
            active = [(k, d) for k, d in enumerate(given) if not pw.is_zero(d)]
            return pw.total(pw.mul(_lowered(_derivative(node.op, k), node.arguments), d) for k, d in active)
        case View() | Sum():
            return rebuilt(node, (given[0], *node.operands[1:]))
        case Join():
            return rebuilt(node, given)
        case Call(routine=Routine(name="svd")):
            return given[0]
    assert isinstance(node, Call)
    return _call_tangent(node, given)


def tangents(roots: Iterable[Node], seeds: Mapping[Node, Node]) -> dict[Node, Node]:
    """The tangent of every node under the roots, given those of the seeds. Other inputs are constant."""
    roots = list(roots)
    found = dict(seeds)
    stack = [(root, False) for root in reversed(roots)]
    while stack:
        node, expanded = stack.pop()
        if node in found:
            continue
        needed = _differentiated(node)
        if not expanded:
            stack += [(node, True), *[(operand, False) for operand in reversed(needed)]]
        elif all(pw.is_zero(found[operand]) for operand in needed):
            found[node] = pw.broadcast(0, node.shape)
        else:
            given = tuple(found[operand] if operand in needed else pw.node_of(0) for operand in node.operands)
            tangent = _tangent(node, given)
            found[node] = tangent if isinstance(node, Call) else pw.broadcast(tangent, node.shape)
    return found


def _differentiated(node: Node) -> Nodes:
    if node.kind != "real":
        return ()
    return (node.carrier,) if isinstance(node, Along) else node.operands
