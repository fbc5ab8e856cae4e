"""A model with its measurements and its choices: everything that does not depend on the params."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from proxdsl.errors import DataError
from proxdsl.runtime.binding import Inputs
from proxdsl.runtime.calls.arrays import Array, to_host
from proxdsl.runtime.conversion import require_squarable, varies, zero_unless
from proxdsl.runtime.generated import Generated
from proxdsl.runtime.metric import Metric, find_metric
from proxdsl.runtime.noise import Noise
from proxdsl.runtime.noise_source import estimated_noise, is_blur, outliers_of, stated_noise
from proxdsl.runtime.normal import Normal
from proxdsl.runtime.operators import Operators, enforce


class Instance(Operators):
    """`held_out` marks entries of y to leave out of the misfit. `observed` is None where all of them count."""

    def __init__(
        self,
        generated: Generated,
        inputs: Inputs,
        choices: Mapping[str, int],
        held_out: np.ndarray | None = None,
    ) -> None:
        super().__init__(generated, inputs, choices)
        if not all(self.base.evaluate("hopes").values()):
            super().__init__(generated := generated.cautious, inputs, choices)
        observe, name, base = self.model["observe"], generated.y_name, self.base
        self.observed = self._observed(held_out)
        self.y: np.ndarray = inputs.data[name]
        self.count = self.y.size if self.observed is None else int(np.count_nonzero(self.observed))
        if not self.count:
            raise DataError(
                f"No entry of {name} is observed: the condition on the observe line holds nowhere."
            )
        if self.observed is not None:
            # The private copy itself will do, if no other instance could miss what is cleared.
            is_final = (
                held_out is None and not choices and generated.y_slot not in generated.parameters("observed")
            )
            self.y = zero_unless(self.observed, self.y, in_place=is_final)
            base.values[generated.y_slot] = self.on_device(self.y)
        require_squarable(
            name, self.y, inputs.dtype, f"To leave them out, put `where finite({name})` on the observe line."
        )
        self._stated_noise = stated_noise(self)
        self._metrics: dict[str, Metric] = {}
        if observe["weight"]:
            base.values[observe["weight"]] = self.on_device(self._weights())
        if observe["level"]:  # the objective reads sigma
            if (noise := self._stated_noise or estimated_noise(self)) is None:
                raise DataError(
                    f"The model uses {observe['sigma']}, which cannot be estimated from {name}. Pass it."
                )
            base[observe["level"]] = noise.sigma
        enforce(base, "check_measurement")
        # Only now, since the noise outlives the workspace and may be a view of the data.
        for slot in (observe["weight"], *(entry.get("slot") for entry in self.model["data"].values())):
            if slot and slot != generated.y_slot:
                base.give(slot, base[slot])
        base.run("setup")

    def _observed(self, held_out: np.ndarray | None) -> np.ndarray | None:
        kept = None if held_out is None else ~held_out
        if condition := self.base.evaluate("observed"):
            holds: np.ndarray = to_host(condition["observed"]) != 0
            return holds if kept is None else holds & kept
        return kept

    def where_observed(self, values: np.ndarray) -> np.ndarray:
        """The observed entries of an array that broadcasts to y."""
        values = np.broadcast_to(values, self.shape)
        return values if self.observed is None else values[self.observed]

    def _weights(self) -> np.ndarray:
        """Zero where y is not observed; elsewhere 1, or under a varying sigma its inverse square scaled to mean 1."""
        counted = np.ones(self.shape, bool) if self.observed is None else self.observed
        sigma = self.inputs.sigma
        if sigma is None or not sigma.ndim or not varies(seen := self.where_observed(sigma)):
            masks = (
                self.inputs.data[name]
                for name, entry in self.model["data"].items()
                if entry["kind"] == "bool"
            )
            same = next((mask for mask in masks if np.array_equal(mask, counted)), None)
            return counted.astype(self.inputs.dtype) if same is None else same
        inverse = np.divide(seen.min(), sigma, out=np.zeros(self.shape), where=counted) ** 2
        return np.asarray(inverse * (self.count / inverse.sum()), self.inputs.dtype)

    @cached_property
    def noise(self) -> Noise | None:
        """As stated, or else estimated; None if y is no signal on a grid."""
        return self._stated_noise or estimated_noise(
            self, to_host(self.normal.power) if is_blur(self) else None
        )

    @cached_property
    def outliers(self) -> np.ndarray | None:
        return outliers_of(self)

    @property
    def is_wide(self) -> bool:
        """Whether a matrix takes more unknowns than it gives measurements."""
        return bool(self.model["observe"]["has_matrix"]) and self.unknowns > self.count

    @property
    def is_wide_regression(self) -> bool:
        """Unlike in tomography, the unknowns are no picture."""
        return self.is_wide and all(len(self.shapes[f"output {name}"]) <= 1 for name in self.model["truth"])

    @cached_property
    def normal(self) -> Normal:
        return Normal(self)

    @cached_property
    def seen(self) -> Array | None:
        """1 on the observed entries, as programs lay y out."""
        return None if self.observed is None else self.like_y(self.base.real(self.observed))

    def metric(self, risk: str) -> Metric:
        if risk not in self._metrics:
            self._metrics[risk] = find_metric(self, risk)
        return self._metrics[risk]
