"""Evaluates expressions. Definitions may stand in any order: each is worked out when it is first needed."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from proxdsl.errors import ModelError, Place, suggestion
from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import SizeOf
from proxdsl.ir.sizes import Size, as_size
from proxdsl.model import values
from proxdsl.model.context import Context
from proxdsl.model.linear import Linear
from proxdsl.model.operators.base import Operator, Over
from proxdsl.model.spaces import Field, Space
from proxdsl.model.values import Bundle, kind_of
from proxdsl.syntax import show, tree

PRELUDE = "<prelude>"
MOST_EVALUATIONS = 200_000
_REQUIRED: Any = ...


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
    def __init__(self, context: Context, builtins: Mapping[str, Any]) -> None:
        self.context, self.builtins = context, builtins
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
            self.define(
                definition.target, lambda d=definition: self.named(d.target.name, self.evaluate(d.value))
            )  # type: ignore[misc]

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
        fix = (
            suggestion(name, [*self.definitions, *self.builtins])
            or "Declare it as data or a param, or define it."
        )
        raise ModelError(f"'{name}' is not defined", fix)

    def lookup(self, name: tree.Name) -> Any:
        if name.primed:
            raise ModelError(
                "a prime marks the next iterate, inside a scheme", f"For the adjoint, write {name.name}.T."
            )
        if name.index:
            raise ModelError(f"'{name.name}' cannot be indexed: only a scheme's families can")
        return self.get(name.name)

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
        raise ModelError("axes can be named only in the model, not inside a definition")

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
                return self.lookup(expression)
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


class CallArguments:
    """Hands out a call's arguments in the order in which they are asked for, or by keyword."""

    def __init__(self, scope: Scope, call: tree.Apply) -> None:
        self.scope, self.context, self.call = scope, scope.context, call
        self.callee, self.text = show(call.callee), show(call)
        self._positional = list(call.arguments)
        self._keywords = {keyword.name: keyword for keyword in call.keywords}
        self._taken: dict[str, tree.Expression | None] = {}

    def expression(self, name: str, required: bool = True, example: str = "...") -> tree.Expression | None:
        if name not in self._taken:
            keyword = self._keywords.pop(name, None)
            self._taken[name] = (
                keyword.value if keyword else self._positional.pop(0) if self._positional else None
            )
        if required and self._taken[name] is None:
            near = [given for given in self._keywords if suggestion(given, [name])]
            fix = f"Did you mean '{name}' for '{near[0]}'?" if near else f"Add {name}={example}."
            raise ModelError(f"{self.callee} needs its argument '{name}'", fix)
        return self._taken[name]

    def required(self, name: str) -> tree.Expression:
        found = self.expression(name)
        assert found is not None
        return found

    def rest(self, name: str) -> list[tree.Expression]:
        found = [self.required(name), *self._positional]
        self._positional = []
        return [item for e in found for item in (e.items if isinstance(e, tree.Several) else (e,))]

    def finish(self) -> None:
        for name, keyword in self._keywords.items():
            fix = suggestion(name, self._taken) or f"It takes: {', '.join(self._taken) or 'nothing'}."
            raise ModelError(f"{self.callee} has no argument '{name}'", fix, keyword.place)
        if self._positional:
            fix = f"It takes: {', '.join(self._taken)}." if self._taken else f"Write {self.callee}() @ x."
            raise ModelError(f"{self.callee} is given too many arguments", fix, self._positional[0].place)

    def value(self, name: str, default: Any = _REQUIRED) -> Any:
        found = self.expression(name, default is _REQUIRED)
        return default if found is None else self.scope.evaluate(found)

    def constant(self, name: str) -> Field:
        return self.scope.array(self.required(name), f"the argument '{name}' of {self.callee}")

    def spelling(self, name: str) -> str:
        return show(self.required(name))

    def _refuse(self, name: str, wanted: str) -> ModelError:
        found = self.required(name)
        operand = (
            "Apply an operator with @, as in " + f"{self.callee}() @ {show(found)}."
            if isinstance(found, tree.Name)
            else ""
        )
        return ModelError(
            f"the argument '{name}' of {self.callee} must be {wanted}, not {show(found)}",
            operand,
            found.place,
        )

    def word(self, name: str, options: Sequence[str] | None, default: Any = _REQUIRED) -> str:
        listed = " or ".join(f'"{option}"' for option in options or ()) or "text in quotes"
        found = self.expression(name, default is _REQUIRED, listed)
        if found is None:
            return str(default)
        if isinstance(found, tree.Name) and found.name not in self.scope.definitions:
            raise ModelError(
                f"'{found.name}' is not defined", f'Put it in quotes: "{found.name}".', found.place
            )
        word = self.scope.evaluate(found)
        if not isinstance(word, str) or (options and word not in options):
            raise self._refuse(name, listed)
        return word

    def _known_number(self, name: str, default: Any) -> float | None:
        value = self.value(name, default if default is _REQUIRED else Field.scalar(default))
        return pw.constant_in(value.nodes[0]) if isinstance(value, Field) and value.space.is_scalar else None

    def flag(self, name: str) -> bool:
        known = self._known_number(name, 0)
        if known not in (0, 1):
            raise self._refuse(name, "true or false")
        return bool(known)

    def whole(self, name: str, default: Any = _REQUIRED, most: int = 64) -> int:
        known = self._known_number(name, default)
        if known is None or (self._taken[name] is not None and known not in range(1, most + 1)):
            raise self._refuse(name, f"a fixed whole number from 1 to {most}")
        return int(known)

    def sizes(self, name: str) -> tuple[Size, ...]:
        return tuple(map(self.scope.size, self.rest(name)))

    def over(self) -> Over:
        self._taken["over"] = None
        keyword = self._keywords.pop("over", None)
        return keyword and self.scope.over(keyword.value)
