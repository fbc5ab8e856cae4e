"""Splits the vectors that a routine works on into groups that fit in the registers."""

from __future__ import annotations

from collections.abc import Iterator

from proxdsl.runtime.cpu.staging import Function, Value


def group_size(vectors: int, most: int = 4) -> int:
    """How many vectors to hold in registers at once, so that the last group is nearly full."""
    return -(-vectors // -(-vectors // most))


def groups(f: Function, vectors: Value, size: int) -> Iterator[list[Value]]:
    """The vectors' numbers in groups. The last group repeats its last member to be full."""
    for first in f.range(0, vectors, size):
        yield [(first + member).at_most(vectors - 1) for member in range(size)]
