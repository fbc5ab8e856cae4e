"""Products with dense and sparse matrices on a tape. All the vectors share one pass over the matrix."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from proxdsl.runtime.calls import Matrix
from proxdsl.runtime.cpu import gram
from proxdsl.runtime.cpu.groups import group_size, groups
from proxdsl.runtime.cpu.staging import Function, Pointer, Routine, Value

if TYPE_CHECKING:
    from proxdsl.runtime.cpu.tape import Tape

_ROWS = 4  # of a dense matrix at a time
_MOST_VECTORS = 24  # with more, arithmetic outweighs reading the matrix, and BLAS is faster
_MOST_PARTS = 16


def _dense(
    f: Function, rows: Value, columns: Value, vectors: Value, parts: Value,
    out: Pointer, link: Pointer, x: Pointer, *, method: str, size: int,
) -> None:  # fmt: skip
    """Each part of the rows gives entries of A x, or else its own term of Aᵀx or AᵀA x."""
    A = link[0].pointer(x.dtype)
    blocks = (rows + (_ROWS - 1)) // _ROWS
    for part in f.range(f.first, f.last):
        term = out + part * vectors * columns
        if method != "forward":
            for start, count in f.vectors(vectors * columns, A.dtype):
                (term + start).store(f.zeros(A.dtype), count)
        for top in f.range(blocks * part // parts * _ROWS, blocks * (part + 1) // parts * _ROWS, _ROWS):
            numbers = [(top + r).at_most(rows - 1) for r in range(_ROWS)]
            lines = [A + number * columns for number in numbers]
            for group in groups(f, vectors, size):
                if method == "adjoint":
                    images = [[x[v * rows + number] for number in numbers] for v in group]
                else:
                    images = dots(f, lines, [x + v * columns for v in group], columns)
                if method == "forward":
                    for v, image in zip(group, images, strict=True):
                        for number, entry in zip(numbers, image, strict=True):
                            out[v * rows + number] = entry
                else:
                    weights = [
                        [(top + r < rows).choose(e, 0.0) for r, e in enumerate(image)] for image in images
                    ]
                    add_multiples(f, [term + v * columns for v in group], weights, lines, columns)


def dots(f: Function, lines: list[Pointer], operands: list[Pointer], length: Value) -> list[list[Value]]:
    sums = [[f.variable(f.zeros(line.dtype)) for line in lines] for _ in operands]
    for start, count in f.vectors(length, lines[0].dtype):
        entries = [(line + start).load(count) for line in lines]
        for operand, totals in zip(operands, sums, strict=True):
            values = (operand + start).load(count)
            for total, entry in zip(totals, entries, strict=True):
                total.add(entry * values)
    return [[total.get().summed() for total in totals] for totals in sums]


def add_multiples(
    f: Function, targets: list[Pointer], weights: list[list[Value]], lines: list[Pointer], length: Value
) -> None:
    for start, count in f.vectors(length, lines[0].dtype):
        entries = [(line + start).load(count) for line in lines]
        # All are read before any is written, so a target that is repeated gets its sum only once.
        sums = [
            sum(map(Value.__mul__, entries, multiples), (target + start).load(count))
            for target, multiples in zip(targets, weights, strict=True)
        ]
        for target, total in zip(targets, sums, strict=True):
            (target + start).store(total, count)


def _add_terms(f: Function, length: Value, parts: Value, out: Pointer, terms: Pointer) -> None:
    for start, count in f.vectors(f.last - f.first, out.dtype):
        total = f.variable(f.zeros(out.dtype))
        for part in f.range(0, parts):
            total.add((terms + part * length + f.first + start).load(count))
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


def _by_blocks(tape: Tape, out: np.ndarray, matrix: Matrix, x: np.ndarray, method: str) -> bool:
    """Record A x ("forward"), Aᵀx ("adjoint") or AᵀA x ("gram") for each vector along x's last axis."""
    A, (rows, columns), vectors = matrix.entries, matrix.shape, x.size // x.shape[-1]
    if vectors > _MOST_VECTORS and vectors * A.size > 1 << 16:
        left, right = (array.reshape(vectors, -1) for array in (x, out))
        if method == "gram":
            image = tape.temporary("image", (vectors, rows), x.dtype)
            tape.python(np.matmul, left, A.T, image)
            left = image
        tape.python(np.matmul, left, A.T if method == "forward" else A, right)
        return True
    work = A.size * (1 + vectors) // 8 + 1
    # The number of terms must not depend on the number of threads, or results would.
    parts = max(min(rows // _ROWS, 64) if method == "forward" else min(rows // 64, _MOST_PARTS), 1)
    parts = 1 << max(min(parts, work // 4096).bit_length() - 1, 0)
    terms = out if method == "forward" or parts == 1 else tape.temporary("terms", (parts, out.size), x.dtype)
    routine = Routine(_dense, method=method, size=group_size(vectors))
    tape.launch(
        routine, parts, work, (rows, columns, vectors, parts), (terms, tape.link(matrix, _dense_entries), x)
    )
    if terms is not out:
        tape.launch(Routine(_add_terms), out.size, terms.size // 4 + 1, (out.size, parts), (out, terms))
    return True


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
        return _by_blocks(tape, out, matrix, x, method)
    if method == "gram":
        image = tape.temporary("image", (*x.shape[:-1], rows), x.dtype)
        _by_rows(tape, image, matrix.entries, x)
        x = image
    _by_rows(tape, out, matrix.entries if method == "forward" else matrix.transposed, x)
    return True
