"""Turns a model into the programs that the runtime calls."""

from __future__ import annotations

from collections.abc import Mapping

from proxdsl.errors import ModelError, suggestion
from proxdsl.ir import movement
from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Input, Level, Node, inputs_of
from proxdsl.ir.program import Module, Program
from proxdsl.ir.rewrite import substituted
from proxdsl.ir.sizes import Shape
from proxdsl.model.choice import choose, is_dense
from proxdsl.model.hopes import hopeful
from proxdsl.model.layout import packed, unpacked, vector_length
from proxdsl.model.library import Library, prelude
from proxdsl.model.lowering.description import described, explanation
from proxdsl.model.lowering.iteration import Iteration
from proxdsl.model.lowering.trials import trials
from proxdsl.model.members import Cast
from proxdsl.model.problem import Problem
from proxdsl.model.roles import Assignment
from proxdsl.model.scope import PRELUDE, blamed_on
from proxdsl.model.spaces import Field
from proxdsl.model.units import param_factors
from proxdsl.runtime.calls.system import LARGEST_DENSE
from proxdsl.syntax import tree

_OUT_OF_RANGE = (
    "the unknowns, or the forces on them, are too large or too small to be squared. "
    'Pass dtype="float64", or use other units'
)


def _stated_settings(
    problem: Problem, line: tree.UseScheme, scheme: tree.Scheme
) -> dict[str, tuple[Node, ...]]:
    known = [setting.target.name for setting in scheme.settings]
    stated = {}
    for keyword in line.settings:
        with blamed_on(keyword.place):
            if keyword.name not in known:
                fix = suggestion(keyword.name, known) or f"Its settings are: {', '.join(known) or 'none'}."
                raise ModelError(f"the scheme {scheme.name} has no setting '{keyword.name}'", fix)
            items = keyword.value.items if isinstance(keyword.value, tree.Several) else (keyword.value,)
            stated[keyword.name] = tuple(
                problem.names.symbolic.array(e, "a setting").number("a setting") for e in items
            )
    return stated


def _settings(iteration: Iteration) -> dict[Node, Node]:
    """Each setting, with those that it is defined by written out."""
    values: dict[Node, Node] = {setting.slot: setting.value for setting in iteration.settings.values()}
    done: dict[Node, Node] = {}
    while len(done) < len(values):
        ready = [
            s
            for s, v in values.items()
            if s not in done and not (values.keys() - done.keys()) & set(inputs_of([v]))
        ]
        if not ready:
            raise ModelError(f"the settings of {iteration.scheme.name} are defined in terms of each other")
        done.update({slot: substituted([values[slot]], done)[values[slot]] for slot in ready})
    return done


def _faults(iteration: Iteration) -> Node:
    counts: dict[Shape, Node] = {}
    for state in iteration.updates:
        counts[state.shape] = pw.add(counts.get(state.shape, 0), pw.where(pw.apply("isfinite", state), 0, 1))
    return pw.total(map(movement.sum_all, counts.values()))


def _measuring(problem: Problem) -> tuple[Program, dict[str, Input]]:
    """The noise-free measurements from the first signal if they follow from it, else from the unknowns."""
    names, observation = problem.names, problem.observation
    anywhere = names.at(names.domain.placeholder())
    for wanted in (names.outputs[:1], list(names.unknowns)):
        given = {
            n: unpacked(names.context.namer.fresh(f"true_{n}"), anywhere.get(n).space, Level.STATE)
            for n in wanted
        }
        mean = names.scope({name: value for name, (_, value) in given.items()}).evaluate(
            observation.expression
        )
        if isinstance(mean, Field):
            break
    node = packed(names.shaped(mean, observation.line.shape, "y", observation.space.is_complex))
    used = {name: slot for name, (slot, _) in given.items() if slot in inputs_of([node])}
    return Program(
        "measure", "The measurements of a known signal, without noise.", {"measured": node}, hoist=Level.DATA
    ), used


