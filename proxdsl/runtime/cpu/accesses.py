"""Where the lanes of a vector read and write: indices along a row, and the masks that keep them inside it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from llvmlite import ir

from proxdsl.runtime.cpu.staging import WORD, Function, Value

_FAR = 1 << 56  # beyond any index
_INT32 = ir.IntType(32)


class Span(NamedTuple):
    """The values of a loop's index that are at least all `lows`, and below all `highs`."""

    lows: tuple[Value, ...] = ()
    highs: tuple[Value, ...] = ()

    @classmethod
    def provided(cls, test: Value) -> Span:
        """All of them or none."""
        return cls(highs=(test.choose(_FAR, -_FAR),))

    def __and__(self, other: Span) -> Span:
        return Span(self.lows + other.lows, self.highs + other.highs)


class Affine(NamedTuple):
    """stride * i + constant, plus multiples of numbers that are fixed along the loop over i."""

    stride: int = 0
    constant: int = 0
    terms: tuple[tuple[Value, int], ...] = ()

    @classmethod
    def of(cls, value: Value) -> Affine:
        return cls(terms=((value, 1),))

    def plus(self, other: Affine) -> Affine:
        return Affine(self.stride + other.stride, self.constant + other.constant, self.terms + other.terms)

    def times(self, factor: int) -> Affine:
        return Affine(
            self.stride * factor, self.constant * factor, tuple((v, k * factor) for v, k in self.terms)
        )

    def at(self, i: Value) -> Value:
        return sum((value * factor for value, factor in self.terms), i * self.stride + self.constant)

    def reaching(self, limit: Value) -> Value:
        """The first i at which this is at least the limit."""
        lacking = limit - self.at(limit.like(0))
        return lacking if self.stride == 1 else (lacking + (_FAR + 1) * self.stride - 1) // self.stride - _FAR


class Index(NamedTuple):
    """An index that is `plain` away from the borders, and everywhere one of its `cases`."""

    plain: Affine
    cases: tuple[tuple[Span, Affine], ...]

    @classmethod
    def of(cls, plain: Affine) -> Index:
        return cls(plain, ((Span(), plain),))

    def plus(self, term: Affine) -> Index:
        return Index(self.plain.plus(term), tuple((span, case.plus(term)) for span, case in self.cases))

    def times(self, factor: int) -> Index:
        return Index(self.plain.times(factor), tuple((span, case.times(factor)) for span, case in self.cases))

    def within(self, guard: Span) -> Index:
        return Index(self.plain, tuple((span & guard, case) for span, case in self.cases))

    def wrapped(self, shift: int, ahead: Value, length: Value) -> Index:
        """Moved round an axis of this length. `ahead` is the shift modulo the length."""
        cases = []
        for span, case in self.cases:
            moved = case.plus(Affine.of(ahead))
            turn = (moved.reaching(length),)
            cases += [
                (span & Span(highs=turn), moved),
                (span & Span(lows=turn), moved.plus(Affine.of(length).times(-1))),
            ]
        return Index(self.plain.plus(Affine(0, shift)), tuple(cases))


Entry = tuple[Value, Index]  # an array, and where in it


