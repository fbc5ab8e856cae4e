"""The Fourier and cosine transforms."""

from __future__ import annotations

from proxdsl.ir import movement
from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Node
from proxdsl.model.broadcasting import entries, from_entries
from proxdsl.model.linear import atom
from proxdsl.model.operators.base import Arguments, Operator, Over, axes_over, piecewise, same_space
from proxdsl.model.spaces import Field, Piece


def _positions(piece: Piece, over: Over, what: str) -> tuple[int, ...]:
    return tuple(sorted(map(piece.position, axes_over(piece, over, what))))


def fft(arguments: Arguments) -> Operator:
    centered, over = arguments.flag("centered"), arguments.over()

    def forward(value: Field) -> Field:
        results = []
        for piece, (real, imaginary) in zip(value.space.real.pieces, entries(value), strict=True):
            operand = movement.interleave(real, imaginary or pw.broadcast(0, real.shape))
            routine = movement.routine("fft", "ifft", axes=_positions(piece, over, "fft"), centered=centered)
            results.append(movement.deinterleave(movement.call(routine, (operand,), operand.shape)))
        return from_entries(value.space, results)

    return Operator(
        arguments.text, lambda s: atom("fft", s, forward, isometry=True, tight=s.is_complex), same_space
    )


def dct(arguments: Arguments) -> Operator:
    over = arguments.over()

    def change(piece: Piece, node: Node) -> list[tuple[Piece, Node]]:
        routine = movement.routine("dct", "idct", axes=_positions(piece, over, "dct"))
        return [(piece, movement.call(routine, (node,), node.shape))]

    return Operator(
        arguments.text, lambda s: atom("dct", s, piecewise(change), isometry=True, tight=True), same_space
    )
