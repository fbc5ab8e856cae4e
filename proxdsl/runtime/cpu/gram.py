"""Products with a stored AᵀA on a tape. They skip the rows that every operand multiplies by zero.

The matrix is kept in panels of a few vectors' width, so that a panel's sums stay in registers.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from proxdsl.runtime.alignment import aligned_empty
from proxdsl.runtime.calls import Matrix
from proxdsl.runtime.calls.arrays import thread_count
from proxdsl.runtime.calls.matrix import LARGEST_GRAM
from proxdsl.runtime.cpu.groups import combined, group_size, groups, largest_group
from proxdsl.runtime.cpu.staging import Function, Pointer, Routine, Value, lanes

if TYPE_CHECKING:
    from proxdsl.runtime.cpu.tape import Tape

_BREADTH = 3  # vectors across a panel
_DEPTH = 128  # rows of A that are summed at a time, in the nearest cache
_COLUMNS_PER_TANGENT = 256  # up to which a run of usual length repays forming AᵀA of a wide matrix
_WORD = np.dtype(np.int64)
_tables: WeakKeyDictionary[Matrix, np.ndarray] = WeakKeyDictionary()


def _spans(dtype: np.dtype) -> range:
    """Where the vectors of a panel's row start."""
    return range(0, _BREADTH * lanes(dtype), lanes(dtype))


def _form(f: Function, rows: Value, columns: Value, height: Value, table: Pointer, A: Pointer) -> None:
    """Each panel down to the diagonal, and its mirror image."""
    spans, packed, size = _spans(A.dtype), f.scratch.pointer(A.dtype), largest_group()
    width = spans.stop
    for number in f.range(f.first, f.last):
        left, panel = number * width, table + number * height * width
        for top in f.range(0, rows, _DEPTH):
            block, depth = A + top * columns, (rows - top).at_most(_DEPTH)
            for row in f.range(0, depth):
                for k in spans:
                    (packed + row * width + k).store(
                        (block + row * columns + left + k).load(columns - left - k)
                    )
            for first in f.range(0, (left + width).at_most(columns), size):
                corner = first.at_most(columns - size)  # the last group reaches back, to stay within A
                factors = (
                    (packed + row * width, [(block + row * columns + corner)[j] for j in range(size)])
                    for row in f.range(0, depth)
                )
                for j, totals in enumerate(combined(f, size, _BREADTH, A.dtype, factors)):
                    with f.when(corner + j >= first):
                        for k, total in zip(spans, totals, strict=True):
                            place = panel + (corner + j) * width + k
                            place.store(total + (top > 0).choose(place.load(), f.zeros(A.dtype)))
        for start in f.range(0, left, width):
            for column in f.range(0, width):
                for row in f.range(0, width):
                    table[start * height + (left + column) * width + row] = panel[
                        (start + row) * width + column
                    ]


def _multiply(
    f: Function, columns: Value, panels: Value, vectors: Value, parts: Value,
    out: Pointer, link: Pointer, x: Pointer, *, size: int,
) -> None:  # fmt: skip
    spans, needed, count = _spans(x.dtype), f.scratch.pointer(_WORD), f.variable(0)
    for start, lanes_left in f.vectors(columns, x.dtype):
        found = f.variable(0)
        for v in f.range(0, vectors):
            found.set(found.get() | (x + v * columns + start).load(lanes_left).nonzero_lanes())
        for lane in range(spans.step):
            needed[count.get()] = start + lane
            count.add(found.get() // (1 << lane) % 2)
    for number in f.range(panels * f.first // parts, panels * f.last // parts):
        left = number * spans.stop
        panel = link[0].pointer(x.dtype) + left * panels * spans.stop
        for group in groups(f, vectors, size):
            rows = (needed[k] for k in f.range(0, count.get()))
            factors = ((panel + row * spans.stop, [(x + v * columns)[row] for v in group]) for row in rows)
            for v, totals in zip(group, combined(f, size, _BREADTH, x.dtype, factors), strict=True):
                for k, total in zip(spans, totals, strict=True):
                    (out + v * columns + left + k).store(total, columns - left - k)


def pays(matrix: Matrix, vectors: int) -> bool:
    """Up to twice as wide as tall, AᵀA is more to read than A, but no more arithmetic for each vector."""
    rows, columns = matrix.shape
    if matrix.kind != "dense" or columns < largest_group() or not matrix.may_store_gram:
        return False
    widest = min(2 * rows, _COLUMNS_PER_TANGENT * (vectors - 1))
    return columns <= min(max(rows, widest), LARGEST_GRAM)


def _table(matrix: Matrix, new_tape: Callable[[], Tape], vectors: int) -> np.ndarray | None:
    if not pays(matrix, vectors):
        return None
    if matrix not in _tables:
        A, (rows, columns), tape = matrix.entries, matrix.shape, new_tape()
        width = _spans(A.dtype).stop
        panels = -(-columns // width)
        table = aligned_empty((panels, panels * width, width), A.dtype)
        sizes, work = (rows, columns, panels * width), A.size * columns // 32 + 1
        tape.launch(Routine(_form), panels, work, sizes, (table, A), (), _DEPTH * width * A.itemsize)
        tape.run()
        _tables.setdefault(matrix, table)  # another thread's tape may already point to its own
    return _tables[matrix]


def multiply(tape: Tape, out: np.ndarray, matrix: Matrix, x: np.ndarray) -> None:
    columns, width = x.shape[-1], _spans(x.dtype).stop
    vectors, panels = x.size // columns, -(-columns // width)
    table = tape.link(matrix, partial(_table, new_tape=type(tape), vectors=vectors))
    parts = min(panels, 1 << (thread_count() - 1).bit_length())  # few, since each looks through the operands
    routine = Routine(_multiply, size=group_size(vectors, largest_group()))
    work, scratch = columns**2 * (1 + vectors) // 32 + 1, _WORD.itemsize * (panels * width + 1)
    tape.launch(routine, parts, work, (columns, panels, vectors, parts), (out, table, x), (), scratch)
