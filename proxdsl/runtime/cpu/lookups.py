"""Vectors of entries whose places come from a table, as those of groups and blocks do. This needs AVX-512.

The members of a group are mostly neighbours, and then one load holds all that a vector looks up.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from llvmlite import ir

from proxdsl.runtime.cpu.accesses import suffix
from proxdsl.runtime.cpu.staging import Pointer, Value

_INT32 = ir.IntType(32)


class Places:
    """Where the lanes of a mask lie in an array. The others take the place of the lowest."""

    def __init__(self, array: Value, start: Value, indices: Value, mask: Value) -> None:
        self._f, self._mask, self._count = array.f, mask, indices.ir.type.count
        self._low = self._reduced("umin", mask.choose(indices, -1))  # negative if the mask is empty
        self._offsets = mask.choose(indices - self._low, 0)
        self._spanned = self._reduced("umax", self._offsets) + 1
        dtype = np.dtype("f" if array.ir.type.pointee == ir.FloatType() else "d")
        self._first = Pointer(self._f, array.ir, dtype) + start + self._low
        kind = ir.VectorType(ir.IntType(8 * dtype.itemsize), self._count)
        self._near = Value(self._f, self._f.builder.trunc(self._offsets.ir, kind))

    def load(self) -> Value:
        f, zeros = self._f, self._f.zeros(self._first.dtype)
        found = f.variable(zeros)
        with f.when(self._low >= 0):
            for are_near in f.either(self._spanned <= self._count):
                vector = zeros.ir
                if are_near:
                    name = f"llvm.x86.avx512.permvar.{'sf' if self._first.dtype.char == 'f' else 'df'}.512"
                    vector = f.call(name, vector.type, self._first.load(self._spanned).ir, self._near.ir)
                for lane, place in () if are_near else self._each():
                    vector = f.builder.insert_element(vector, place[0].ir, lane)
                found.set(Value(f, vector))
        return found.get()

    def add(self, addends: Value) -> None:
        f, count, terms = self._f, self._count, self._mask.choose(addends, 0.0)
        places = self._mask.choose(self._near, -count)
        nowhere = places.like(-count)
        following = places.shuffled(range(1, count + 1), nowhere)
        rise = following - places
        is_orderly = (places < 0) | (following < 0) | ((rise >= 0) & (rise <= 1))
        with f.when(self._low >= 0):
            for in_runs in f.either(self._reduced("and", is_orderly) & (self._spanned <= count)):
                if in_runs:
                    ends = (places >= 0) & ((rise < 0) | (rise > 0))
                    sums = _running_sums(terms, places, nowhere).ir
                    name = f"llvm.x86.avx512.mask.compress.{suffix(sums.type)}"
                    totals = Value(f, f.call(name, sums.type, sums, sums, ends.ir))
                    self._first.store(self._first.load(self._spanned) + totals, self._spanned)
                for lane, place in () if in_runs else self._each():
                    place[0] += Value(f, f.builder.extract_element(terms.ir, lane))

    def _each(self) -> Iterator[tuple[ir.Value, Pointer]]:
        for lane in map(_INT32, range(self._count)):
            yield lane, self._first + Value(self._f, self._f.builder.extract_element(self._offsets.ir, lane))

    def _reduced(self, name: str, vector: Value) -> Value:
        kind = vector.ir.type
        return Value(
            self._f, self._f.call(f"llvm.vector.reduce.{name}.{suffix(kind)}", kind.element, vector.ir)
        )


def _running_sums(terms: Value, places: Value, nowhere: Value) -> Value:
    """For each lane, the sum of the terms since its run of equal places began."""
    count = places.ir.type.count
    for power in range(count.bit_length() - 1):
        earlier = [lane - 2**power if lane >= 2**power else count for lane in range(count)]
        is_same = places.shuffled(earlier, nowhere).equals(places)
        terms = is_same.choose(terms + terms.shuffled(earlier), terms)
    return terms
