"""Finds the data that may be infinite."""

from __future__ import annotations

from proxdsl.ir.nodes import Input, Node, inputs_of
from proxdsl.model.problem import Problem


def bounds(problem: Problem) -> set[Input]:
    """The data that does nothing but set the limits of constraints."""
    point = problem.names.domain.placeholder()
    limits: list[Node] = []
    others = list(problem.observation.mean(point).nodes)
    for term in problem.terms:
        argument = term.argument(point)
        limits += [node for value in term.penalty.arguments.values() for node in value.nodes]
        others += [term.weight, *argument.nodes, term.penalty.value(argument, constraints=False)]
    return set(inputs_of(limits)) - set(inputs_of(others))
