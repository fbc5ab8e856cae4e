"""Operators that weight or select entries."""

from __future__ import annotations

from dataclasses import replace

from proxdsl.ir import movement
from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Node
from proxdsl.ir.sizes import Quotient, Size, quotient_up, size_text
from proxdsl.model import arithmetic
from proxdsl.model.broadcasting import common_space
from proxdsl.model.context import Context
from proxdsl.model.linear import Atom, Linear, atom, widest
from proxdsl.model.operators.base import (
    Arguments,
    Operator,
    axes_over,
    one_each,
    piecewise,
    require_uniform,
    same_space,
)
from proxdsl.model.spaces import Axis, Field, Piece, Space


def identity(arguments: Arguments) -> Operator:
    return Operator("identity()", Linear.identity, same_space)


def diagonal(weights: Field, name: str, space: Space, uneven: bool = False) -> Linear:
    """`uneven` weights are never hoped to share one magnitude."""
    if weights.space.is_scalar and not weights.space.is_complex:
        return Linear.identity(space).scaled(weights.nodes[0])
    plain = Atom(f"diag({name})", space, lambda value: arithmetic.multiply(value, weights, outer=False))
    squares = plain.linear.gram(space.filled(1))
    top = arithmetic.largest(squares)
    square = (
        len(plain.range.pieces) == len(space.pieces)
        and common_space(space, weights.space).pieces == space.real.pieces
    )
    even = arithmetic.everywhere(
        squares.each(lambda node: pw.as_number(pw.less(pw.mul(1 - 1e-5, top), node)))
    )
    tight_if = (
        (even, f"every entry of {name} must have the same magnitude") if square and not uneven else None
    )
    return replace(
        plain, norm=pw.sqrt(top), entrywise=True, weights=square, width=0, tight_if=tight_if
    ).linear


def diag(arguments: Arguments) -> Operator:
    weights, name = arguments.constant("d"), arguments.spelling("d")
    return Operator(arguments.text, lambda space: diagonal(weights, name, space), same_space)


def kept_entries(condition: Field, name: str, context: Context) -> Field:
    """1 where a mask keeps an entry and 0 elsewhere."""
    if condition in context.masks:
        return condition
    kept = arithmetic.real_formula("mask", lambda node: pw.as_number(pw.as_test(node)), condition)
    if kept != condition:
        level = arithmetic.largest(arithmetic.select(kept, condition, Field.scalar(-float("inf"))))
        one_level = condition.each(
            lambda node: pw.as_number(pw.apply("equal", node, pw.where(pw.as_test(node), level, 0)))
        )
        context.require(
            arithmetic.everywhere(one_level),
            f"{name} is used as a mask but has several non-zero levels. Use diag({name}) for weights",
        )
    return kept


def masking(kept: Field, name: str, space: Space) -> Linear:
    target = widest(space, kept.space)
    facts = {"tight": True, "masks": True, "entrywise": True, "weights": True, "width": 0}
    step = atom(f"mask({name})", target, lambda value: arithmetic.multiply(value, kept), **facts)
    return Linear.identity(space).then(step)


def mask(arguments: Arguments) -> Operator:
    condition, name = arguments.constant("m"), arguments.spelling("m")
    kept = kept_entries(condition, name, arguments.context)
    return Operator(arguments.text, lambda space: masking(kept, name, space), same_space)


def cropping(name: str, space: Space, spans: dict[str, tuple[Size, Size]]) -> Linear:
    """Keeps (start, size) along each named axis."""

    def change(piece: Piece, node: Node) -> list[tuple[Piece, Node]]:
        axes = [axis for axis in piece.axes if axis.name in spans]
        for axis in axes:
            node = movement.crop(node, piece.position(axis), *spans[axis.name])
        return [(piece.resized(axes, [spans[axis.name][1] for axis in axes]), node)]

    return atom(name, space, piecewise(change), tight=True, entrywise=True, width=0)


def crop(arguments: Arguments) -> Operator:
    sizes, over = arguments.sizes("size"), arguments.over()

    def build(space: Space) -> Linear:
        axes = axes_over(require_uniform(space, "crop"), over, "crop")
        spans = {}
        for axis, size in zip(axes, one_each(sizes, axes, "crop"), strict=True):
            failure = f"crop cannot keep {size_text(size)} entries of the axis {axis}"
            arguments.context.require_positive(axis.size - size + 1, failure)
            spans[axis.name] = (Quotient(axis.size - size, 2), size)
        return cropping("crop", space, spans)

    return Operator(arguments.text, build)


def decimate(arguments: Arguments) -> Operator:
    factors, over = arguments.sizes("k"), arguments.over()

    def change(piece: Piece, node: Node) -> list[tuple[Piece, Node]]:
        axes: tuple[Axis, ...] = axes_over(piece, over, "decimate")
        sizes = []
        for axis, factor in zip(axes, one_each(factors, axes, "decimate"), strict=True):
            sizes.append(quotient_up(axis.size, factor))
            phase = movement.windows(piece.position(axis), (0, factor), (1, factor))[0]
            node = movement.take(node, phase, sizes[-1])
        return [(piece.resized(axes, sizes), node)]

    def build(space: Space) -> Linear:
        return atom("decimate", space, piecewise(change), tight=True, entrywise=True, width=0)

    def upsampled(piece: Piece) -> Piece:
        axes = axes_over(piece, over, "decimate")
        return piece.resized(
            axes, [a.size * k for a, k in zip(axes, one_each(factors, axes, "decimate"), strict=True)]
        )

    return Operator(arguments.text, build, lambda space: space.having(map(upsampled, space.pieces)))
