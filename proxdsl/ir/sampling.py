"""Estimates the sums over how far a large array has moved from some of its rows, so that few need be kept."""

from __future__ import annotations

from collections.abc import Mapping

import sympy

from proxdsl.ir import movement
from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Input, Map, Node, Sum, Window, inputs_of, ordered
from proxdsl.ir.rewrite import substituted
from proxdsl.ir.sizes import Quotient, Shape, Size, as_size, product, quotient_up

_STRIDE = 7  # a prime, which the patterns of masks and mosaics rarely share
_FEWEST_ENTRIES, _FEWEST_ROWS = 1 << 16, 256


def _rows(shape: Shape) -> tuple[Window, Size]:
    """The rows to take, and their count."""
    is_large = sympy.Min(1, Quotient(product(shape), _FEWEST_ENTRIES), Quotient(shape[-2], _FEWEST_ROWS))
    stride = 1 + (_STRIDE - 1) * is_large
    return Window(-2, as_size(0), "inside", stride), quotient_up(shape[-2], stride)


def _sample(root: Node, anchors: Mapping[Input, Input]) -> Node:
    window, count = _rows(root.shape)
    shape, new = movement.resized(root.shape, -2, count), dict[Node, Node](anchors.items())
    for node in ordered([root], lambda node: not (isinstance(node, Map) and node.shape)):
        if isinstance(node, Map) and node.shape:
            new[node] = pw.broadcast(pw.apply(node.op, *(new[a] for a in node.arguments)), shape)
        elif node not in new:
            new[node] = movement.take(node, window, count) if node.shape else node
    return new[root]


def sampled(
    values: Mapping[Input, Node], anchors: Mapping[Input, Node]
) -> tuple[dict[Input, Node], dict[Input, Node]]:
    """The values and the anchors, which hold earlier arrays. They stay whole unless only sums read them."""
    small = {
        anchor: Input(anchor.name, _sample(value, {}).shape, anchor.level)
        for anchor, value in anchors.items()
        if len(anchor.shape) > 1
    }
    estimates: dict[Node, Node] = {}
    for node in ordered(values.values()):
        if isinstance(node, Sum) and not node.shape and len(node.source.shape) > 1:  # noqa: SIM102
            if not small.keys().isdisjoint(inputs_of([node])):
                part = _sample(node.source, small)
                share = pw.div(pw.size_value(node.source.shape[-2]), pw.size_value(part.shape[-2]))
                estimates[node] = pw.mul(share, movement.sum_all(part))
    new = substituted(values.values(), estimates)
    if not small.keys().isdisjoint(inputs_of(new[value] for value in values.values())):
        return dict(values), dict(anchors)
    kept = {small.get(a, a): _sample(value, {}) if a in small else value for a, value in anchors.items()}
    return {slot: new[value] for slot, value in values.items()}, kept
