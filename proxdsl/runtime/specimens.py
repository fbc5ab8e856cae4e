"""The users' own functions, on a small corner of the data, in double precision on the host."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from proxdsl.errors import DataError
from proxdsl.runtime.calls.arrays import as_real, to_host
from proxdsl.runtime.generated import Generated

if TYPE_CHECKING:
    from proxdsl.runtime.instance import Instance

_SIDES = (5, 20, 80, 320)  # the first that leaves every array some entries is used
_HELPERS = {
    "xp": np,
    "real": lambda value: np.asarray(value, float),
    "like": np.zeros(()),
    "wide": np.zeros(()),
    "eps": np.finfo(float).eps,
}


def _evaluate(generated: Generated, program: str, values: Mapping[str, Any]) -> dict[str, Any]:
    names = generated.parameters(program)
    if missing := [name for name in names if name not in values]:
        raise DataError(
            f"The model's own functions cannot be tested without {', '.join(missing)}. Pass the data."
        )
    return generated.call(program, values)


class Specimen:
    """One term's function, with its other arguments filled in, as a function of a real vector."""

    def __init__(self, generated: Generated, prefix: str, values: Mapping[str, Any]) -> None:
        self._generated, self._prefix, self._values = generated, prefix, values
        self.label: str = generated.model["functions"][prefix]
        facts = self._run("facts")
        self.length = int(facts["length"])
        self.weight = float(facts["weight"]) if facts["weight"] > 0 else 1.0
        self.lipschitz = float(facts.get("lipschitz", math.inf))

    def _run(self, part: str, **given: Any) -> dict[str, Any]:
        slots = self._generated.model["trial"]
        values = {slots[role]: np.asarray(value) for role, value in given.items()}
        return _evaluate(self._generated, f"{self._prefix}_{part}", {**self._values, **values})

    def has(self, part: str) -> bool:
        return f"{self._prefix}_{part}" in self._generated.programs

    def value(self, v: np.ndarray, slack: float) -> float:
        """A constraint counts as met if it is missed by no more than `slack`."""
        return float(self._run("value", point=v, slack=slack)["value"])

    def gradient(self, v: np.ndarray) -> np.ndarray:
        return np.asarray(self._run("gradient", point=v)["gradient"])

    def prox(self, v: np.ndarray, t: float) -> np.ndarray:
        return np.asarray(self._run("prox", point=v, step=t)["prox"])

    def switches(self, v: np.ndarray, t: float) -> dict[str, np.ndarray]:
        """The outcome of each test and rounding in the prox."""
        return {name: value for name, value in self._run("prox", point=v, step=t).items() if name != "prox"}


def _values(
    generated: Generated, instance: Instance | None, params: Mapping[str, Any], side: int
) -> dict[str, Any] | None:
    """What the programs read when no free size is above `side`, unless that leaves an array empty."""
    model, values = generated.model, dict(_HELPERS)
    for name, slot in model["sizes"].items():
        if name in model["choices"]:
            values[slot] = instance.choices[name] if instance else model["choices"][name]["values"][0]
        else:
            values[slot] = min(int(instance.base[slot]), side) if instance else side
    shapes = _evaluate(generated, "shapes", values)
    if any(size < 1 for key, shape in shapes.items() if not key.startswith("state ") for size in shape):
        return None
    for name, entry in model["params"].items():
        values[entry["slot"]] = np.asarray(params.get(name, entry["default"] or 1.0), float)
    if level := model["observe"]["level"]:
        values[level] = np.asarray(float(instance.base[level]) if instance else 1.0)
    for name, entry in model["data"].items():
        if "slot" in entry:
            array = np.ones(shapes[f"data {name}"] or (1,), complex if entry["kind"] == "complex" else float)
            array = as_real(array) if shapes[f"data {name}"] or entry["kind"] == "complex" else np.ones(())
            if instance:
                array = to_host(instance.base[entry["slot"]][tuple(map(slice, array.shape))]).astype(float)
            values[entry["slot"]] = array
        if "matrix" in entry and entry["kind"] != "operator":
            values[entry["matrix"]] = np.ones(shapes[f"data {name}"])
    return values


def specimens(source: Instance | Generated, params: Mapping[str, Any]) -> list[Specimen]:
    generated, instance = (source, None) if isinstance(source, Generated) else (source.generated, source)
    if "functions" not in generated.model:
        return []
    for side in _SIDES:
        if values := _values(generated, instance, params, side):
            found = [Specimen(generated, prefix, values) for prefix in generated.model["functions"]]
            if all(function.length > 0 for function in found):
                return found
    raise DataError("The model's own functions cannot be tested: no small sizes fit its declarations.")
