"""Operators that say which entries form a group."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from proxdsl.errors import ModelError
from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Call, Routine
from proxdsl.ir.sizes import product
from proxdsl.model.broadcasting import conformed
from proxdsl.model.linear import Linear, atom
from proxdsl.model.operators.base import Arguments, Operator, axes_over, axis_names, one_each, require_uniform
from proxdsl.model.operators.convolution import require_fixed
from proxdsl.model.operators.matrices import flattening
from proxdsl.model.spaces import Field, Space, Tiling


def _tiled(linear: Linear, tilings: tuple[Tiling, ...]) -> Linear:
    if linear.domain.tilings:
        raise ModelError("the entries are already grouped by blocks or labels", "Use one of them.")
    return replace(linear, range=replace(linear.range, tilings=tilings))


def _ungrouped(space: Space) -> Space:
    return Space(space.pieces)


def blocks(arguments: Arguments) -> Operator:
    sizes, overlap, over = arguments.sizes("B"), arguments.flag("overlap"), arguments.over()

    def build(space: Space) -> Linear:
        axes = axes_over(space.pieces[0], over, "blocks")
        sides = tuple(one_each(sizes, axes, "blocks"))
        tilings = tuple(
            Tiling(a.name, side, k if overlap else None)
            for k, (a, side) in enumerate(zip(axes, sides, strict=True))
        )
        if not overlap:
            return _tiled(Linear.identity(space), tilings)

        def copied(value: Field) -> Field:
            return value.each(lambda node: pw.broadcast(node, sides + node.shape))

        facts = {
            "isometry": True,
            "entrywise": True,
            "circulant": frozenset(),
            "width": 0,
            "copies": len(sides),
        }
        return _tiled(
            atom("offsets", space, copied, norm=pw.sqrt(pw.size_value(product(sides))), **facts), tilings
        )

    return Operator(arguments.text, build, _ungrouped)


def group(arguments: Arguments) -> Operator:
    labels, over = arguments.value("labels", None), arguments.over()
    if (labels is None) == (over is None) or not isinstance(labels, Field | None):
        raise ModelError(
            "group needs either an axis or an array of labels", "Write group(over=C) or group(labels=g)."
        )

    def by_axes(space: Space) -> Linear:
        joined = replace(space, joined=space.joined | axis_names(space, over, "group"))
        return replace(Linear.identity(space), range=joined)

    def by_labels(labels: Field, space: Space) -> Linear:
        rank = len(labels.space.pieces[0].axes)
        piece = require_uniform(space, "group")
        if rank == 1:  # other axes then keep their groups apart
            (name,) = labels.space.pieces[0].axes
            axes = (
                piece.axes if len(piece.axes) == 1 else axes_over(piece, ((name.name, name.size),), "group")
            )
            linear, flat = Linear.identity(space), conformed(labels, Space.of(axes))
        else:
            linear = flattening(space)
            flat = flattening(space.real)(labels)
        vector = require_fixed(flat.nodes[0], "the labels")
        table = Call(Routine("label_index", kind="index"), (vector,), vector.shape)
        return _tiled(linear, (Tiling(flat.space.pieces[0].axes[0].name, labels=table),))

    return Operator(arguments.text, by_axes if labels is None else partial(by_labels, labels), _ungrouped)
