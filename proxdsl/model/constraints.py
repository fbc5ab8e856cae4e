"""Finds the indicators in a function's value, to drop them or to give them room for rounding."""

from __future__ import annotations

import math
from collections.abc import Callable

from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Map, Node, ordered
from proxdsl.ir.rewrite import substituted


def indicator(holds: Node) -> Node:
    return pw.where(holds, 0, math.inf)


def _with_conditions(value: Node, change: Callable[[Node], Node]) -> Node:
    new = {
        node: pw.broadcast(indicator(change(branches[0])), node.shape)
        for node in ordered([value])
        if (branches := pw.arguments_of(node, "where"))
        and [pw.constant_in(branch) for branch in branches[1:]] == [0, math.inf]
    }
    return substituted([value], new)[value]


def unconstrained(value: Node) -> Node:
    """`value` with its indicators counted as zero."""
    return _with_conditions(value, lambda test: pw.node_of(1))


def loosened(value: Node, slack: Node) -> Node:
    """`value` with the comparisons in its indicators allowed to miss by `slack`."""

    def loose(test: Node) -> Node:
        match test:
            case Map(op="and" | "or"):
                return pw.apply(test.op, *map(loose, test.arguments))
            case Map(op="less" | "at_most"):
                return pw.apply("at_most", pw.sub(*test.arguments), slack)
            case Map(op="equal"):
                return pw.apply("at_most", pw.apply("absolute", pw.sub(*test.arguments)), slack)
        return test

    return _with_conditions(value, loose)
