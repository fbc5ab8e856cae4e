"""Convolution by direct sums: extend the input, correlate without borders, and fold the extension back."""

from __future__ import annotations

import functools
import math
from typing import TYPE_CHECKING

import numpy as np

from proxdsl.runtime.cpu.groups import largest_group
from proxdsl.runtime.cpu.passes import full_parts, offsets, strides_of
from proxdsl.runtime.cpu.staging import Function, Pointer, Routine, Value, lanes

if TYPE_CHECKING:
    from proxdsl.runtime.cpu.tape import Tape

Shape = tuple[int, ...]
Widths = tuple[tuple[int, int], ...]
_PART = 4096  # entries of a long row, so that threads can share it
_CYCLES = {1: 0.85, 2: 0.57}  # for each load and output row, by the rows that are made at a time


def _correlate(
    f: Function, width: Value, pitch: Value, count: Value,
    out: Pointer, x: Pointer, starts: Pointer, taps: Pointer, link: Pointer, *, rows: int,
) -> None:  # fmt: skip
    """Makes so many `rows` at a time. `starts` has where the first is read and written.

    Each of the `taps` is a place in x, and for each of those rows the number of its weight there.
    """
    size, weights, most = lanes(x.dtype), link[0].pointer(x.dtype), 2 * largest_group() // rows
    for task in f.range(f.first, f.last):
        source, target, done = x + starts[2 * task], out + starts[2 * task + 1], f.value(0)
        for vectors in (most, most // 2, most // 4):
            whole = vectors > most // 4
            end = width - width % (vectors * size) if whole else width
            for first in f.range(done, end, vectors * size):
                counts = [None if whole else width - first - v * size for v in range(vectors)]
                sums = [[f.variable(f.zeros(x.dtype)) for _ in counts] for _ in range(rows)]
                for tap in f.range(0, count * (1 + rows), 1 + rows):
                    line = source + first + taps[tap]
                    factors = [weights[taps[tap + 1 + r]] for r in range(rows)]
                    for v, used in enumerate(counts):
                        values = (line + v * size).load(used)
                        for totals, factor in zip(sums, factors, strict=True):
                            totals[v].add(values * factor)
                for r, totals in enumerate(sums):
                    for v, used in enumerate(counts):
                        (target + r * pitch + first + v * size).store(totals[v].get(), used)
            done = end


def _gather(
    f: Function, width: Value, run: Value, run_to: Value, run_from: Value, extras: Value,
    out: Pointer, x: Pointer, bounds: Pointer, sources: Pointer, pairs: Pointer,
) -> None:  # fmt: skip
    """Each row is the sum over its source rows of one run of values, and of some single (to, from) pairs."""
    for row in f.range(f.first, f.last):
        target, first, last = out + row * width, bounds[row], bounds[row + 1]
        for start, end in ((0, run_to), (run_to + run, width)):
            for j, count in f.vectors(end - start, x.dtype):
                (target + start + j).store(f.zeros(x.dtype), count)
        for j, count in f.vectors(run, x.dtype):
            total = f.variable(f.zeros(x.dtype))
            for source in f.range(first, last):
                total.add((x + sources[source] + run_from + j).load(count))
            (target + run_to + j).store(total.get(), count)
        for source in f.range(first, last):
            for pair in f.range(0, 2 * extras, 2):
                target[pairs[pair]] = target[pairs[pair]] + x[sources[source] + pairs[pair + 1]]


_GATHER = Routine(_gather)


def factors(kernel: np.ndarray, dtype: np.dtype) -> list[np.ndarray]:
    """Kernels to apply in turn: one for each axis if that is cheaper and agrees to rounding, else itself."""
    peak = np.unravel_index(abs(kernel).argmax(), kernel.shape)
    lines = [
        kernel[tuple(slice(None) if i == axis else slice(p, p + 1) for i, p in enumerate(peak))]
        / kernel[peak]
        for axis in range(kernel.ndim)
        if kernel.shape[axis] > 1
    ]
    if len(lines) < 2:
        return [kernel]
    lines[0] = lines[0] * kernel[peak]
    exact = (
        abs(functools.reduce(np.multiply, lines) - kernel).sum()
        <= 4 * np.finfo(dtype).eps * abs(kernel).sum()
    )
    return lines if exact and cost(lines) < cost([kernel]) else [kernel]


def cost(kernels: list[np.ndarray]) -> float:
    """Roughly the cycles for each vector of output, with the extension."""
    return 6 + sum(6 + _cheapest(*_loads(kernel != 0))[0] for kernel in kernels)


def _loads(is_tap: np.ndarray) -> tuple[int, int]:
    """For one row of output, and for a pair of them."""
    count = int(np.count_nonzero(is_tap))
    shared = int(np.count_nonzero(is_tap[..., 1:, :] & is_tap[..., :-1, :])) if is_tap.ndim > 1 else 0
    return count, 2 * count - shared


def _cheapest(*loads: int) -> tuple[float, int]:
    """The cycles, and the rows to make at a time. The loads set the pace, as they straddle cache lines."""
    return min((_CYCLES[rows] * count, rows) for rows, count in enumerate(loads, 1))


def table(kernels: list[np.ndarray], dtype: np.dtype) -> np.ndarray:
    """Their weights, after a zero."""
    return np.concatenate([[0], *(kernel[kernel != 0] for kernel in kernels)], dtype=dtype)


def correlate(
    tape: Tape, out: np.ndarray, x: np.ndarray, taps: np.ndarray, link: np.ndarray, skipped: int, last: int
) -> None:
    """out[i] = the sum of weights[j] * x[i + taps[j]], where the indices after `last` are zero.

    The weights come after `skipped` others in the `table` whose address `link` holds.
    """
    strides, lines, width = strides_of(x.shape), out.shape[:last], math.prod(out.shape[last:])
    height, places = (1, *lines)[-1], taps @ strides
    below = places + (0, *strides[:last])[-1]
    each = [places, below][: _cheapest(len(places), len(np.union1d(places, below)))[1] if height > 1 else 1]
    union, where = np.unique(each, return_inverse=True)
    numbers = np.zeros((len(each), len(union)), np.int64)
    np.put_along_axis(numbers, where.reshape(len(each), -1), np.arange(len(taps)) + 1 + skipped, 1)
    # Where parts overlap, both add their taps in one order, and so store the same.
    part = width if width < 4 * _PART else _PART
    tops, lefts = full_parts(height, len(each)), full_parts(width, part)
    sources = offsets(lines, strides[:last])
    starts = np.stack([sources, np.arange(len(sources)) * width], -1).reshape(-1, height, 2).take(tops, 1)
    starts = starts[:, :, None] + lefts[:, None]
    arrays = out, x, starts, np.stack([union, *numbers], -1), link
    work = out.size * (1 + len(taps) // 8)
    tape.launch(
        Routine(_correlate, rows=len(each)), starts.size // 2, work, (part, width, len(union)), arrays
    )


def pad(tape: Tape, out: np.ndarray, x: np.ndarray, widths: Widths, mode: str, last: int) -> None:
    """numpy.pad, with no padding after axis `last`."""
    integers, tables = _links(x.shape, widths, mode, last, False)
    tape.launch(_GATHER, len(tables[0]) - 1, out.size // 2 + 1, integers, (out, x, *tables))


def fold(tape: Tape, out: np.ndarray, x: np.ndarray, widths: Widths, mode: str, last: int) -> None:
    """The adjoint of `pad`."""
    integers, tables = _links(out.shape, widths, mode, last, True)
    tape.launch(_GATHER, len(tables[0]) - 1, x.size // 2 + 1, integers, (out, x, *tables))


def resize(tape: Tape, out: np.ndarray, x: np.ndarray, targets: np.ndarray, sources: np.ndarray) -> None:
    """Crops the last axis or fills it up with zeros, and then adds x at `sources` to `out` at `targets`."""
    lines, width = np.arange(x.size // x.shape[-1] + 1), out.shape[-1]
    integers, pairs = (width, min(width, x.shape[-1]), 0, 0, len(targets)), np.stack([targets, sources], -1)
    tape.launch(
        _GATHER, len(lines) - 1, out.size // 2 + 1, integers, (out, x, lines, lines * x.shape[-1], pairs)
    )


@functools.lru_cache(64)
def _links(
    shape: Shape, widths: Widths, mode: str, last: int, adjoint: bool
) -> tuple[tuple[int, ...], tuple[np.ndarray, ...]]:
    """The integers and tables of `_gather`."""

    def origins(part: slice) -> np.ndarray:
        """For each entry of these axes once padded, the entry that it copies, or -1."""
        numbers = np.arange(1, math.prod(shape[part]) + 1).reshape(shape[part])
        return (np.pad(numbers, widths[part], mode) if numbers.ndim else numbers).ravel() - 1  # type: ignore[call-overload]

    rows, columns = origins(slice(last)), origins(slice(last, None))
    run = math.prod(shape[last:])
    before = widths[last][0] * run // shape[last]
    border = np.r_[:before, before + run : len(columns)]
    border, copies = border[columns[border] >= 0], np.flatnonzero(rows >= 0)
    if adjoint:
        copies = copies[np.argsort(rows[copies], kind="stable")]
        integers = (run, run, 0, before, len(border))
        counts, sources, pairs = np.bincount(rows[copies]), copies * len(columns), (columns[border], border)
    else:
        integers = (len(columns), run, before, 0, len(border))
        counts, sources, pairs = np.where(rows >= 0, 1, 0), rows[copies] * run, (border, columns[border])
    return integers, (np.r_[0, np.cumsum(counts)], sources, np.stack(pairs, axis=-1))
