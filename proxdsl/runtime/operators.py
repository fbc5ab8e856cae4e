"""A model's operators on given data and choices: what can be done without measurements."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from typing import Any

import numpy as np

from proxdsl.errors import DataError
from proxdsl.runtime.backends import BACKENDS
from proxdsl.runtime.binding import Inputs
from proxdsl.runtime.calls.arrays import Array, as_real, thread_count
from proxdsl.runtime.calls.matrix import Bound
from proxdsl.runtime.conversion import converted, numeric, require_finite
from proxdsl.runtime.generated import Generated
from proxdsl.runtime.memory import require_room
from proxdsl.runtime.routines import prepared
from proxdsl.runtime.shapes import Shape, check_broadcasts, check_shapes
from proxdsl.runtime.workspace import Workspace

_LARGEST_RECYCLED = 12 << 20  # bytes, of the state or of any array of data


def enforce(workspace: Workspace, program: str, context: Callable[[], str] = str) -> None:
    """Raises for the first requirement in one of the model's check programs that does not hold."""
    for failure, holds in workspace.evaluate(program).items():
        if not holds:
            starts_with_prose = failure.startswith(("the ", "for "))  # else with the user's own text
            raise DataError(
                f"{failure[0].upper() + failure[1:] if starts_with_prose else failure}{context()}."
            )


class Operators:
    """`base` is the workspace that holds the data, and `shape` is that of the measurements."""

    def __init__(self, generated: Generated, inputs: Inputs, choices: Mapping[str, int]) -> None:
        self.generated, self.model = generated, generated.model
        self.inputs, self.choices = inputs, dict(choices)
        self.backend = BACKENDS[generated.options["backend"]]()
        self.is_complex = self.model["data"][generated.y_name]["kind"] == "complex"
        sizes = generated.slots(inputs.sizes | self.choices)
        self.shapes: dict[str, Shape] = generated.call("shapes", sizes)
        self.shape = self.shapes[f"data {generated.y_name}"]
        check_shapes(self.model, inputs.data, inputs.sizes, self.shapes)
        if inputs.sigma is not None:
            check_broadcasts(self.model["observe"]["sigma"], inputs.sigma.shape, self.shape)
        states = (shape for key, shape in self.shapes.items() if key.startswith("state "))
        self.state_size = sum(map(math.prod, states))
        self.require_memory(0)
        arrays = (
            inputs.data[name]
            for name, entry in self.model["data"].items()
            if "slot" in entry and name in inputs.data
        )
        entries = max([self.state_size, math.prod(self.shape), *(array.size for array in arrays)])
        is_small = entries * inputs.dtype.itemsize <= _LARGEST_RECYCLED
        key = (generated, inputs.dtype, thread_count(), *sizes.values())
        self.base = Workspace(
            generated, self.backend, inputs.dtype, sizes, key if is_small and self.backend.recycles else None
        )
        for name, value in inputs.data.items():
            entry = self.model["data"][name]
            if "slot" in entry:
                self.base.values[entry["slot"]] = self.on_device(value)
            if "matrix" in entry:
                has_threads = self.backend.fuses and self.backend.xp is np
                self.base.values[entry["matrix"]] = Bound(value, partial(prepared, self.backend), has_threads)
        enforce(self.base, "check_data")

    def require_memory(self, directions: int) -> None:
        """Room for the iterate and each tangent. The factors allow for temporaries, as measured on the examples."""
        entries = max(3 * self.state_size // 2, 5 * math.prod(self.shape)) * (1 if self.backend.fuses else 2)
        needed = (1 + directions) * entries * self.inputs.dtype.itemsize
        require_room(needed, "The problem", self.backend)

    def on_device(self, array: np.ndarray) -> Array:
        """As programs read it: real, with complex parts interleaved."""
        return self.backend.xp.asarray(as_real(array))

    def like_y(self, values: Array) -> Array:
        """A real value for each entry of y, repeated for both parts of a complex one."""
        return self.backend.xp.repeat(values, 2, axis=-1) if self.is_complex else values

    def causes(self) -> dict[str, np.ndarray]:
        """Zeros for each array that the measurements depend on."""
        kinds = {
            name: complex if kind == "complex" else float for name, kind in self.model["outputs"].items()
        }
        return {name: np.zeros(self.shapes[f"output {name}"], kinds[name]) for name in self.model["truth"]}

    @cached_property
    def unknowns(self) -> int:
        """How many real numbers those hold."""
        kinds = self.model["outputs"]
        return sum(
            math.prod(self.shapes[f"output {n}"]) * (1 + (kinds[n] == "complex")) for n in self.model["truth"]
        )

    def measure(self, truth: Any) -> Array:
        """The noise-free measurements of a signal, or of the unknowns in a dictionary."""
        slots = self.model["truth"]
        given = truth if isinstance(truth, Mapping) else {next(iter(slots)): truth}
        if missing := [name for name in slots if name not in given]:
            raise DataError(
                f"The measurements depend on {', '.join(slots)}, so the truth must give {', '.join(missing)} too, by name."
            )
        values = {slot: self._true_value(name, given[name]) for name, slot in slots.items()}
        return self.base.evaluate("measure", **values)["measured"]

    def _true_value(self, name: str, value: Any) -> Array:
        label = f"The true {name}"
        array = converted(label, numeric(label, value), self.model["outputs"][name], self.inputs.dtype)
        if array.shape != (expected := self.shapes[f"output {name}"]):
            raise DataError(f"{label} has shape {array.shape}, but {name} has shape {expected}.")
        require_finite(label, array)
        return self.on_device(array)
