"""The filled roles, as a scheme's formulas see them."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Level, Node
from proxdsl.ir.sizes import Shape
from proxdsl.model import arithmetic, terms
from proxdsl.model.broadcasting import conformed
from proxdsl.model.context import Context
from proxdsl.model.formulas import EPSILON
from proxdsl.model.layout import vector_length
from proxdsl.model.linear import Linear, linear_sum
from proxdsl.model.roles import Assignment, Filling
from proxdsl.model.scope import CallArguments
from proxdsl.model.spaces import Field, Space
from proxdsl.model.values import Bundle
from proxdsl.syntax import tree

_KINK_OVER_SMOOTH = 50.0
_LARGEST_ROOTS = (1e19, 1e154)  # in single and in double precision


@dataclass(frozen=True)
class Member:
    function: Bundle
    operator: Linear
    copies: Shape


def _positive_or(value: Node, otherwise: Node | float) -> Node:
    return pw.where(pw.less(0, value), value, otherwise)


def _gain(filling: Filling) -> Node:
    """What a curvature behind the filling's operator is multiplied by in front of it."""
    return pw.mul(filling.operator.norm, filling.operator.norm) if filling.operator else pw.node_of(1)


class Cast:
    def __init__(self, assignment: Assignment, domain: Space, spread: Node, context: Context) -> None:
        self.domain, self.spread, self.context = domain, spread, context
        smooth = [filling for filling in assignment.fillings if filling.term.penalty.is_smooth]
        bends = [pw.mul(terms.lipschitz(f.term), _gain(f)) for f in smooth]
        self._smooth_curvature = pw.total(bends)
        self._force = pw.mul(spread, _positive_or(pw.total(b for b in bends if b.level < Level.WEIGHTS), 1))
        whole = pw.total(pw.mul(self._curvature(f), _gain(f)) for f in assignment.fillings)
        self.curvature = pw.frozen(_positive_or(whole, 1))
        self.members: dict[tree.Role, list[Member]] = {}
        for role in assignment.scheme.roles:
            own = [filling for filling in assignment.fillings if filling.role == role]
            self.members[role] = [
                self._member(role, group) for group in ([[f] for f in own] if role.index and own else [own])
            ]

    @property
    def fits_precision(self) -> Node:
        """Whether the unknowns and the forces on them can be squared, as steps and residuals need."""
        largest = pw.where(pw.less(1e-10, EPSILON.nodes[0]), _LARGEST_ROOTS[0], _LARGEST_ROOTS[1])
        count = arithmetic.total(self.domain.real.filled(1)).nodes[0]
        low = pw.mul(pw.minimum(self.spread, self._force), largest)
        high = pw.mul(pw.maximum(self.spread, self._force), pw.sqrt(count))
        return pw.apply("and", pw.less(3, low), pw.less(high, largest))

    def _curvature(self, filling: Filling) -> Node:
        """How sharply a term bends at the scale of the signal. A constraint has no scale of its own."""
        term = filling.term
        if term.penalty.is_smooth:
            return terms.lipschitz(term)
        if term.penalty.is_constraint:
            return pw.node_of(0)
        # However large its weight, a kink pushes no harder than the smooth terms pull.
        most = pw.div(pw.mul(_KINK_OVER_SMOOTH, self._smooth_curvature), _gain(filling))
        bend = pw.div(pw.mul(term.weight, term.argument.linear.norm), self.spread)
        return pw.minimum(bend, _positive_or(most, math.inf))

    def _member(self, role: tree.Role, fillings: Sequence[Filling]) -> Member:
        operator = (fillings[0].operator if fillings else None) or Linear.identity(self.domain)
        space, own = operator.range, [filling.term for filling in fillings]
        prox = terms.together([filling.prox for filling in fillings if filling.prox])
        for test, wording in prox.conditions:
            self.context.require(test, f"for this scheme to take {own[0].label}, {wording}")

        def on_arrays(work: Callable[[Field], Field]) -> Callable[[], Any]:
            return lambda: lambda arguments: work(conformed(arguments.constant("v"), space))

        def stepping(work: terms.Step) -> Callable[[], Any]:
            def function(arguments: CallArguments) -> Field:
                v = conformed(arguments.constant("v"), space)
                v = Field(
                    space,
                    tuple(pw.broadcast(n, max(n.shape, prox.copies + p.shape, key=len)) for p, n in v.items),
                )
                return conformed(work(v, arguments.constant("t").number("the step of a prox")), space)

            return lambda: function

        def curvature() -> Field:
            borrowed = pw.div(
                pw.mul(0.1, self.curvature), _positive_or(pw.mul(operator.norm, operator.norm), 1)
            )
            return Field.scalar(pw.frozen(_positive_or(pw.total(map(self._curvature, fillings)), borrowed)))

        def value(v: Field) -> Field:
            return Field.scalar(pw.total(pw.mul(t.weight, t.penalty.value(t.argument(v))) for t in own))

        def forces(v: Field) -> Field:
            gradients = [terms.gradient(term, v) for term in own]
            return Field.scalar(pw.sqrt(pw.total(arithmetic.dot(each, each) for each in gradients)))

        attributes: dict[str, Callable[[], Any]] = {
            "value": on_arrays(value),
            "curvature": curvature,
            "count": lambda: Field.scalar(
                pw.size_value(sum(vector_length(t.argument.linear.range) for t in own))
            ),
            "constraint": lambda: Field.scalar(float(any(term.penalty.is_constraint for term in own))),
            "smooth": lambda: Field.scalar(float(all(term.penalty.is_smooth for term in own))),
        }
        if role.kind == "simple":
            attributes["prox"] = stepping(prox.prox)
            attributes["conj"] = lambda: Bundle("a conjugate", {"prox": stepping(prox.conjugate)})
        else:
            attributes["grad"] = on_arrays(
                lambda v: reduce(arithmetic.add, (terms.gradient(t, v) for t in own), space.filled(0))
            )
            attributes["forces"] = on_arrays(forces)
            attributes["lipschitz"] = lambda: Field.scalar(pw.frozen(pw.total(map(terms.lipschitz, own))))
        if role.kind in ("quadratic", "isotropic"):
            attributes["hessian"] = lambda: linear_sum(
                [*map(terms.hessian, own)] or [Linear.identity(space).scaled(0)]
            )
        return Member(Bundle(f"the {role.kind} role {role.name}", attributes), operator, prox.copies)
