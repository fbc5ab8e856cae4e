"""A solver as a set of programs: adds their tangents, and hoists what does not change between calls."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from proxdsl.ir.filters import with_filters
from proxdsl.ir.names import Namer
from proxdsl.ir.nodes import (
    Call,
    Closure,
    Constant,
    Input,
    Level,
    Map,
    Node,
    SizeOf,
    Spread,
    View,
    Window,
    inputs_of,
    ordered,
)
from proxdsl.ir.pointwise import arguments_of
from proxdsl.ir.rewrite import substituted, values_only
from proxdsl.ir.sizes import Shape, Size
from proxdsl.ir.tangent import tangents


@dataclass(frozen=True)
class Program:
    """Computes named arrays. An output with the name of an input is that input's next value."""

    name: str
    purpose: str
    outputs: dict[str, Node]
    fused: bool = False  # it runs often enough to be worth kernels
    hoist: Level | None = None  # values up to this level are computed beforehand
    differentiated: bool = False
    tangents: frozenset[str] = (
        frozenset()
    )  # the outputs that have an axis of directions, even if they are zero

    def mapped(self, new: Mapping[Node, Node]) -> Program:
        return replace(self, outputs={name: new[node] for name, node in self.outputs.items()})


@dataclass
class Module:
    """All that the code generator needs."""

    programs: list[Program]
    namer: Namer
    hints: dict[Node, str]  # the names that the user gave to values
    seeds: dict[Node, Node]  # the tangents of y and of the params
    states: list[Input]
    sizes: dict[Size, str]
    shapes: dict[str, Shape]  # of what the runtime is given
    description: dict[str, Any]

    def rewrite(self, new: Mapping[Node, Node]) -> None:
        for old, hint in list(self.hints.items()):
            if old in new:
                self.hints.setdefault(new[old], hint)
        self.programs = [program.mapped(new) for program in self.programs]


def _roots(programs: Iterable[Program]) -> list[Node]:
    return [node for program in programs for node in program.outputs.values()]


def _finishing(twin: Program, states: list[Input], tangent_names: Mapping[str, str]) -> list[Program]:
    """For a result that has to be computed, a program that needs no memory for it.

    Its first two outputs are the result and its tangents.
    """
    if twin.name != "signal_tangent" or not twin.fused:
        return []
    value, tangent = twin.outputs.values()
    pairs = [(value, tangent)]
    # Channels are formed in one state's memory, and move last on their way to another's.
    planar, dplanar = _before_turning(value), _before_turning(tangent)
    if planar and dplanar and dplanar.batched:
        pairs.append((planar, dplanar))
    homes = [s.name for s in states if s.shape == pairs[-1][0].shape and s.name in tangent_names]
    if len(homes) < len(pairs):
        return []
    homes = homes[: len(pairs)]  # the last pair is computed first, and takes the first
    outputs: dict[str, Node] = {}
    for home, (plain, directed) in zip(reversed(homes), pairs, strict=True):
        outputs |= {home: plain, tangent_names[home]: directed}
    purpose = "The main result and its tangents, in place of a state. The iteration cannot go on."
    added = frozenset(tangent_names[home] for home in homes)
    return [Program("finish", purpose, outputs, True, twin.hoist, tangents=added)]


def _before_turning(node: Node) -> Node | None:
    """The computed array of which this is a multiple with its axes in another order."""
    factors = arguments_of(node, "mul")
    node = factors[1] if factors and not factors[0].shape else node
    is_turned = isinstance(node, View) and isinstance(node.mapping, Spread)
    source = node.operands[0] if is_turned else None
    return source if isinstance(source, Map) and len(source.shape) == len(node.shape) else None


def add_tangents(module: Module) -> None:
    """Gives each differentiated program a twin, `<name>_tangent`, that also computes its tangents."""
    programs = [program for program in module.programs if program.differentiated]
    candidates = {
        state: Input(module.namer.fresh(f"d{state.name}"), state.shape, Level.STATE, "real", True)
        for state in module.states
    }
    updates = {s: [p.outputs[s.name] for p in programs if s.name in p.outputs] for s in module.states}
    seeds = dict(module.seeds)
    while True:  # a state has a tangent once something with a tangent flows into it
        found = tangents(_roots(programs), seeds)
        reached = [s for s in module.states if s not in seeds and any(found[u].batched for u in updates[s])]
        if not reached:
            break
        seeds.update({state: candidates[state] for state in reached})

    names = {state.name for state in module.states}
    results = [found[node] for p in programs for name, node in p.outputs.items() if name not in names]
    live: set[Input] = set()
    while read := [s for s in module.states if s not in live and candidates[s] in inputs_of(results)]:
        live.update(read)
        results += [found[update] for state in read for update in updates[state]]

    tangent_names = {state.name: candidates[state].name for state in live}
    for program in programs:
        outputs = {}
        for name, node in program.outputs.items():
            outputs[name] = node
            if name in tangent_names or name not in names:
                outputs[tangent_names.get(name, f"d{name}")] = found[node]
        purpose = f"{program.purpose.removesuffix('.')}, with tangents."
        added = frozenset(outputs.keys() - program.outputs.keys())
        twin = replace(
            program, name=f"{program.name}_tangent", purpose=purpose, outputs=outputs, tangents=added
        )
        module.programs += [twin, *_finishing(twin, module.states, tangent_names)]
    module.description["tangent_states"] = {
        tangent: state for state, tangent in sorted(tangent_names.items())
    }
    for node, hint in list(module.hints.items()):
        if node in found and found[node].batched:
            module.hints.setdefault(found[node], f"d{hint}")


