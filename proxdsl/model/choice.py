"""Picks the scheme: the one that is named, or the one that the operators' structure favours."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from proxdsl.errors import ModelError, suggestion
from proxdsl.model.roles import Assignment, Misfit, assign, fitting
from proxdsl.model.values import Term
from proxdsl.syntax import tree


def _has_gradient(assignment: Assignment) -> bool:
    return any(filling.role.kind == "smooth" for filling in assignment.fillings)


def _solves_in(*kinds: str) -> Callable[[Assignment], bool]:
    return lambda assignment: assignment.basis is not None and assignment.basis.kind in kinds


def _deconvolves(assignment: Assignment) -> bool:
    maps = [filling.operator or filling.term.argument.linear for filling in assignment.fillings]
    return _solves_in("fourier")(assignment) and any(step.name == "conv" for m in maps for step in m.atoms)


_PREFERENCES: tuple[tuple[str, Callable[[Assignment], bool], str], ...] = (
    (
        "fista",
        _has_gradient,
        "the objective is smooth but for one simple part, so gradient steps can be accelerated",
    ),
    (
        "admm",
        _solves_in("banded", "dense"),
        "the unknowns are vectors, so one factorisation solves for all the operators exactly",
    ),
    (
        "admm",
        _deconvolves,
        "the operators are diagonal in frequency once their borders are split off, so the blur is inverted exactly",
    ),
    ("chambolle_pock", lambda _: True, "every function has a prox, and the operators need only be applied"),
    (
        "condat_vu",
        lambda _: True,
        "some terms have only a gradient, and the others a prox behind an operator",
    ),
)


def choose(
    schemes: Mapping[str, tree.Scheme], terms: Sequence[Term], name: str | None
) -> tuple[Assignment, str]:
    """The assignment, and the reason for the scheme."""
    if name is None:
        for preferred, suits, reason in _PREFERENCES[:-1]:
            for assignment in fitting([schemes[preferred]], terms):
                if suits(assignment) and assignment.is_certain:
                    return assignment, f"chosen because {reason}"
        return assign(schemes[_PREFERENCES[-1][0]], terms), f"chosen because {_PREFERENCES[-1][2]}"
    if name not in schemes:
        raise ModelError(
            f"there is no scheme called '{name}'",
            suggestion(name, schemes) or f"Use one of: {', '.join(schemes)}.",
        )
    try:
        return assign(schemes[name], terms), "as asked"
    except Misfit as error:
        able = [assignment.scheme.name for assignment in fitting(list(schemes.values()), terms)]
        error.fix = f"These schemes can take the model: {', '.join(able)}. Or name none, and one is chosen."
        raise
