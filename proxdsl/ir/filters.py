"""Merges a Fourier transform, a product with fixed real gains and the inverse transform into one call."""

from __future__ import annotations

from collections.abc import Iterable

from proxdsl.ir import movement
from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Call, Join, Level, Node, View, ordered
from proxdsl.ir.rewrite import rebuilt


def _factored(node: Node) -> tuple[Node, Node]:
    """The node as a gain that the iteration does not change, times the rest."""
    factors = pw.arguments_of(node, "mul")
    for gain, other in zip(factors, factors[::-1], strict=True):
        if gain.level < Level.WEIGHTS and not (gain.batched or gain.local):
            inner, rest = _factored(other)
            return pw.mul(gain, inner), rest
    return pw.node_of(1), node


def _merged(node: Node) -> Node:
    if not (isinstance(node, Call) and node.routine.name == "ifft" and isinstance(node.arguments[0], Join)):
        return node
    gains, parts = zip(*map(_factored, node.arguments[0].pieces), strict=True)
    forward, axes = isinstance(parts[0], View) and parts[0].source, dict(node.routine.options)["axes"]
    if not (
        isinstance(forward, Call)
        and forward.routine == node.routine.transposed
        and (parts, gains) == (movement.deinterleave(forward), gains[:1] * 2)
        and node.arguments[0].windows == tuple(part.mapping for part in parts)
        and 1 < len(axes) == -axes[0]
    ):
        return node
    routine = movement.routine("fft_filtered", **dict(node.routine.options))
    return Call(routine, (forward.arguments[0], pw.broadcast(gains[0], parts[0].shape)), node.shape)


def with_filters(roots: Iterable[Node]) -> dict[Node, Node]:
    """What each node becomes. The merged call has no tangent, so those must have been taken."""
    new: dict[Node, Node] = {}
    for node in ordered(roots):
        new[node] = _merged(rebuilt(node, tuple(new[operand] for operand in node.operands)))
    return new
