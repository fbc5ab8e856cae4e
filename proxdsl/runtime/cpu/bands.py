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
_MOST_ROUNDS = 12
_CODE, _LENGTH, _LAG, _HEADER = range(4)  # a record of the plan; the pass's arguments follow


def _run_rows(f: Function, record: Pointer, first: Value, last: Value) -> None:
    with f.when(first < last):
        f.invoke(record[_CODE], (record + _HEADER).address, first, last, f.scratch)


def _bands(f: Function, rows: Value, count: Value, stride: Value, plan: Pointer) -> None:
    for band in f.range(f.first, f.last):
        top, bottom = rows * band // count, rows * (band + 1) // count
        for front in f.range(top, bottom, stride):
            for record in f.records(plan + 1, plan[0]):
                lag = record[_LAG]
                _run_rows(
                    f, record, (front - lag).at_least(top + lag), (front + stride).at_most(bottom) - lag
                )


def _seams(f: Function, rows: Value, count: Value, stride: Value, plan: Pointer) -> None:
    for band in f.range(f.first, f.last):
        top, above = rows * band // count, band.equals(0).choose(rows, rows * band // count)
        for record in f.records(plan + 1, plan[0]):
            _run_rows(f, record, above - record[_LAG], above)
            _run_rows(f, record, top, top + record[_LAG])


_BANDS, _SEAMS = Routine(_bands), Routine(_seams)


class Sweep:
    """Consecutive launches over the same rows, tiled if that pays. It can hold them several times over."""

    def __init__(self, launches: Sequence[Launch], threads: int, most_rounds: int) -> None:
        self.launches, self.most_rounds, self._plan = launches, 1, np.zeros(1, np.int64)
        if len(launches) == 1:
            return
        rows, threads = launches[0].extent, min(threads, launches[0].chunks)
        sizes = {address: array.nbytes for launch in launches for address, array in _arrays(launch)}
        row_bytes = sum(sizes.values()) // rows + 1
        reaches = [launch.reach or 0 for launch in launches]
        lags = list(itertools.accumulate(map(max, itertools.pairwise(reaches * most_rounds)), initial=0))
        depths = [lag + max(reaches) for lag in lags[len(launches) - 1 :: len(launches)]]  # after each round
        depths = [depth for depth in depths if 2 * depth <= rows // threads]  # seams must not meet
        depths[1:] = [depth for depth in depths[1:] if depth * row_bytes <= _WINDOW_BYTES]
        if not depths or rows * row_bytes < _STRIDE_BYTES:
            return
        self.most_rounds = len(depths)
        self._plan = _planned([*launches] * len(depths), lags)
        # Where seams are cheap, spare bands let a thread take over from one that is held up.
        each = min(max(rows // (threads * 16 * (depths[-1] + 1)), 1), 4) if threads > 1 else 1
        count = min(threads * each, driver.MOST_CHUNKS)
        arguments = [rows, count, max(_STRIDE_BYTES // row_bytes, 2), self._plan.ctypes.data]
        kinds = machine.kinds(arguments[:-1], [self._plan])
        self.launches = [Launch(routine, kinds, count, count, arguments) for routine in (_BANDS, _SEAMS)]

    def set_rounds(self, rounds: int) -> None:
        self._plan[0] = (len(self._plan) - 1) // self.most_rounds * rounds


def _planned(launches: Sequence[Launch], lags: Sequence[int]) -> np.ndarray:
    """The length of the records that are to run, and the records."""
    codes, words = machine.addresses((launch.source, launch.kinds) for launch in launches), list[int]()
    for code, launch, lag in zip(codes, launches, lags, strict=False):
        words += (code, _HEADER + len(launch.arguments), lag, *launch.arguments)
    return np.array([len(words), *words], np.int64)


def _arrays(launch: Launch) -> Iterator[tuple[int, np.ndarray]]:
    """With their addresses, for a launch without totals."""
    return zip(reversed(launch.arguments), reversed(launch.arrays), strict=False)


def sweeps(launches: Iterable[Launch], threads: int, repeats: bool) -> list[Sweep]:
    """The longest runs that can be tiled together. `repeats` says that nothing comes between their rounds."""
    runs: list[list[Launch]] = []
    layouts: dict[int, tuple[int, ...]] = {}  # a temporary's memory may come back with other rows
    for launch in launches:
        own = (
            {} if launch.reach is None else {address: array.shape[-2:] for address, array in _arrays(launch)}
        )
        agrees = all(layouts.get(address, shape) == shape for address, shape in own.items())
        if not (own and layouts and agrees and launch.extent == runs[-1][0].extent):
            runs.append([])
            layouts = {}
        runs[-1].append(launch)
        layouts |= own
    return [Sweep(run, threads, _MOST_ROUNDS if repeats and len(runs) == 1 else 1) for run in runs]
