"""A factorised `System` on a tape. As in `System.solve`, the arithmetic is in double precision."""

from __future__ import annotations

from functools import reduce
from itertools import pairwise
from operator import sub
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np
from numpy.lib.stride_tricks import as_strided

from proxdsl.runtime.calls import System
from proxdsl.runtime.calls.woodbury import Woodbury
from proxdsl.runtime.cpu.groups import group_size
from proxdsl.runtime.cpu.products import by_blocks
from proxdsl.runtime.cpu.staging import Function, Pointer, Routine, Value, lanes

if TYPE_CHECKING:
    from proxdsl.runtime.cpu.tape import Tape

_DOUBLE = np.dtype(np.float64)
_ROWS = 8  # of a dense or widely banded factor at a time
_WIDEST_SCALARS = 12  # beyond this band the recent unknowns no longer fit in registers of their own
_WIDEST_WINDOW = 64
_REGISTERS = 24  # for the windows of a group's members
_tables: WeakKeyDictionary[System, np.ndarray] = WeakKeyDictionary()


def _banded(
    f: Function, n: Value, vectors: Value, out: Pointer, b: Pointer, table: Pointer, *, width: int, size: int
) -> None:
    """Solve with L D Lᵀ, as `_band_table` holds it."""
    half = f.scratch.pointer(_DOUBLE)
    for number in f.range(f.first, f.last):
        group = [(number * size + member).at_most(vectors - 1) for member in range(size)]
        for upward in (False, True):
            recent = [[f.variable(f.zero(_DOUBLE)) for _ in range(width)] for _ in group]
            for step in f.range(0, n):
                i = n - 1 - step if upward else step
                row = table + (int(upward) * n + step) * (width + 1)
                for member, (v, known) in enumerate(zip(group, recent, strict=True)):
                    x = half[i * size + member] * row[0] if upward else b[v * n + i].converted(_DOUBLE)
                    for j in reversed(range(width)):  # the newest last, so that one product waits for it
                        x = x - known[j].get() * row[1 + j]
                    for j in reversed(range(width)):
                        known[j].set(known[j - 1].get() if j else x)
                    if upward:
                        out[v * n + i] = x.converted(out.dtype)
                    else:
                        half[i * size + member] = x


def _widely_banded(
    f: Function, n: Value, vectors: Value, out: Pointer, b: Pointer, table: Pointer, *, width: int, size: int
) -> None:
    """As `_banded`, but each unknown is taken out of a window of those to come, which slides through vectors."""
    half, count, zeros = f.scratch.pointer(_DOUBLE), lanes(_DOUBLE), f.zeros(_DOUBLE)
    starts = range(0, width, count)
    for number in f.range(f.first, f.last):
        group = [(number * size + member).at_most(vectors - 1) for member in range(size)]
        for upward in (False, True):
            windows = [[f.variable(zeros) for _ in starts] for _ in group]
            for step in f.range(0, n):
                i = n - 1 - step if upward else step
                row = table + (int(upward) * n + step) * (width + 1)
                factors = [
                    (row + 1 + k).load(f.value(width - k) if k + count > width else None) for k in starts
                ]
                for member, (v, window) in enumerate(zip(group, windows, strict=True)):
                    owed = [*(part.get() for part in window), zeros]
                    x = half[i * size + member] * row[0] if upward else b[v * n + i].converted(_DOUBLE)
                    x = x - owed[0].shuffled([0]).summed()
                    for part, factor, (near, far) in zip(window, factors, pairwise(owed), strict=True):
                        part.set(near.shuffled(range(1, count + 1), far) + factor * x)
                    if upward:
                        out[v * n + i] = x.converted(out.dtype)
                    else:
                        half[i * size + member] = x


def _band_table(factor: np.ndarray, is_wide: bool) -> np.ndarray:
    """A row for each step down and then up, so that both read it forwards: 1 / D[i], and a line of L."""
    width, n = len(factor) - 1, factor.shape[1]
    padded = np.zeros((width + n, width + 1))
    below = np.divide(factor.T, factor[0][:, None], out=padded[width:])  # L[i + j, i]
    below[:, 0] = factor[0] ** -2
    left = as_strided(below, strides=(below.strides[0], -width * below.itemsize))  # L[i, i - j]
    down, up = (below, left) if is_wide else (left, below)
    return np.concatenate([down, up[::-1]], out=np.empty((2 * n, width + 1)))


def _padded_rows(factor: np.ndarray) -> np.ndarray:
    """Of U, each from the diagonal on, so that neighbouring rows can be read to the same column."""
    rows = np.zeros((factor.shape[1], len(factor) + _ROWS))
    rows[:, : len(factor)] = factor.T
    return rows


def _blocked(
    f: Function, n: Value, vectors: Value, pitch: Value, out: Pointer, b: Pointer, upper: Pointer
) -> None:
    """Solve with UᵀU by substitution, with a vector in each lane. U[i, j] is at i * pitch + j."""

    def block(top: Value, size: int) -> tuple[list[Pointer], Pointer, Value]:
        return (
            [upper + (top + k) * pitch + top for k in range(size)],
            x + top * width,
            (n - top).at_most(pitch),
        )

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
                _eliminate(f, *block(top, size))
        for size, start, end in ((1, whole, n), (_ROWS, 0, whole)):
            for done in f.range(0, end - start, size):
                _substitute(f, *block(end - size - done, size))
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
        (rows[-1] + length + i * len(rows)).prefetch()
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
        (rows[0] + (0 - i) * len(rows)).prefetch()
        take_out(i, len(rows))
    for k in reversed(range(len(rows))):
        (x + k * width).store(rests[k].get() / rows[k][k])
        take_out(k, k)


def _by_rows(tape: Tape, out: np.ndarray, inverse: Woodbury, b: np.ndarray) -> None:
    link = np.concatenate(
        [tape.address_of(each) for each in (inverse.rows, inverse.weights, inverse.diagonal)]
    )
    if b.dtype == _DOUBLE:
        return by_blocks(tape, out, inverse.rows.shape, link, b, "weighted")
    given, found = (
        tape.temporary(role, b.shape, _DOUBLE) for role in ("precise operand", "precise solution")
    )
    tape.copy(given, b)
    _by_rows(tape, found, inverse, given)
    tape.copy(out, found)


def solve(tape: Tape, out: np.ndarray, system: System, b: np.ndarray) -> bool:
    if out.shape != b.shape or b.shape[-1] != system.size:
        return False
    if system.woodbury and system.woodbury.is_precise:
        _by_rows(tape, out, system.woodbury, b)
        return True
    if system.factor is None:
        return False
    n, width, vectors = system.size, len(system.factor) - 1, b.size // system.size
    if system.banded and width <= _WIDEST_WINDOW:
        is_wide = width > _WIDEST_SCALARS
        size = group_size(vectors, min(max(_REGISTERS * lanes(_DOUBLE) // width, 1), 4) if is_wide else 4)
        routine, integers = (
            Routine(_widely_banded if is_wide else _banded, width=width, size=size),
            [n, vectors],
        )
        if system not in _tables:
            _tables[system] = _band_table(system.factor, is_wide)
    else:
        routine, size = Routine(_blocked), lanes(_DOUBLE)
        integers = [n, vectors, width + _ROWS if system.banded else n]
        if system not in _tables:
            _tables[system] = _padded_rows(system.factor) if system.banded else system.factor.T
    table = _tables[system]
    work = b.size * (4 + width // 8)
    tape.launch(routine, -(-vectors // size), work, integers, (out, b, table), scratch_bytes=8 * size * n)
    return True