def _noise_programs(problem: Problem) -> list[Program]:
    observation = problem.observation
    stated = (
        ("observed", observation.observed),
        ("variance", observation.variance),
        ("sample", observation.sample),
        ("offset", observation.mean.offset),
    )
    programs = [
        Program(name, f"From the observe line: {name}.", {name: packed(value)})
        for name, value in stated
        if value
    ]
    _, vector = unpacked("vector", observation.space, Level.STATE, batched=True)
    normal = observation.mean.linear.T.gram
    space = observation.space
    axes, stored = space.pieces[0].axes, space.pieces[0].stored
    if normal.power and len(normal.power.shape) == len(axes) and stored == axes and not space.is_complex:
        power = pw.mul(normal.coefficient, normal.power)
        programs.append(
            Program("power", "The half spectrum of `normal`.", {"power": power}, hoist=Level.DATA)
        )
    if not normal.atoms:
        gain = {"gain": normal.coefficient}
        programs.append(Program("gain", "The number by which `normal` multiplies.", gain, hoist=Level.DATA))
    return [
        *programs,
        Program(
            "normal",
            "The operator after its adjoint.",
            {"normal": packed(normal(vector))},
            fused=bool(normal.atoms),
            hoist=Level.DATA,
            tangents=frozenset(["normal"]),
        ),
    ]


def _checks(problem: Problem, cast: Cast) -> list[Program]:
    """Each requirement is tested as soon as what it reads is known."""
    tests: dict[Level, dict[str, Node]] = {Level.DATA: {}, Level.MEASUREMENT: {}, Level.WEIGHTS: {}}
    for test, failure in problem.names.context.requirements.items():
        earliest = Level.MEASUREMENT if problem.observation.is_known_late(test) else Level.DATA
        if (stage := tests.get(max(test.level, earliest))) is not None:  # a signal's formula is not checked
            stage[failure] = pw.apply("and", stage.get(failure, 1), test)
    tests[Level.WEIGHTS][_OUT_OF_RANGE] = cast.fits_precision  # only there has `absorb` run
    return [
        Program(
            f"check_{level.name.lower()}",
            "What must hold, by what it means if it does not.",
            {failure: pw.as_number(test) for failure, test in stage.items()},
            hoist=Level.MEASUREMENT if level == Level.WEIGHTS else None,
        )
        for level, stage in tests.items()
    ]


def _weighing(iteration: Iteration, settings: Mapping[Node, Node], check: Program, spread: Node) -> Program:
    """It also sums up the check, which then runs only to name what has failed."""
    holds = pw.mul(*check.outputs.values())
    outputs = {setting.slot.name: settings[setting.slot] for setting in iteration.settings.values()}
    outputs |= {"spread": spread, "checks hold": substituted([holds], settings)[holds]}
    return Program("settings", "The settings that are not held.", outputs, True, Level.MEASUREMENT)


def _automatic(problem: Problem, cautious: bool) -> tuple[Assignment, str, dict[Node, str]]:
    """The compiler's own choice, its reason, and the tests on the data that it rests on."""

    def is_testable(test: Node) -> bool:
        return not cautious and test.level <= Level.DATA and not problem.observation.is_known_late(test)

    def outline(assignment: Assignment) -> list[object]:
        return [assignment.scheme.name, *(filling.role.name for filling in assignment.fillings)]

    plain = choose(prelude().schemes, problem.terms, None)
    terms, tests = hopeful(problem.terms, is_testable)
    better = choose(prelude().schemes, terms, None) if tests else plain
    return (*plain, {}) if outline(better[0]) == outline(plain[0]) else (*better, tests)


