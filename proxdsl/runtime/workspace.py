"""Holds the named values that a module's programs read and write, and runs those programs."""

from __future__ import annotations

import math
import operator
import weakref
from collections.abc import Hashable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from proxdsl.runtime import stores
from proxdsl.runtime.backends import Backend
from proxdsl.runtime.calls.arrays import Array
from proxdsl.runtime.generated import Generated
from proxdsl.runtime.host import NUMPY
from proxdsl.runtime.stores import Recording, Store

_WORTH_GIVING_UP = 6 << 20  # bytes; a smaller array is copied in less time than recording anew takes
_FLOATS, _PLAIN = (float, np.floating), (np.ndarray, int)


class Workspace:
    """The values that it makes keep their address, and are another workspace's once this one is gone.

    With a `key`, it takes over the store of an earlier workspace with that key, which must imply the `sizes`.
    """

    def __init__(
        self,
        generated: Generated,
        backend: Backend,
        dtype: np.dtype,
        sizes: Mapping[str, int],
        key: Hashable | None = None,
        parent: Workspace | None = None,
    ) -> None:
        self.generated, self.backend, self.dtype, self._parent = generated, backend, dtype, parent
        xp = backend.xp
        self.real = partial(xp.asarray, dtype=dtype)  # a method here would tie the arrays up in a cycle
        self._store = store = stores.take(key) or Store(key, {**sizes, **({} if parent else self._helpers())})
        self.values: dict[str, Any] = {**(parent.values if parent else {}), **store.constants, **store.arrays}
        self.spare = store.spare
        if key is not None:
            weakref.finalize(self, stores.hand_in, store).atexit = False

    def _helpers(self) -> dict[str, Any]:
        xp, eps = self.backend.xp, self.real(np.finfo(self.dtype).eps)
        like, wide = xp.zeros((), self.dtype), xp.zeros((), np.float64)
        return {"xp": NUMPY if xp is np else xp, "real": self.real, "like": like, "wide": wide, "eps": eps}

    def fork(self, purpose: str, **sizes: int) -> Workspace:
        """A workspace that reads this one's values, and never writes to them."""
        key = None if self._store.key is None else (self._store.identity, purpose, *sizes.items())
        return Workspace(self.generated, self.backend, self.dtype, sizes, key, self)

    def teammate(self, **sizes: int) -> Workspace:
        """A fork that never runs at the same time as this one, and so can share its temporaries."""
        other = self.fork("teammate", **sizes)
        other.spare = other._store.spare = self.spare
        other._store.within_calls = self._store.within_calls
        return other

    def __getitem__(self, name: str) -> Any:
        return self.values[name]

    def allocate(self, shape: Sequence[int], dtype: np.dtype | None = None) -> Array:
        block = self.backend.empty(math.prod(shape), dtype or self.dtype)
        self._store.allocated += block.nbytes
        return block.reshape(shape)

    def own(self, name: str, shape: tuple[int, ...], dtype: np.dtype | None = None) -> Array:
        arrays = self._store.arrays
        if name not in arrays:
            arrays[name] = self.allocate(shape, dtype)
        array = self.values[name] = arrays[name]
        return array

    def give(self, name: str, array: Array) -> None:
        """Sets an array that is only read. It is copied only where that keeps the recordings valid."""
        if self._store.key is None and array.flags.c_contiguous:
            self.values[name] = array
        else:
            self[name] = array

    def _suits(self, array: np.ndarray) -> bool:
        return self.backend.xp is np and array.dtype == self.dtype and array.flags.aligned

    def give_up(self, array: Array) -> bool:
        """Makes this the caller's, if it is all of one of its own arrays, and too large to copy lightly."""
        store = self._store
        if self.backend.recycles and array.nbytes >= _WORTH_GIVING_UP and array.flags.c_contiguous:
            for name, owned in store.arrays.items():
                if owned.size == array.size and np.may_share_memory(owned, array):
                    del store.arrays[name], self.values[name]
                    store.allocated -= array.nbytes
                    store.recordings.clear()
                    return True
        return False

    def __setitem__(self, name: str, value: Any) -> None:
        if isinstance(value, _FLOATS) and name in self._store.arrays:
            self._store.arrays[name].fill(value)
            return
        if isinstance(value, float | int):
            value = self.dtype.type(value)
        elif isinstance(value, np.ndarray):
            value = self.backend.xp.asarray(value)
        if not isinstance(value, (np.generic, self.backend.xp.ndarray)):
            self.values[name] = value
        elif self.backend.fuses:
            self.backend.assign(
                self.own(name, value.shape, value.dtype if value.dtype.kind == "i" else None), value
            )
        else:
            self.values[name] = value if value.dtype.kind == "i" else self.real(value)

    @np.errstate(all="ignore")  # both branches of a `where` are computed
    def evaluate(self, program: str, **given: Any) -> dict[str, Any]:
        """The results of an array program, which are not stored."""
        if program not in self.generated.programs:
            return {}
        return self.generated.call(program, self.values | given if given else self.values)

    def run(self, program: str, count: int = 1) -> Sequence[str]:
        """Runs a program `count` times, stores its results, and gives their names."""
        if program in self.generated.fused:
            recording = self._recording(program)
            recording.tape.run(count)
            return recording.outputs
        return self._run_on_arrays(program, count)

    @np.errstate(all="ignore")
    def _run_on_arrays(self, program: str, count: int) -> Sequence[str]:
        results: dict[str, Any] = {}
        for _ in range(count if program in self.generated.programs else 0):
            results = self.generated.call(program, self.values)
            for name, value in results.items():
                # What is set up from the data alone never changes, so it need not be copied.
                is_fixed = program == "setup" and isinstance(value, np.ndarray) and value.ndim
                (self.give if is_fixed and self._suits(value) else self.__setitem__)(name, value)
        return list(results)

    def read(self, program: str) -> Mapping[str, Any]:
        """A mapping that holds a program's results. Those of an array program may be views of what it reads."""
        if program not in self.generated.fused:
            return self.evaluate(program)
        self.run(program)
        return self.values

    def _recording(self, program: str) -> Recording:
        """Recorded again whenever something that it reads has been replaced."""
        arguments, recordings = self.generated.arguments[program](self.values), self._store.recordings
        recording = recordings.get(program)
        if recording and not any(map(operator.is_not, recording.arguments, arguments)):
            return recording
        arguments = list(arguments)
        recordings.pop(program, None)  # so that an interruption leaves none half done
        if not (recording and self.backend.recycles and recording.rebind(arguments)):
            tape = self.backend.tape(self._store.within_calls)
            outputs = self.generated.programs[program](Recorder(self, tape), *arguments)
            operators = {k: id(value) for k, value in enumerate(arguments) if not isinstance(value, _PLAIN)}
            recording = Recording(tape, arguments, outputs, operators)
        recordings[program] = recording
        return recording


class Recorder:
    """The `run` that a fused program is handed."""

    def __init__(self, workspace: Workspace, tape: Any) -> None:
        self._workspace, self._tape = workspace, tape
        self._lent: dict[int, Array] = {}
        self.call, self.zero, self.copy = tape.call, tape.zero, tape.copy
        self.launch = partial(workspace.backend.launch, tape)

    def output(self, name: str, *shape: int) -> Array:
        return self._workspace.own(name, shape)

    def empty(self, *shape: int) -> Array:
        spare, room = self._workspace.spare, math.prod(shape)
        fitting = [k for k, block in enumerate(spare) if room <= block.size <= 8 * room]
        # The last one released is the likeliest to be in the cache.
        block = (
            spare.pop(min(reversed(fitting), key=lambda k: spare[k].size))
            if fitting
            else self._workspace.allocate((room,))
        )
        array = block[:room].reshape(shape)
        self._lent[id(array)] = block
        return array

    def rows(self, *shape: int) -> Any:
        return self._tape.rows(shape, self._workspace.dtype)

    def release(self, *arrays: Array) -> None:
        self._workspace.spare += [self._lent.pop(id(array)) for array in arrays]
