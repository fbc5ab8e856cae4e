"""Matrices, and linear operators from other libraries."""

from __future__ import annotations

from dataclasses import replace

from proxdsl.errors import ModelError
from proxdsl.ir import movement
from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Call, Node, Routine
from proxdsl.ir.sizes import Size, product, size_text
from proxdsl.model.broadcasting import conformed, entries, from_entries
from proxdsl.model.layout import in_written_order, packed
from proxdsl.model.linear import Linear, atom
from proxdsl.model.operators.base import Arguments, Operator, require_plain
from proxdsl.model.operators.convolution import require_fixed
from proxdsl.model.spaces import Axis, Field, Space, require_equal


def _flattened(value: Field) -> Field:
    value = in_written_order(value)
    shape = value.space.pieces[0].shape
    size = product(shape)
    space = Space.of([Axis(size_text(size), size)], value.space.is_complex)
    return Field(space, tuple(movement.reshape(node, shape, (size,)) for node in value.nodes))


def flattening(space: Space) -> Linear:
    if len(require_plain(space, "flatten").axes) == 1:
        return Linear.identity(space)
    return atom("flatten", space, _flattened, isometry=True, tight=True, entrywise=True)


def flatten(arguments: Arguments) -> Operator:
    return Operator("flatten()", flattening)


def _product(given: Node, name: str, rows: Axis, columns: Size, is_complex: bool, space: Space) -> Linear:
    """The matrix acts on the first axis, as in numpy.matmul."""
    first, *rest = require_plain(space, name).axes
    options = {"shape": (rows.size, columns), "like": ..., "interleaved": is_complex, "name": name}
    matrix = Call(Routine("Matrix", tuple(options.items()), kind="object"), (given,), ())
    others = [replace(axis, channel=False) for axis in rest]
    if rows.name in {axis.name for axis in rest}:
        rows = replace(rows, name=f"{rows.name}'")

    def times(node: Node, length: Size) -> Node:
        return movement.call(
            movement.routine(".forward", ".adjoint"), (node, matrix), (*node.shape[:-1], length)
        )

    def forward(value: Field) -> Field:
        ((real, imaginary),) = entries(
            conformed(value, Space.of([*others, replace(first, channel=False)], space.is_complex))
        )
        if is_complex:
            operand = movement.interleave(real, imaginary or pw.broadcast(0, real.shape))
            real, imaginary = movement.deinterleave(times(operand, 2 * rows.size))
        else:
            real, imaginary = times(real, rows.size), imaginary and times(imaginary, rows.size)
        result = from_entries(Space.of([*others, rows]), [(real, imaginary)])
        return conformed(result, Space.of([rows, *rest], result.space.is_complex))

    return atom(name, space, forward, norm=Call(Routine(".norm"), (matrix,), ()), is_matrix=True)


def matrix(arguments: Arguments) -> Operator:
    value, name = arguments.constant("A"), arguments.spelling("A")
    declared = arguments.context.matrices.get(value)
    if not value.space.is_plain or len(value.space.pieces[0].axes) != 2:
        raise ModelError(f"matrix needs an array with two axes, but {name} is {value.space}")
    if declared is None and value.space.is_complex:
        raise ModelError("a complex matrix must be declared as data and passed as it is")
    given = declared or require_fixed(packed(value), "a matrix")
    rows, columns = value.space.pieces[0].axes

    def build(space: Space) -> Linear:
        axes = require_plain(space, arguments.text).axes
        cause = f"{arguments.text} has {columns} columns, but is applied to {space}"
        if not axes or (len(axes) > 1 and axes[0].size != columns.size):
            raise ModelError(cause, f"Write {arguments.text} @ flatten() to treat the array as one vector.")
        require_equal(columns, axes[0], cause)
        return _product(given, name, rows, columns.size, value.space.is_complex, space)

    return Operator(
        arguments.text, build, lambda space: Space.of([columns, *space.pieces[0].axes[1:]], space.is_complex)
    )


def outside(given: Node, name: str, source: Space, target: Space) -> Operator:
    """An operator on C-order flattened arrays."""

    def build(space: Space) -> Linear:
        inner = Linear.identity(space).then(flattening(Space.of(source.pieces[0].axes, space.is_complex)))
        outer = flattening(Space.of(target.pieces[0].axes, space.is_complex or target.is_complex))
        (rows,), (columns,) = outer.range.pieces[0].axes, inner.range.pieces[0].axes
        return inner.then(_product(given, name, rows, columns.size, target.is_complex, inner.range)).then(
            outer.T
        )

    return Operator(name, build, lambda space: Space.of(source.pieces[0].axes, space.is_complex))