class Lanes:
    """One vector of a loop, from `position` on. Without `limits` it lies clear of all borders."""

    def __init__(self, f: Function, position: Value, count: int, limits: Span | None) -> None:
        self.f, self.position, self.count, self.limits = f, position, count, limits
        self._order = list(range(count))  # the step of the loop that each lane holds
        self._bits: dict[tuple[Value, int], Value] = {}

    def mask(self, span: Span, stride: int = 1, phases: Collection[int] = (0,)) -> ir.Value:
        """Of `stride` entries for each lane, these phases of the lanes that are in the span."""
        size = stride * self.count
        wanted = sum(1 << k for k in range(size) if k % stride in phases)
        bits = Value(self.f, ir.IntType(2 * size)(wanted))
        if self.limits is not None:
            span &= self.limits
            for high in span.highs:
                bits &= self._below(high, stride)
            for low in span.lows:
                bits &= -1 - self._below(low, stride)
        builder = self.f.builder
        return builder.bitcast(builder.trunc(bits.ir, ir.IntType(size)), ir.VectorType(ir.IntType(1), size))

    def _below(self, bound: Value, stride: int) -> Value:
        if (bound, stride) not in self._bits:
            word, builder = ir.IntType(2 * stride * self.count), self.f.builder
            count = ((bound - self.position).at_least(0).at_most(self.count) * stride).ir
            count = (builder.trunc if word.width < WORD.width else builder.zext)(count, word)
            self._bits[bound, stride] = Value(self.f, builder.shl(word(1), count)) - 1
        return self._bits[bound, stride]

    def load(self, entries: Sequence[Entry]) -> list[Value]:
        """Lanes outside all the cases of an index are zero."""
        vectors = {}
        pairs = [array for array, index in entries if index.plain.stride == 2]
        if self.limits is None and len(pairs) > 2 * len(set(pairs)) and 2 * len(pairs) > len(entries):
            # In this order pairs are split within 16-byte blocks, which is quicker; it pays for a filter's taps.
            run = 2 if pairs[0].ir.type.pointee == ir.FloatType() else 1
            self._order.sort(key=lambda step: step % (self.count // 2) // run)
        for (array, start), phases in self._strides(entries).items():
            stride = start.plain.stride
            kind = ir.VectorType(array.ir.type.pointee, stride * self.count)
            wide = kind(None)
            for operands in self._places(array, start, phases.values(), kind):
                wide = self.f.call(f"llvm.masked.load.{suffix(kind)}.p0", kind, *operands, wide)
            for number, phase in phases.items():
                vectors[number] = Value(self.f, wide).shuffled([phase + stride * k for k in self._order])
        return [vectors[number] for number in range(len(entries))]

    def store(self, entries: Sequence[Entry], vectors: Sequence[Value]) -> None:
        for (array, start), phases in self._strides(entries).items():
            stride = start.plain.stride
            kind = ir.VectorType(array.ir.type.pointee, stride * self.count)
            wide, lanes = Value(self.f, kind(None)), range(kind.count)
            for number, phase in phases.items():
                spread = vectors[number].shuffled([self._order.index(k // stride) for k in lanes])
                wide = wide.shuffled([k + kind.count * (k % stride == phase) for k in lanes], spread)
            for operands in self._places(array, start, phases.values(), kind):
                self.f.call(f"llvm.masked.store.{suffix(kind)}.p0", ir.VoidType(), wide.ir, *operands)

    def _strides(self, entries: Sequence[Entry]) -> dict[Entry, dict[int, int]]:
        """Neighbours within a stride move together. For each start, their numbers and their phases."""
        groups: dict[Entry, dict[int, int]] = defaultdict(dict)
        for number, (array, index) in enumerate(entries):
            origin = 0
            if self.limits is None:  # nothing wraps between neighbours here, so strides may start anywhere
                index = Index.of(index.plain)
                origin = min(other.plain.constant for same, other in entries if same is array)
            phase = (index.plain.constant - origin) % index.plain.stride
            groups[array, index.plus(Affine(0, -phase))][number] = phase
        return groups

    def _places(self, array: Value, index: Index, phases: Collection[int], kind: ir.Type) -> list[Any]:
        """The address, its alignment and the mask for each case."""
        builder = self.f.builder
        return [
            (
                builder.bitcast(builder.gep(array.ir, [case.at(self.position).ir]), kind.as_pointer()),
                _INT32(4),
                self.mask(span, case.stride, phases),
            )
            for span, case in index.cases
        ]


def suffix(kind: ir.Type) -> str:
    """A type as the names of LLVM's intrinsics spell it."""
    return f"v{kind.count}{suffix(kind.element)}" if isinstance(kind, ir.VectorType) else kind.intrinsic_name
