"""Rebuilds programs with some nodes replaced."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

from proxdsl.ir import movement
from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Along, Call, Closure, Join, Lookup, Map, Node, Nodes, Sum, View, ordered


def rebuilt(node: Node, operands: Nodes) -> Node:
    """The same instruction on other operands."""
    if operands == node.operands:
        return node
    match node:
        case Map():
            return pw.broadcast(pw.apply(node.op, *operands), node.shape)
        case View(mapping=Lookup() as lookup):
            return movement.view(operands[0], node.shape, replace(lookup, table=operands[1]))
        case Sum(mapping=Lookup() as lookup):
            return movement.gathered(operands[0], node.shape, replace(lookup, table=operands[1]))
        case View():
            return movement.view(operands[0], node.shape, node.mapping)
        case Sum():
            return movement.gathered(operands[0], node.shape, node.mapping)
        case Join():
            return movement.join(operands, node.windows, node.shape[node.windows[0].axis])
        case Call():
            return movement.call(node.routine, operands, node.shape)
        case Closure():
            return Closure(node.parameter, operands[0])
    assert isinstance(node, Along)
    return Along(*operands)


def substituted[N: Node](roots: Iterable[Node], replacements: Mapping[N, Node]) -> dict[Node, Node]:
    """What each node under the roots becomes."""
    new = dict[Node, Node](replacements.items())
    for node in ordered(roots, replacements.__contains__):
        if node not in new:
            new[node] = rebuilt(node, tuple(new[operand] for operand in node.operands))
    return new


def values_only(roots: Iterable[Node]) -> dict[Node, Node]:
    """What each node becomes once the hints to the tangent pass are dropped."""
    new: dict[Node, Node] = {}
    for node in ordered(roots):
        operands = tuple(new[operand] for operand in node.operands)
        new[node] = operands[0] if isinstance(node, Along) else rebuilt(node, operands)
    return new
