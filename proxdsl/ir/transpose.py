"""Reverse mode: the adjoints of linear programs and the gradients of smooth ones."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from proxdsl.ir import movement
from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Along, Call, Join, Map, Node, Nodes, Sum, View, Window, ordered
from proxdsl.ir.tangent import tangents

_OPPOSITE: dict[str, Any] = {"inside": "pad", "pad": "inside", "wrap": "wrap"}


class _Pullback:
    def __init__(self, active: set[Node]) -> None:
        self.active = active
        self.viewed = {node.source for node in active if isinstance(node, View)}
        self.terms: dict[Node, list[Node]] = defaultdict(list)
        self.pieces: dict[Node, dict[Any, dict[Window, Node]]] = defaultdict(lambda: defaultdict(dict))

    def received(self, node: Node) -> list[Node]:
        terms = self.terms.pop(node, [])
        for pieces in self.pieces.pop(node, {}).values():
            places = sorted(pieces, key=lambda place: str(place.offset))
            terms.append(movement.join([pieces[p] for p in places], places, node.shape[places[0].axis]))
        return terms

    def _visit_formula(self, node: Map, cotangent: Node) -> None:
        def is_leaf(other: Node) -> bool:
            """A formula that is also read shifted collects its own terms, or a cascade of filters would expand."""
            return not isinstance(other, Map) or (other in self.viewed and other is not node)

        zeros = {leaf: pw.node_of(0) for leaf in ordered([node], is_leaf) if is_leaf(leaf)}
        weights = pw.combination(node, is_leaf)
        is_sum = all(map(is_leaf, weights))  # then one pass has found every slope
        for leaf in filter(self.active.__contains__, zeros):
            slope = weights.get(leaf, 0) if is_sum else tangents([node], {**zeros, leaf: pw.node_of(1)})[node]
            share = pw.mul(slope, cotangent)
            self.terms[leaf].append(share if leaf.shape else movement.sum_all(share))

    def visit(self, node: Node) -> None:
        terms = self.received(node)
        cotangent = pw.total(terms)
        if pw.is_zero(cotangent):
            return
        match node:
            case Map():
                self._visit_formula(node, cotangent)
            case View(mapping=Window() as window) if window.partition:
                self.pieces[node.source][window.partition][window] = cotangent
            case View(mapping=Window() as window):
                # Term by term: shifting their sum would make it an array to store.
                back = Window(window.axis, -window.offset, _OPPOSITE[window.border])
                self.terms[node.source] += [movement.view(term, node.source.shape, back) for term in terms]
            case View(mapping=mapping) if not isinstance(mapping, Window):
                self.terms[node.source].append(movement.gathered(cotangent, node.source.shape, mapping))
            case Along():
                self.terms[node.carrier].append(cotangent)
            case Sum():
                self.terms[node.source].append(movement.view(cotangent, node.source.shape, node.mapping))
            case Join():
                for piece, window in zip(node.pieces, node.windows, strict=True):
                    self.terms[piece].append(movement.take(cotangent, window, piece.shape[window.axis]))
            case Call() if node.routine.partner:
                operand, *fixed = node.arguments
                back_call = movement.call(node.routine.transposed, (cotangent, *fixed), operand.shape)
                self.terms[operand].append(back_call)
            case _:
                raise NotImplementedError("this formula has no gradient")


def pullback(outputs: Sequence[Node], cotangents: Sequence[Node], inputs: Sequence[Node]) -> Nodes:
    """The transpose of the derivative of `outputs` in `inputs`, applied to `cotangents`."""
    ends, active = set(inputs), set(inputs)
    order = ordered(outputs, ends.__contains__)
    for node in order:
        if not active.isdisjoint(node.operands):
            active.add(node)
    walk = _Pullback(active)
    for output, cotangent in zip(outputs, cotangents, strict=True):
        walk.terms[output].append(pw.broadcast(cotangent, output.shape))
    for node in reversed(order):
        if node in active and node not in ends:
            walk.visit(node)
    return tuple(pw.broadcast(pw.total(walk.received(node)), node.shape) for node in inputs)
