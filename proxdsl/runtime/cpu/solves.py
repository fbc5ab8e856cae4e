"""A factorised `System` on a tape. As in `System.solve`, the arithmetic is in double precision."""

from __future__ import annotations

from functools import reduce
from operator import sub
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from proxdsl.runtime.calls import System
from proxdsl.runtime.cpu.groups import group_size
from proxdsl.runtime.cpu.staging import Function, Pointer, Routine, Value, lanes

if TYPE_CHECKING:
    from proxdsl.runtime.cpu.tape import Tape

_DOUBLE = np.dtype(np.float64)
_ROWS = 8  # of a dense factor at a time
_WIDEST_BAND = 12  # beyond this the recent unknowns no longer fit in registers, and LAPACK does as well
_tables: WeakKeyDictionary[System, np.ndarray] = WeakKeyDictionary()


def _banded(
    f: Function, n: Value, vectors: Value, out: Pointer, b: Pointer, table: Pointer, *, width: int, size: int
) -> None:
    """Solve with L D Lᵀ. Row i of the table holds 1 / D[i], each L[i, i - j], then each L[i + j, i]."""
    half = f.scratch.pointer(_DOUBLE)
    for number in f.range(f.first, f.last):
        group = [(number * size + member).at_most(vectors - 1) for member in range(size)]
        for upward in (False, True):
            recent = [[f.variable(f.zero(_DOUBLE)) for _ in range(width)] for _ in group]
            for step in f.range(0, n):
                i = n - 1 - step if upward else step
                row = table + i * (2 * width + 1)
                for member, (v, known) in enumerate(zip(group, recent, strict=True)):
                    x = half[i * size + member] * row[0] if upward else b[v * n + i].converted(_DOUBLE)
                    for j in reversed(range(width)):  # the newest last, so that one product waits for it
                        x = x - known[j].get() * row[1 + upward * width + j]
                    for j in reversed(range(width)):
                        known[j].set(known[j - 1].get() if j else x)
                    if upward:
                        out[v * n + i] = x.converted(out.dtype)
                    else:
                        half[i * size + member] = x


def _band_table(factor: np.ndarray) -> np.ndarray:
    below = factor[1:] / factor[0]
    left = np.zeros_like(below)
    for j, diagonal in enumerate(below, 1):
        left[j - 1, j:] = diagonal[:-j]
    return np.ascontiguousarray(np.vstack([factor[0] ** -2, left, below]).T)


def _dense(f: Function, n: Value, vectors: Value, out: Pointer, b: Pointer, upper: Pointer) -> None:
    """Solve with UᵀU by substitution, with a vector in each lane."""
    width, whole, x = lanes(_DOUBLE), n - n % _ROWS, f.scratch.pointer(_DOUBLE)
    for first in f.range(f.first * width, f.last * width, width):
        count = (vectors - first).at_most(width)
        for i in f.range(0, n):
            (x + i * width).store(f.zeros(_DOUBLE))
        for lane in f.range(0, count):
            for i in f.range(0, n):
                x[i * width + lane] = b[(first + lane) * n + i].converted(_DOUBLE)
        for size, start, end in ((_ROWS, 0, whole), (1, whole, n)):
            for top in f.range(start, end, size):
                _eliminate(f, [upper + (top + k) * n + top for k in range(size)], x + top * width, n - top)
        for size, start, end in ((1, whole, n), (_ROWS, 0, whole)):
            for done in f.range(0, end - start, size):
                top = end - size - done
                _substitute(f, [upper + (top + k) * n + top for k in range(size)], x + top * width, n - top)
        for lane in f.range(0, count):
            for i in f.range(0, n):
                out[(first + lane) * n + i] = x[i * width + lane].converted(out.dtype)


def _eliminate(f: Function, rows: list[Pointer], x: Pointer, length: Value) -> None:
    """Solve for the first entries of x with the transpose of these rows, and take them out of the others."""
    width = lanes(_DOUBLE)
    known: list[Value] = []

    def rest(i: Value | int) -> Value:
        return reduce(
            sub, (value * row[i] for value, row in zip(known, rows, strict=False)), (x + i * width).load()
        )

    for k, row in enumerate(rows):
        known.append(rest(k) / row[k])
        (x + k * width).store(known[k])
    for i in f.range(len(rows), length):
        (x + i * width).store(rest(i))


def _substitute(f: Function, rows: list[Pointer], x: Pointer, length: Value) -> None:
    """Solve for the first entries of x with these rows, given the others."""
    width = lanes(_DOUBLE)
    rests = [f.variable((x + k * width).load()) for k in range(len(rows))]

    def take_out(i: Value | int, count: int) -> None:
        known = (x + i * width).load()
        for rest, row in zip(rests[:count], rows, strict=False):
            rest.set(rest.get() - known * row[i])

    for i in f.range(len(rows), length):
        take_out(i, len(rows))
    for k in reversed(range(len(rows))):
        (x + k * width).store(rests[k].get() / rows[k][k])
        take_out(k, k)


def solve(tape: Tape, out: np.ndarray, system: System, b: np.ndarray) -> bool:
    if system.factor is None or out.shape != b.shape or b.shape[-1] != system.size:
        return False
    width, vectors = len(system.factor) - 1, b.size // system.size
    if system.banded and width > _WIDEST_BAND:
        return False
    size = group_size(vectors) if system.banded else lanes(_DOUBLE)
    if system.banded:
        if system not in _tables:
            _tables[system] = _band_table(system.factor)
        routine, table = Routine(_banded, width=width, size=size), _tables[system]
    else:
        routine, table = Routine(_dense), system.factor.T
    work, scratch = b.size * (4 if system.banded else 1 + system.size // 8), 8 * size * system.size
    tape.launch(
        routine, -(-vectors // size), work, (system.size, vectors), (out, b, table), scratch_bytes=scratch
    )
    return True
