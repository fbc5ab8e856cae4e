"""Recording launches and calls once, and replaying them on the GPU many times."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any

import numpy as np

from proxdsl.runtime import calls
from proxdsl.runtime.calls.arrays import Array
from proxdsl.runtime.cuda import transforms
from proxdsl.runtime.cuda.folds import folds
from proxdsl.runtime.cuda.geometry import geometry
from proxdsl.runtime.cuda.graphs import Graph, Step
from proxdsl.runtime.cuda.kernels import Kernel

NARROW_ENTRIES = 2**30  # below this an index fits in 32 bits, with room for a stride past the end


class Tape:
    """A sequence of steps on C-contiguous arrays, which it keeps alive. They run on CuPy's current stream."""

    def __init__(self, cupy: Any, shared: dict[Any, Any] | None = None) -> None:
        """Tapes that never run at once may have the same `shared`, which holds their temporaries and plans."""
        self.cupy, self._shared = cupy, {} if shared is None else shared
        self._steps: list[tuple[Step, bool]] = []  # each with whether a graph can hold it
        self._replay: list[Step] | None = None

    def launch(
        self,
        kernel: Kernel,
        shape: tuple[int, ...],
        integers: Sequence[int],
        arrays: Sequence[Array],
        totals: Sequence[Array] = (),
    ) -> None:
        """Record a kernel whose loops have this shape. Each total is overwritten with its sum."""
        if not math.prod(shape):
            for total in totals:
                self.zero(total)
            return
        real = _precision([*arrays, *totals])
        grid, block = geometry(shape, kernel.summed, bool(totals))
        threads = math.prod(grid) * math.prod(block)
        shares = [self.cupy.empty((total.size, threads), np.float64) for total in totals]
        largest = max(math.prod(shape), *map(abs, integers), *(array.size for array in (*arrays, *shares)))
        whole = np.int32 if largest < NARROW_ENTRIES else np.int64
        arguments = (*map(whole, integers), *arrays, *shares)
        self.record(partial(kernel.specialised(self.cupy, real, whole), grid, block, arguments))
        for share, total in zip(shares, totals, strict=True):
            for fold in folds(self.cupy, share, total):
                self.record(fold)

    def call(self, function: Callable[..., Any], out: Array, *args: Any, **keywords: Any) -> None:
        """Record out[...] = function(*args, **keywords)."""

        def step() -> None:
            out[...] = function(*args, **keywords)

        if function is calls.reshape and args[0].flags.c_contiguous:
            self.copy(out, function(*args, **keywords))
        elif out.size and not transforms.record(self, function, out, *args, **keywords):
            self.record(step, capturable=False)  # CuPy refuses to capture cuBLAS, cuSPARSE and cuSOLVER

    def shared(self, key: Hashable, make: Callable[[], Any]) -> Any:
        if key not in self._shared:
            self._shared[key] = make()
        return self._shared[key]

    def temporary(self, role: str, shape: tuple[int, ...], dtype: np.dtype) -> Array:
        """An array for use within one call."""
        size = math.prod(shape)
        return self.shared((role, size, dtype), partial(self.cupy.empty, size, dtype)).reshape(shape)

    def zero(self, array: Array) -> None:
        if array.size:
            self.record(partial(array.fill, 0))

    def copy(self, out: Array, source: Array) -> None:
        if out.size:
            self.record(partial(self.cupy.copyto, out, source))

    def run(self, count: int = 1) -> None:
        """Replay everything `count` times, without waiting for the GPU. A tape that repeats becomes graphs."""
        if count > 1 and self._replay is None:
            self._replay, count = self._run_and_capture(), count - 1
        steps = self._replay or [step for step, _ in self._steps]
        for _ in range(count):
            for step in steps:
                step()

    def record(self, step: Step, capturable: bool = True) -> None:
        self._steps.append((step, capturable))
        self._replay = None

    def _run_and_capture(self) -> list[Step]:
        """Each run of steps that can be captured as one graph, with the other steps between them."""
        replay: list[Step] = []
        for capturable, group in itertools.groupby(self._steps, lambda entry: entry[1]):
            steps = [step for step, _ in group]
            for step in steps:  # which also compiles their kernels
                step()
            replay += [Graph(self.cupy, steps)] if capturable and len(steps) > 1 else steps
        return replay


def _precision(arrays: Sequence[Array]) -> np.dtype:
    """A kernel sees bare pointers, so it would silently misread any other layout or type."""
    reals = {array.dtype for array in arrays} - {np.dtype(np.int64)}
    if len(reals) != 1 or not all(array.flags.c_contiguous for array in arrays):
        raise ValueError("A kernel takes only C-contiguous arrays of one precision, and tables of int64.")
    return reals.pop()
