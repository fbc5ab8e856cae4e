"""What a scheme can do with a term: take its gradient, or take its prox."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from proxdsl.ir import movement
from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Node
from proxdsl.ir.sizes import Shape
from proxdsl.model import arithmetic
from proxdsl.model.inverse import basis_for, inverse
from proxdsl.model.linear import Linear, linear_sum
from proxdsl.model.spaces import Field
from proxdsl.model.values import Term

Step = Callable[[Field, Node], Field]
_UNCERTAIN = 100.0  # the cost of a prox that is right only if the data passes a test


def is_quadratic(term: Term) -> bool:
    return term.penalty.curvature is not None


def hessian(term: Term) -> Linear:
    return term.argument.linear.gram.scaled(pw.mul(term.weight, term.penalty.curvature or 0))


def is_isotropic(term: Term) -> bool:
    """Whether it is a quadratic that bends alike in all directions."""
    return is_quadratic(term) and not hessian(term).atoms


def lipschitz(term: Term) -> Node:
    norm = term.argument.linear.norm
    return pw.mul(term.weight, term.penalty.lipschitz, pw.mul(norm, norm))


def gradient(term: Term, x: Field) -> Field:
    linear, offset = term.argument.linear, term.argument.offset
    if not is_quadratic(term):
        return arithmetic.scaled(term.weight, linear.T(term.penalty.gradient(term.argument(x))))
    # Kept apart, KᵀK merges into one operator and Kᵀb is computed once.
    slope = hessian(term)(x)
    factor = pw.mul(term.weight, term.penalty.curvature or 0)
    if not offset:
        return slope
    # For a misfit this is Kᵀy, which the first guess needs too.
    return arithmetic.subtract(slope, arithmetic.scaled(factor, linear.T(arithmetic.scaled(-1, offset))))


def split(term: Term, position: int, periodic: bool = False) -> tuple[Linear, Term]:
    """The term as h(K x): K is its first atoms, and h keeps the rest."""
    linear = term.argument.linear
    inner, outer = (linear.in_periodic_form if periodic else linear).cut(position)
    return inner, replace(term, argument=replace(term.argument, linear=outer))


@dataclass(frozen=True)
class Prox:
    """`step(v, t)` is v - prox(v, t), formed without cancellation for the conjugate's sake."""

    prox: Step
    step: Step
    cost: float = 0.0
    copies: Shape = ()  # it stands for this many simple terms, along leading axes
    conditions: tuple[tuple[Node, str], ...] = ()

    def conjugate(self, v: Field, t: Node) -> Field:
        """Moreau's identity."""
        return arithmetic.scaled(t, self.step(arithmetic.scaled(pw.div(1, t), v), pw.div(1, t)))


ZERO = Prox(lambda v, t: v, lambda v, t: arithmetic.scaled(0, v))


def _pairwise(combine: Callable[[Node, Node], Node], a: Field, b: Field) -> Field:
    return Field(a.space, tuple(map(combine, a.nodes, b.nodes)))


def _quadratic(term: Term) -> Prox | None:
    curvature, identity = hessian(term), Linear.identity(term.argument.linear.domain)
    basis = basis_for(curvature)
    if basis is None:
        return None

    def solve(v: Field, t: Node) -> Field:
        return inverse(linear_sum([identity, curvature.scaled(t)]))(v)

    def prox(v: Field, t: Node) -> Field:
        return solve(arithmetic.subtract(v, arithmetic.scaled(t, gradient(term, v.space.filled(0)))), t)

    def step(v: Field, t: Node) -> Field:
        if basis.kind == "diagonal":
            return solve(arithmetic.scaled(t, gradient(term, v)), t)
        return arithmetic.subtract(v, prox(v, t))

    return Prox(prox, step, basis.cost)


