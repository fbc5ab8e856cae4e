"""Runs a `simd` loop on through rows that follow each other in memory, as if they were one.

Short rows then fill their vectors, and none pays for starting a loop. A vector may hold the ends of rows anywhere,
so each lane knows its column, and the borders are masks on that.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from functools import reduce

from llvmlite import ir

from proxdsl.runtime.cpu import intrinsics
from proxdsl.runtime.cpu.accesses import Affine, Entry, Index, Lanes, Span
from proxdsl.runtime.cpu.simd import VectorLoop
from proxdsl.runtime.cpu.staging import Function, Value

_INT32 = ir.IntType(32)


class _Columns(Lanes):
    """Only `limits` count along the loop; all other spans are of columns. Those in `granted` hold for all."""

    def __init__(
        self, position: Value, columns: Value, width: Value, limits: Span | None, granted: Span
    ) -> None:
        super().__init__(position.f, position, columns.ir.type.count, limits)
        self._columns, self._width, self._granted = columns, width, granted

    def mask(self, span: Span) -> Value:
        def column(bound: Value) -> Value:
            return _narrowed(bound.at_least(0).at_most(self._width))

        tests = [self._columns >= column(low) for low in span.lows]
        tests += [self._columns < column(high) for high in span.highs if high not in self._granted.highs]
        return reduce(operator.and_, tests, super().mask(Span()))

    def load(self, entries: Sequence[Entry]) -> Callable[[int], Value]:
        return lambda number: self._loaded(*entries[number])

    def _loaded(self, array: Value, index: Index) -> Value:
        parts = [(index.plain, index.guard)]
        if index.ring:  # the columns from `turn` on have gone round once more than the others
            shift = index.ring.along.at(self.position.like(0))
            ahead = Value(self.f, intrinsics.ahead(self.f.builder, shift.ir, self._width.ir))
            near, turn = index.plain.plus(Affine.of(ahead - shift)), (self._width - ahead,)
            far = near.plus(Affine.of(self._width).times(-1))
            parts = [(near, index.guard & Span(highs=turn)), (far, index.guard & Span(lows=turn))]
        found = self._zeros(array)
        for place, span in parts:
            address = self.f.builder.gep(array.ir, [place.at(self.position).ir])
            pointer = self.f.builder.bitcast(address, found.ir.type.as_pointer())
            found = self._masked_load([pointer, _INT32(4), self.mask(span).ir], found)
        return found


class JoinedLoop(VectorLoop):
    """For a body whose indices all have stride 1, in arrays that are as wide as its loop is long."""

    def emit_rows(self, length: ir.Value, rows: ir.Value) -> None:
        f, count, width = self._f, self._count, Value(self._f, length)
        first, end = f.value(0), width * Value(f, rows)
        position = f.variable(first - self._misalignment(first, end))
        columns = f.variable(_columns_from(f, position.get(), count, width))
        step = _narrowed(Value(f, intrinsics.ahead(f.builder, f.value(count).ir, length)))
        last_whole = reduce(Value.at_most, self._whole_rows.highs, end) - count

        def emit_vector(limits: Span | None, granted: Span) -> None:
            self._emit_copy(_Columns(position.get(), columns.get(), width, limits, granted))
            moved = columns.get() + step
            back = moved - _narrowed(width)
            columns.set(
                Value(f, f.builder.select(f.builder.icmp_unsigned("<", back.ir, moved.ir), back.ir, moved.ir))
            )
            position.add(count)

        with f.repeat(lambda: position.get() < end):
            with f.when(position.get() >= 0), f.repeat(lambda: position.get() <= last_whole):
                emit_vector(None, self._whole_rows)
            with f.when(position.get() < end):
                emit_vector(Span((first,), (end,)), Span())


def _narrowed(number: Value) -> Value:
    return Value(number.f, number.f.builder.trunc(number.ir, _INT32))


def _columns_from(f: Function, start: Value, count: int, width: Value) -> Value:
    """(start + lane) % width, for a start near zero. Vectors of integers have no division."""
    steps = Value(f, ir.VectorType(_INT32, count)(list(range(count)))) + _narrowed(start)
    floats = ir.VectorType(ir.FloatType(), count)
    dividend, divisor = (
        Value(f, f.builder.sitofp(v.ir, floats)) for v in (steps, steps.like(_narrowed(width)))
    )
    quotient = ((dividend + 0.5) / divisor).ir
    turns = f.builder.fptosi(f.call(f"llvm.floor.v{count}f32", floats, quotient), steps.ir.type)
    return steps - Value(f, turns) * _narrowed(width)
