"""A model, typed and sized: its names, its measurements and the terms of its objective."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

from proxdsl.errors import ModelError, Place
from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Node
from proxdsl.model.declarations import Declarations
from proxdsl.model.library import Library
from proxdsl.model.observation import Observation
from proxdsl.model.scope import blamed_on
from proxdsl.model.sizing import Sizing
from proxdsl.model.spaces import SizeClash
from proxdsl.model.values import NotLinear, Objective, Term, kind_of
from proxdsl.syntax import tree


@dataclass(frozen=True)
class Problem:
    names: Declarations
    observation: Observation
    terms: tuple[Term, ...]
    constant: Node
    fits_residual: bool  # y enters only through its residual, so that entries can be held out or weighed


def _typed(library: Library, sizing: Sizing, file: Place, weighted: bool) -> Problem:
    names = Declarations(library, sizing, file)
    at_any_point = names.domain.placeholder()
    observation = Observation(names, weighted)
    for name in names.outputs:
        names.at(at_any_point).get(name)
    line = names.only(tree.Minimize, "minimize", "minimize misfit(y) + lam * tv(x)")
    objective = names.symbolic.evaluate(line.value)
    if not isinstance(objective, Objective):
        fix = "Apply functions such as sum_squares or norm1 to the unknowns."
        raise ModelError(
            f"the objective must be a sum of terms, but is {kind_of(objective)}", fix, line.value.place
        )
    for definition in names.every(tree.Define):  # a fault shows even in a line that nothing uses
        with suppress(NotLinear):  # a signal may use it
            names.symbolic.get(definition.target.name)
    for term in objective.terms:
        with blamed_on(term.place):
            failure = f"the weight of {term.label} must not be negative: the problem would not be convex"
            names.context.require(pw.apply("at_most", 0, term.weight), failure)
            names.context.require(
                pw.apply("isfinite", term.weight), f"the weight of {term.label} must be finite"
            )
    fits = [term for term in objective.terms if observation.is_read_by(term)]
    fits_residual = bool(fits) and all(observation.is_residual(term.argument) for term in fits)
    return Problem(
        names,
        observation,
        tuple(map(observation.weighed, objective.terms)),
        objective.constant,
        fits_residual,
    )


def typed(library: Library, file: Place, weighted: bool) -> Problem:
    """Reads the model again each time that it turns out to fix a size."""
    sizing = Sizing(library.statements)
    while True:
        try:
            return _typed(library, sizing, file, weighted)
        except SizeClash as clash:
            if not sizing.equate(*clash.sizes):
                raise
