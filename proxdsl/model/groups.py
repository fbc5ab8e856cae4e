"""Sums over groups of entries, and the way back from a group to its members."""

from __future__ import annotations

from dataclasses import replace

from proxdsl.ir import movement
from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Call, Lookup, Node, Routine, Spread
from proxdsl.ir.sizes import Shape, Size, quotient_up
from proxdsl.model.spaces import Axis, Field, Piece, Space, Tiling


def _group_count(axis: Axis, tiling: Tiling) -> Size:
    if tiling.block is None:
        return axis.size
    return quotient_up(axis.size + (0 if tiling.copy is None else tiling.block - 1), tiling.block)


def _lookup(tiling: Tiling, position: int, shape: Shape) -> Lookup:
    """The group of each entry of an array of `shape`."""
    table, axes = tiling.labels, (position,) if tiling.copy is None else (tiling.copy - len(shape), position)
    if table is None:
        options = {
            "n": shape[position],
            "size": tiling.block,
            "overlap": tiling.copy is not None,
            "like": ...,
        }
        routine = Routine("tile_index", tuple(options.items()), kind="index")
        table = Call(routine, (), tuple(shape[axis] for axis in axes))
    return Lookup(position, movement.view(table, shape, Spread(axes)))


def _with_axis(piece: Piece, old: Axis, new: Axis) -> Piece:
    return replace(piece, axes=tuple(new if axis == old else axis for axis in piece.axes))


def group_sum(field: Field) -> Field:
    totals: dict[Piece, Node] = {}
    for piece, node in field.items:
        key = replace(piece, direction=())
        totals[key] = pw.add(totals.get(key, 0), node)
    tilings = {tiling.axis: tiling for tiling in field.space.tilings}
    items = []
    for piece, node in totals.items():
        joined = [axis for axis in piece.axes if axis.name in field.space.joined]
        node = movement.sum_over(node, [piece.position(axis) for axis in joined])
        piece = replace(piece, axes=tuple(axis for axis in piece.axes if axis not in joined))
        for axis in piece.stored:  # outer axes first: those sums vectorise, and shrink the rest
            if tiling := tilings.get(axis.name):
                position, count = piece.position(axis), _group_count(axis, tiling)
                shape = movement.resized(node.shape, position, count)
                node = movement.gathered(node, shape, _lookup(tiling, position, node.shape))
                piece = _with_axis(piece, axis, replace(axis, size=count, members=(axis, tiling)))
        items.append((piece, node))
    return Field.from_items(Space(()), items)


def ungrouped(field: Field) -> Field:
    """Gives each member the value of its group."""
    items = []
    for piece, node in field.items:
        for axis in reversed(piece.stored):
            if axis.members:
                (member, tiling), position = axis.members, piece.position(axis)
                shape = movement.resized(node.shape, position, member.size)
                node = movement.view(node, shape, _lookup(tiling, position, shape))
                piece = _with_axis(piece, axis, member)
        items.append((piece, node))
    return Field.from_items(field.space, items)
