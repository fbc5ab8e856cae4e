"""Expands a scheme's equations on its filled roles into one iteration."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from proxdsl.errors import ModelError, suggestion
from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Input, Level, Node, inputs_of
from proxdsl.ir.rewrite import substituted
from proxdsl.ir.sketching import sketched
from proxdsl.model import arithmetic, values
from proxdsl.model.arguments import CallArguments
from proxdsl.model.broadcasting import conformed
from proxdsl.model.inverse import inverse
from proxdsl.model.linear import Linear
from proxdsl.model.lowering.families import FamilyScope, Key
from proxdsl.model.members import Cast
from proxdsl.model.operators.base import Operator
from proxdsl.model.scope import blamed_on
from proxdsl.model.spaces import Field
from proxdsl.syntax import show, tree


@dataclass(frozen=True)
class Setting:
    slot: Input
    held: Input  # a value that the caller gave or an adaptation chose; NaN if there is none
    value: Node


class Iteration(FamilyScope):
    """`stated` holds the settings that the model gives: one value, or one for each member."""

    def __init__(
        self,
        scheme: tree.Scheme,
        cast: Cast,
        start: Field,
        stated: Mapping[str, tuple[Node, ...]],
        builtins: Mapping[str, Any],
    ) -> None:
        extras = {
            "opnorm": self._opnorm,
            "inverse": self._inverse,
            "given": self._given,
            "moved": self._moved,
        }
        scalars = {"spread": Field.scalar(cast.spread), "curvature": Field.scalar(cast.curvature)}
        super().__init__(cast, {**builtins, **extras, **scalars, "start": start})
        self.scheme, self.cast, self.stated = scheme, cast, stated
        self._held: dict[Key, Input] = {}
        self._slots: dict[Key, Input] = {}
        self.initial: dict[Input, Node] = {}
        self.anchors: dict[Input, Node] = {}
        self._declare()

        self.settings = {key: self._setting(key, line) for line, key in self._instances(scheme.settings)}
        self.states = {key: self.get(line.target.name) for line, key in self._instances(scheme.states)}
        self.updates = self._assignments([line for line in scheme.definitions if line.target.primed])
        self.adaptations = self._assignments(
            [line for line in scheme.adaptations if line.target.name not in stated]
        )
        self.residuals = self._stopping()
        with blamed_on(scheme.result.place):
            self.solution = conformed(self.array(scheme.result, "the result"), cast.domain)
        for line in scheme.requires:
            self._require(line)
        others = inputs_of([*self.updates.values(), *self.residuals, *self.solution.nodes])
        if self.anchors.keys().isdisjoint(others):
            self.adaptations, self.anchors = sketched(self.adaptations, self.anchors)
        begun = substituted(self.anchors.values(), self.initial)
        self.initial.update({anchor: begun[value] for anchor, value in self.anchors.items()})

    @property
    def is_direct(self) -> bool:
        """Whether one iteration reaches the limit, and there is nothing to check."""
        reads_state = any(update.level == Level.STATE for update in self.updates.values())
        return not (reads_state or self.adaptations or self.scheme.residuals)

    def _declare(self) -> None:
        for line in self.scheme.settings:
            self._define(line.target, partial(self._setting_slot, line.target))
        for line in self.scheme.states:
            self._define(line.target, partial(self._state, line))
        for line in self.scheme.definitions:
            self._define(line.target, partial(self._definition, line))
        for line in self.scheme.states:
            if f"{line.target.name}'" not in self.definitions:
                fix = f"Add a line {show(line.target)}' = ..."
                raise ModelError(f"the state {line.target.name} is never updated", fix, line.place)

    def _definition(self, line: tree.Define) -> Any:
        value = self.evaluate(line.value)
        return self.named(self._label(line.target) + "_next" * line.target.primed, value)

    def _state(self, line: tree.Define) -> Field:
        first = self.array(line.value, "a state")
        copies = (
            self._families[line.target.index][self._which(line.target.index)].copies
            if line.target.index
            else ()
        )
        slots = []
        for piece, node in first.items:
            shape = node.shape if first.space.is_scalar else max(node.shape, copies + piece.shape, key=len)
            slots.append(
                Input(self.context.namer.fresh(self._label(line.target) + piece.label), shape, Level.STATE)
            )
            self.initial[slots[-1]] = pw.broadcast(substituted([node], self.initial)[node], shape)
        return Field(first.space, tuple(slots))

    def _setting_slot(self, target: tree.Name) -> Field:
        key, label = (target.name, self._which(target.index)), self._label(target)
        self._slots[key] = Input(self.context.namer.fresh(label), (), Level.WEIGHTS)
        self._held[key] = Input(self.context.namer.fresh(f"held_{label}"), (), Level.WEIGHTS)
        return Field.scalar(self._slots[key])

    def _held_or(self, key: Key, default: Callable[[], Node]) -> Node:
        stated, index = self.stated.get(key[0]), self._indices[key[0]]
        count = len(self._families[index]) if index else 1
        if stated and len(stated) not in (1, count):
            raise ModelError(f"the setting {key[0]} is given {len(stated)} values for {count} terms")
        held = self._held[key]
        return pw.where(
            pw.apply("isfinite", held), held, stated[key[1] % len(stated)] if stated else default()
        )

    def _setting(self, key: Key, line: tree.Define) -> Setting:
        self.get(key[0])
        with blamed_on(line.place):
            value = self._held_or(key, lambda: self.array(line.value, "a setting").number("a setting"))
            return Setting(self._slots[key], self._held[key], _fixed(value, "a setting"))

    def _assignments(self, lines: list[tree.Define]) -> dict[Input, Node]:
        """The new value of each slot."""
        found: dict[Input, Node] = {}
        for line, key in self._instances(lines):
            with blamed_on(line.place):
                old = self.states.get(key)
                if not line.target.primed:
                    old = Field.scalar(self._slots[key]) if key in self._slots else old
                    if old is None or not old.space.is_scalar:
                        raise ModelError(
                            f"only a setting or a scalar state can adapt, and {key[0]} is neither"
                        )
                if old is None:
                    raise ModelError(
                        f"{key[0]} is not a state", f"Declare it: state {show(line.target)[:-1]} = start"
                    )
                new = self.array(line.target if line.target.primed else line.value, "a state's next value")
                if old.space.is_scalar and not new.space.is_scalar:
                    cause = f"{key[0]} starts as a number, but becomes {new.space}"
                    raise ModelError(cause, "Start it as an array, such as zeros(start) or zeros(K @ start).")
                for slot, node in zip(old.nodes, conformed(new, old.space).nodes, strict=True):
                    assert isinstance(slot, Input)
                    if len(node.shape) > len(slot.shape):
                        raise ModelError(
                            f"{key[0]} would differ between the members of a family", "Sum over them."
                        )
                    found[slot] = pw.broadcast(node, slot.shape)
        return found

    def _stopping(self) -> list[Node]:
        for name in self.scheme.stable:
            if f"{name.name}'" not in self.definitions:
                raise ModelError(
                    f"{name.name} is not a state", "Name states after `when stable`.", name.place
                )
        residuals = []
        for expression in (*self.scheme.residuals, *map(_relative_change, self.scheme.stable)):
            with blamed_on(expression.place):
                for _ in self._each(self._free_index(expression)):
                    residuals.append(self.array(expression, "a residual").number("a residual"))
        if not residuals:
            cause = f"the scheme {self.scheme.name} does not say when to stop"
            raise ModelError(cause, "End its return line with `when stable x`.", self.scheme.result.place)
        return residuals

    def _require(self, line: tree.Require) -> None:
        with blamed_on(line.place):
            for _ in self._each(self._free_index(line.condition)):
                test = _fixed(
                    arithmetic.everywhere(self.array(line.condition, "a requirement")), "a requirement"
                )
                self.context.require(test, f"the scheme {self.scheme.name} needs {show(line.condition)}")

    def _linear(self, arguments: CallArguments) -> Linear:
        operator = arguments.value("operator")
        operator = operator.bind(self.cast.domain) if isinstance(operator, Operator) else operator
        if not isinstance(operator, Linear):
            raise ModelError(f"{arguments.callee} needs an operator, but is given {values.kind_of(operator)}")
        return operator

    def _opnorm(self, arguments: CallArguments) -> Field:
        return Field.scalar(pw.frozen(self._linear(arguments).norm))

    def _inverse(self, arguments: CallArguments) -> Linear:
        return inverse(self._linear(arguments))

    def _given(self, arguments: CallArguments) -> Field:
        """The value that a setting is held at, or 0."""
        name = arguments.required("setting")
        known = [line.target.name for line in self.scheme.settings]
        if not isinstance(name, tree.Name) or name.name not in known:
            raise ModelError("given needs the name of a setting", suggestion(show(name), known))
        self.lookup(name)
        return Field.scalar(self._held_or((name.name, self._which(name.index)), lambda: pw.node_of(0)))

    def _moved(self, arguments: CallArguments) -> Field:
        """How far an array has moved since the last adaptation."""
        now = arguments.constant("v")

        def anchor(node: Node) -> Input:
            name = self.context.namer.fresh(f"{node.name if isinstance(node, Input) else 'value'}_before")
            slot = Input(name, node.shape, Level.STATE)
            self.anchors[slot] = node
            return slot

        return now.each(lambda node: pw.sub(node, self.once(node, "moved", partial(anchor, node))))


def _fixed(node: Node, what: str) -> Node:
    if any(leaf.level == Level.STATE for leaf in inputs_of([node])):
        raise ModelError(
            f"{what} cannot depend on the state", "Use `adapt` to change a setting as the iteration runs."
        )
    return node


def _relative_change(state: tree.Name) -> tree.Expression:
    """`when stable s` is the residual 100 * norm(s' - s) / norm(s)."""
    place = state.place

    def norm(of: tree.Expression) -> tree.Expression:
        return tree.Apply(tree.Name("norm", place=place), (of,), (), place=place)

    following = tree.Name(state.name, state.index, True, place=place)
    change = norm(tree.Total((following, tree.Unary("-", state, place=place)), place=place))
    return tree.Binary(
        "/",
        change,
        tree.Binary("*", tree.Number(0.01, place=place), norm(following), place=place),
        place=place,
    )