def lower(problem: Problem, library: Library, scheme: str | None, cautious: bool = False) -> Module:
    """`scheme` overrides the model's scheme line, and with it the line's settings. See `hopes` for `cautious`."""
    names, observation, context = problem.names, problem.observation, problem.names.context
    line = names.only(tree.UseScheme, "scheme", "") if names.every(tree.UseScheme) else None
    line = line if line and scheme in (None, line.name) else None
    with blamed_on(line.place if line else names.every(tree.Minimize)[0].place):
        wanted = line.name if line else None if scheme == "auto" else scheme
        assignment, reason, hopes = (
            (*choose(library.schemes, problem.terms, wanted), {}) if wanted else _automatic(problem, cautious)
        )
        has_limit = wanted is None and is_dense(assignment)
        if_large = choose(prelude().schemes, problem.terms, None, True)[0].scheme.name if has_limit else None
        start, spread = observation.guess
        stated = _stated_settings(problem, line, assignment.scheme) if line else {}
        builtins = (prelude() if assignment.scheme.place.file == PRELUDE else library).builtins
        cast = Cast(assignment, names.domain, spread, context)
        iteration = Iteration(assignment.scheme, cast, start, stated, builtins)
        settings = _settings(iteration)

    solution = iteration.solution
    outputs = {name: names.at(solution).get(name) for name in names.outputs}
    costs = (
        pw.mul(t.weight, t.penalty.value(t.argument(solution), constraints=False)) for t in problem.terms
    )
    results = {f"result {k}": packed(value) for k, value in enumerate(outputs.values()) if k}
    held = {setting.slot: setting.held.name for setting in iteration.settings.values()}
    adapted = {
        f"next {held[slot]}" if slot in held else slot.name: v for slot, v in iteration.adaptations.items()
    }
    measure, truth = _measuring(problem)

    def by_name(values: Mapping[Input, Node]) -> dict[str, Node]:
        return {slot.name: value for slot, value in values.items()}

    def hot(name: str, purpose: str, values: dict[str, Node], differentiated: bool = False) -> Program:
        return Program(name, purpose, values, True, Level.WEIGHTS, differentiated)

    def reading(name: str, purpose: str, key: str, value: Node) -> Program:
        """A state is handed out as it is, with no kernel to copy it."""
        return Program(name, purpose, {key: value}, value not in iteration.initial, Level.WEIGHTS, True)

    trial_programs, own_functions = trials(problem)
    signal, prediction = packed(outputs[names.outputs[0]]), packed(observation.mean(solution))
    predict = reading("predict", "The measurements that the result explains.", "prediction", prediction)
    checks = _checks(problem, cast)
    programs = [
        *_noise_programs(problem),
        *checks,
        Program(
            "hopes",
            "What the choice of scheme rests on.",
            {text: pw.as_number(test) for test, text in hopes.items()},
        ),
        Program("factors", "What multiplies each param in the balance of the terms.", param_factors(problem)),
        _weighing(iteration, settings, checks[-1], spread),
        hot("start", "The first state.", by_name(iteration.initial), True),
        hot("step", f"One iteration of {assignment.scheme.name}.", by_name(iteration.updates), True),
        hot("adapt", "New settings, from how the state has moved.", adapted | by_name(iteration.anchors)),
        hot(
            "review",
            "How far the state is from optimal.",
            {f"residual {k}": r for k, r in enumerate(iteration.residuals)},
        ),
        reading("signal", "The main result.", "signal", signal),
        *[predict] * (prediction is not signal),
        hot(
            "results",
            "The other results, the objective, and how much of the state is not finite.",
            results | {"objective": pw.add(problem.constant, *costs), "state faults": _faults(iteration)},
        ),
        measure,
        *trial_programs,
    ]
    varied = [observation.names.given[observation.line.name].array, *names.params.values()]
    seeds: dict[Node, Node] = {
        s: Input(context.namer.fresh(f"d{s.name}"), s.shape, s.level, "real", True) for s in varied if s
    }
    description, shapes = described(problem, iteration, seeds, outputs, truth, programs)
    summary = explanation(problem, assignment, reason)
    summary["reason"] += "".join(
        f"; for this, {text}, or the model is compiled anew" for text in hopes.values()
    )
    if if_large:
        description["scheme_if_large"], shapes["system"] = if_large, (vector_length(names.domain),)
        summary["reason"] += f"; above {LARGEST_DENSE} unknowns, {if_large} takes over"
        summary["reason"] += ", as it may for a large sparse matrix" * (if_large == "fista")
    return Module(
        programs,
        context.namer,
        context.hints,
        seeds,
        list(iteration.initial),
        names.sizes,
        shapes,
        description | own_functions | summary,
    )
