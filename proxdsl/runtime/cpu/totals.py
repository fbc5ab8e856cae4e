"""Runs a formula of `runtime/sums.py` as one threaded pass over its arrays."""

from __future__ import annotations

import functools
import hashlib
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from proxdsl.runtime.alignment import DATA_FIELD
from proxdsl.runtime.cpu import driver, machine
from proxdsl.runtime.cpu.staging import Function, Pointer, Routine, Value, lanes
from proxdsl.runtime.shapes import Shape
from proxdsl.runtime.sums import ARRAY, NUMBER, STACK, Formula, described, layout_of, terms

_BLOCK = 256  # vectors that are summed in their own precision
_SHARED_FROM = 1 << 17  # entries in all the arrays: fewer are done before another thread has joined in
_MOST_CHUNKS = 16


def _entries(array: Value, dtype: np.dtype) -> Pointer:
    """Of the NumPy array with this id. Asking Python takes longer than a small pass."""
    return (array + DATA_FIELD).pointer(np.intp)[0].pointer(dtype)


def _pass(
    f: Function, size: Value, depth: Value, *ids: Value, formula: Formula, layout: str, char: str
) -> None:
    """The arrays are the sums, the numbers, the other operands, and those that take what the formula stores.

    `layout` has the form of each operand.
    """
    dtype = np.dtype(char)
    length = _BLOCK * lanes(dtype)
    sums, given = (_entries(each, np.dtype(float)) for each in ids[:2])
    numbers = [given[k].converted(dtype).repeated(lanes(dtype)) for k in range(layout.count(NUMBER))]
    arrays = [_entries(each, dtype) for each in ids[2:]]
    for block in f.range(f.first, f.last):
        for layer in f.range(0, depth):
            totals = [f.variable(f.zeros(dtype)) for _ in range(terms(formula, len(layout)))]
            for start, count in f.vectors((size - block * length).at_most(length), dtype):
                at, places = block * length + start, iter(arrays)
                vectors = (count.first_lanes(lanes(dtype)).choose(n, 0.0) if count else n for n in numbers)
                offsets = {ARRAY: at, STACK: at + layer * size}
                stored, pairs = formula(
                    *(
                        next(vectors) if k == NUMBER else (next(places) + offsets[k]).load(count)
                        for k in layout
                    )
                )
                for total, (a, b) in zip(totals, pairs, strict=True):
                    total.add(a * b)
                for place, value in zip(places, stored, strict=True):
                    (place + offsets[STACK]).store(value, count)
            for k, total in enumerate(totals):
                sums[(block * depth + layer) * len(totals) + k] = total.get().summed().converted(sums.dtype)


class _Plan(NamedTuple):
    code: int
    sizes: tuple[int, int]  # of one array, and of a stack
    is_array: list[bool]  # for each operand
    sums: tuple[int, ...]  # their shape
    chunks: int


@functools.lru_cache(1024)
def _plan(
    formula: Formula, shapes: tuple[Shape | None, ...], rank: int, stored: int, dtype: np.dtype
) -> _Plan:
    """The shapes are those of the operands, with None for a float, and then those that are `stored`."""
    layout, lead, size = layout_of(shapes, rank, stored)
    arrays, blocks = len(shapes) - layout.count(NUMBER), -(-size // (_BLOCK * lanes(dtype)))
    routine = Routine(_pass, formula=formula, layout=layout, char=dtype.char)
    source = hashlib.sha256(Path(formula.__code__.co_filename).read_bytes()).hexdigest()
    routine.identity = repr((formula.__qualname__, source, layout, dtype.char))
    (code,) = machine.addresses([(routine, machine.INTEGER * (4 + arrays))])
    chunks = min(blocks, _MOST_CHUNKS) if math.prod(lead) * size * arrays >= _SHARED_FROM else 1
    return _Plan(
        code,
        (size, math.prod(lead)),
        [form != NUMBER for form in layout],
        (blocks, *lead, terms(formula, len(layout))),
        chunks,
    )


def totals(
    formula: Formula, operands: Sequence[Any], rank: int, out: Sequence[np.ndarray], threads: int
) -> np.ndarray:
    """As `Backend.totals`."""
    dtype, shapes = described(operands, out, np.ndarray)
    plan = _plan(formula, shapes, rank, len(out), dtype)
    sums, numbers, arrays = np.empty(plan.sums), [], []
    for operand, is_array in zip(operands, plan.is_array, strict=True):
        if is_array:
            arrays.append(np.ascontiguousarray(operand, dtype))
        else:
            numbers.append(operand)
    memory = sums, np.array(numbers, float), *arrays, *out
    row = driver.row(plan.code, len(sums), plan.chunks, (*plan.sizes, *map(id, memory)))
    driver.Table(row, min(threads, plan.chunks))()
    return np.add.reduce(sums) if sums.size else sums[0]
