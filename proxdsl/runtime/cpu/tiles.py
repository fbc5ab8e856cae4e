"""The steps that move a tile of lines between an array and the slots of `butterflies`, and their loop.

A step is called with its tile's number as `first`, and as `last` the address of the addresses of the
launch's arrays, of which `which` picks one. Tables say where everything lies, so that shifts, padding and
the order of the frequencies cost nothing.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from proxdsl.runtime.cpu.butterflies import Complex, Slots, dft, run_steps
from proxdsl.runtime.cpu.staging import WORD, Function, Pointer, Value, lanes


def each_tile(f: Function, program: Pointer, source: Pointer, target: Pointer, gain_link: Pointer) -> None:
    """Run a program on each tile."""
    arrays = Pointer(f, f.builder.alloca(WORD, 3), np.dtype(np.int64))
    arrays[0], arrays[1], arrays[2] = source.address, target.address, gain_link[0]
    for tile in f.range(f.first, f.last):
        run_steps(f, program, tile, arrays.address, f.scratch)


def _array(f: Function, which: Value, dtype: str) -> Pointer:
    return f.last.pointer(np.int64)[which].pointer(dtype)


def in_place(f: Function, which: Value, starts: Pointer, program: Pointer, *, dtype: str) -> None:
    """Run a program with a part of an array as its slots."""
    run_steps(f, program, f.first, f.last, (_array(f, which, dtype) + starts[f.first]).address)


def _tile(
    f: Function, tiles: Pointer, width: int, vectors: int
) -> Iterator[tuple[Value, list[Value | None]]]:
    """This tile's start and the lanes in use in each of its vectors, with a case of its own for a full tile."""
    start, left = tiles[2 * f.first], tiles[2 * f.first + 1]
    for full in f.either(left >= vectors * width):
        yield start, [None if full else left - k * width for k in range(vectors)]


def _deinterleaved(a: Value, b: Value) -> Complex:
    return Complex(*(a.shuffled(range(part, 2 * a.ir.type.count, 2), b) for part in (0, 1)))