def _stated(term: Term) -> Prox | None:
    """The function's own prox, behind at most an offset and masks."""
    penalty, argument = term.penalty, term.argument
    masks = argument.linear.atoms
    if not penalty.has_prox or not all(step.masks for step in masks):
        return None
    if masks and not (penalty.is_entrywise or (penalty.keeps_zeros and argument.offset_is_masked)):
        return None
    active = pw.less(0, term.weight)

    def difference(subtract: Callable[[Node, Node], Node], v: Field, t: Node) -> Field:
        u = argument(v)
        moved = _pairwise(subtract, u, penalty.prox(u, pw.mul(t, term.weight)))
        return argument.linear.T(moved.each(lambda node: pw.where(active, node, 0)))

    def prox(v: Field, t: Node) -> Field:
        if masks or argument.offset:
            return arithmetic.subtract(v, difference(pw.sub, v, t))
        return _pairwise(
            lambda new, old: pw.where(active, new, old), penalty.prox(v, pw.mul(t, term.weight)), v
        )

    return Prox(prox, lambda v, t: difference(pw.remainder, v, t))


def _behind(inner: Linear, outer: Prox) -> Prox | None:
    """The prox of h(K x) from that of h, where KKᵀ = cI."""
    if not inner.atoms and pw.constant_in(inner.coefficient) == 1:
        return outer
    if not all((step.tight and not step.masks) or step.tight_if for step in inner.atoms):
        return None
    first, *rest = inner.atoms or (None,)
    if first and first.isometry and rest:  # going there and back needs no copy of the argument
        behind_rest = _behind(replace(inner, domain=first.range, atoms=tuple(rest)), outer)
        return behind_rest and _behind(first.linear, behind_rest)
    c = pw.mul(inner.norm, inner.norm)
    back = inner.T.scaled(pw.where(pw.less(0, c), pw.div(1, c), 0))

    def prox(v: Field, t: Node) -> Field:
        u = inner(v)
        if all(step.isometry for step in inner.atoms) and pw.constant_in(c):
            return back(outer.prox(u, pw.mul(c, t)))
        return arithmetic.subtract(v, back(_pairwise(pw.sub, u, outer.prox(u, pw.mul(c, t)))))

    conditions = tuple(step.tight_if for step in inner.atoms if step.tight_if)
    cost = outer.cost + 0.01 + _UNCERTAIN * len(conditions)
    return Prox(prox, lambda v, t: back(outer.step(inner(v), pw.mul(c, t))), cost, (), conditions)


def _ways(term: Term) -> Iterator[Prox | None]:
    if is_quadratic(term):
        yield _quadratic(term)
    for position in range(len(term.argument.linear.atoms), -1, -1):
        inner, outer = split(term, position)
        for base in (_quadratic(outer) if is_quadratic(term) else None, _stated(outer)):
            yield base and _behind(inner, base)


def prox_of(term: Term) -> Prox | None:
    """The cheapest way to the term's prox, if it is simple."""
    linear = term.argument.linear
    if linear.atoms and linear.atoms[-1].copies:
        last = linear.atoms[-1]
        one = prox_of(
            replace(term, argument=replace(term.argument, linear=replace(linear, atoms=linear.atoms[:-1])))
        )
        copied = last.forward(last.domain.placeholder())
        return one and replace(
            one, copies=movement.leading(copied.nodes[0], len(copied.space.pieces[0].axes))
        )
    return min(filter(None, _ways(term)), key=lambda way: way.cost, default=None)


def are_apart(first: Term, second: Term) -> bool:
    """Whether the terms act on orthogonal parts of the unknowns, so that their proxes commute."""
    product = first.argument.linear.T.then(second.argument.linear)
    if any(step.copies for term in (first, second) for step in term.argument.linear.atoms):
        return False
    return all(map(pw.is_zero, product(product.domain.placeholder()).nodes))


def together(proxes: Sequence[Prox]) -> Prox:
    """The prox of a sum of terms that are apart."""
    if len(proxes) <= 1:
        return proxes[0] if proxes else ZERO
    return Prox(
        lambda v, t: reduce(lambda u, one: one.prox(u, t), proxes, v),
        lambda v, t: reduce(arithmetic.add, (one.step(v, t) for one in proxes)),
        sum(one.cost for one in proxes),
        conditions=tuple(condition for one in proxes for condition in one.conditions),
    )
