"""The least and the greatest entry of an array, in one threaded pass."""

from __future__ import annotations

import numpy as np

from proxdsl.runtime.alignment import address_of
from proxdsl.runtime.cpu import driver, machine
from proxdsl.runtime.cpu.staging import Function, Pointer, Routine, Value, lanes

_PARTS = 16


def _search(f: Function, size: Value, found: Pointer, entries: Pointer) -> None:
    """Each part's two vectors. The last load reaches back to stay whole, and NaN takes the place of both."""
    width, builder = lanes(entries.dtype), f.builder
    for part in f.range(f.first, f.last):
        start, end = (size * (part + k) // _PARTS for k in (0, 1))
        low, high = (f.variable((entries + start).load()) for _ in range(2))
        faults = f.variable(f.zeros(entries.dtype))
        for at in f.range(start, end, width):
            vector = (entries + at.at_most(end - width)).load()
            faults.add(vector - vector)
            for best, comparison in ((low, "<"), (high, ">")):
                stays = Value(f, builder.fcmp_ordered(comparison, best.get().ir, vector.ir))
                best.set(stays.choose(best.get(), vector))
        for k, best in enumerate((low, high)):
            (found + (2 * part + k) * width).store(best.get() + faults.get())


def extremes(array: np.ndarray, threads: int) -> np.ndarray:
    """A few entries, among which are both, or else NaN if one is not finite. The array is large and contiguous."""
    found = np.empty(2 * _PARTS * lanes(array.dtype), array.dtype)
    (code,) = machine.addresses([(_SEARCH, machine.kinds([array.size], [found, array]))])
    row = driver.row(code, _PARTS, _PARTS, (array.size, address_of(found), address_of(array)))
    driver.Table(row, min(threads, _PARTS))()
    return found


_SEARCH = Routine(_search)
