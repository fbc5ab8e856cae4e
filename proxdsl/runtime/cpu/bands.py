"""Tiling across passes and iterations: stencils follow each other down an image while it is in the cache.

Each thread takes a band of rows. Every pass trails the one before by as many rows as either reaches, and
keeps that much further from the band's ends. A second launch then fills in the seams between the bands.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from proxdsl.runtime.cpu import driver, machine
from proxdsl.runtime.cpu.launch import Launch
from proxdsl.runtime.cpu.staging import Function, Pointer, Routine, Value

_STRIDE_BYTES = 256 << 10  # of the rows that a pass does in one go, which the next finds in the core's cache
_WINDOW_BYTES = 8 << 20  # of all the rows under way in a band, which must fit the shared cache
_MOST_ROUNDS = 10
_CODE, _LENGTH, _LAG, _HEADER = range(4)  # a record of the plan; the pass's arguments follow


def _run_rows(f: Function, record: Pointer, first: Value, last: Value) -> None:
    with f.when(first < last):
        f.invoke(record[_CODE], (record + _HEADER).address, first, last, f.scratch)


def _bands(f: Function, rows: Value, count: Value, stride: Value, length: Value, plan: Pointer) -> None:
    for band in f.range(f.first, f.last):
        top, bottom = rows * band // count, rows * (band + 1) // count
        for front in f.range(top, bottom, stride):
            for record in f.records(plan, length):
                lag = record[_LAG]
                _run_rows(
                    f, record, (front - lag).at_least(top + lag), (front + stride).at_most(bottom) - lag
                )


def _seams(f: Function, rows: Value, count: Value, stride: Value, length: Value, plan: Pointer) -> None:
    for band in f.range(f.first, f.last):
        top, above = rows * band // count, band.equals(0).choose(rows, rows * band // count)
        for record in f.records(plan, length):
            _run_rows(f, record, above - record[_LAG], above)
            _run_rows(f, record, top, top + record[_LAG])


_BANDS, _SEAMS = Routine(_bands), Routine(_seams)


class Group:
    """Consecutive launches over the same rows."""

    def __init__(self, launches: Sequence[Launch], threads: int) -> None:
        self.launches = launches
        self._rows, self._threads = launches[0].extent, min(threads, launches[0].chunks)
        self._reaches = [launch.reach or 0 for launch in launches]
        sizes = {array.ctypes.data: array.nbytes for launch in launches for array in launch.arrays}
        self._row_bytes = sum(sizes.values()) // self._rows + 1

    def _lags(self, rounds: int) -> list[int]:
        return list(itertools.accumulate(map(max, itertools.pairwise(self._reaches * rounds)), initial=0))

    def _fits(self, rounds: int) -> bool:
        """Neighbouring seams must not meet."""
        depth = self._lags(rounds)[-1] + max(self._reaches)
        return 2 * depth <= self._rows // self._threads and (
            rounds == 1 or depth * self._row_bytes <= _WINDOW_BYTES
        )

    def most_rounds(self) -> int:
        """How many times over the launches can follow each other in one sweep."""
        return next(filter(self._fits, range(_MOST_ROUNDS, 1, -1)), 1)

    def tiled(self, rounds: int = 1) -> Sequence[Launch]:
        """Launches with the effect of these, `rounds` times over."""
        if len(self.launches) == 1 or self._row_bytes * self._rows < _STRIDE_BYTES or not self._fits(rounds):
            return [*self.launches] * rounds
        codes = machine.addresses((launch.source, launch.kinds) for launch in self.launches)
        lags, words = self._lags(rounds), list[int]()
        for (code, launch), lag in zip([*zip(codes, self.launches, strict=True)] * rounds, lags, strict=True):
            words += (code, _HEADER + len(launch.arguments), lag, *launch.arguments)
        # Where seams are cheap, spare bands let a thread take over from one that is held up.
        each = min(max(self._rows // (self._threads * 16 * (lags[-1] + max(self._reaches) + 1)), 1), 4)
        count = min(self._threads * each, driver.MOST_CHUNKS) if self._threads > 1 else 1
        plan = np.array(words, np.int64)
        integers = [self._rows, count, max(_STRIDE_BYTES // self._row_bytes, 2), len(words)]
        kinds, arguments = machine.kinds(integers, [plan]), [*integers, plan.ctypes.data]
        routines = (_BANDS, _SEAMS) if lags[-1] else (_BANDS,)
        return [Launch(routine, kinds, count, count, arguments, [plan]) for routine in routines]


def groups(launches: Iterable[Launch], threads: int) -> Iterator[Group]:
    """The longest runs that can be tiled together. Any other launch is a group of one."""
    run: list[Launch] = []
    layouts: dict[int, tuple[int, ...]] = {}  # a temporary's memory may come back with other rows
    for launch in launches:
        own = {array.ctypes.data: array.shape[-2:] for array in launch.arrays if launch.reach is not None}
        agrees = all(layouts.get(address, shape) == shape for address, shape in own.items())
        if run and not (
            agrees and launch.extent == run[0].extent and None not in (launch.reach, run[0].reach)
        ):
            yield Group(run, threads)
            run, layouts = [], {}
        run.append(launch)
        layouts |= own
    if run:
        yield Group(run, threads)
