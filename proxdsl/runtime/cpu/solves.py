"""A factorised `System` on a tape. As in `System.solve`, the arithmetic is in double precision."""

from __future__ import annotations

from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from proxdsl.runtime.calls import System
from proxdsl.runtime.cpu import products
from proxdsl.runtime.cpu.groups import group_size
from proxdsl.runtime.cpu.staging import Function, Pointer, Routine, Value

if TYPE_CHECKING:
    from proxdsl.runtime.cpu.tape import Tape

_DOUBLE = np.dtype(np.float64)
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


def _dense(
    f: Function, n: Value, vectors: Value, out: Pointer, b: Pointer, upper: Pointer, *, size: int
) -> None:
    """Solve with UᵀU by substitution."""
    lines = [f.scratch.pointer(_DOUBLE) + member * n for member in range(size)]
    for number in f.range(f.first, f.last):
        group = [(number * size + member).at_most(vectors - 1) for member in range(size)]
        for i in f.range(0, n):
            for v, line in zip(group, lines, strict=True):
                line[i] = b[v * n + i].converted(_DOUBLE)
        for upward in (False, True):
            for step in f.range(0, n):
                i = n - 1 - step if upward else step
                row, rests, length = upper + i * (n + 1), [line + i + 1 for line in lines], n - 1 - i
                if upward:
                    sums = products.dots(f, [row + 1], rests, length)
                    for v, line, (known,) in zip(group, lines, sums, strict=True):
                        line[i] = (line[i] - known) / row[0]
                        out[v * n + i] = line[i].converted(out.dtype)
                else:
                    for line in lines:
                        line[i] = line[i] / row[0]
                    products.add_multiples(f, rests, [[-line[i]] for line in lines], [row + 1], length)


def solve(tape: Tape, out: np.ndarray, system: System, b: np.ndarray) -> bool:
    if system.factor is None or out.shape != b.shape or b.shape[-1] != system.size:
        return False
    width, vectors = len(system.factor) - 1, b.size // system.size
    if system.banded and width > _WIDEST_BAND:
        return False
    size = group_size(vectors)
    if system.banded:
        if system not in _tables:
            _tables[system] = _band_table(system.factor)
        routine, table = Routine(_banded, width=width, size=size), _tables[system]
    else:
        routine, table = Routine(_dense, size=size), system.factor.T
    work, scratch = b.size * (4 if system.banded else 1 + system.size // 8), 8 * size * system.size
    tape.launch(
        routine, -(-vectors // size), work, (system.size, vectors), (out, b, table), scratch_bytes=scratch
    )
    return True