def columns(
    f: Function, which: Value, count: Value, tiles: Pointer, places: Pointer,
    *, dtype: str, interleaved: bool, store: bool,
) -> None:  # fmt: skip
    """Load or store lines that lie side by side in memory, two vectors of them.

    `tiles` holds each tile's (start, values from there on), and `places` holds `count` pairs (slot, offset).
    """
    array = _array(f, which, dtype)
    memory, width = Slots(f, array), lanes(array.dtype)
    for start, counts in _tile(f, tiles, width, 2):
        for index in f.range(0, count):
            slot, line = places[2 * index], array + start + places[2 * index + 1]
            if store:
                a, b = memory[slot]
                if interleaved:
                    order = [lane // 2 + lane % 2 * width for lane in range(2 * width)]
                    a, b = a.shuffled(order[:width], b), a.shuffled(order[width:], b)
                line.store(a, counts[0])
                (line + width).store(b, counts[1])
            else:
                a, b = line.load(counts[0]), (line + width).load(counts[1])
                memory[slot] = _deinterleaved(a, b) if interleaved else Complex(a, b)


def column_gains(
    f: Function, which: Value, count: Value, tiles: Pointer, places: Pointer, scale: Pointer,
    *, radix: int, use: str,
) -> None:  # fmt: skip
    """Transform adjacent slots, multiply them by gains that lie side by side, and transform them back.

    `tiles` is as for `columns`, and `places` holds the offset of each slot's gains.
    """
    array = _array(f, which, scale.dtype.char)
    memory, width, factor = Slots(f, array), lanes(array.dtype), scale[0]
    for start, counts in _tile(f, tiles, width, 1 if use == "real" else 2):
        for block in f.range(0, count, radix):
            x = dft([memory[block + q] for q in range(radix)], -1)
            for q in range(radix):
                line = array + start + places[block + q]
                gains = [(line + k * width).load(used) * factor for k, used in enumerate(counts)]
                x[q] = _gained(x[q], gains if use == "real" else _deinterleaved(*gains), use)
            for q, value in enumerate(dft(x, 1)):
                memory[block + q] = value


def _gained(x: Complex, gains: Sequence[Value], use: str) -> Complex:
    return (
        x.scaled(gains[0])
        if use == "real"
        else x.times(gains[0], gains[1] if use == "complex" else -gains[1])
    )


def separate(f: Function, count: Value, triples: Pointer, *, dtype: str, inverse: bool) -> None:
    """Each triple is the slot of a frequency and then of a's share in it, that of b's, and the opposite's."""
    memory = Slots(f, f.scratch.pointer(dtype))
    for index in f.range(0, count):
        own, second, opposite = (triples[3 * index + field] for field in range(3))
        if inverse:
            a, b = memory[own], memory[second]
            memory[own] = Complex(a.re - b.im, b.re + a.im)
            memory[opposite] = Complex(a.re + b.im, b.re - a.im)
        else:
            z, y = memory[own].scaled(0.5), memory[opposite].scaled(0.5)
            memory[own] = Complex(z.re + y.re, z.im - y.im)
            memory[second] = Complex(z.im + y.im, y.re - z.re)


def _transposed(vectors: list[Value]) -> list[Value]:
    """Swap ever larger off-diagonal blocks."""
    width, vectors, size = len(vectors), list(vectors), 1
    while size < width:
        low = [lane + width - size if lane & size else lane for lane in range(width)]
        for i in range(width):
            if not i & size:
                a, b = vectors[i], vectors[i + size]
                vectors[i], vectors[i + size] = (
                    a.shuffled(low, b),
                    a.shuffled([lane + size for lane in low], b),
                )
        size *= 2
    return vectors


def rows(
    f: Function,
    which: Value,
    count: Value,
    block: Value,
    starts: Pointer,
    places: Pointer,
    *,
    dtype: str,
    use: str,
) -> None:
    """Move lines that each run along memory, one to a lane, in pairs of vectors that lie `block` apart.

    `starts` is (tiles, lanes). `places` gives the vector for each of the `count` entries of a line, and
    goes on to a whole number of vectors with a spare one. `use` is "load" or "store", or says that the lines
    are gains: on one vector ("scale"), on a whole slot ("real"), or interleaved ("complex", "conjugate").
    """
    array = _array(f, which, dtype)
    memory, width = Slots(f, array), lanes(array.dtype)
    own = starts + f.first * width
    for first, left in f.vectors(count, array.dtype):
        targets = places + first
        along = array + first // (2 * width) * block + first % (2 * width)
        lines = [along + own[lane] for lane in range(width)]
        if use == "store":
            vectors = _transposed([memory.vector(targets[i]).load() for i in range(width)])
            for line, vector in zip(lines, vectors, strict=True):
                line.store(vector, left)
            continue
        vectors = _transposed([line.load(left) for line in lines])
        for i in range(0, width, 2 if use in ("complex", "conjugate") else 1):
            place = memory.vector(targets[i])
            if use in ("load", "scale"):
                place.store(vectors[i] if use == "load" else place.load() * vectors[i])
                continue
            x = _gained(Complex(place.load(), (place + width).load()), vectors[i:], use)
            place.store(x.re)
            (place + width).store(x.im)


def mix(f: Function, count: Value, pairs: Pointer, matrices: Pointer) -> None:
    """Multiply each pair of slots by its own 4 × 4 matrix."""
    memory = Slots(f, matrices)
    for index in f.range(0, count):
        first, second, matrix = pairs[2 * index], pairs[2 * index + 1], matrices + 16 * index
        x = [*memory[first], *memory[second]]
        y = [sum((x[j] * matrix[4 * i + j] for j in range(1, 4)), x[0] * matrix[4 * i]) for i in range(4)]
        memory[first], memory[second] = Complex(*y[:2]), Complex(*y[2:])


def clear(f: Function, count: Value, slots: Pointer, *, dtype: str) -> None:
    memory, zeros = Slots(f, f.scratch.pointer(dtype)), f.zeros(np.dtype(dtype))
    for index in f.range(0, count):
        memory[slots[index]] = Complex(zeros, zeros)


def accumulate(f: Function, count: Value, pairs: Pointer, *, dtype: str) -> None:
    """Add the second slot of each pair to the first."""
    memory = Slots(f, f.scratch.pointer(dtype))
    for index in f.range(0, count):
        memory[pairs[2 * index]] = memory[pairs[2 * index]].plus(memory[pairs[2 * index + 1]])
