"""Evaluates expressions. Definitions may stand in any order: each is worked out when it is first needed."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from proxdsl.errors import ModelError, Place, suggestion
from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import SizeOf
from proxdsl.ir.sizes import Size, as_size
from proxdsl.model import values
from proxdsl.model.arguments import CallArguments
from proxdsl.model.context import Context
from proxdsl.model.linear import Linear
from proxdsl.model.operators.base import Operator, Over
from proxdsl.model.spaces import Field, Space
from proxdsl.model.values import Bundle, kind_of
from proxdsl.syntax import show, tree

PRELUDE = "<prelude>"
MOST_EVALUATIONS = 200_000


@contextmanager
def blamed_on(place: Place) -> Iterator[None]:
    """Places an error that has no place yet, or one only in the prelude, which the user did not write."""
    try:
        yield
    except ModelError as error:
        if error.place is None or error.place.file == PRELUDE:
            error.place = place
        raise


class Scope:
    how_to_define = "A definition has its own scope: pass it as an argument, or define it there."

    def __init__(self, context: Context, builtins: Mapping[str, Any]) -> None:
        self.context, self.builtins = context, builtins
        self.default_over: Over = None  # the axes that the call of this definition named
        self.definitions: dict[str, Callable[[], Any]] = {}
        self._known: dict[Hashable, Any] = {}
        self._pending: set[Hashable] = set()

    def define(self, name: tree.Name | str, value: Callable[[], Any]) -> None:
        text = name if isinstance(name, str) else name.name
        if text in self.definitions:
            raise ModelError(
                f"'{text}' is defined twice", "Rename one of them.", getattr(name, "place", None)
            )
        self.definitions[text] = value

    def define_all(self, definitions: Sequence[tree.Define]) -> None:
        for definition in definitions:
            self.define(definition.target, partial(self._defined, definition))

    def _defined(self, definition: tree.Define) -> Any:
        return self.named(definition.target.name, self.evaluate(definition.value))

    def named(self, name: str, value: Any) -> Any:
        if isinstance(value, Field):
            self.context.name(name, value)
        return value

    def once(self, key: Hashable, name: str, work: Callable[[], Any]) -> Any:
        if key not in self._known:
            if key in self._pending:
                raise ModelError(f"'{name}' is defined in terms of itself")
            self._pending.add(key)
            try:
                self._known[key] = work()
            finally:
                self._pending.discard(key)
        return self._known[key]

    def get(self, name: str) -> Any:
        if name in self.definitions:
            return self.once(name, name, self.definitions[name])
        if name in self.builtins:
            return self.builtins[name]
        fix = suggestion(name, [*self.definitions, *self.builtins]) or self.how_to_define
        raise ModelError(f"'{name}' is not defined", fix)

    def lookup(self, name: tree.Name) -> Any:
        if name.primed:
            raise ModelError(
                "a prime marks the next iterate, inside a scheme", f"For the adjoint, write {name.name}.T."
            )
        if name.index:
            raise ModelError(f"'{name.name}' cannot be indexed: only a scheme's families can")
        return self.get(name.name)

    def _uncalled(self, name: tree.Name, value: Any) -> Any:
        if name.name not in self.definitions and callable(value):
            raise ModelError(
                f"{name.name} must be called", f"Write {name.name}(), with any arguments inside."
            )
        return value

    def callee(self, expression: tree.Expression) -> Any:
        """A variable called `grad` or `max` does not hide the function of that name."""
        if (
            isinstance(expression, tree.Name)
            and not expression.index
            and callable(self.builtins.get(expression.name))
        ):
            return self.builtins[expression.name]
        return self.evaluate(expression)

    def call(self, expression: tree.Apply) -> Any:
        function = self.callee(expression.callee)
        if not callable(function) or isinstance(function, Linear | values.Affine):
            fix = (
                "Apply an operator with @."
                if isinstance(function, Operator | Linear)
                else "Write * to multiply."
            )
            raise ModelError(f"{show(expression.callee)} is {kind_of(function)}, and cannot be called", fix)
        arguments = CallArguments(self, expression)
        result = function(arguments)
        arguments.finish()
        return result

    def size(self, expression: tree.Expression) -> Size:
        """Inside definitions, a size is a number that is known to be one."""
        node = self.array(expression, "a size").number("a size")
        known = pw.constant_in(node)
        if isinstance(node, SizeOf):
            return node.size
        if known is None or known < 1 or known != int(known):
            raise ModelError(
                f"{show(expression)} is not a size",
                "Use a whole number from 1 up, a size or a choice.",
                expression.place,
            )
        return as_size(int(known))

    def space(self, shape: tree.Shape) -> Space:
        raise ModelError("a list of sizes belongs in a declaration")

    def over(self, expression: tree.Expression) -> Over:
        """Inside definitions, axes are known by name alone."""
        return tuple((show(item), None) for item in listed_axes(expression))

    def array(self, expression: tree.Expression, what: str) -> Field:
        value = self.evaluate(expression)
        if not isinstance(value, Field):
            with blamed_on(expression.place):
                raise values.refusal(f"{what} must be a number or an array, but is {kind_of(value)}", value)
        return value

    def evaluate(self, expression: tree.Expression) -> Any:
        with blamed_on(expression.place):
            self.context.evaluations += 1
            if self.context.evaluations > MOST_EVALUATIONS:
                raise ModelError(f"the model expands to more than {MOST_EVALUATIONS:,} expressions")
            return self._evaluate(expression)

    def _evaluate(self, expression: tree.Expression) -> Any:
        match expression:
            case tree.Number() | tree.Truth():
                return Field.scalar(float(expression.value))
            case tree.Text():
                return expression.value
            case tree.Name():
                return self._uncalled(expression, self.lookup(expression))
            case tree.Apply():
                return self.call(expression)
            case tree.Attribute():
                return _attribute(self.evaluate(expression.owner), expression.name)
            case tree.Unary():
                return values.unary(expression.sign, self.evaluate(expression.operand))
            case tree.Binary():
                return values.binary(
                    expression.sign, self.evaluate(expression.left), self.evaluate(expression.right)
                )
            case tree.Total():
                return values.total([self.evaluate(term) for term in expression.terms])
            case tree.Several():
                return tuple(map(self.evaluate, expression.items))
        assert isinstance(expression, tree.Shape)
        return self.space(expression)


def listed_axes(expression: tree.Expression) -> Sequence[tree.Expression]:
    """From `H`, `(H, W)` or `[H, W]`."""
    if isinstance(expression, tree.Shape):
        return [spec.written for spec in expression.axes]
    return expression.items if isinstance(expression, tree.Several) else (expression,)


def _attribute(owner: Any, name: str) -> Any:
    if isinstance(owner, Operator | Linear) and name == "T":
        return owner.T
    if isinstance(owner, Linear) and name == "tight":
        return Field.scalar(float(owner.is_tight))
    if isinstance(owner, Bundle) and name in owner.attributes:
        return owner.attributes[name]()
    known = (
        list(owner.attributes) if isinstance(owner, Bundle) else ["T"] * isinstance(owner, Operator | Linear)
    )
    fix = (
        f"It has: {', '.join(known)}."
        if known
        else "Only an operator has .T: write matrix(A).T." * (name == "T")
    )
    raise ModelError(f"{kind_of(owner)} has no '{name}'", fix)
