"""Converts between arrays as users hold them and the pieces that programs work on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import sympy

from proxdsl.ir import movement
from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Input, Level, Node
from proxdsl.ir.sizes import Quotient, Shape, Size, product
from proxdsl.ir.transpose import pullback
from proxdsl.model.broadcasting import conformed, entries
from proxdsl.model.spaces import Field, Piece, Space


def in_written_order(field: Field) -> Field:
    """The same array, stored with its axes in the order in which they were declared."""
    pieces = [
        replace(p, axes=tuple(replace(axis, channel=False) for axis in p.axes)) for p in field.space.pieces
    ]
    return conformed(field, field.space.having(pieces))


def _stacked(nodes: Sequence[Node]) -> Node:
    if len(nodes) == 1:
        return nodes[0]
    rank, layers = len(nodes[0].shape), [pw.broadcast(node, (sympy.S.One, *node.shape)) for node in nodes]
    places = movement.windows(-rank - 1, *[(k, 1) for k in range(len(nodes))])
    return movement.join(layers, places, len(nodes))


def _nested(bands: Sequence[tuple[Piece, Node]]) -> Node:
    """Decimated bands in the usual layout, the coarse one in the corner; undecimated ones stacked."""
    corners = [piece.band.corner for piece, _ in bands if piece.band and piece.band.corner]
    if not corners:
        return _stacked([node for _, node in bands])
    shape = [start + size for start, size in zip(corners[-1], bands[-1][1].shape, strict=True)]
    placed = []
    for corner, (_, node) in zip(corners, bands, strict=True):
        for axis, (start, size) in enumerate(zip(corner, shape, strict=True), -len(shape)):
            node = movement.pad(node, axis, start, size)
        placed.append(node)
    return pw.total(placed)


def packed(field: Field) -> Node:
    """One array: directions along a new first axis, and complex parts interleaved along the last."""
    field = in_written_order(field)
    pieces, values = field.space.real.pieces, entries(field)
    parts = []
    for part in range(2 if field.space.is_complex else 1):
        directions: dict[tuple[str, ...], list[tuple[Piece, Node]]] = {}
        for piece, entry in zip(pieces, values, strict=True):
            directions.setdefault(piece.direction, []).append((piece, entry[part] or entry[0]))
        parts.append(_stacked([_nested(bands) for bands in directions.values()]))
    return movement.interleave(*parts) if len(parts) == 2 else parts[0]


def packed_shape(space: Space) -> Shape:
    """The shape that the user sees."""
    return packed(space.real.placeholder()).shape


def unpacked(name: str, space: Space, level: Level, batched: bool = False) -> tuple[Input, Field]:
    """An input in the user's layout, and its pieces. Packing only moves entries, so its transpose undoes it."""
    stand_in = space.placeholder()
    whole = packed(stand_in)
    given = Input(name, whole.shape, level, "real", batched)
    return given, Field(space, pullback([whole], [given], stand_in.nodes))


def half_spectrum(shape: Shape, axis: int) -> Shape:
    """The shape of a real array's Fourier transform, whose last axis is `axis`."""
    return movement.resized(shape, axis, Quotient(shape[axis], 2) + 1)


def vector_length(space: Space) -> Size:
    return sum(product(piece.shape) for piece in space.pieces)


def as_vector(field: Field) -> Node:
    """The pieces, flattened and laid end to end."""
    return movement.concatenate([movement.reshape(n, p.shape, (product(p.shape),)) for p, n in field.items])


def from_vector(vector: Node, space: Space) -> Field:
    parts = movement.split(vector, [product(piece.shape) for piece in space.pieces])
    nodes = (
        movement.reshape(n, (product(p.shape),), p.shape) for n, p in zip(parts, space.pieces, strict=True)
    )
    return Field(space, tuple(nodes))
