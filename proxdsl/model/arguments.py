"""The arguments of a call, each checked to be of the kind that the callee asks for."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from proxdsl.errors import ModelError, suggestion
from proxdsl.ir import pointwise as pw
from proxdsl.ir.sizes import Size
from proxdsl.model.operators.base import Over
from proxdsl.model.spaces import Field
from proxdsl.model.values import Affine
from proxdsl.syntax import show, tree

if TYPE_CHECKING:
    from proxdsl.model.scope import Scope

_REQUIRED: Any = ...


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
        is_operand = isinstance(found, tree.Name) and isinstance(self.scope.evaluate(found), Affine)
        fix = f"Apply an operator with @, as in {self.callee}() @ {show(found)}." if is_operand else ""
        cause = f"the argument '{name}' of {self.callee} must be {wanted}, not {show(found)}"
        return ModelError(cause, fix, found.place)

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
        return self.scope.over(keyword.value) if keyword else self.scope.default_over
