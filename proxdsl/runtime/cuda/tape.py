"""Recording launches and calls once, and replaying them on the GPU many times."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from proxdsl.runtime.calls.arrays import Array
from proxdsl.runtime.cuda.folds import folds
from proxdsl.runtime.cuda.geometry import geometry
from proxdsl.runtime.cuda.graphs import Graph, Step, can_capture
from proxdsl.runtime.cuda.kernels import Kernel

NARROW_ENTRIES = 2**30  # below this an index fits in 32 bits, with room for a stride past the end
_LARGEST_CAPTURED_CALL = (
    2**21
)  # entries; a graph keeps a call's temporaries, and a larger call hides its launches


class Tape:
    """A sequence of steps on C-contiguous arrays, which it keeps alive. They run on CuPy's current stream."""

    def __init__(self, cupy: Any) -> None:
        self._cupy = cupy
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
        shares = [self._cupy.empty((total.size, threads), np.float64) for total in totals]
        largest = max(math.prod(shape), *map(abs, integers), *(array.size for array in (*arrays, *shares)))
        whole = np.int32 if largest < NARROW_ENTRIES else np.int64
        arguments = (*map(whole, integers), *arrays, *shares)
        self._record(partial(kernel.specialised(self._cupy, real, whole), grid, block, arguments))
        for share, total in zip(shares, totals, strict=True):
            for fold in folds(self._cupy, share, total):
                self._record(fold)

    def call(self, function: Callable[..., Any], out: Array, *args: Any, **keywords: Any) -> None:
        """Record out[...] = function(*args, **keywords)."""

        def step() -> None:
            out[...] = function(*args, **keywords)

        if out.size:
            self._record(step, out.size <= _LARGEST_CAPTURED_CALL and can_capture(self._cupy, function))

    def zero(self, array: Array) -> None:
        if array.size:
            self._record(partial(array.fill, 0))

    def copy(self, out: Array, source: Array) -> None:
        if out.size:
            self._record(partial(self._cupy.copyto, out, source))

    def run(self, count: int = 1) -> None:
        """Replay everything `count` times, without waiting for the GPU. A tape that repeats becomes graphs."""
        if count > 1 and self._replay is None:
            self._replay, count = self._run_and_capture(), count - 1
        steps = self._replay or [step for step, _ in self._steps]
        for _ in range(count):
            for step in steps:
                step()

    def _record(self, step: Step, capturable: bool = True) -> None:
        self._steps.append((step, capturable))
        self._replay = None

    def _run_and_capture(self) -> list[Step]:
        """Each run of steps that can be captured as one graph, with the other steps between them."""
        replay: list[Step] = []
        for capturable, group in itertools.groupby(self._steps, lambda entry: entry[1]):
            steps = [step for step, _ in group]
            if capturable and len(steps) > 1:
                replay.append(Graph(self._cupy, steps))
                continue
            for step in steps:
                step()
            replay += steps
        return replay


def _precision(arrays: Sequence[Array]) -> np.dtype:
    """A kernel sees bare pointers, so it would silently misread any other layout or type."""
    reals = {array.dtype for array in arrays} - {np.dtype(np.int64)}
    if len(reals) != 1 or not all(array.flags.c_contiguous for array in arrays):
        raise ValueError("A kernel takes only C-contiguous arrays of one precision, and tables of int64.")
    return reals.pop()
