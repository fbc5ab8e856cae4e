"""A model with its data and its choices: everything that does not depend on the params."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from proxdsl.errors import BackendError, DataError
from proxdsl.runtime import noise as noises
from proxdsl.runtime.backends import BACKENDS
from proxdsl.runtime.binding import Inputs, check_shapes, converted, numeric, require_finite
from proxdsl.runtime.calls.arrays import Array, as_complex, as_real, to_host
from proxdsl.runtime.generated import Generated
from proxdsl.runtime.metric import Metric, find_metric, passband
from proxdsl.runtime.workspace import Workspace


def enforce(workspace: Workspace, program: str, context: str = "") -> None:
    for failure, holds in workspace.evaluate(program).items():
        if not holds:
            raise DataError(
                f"{failure[0].upper() + failure[1:] if failure.startswith(('the ', 'for ')) else failure}{context}."
            )


class Operators:
    """The model's operators on this data. It needs no measurements."""

    def __init__(self, generated: Generated, inputs: Inputs, choices: Mapping[str, int]) -> None:
        self.generated, self.model, self.inputs, self.choices = (
            generated,
            generated.model,
            inputs,
            dict(choices),
        )
        self.backend = BACKENDS[generated.options["backend"]]()
        self.is_complex = self.model["data"][generated.y_name]["kind"] == "complex"
        sizes = {slot: (inputs.sizes | self.choices)[name] for name, slot in self.model["sizes"].items()}
        self.base = Workspace(generated, self.backend, inputs.dtype, sizes)
        self.shapes: dict[str, tuple[int, ...]] = self.base.evaluate("shapes")
        check_shapes(generated, inputs, self.shapes)
        self.shape = self.shapes[f"data {generated.y_name}"]
        self.state_size = sum(
            math.prod(shape) for key, shape in self.shapes.items() if key.startswith("state ")
        )
        self.require_memory(0)
        for name, value in inputs.data.items():
            entry = self.model["data"][name]
            if "slot" in entry:
                self.base.values[entry["slot"]] = self.on_device(value)
            if "matrix" in entry:
                self.base.values[entry["matrix"]] = value
        enforce(self.base, "check_data")

    def require_memory(self, directions: int) -> None:
        """The state and as much again in temporaries, for the iterate and for each tangent."""
        needed = 2 * (1 + directions) * self.state_size * self.inputs.dtype.itemsize
        if needed > 2**28 and needed > (available := self.backend.available_bytes()):
            raise BackendError(
                f"The problem needs about {needed / 2**30:.1f} GiB of memory, and {available / 2**30:.1f} GiB is available. "
                "Use single precision, fewer probes, or a part of the data."
            )

    def on_device(self, array: np.ndarray) -> Array:
        """As programs read it: real, with complex parts interleaved."""
        return self.backend.xp.asarray(
            as_real(array).reshape(-1) if array.dtype.kind == "c" and not array.ndim else as_real(array)
        )

    def like_y(self, values: Array) -> Array:
        """A real value for each entry of y, repeated for both parts of a complex one."""
        return self.backend.xp.repeat(values, 2, axis=-1) if self.is_complex else values

    def measure(self, truth: Any) -> Array:
        """The noise-free measurements of a signal, or of the unknowns in a dictionary."""
        slots = self.model["truth"]
        given = truth if isinstance(truth, Mapping) else {next(iter(slots)): truth}
        if missing := [name for name in slots if name not in given]:
            raise DataError(
                f"The measurements depend on {', '.join(slots)}, so the truth must give {', '.join(missing)} too, by name."
            )
        values = {}
        for name, slot in slots.items():
            array = converted(
                f"The true {name}",
                numeric(f"The true {name}", given[name]),
                self.model["outputs"][name],
                self.inputs.dtype,
            )
            if array.shape != (expected := self.shapes[f"output {name}"]):
                raise DataError(f"The true {name} has shape {array.shape}, but {name} has shape {expected}.")
            require_finite(f"The true {name}", array)
            values[slot] = self.on_device(array)
        return self.base.evaluate("measure", **values)["measured"]


