"""One run of a piece of machine code over a range, as a row of the driver's table.

The code is given these words, in order. A kernel takes the first three parts, and its entry reads the others.

    Part        Words                                   If it           Kinds
    arguments   integers, arrays, totals                                see `machine`
    row starts  a table for each temporary              has any         int64 each
    limits      low and high, along the other axis      has two ways    INTEGER each
    axis        the one that its chunks lie along       has two ways
    stops       a table of where each run of rows ends  joins rows      JOINED
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from proxdsl.runtime.alignment import address_of
from proxdsl.runtime.cpu import machine
from proxdsl.runtime.cpu.kernels import PLANES, ROWS, Footprint
from proxdsl.runtime.cpu.temporaries import Temporary

Memory = int | Temporary  # an address, or what will have one


class Use(NamedTuple):
    memory: Memory
    layout: tuple[int, ...]  # the array's shape, from the axis of the footprint on
    footprint: Footprint


class Way(NamedTuple):
    """How a kernel goes along one axis; see Kernel.reaching."""

    extent: int
    chunks: int
    uses: Sequence[Use]


@dataclass
class Launch:
    source: machine.Source
    kinds: str
    extent: int
    chunks: int
    arguments: list[int | Temporary]
    arrays: Sequence[np.ndarray | Temporary] = ()
    ways: dict[int, Way] = field(default_factory=dict)  # by axis, if it goes row by row
    axis: int = ROWS
    borders: tuple[int, int] | None = None  # if it joins rows
    partials: np.ndarray | None = None  # one row of partial sums for each chunk
    # They add up its totals, at any time before those are used.
    collections: list[Launch] = field(default_factory=list)
    _stops: np.ndarray | None = None

    @property
    def uses(self) -> Sequence[Use]:
        return self.ways[self.axis].uses if self.ways else ()

    @property
    def temporaries(self) -> list[Temporary]:
        return [argument for argument in self.arguments if isinstance(argument, Temporary)]

    @property
    def other_way(self) -> Way | None:
        return self.ways.get(ROWS + PLANES - self.axis)

    @property
    def limits_at(self) -> int:
        """Where the limits are among the words."""
        return len(self.arguments) + len(self.temporaries)

    def turned(self) -> Launch:
        other = replace(self)
        other.go_along(ROWS + PLANES - self.axis)
        return other

    def go_along(self, axis: int) -> None:
        self.axis, (self.extent, self.chunks, _) = axis, self.ways[axis]

    def kinds_after_arguments(self) -> str:
        starts = np.dtype(np.int64).char * len(self.temporaries)
        return starts + 2 * machine.INTEGER * bool(self.other_way) + machine.JOINED * bool(self.borders)

    def words(self) -> list[int]:
        words = [a.address if isinstance(a, Temporary) else a for a in self.arguments]
        words += [temporary.layout.address for temporary in self.temporaries]
        words += [0, self.other_way.extent, self.axis] if self.other_way else []
        return [*words, address_of(self._ends_of_runs(*self.borders))] if self.borders else words

    def _ends_of_runs(self, top: int, bottom: int) -> np.ndarray:
        """For each row, the next that cannot be joined to it: at a border, or where a temporary's rows go round."""
        height, _, uses = self.ways[ROWS]
        cuts = {*range(1, top + 1), *range(height - bottom, height + 1)}
        for memory, _, (_, low, high) in uses:
            if isinstance(memory, Temporary):
                cuts.update(row - offset for row in memory.layout.jumps for offset in range(low, high + 1))
        ends = np.array(sorted(cuts), np.int64)
        if self._stops is None:  # tables that were made earlier keep its address
            self._stops = np.empty(height, np.int64)
        self._stops[:] = ends[ends.searchsorted(np.arange(height), side="right")]
        return self._stops
