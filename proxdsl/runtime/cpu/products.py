"""Products with dense and sparse matrices on a tape. All the vectors share one pass over the matrix."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from proxdsl.runtime.calls import Matrix
from proxdsl.runtime.cpu import gram
from proxdsl.runtime.cpu.groups import combined, group_size, groups, largest_group
from proxdsl.runtime.cpu.staging import Function, Pointer, Routine, Value, lanes

if TYPE_CHECKING:
    from proxdsl.runtime.cpu.tape import Tape

_MOST_PARTS = 16
_APART = 8192  # bytes between terms, or a core's prefetching takes the next one's away from its owner


def _dense(
    f: Function, rows: Value, columns: Value, vectors: Value, parts: Value, pitch: Value,
    out: Pointer, link: Pointer, x: Pointer, *, method: str, size: int,
) -> None:  # fmt: skip
    """For a group of vectors, a part of the rows gives entries of A x, or else its own term of Aᵀx or AᵀA x.

    "weighted" is (AᵀW A + D) x, with the addresses of the two diagonals after that of A.
    """
    A, depth = link[0].pointer(x.dtype), _depth(size)
    for task in f.range(f.first, f.last):
        part, first = task % parts, task // parts * size
        group = [(first + member).at_most(vectors - 1) for member in range(size)]
        terms, end = [out + part * pitch + v * columns for v in group], rows * (part + 1) // parts
        operands = [x + v * columns for v in group]
        for term, operand in zip(terms, operands, strict=True) if method != "forward" else ():
            for start, count in f.vectors(columns, x.dtype):
                initial = f.zeros(x.dtype)
                if method == "weighted":
                    own = (link[2].pointer(x.dtype) + start).load(count) * (operand + start).load(count)
                    initial = part.equals(0).choose(own, initial)
                (term + start).store(initial, count)
        for top in f.range(rows * part // parts, end, depth):
            block, height = A + top * columns, (end - top).at_most(depth)
            if method in ("gram", "weighted"):
                images = [f.scratch.pointer(x.dtype) + member * depth for member in range(size)]
            else:
                images = [(out if method == "forward" else x) + v * rows + top for v in group]
            if method != "adjoint":
                _store_dots(f, images, block, height, columns, operands)
            for row in f.range(0, height) if method == "weighted" else ():
                for image in images:
                    image[row] = image[row] * link[1].pointer(x.dtype)[top + row]
            if method != "forward":
                _add_rows(f, terms, block, height, columns, images)


def _depth(size: int) -> int:
    """The rows at a time: for few vectors they stay in the nearest cache, and for many the sums are seldom stored."""
    return 24 if size > 2 else 8


def _breadth(size: int) -> int:
    return min(3 * largest_group() // size, 4)


def _store_dots(
    f: Function, images: list[Pointer], block: Pointer, height: Value, columns: Value, operands: list[Pointer]
) -> None:
    for numbers in groups(f, height, _breadth(len(images))):
        sums = [[f.variable(f.zeros(block.dtype)) for _ in numbers] for _ in operands]
        for start, count in f.vectors(columns, block.dtype):
            entries = [(block + number * columns + start).load(count) for number in numbers]
            for operand, totals in zip(operands, sums, strict=True):
                values = (operand + start).load(count)
                for total, entry in zip(totals, entries, strict=True):
                    total.add(entry * values)
        for image, totals in zip(images, sums, strict=True):
            for number, total in zip(numbers, totals, strict=True):
                image[number] = total.get().summed()


def _add_rows(
    f: Function, terms: list[Pointer], block: Pointer, height: Value, columns: Value, weights: list[Pointer]
) -> None:
    breadth, width = _breadth(len(terms)), lanes(block.dtype)
    for start in f.range(0, columns, breadth * width):
        for is_whole in f.either(start + breadth * width <= columns):
            length = None if is_whole else columns - start
            lines = ((block + row * columns + start, [w[row] for w in weights]) for row in f.range(0, height))
            sums = combined(f, len(terms), breadth, block.dtype, lines, length)
            # All are read before any is written, so a term that is repeated gets its sum only once.
            updates = []
            for term, totals in zip(terms, sums, strict=True):
                for k, total in enumerate(totals):
                    place, count = term + start + k * width, length and length - k * width
                    updates.append((place, place.load(count) + total, count))
            for place, total, count in updates:
                place.store(total, count)


def _add_terms(f: Function, pitch: Value, parts: Value, out: Pointer, terms: Pointer) -> None:
    for start, count in f.vectors(f.last - f.first, out.dtype):
        total = f.variable(f.zeros(out.dtype))
        for part in f.range(0, parts):
            total.add((terms + part * pitch + f.first + start).load(count))
        (out + f.first + start).store(total.get(), count)


def _sparse(
    f: Function, rows: Value, columns: Value, vectors: Value,
    out: Pointer, bounds: Pointer, indices: Pointer, values: Pointer, x: Pointer, *, size: int,
) -> None:  # fmt: skip
    unrolled = 4 if size < 3 else 2  # separate sums, so that one addition need not wait for the last
    for row in f.range(f.first, f.last):
        first, last = bounds[row], bounds[row + 1]
        split = last - (last - first) % unrolled
        for group in groups(f, vectors, size):
            sums = [[f.variable(f.zero(x.dtype)) for _ in range(unrolled)] for _ in group]
            for start, end, step in ((first, split, unrolled), (split, last, 1)):
                for entry in f.range(start, end, step):
                    for i in range(step):
                        for v, totals in zip(group, sums, strict=True):
                            totals[i].add(values[entry + i] * (x + v * columns)[indices[entry + i]])
            for v, totals in zip(group, sums, strict=True):
                out[v * rows + row] = sum((total.get() for total in totals[1:]), totals[0].get())


def _dense_entries(matrix: Matrix) -> np.ndarray | None:
    return matrix.entries if matrix.kind == "dense" else None


def by_blocks(
    tape: Tape, out: np.ndarray, shape: tuple[int, int], link: np.ndarray, x: np.ndarray, method: str
) -> None:
    """Record one of the methods of `_dense` for each vector along x's last axis."""
    (rows, columns), vectors = shape, x.size // x.shape[-1]
    size, work = group_size(vectors, largest_group()), rows * columns * (1 + vectors) // 8 + 1
    count = -(-vectors // size)
    # The number of terms must not depend on the number of threads, or results would.
    parts = min(rows // 16, 64 // count) if method == "forward" else min(rows // 64, _MOST_PARTS // count)
    parts = 1 << max(min(parts, work // 4096).bit_length() - 1, 0)
    pitch = out.size + _APART // x.itemsize
    terms = out if method == "forward" or parts == 1 else tape.temporary("terms", (parts, pitch), x.dtype)
    routine, arrays = Routine(_dense, method=method, size=size), (terms, link, x)
    scratch = size * _depth(size) * x.itemsize
    tape.launch(routine, parts * count, work, (rows, columns, vectors, parts, pitch), arrays, (), scratch)
    if terms is not out:
        tape.launch(Routine(_add_terms), out.size, parts * out.size // 4 + 1, (pitch, parts), (out, terms))


def _by_rows(tape: Tape, out: np.ndarray, A: Any, x: np.ndarray) -> None:
    vectors = x.size // x.shape[-1]
    arrays = (out, *map(np.ascontiguousarray, (A.indptr, A.indices, A.data)), x)
    work = 2 * (A.nnz + A.shape[0]) * vectors
    tape.launch(Routine(_sparse, size=group_size(vectors)), A.shape[0], work, (*A.shape, vectors), arrays)


def multiply(tape: Tape, out: np.ndarray, matrix: Matrix, x: np.ndarray, *, method: str) -> bool:
    """Record the method "forward", "adjoint" or "gram" of a real matrix whose entries are stored."""
    rows, columns = matrix.shape
    if matrix.kind == "outside" or matrix.entries.dtype != x.dtype:
        return False
    if x.shape[-1] != (rows if method == "adjoint" else columns):
        return False
    if out.shape != (*x.shape[:-1], rows if method == "forward" else columns):
        return False
    if method == "gram" and gram.pays(matrix, x.size // columns):
        gram.multiply(tape, out, matrix, x)
        return True
    if matrix.kind == "dense":
        by_blocks(tape, out, matrix.shape, tape.link(matrix, _dense_entries), x, method)
        return True
    if method == "gram":
        image = tape.temporary("image", (*x.shape[:-1], rows), x.dtype)
        _by_rows(tape, image, matrix.entries, x)
        x = image
    _by_rows(tape, out, matrix.entries if method == "forward" else matrix.transposed, x)
    return True
