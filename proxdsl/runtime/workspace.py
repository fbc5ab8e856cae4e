"""Holds the named values that a module's programs read and write, and runs those programs."""

from __future__ import annotations

import math
import operator
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from proxdsl.runtime.backends import Backend, explains_memory
from proxdsl.runtime.calls.arrays import Array
from proxdsl.runtime.generated import Generated


class _Recording(NamedTuple):
    tape: Any
    arguments: list[Any]
    outputs: Sequence[str]


class Workspace:
    """A value that it was given is never written to; those that it makes keep their address."""

    def __init__(
        self, generated: Generated, backend: Backend, dtype: np.dtype, values: Mapping[str, Any]
    ) -> None:
        self.generated, self.backend, self.dtype = generated, backend, dtype
        xp = backend.xp
        self.real = partial(xp.asarray, dtype=dtype)  # a method here would tie the arrays up in a cycle
        helpers = {"xp": xp, "real": self.real, "like": xp.zeros((), dtype), "wide": xp.zeros((), np.float64)}
        self.values: dict[str, Any] = {**values, **helpers, "eps": self.real(np.finfo(dtype).eps)}
        self._owned: set[str] = set()
        self._recordings: dict[str, _Recording] = {}
        self.spare: list[Array] = []  # temporaries, which the programs share

    def fork(self, **more: Any) -> Workspace:
        return Workspace(self.generated, self.backend, self.dtype, {**self.values, **more})

    def __getitem__(self, name: str) -> Any:
        return self.values[name]

    @explains_memory
    def allocate(self, shape: Sequence[int], dtype: np.dtype | None = None) -> Array:
        # A masked read of an empty array still touches its first row.
        room = math.prod(max(size, 1) for size in shape)
        return self.backend.empty(room, dtype or self.dtype)[: math.prod(shape)].reshape(shape)

    def own(self, name: str, shape: Sequence[int], dtype: np.dtype | None = None) -> Array:
        if name not in self._owned:
            self.values[name] = self.allocate(shape, dtype)
            self._owned.add(name)
        return self.values[name]

    def __setitem__(self, name: str, value: Any) -> None:
        if isinstance(value, float | int):
            value = self.dtype.type(value)
        elif isinstance(value, np.ndarray):
            value = self.backend.xp.asarray(value)
        if not isinstance(value, np.generic | self.backend.xp.ndarray):
            self.values[name] = value
        elif self.backend.fuses:
            self.own(name, value.shape, value.dtype if value.dtype.kind == "i" else None)[...] = value
        else:
            self.values[name] = value if value.dtype.kind == "i" else self.real(value)

    @explains_memory
    def evaluate(self, program: str, **given: Any) -> dict[str, Any]:
        """The results of an array program, which are not stored."""
        if program not in self.generated.programs:
            return {}
        values = [
            given[name] if name in given else self.values[name] for name in self.generated.parameters(program)
        ]
        with np.errstate(all="ignore"):  # both branches of a `where` are computed
            results: dict[str, Any] = self.generated.programs[program](*values)
        return results

    @explains_memory
    def run(self, program: str, count: int = 1) -> Sequence[str]:
        """Runs a program `count` times, stores its results, and gives their names."""
        if program in self.generated.programs and self.generated.parameters(program)[:1] == ("run",):
            recording = self._recording(program)
            with np.errstate(all="ignore"):
                recording.tape.run(count)
            return recording.outputs
        results: dict[str, Any] = {}
        for _ in range(count):
            results = self.evaluate(program)
            for name, value in results.items():
                self[name] = value
        return list(results)

    def _recording(self, program: str) -> _Recording:
        """Recorded again whenever something that it reads has been replaced."""
        names = self.generated.parameters(program)[1:]
        arguments = [self.values[name] for name in names]
        recording = self._recordings.get(program)
        if recording is None or any(map(operator.is_not, recording.arguments, arguments)):
            tape = self.backend.tape()
            outputs = self.generated.programs[program](Recorder(self, tape), *arguments)
            recording = self._recordings[program] = _Recording(tape, arguments, outputs)
        return recording


class Recorder:
    """The `run` that a fused program is handed."""

    def __init__(self, workspace: Workspace, tape: Any) -> None:
        self._workspace = workspace
        self._lent: dict[int, Array] = {}
        self.call, self.zero, self.copy = tape.call, tape.zero, tape.copy
        self.launch = partial(workspace.backend.launch, tape)

    def output(self, name: str, *shape: int) -> Array:
        return self._workspace.own(name, shape)

    def empty(self, *shape: int) -> Array:
        spare, room = self._workspace.spare, math.prod(max(size, 1) for size in shape)
        fitting = [k for k, block in enumerate(spare) if room <= block.size <= 8 * room]
        # The last one released is the likeliest to be in the cache.
        block = (
            spare.pop(min(reversed(fitting), key=lambda k: spare[k].size))
            if fitting
            else self._workspace.allocate((room,))
        )
        array = block[: math.prod(shape)].reshape(shape)
        self._lent[id(array)] = block
        return array

    def release(self, *arrays: Array) -> None:
        self._workspace.spare += [self._lent.pop(id(array)) for array in arrays]
