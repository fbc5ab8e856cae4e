"""A model, typed and sized: its names, its measurements and the terms of its objective."""

from __future__ import annotations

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
from proxdsl.model.values import Objective, Term, kind_of
from proxdsl.syntax import tree

MOST_TERMS = 500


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
    if len(objective.terms) > MOST_TERMS:
        raise ModelError(f"an objective may have {MOST_TERMS} terms", "", line.place)
    for definition in names.every(tree.Define):  # a fault shows even in a line that nothing uses
        try:
            names.symbolic.get(definition.target.name)
        except ModelError as error:
            if "only linearly" not in error.fix:
                raise
    for term in objective.terms:
        with blamed_on(term.place):
            failure = f"the weight of {term.label} must not be negative: the problem would not be convex"
            names.context.require(pw.apply("at_most", 0, term.weight), failure)
    arguments = [
        term.argument for term in objective.terms if observation.reads_y(term.penalty, term.argument)
    ]
    fits_residual = bool(arguments) and all(map(observation.is_residual, arguments))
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
