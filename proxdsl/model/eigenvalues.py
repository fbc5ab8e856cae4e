"""The eigenvalues of an operator that the Fourier or cosine basis diagonalises."""

from __future__ import annotations

from collections.abc import Sequence

from proxdsl.ir import movement
from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Call, Map, Node, Spread, View, Window, ordered
from proxdsl.ir.sizes import Shape, as_size
from proxdsl.model.layout import half_spectrum
from proxdsl.model.linear import Linear
from proxdsl.model.spaces import Field

Axes = tuple[int, ...]
_LONGEST_REACH = 8


def _impulse(shape: Shape, axes: Axes, basis: str) -> Node:
    """In double precision: the small eigenvalues get multiplied by large penalties."""
    return Call(movement.routine("impulse", shape=shape, axes=axes, basis=basis, like=float), (), shape)


def _stencil(response: Node, impulse: Node, rank: int) -> Node | None:
    """The same response on a grid that just holds it, centred, if it is made of short shifts alone."""
    nodes = [n for n in ordered([response], lambda n: n is impulse or not n.shape) if n.shape]
    reaches = {impulse: 0}
    for node in (node for node in nodes if node is not impulse):
        shift = node.mapping if isinstance(node, View) else None
        if isinstance(node, Map):
            reaches[node] = max(reaches.get(argument, 0) for argument in node.arguments)
        elif isinstance(shift, Window) and shift.border == "wrap" and shift.offset.is_Integer:
            reaches[node] = reaches[node.operands[0]] + abs(int(shift.offset))
        else:
            return None
    if (reach := reaches[response]) > _LONGEST_REACH:
        return None
    small = {impulse: _impulse((as_size(2 * reach + 1),) * rank, tuple(range(-rank, 0)), "fourier")}
    for axis in range(-rank, 0):
        small[impulse] = movement.roll(small[impulse], axis, -reach)
    for node in nodes:
        operands = [small.get(operand, operand) for operand in node.operands]
        if isinstance(node, Map):
            small[node] = pw.apply(node.op, *operands)
        elif isinstance(node, View):
            small[node] = movement.view(operands[0], operands[0].shape, node.mapping)
    return small[response]


def _is_cross(response: Node, impulse: Node) -> bool:
    """Whether a stencil's entries all lie on the axes through its centre, as a Laplacian's do."""
    shifted: dict[Node, set[int]] = {}
    for node in ordered([response], lambda node: node is impulse):
        shifted[node] = {axis for operand in node.operands for axis in shifted[operand]}
        if isinstance(node, View) and isinstance(node.mapping, Window):
            if shifted[node] - {node.mapping.axis}:
                return False
            shifted[node].add(node.mapping.axis)
    return True


def _stencil_gains(stencil: Node, lengths: Shape) -> Node:
    routine = movement.routine("stencil_gains", lengths=lengths, like=...)
    return Call(routine, (pw.frozen(stencil),), half_spectrum(lengths, -1))


def _cross_gains(stencil: Node, lengths: Shape) -> Node:
    """A sum of one line for each axis, so that the whole grid need not be transformed or stored."""
    shape, point, lines = half_spectrum(lengths, -1), (as_size(1),) * len(lengths), []
    for axis in range(-len(lengths), 0):
        line = _stencil_gains(stencil, movement.resized(point, axis, lengths[axis]))
        lines.append(
            movement.view(movement.reshape(line, line.shape, (shape[axis],)), shape, Spread((axis,)))
        )
    centre = movement.reshape(_stencil_gains(stencil, point), point, ())
    return pw.sub(pw.total(lines), pw.mul(len(lines) - 1, centre))


def eigenvalues(operator: Linear, basis: str, axes: Sequence[Axes]) -> list[Node]:
    """For each piece, along its `axes`: the transform of the response to an impulse. The scalar must be 1."""
    space = operator.domain
    if not operator.atoms:
        return [pw.node_of(1) for _ in space.pieces]
    impulses = [_impulse(piece.shape, along, basis) for piece, along in zip(space.pieces, axes, strict=True)]
    found = []
    for impulse, response, along in zip(
        impulses, operator(Field(space, tuple(impulses))).nodes, axes, strict=True
    ):
        shape = half_spectrum(impulse.shape, along[-1]) if basis == "fourier" else impulse.shape
        # A transform of the whole grid takes as long as many iterations, so it comes last.
        is_trailing = basis == "fourier" and along[0] == -len(along)
        gains: Node
        if is_trailing and operator.power and len(operator.power.shape) == len(along):
            gains = operator.power
        elif is_trailing and (stencil := _stencil(response, impulse, len(along))):
            lengths = impulse.shape[along[0] :]
            gains = (_cross_gains if _is_cross(response, impulse) else _stencil_gains)(stencil, lengths)
        else:
            routine = movement.routine("gains", axes=along, basis=basis)
            gains = pw.maximum(Call(routine, (pw.frozen(response),), shape), 0)
        found.append(pw.broadcast(gains, shape))
    return found
