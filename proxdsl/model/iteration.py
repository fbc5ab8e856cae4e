"""Expands a scheme's equations on its filled roles into one iteration."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from proxdsl.errors import ModelError, suggestion
from proxdsl.ir import movement
from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Input, Level, Node, inputs_of
from proxdsl.ir.rewrite import substituted
from proxdsl.ir.sizes import product
from proxdsl.model import arithmetic, values
from proxdsl.model.arguments import CallArguments
from proxdsl.model.broadcasting import conformed
from proxdsl.model.inverse import inverse
from proxdsl.model.linear import Linear, adjoint_sum
from proxdsl.model.members import Cast, Member
from proxdsl.model.operators.base import Operator
from proxdsl.model.scope import Scope, blamed_on
from proxdsl.model.spaces import Field
from proxdsl.syntax import show, tree
from proxdsl.syntax.walk import walk

Key = tuple[str, int]  # a name, and which member of its family


@dataclass(frozen=True)
class Setting:
    slot: Input
    held: Input  # a value that the caller gave or an adaptation chose; NaN if there is none
    value: Node


class Iteration(Scope):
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
        super().__init__(cast.context, {**builtins, **extras, **scalars, "start": start})
        self.scheme, self.cast, self.stated = scheme, cast, stated
        self._families: dict[str, list[Member]] = {}
        self._members: dict[str, int] = {}  # the member that each index stands for just now
        self._indices: dict[str, str | None] = {}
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
        self.residuals = [
            node
            for e in (*scheme.residuals, *map(_relative_change, scheme.stable))
            for node in self._residuals(e)
        ]
        if not self.residuals:
            raise ModelError(
                f"the scheme {scheme.name} does not say when to stop",
                "End its return line with `when stable x`.",
                scheme.result.place,
            )
        with blamed_on(scheme.result.place):
            self.solution = conformed(self.array(scheme.result, "the result"), cast.domain)
        for line in scheme.requires:
            for _ in self._each(self._free_index(line.condition)):
                test = arithmetic.everywhere(self.array(line.condition, "a requirement"))
                with blamed_on(line.place):
                    self.context.require(
                        _fixed(test, "a requirement"),
                        f"the scheme {scheme.name} needs {show(line.condition)}",
                    )
        begun = substituted(self.anchors.values(), self.initial)
        self.initial.update({anchor: begun[value] for anchor, value in self.anchors.items()})

    def _declare(self) -> None:
        for role, members in self.cast.members.items():
            if role.index in self._families:
                raise ModelError(f"two families use the index {role.index}", "Give each its own.", role.place)
            if role.index:
                self._families[role.index] = members
            for name, part in ((role.name, "function"), (role.operator, "operator")):
                if name:
                    target = tree.Name(name, role.index, place=role.place)
                    self._define(
                        target, lambda m=members, i=role.index, p=part: getattr(m[self._which(i)], p)
                    )  # type: ignore[misc]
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

    def _define(self, target: tree.Name, work: Callable[[], Any]) -> None:
        with blamed_on(target.place):
            if target.index and target.index not in self._families:
                raise ModelError(f"no role has the index {target.index}")
            self.define(target.name + "'" * target.primed, work)
            if self._indices.setdefault(target.name, target.index) != target.index:
                raise ModelError(f"{target.name} has an index in one place and another, or none, elsewhere")

    def _which(self, index: str | None) -> int:
        if index and index not in self._members:
            raise ModelError(
                f"the index {index} is not bound here", f"Use sum[{index}](...), or index what is defined."
            )
        return self._members[index] if index else 0

    @contextmanager
    def _binding(self, members: dict[str, int]) -> Iterator[None]:
        outer, self._members = self._members, members
        try:
            yield
        finally:
            self._members = outer

    def _each(self, index: str | None) -> Iterator[int]:
        for k in range(len(self._families[index]) if index else 1):
            with self._binding({**self._members, index: k} if index else self._members):
                yield k

    def _instances(self, lines: Any) -> Iterator[tuple[tree.Define, Key]]:
        for line in lines:
            if line.target.index not in (None, *self._families):
                raise ModelError(f"no role has the index {line.target.index}", "", line.place)
            for k in self._each(line.target.index):
                yield line, (line.target.name, k)

    def _free_index(self, expression: tree.Expression) -> str | None:
        nodes = list(walk(expression))
        reductions = [
            n
            for n in nodes
            if isinstance(n, tree.Apply) and isinstance(n.callee, tree.Name) and n.callee.index
        ]
        bound = {id(inner) for inner in walk(*reductions)}
        return next(
            (
                n.index
                for n in nodes
                if isinstance(n, tree.Name) and n.index in self._families and id(n) not in bound
            ),
            None,
        )

    def _label(self, target: tree.Name) -> str:
        several = target.index and len(self._families[target.index]) > 1
        return f"{target.name}{self._which(target.index) + 1 if several else ''}"

    def get(self, name: str) -> Any:
        if name not in self.definitions:
            return super().get(name)
        index = self._indices[name.rstrip("'")]
        k = self._which(index)
        with self._binding({index: k} if index else {}):
            return self.once((name, k), name, self.definitions[name])

    def lookup(self, name: tree.Name) -> Any:
        index = self._indices.get(name.name)
        if name.index != index:
            raise ModelError(
                f"{name.name} is written {name.name}[{index}]" if index else f"{name.name} is not a family"
            )
        return self.get(name.name + "'" * name.primed)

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
                for slot, node in zip(old.nodes, conformed(new, old.space).nodes, strict=True):
                    assert isinstance(slot, Input)
                    if len(node.shape) > len(slot.shape):
                        raise ModelError(
                            f"{key[0]} would differ between the members of a family", "Sum over them."
                        )
                    found[slot] = pw.broadcast(node, slot.shape)
        return found

    def _residuals(self, expression: tree.Expression) -> list[Node]:
        with blamed_on(expression.place):
            return [
                self.array(expression, "a residual").number("a residual")
                for _ in self._each(self._free_index(expression))
            ]

    def call(self, expression: tree.Apply) -> Any:
        callee = expression.callee
        if not (isinstance(callee, tree.Name) and callee.index):
            return super().call(expression)
        reductions = {"sum": self._sum, "max": self._max, "first": self._first}
        if callee.name not in reductions or callee.index not in self._families:
            raise ModelError(
                f"{show(callee)} cannot be called", "Over a family there are sum[i], max[i] and first[i]."
            )
        arguments = CallArguments(self, expression)
        result = reductions[callee.name](callee.index, arguments)
        arguments.finish()
        return result

    def _sum(self, index: str, arguments: CallArguments) -> Any:
        body = arguments.required("v")
        if isinstance(body, tree.Binary) and body.sign == "@" and isinstance(body.left, tree.Attribute):
            maps, vectors = zip(
                *[(self.evaluate(body.left), self.evaluate(body.right)) for _ in self._each(index)],
                strict=True,
            )
            if all(isinstance(m, Linear) for m in maps) and all(isinstance(v, Field) for v in vectors):
                return adjoint_sum([m.T for m in maps], vectors)
        return values.total(
            [_over_copies(self.evaluate(body), self._families[index][k]) for k in self._each(index)]
        )

    def _max(self, index: str, arguments: CallArguments) -> Field:
        return arithmetic.real_formula(
            "max", pw.maximum, *[arguments.constant("v") for _ in self._each(index)]
        )

    def _first(self, index: str, arguments: CallArguments) -> Field:
        """The value for the first member that is known, when compiling, to meet a condition."""
        condition, value, otherwise = map(arguments.required, ("condition", "value", "otherwise"))
        met = [k for k in self._each(index) if pw.constant_in(self.array(condition, "a condition").nodes[0])]
        with self._binding({**self._members, index: met[0]} if met else self._members):
            return self.array(value if met else otherwise, "a value")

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


def _over_copies(value: Any, member: Member) -> Any:
    """The sum over the simple terms that one member stands for."""
    if not member.copies:
        return value
    count = pw.size_value(product(member.copies))
    if not isinstance(value, Field):
        return values.multiply(Field.scalar(count), value)
    nodes = (
        movement.sum_over(n, range(-len(n.shape), -len(p.axes))) if n.shape != p.shape else pw.mul(count, n)
        for p, n in value.items
    )
    return Field(value.space, tuple(nodes))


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
