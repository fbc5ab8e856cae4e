"""Estimates how far a large array has moved from sums over groups of its rows, so that few rows need be kept.

A sample of the rows would be cheaper, but misses a movement that lies between them.
"""

from __future__ import annotations

from collections.abc import Mapping

import sympy

from proxdsl.ir import movement
from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Input, Map, Node, Sum, Window, inputs_of, ordered
from proxdsl.ir.rewrite import substituted
from proxdsl.ir.sizes import Quotient, Shape, Size, as_size, product, quotient_up

_LOW = 2**0.5 - 2
_WEIGHTS = (1, 1, 1, _LOW, _LOW, 1, _LOW)  # their spectrum is flat, so smooth and rough movements count alike
_GAIN = sum(weight**2 for weight in _WEIGHTS) / len(_WEIGHTS)
_FEWEST_ENTRIES, _FEWEST_ROWS, _FEWEST_ROWS_OF_A_PLANE = 1 << 16, 256, 56


def _is_large(shape: Shape) -> Size:
    """1 or 0."""
    large = [Quotient(product(shape), _FEWEST_ENTRIES), Quotient(product(shape[:-1]), _FEWEST_ROWS)]
    return sympy.Min(1, *large, *[Quotient(shape[-2], _FEWEST_ROWS_OF_A_PLANE)] * (len(shape) > 2))


def _sketch(value: Node) -> Node:
    """A small array is its own sketch."""
    is_large = _is_large(value.shape)
    stride = 1 + (len(_WEIGHTS) - 1) * is_large
    count = quotient_up(value.shape[-2], stride)
    padded = movement.pad(value, -2, as_size(0), count * stride)
    first, *others = (
        pw.mul(weight, movement.take(padded, Window(-2, k * is_large, "inside", stride), count))
        for k, weight in enumerate(_WEIGHTS)
    )
    return pw.add(first, pw.where(pw.less(0, pw.size_value(is_large)), pw.total(others), 0))


def _estimate(total: Sum, changes: Mapping[Node, Node]) -> Node | None:
    """`changes` gives the sketch of each movement. None unless the total is one of products of two of those."""
    new, degrees = dict(changes), dict.fromkeys(changes, 1)
    for node in ordered([total.source], lambda node: node in changes or not node.shape):
        if not node.shape:
            new[node], degrees[node] = node, 0
        elif node not in changes:
            if not (isinstance(node, Map) and node.op in ("mul", "add", "sub", "neg")):
                return None
            parts = [degrees[argument] for argument in node.arguments]
            if node.op != "mul" and len(set(parts)) > 1:
                return None
            new[node] = pw.apply(node.op, *(new[argument] for argument in node.arguments))
            degrees[node] = sum(parts) if node.op == "mul" else parts[0]
    if degrees[total.source] != 2:
        return None
    share = pw.where(pw.less(0, pw.size_value(_is_large(total.source.shape))), 1 / _GAIN, 1)
    return pw.mul(share, movement.sum_all(new[total.source]))


def sketched(
    values: Mapping[Input, Node], anchors: Mapping[Input, Node]
) -> tuple[dict[Input, Node], dict[Input, Node]]:
    """The values and the anchors, which hold earlier arrays. They stay whole unless only norms read them."""
    sketches = {anchor: _sketch(value) for anchor, value in anchors.items() if len(anchor.shape) > 1}
    small = {anchor: Input(anchor.name, sketch.shape, anchor.level) for anchor, sketch in sketches.items()}
    changes = {pw.sub(anchors[anchor], anchor): pw.sub(sketches[anchor], small[anchor]) for anchor in small}
    totals = (n for n in ordered(values.values()) if isinstance(n, Sum) and not n.shape and n.source.shape)
    estimates: dict[Node, Node] = {n: found for n in totals if (found := _estimate(n, changes))}
    new = substituted(values.values(), estimates)
    if not small.keys().isdisjoint(inputs_of(new[value] for value in values.values())):
        return dict(values), dict(anchors)
    kept = {small.get(anchor, anchor): sketches.get(anchor, value) for anchor, value in anchors.items()}
    return {slot: new[value] for slot, value in values.items()}, kept
