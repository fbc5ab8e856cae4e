"""A generated module, as the runtime sees it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import itemgetter
from typing import Any

from proxdsl.runtime.calls.system import LARGEST_DENSE
from proxdsl.runtime.factorising import is_dear_to_factorise


def _getter(names: Sequence[str]) -> Callable[[Mapping[str, Any]], Sequence[Any]]:
    return itemgetter(*names) if len(names) > 1 else lambda values: [values[name] for name in names]


class Generated:
    def __init__(
        self,
        model: Mapping[str, Any],
        programs: Iterable[Callable[..., Any]],
        sources: Mapping[str, str],
        options: Mapping[str, Any],
        recompile: Callable[[Mapping[str, str], Mapping[str, Any]], Any],
    ) -> None:
        self.model, self.sources, self.options, self._recompile = model, sources, options, recompile
        self.programs = {program.__name__: program for program in programs}
        self._parameters = {
            name: program.__code__.co_varnames[: program.__code__.co_argcount]
            for name, program in self.programs.items()
        }
        self.fused = {name for name, parameters in self._parameters.items() if parameters[:1] == ("run",)}
        self.arguments = {name: _getter(self.parameters(name)) for name in self.programs}  # from all values
        self.name = next(iter(sources))
        self.y_name: str = model["observe"]["name"]
        self.y_slot: str = model["data"][self.y_name]["slot"]

    def parameters(self, program: str) -> tuple[str, ...]:
        """The names of the values that a program reads."""
        return self._parameters[program][program in self.fused :]

    def call(self, program: str, values: Mapping[str, Any]) -> dict[str, Any]:
        """The results of an array program."""
        results: dict[str, Any] = self.programs[program](*self.arguments[program](values))
        return results

    @property
    def weighted(self) -> Generated:
        """The same model with weights in its misfit. They can change how it is best split, so it is compiled anew."""
        return self if self.model["observe"]["weight"] else self._variant(weighted=True)

    @property
    def cautious(self) -> Generated:
        """The same model with a scheme that takes nothing about the data for granted."""
        return self._variant(cautious=True)

    def slots(self, sizes: Mapping[str, int]) -> dict[str, int]:
        """The sizes and choices, by the names that programs have for them."""
        return {slot: sizes[name] for name, slot in self.model["sizes"].items()}

    def suited_to(self, sizes: Mapping[str, int], data: Mapping[str, Any]) -> Generated:
        """With another scheme, if this one was chosen for a factorisation that would cost too much."""
        if not (other := self.model.get("scheme_if_large")):
            return self
        is_large = self.call("shapes", self.slots(sizes))["system"][0] > LARGEST_DENSE
        # The matrix shows how many steps would be needed only if no intercept or split adds to it.
        operators = self.model["observe"]["operators"]
        is_plain = other == "fista" and len(operators) == 1
        is_dear = is_large or (is_plain and is_dear_to_factorise(data.get(operators[0])))
        return self._variant(scheme=other) if is_dear else self

    def _variant(self, **options: Any) -> Generated:
        variant: Generated = self._recompile(self.sources, {**self.options, **options}).generated
        return variant

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (self._recompile, self.sources, self.options)


def _rebuilt(recompile: Callable[..., Any], sources: Mapping[str, str], options: Mapping[str, Any]) -> Any:
    return recompile(sources, options).generated
