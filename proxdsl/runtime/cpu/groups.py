"""Groups of vectors that a routine holds in the registers, and the sums of rows that it forms in them."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from proxdsl.runtime.cpu.staging import Function, Pointer, Value, lanes


def group_size(vectors: int, most: int = 4) -> int:
    """How many vectors to hold in registers at once, so that the last group is nearly full."""
    return -(-vectors // -(-vectors // most))


def groups(f: Function, vectors: Value, size: int) -> Iterator[list[Value]]:
    """The vectors' numbers in groups. The last group repeats its last member to be full."""
    for first in f.range(0, vectors, size):
        yield [(first + member).at_most(vectors - 1) for member in range(size)]


def largest_group() -> int:
    """Of which three vectors each fit in the registers, beside what is added to them."""
    return lanes(np.dtype(np.float64))


def combined(
    f: Function, size: int, breadth: int, dtype: np.dtype, rows: Iterator[tuple[Pointer, list[Value]]],
    length: Value | None = None,
) -> list[list[Value]]:  # fmt: skip
    """`size` sums of `breadth` vectors each, over a loop that gives a row and its weight in each sum.

    With a `length`, the rows end there.
    """
    sums = [[f.variable(f.zeros(dtype)) for _ in range(breadth)] for _ in range(size)]
    for row, weights in rows:
        entries = [
            (row + k).load(length and length - k) for k in range(0, breadth * lanes(dtype), lanes(dtype))
        ]
        for totals, weight in zip(sums, weights, strict=True):
            for total, entry in zip(totals, entries, strict=True):
                total.add(entry * weight)
    return [[total.get() for total in totals] for totals in sums]
