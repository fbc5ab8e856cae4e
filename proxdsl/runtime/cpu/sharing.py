"""Decides how threads share a loop, and where its totals are gathered. Results do not depend on their number."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from proxdsl.runtime.alignment import CACHE_LINE
from proxdsl.runtime.cpu import driver, machine
from proxdsl.runtime.cpu.housekeeping import COLLECT
from proxdsl.runtime.cpu.kernels import PLANES, Kernel
from proxdsl.runtime.cpu.launch import Launch, Use, Way
from proxdsl.runtime.cpu.staging import lanes
from proxdsl.runtime.cpu.temporaries import Temporary

_CHUNK_WORK = 4096  # elements; a smaller chunk takes less time than handing it to another thread
_MANY_DIRECTIONS, _SHORT_LINE = 8, 8192
# Vectors in a row, up to which joining it to the next saves more than the masks cost. A partial one is dear.
_WIDEST_WHOLE, _WIDEST_RAGGED = 8, 28


def _chunks_for(work: int) -> int:
    return min(driver.MOST_CHUNKS, 1 << max(int(work // _CHUNK_WORK).bit_length() - 1, 0))


@dataclass
class Job:
    """What `Tape.launch` was asked for. `address` keeps an array alive."""

    source: machine.Source
    extent: int
    work: int
    integers: Sequence[int]
    arrays: Sequence[np.ndarray | Temporary]
    totals: Sequence[np.ndarray]
    shape: Sequence[int]
    split: int
    threads: int
    address: Callable[[np.ndarray], int]

    def launches(self) -> list[Launch]:
        kernel = self.source if isinstance(self.source, Kernel) else None
        if kernel and kernel.takes_directions:
            launches = self._by_directions()
        else:
            is_single = kernel and kernel.directional and self.integers[0] == 1
            launches = [
                self._launch([1], machine.KNOWN_ONE) if is_single else self._launch(self.integers[:1])
            ]
        if kernel and kernel.footprints:
            self._by_rows(kernel, *launches)
        elif self.totals:
            self._total_by_chunks(launches)
        return launches

    def _launch(self, directions: Sequence[int], kinds: str = "") -> Launch:
        """With these in place of the first integer. One direction is faster with no loop over them."""
        memory = [a if isinstance(a, Temporary) else self.address(a) for a in self.arrays]
        kinds = (kinds or machine.kinds(directions, ())) + machine.kinds(self.integers[1:], self.arrays)
        arguments = [*directions, *self.integers[1:], *memory]
        return Launch(
            self.source, kinds, self.extent, self._chunks(self.split, self.extent), arguments, self.arrays
        )

    def _chunks(self, axis: int, extent: int) -> int:
        """Where outer loops come back to the range many times, its pieces must be long enough to prefetch."""
        most = min(int(extent), _chunks_for(self.work))
        if self.totals or not self.shape:  # a total's rounding depends on the chunks
            return most
        return min(most, max(_chunks_for(math.prod(self.shape[axis:])), self.threads))

    def _by_directions(self) -> list[Launch]:
        """Each thread takes whole tangents of a short line, as it does in products and solves.

        The last direction comes after the others, since it overwrites the iterate that they read.
        """
        count, length = self.integers[0], math.prod(self.shape)
        if count == 1:
            return [self._launch([1, 0, 1], machine.KNOWN_ONE + machine.KNOWN_ZERO + machine.KNOWN_ONE)]
        if count < _MANY_DIRECTIONS or (length > _SHORT_LINE and self.extent > 1):
            return [self._launch([count, 0, count])]
        others = self._launch([0, 0, self.extent], machine.KNOWN_ZERO + 2 * machine.INTEGER)
        others.extent, others.chunks = count - 1, min(count - 1, _chunks_for(count * length))
        return [others, replace(self, work=length)._launch([count, count - 1, count])]

    def _by_rows(self, kernel: Kernel, launch: Launch) -> None:
        skipped = len(self.integers)
        for axis, footprints in kernel.footprints.items():
            extent = self.shape[axis] if axis == PLANES else self.extent
            each = zip(launch.arguments[skipped:], self.arrays, footprints[skipped:], strict=False)
            uses = [
                Use(at, a.shape[axis:], reach)
                for at, a, reach in each
                if reach and a.ndim >= -axis and a.size
            ]
            launch.ways[axis] = Way(extent, self._chunks(axis, extent), uses)
        for total in self.totals:  # one for each row, so that the rows may be done in any order
            partials = np.zeros((math.prod(way.extent for way in launch.ways.values()), total.size))
            launch.kinds += partials.dtype.char
            launch.arguments.append(self.address(partials))
            self._collect(launch, total, partials, 0)
        if kernel.borders and launch.uses and self._pays_to_join(launch.uses[0].layout[-1]):
            launch.borders = kernel.borders
            for temporary in launch.temporaries:
                temporary.is_packed = True
        launch.kinds += launch.kinds_after_arguments()

    def _pays_to_join(self, width: int) -> bool:
        whole, rest = divmod(width, lanes(self.arrays[0].dtype))
        has_masked_loads = "avx2" in machine.features()
        return has_masked_loads and whole <= (_WIDEST_RAGGED if rest else _WIDEST_WHOLE)

    def _total_by_chunks(self, launches: Sequence[Launch]) -> None:
        *starts, end = itertools.accumulate([total.size for total in self.totals], initial=0)
        *tops, rows = itertools.accumulate([launch.chunks for launch in launches], initial=0)
        partials = np.zeros((rows, end + 2 * CACHE_LINE // 8))  # threads must not share a cache line
        for launch, top in zip(launches, tops, strict=True):
            launch.kinds += machine.TOTAL + machine.kinds((), self.totals)
            launch.arguments += [8 * start for start in starts]
            launch.partials = partials[top:]
        for total, start in zip(self.totals, starts, strict=True):
            self._collect(launches[-1], total, partials, start)

    def _collect(self, launch: Launch, total: np.ndarray, partials: np.ndarray, column: int) -> None:
        arguments = [*partials.shape, self.address(total), self.address(partials) + 8 * column]
        kinds = machine.kinds(partials.shape, (total, partials))
        launch.collections.append(Launch(COLLECT, kinds, total.size, 1, arguments))