def _worth_keeping(node: Node) -> bool:
    """Whether a value that stays fixed should be stored, rather than formed again where it is read."""
    if isinstance(node, Input | Constant | SizeOf | Closure) or node.local or node.kind == "bool":
        return False
    if isinstance(node, View):  # only those that put the entries in a better order
        mapping = node.mapping
        strided = isinstance(mapping, Window) and mapping.stride != 1
        return strided or (isinstance(mapping, Spread) and len(node.shape) == len(node.source.shape))
    return not (isinstance(node, Map) and node.shape and (node.level == Level.WEIGHTS or _is_outer_sum(node)))


def _is_outer_sum(node: Node) -> bool:
    """Whether it adds up arrays of fewer axes."""
    if isinstance(node, Map) and node.shape:
        return node.op in ("add", "sub") and all(map(_is_outer_sum, node.arguments))
    return not node.shape or (isinstance(node, View) and len(node.source.shape) < len(node.shape))


def _invariants(program: Program) -> list[Node]:
    """The values to hoist: all that the iteration reads, and elsewhere the scalars and objects."""
    if (limit := program.hoist) is None:
        return []
    iterates = program.name.startswith("step")

    calls = [node for node in ordered(program.outputs.values()) if isinstance(node, Call)]
    stored_anyway = {a for call in calls for a in call.arguments if isinstance(a, Map) and not a.local}

    def hoisted(node: Node) -> bool:
        if node.level > limit or not (_worth_keeping(node) or node in stored_anyway):
            return False
        return iterates or not node.shape or node.kind != "real"

    reached = ordered(program.outputs.values(), hoisted)

    def is_as_quick_to_form(node: Node) -> bool:
        """A product of given arrays, of which only one is not loaded anyway."""
        factors = arguments_of(node, "mul") if node.shape and node not in stored_anyway else ()
        are_given = all(isinstance(factor, Input) for factor in factors)
        return are_given and any(factor.shape and factor in reached for factor in factors)

    return [node for node in reached if hoisted(node) and not is_as_quick_to_form(node)]


def _described(node: Node, known: Mapping[Node, str]) -> str:
    """A name for a value: a short product spelled out, such as lam_over_sigma, or else what it comes from."""

    def is_named(other: Node) -> bool:
        return other in known or isinstance(other, Input)

    def spelled(other: Node) -> str | None:
        if is_named(other):
            return known.get(other) or getattr(other, "name", None)
        if not (isinstance(other, Map) and other.op in ("mul", "recip")):
            return None
        parts = [spelled(argument) or "" for argument in other.arguments]
        return "_".join(["over", *parts] if other.op == "recip" else parts) if all(parts) else None

    sources = dict.fromkeys(str(spelled(other)) for other in ordered([node], is_named) if is_named(other))
    name = spelled(node) or "_".join(["from", *(list(sources)[:2] or ["sizes"])])
    return re.sub("^over_", "one_over_", name)


_STAGES = {
    Level.DATA: ("setup", "What depends on the data alone"),
    Level.MEASUREMENT: ("absorb", "What depends on the measurements"),
    Level.WEIGHTS: ("prepare", "What depends on the params and settings"),
}


def hoist(module: Module) -> None:
    """Moves each fixed value into the stage that runs when the last of its inputs changes."""
    for simplified in (values_only, with_filters):
        module.rewrite(simplified(_roots(module.programs)))
    kept = dict.fromkeys(node for program in module.programs for node in _invariants(program))
    for level in (Level.WEIGHTS, Level.MEASUREMENT):

        def earlier(node: Node, level: Level = level) -> bool:
            # Measurements are absorbed once, so no array is stored to spare that stage a formula.
            is_cheap = (
                level == Level.MEASUREMENT and isinstance(node, Map) and node.shape and node not in kept
            )
            return node.level < level and _worth_keeping(node) and not is_cheap

        needed = ordered([node for node in kept if node.level == level], earlier)
        kept.update(dict.fromkeys(filter(earlier, needed)))
    # A tangent stage runs after its plain stage, and must not repeat its calls.
    plain = ordered([node for node in kept if node.batched], lambda node: not node.batched)
    kept.update(dict.fromkeys(n for n in plain if isinstance(n, Call) and not n.batched))

    stored: dict[Node, Input] = {}
    known = module.hints | {tangent: s.name for s, tangent in module.seeds.items() if isinstance(s, Input)}
    for node in ordered(kept):
        if node in kept:
            hint = module.hints.get(node) or "d" * node.batched + _described(node, known)
            stored[node] = Input(module.namer.fresh(hint), node.shape, node.level, node.kind, node.batched)

    def reading(program: Program, available: Mapping[Node, Node]) -> Program:
        new = substituted(program.outputs.values(), available)
        for old in new.keys() & module.hints.keys():
            module.hints.setdefault(new[old], module.hints[old])
        return program.mapped(new)

    stages = []
    for level, (name, purpose) in _STAGES.items():
        for batched in (False, True) if level > Level.DATA else (False,):
            outputs = {i.name: n for n, i in stored.items() if (n.level, n.batched) == (level, batched)}
            done: dict[Node, Node] = {
                n: i for n, i in stored.items() if (n.level, n.batched) < (level, batched)
            }
            suffix = ("_tangent", ": tangents.") if batched else ("", ".")
            stage = Program(name + suffix[0], purpose + suffix[1], outputs, fused=level > Level.DATA)
            stages.append(reading(replace(stage, tangents=frozenset(outputs if batched else ())), done))
    module.programs = stages + [
        p if p.hoist is None else reading(p, {n: i for n, i in stored.items() if n.level <= p.hoist})
        for p in module.programs
    ]
