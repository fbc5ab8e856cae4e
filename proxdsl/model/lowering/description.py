"""What the runtime and the reader are told about a model, as plain data."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from proxdsl.ir.nodes import Input, Level, Node, inputs_of
from proxdsl.ir.program import Program
from proxdsl.ir.sizes import Shape
from proxdsl.model.declarations import Given
from proxdsl.model.layout import packed_shape
from proxdsl.model.lowering.bounds import bounds
from proxdsl.model.lowering.iteration import Iteration
from proxdsl.model.problem import Problem
from proxdsl.model.roles import Assignment
from proxdsl.model.spaces import Field, Space
from proxdsl.model.terms import is_quadratic
from proxdsl.model.units import param_degrees, param_extents
from proxdsl.model.values import Term
from proxdsl.syntax import latex, show, tree


def _axes(space: Space) -> list[tuple[str, str | None]]:
    """Each axis's name, and the free size that it gives, if it is one."""
    return [
        (axis.name.rstrip("'"), axis.size.name if axis.size.is_Symbol else None)
        for axis in space.pieces[0].axes
    ]


def _given(given: Given, used: set[Input], limits: set[Input]) -> dict[str, Any]:
    slots = {"slot": given.array, "matrix": given.matrix}
    entry: dict[str, Any] = {"kind": given.kind, "axes": _axes(given.space)}
    entry |= {key: slot.name for key, slot in slots.items() if slot and (slot in used or slot.level > 0)}
    entry |= {"bound": True} if given.array in limits else {}
    return entry | ({"source": _axes(given.source)} if given.source else {})


def _channels(space: Space) -> list[int]:
    """The columns of a table are stored as channels are, but their noise is estimated together."""
    axes = space.pieces[0].axes
    return [k for k, axis in enumerate(axes) if axis.channel and len(axes) > 2]


def _is_robust(misfit: Term) -> bool:
    """Whether it may let single entries lie far off."""
    penalty = misfit.penalty
    return not (is_quadratic(misfit) or penalty.is_constraint) and (
        not penalty.has_prox or penalty.is_entrywise
    )


def described(
    problem: Problem,
    iteration: Iteration,
    seeds: Mapping[Node, Node],
    outputs: Mapping[str, Field],
    truth: Mapping[str, Input],
    programs: Sequence[Program],
) -> tuple[dict[str, Any], dict[str, Shape]]:
    """The description, and the shapes that the sizes imply, keyed as the description refers to them."""
    names, observation = problem.names, problem.observation
    limits = bounds(problem)
    used = set(inputs_of(node for program in programs for node in program.outputs.values()))
    tangent = {
        slot.name: d.name for slot, d in seeds.items() if isinstance(slot, Input) and isinstance(d, Input)
    }
    settings: dict[str, list[tuple[str, str]]] = {}
    for (name, _), setting in iteration.settings.items():
        settings.setdefault(name, []).append((setting.slot.name, setting.held.name))
    measured = names.given[observation.line.name]
    mean, sample = observation.mean.linear, observation.sample
    degrees, extents = param_degrees(problem), param_extents(problem)
    smooth_weights = [
        {slot for slot in inputs_of([term.weight]) if slot.level == Level.WEIGHTS}
        for term in problem.terms
        if term.penalty.is_smooth and not observation.is_read_by(term)
    ]
    description = {
        "data": {name: _given(given, used, limits) for name, given in names.given.items()},
        "sizes": {symbol.name: slot for symbol, slot in names.sizes.items()},
        "derived_sizes": [name for name in names.sizing.values if name not in names.sizing.free],
        "params": {
            p.name: {
                "slot": names.params[p.name].name,
                **names.param_range(p),
                "used": names.params[p.name] in used,
                "degree": degrees[p.name],
                "extent": extents[p.name],
                "weighs_smooth": {names.params[p.name]} in smooth_weights,
            }
            for p in names.every(tree.Param)
        },
        "choices": {
            c.name: {"values": list(c.values), "default": c.default} for c in names.every(tree.Choice)
        },
        "seeds": tangent,
        "observe": {
            "name": measured.name,
            "sigma": observation.level_name,
            "level": observation.level.name if observation.level in used else None,
            "weight": observation.weight.name if observation.weighted else None,
            "fits_residual": problem.fits_residual,
            "is_robust": problem.fits_residual
            and any(map(_is_robust, filter(observation.is_read_by, problem.terms))),
            "operators": [step.name for part in mean.summands for step in part.atoms],
            "has_matrix": mean.has_matrix,
            "channels": _channels(observation.space),
            "sample_axes": sample and [name for name, _ in _axes(sample.space)],
            "sample_is_complex": bool(sample and sample.space.is_complex),
        },
        "outputs": {name: "complex" if value.space.is_complex else "real" for name, value in outputs.items()},
        "truth": {name: slot.name for name, slot in truth.items()},
        "settings": settings,
        "direct": iteration.is_direct,
        "adapted_states": [slot.name for slot in iteration.adaptations if slot in iteration.initial],
    }
    shapes = {f"data {name}": packed_shape(given.space) for name, given in names.given.items()}
    shapes |= {f"output {name}": packed_shape(value.space) for name, value in outputs.items()}
    shapes |= {f"size {name}": (size,) for name, size in names.sizing.values.items()}
    shapes |= {f"state {slot.name}": slot.shape for slot in iteration.initial}
    return description, shapes


def explanation(problem: Problem, assignment: Assignment, reason: str) -> dict[str, Any]:
    scheme, roles = assignment.scheme, []
    for role in scheme.roles:
        own = [filling for filling in assignment.fillings if filling.role == role]
        for k, filling in enumerate(own, 1):
            index = f"[{k}]" if role.index else ""
            operator = f", with {role.operator}{index} = {filling.operator}" if role.operator else ""
            roles.append(f"{role.name}{index} ({role.kind}): {filling.term.label}{operator}")
        roles += [] if own else [f"{role.name} ({role.kind}): zero"]
    sections = {
        "setting": scheme.settings,
        "state": scheme.states,
        "": scheme.definitions,
        "adapt": scheme.adaptations,
    }
    equations = [
        f"{word} {show(d.target)} = {show(d.value)}".strip()
        for word, lines in sections.items()
        for d in lines
    ]
    equations += [f"residual {show(residual)}" for residual in scheme.residuals]
    equations += [
        f"return {show(scheme.result)}"
        + f" when stable {', '.join(map(show, scheme.stable))}" * bool(scheme.stable)
    ]
    objective = problem.names.every(tree.Minimize)[0].value
    definitions = [*problem.names.every(tree.Define), *scheme.definitions]
    return {
        "scheme": scheme.name,
        "reason": reason
        + (f"; its linear system is solved as {assignment.basis.kind}" if assignment.basis else ""),
        "roles": roles,
        "equations": equations,
        "latex": [
            rf"\min\; {latex(objective)}",
            *(f"{latex(d.target)} = {latex(d.value)}" for d in definitions),
        ],
    }
