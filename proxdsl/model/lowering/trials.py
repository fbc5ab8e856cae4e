"""Programs that expose the users' own functions, so that the runtime can test them numerically."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Input, Level, Map, Node, ordered
from proxdsl.ir.program import Program
from proxdsl.ir.rewrite import values_only
from proxdsl.model.constraints import loosened
from proxdsl.model.layout import as_vector, from_vector, vector_length
from proxdsl.model.problem import Problem
from proxdsl.model.values import Term


def _switches(prox: Node) -> dict[str, Node]:
    """The only places at which a formula can jump: its tests and its roundings."""
    nodes = ordered([values_only([prox])[prox]])
    found = [
        node
        for node in nodes
        if isinstance(node, Map) and node.level == Level.STATE and node.op in ("less", "at_most", "floor")
    ]
    return {f"switch {k}": node for k, node in enumerate(found)}


def _programs(term: Term, prefix: str, slots: dict[str, str]) -> list[Program]:
    space = term.penalty.space
    space = replace(space, tilings=tuple(replace(tiling, copy=None) for tiling in space.tilings))
    penalty, name = replace(term.penalty, space=space), term.penalty.function.definition.name
    length = vector_length(space)
    v = from_vector(Input(slots["point"], (length,), Level.STATE), space)
    step, slack = (Input(slots[role], (), Level.WEIGHTS) for role in ("step", "slack"))
    facts = {"length": pw.size_value(length), "weight": term.weight}
    outputs = {"facts": facts, "value": {"value": loosened(penalty.value(v), slack)}}
    if penalty.has_prox:
        prox = as_vector(penalty.prox(v, step))
        outputs["prox"] = {"prox": prox, **_switches(prox)}
    if penalty.is_smooth:
        facts["lipschitz"] = penalty.lipschitz
        outputs["gradient"] = {"gradient": as_vector(penalty.gradient(v))}
    return [Program(f"{prefix}_{part}", f"For testing {name}: its {part}.", o) for part, o in outputs.items()]


def trials(problem: Problem) -> tuple[list[Program], dict[str, Any]]:
    """The programs, and what the runtime is told about them."""
    own = [term for term in problem.terms if not term.penalty.is_built_in]
    if not own:
        return [], {}
    slots = {role: problem.names.context.namer.fresh(role) for role in ("point", "step", "slack")}
    terms = {f"function{k}": term for k, term in enumerate(own, 1)}
    programs = [program for prefix, term in terms.items() for program in _programs(term, prefix, slots)]
    return programs, {"functions": {prefix: term.label for prefix, term in terms.items()}, "trial": slots}
