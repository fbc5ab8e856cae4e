"""Runs a formula of `runtime/sums.py` as one threaded pass over its arrays."""

from __future__ import annotations

import functools
import hashlib
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from proxdsl.runtime.calls.arrays import thread_count
from proxdsl.runtime.cpu import driver, machine
from proxdsl.runtime.cpu.staging import Function, Pointer, Routine, Value, lanes
from proxdsl.runtime.shapes import Shape
from proxdsl.runtime.sums import Formula

_BLOCK = 4096  # entries that are summed in their own precision
_SHARED_FROM = 1 << 17  # entries in all the arrays: fewer are done before another thread has joined in
_MOST_CHUNKS = 16
_NUMBER, _ARRAY, _STACK = "nas"


def _pass(
    f: Function,
    size: Value,
    depth: Value,
    sums: Pointer,
    numbers: Pointer,
    *arrays: Pointer,
    formula: Formula,
    layout: str,
) -> None:
    """`layout` has the form of each operand. The arrays that are left over take what the formula stores."""
    dtype = numbers.dtype
    for block in f.range(f.first, f.last):
        for layer in f.range(0, depth):
            totals = [f.variable(f.zeros(dtype)) for _ in range(_terms(formula, len(layout)))]
            for start, count in f.vectors((size - block * _BLOCK).at_most(_BLOCK), dtype):
                at, places = block * _BLOCK + start, iter(arrays)
                vectors = (numbers + k * lanes(dtype) for k in range(len(layout)))
                offsets = {_ARRAY: at, _STACK: at + layer * size}
                sources = (next(vectors) if k == _NUMBER else next(places) + offsets[k] for k in layout)
                stored, pairs = formula(*(source.load(count) for source in sources))
                for total, (a, b) in zip(totals, pairs, strict=True):
                    total.add(a * b)
                for place, value in zip(places, stored, strict=True):
                    (place + offsets[_STACK]).store(value, count)
            for k, total in enumerate(totals):
                sums[(block * depth + layer) * len(totals) + k] = total.get().summed().converted(sums.dtype)


@functools.cache
def _terms(formula: Formula, operands: int) -> int:
    return len(formula(*[0.0] * operands)[1])


class _Plan(NamedTuple):
    header: list[int]  # of the driver's row
    is_array: list[bool]  # for each operand
    sums: tuple[int, ...]  # their shape
    chunks: int


@functools.lru_cache(1024)
def _plan(
    formula: Formula, shapes: tuple[Shape | None, ...], rank: int, stored: int, dtype: np.dtype
) -> _Plan:
    """The shapes are those of the operands, with None for a float, and then those that are `stored`."""
    whole = max((shape for shape in shapes if shape is not None), key=len)
    lead, size = whole[: len(whole) - rank], math.prod(whole[len(whole) - rank :])
    forms = {None: _NUMBER, (): _NUMBER, whole: _STACK, whole[len(lead) :]: _ARRAY}
    split = len(shapes) - stored
    if not set(shapes) <= forms.keys() or set(shapes[split:]) - {whole}:
        raise ValueError(f"One pass cannot take arrays of the shapes {shapes}.")
    layout = "".join(forms[shape] for shape in shapes[:split])
    arrays, blocks = len(shapes) - layout.count(_NUMBER), -(-size // _BLOCK)
    routine = Routine(_pass, formula=formula, layout=layout)
    source = hashlib.sha256(Path(formula.__code__.co_filename).read_bytes()).hexdigest()
    routine.identity = repr((formula.__qualname__, source, layout))
    (code,) = machine.addresses([(routine, 2 * machine.INTEGER + "d" + dtype.char * (1 + arrays))])
    chunks = min(blocks, _MOST_CHUNKS) if math.prod(whole) * arrays >= _SHARED_FROM else 1
    return _Plan(
        [code, driver.HEADER + 4 + arrays, blocks, chunks, 0, 0, 0, size, math.prod(lead)],
        [form != _NUMBER for form in layout],
        (blocks, *lead, _terms(formula, len(layout))),
        chunks,
    )


def totals(formula: Formula, operands: Sequence[Any], rank: int, out: Sequence[np.ndarray]) -> np.ndarray:
    """As `Backend.totals`."""
    dtype = (out or operands)[-1].dtype
    shapes = tuple([None if isinstance(each, float) else each.shape for each in (*operands, *out)])
    plan = _plan(formula, shapes, rank, len(out), dtype)
    if not all(array.dtype == dtype and array.flags.c_contiguous for array in out):
        raise ValueError("A pass stores only in contiguous arrays of one type.")
    sums, numbers, arrays = np.empty(plan.sums), [], []
    for operand, is_array in zip(operands, plan.is_array, strict=True):
        if is_array:
            arrays.append(np.ascontiguousarray(operand, dtype))
        else:
            numbers.append(operand)
    memory = sums, np.array(numbers, dtype).repeat(lanes(dtype)), *arrays, *out
    words = plan.header + [array.ctypes.data for array in memory]
    driver.Table(words, min(thread_count(), plan.chunks) if plan.chunks > 1 else 1)()
    return np.add.reduce(sums)
