"""Finite differences."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement

from proxdsl.errors import ModelError
from proxdsl.ir import movement
from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Node
from proxdsl.ir.transpose import pullback
from proxdsl.model.linear import Linear, atom
from proxdsl.model.operators.base import (
    Arguments,
    Operator,
    axes_over,
    axis_names,
    one_each,
    piecewise,
    require_uniform,
)
from proxdsl.model.spaces import Axis, Field, Piece, Space


def _all_but_last(node: Node, axis: int, start: int = 0) -> Node:
    size = node.shape[axis]
    return movement.pad(movement.crop(node, axis, start, size - 1), axis, 0, size)


def _forward_difference(node: Node, axis: int, boundary: str) -> Node:
    if boundary == "periodic":
        return pw.sub(movement.roll(node, axis, 1), node)
    return pw.sub(_all_but_last(node, axis, 1), _all_but_last(node, axis))


def _inverse_spacing(arguments: Arguments) -> Callable[[Sequence[Axis]], Sequence[Node]]:
    given = arguments.value("spacing", Field.scalar(1))
    steps = []
    for step in given if isinstance(given, tuple) else (given,):
        if not isinstance(step, Field):
            raise ModelError("spacing must be a number, or one for each axis", "Write spacing=(2, 1, 1).")
        steps.append(step.number("a spacing"))
        arguments.context.require(pw.less(0, steps[-1]), f"the spacing in {arguments.text} must be positive")
    return lambda axes: [pw.div(1, step) for step in one_each(steps, axes, "spacing")]


def _norm(scales: Sequence[Node]) -> Node:
    return pw.sqrt(pw.total(pw.mul(4, pw.mul(scale, scale)) for scale in scales))


def grad(arguments: Arguments) -> Operator:
    boundary = arguments.word("boundary", ("reflect", "periodic"), "reflect")
    scales, over = _inverse_spacing(arguments), arguments.over()

    def build(space: Space, boundary: str = boundary) -> Linear:
        def change(piece: Piece, node: Node) -> list[tuple[Piece, Node]]:
            axes = axes_over(piece, over, "grad")
            return [
                (
                    replace(piece, direction=(*piece.direction, axis.name)) if len(axes) > 1 else piece,
                    pw.mul(scale, _forward_difference(node, piece.position(axis), boundary)),
                )
                for axis, scale in zip(axes, scales(axes), strict=True)
            ]

        def drop_wrapped(piece: Piece, node: Node) -> list[tuple[Piece, Node]]:
            axes = axes_over(piece, over, "grad")
            (axis,) = [axis for axis in axes if len(axes) == 1 or axis.name == piece.direction[-1]]
            inside = _all_but_last(pw.broadcast(1, piece.shape), piece.position(axis))
            return [(piece, pw.mul(inside, node))]

        def periodic() -> Linear:
            wrapped = build(space, "periodic")
            facts = {"tight": True, "masks": True, "entrywise": True}
            return wrapped.then(atom("borders", wrapped.range, piecewise(drop_wrapped), **facts))

        names = axis_names(space, over, "grad")
        facts = (
            {"circulant": names}
            if boundary == "periodic"
            else {"cosine": names, "width": 1, "periodic": periodic}
        )
        norm = _norm(scales(axes_over(space.pieces[0], over, "grad")))
        return atom("grad", space, piecewise(change), norm=norm, **facts)

    def source(space: Space) -> Space:
        return space.having(
            dict.fromkeys(replace(piece, direction=piece.direction[:-1]) for piece in space.pieces)
        )

    return Operator(arguments.text, build, source)


def symgrad(arguments: Arguments) -> Operator:
    boundary = arguments.word("boundary", ("reflect", "periodic"), "reflect")
    scales, over = _inverse_spacing(arguments), arguments.over()

    def directions(space: Space) -> tuple[Axis, ...]:
        piece = require_uniform(space, "symgrad")
        named = {p.direction for p in space.pieces}
        axes = tuple(axis for axis in piece.axes if (axis.name,) in named) or axes_over(
            piece, over, "symgrad"
        )
        if len(space.real.pieces) != len(axes):
            raise ModelError(
                f"symgrad needs one direction for each axis, but is applied to {space}",
                "Declare its argument `like grad() @ [H, W]`.",
            )
        return tuple(
            sorted(
                axes,
                key=lambda axis: (
                    [p.direction for p in space.pieces].index((axis.name,)) if len(axes) > 1 else 0
                ),
            )
        )

    def forward(value: Field) -> Field:
        axes, piece = directions(value.space), value.space.pieces[0]
        parts = len(value.nodes) // len(axes)

        def backward(component: int, along: int, part: int) -> Node:
            node = value.nodes[component * parts + part]
            (stand_in,) = Space.of(()).placeholder("symgrad", node.shape).nodes
            difference = _forward_difference(stand_in, piece.position(axes[along]), boundary)
            return pw.mul(pw.neg(scales(axes)[along]), pullback([difference], [node], [stand_in])[0])

        items = []
        for i, j in combinations_with_replacement(range(len(axes)), 2):
            for part in range(parts):
                node = (
                    backward(i, i, part)
                    if i == j
                    else pw.mul(math.sqrt(0.5), pw.add(backward(i, j, part), backward(j, i, part)))
                )
                items.append(
                    (replace(value.space.pieces[part], direction=(axes[i].name, axes[j].name)), node)
                )
        return Field.from_items(value.space, items)

    return Operator(
        arguments.text, lambda s: atom("symgrad", s, forward, norm=_norm(scales(directions(s))), width=1)
    )


def diff(arguments: Arguments) -> Operator:
    order, over = arguments.whole("order", 1, most=16), arguments.over()

    def change(piece: Piece, node: Node) -> list[tuple[Piece, Node]]:
        axes = axes_over(piece, over, "diff")
        if len(axes) != 1:
            raise ModelError("diff acts along one axis", f"Name it, as in diff(over={axes[0].name}).")
        size = axes[0].size - order
        arguments.context.require_positive(
            size, f"{arguments.text} needs more than {order} entries along {axes[0].name}"
        )
        taps = [(-1) ** (order - k) * math.comb(order, k) for k in range(order + 1)]
        shifted = [movement.crop(node, piece.position(axes[0]), k, size) for k in range(order + 1)]
        return [(piece.resized(axes, [size]), pw.total(map(pw.mul, taps, shifted)))]

    def build(space: Space) -> Linear:
        cosine = axis_names(space, over, "diff") if order == 1 else None
        return atom("diff", space, piecewise(change), norm=2.0**order, width=order, cosine=cosine)

    def lengthened(piece: Piece) -> Piece:
        axes = axes_over(piece, over, "diff")
        return piece.resized(axes, [axis.size + order for axis in axes])

    return Operator(arguments.text, build, lambda space: space.having(map(lengthened, space.pieces)))