class Instance(Operators):
    """`held_out` marks entries of y to leave out of the misfit."""

    def __init__(
        self,
        generated: Generated,
        inputs: Inputs,
        choices: Mapping[str, int],
        held_out: np.ndarray | None = None,
    ) -> None:
        super().__init__(generated, inputs, choices)
        observe, name, base = self.model["observe"], generated.y_name, self.base
        self.observed: np.ndarray | None = None
        self.y: np.ndarray = inputs.data[name]
        if condition := base.evaluate("observed"):
            self.observed = to_host(condition["observed"]) != 0
        if held_out is not None:
            self.observed = ~held_out if self.observed is None else self.observed & ~held_out
        if self.observed is not None:
            if not self.observed.any():
                raise DataError(
                    f"No entry of {name} is observed: the condition on the observe line holds nowhere."
                )
            self.y = np.where(self.observed, self.y, 0)
            base.values[generated.y_slot] = self.on_device(self.y)
        require_finite(name, self.y, f"To leave them out, put `where finite({name})` on the observe line.")
        self.count = self.y.size if self.observed is None else int(np.count_nonzero(self.observed))
        if observe["weight"]:
            base.values[observe["weight"]] = self.on_device(self._weights())
        self._stated_noise = self._noise_as_stated()
        self._metrics: dict[str, Metric] = {}
        if observe["level"]:
            if self._stated_noise is None and self._noise_from_y(None) is None:
                raise DataError(
                    f"The model uses {observe['sigma']}, which cannot be estimated from {name}. Pass it."
                )
            base[observe["level"]] = (self._stated_noise or self._noise_from_y(None)).sigma  # type: ignore[union-attr]
        enforce(base, "check_measurement")
        base.run("setup")

    def _seen(self, values: np.ndarray) -> np.ndarray:
        values = np.broadcast_to(values, self.shape)
        return values if self.observed is None else values[self.observed]

    def _weights(self) -> np.ndarray:
        weights = (
            np.ones(self.shape, self.inputs.dtype)
            if self.observed is None
            else self.observed.astype(self.inputs.dtype)
        )
        if varies(self.inputs.sigma):
            assert self.inputs.sigma is not None
            self._require_positive(self.inputs.sigma)
            inverse = np.divide(1, np.square(self.inputs.sigma), out=np.zeros(self.shape), where=weights > 0)
            weights = (inverse / self._seen(inverse).mean()).astype(self.inputs.dtype)
        return weights

    def _require_positive(self, level: np.ndarray) -> None:
        if bad := np.count_nonzero(~(self._seen(level) > 0)):
            raise DataError(
                f"The stated noise is zero, negative or NaN at {bad} observed entries, which cannot be weighted. Give it a floor."
            )

    def _noise_as_stated(self) -> noises.Noise | None:
        if self.inputs.sigma is not None:
            return noises.stated(np.square(self.inputs.sigma))
        if stated := self.base.evaluate("variance"):
            variance = to_host(stated["variance"])
            if not varies(seen := self._seen(variance)):
                return noises.stated(seen.flat[0])
            self._require_positive(variance)
            return noises.stated(
                variance if self.observed is None else np.where(self.observed, variance, seen.mean())
            )
        if sample := self.base.evaluate("sample"):
            observe = self.model["observe"]
            names = [axis for axis, _ in self.model["data"][self.generated.y_name]["axes"]]
            axes = (
                [names.index(axis) for axis in observe["sample_axes"]]
                if set(observe["sample_axes"]) <= set(names)
                else None
            )
            return noises.like(
                as_complex(to_host(sample["sample"]), observe["sample_is_complex"]), self.shape, axes
            )
        return None

    def _noise_from_y(self, band: np.ndarray | None) -> noises.Noise | None:
        observe = self.model["observe"]
        if observe["has_matrix"] and self.y.ndim < 2:
            return None
        return noises.estimate(
            self.y, self.observed, [k for k in range(self.y.ndim) if k not in observe["channels"]], band
        )

    @cached_property
    def noise(self) -> noises.Noise | None:
        """As stated, or else estimated; None if y is no signal on a grid."""
        if self._stated_noise:
            return self._stated_noise
        operators = set(self.model["observe"]["operators"])
        blurs = (
            "conv" in operators
            and operators <= {"conv", "crop", "decimate", "wavelet.T"}
            and not self.is_complex
        )
        return self._noise_from_y(passband(self) if blurs else None)

    @cached_property
    def seen(self) -> Array | None:
        """1 on the observed entries, as programs lay y out."""
        return None if self.observed is None else self.like_y(self.base.real(self.observed))

    def metric(self, risk: str) -> Metric:
        if risk not in self._metrics:
            self._metrics[risk] = find_metric(self, risk)
        return self._metrics[risk]


def varies(values: np.ndarray | None) -> bool:
    return values is not None and bool(np.any(values != values.flat[0]))
