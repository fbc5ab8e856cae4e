"""Picks the scheme: the one that is named, or the one that the operators' structure favours."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from proxdsl.errors import ModelError, suggestion
from proxdsl.ir.nodes import inputs_of
from proxdsl.ir.pointwise import is_zero
from proxdsl.model.roles import Assignment, Misfit, assign, fitting
from proxdsl.model.terms import lipschitz
from proxdsl.model.values import Term
from proxdsl.syntax import tree


def _has_closed_form(assignment: Assignment) -> bool:
    """A misfit that no data or param can weaken must hold all the unknowns, or the step could be infinite."""
    terms = (filling.term for filling in assignment.fillings if filling.role.kind == "isotropic")
    bends = (lipschitz(term) for term in terms if term.argument.offset)
    return any(not (inputs_of([bend]) or is_zero(bend)) for bend in bends)


def _two_proxes(assignment: Assignment) -> bool:
    """One term in each role, and neither a matrix nor overlapping blocks, which other schemes take better."""
    fillings = assignment.fillings
    family = [filling for filling in fillings if filling.role.index]
    costly = any(f.term.argument.linear.has_matrix or (f.prox and f.prox.copies) for f in fillings)
    return len(family) == 1 < len(fillings) and not costly


def _suits_gradients(assignment: Assignment) -> bool:
    """Elsewhere a split converges sooner at small weights, where gradient steps crawl."""
    smooth = [filling.term for filling in assignment.fillings if filling.role.kind == "smooth"]
    if not all(term.penalty.has_prox for term in smooth):
        return True
    if any(not (term.argument.offset or term.argument.linear.is_tight) for term in smooth):
        return False  # a penalty on differences
    return len(smooth) == len(assignment.fillings) or any(term.argument.linear.has_matrix for term in smooth)


def _factorises(assignment: Assignment) -> bool:
    return assignment.basis is not None and assignment.basis.kind in ("banded", "dense")


def _deconvolves(assignment: Assignment) -> bool:
    maps = [filling.operator or filling.term.argument.linear for filling in assignment.fillings]
    blurs = any(step.blurs for linear in maps for step in linear.atoms)
    return blurs and assignment.basis is not None and assignment.basis.kind == "fourier"


class _Preference(NamedTuple):
    scheme: str
    suits: Callable[[Assignment], bool]
    reason: str


# Exact solves come first: their speed depends least on the weights and on the operators' conditioning.
_PREFERENCES = (
    _Preference(
        "closed_form",
        _has_closed_form,
        "the misfit bends alike in all directions, so one prox gives the minimiser",
    ),
    _Preference("douglas_rachford", _two_proxes, "the objective has two parts, each with an exact prox"),
    _Preference(
        "admm", _factorises, "the unknowns are vectors, so one factorisation inverts all the operators"
    ),
    _Preference(
        "fista", _suits_gradients, "all but one part is smooth, so gradient steps can be accelerated"
    ),
    _Preference("admm", _deconvolves, "with any borders split off, one FFT inverts all the operators"),
    _Preference(
        "chambolle_pock", lambda _: True, "every function has a prox, so operators need only be applied"
    ),
)
_LAST_RESORT = ("condat_vu", "some terms have only a gradient, and others only a prox")


def is_dense(assignment: Assignment) -> bool:
    return assignment.basis is not None and assignment.basis.kind == "dense"


def choose(
    schemes: Mapping[str, tree.Scheme], terms: Sequence[Term], name: str | None, large: bool = False
) -> tuple[Assignment, str]:
    """The assignment, and the reason for the scheme. If the problem is `large`, no dense system is chosen."""
    if name is None:
        for preference in _PREFERENCES:
            for assignment in fitting([schemes[preference.scheme]], terms):
                if (
                    assignment.is_certain
                    and preference.suits(assignment)
                    and not (large and is_dense(assignment))
                ):
                    return assignment, f"chosen because {preference.reason}"
        name, reason = _LAST_RESORT
        return assign(schemes[name], terms), f"chosen because {reason}"
    if name not in schemes:
        fix = suggestion(name, schemes) or f"Use one of: {', '.join(schemes)}."
        raise ModelError(f"there is no scheme called '{name}'", fix)
    try:
        return assign(schemes[name], terms), "as asked"
    except Misfit as error:
        able = [assignment.scheme.name for assignment in fitting(list(schemes.values()), terms)]
        error.fix = f"These schemes can take the model: {', '.join(able)}. Or name none, and one is chosen."
        raise
