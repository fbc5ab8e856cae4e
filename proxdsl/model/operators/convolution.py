"""Convolution with a kernel that is given at run time."""

from __future__ import annotations

import math
from dataclasses import dataclass

from proxdsl.errors import ModelError
from proxdsl.ir import movement
from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Call, Level, Node, Routine
from proxdsl.ir.sizes import Quotient, Size, as_size, size_symbol
from proxdsl.model.layout import half_spectrum, packed
from proxdsl.model.linear import Linear, atom
from proxdsl.model.operators.base import (
    Arguments,
    Operator,
    axes_over,
    piecewise,
    require_uniform,
    same_space,
)
from proxdsl.model.operators.entrywise import cropping
from proxdsl.model.spaces import Field, Piece, Space
from proxdsl.runtime.calls.convolution import gaussian_radius

_BOUNDARIES = ("periodic", "reflect", "zero", "valid")


@dataclass(frozen=True)
class Gaussian:
    """A kernel that takes its rank from the axes that it is used along."""

    width: Node

    @property
    def length(self) -> Size:
        """A number only if the width is written in the model."""
        width = pw.constant_in(self.width)
        if width is None or not 0 < width < math.inf:
            return size_symbol("<gaussian>")
        return as_size(2 * gaussian_radius(width) + 1)


def gaussian(arguments: Arguments) -> Gaussian:
    return Gaussian(arguments.constant("width").number("the width of a Gaussian"))


def require_fixed(node: Node, what: str) -> Node:
    if node.level > Level.DATA:
        raise ModelError(
            f"{what} must come from data alone, not from a param or the measurements", "Declare it as data."
        )
    return node


def _kernel(given: object, rank: int, name: str) -> Node:
    if isinstance(given, Gaussian):
        width = require_fixed(given.width, "the width of a Gaussian")
        return Call(Routine("gaussian", (("rank", rank), ("like", ...))), (width,), (given.length,) * rank)
    if not isinstance(given, Field) or not given.space.is_plain or given.space.is_complex:
        raise ModelError("the kernel of conv must be a real array or gaussian(width)")
    if len(given.space.pieces[0].axes) != rank:
        raise ModelError(
            f"the kernel {name} is {given.space}, but conv acts along {rank} axes",
            "Give the kernel one axis for each, or name the axes in over=.",
        )
    return require_fixed(packed(given), "a kernel")


def conv(arguments: Arguments) -> Operator:
    given, name = arguments.value("k"), arguments.spelling("k")
    boundary = arguments.word("boundary", _BOUNDARIES)
    normalize, over = arguments.flag("normalize"), arguments.over()
    if boundary == "valid" and isinstance(given, Gaussian) and not given.length.is_Integer:
        fix = "Write the Gaussian's width as a positive number, or pass the kernel as data."
        raise ModelError("a valid convolution needs a kernel of known size", fix)

    def build(space: Space, boundary: str = boundary) -> Linear:
        piece = require_uniform(space, "conv")
        axes = axes_over(piece, over, "conv")
        kernel = _kernel(given, len(axes), name)
        positions, sizes = tuple(map(piece.position, axes)), tuple(axis.size for axis in axes)
        options = {
            "sizes": sizes,
            "axes": positions,
            "boundary": boundary,
            "normalize": normalize,
            "name": name,
        }
        blur = Call(Routine("Convolution", tuple(options.items()), kind="object"), (kernel,), ())
        arguments.context.hints.setdefault(blur, "blur")
        kept = (
            [size - k + 1 for size, k in zip(sizes, kernel.shape, strict=True)]
            if boundary == "valid"
            else sizes
        )

        total = 1 if normalize or isinstance(given, Gaussian) else movement.sum_all(kernel)
        power = None
        if boundary == "periodic" and sorted(positions) == list(range(-len(axes), 0)):
            power = Call(Routine(".power"), (blur,), half_spectrum(piece.shape[-len(axes) :], -1))

        def change(piece: Piece, node: Node) -> list[tuple[Piece, Node]]:
            result = piece.resized(axes, kept)
            shape = movement.leading(node, len(piece.axes)) + result.shape
            if boundary != "zero" and not (level := pw.scalar_in(node)).shape:
                return [(result, pw.broadcast(pw.mul(total, level), shape))]
            return [(result, movement.call(movement.routine(".forward", ".adjoint"), (node, blur), shape))]

        def periodic() -> Linear:
            spans = {
                a.name: (Quotient(k - 1, 2), n) for a, k, n in zip(axes, kernel.shape, kept, strict=True)
            }
            return build(space, "periodic").then(cropping("crop", space, spans))

        return atom(
            "conv",
            space,
            piecewise(change),
            norm=pw.frozen(Call(Routine(".norm"), (blur,), ())),
            circulant=frozenset(axis.name for axis in axes) if boundary == "periodic" else None,
            width=None if boundary == "periodic" or isinstance(given, Gaussian) else kernel.shape[0] - 1,
            power=power,
            blurs=True,
            periodic=periodic if boundary == "valid" else None,
        )

    return Operator(arguments.text, build, None if boundary == "valid" else same_space)
