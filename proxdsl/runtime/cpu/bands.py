"""Tiling across passes and iterations: stencils follow each other down an image while it is in the cache.

Each thread takes a band of rows. Every pass trails those that it depends on by as many rows as they reach, and
keeps that much further from the band's ends. A second launch then fills in the seams between the bands.
Rows are counted in the tallest array, so a row of a pass over a coarser grid stands for several: its scale.
In a volume, planes may take the place of rows.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from proxdsl.runtime.cpu import driver, machine, plans
from proxdsl.runtime.cpu.kernels import LAST_ROWS, PLANES, ROWS
from proxdsl.runtime.cpu.launch import Launch, Memory
from proxdsl.runtime.cpu.temporaries import Temporary

_STRIDE_BYTES = 256 << 10  # of the rows that a pass does in one go, which the next finds in the core's cache
_WINDOW_BYTES = 8 << 20  # of all the rows under way in a band, which must fit the shared cache
_BAND_BYTES = 32 << 10  # the least that is worth a thread
_REACHES = 3  # in a stride, since a filter starts each by reading its whole reach anew
_MOST_ROUNDS = 12
_TEMPORARY_DEPTHS = (
    6  # a band keeps three depths of a temporary, and these may take half as much as the window
)
# Where one row of all the arrays is larger than this, a stride is cut into blocks along the other axis.
_LARGEST_ROW = _BLOCK_BYTES = 1 << 20
_DEEPEST_BLOCKS = 10  # rows. A stride is then twice the depth, as the rows behind it have left the cache
_ROWS_PER_PLANE = 3  # up to this ratio of their counts, planes are the better way through a volume
_MOST_BANDS = 2  # for each thread; each has its own rows of the temporaries
# Seams must not meet. They pass rows between cores, so deep ones pay only if they save whole sweeps.
_TIGHT, _ROOMY = 2, 8


class _Touched(NamedTuple):
    """The rows of an array that passes use, as distances from a band's front or end."""

    layout: tuple[int, ...]
    behind: int  # lag and upward reach
    ahead: int  # lag and downward reach
    lead: int  # the least by which they stay behind the front

    def joined(self, other: _Touched) -> _Touched:
        behind, ahead = max(self.behind, other.behind), max(self.ahead, other.ahead)
        return _Touched(self.layout, behind, ahead, min(self.lead, other.lead))


