"""One run of a scheme: its state, its tangents and its settings."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from proxdsl.errors import DataError, DivergenceError, suggestion
from proxdsl.runtime import sums
from proxdsl.runtime.arguments import number
from proxdsl.runtime.calls.arrays import Array, as_complex, to_host
from proxdsl.runtime.instance import Instance
from proxdsl.runtime.operators import enforce
from proxdsl.runtime.workspace import Workspace

_ENTRIES_BETWEEN_SIGNALS = 2e8  # so that Ctrl-C is noticed promptly
_LEAST_BATCH = 12  # iterations, which a stencil model can do in one sweep over memory


class Run:
    """Use it in this order: `measure`, `weigh`, `start`, then `step` and `adapt`. `weigh` may come again.

    With `directions` above zero it also carries that many tangents, each along a change in y and the params.
    Unless it `resumes`, its results may take the state's memory, and it must then `start` again.
    With a `leader` that has measured, it shares that one's y and directions, and starts by `blend`.
    """

    def __init__(
        self, instance: Instance, directions: int = 0, resumes: bool = True, leader: Run | None = None
    ) -> None:
        instance.require_memory(directions)
        self.instance, self.model, self.directions = instance, instance.model, directions
        self.space: Workspace = (
            leader.space.teammate(D=directions) if leader else instance.base.fork("run", D=directions)
        )
        self._given: set[str] = set()
        self._adapts, self._resumes = True, resumes
        self.params: dict[str, Any] = {}
        self.iterations = 0
        self.spread = 0.0
        self._found: dict[str, Any] = {}  # about the present state

    @property
    def is_direct(self) -> bool:
        """Whether the first iteration reaches the limit."""
        return bool(self.model["direct"])

    @property
    def _suffix(self) -> str:
        return "_tangent" if self.directions else ""

    def remembered[Found](self, name: str, find: Callable[[], Found]) -> Found:
        """It is found only once for each state."""
        if name not in self._found:
            self._found[name] = find()
        found: Found = self._found[name]
        return found

    def _stage(self, name: str) -> None:
        self._found.clear()
        self.space.run(name)
        if self.directions:
            self.space.run(f"{name}_tangent")

    def measure(self, dy: Array | None = None, dparams: Mapping[str, Any] | None = None) -> None:
        """Sets y and the directions: `dy` has one array for each and must not change, `dparams` one number."""
        xp, slot, seeds = self.space["xp"], self.instance.generated.y_slot, self.model["seeds"]
        self.space.give(slot, self.instance.base[slot])
        if self.directions:
            shape = (self.directions, *self.space[slot].shape)
            dy = self.space.real(0 if dy is None else dy)
            if isinstance(dy, np.ndarray) and dy.size == math.prod(shape):
                self.space.give(seeds[slot], dy.reshape(shape))
            else:  # on a GPU, a copy costs less than capturing graphs again
                self.space[seeds[slot]] = xp.broadcast_to(dy, shape)
            self.direct(dparams or {})
        self._stage("absorb")

    def direct(self, dparams: Mapping[str, Any]) -> None:
        """Sets the params' part of the directions. It takes effect at the next `weigh`."""
        for name, entry in self.model["params"].items():
            self.space[self.model["seeds"][entry["slot"]]] = self.space.real(
                dparams.get(name, np.zeros(self.directions))
            )

    def hold(self, settings: Mapping[str, Any] | None) -> None:
        """Fixes these settings and frees the others. It takes effect at the next `weigh`."""
        known, self._given, self._adapts = self.model["settings"], set(), True
        for _, held in (member for members in known.values() for member in members):
            self.space[held] = math.nan
        for name, value in (settings or {}).items():
            if name not in known:
                fix = suggestion(name, known) or (
                    f"Its settings are: {', '.join(known)}."
                    if known
                    else "It has none. Name another scheme in the model."
                )
                raise DataError(f"The scheme {self.model['scheme']} has no setting '{name}'. {fix}")
            values = value if isinstance(value, tuple | list) else [value] * len(known[name])
            if len(values) != len(known[name]):
                raise DataError(
                    f"The setting {name} is given {len(values)} values for {len(known[name])} terms."
                )
            for (_, held), one in zip(known[name], values, strict=True):
                self.space[held] = number(name, one)
                self._given.add(held)

    def weigh(self, params: Mapping[str, Any]) -> None:
        """Sets the params. The state stays, as a warm start."""
        self.params = dict(params)
        for name, entry in self.model["params"].items():
            self.space[entry["slot"]] = float(params[name])
        self.space.run("settings")
        self.spread = float(self.space["spread"])
        if not self.space["checks hold"]:
            enforce(self.space, "check_weights", self._weights_in_words)
        self._stage("prepare")

    def _weights_in_words(self) -> str:
        values = ", ".join(f"{name} = {value}" for name, value in (self.params | self.settings).items())
        return f" (here {values})"

    def start(self) -> None:
        self.iterations = 0
        self._found.clear()
        self.space.run(f"start{self._suffix}")
        if not self.space.backend.fuses:  # a tangent that is still zero has no axis of directions yet
            for name in self.model["tangent_states"] if self.directions else ():
                self.space.values[name] = self._per_direction(
                    self.space[name], len(self.instance.shapes[f"state {self.model['tangent_states'][name]}"])
                )

    def _per_direction(self, value: Array, rank: int) -> Array:
        shape = (self.directions, *value.shape[value.ndim - rank :])
        return value if value.shape == shape else self.space["xp"].broadcast_to(value, shape)

    def step(self, count: int = 1) -> None:
        self._found.clear()
        needed = min(count, 1) if self.is_direct else count
        batch = _ENTRIES_BETWEEN_SIGNALS / (self.instance.state_size * (1 + self.directions) + 1e4)
        batches = math.ceil(needed / max(int(batch), _LEAST_BATCH))
        for k in range(batches):
            self.space.run(f"step{self._suffix}", (needed + k) // batches)
        self.iterations += count

    def adapt(self, holds_steps: bool = False, params: Mapping[str, Any] | None = None) -> None:
        """With `holds_steps`, only the state adapts, and its movement is measured anew from here.

        With `params`, it goes on to `weigh`.
        """
        has_changed = self._adapts and self._adapted(holds_steps)
        if params is not None:
            self.weigh(params)
        elif has_changed:
            self.space.run("settings")
            self._stage("prepare")

    def _adapted(self, holds_steps: bool) -> bool:
        """Says whether a setting has changed."""
        self._found.clear()
        names = [name for name in self.space.run("adapt") if name.startswith("next ")]
        free = [name for name in names if name.removeprefix("next ") not in self._given]
        self._adapts = bool(free or self.model["adapted_states"])
        for name in () if holds_steps else free:
            self.space[name.removeprefix("next ")] = self.space[name]
        return bool(free) and not holds_steps

    def blend(self, origin: Run, others: Sequence[tuple[float, Run]] = ()) -> None:
        """Takes the state and tangents of `origin`, moved by these shares towards those of the others."""
        space, backend = self.space, self.space.backend
        self._found.clear()
        for name, value in list(origin.space.values.items()):
            if f"state {name}" in self.instance.shapes or name in self.model["tangent_states"]:
                operands = [value, *(part for share, run in others for part in (share, run.space[name]))]
                if backend.fuses and others and value.ndim:
                    backend.totals(sums.blend, operands, value.ndim, [space.own(name, value.shape)])
                else:
                    space[name] = sums.blend(*operands)[0][0]
        self.iterations = origin.iterations

    def take_over(self, other: Run) -> None:
        """Starts from the state and the steps of a run of the same scheme. It takes effect at the next `weigh`."""
        held = {held for members in self.model["settings"].values() for _, held in members}
        for name, value in other.space.values.items():
            if f"state {name}" in self.instance.shapes or name in held:
                self.space[name] = value
        self.iterations = other.iterations

    def drop_tangents(self) -> None:
        self.directions = 0

    @property
    def settings(self) -> dict[str, Any]:
        values = {
            name: tuple(float(self.space[slot]) for slot, _ in members)
            for name, members in self.model["settings"].items()
        }
        return {name: members[0] if len(members) == 1 else members for name, members in values.items()}

    def _read(self, program: str, name: str, tangents: bool) -> tuple[Array, Array | None]:
        program += "_tangent" if tangents or f"{program}_tangent" in self._found else ""
        results = self.remembered(program, lambda: self.space.read(program))
        value = self.space.real(results[name])
        return value, self._per_direction(results[f"d{name}"], value.ndim) if tangents else None

    def signal(self, tangents: bool = False) -> tuple[Array, Array | None]:
        """The main result and its tangents, in buffers that the next call or step may overwrite."""
        return self._read("signal", "signal", tangents)

    def predict(self, tangents: bool = False) -> tuple[Array, Array | None]:
        """The measurements that the result explains, likewise."""
        if "predict" not in self.instance.generated.programs:  # the result itself is measured
            return self.signal(tangents)
        return self._read("predict", "prediction", tangents)

    def residual(self) -> float:
        """The worst of the scheme's residuals. 0/0 means that nothing is left to balance."""
        if self.is_direct:
            return 0.0
        values = [float(self.space[name]) for name in self.space.run("review")]
        return max((value for value in values if not math.isnan(value)), default=0.0)

    def require_finite(self, *values: Array) -> None:
        if not all(np.isfinite(v).all() if getattr(v, "ndim", 0) else math.isfinite(v) for v in values):
            raise DivergenceError(
                f"The iteration diverged within {self.iterations} iterations of {self.model['scheme']}. Check the settings, "
                "the Lipschitz bound and prox of any function of your own (`proxdsl check`), and that the data's "
                f"squares fit in {self.space.dtype}."
            )

    def exported(self, name: str, value: Array) -> Array:
        """An output as the user sees it, in memory of its own."""
        if self._resumes or not self.space.give_up(value):
            value = self.space.backend.copy(value)
        else:
            self._found.clear()
        array = as_complex(value, self.model["outputs"][name] == "complex")
        array = array if self.instance.inputs.from_device else to_host(array)
        return array.reshape(self.instance.shapes[f"output {name}"])

    def results(self) -> tuple[dict[str, Array], float]:
        """The named outputs, and the objective with constraints counted as zero."""
        values = [self.signal()[0]]
        self.space.run("results")
        values += [self.space[f"result {k}"] for k in range(1, len(self.model["outputs"]))]
        self.require_finite(*values, math.nan if self.space["state faults"] else 0)
        objective = float(self.space["objective"])
        if math.isnan(objective):  # a prox can turn an operator's NaN into a finite state
            self.require_finite(self.predict()[0])
        names = self.model["outputs"]
        return {
            name: self.exported(name, value) for name, value in zip(names, values, strict=True)
        }, objective
