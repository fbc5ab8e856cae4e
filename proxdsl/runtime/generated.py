"""A generated module, as the runtime sees it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any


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
        self.name = next(iter(sources))
        self.y_name: str = model["observe"]["name"]
        self.y_slot: str = model["data"][self.y_name]["slot"]

    def parameters(self, program: str) -> tuple[str, ...]:
        """The names of the values that a program reads."""
        return self._parameters[program][program in self.fused :]

    def call(self, program: str, values: Mapping[str, Any]) -> dict[str, Any]:
        """The results of an array program."""
        results: dict[str, Any] = self.programs[program](
            *[values[name] for name in self._parameters[program]]
        )
        return results

    @property
    def weighted(self) -> Generated:
        """The same model with weights in its misfit. They can change how it is best split, so it is compiled anew."""
        if self.model["observe"]["weight"]:
            return self
        variant: Generated = self._recompile(self.sources, {**self.options, "weighted": True}).generated
        return variant

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (self._recompile, self.sources, self.options)


def _rebuilt(recompile: Callable[..., Any], sources: Mapping[str, str], options: Mapping[str, Any]) -> Any:
    return recompile(sources, options).generated
