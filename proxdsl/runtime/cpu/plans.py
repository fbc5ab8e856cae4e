"""The native loops of a sweep. They follow a plan, which has a record for each pass; `bands` makes it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from proxdsl.runtime.alignment import address_of
from proxdsl.runtime.cpu import machine
from proxdsl.runtime.cpu.launch import Launch
from proxdsl.runtime.cpu.staging import Function, Pointer, Routine, Value

# The pass's arguments follow. Three fields are of the other axis, and _LIMITS is where its limits stand.
_CODE, _LENGTH, _LAG, _SCALE, _EXTENT, _OTHER_LAG, _OTHER_EXTENT, _LIMITS, _HEADER = range(9)


def record(
    code: int, launch: Launch, words: Sequence[int], lag: int, scale: int, other_lag: int
) -> list[int]:
    """`words` are the launch's own."""
    other = launch.other_way.extent if launch.other_way else 0
    limits = _HEADER + launch.limits_at
    return [code, _HEADER + len(words), lag, scale, launch.extent, other_lag, other, limits, *words]


def plan(records: Sequence[int], bands: int) -> np.ndarray:
    """A copy for each band, which writes the limits into it. It starts with the count of words to follow."""
    return np.tile(np.array([len(records), *records], np.int64), (bands, 1))


def _passes(f: Function, plan: Pointer) -> Iterator[Pointer]:
    return f.records(plan + 1, plan[0])


def _run_rows(f: Function, record: Pointer, top: Value, bottom: Value) -> None:
    scale = record[_SCALE]
    with f.when((top < bottom) & (scale > 0)):
        first, last = (((row + scale - 1) // scale).at_most(record[_EXTENT]) for row in (top, bottom))
        f.invoke(record[_CODE], (record + _HEADER).address, first, last, f.scratch)


def _limit(record: Pointer, low: Value, high: Value) -> None:
    record[record[_LIMITS]], record[record[_LIMITS] + 1] = low, high


def _across(f: Function, plan: Pointer, end: Value, stride: Value) -> Iterator[Pointer]:
    """The passes, limited to one piece of the other axis after another: a band of its own, and then its seam."""
    for front in f.range(0, end, stride):
        for record in _passes(f, plan):
            lag = record[_OTHER_LAG]
            _limit(record, (front - lag).at_least(lag), (front + stride).at_most(end) - lag)
            yield record
    for record in _passes(f, plan):
        lag, extent = record[_OTHER_LAG], record[_OTHER_EXTENT]
        for low, high in ((end - lag, extent), (f.value(0), lag)):
            _limit(record, low, high)
            yield record
        _limit(record, f.value(0), extent)  # as the seams between the bands need them


def _bands(
    f: Function, rows: Value, count: Value, stride: Value, pitch: Value, other_end: Value, other_stride: Value,
    plans: Pointer, *, in_blocks: bool,
) -> None:  # fmt: skip
    for band in f.range(f.first, f.last):
        top, bottom, plan = rows * band // count, rows * (band + 1) // count, plans + band * pitch
        for front in f.range(top, bottom, stride):
            for record in _across(f, plan, other_end, other_stride) if in_blocks else _passes(f, plan):
                lag = record[_LAG]
                _run_rows(
                    f, record, (front - lag).at_least(top + lag), (front + stride).at_most(bottom) - lag
                )


def _seams(f: Function, rows: Value, count: Value, plan: Pointer) -> None:
    """The first seam joins the two ends of the image. It also has the passes over the last rows alone."""
    for band in f.range(f.first, f.last):
        top, is_first = rows * band // count, band.equals(0)
        for record in _passes(f, plan):
            lag = record[_LAG]
            _run_rows(f, record, is_first.choose(rows, top) - lag, is_first.choose(2 * rows, top))
            _run_rows(f, record, top, top + lag)
            with f.when(is_first & record[_SCALE].equals(0)):
                f.invoke(record[_CODE], (record + _HEADER).address, f.value(0), record[_EXTENT], f.scratch)


def launches(plans: np.ndarray, rows: int, stride: int, across: tuple[int, int] | None) -> list[Launch]:
    """The bands, and then the seams. `across` has the end of the other axis and its stride, to go in blocks."""
    count, pitch = plans.shape
    return [
        Launch(code, machine.kinds(integers, [plans]), count, count, [*integers, address_of(plans)])
        for code, integers in (
            (Routine(_bands, in_blocks=bool(across)), [rows, count, stride, pitch, *(across or (0, 0))]),
            (Routine(_seams), [rows, count]),
        )
    ]
