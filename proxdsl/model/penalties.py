"""Functions that are defined in the language: their values, gradients, proxes and structure."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from proxdsl.errors import ModelError
from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Call, Input, Level, Map, Node, inputs_of, ordered
from proxdsl.ir.rewrite import substituted
from proxdsl.ir.transpose import pullback
from proxdsl.model import arithmetic
from proxdsl.model.arguments import CallArguments
from proxdsl.model.broadcasting import conformed
from proxdsl.model.constraints import unconstrained
from proxdsl.model.context import Context
from proxdsl.model.scope import PRELUDE, Scope, blamed_on
from proxdsl.model.spaces import Field, Space
from proxdsl.model.values import Affine, NotLinear, Objective, Term, kind_of
from proxdsl.syntax import show, tree


@dataclass(frozen=True)
class Function:
    """A definition, ready to be called. `builtins` are the names that its body can see."""

    definition: tree.Function
    builtins: Mapping[str, Any]

    def __post_init__(self) -> None:
        name, place = self.definition.name, self.definition.place
        if not self.definition.parameters:
            raise ModelError(f"the function {name} needs an argument", f"Write function {name}(v).", place)
        if not self.defines("value"):
            raise ModelError(f"the function {name} has no value", "Add a line `value = ...`.", place)

    def defines(self, name: str) -> bool:
        return any(definition.target.name == name for definition in self.definition.definitions)

    def scope(self, context: Context, arguments: Mapping[str, Any]) -> Scope:
        scope = Scope(context, self.builtins)
        for name in arguments:
            scope.define(name, partial(arguments.__getitem__, name))
        scope.define_all(self.definition.definitions)
        return scope

    def __call__(self, arguments: CallArguments) -> Any:
        first, *others = self.definition.parameters
        is_penalty = self.definition.prox or self.defines("lipschitz")
        subject = arguments.value(first)
        given = {name: (arguments.constant if is_penalty else arguments.value)(name) for name in others}
        with arguments.context.inside(self.definition):
            if is_penalty:
                return self._applied(subject, given, arguments)
            return self._expanded({first: subject, **given}, arguments)

    def _applied(
        self, subject: Any, given: Mapping[str, Field], arguments: CallArguments
    ) -> Field | Objective:
        if not isinstance(subject, Affine | Field):
            cause = f"{arguments.callee} needs an array, but is given {kind_of(subject)}"
            raise ModelError(cause, "Apply an operator with @.")
        space = subject.linear.range if isinstance(subject, Affine) else subject.space
        penalty = Penalty(self, given, space, arguments.context)
        penalty.add_requirements(arguments.text)
        if isinstance(subject, Field):
            return Field.scalar(penalty.value(subject))
        penalty.check()
        term = Term(penalty, subject, arguments.text, arguments.call.place, pw.node_of(1))
        return Objective((term,), pw.node_of(0))

    def _expanded(self, given: Mapping[str, Any], arguments: CallArguments) -> Any:
        """A function with neither a prox nor a Lipschitz bound is short for its value."""
        scope = self.scope(arguments.context, given)
        scope.default_over = arguments.over()
        for line in self.definition.requires:
            test = arithmetic.everywhere(scope.array(line.condition, "a requirement"))
            arguments.context.require(test, f"{arguments.text} needs {show(line.condition)}")
        try:
            value = scope.get("value")
        except NotLinear:
            raise NotLinear(
                f"the function {self.definition.name} is neither smooth nor simple",
                "Give it a line `lipschitz = ...` or `prox(t) = ...`.",
                self.definition.place,
            ) from None
        if not isinstance(value, Objective):
            return value
        terms = (replace(term, label=arguments.text, place=arguments.call.place) for term in value.terms)
        return replace(value, terms=tuple(terms))


@dataclass(frozen=True, eq=False)
class Penalty:
    """A function on one space, with its other arguments filled in."""

    function: Function
    arguments: Mapping[str, Field]
    space: Space
    context: Context

    def _scope(self, v: Field, more: Mapping[str, Field] | None = None) -> Scope:
        given = {
            self.function.definition.parameters[0]: Field(self.space, v.nodes),
            **self.arguments,
            **(more or {}),
        }
        return self.function.scope(self.context, given)

    @cached_property
    def _stand_in(self) -> Field:
        copies = tuple(tiling.block for tiling in self.space.tilings if tiling.copy is not None)
        return self.space.placeholder("argument", copies)

    def _fixed(self, node: Node, what: str, syntax: tree.Syntax) -> Node:
        if not set(self._stand_in.nodes).isdisjoint(inputs_of([node])):
            cause = f"{what} cannot depend on {self.function.definition.parameters[0]}"
            raise ModelError(cause, "To restrict it, use indicator(...) in the value.", syntax.place)
        return node

    def add_requirements(self, call: str) -> None:
        scope = self._scope(self._stand_in)
        for line in self.function.definition.requires:
            test = arithmetic.everywhere(scope.array(line.condition, "a requirement"))
            self.context.require(
                self._fixed(test, "a requirement", line), f"{call} needs {show(line.condition)}"
            )

    @property
    def is_built_in(self) -> bool:
        return self.function.definition.place.file == PRELUDE

    @property
    def squared(self) -> Penalty | None:
        is_norm = self.is_built_in and self.function.definition.name == "norm2"
        return replace(self, function=self.function.builtins["sum_squares"]) if is_norm else None

    def check(self) -> None:
        """Traces the formulas now, so that a fault in them is blamed on the call."""
        self.value(self._stand_in)
        results = [result for _, result in self._traced_prox] if self.has_prox else []
        results += self._traced_gradient if self.is_smooth else ()
        # Each of the overlapping tilings is a term of its own, and a sum over everything would couple them.
        varying = (node for node in ordered(results) if node.level == Level.STATE)
        if self.space.overlaps and any(isinstance(node, Call) or not node.shape for node in varying):
            raise ModelError(
                f"{self.function.definition.name} does not act group by group, so it cannot take overlapping blocks",
                "Use norm21, or leave out the blocks.",
            )

    @property
    def is_smooth(self) -> bool:
        return self.function.defines("lipschitz")

    @property
    def has_prox(self) -> bool:
        return self.function.definition.prox is not None

    def _real(self, scope: Scope, name: str) -> Field:
        definition = self.function.definition
        field = scope.array(tree.Name(name, place=definition.place), f"the {name} of {definition.name}")
        with blamed_on(definition.place):
            return arithmetic.real_formula(name, lambda node: node, field)

    def value(self, v: Field, constraints: bool = True) -> Node:
        """Without `constraints`, an indicator counts as zero."""
        value = arithmetic.total(self._real(self._scope(v), "value")).nodes[0]
        return value if constraints else unconstrained(value)

    @cached_property
    def lipschitz(self) -> Node:
        bound = arithmetic.largest(self._real(self._scope(self._stand_in), "lipschitz"))
        return self._fixed(bound, "a Lipschitz bound", self.function.definition)

    def _gradient_at(self, stand_in: Field) -> tuple[Node, ...]:
        try:
            return pullback([self.value(stand_in)], [pw.node_of(1)], stand_in.nodes)
        except NotImplementedError:
            definition = self.function.definition
            cause = f"the value of {definition.name} cannot be differentiated"
            raise ModelError(
                cause, "Give it a prox in place of a Lipschitz bound.", definition.place
            ) from None

    @cached_property
    def _traced_gradient(self) -> tuple[Node, ...]:
        return self._gradient_at(self._stand_in)

    def gradient(self, v: Field) -> Field:
        stand_in = Field(
            v.space, tuple(Input(f"<at{k}>", n.shape, Level.STATE) for k, n in enumerate(v.nodes))
        )
        nodes = self._gradient_at(stand_in)
        new = substituted(nodes, dict(zip(stand_in.nodes, v.nodes, strict=True)))
        return Field(self.space, tuple(new[node] for node in nodes))

    def prox(self, v: Field, step: Node) -> Field:
        line = self.function.definition.prox
        assert line is not None
        result = self._scope(v, {line.step: Field.scalar(step)}).array(line.value, "a prox")
        with blamed_on(line.place):
            nodes = conformed(result, self.space).nodes
        return Field(
            v.space, tuple(pw.broadcast(new, old.shape) for new, old in zip(nodes, v.nodes, strict=True))
        )

    @cached_property
    def curvature(self) -> float | None:
        """c, if the function is c/2 times the sum of squares."""
        if not self.is_smooth:
            return None
        slopes = [pw.combination(node) for node in self._traced_gradient]
        factor = slopes[0].get(self._stand_in.nodes[0], 0.0)
        return factor if factor > 0 and slopes == [{v: factor} for v in self._stand_in.nodes] else None

    @cached_property
    def is_constraint(self) -> bool:
        return pw.is_zero(self.value(self._stand_in, constraints=False))

    @cached_property
    def _traced_prox(self) -> list[tuple[Node, Node]]:
        result = self.prox(self._stand_in, Input("<step>", (), Level.WEIGHTS))
        return list(zip(self._stand_in.nodes, result.nodes, strict=True))

    @cached_property
    def is_entrywise(self) -> bool:
        """Whether the prox treats each entry alone."""
        entry = {node: piece.label.removesuffix(f"_{piece.part}") for piece, node in self._stand_in.items}
        return all(
            entry.get(node) == entry[v] or isinstance(node, Map) or node.level < Level.STATE
            for v, result in self._traced_prox
            for node in ordered([result])
        )

    @cached_property
    def keeps_zeros(self) -> bool:
        """Whether the prox only scales each entry."""
        return all(v in pw.arguments_of(result, "mul") for v, result in self._traced_prox)