class Sweep:
    """Consecutive launches, tiled if that pays. It can hold them several times over."""

    def __init__(self, launch: Launch, rows: int, threads: int) -> None:
        self._rows, self._end, self._threads, self._axis = rows, rows, threads, launch.axis
        self._passes: list[tuple[Launch, int, int]] = []  # with their lags and scales
        self._touched: dict[Memory, _Touched] = {}
        self._bytes: dict[int, int] = {}
        self._collections: list[Launch] = []
        self._depth, self._reach, self._is_open, self.most_rounds = 0, 0, True, 1
        self._plan = np.zeros((1, 1), np.int64)
        self._crosswise: Sweep | None = None
        if not self.add(launch):
            self._passes, self._collections, self._is_open = [(launch, 0, 1)], launch.collections, False

    def add(self, launch: Launch, depths: int = _ROOMY) -> bool:
        """Appends a pass if it can follow the others, and a band still has room for so many `depths`."""
        totals = {collection.arguments[-2] for collection in self._collections}
        if not (self._is_open and launch.uses and totals.isdisjoint(launch.arguments)):
            return False
        trails = launch.extent == 1 and all(use.footprint == LAST_ROWS for use in launch.uses)
        scale = 0 if trails else round(self._rows / launch.extent)
        end, lag, reaches = self._rows if trails else scale * launch.extent, 0, {}
        for memory, layout, (stride, low, high) in launch.uses:
            unit, before = round(self._rows / layout[0]), self._touched.get(memory)
            # Memory may come back as an array with other rows.
            if not unit or unit * stride != scale or (before and before.layout != layout):
                return False
            up = self._rows - (layout[0] - 1) * unit if trails else -low * unit
            _, up, down = reaches[memory] = layout, max(up, 0), max(high * unit, 0)
            if before and not trails:
                lag = max(lag, before.behind + down, before.ahead + up)
        depth = max(self._depth, lag + max(max(up, down) for _, up, down in reaches.values()))
        if abs(end - self._rows) > self._rows // 10 or depths * depth > min(end, self._end) // self._threads:
            return False
        for memory, (layout, up, down) in reaches.items():
            own = _Touched(layout, lag + up, lag + down, lag - down)
            self._touched[memory] = own.joined(self._touched.get(memory, own))
        self._bytes |= {id(array): array.nbytes for array in launch.arrays}
        self._depth, self._end = depth, min(end, self._end)
        self._reach = max(self._reach, *(high - low for _, _, (_, low, high) in launch.uses))
        self._passes.append((launch, lag, scale))
        self._collections += launch.collections
        return True

    def repeat(self) -> None:
        """Appends as many more rounds of the passes as fit."""
        one_round, depth = [launch for launch, _, _ in self._passes], self._depth
        passing = sum(temporary.nbytes for temporary in self.stages()[0]) // self._rows
        deepest = _WINDOW_BYTES // max(self._row_bytes(), _TEMPORARY_DEPTHS * passing)
        if self._crossed(one_round):
            deepest = _DEEPEST_BLOCKS
        while self._pays() and not self._collections and self.most_rounds < _MOST_ROUNDS:
            if self._depth + depth > deepest or not all(self.add(launch, _TIGHT) for launch in one_round):
                break
            self.most_rounds += 1
        del self._passes[self.most_rounds * len(one_round) :]

    def _crossed(self, launches: Sequence[Launch]) -> Sweep | None:
        """The same passes along the other axis, where even a few rows along this one are too much for the cache."""
        if not (self._pays() and self._row_bytes() > _LARGEST_ROW and all(one.other_way for one in launches)):
            return None
        first, *others = (launch.turned() for launch in launches)
        sweep = Sweep(first, max((use.layout[0] for use in first.uses), default=1), 1)
        fits = all(sweep.add(launch, _TIGHT) for launch in others)
        return sweep if fits and all(scale == 1 for _, _, scale in sweep._passes + self._passes) else None

    def cut_into_blocks(self) -> None:
        self._crosswise = self._crossed([launch for launch, _, _ in self._passes])

    def set_rounds(self, rounds: int) -> None:
        self._plan[:, 0] = (self._plan.shape[1] - 1) // self.most_rounds * rounds

    def stages(self) -> list[list[Temporary]]:
        """The temporaries that are in use together."""
        each = [launch.temporaries for launch, _, _ in self._passes]
        return [list(dict.fromkeys(itertools.chain(*each)))] if self._pays() else each

    def lay_out(self, temporary: Temporary, is_private: bool) -> None:
        """Keeps only the rows under way of a temporary that no other sweep uses, and those near a seam."""
        if not (is_private and self._pays() and (touched := self._touched.get(temporary))):
            return temporary.lay_out()
        unit, count = round(self._rows / touched.layout[0]), self._band_count()
        seams = [min(self._end * band // count // unit, touched.layout[0]) for band in range(count + 1)]
        margin = max(touched.behind, touched.ahead) // unit + 2
        spans = tuple(range(top + margin, bottom - margin) for top, bottom in itertools.pairwise(seams))
        temporary.lay_out(self._axis, spans, (touched.behind - touched.lead + self._stride()) // unit + 2)

    def launches(self) -> list[Launch]:
        if not self._pays():
            return [launch for launch, _, _ in self._passes] + self._collections
        codes = machine.addresses((launch.source, launch.kinds) for launch, _, _ in self._passes)
        given = [launch.words() for launch, _, _ in self._passes[: len(self._passes) // self.most_rounds]]
        other, words = self._crosswise, list[int]()
        for k, (launch, lag, scale) in enumerate(self._passes):
            other_lag = other._passes[k][1] if other else 0
            words += plans.record(codes[k], launch, given[k % len(given)], lag, scale, other_lag)
        self._plan, stride = plans.plan(words, self._band_count()), self._stride()
        share = _BLOCK_BYTES / (stride * self._row_bytes())
        across = (other._end, math.ceil(share * other._rows)) if other else None
        return plans.launches(self._plan, self._end, stride, across) + self._collections

    def _pays(self) -> bool:
        return len(self._passes) > 1 and sum(self._bytes.values()) >= 2 * _BAND_BYTES

    def _row_bytes(self) -> int:
        return sum(self._bytes.values()) // self._rows + 1

    def _stride(self) -> int:
        if self._crosswise:
            return max(2 * self._depth, 2)
        return max(_STRIDE_BYTES // self._row_bytes(), _REACHES * self._reach, 2)

    def _band_count(self) -> int:
        """Where seams are cheap, spare bands let a thread take over from one that is held up."""
        worthwhile = max(
            sum(self._bytes.values()) // _BAND_BYTES, *(one.chunks for one, _, _ in self._passes)
        )
        threads = min(self._threads, worthwhile)
        each = (
            min(max(self._end // (threads * 32 * max(self._depth, 1)), 1), _MOST_BANDS) if threads > 1 else 1
        )
        return min(threads * each, driver.MOST_CHUNKS)


def choose_axis(launches: Sequence[Launch]) -> None:
    """A few rows of each of many planes would be scattered over memory, in pieces too short to prefetch."""
    tiled = [launch for launch in launches if launch.ways]
    if tiled and all(PLANES in launch.ways for launch in tiled):
        planes, rows = (max(launch.ways[axis].extent for launch in tiled) for axis in (PLANES, ROWS))
        for launch in tiled:
            launch.go_along(PLANES if _ROWS_PER_PLANE * planes >= rows else ROWS)


def sweeps(launches: Sequence[Launch], threads: int) -> list[Sweep]:
    """The longest runs that can be tiled together."""
    tallest = max((use.layout[0] for launch in launches for use in launch.uses), default=1)
    found: list[Sweep] = []
    for launch in launches:
        if not (found and found[-1].add(launch)):
            own = max((use.layout[0] for use in launch.uses), default=1)
            found.append(Sweep(launch, own * round(tallest / own), threads))
    return found
