"""Builds the instructions that move entries: views, sums, joins and calls."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Call, Join, Lookup, Node, Nodes, Routine, Spread, Sum, View, Window
from proxdsl.ir.sizes import Shape, Size, as_size, product


def resized(shape: Shape, axis: int, size: Size) -> Shape:
    position = len(shape) + axis
    return (*shape[:position], as_size(size), *shape[position + 1 :])


def leading(node: Node, rank: int) -> Shape:
    """The axes of `node` in front of its last `rank`."""
    return node.shape[: len(node.shape) - rank]


def _is_identity(mapping: Spread | Window | Lookup, source: Shape, shape: Shape) -> bool:
    if isinstance(mapping, Spread):
        return mapping.axes == tuple(range(-len(shape), 0))
    return isinstance(mapping, Window) and (mapping.offset, mapping.stride, shape) == (0, 1, source)


def view(source: Node, shape: Shape, mapping: Spread | Window | Lookup) -> Node:
    if _is_identity(mapping, source.shape, shape):
        return source
    pads = isinstance(mapping, Window) and mapping.border == "pad"
    if pw.is_zero(source) or (not pads and not pw.scalar_in(source).shape):
        return pw.broadcast(pw.scalar_in(source), shape)
    # Scalar factors move outside, or the scaled array would have to be stored.
    if negated := pw.arguments_of(source, "neg"):
        return pw.neg(view(negated[0], shape, mapping))
    factors = pw.arguments_of(source, "mul")
    if factors and not factors[0].shape:
        return pw.mul(factors[0], view(factors[1], shape, mapping))
    return View(source, shape, mapping)


def gathered(source: Node, shape: Shape, mapping: Spread | Lookup) -> Node:
    if _is_identity(mapping, shape, source.shape):
        return source
    scalar = pw.scalar_in(source)
    if pw.is_zero(source):
        return pw.broadcast(0, shape)
    if isinstance(mapping, Spread) and not scalar.shape:
        count = product(source.shape) / product(shape)
        return pw.broadcast(pw.mul(pw.size_value(count), scalar), shape)
    if isinstance(mapping, Spread) and len(shape) == len(source.shape):
        inverse = tuple(mapping.axes.index(axis) - len(shape) for axis in range(-len(shape), 0))
        return view(source, shape, Spread(inverse))
    return Sum(source, shape, mapping)


def sum_over(source: Node, axes: Sequence[int]) -> Node:
    kept = tuple(axis for axis in range(-len(source.shape), 0) if axis not in axes)
    return gathered(source, tuple(source.shape[axis] for axis in kept), Spread(kept))


def sum_all(source: Node) -> Node:
    return gathered(source, (), Spread(()))


def crop(source: Node, axis: int, start: Size, size: Size) -> Node:
    return view(source, resized(source.shape, axis, size), Window(axis, as_size(start), "inside"))


def pad(source: Node, axis: int, start: Size, size: Size) -> Node:
    return view(source, resized(source.shape, axis, size), Window(axis, -as_size(start), "pad"))


def roll(source: Node, axis: int, ahead: Size) -> Node:
    return view(source, source.shape, Window(axis, as_size(ahead), "wrap"))


def windows(axis: int, *layout: tuple[Size, Size]) -> tuple[Window, ...]:
    """A partition of an axis, from each window's offset and stride."""
    partition = ((axis, layout), len(layout))
    return tuple(Window(axis, as_size(offset), "inside", stride, partition) for offset, stride in layout)


def take(source: Node, window: Window, size: Size) -> Node:
    if isinstance(source, Join) and window in source.windows:
        return source.pieces[source.windows.index(window)]
    return view(source, resized(source.shape, window.axis, size), window)


def join(pieces: Sequence[Node], places: Sequence[Window], size: Size) -> Node:
    shape = resized(pieces[0].shape, places[0].axis, size)
    kept = [(piece, place) for piece, place in zip(pieces, places, strict=True) if not pw.is_zero(piece)]
    if not kept:
        return pw.broadcast(0, shape)
    if _is_identity(kept[0][1], kept[0][0].shape, shape):
        return kept[0][0]
    return Join(tuple(piece for piece, _ in kept), tuple(place for _, place in kept), shape)


_PARTS = windows(-1, (0, 2), (1, 2))


def interleave(real: Node, imaginary: Node) -> Node:
    """Complex entries as they lie in memory: along a last axis of twice the length."""
    if not real.shape:
        real, imaginary = (pw.broadcast(part, (as_size(1),)) for part in (real, imaginary))
    if isinstance(real, View) and isinstance(imaginary, View) and real.source is imaginary.source:
        whole = real.source
        if (real.mapping, imaginary.mapping) == _PARTS:
            return whole
    return join((real, imaginary), _PARTS, 2 * real.shape[-1])


def deinterleave(source: Node) -> tuple[Node, Node]:
    real, imaginary = (take(source, part, source.shape[-1] / 2) for part in _PARTS)
    return real, imaginary


def routine(name: str, partner: str | None = None, **options: Any) -> Routine:
    return Routine(name, tuple(options.items()), partner)


def call(function: Routine, arguments: Nodes, shape: Shape) -> Node:
    if function.partner is None:
        return Call(function, arguments, shape)
    operand, *fixed = arguments
    if pw.is_zero(operand):
        return pw.broadcast(0, shape)
    if isinstance(operand, Call) and operand.routine == function.transposed:
        if function.name == ".adjoint" and operand.arguments[1:] == tuple(fixed):
            return Call(routine(".gram", ".gram"), operand.arguments, shape)
        if function.name == "reshape":
            return operand.arguments[0]
    return Call(function, arguments, shape)


def reshape(source: Node, old: Shape, new: Shape) -> Node:
    """Rearranges the last axes of `source` in C order."""
    if old == new:
        return source
    shape = leading(source, len(old)) + new
    function = Routine(
        "reshape", (("source", old), ("target", new)), "reshape", (("source", new), ("target", old))
    )
    return call(function, (source,), shape)


def concatenate(vectors: Sequence[Node]) -> Node:
    sizes = [vector.shape[-1] for vector in vectors]
    return join(vectors, _consecutive(sizes), sum(sizes))


def split(vector: Node, sizes: Sequence[Size]) -> Nodes:
    return tuple(take(vector, window, size) for window, size in zip(_consecutive(sizes), sizes, strict=True))


def _consecutive(sizes: Sequence[Size]) -> tuple[Window, ...]:
    return windows(-1, *[(sum(sizes[:k]), 1) for k in range(len(sizes))])
