"""A factorised `System` on a tape. As in `System.solve`, the arithmetic is in double precision."""

from __future__ import annotations

from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from proxdsl.runtime.calls import System
from proxdsl.runtime.cpu import products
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


def _inverse_factor(factor: np.ndarray) -> np.ndarray:
    from scipy.linalg import lapack

    return np.ascontiguousarray(lapack.dtrtri(factor, lower=True)[0])


def solve(tape: Tape, out: np.ndarray, system: System, b: np.ndarray) -> bool:
    if system.factor is None or out.shape != b.shape or b.shape[-1] != system.size:
        return False
    width = len(system.factor) - 1
    if system.banded and width > _WIDEST_BAND:
        return False
    if system not in _tables:
        _tables[system] = (_band_table if system.banded else _inverse_factor)(system.factor)
    if system.banded:
        vectors = b.size // system.size
        size = products.group_size(vectors)
        routine, arrays = Routine(_banded, width=width, size=size), (out, b, _tables[system])
        extent, scratch = -(-vectors // size), 8 * size * system.size
        tape.launch(routine, extent, 4 * b.size, (system.size, vectors), arrays, scratch_bytes=scratch)
    elif b.dtype == _DOUBLE:
        products.dense(tape, out, _tables[system], b, "gram")
    else:
        given, found = (tape.temporary(role, b.shape, _DOUBLE) for role in ("given", "found"))
        tape.copy(given, b)
        products.dense(tape, found, _tables[system], given, "gram")
        tape.copy(out, found)
    return True
