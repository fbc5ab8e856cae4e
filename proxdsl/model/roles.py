"""Assigns the terms of the objective to the roles of a scheme."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from proxdsl.errors import ModelError
from proxdsl.model import terms as calculus
from proxdsl.model.inverse import Basis, bases
from proxdsl.model.linear import Linear
from proxdsl.model.terms import Prox
from proxdsl.model.values import Term
from proxdsl.syntax import tree
from proxdsl.syntax.walk import walk

_IS_OF_KIND: dict[str, Callable[[Term], bool]] = {
    "smooth": lambda term: term.penalty.is_smooth,
    "quadratic": calculus.is_quadratic,
    "isotropic": calculus.is_isotropic,
}


@dataclass(frozen=True)
class Filling:
    """One term in one role, as `term` applied to `operator @ x`."""

    role: tree.Role
    term: Term
    cost: float
    prox: Prox | None = None
    operator: Linear | None = None


@dataclass(frozen=True)
class Assignment:
    scheme: tree.Scheme
    fillings: tuple[Filling, ...]  # in the order of the terms
    basis: Basis | None = None

    @property
    def cost(self) -> float:
        return round(
            sum(filling.cost for filling in self.fillings) + (self.basis.cost if self.basis else 0), 6
        )

    @property
    def is_certain(self) -> bool:
        return not any(filling.prox and filling.prox.conditions for filling in self.fillings)


class Misfit(ModelError):
    """A scheme cannot take a term."""


def _operator_splits(term: Term, basis: Basis | None) -> Iterator[tuple[Linear, Term, float]]:
    linear = term.argument.linear
    if basis is None:
        position = len(linear.atoms)
        while position and linear.atoms[position - 1].weights and calculus.is_quadratic(term):
            position -= 1  # a quadratic's prox takes weights exactly
        yield *calculus.split(term, position), 0.0
        return
    for periodic, form in enumerate((linear, linear.in_periodic_form)):
        for position in range(len(form.atoms), -1, -1):
            inner, outer = calculus.split(term, position, bool(periodic))
            if basis.fits(inner.gram):
                yield inner, outer, 0.001 * periodic


def _filling(role: tree.Role, term: Term, basis: Basis | None) -> Filling | None:
    """Costs rank the roles: a gradient or exact solve first, then a prox of the iterate, then a split."""
    if role.kind != "simple":
        if not _IS_OF_KIND[role.kind](term):
            return None
        operator, rest = (
            calculus.split(term, len(term.argument.linear.atoms)) if role.operator else (None, term)
        )
        if role.kind == "quadratic" and basis and not basis.fits(term.argument.linear.gram):
            return None
        return Filling(role, rest, 0.0, None, operator)
    if role.operator:
        options = [
            Filling(role, outer, 3 + prox.cost + extra, prox, inner)
            for inner, outer, extra in _operator_splits(term, basis)
            if (prox := calculus.prox_of(outer)) and not prox.copies
        ]
        return min(options, key=lambda option: option.cost, default=None)
    prox = calculus.prox_of(term)
    if prox is None or (prox.copies and not role.index):
        return None
    # The result of a single role is usually returned, so constraints and exact zeros belong there.
    rank = 1.0 if term.penalty.is_constraint else 1.5 if term.penalty.is_smooth else 1.2
    return Filling(role, term, prox.cost + (2.0 if role.index else rank), prox)


def _cheapest(scheme: tree.Scheme, terms: Sequence[Term], basis: Basis | None) -> Assignment | Term:
    """The best assignment, the order of the terms breaking ties; or else a term that is left over."""
    options = [{role: _filling(role, term, basis) for role in scheme.roles} for term in terms]
    single = [role for role in scheme.roles if not role.index and (role.kind == "simple" or role.operator)]
    apart = cache(lambda j, k: calculus.are_apart(terms[j], terms[k]))
    shared = [
        min((f for role, f in fits.items() if f and role not in single), key=lambda f: f.cost, default=None)
        for fits in options
    ]

    def placements(roles: Sequence[tree.Role], placed: dict[int, Filling]) -> Iterator[dict[int, Filling]]:
        if not roles:
            yield placed
            return
        free = {k: f for k, fits in enumerate(options) if k not in placed and (f := fits[roles[0]])}
        for seed in free:
            bundle = {seed: free[seed]}
            for k, filling in free.items():
                if k > seed and not roles[0].operator and all(apart(j, k) for j in bundle):
                    bundle[k] = filling
            for taken in (bundle, {seed: free[seed]})[len(bundle) == 1 :]:
                yield from placements(roles[1:], placed | taken)
        yield from placements(roles[1:], placed)

    found, left_over = [], list(terms)
    for _, placed in zip(range(10_000), placements(single, {}), strict=False):
        fillings = [placed.get(k, filling) for k, filling in enumerate(shared)]
        unplaced = [term for term, filling in zip(terms, fillings, strict=True) if filling is None]
        left_over = min(left_over, unplaced, key=len)
        if not unplaced:
            found.append(Assignment(scheme, tuple(filter(None, fillings)), basis))
    return min(found, key=lambda assignment: assignment.cost) if found else left_over[0]


def assign(scheme: tree.Scheme, terms: Sequence[Term]) -> Assignment:
    inverts = any(isinstance(node, tree.Name) and node.name == "inverse" for node in walk(scheme))
    candidates: list[Basis | None] = [*bases([term.argument.linear for term in terms])] if inverts else [None]
    if inverts:  # a basis that cannot even hold the identity does not suit the unknowns
        identity = Linear.identity(terms[0].argument.linear.domain)
        candidates = [basis for basis in candidates if basis and basis.fits(identity)]
    outcomes = [_cheapest(scheme, terms, basis) for basis in candidates]
    if found := [outcome for outcome in outcomes if isinstance(outcome, Assignment)]:
        return min(found, key=lambda assignment: assignment.cost)
    term = max((t for t in outcomes if isinstance(t, Term)), key=outcomes.count)
    if any(_filling(role, term, basis) for role in scheme.roles for basis in candidates):
        reason = (
            "its linear system could not be solved exactly" if inverts else "the roles that it fits are taken"
        )
    elif inverts:
        reason = "its linear system could not be solved exactly"
    elif not any(role.kind == "simple" for role in scheme.roles) or not term.penalty.has_prox:
        reason = "the scheme has no role of its kind"
    else:
        reason = f"it is not {'simple' if term.penalty.is_smooth else 'smooth, nor simple'} behind {term.argument.linear}"
    raise Misfit(f"the scheme {scheme.name} cannot take the term {term.label}: {reason}", "", term.place)


def fitting(schemes: Sequence[tree.Scheme], terms: Sequence[Term]) -> Iterator[Assignment]:
    for scheme in schemes:
        try:
            yield assign(scheme, terms)
        except Misfit:
            continue
