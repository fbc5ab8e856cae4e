"""Where the lanes of a vector read and write: indices along a row, and the masks that keep them inside it."""

from __future__ import annotations

import operator
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache, reduce
from typing import NamedTuple

from llvmlite import ir

from proxdsl.runtime.cpu import machine
from proxdsl.runtime.cpu.staging import Function, Value, Variable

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

    def ahead(self, steps: int) -> Affine:
        return self._replace(constant=self.constant + steps * self.stride)

    def at(self, i: Value) -> Value:
        return sum((value * factor for value, factor in self.terms), i * self.stride + self.constant)

    def reaching(self, limit: Value) -> Value:
        """The first i at which this is at least the limit."""
        lacking = limit - self.at(limit.like(0))
        return lacking if self.stride == 1 else (lacking + (_FAR + 1) * self.stride - 1) // self.stride - _FAR


class Ring(NamedTuple):
    """Goes round an axis: `along` counts modulo `length`, and each step moves an index by `scale`."""

    along: Affine
    length: Value
    scale: int = 1


class Index(NamedTuple):
    """An index that is `plain` away from the borders. It may be used only within its `guard`."""

    plain: Affine
    guard: Span = Span()
    ring: Ring | None = None

    def plus(self, term: Affine) -> Index:
        return self._replace(plain=self.plain.plus(term))

    def times(self, factor: int) -> Index:
        ring = self.ring and self.ring._replace(scale=self.ring.scale * factor)
        return Index(self.plain.times(factor), self.guard, ring)

    def ahead(self, steps: int) -> Index:
        """As it is so many steps of the loop later."""
        ring = self.ring and self.ring._replace(along=self.ring.along.ahead(steps))
        return Index(self.plain.ahead(steps), self.guard, ring)


Entry = tuple[Value, Index]  # an array, and where in it
_Windows = dict[Entry, dict[int, int]]  # for each start, the numbers of entries and their distances from it


class Lanes:
    """One vector of a loop, from `position` on. Without `limits` it lies clear of all borders.

    With a `turn`, the loop goes once round all rings, which are known to start again so many steps from here.
    """

    def __init__(
        self, f: Function, position: Value, count: int, limits: Span | None, turn: int | None = None
    ) -> None:
        self.f, self.position, self.count, self.limits, self._turn = f, position, count, limits, turn
        self._order = list(range(count))  # the step of the loop that each lane holds

    def mask(self, span: Span) -> Value:
        """The lanes that are in the span and in the loop."""
        return self._masks(span & self.limits if self.limits else Span(), 1, range(self.count))[0]

    def load(self, entries: Sequence[Entry]) -> Callable[[int], Value]:
        """The entries by number, each emitted when it is first asked for. Lanes outside a guard are zero."""
        windows = self._windows(entries)
        read = self._read_at_border(windows).__getitem__ if self.limits else self._reader_inside(windows)
        pairs = [array for array, index in entries if index.plain.stride == 2]
        if not self.limits and len(pairs) > 2 * len(set(pairs)) and 2 * len(pairs) > len(entries):
            # In this order pairs are split within blocks, which is quicker; it pays for a filter's taps.
            run = _block(pairs[0]) // 2
            self._order.sort(key=lambda step: step % (self.count // 2) // run)
        starts = {number: start for start, members in windows.items() for number in members}
        return lambda k: self._picked(read(starts[k]), starts[k][1].plain.stride, windows[starts[k]][k])

    def store(self, entries: Sequence[Entry], vectors: Sequence[Value]) -> None:
        limits = self.limits or Span()
        if limits == Span() or "avx512f" in machine.features():
            return self._store(entries, vectors, limits)
        # AVX2's masked store is very slow on AMD's processors, and a vector at a border is often whole.
        tests = [
            *(self.position >= n for n in limits.lows),
            *(self.position + self.count <= n for n in limits.highs),
        ]
        for is_whole in self.f.either(reduce(operator.and_, tests)):
            self._store(entries, vectors, Span() if is_whole else limits)

    def _store(self, entries: Sequence[Entry], vectors: Sequence[Value], limits: Span) -> None:
        for (array, start), phases in self._windows(entries).items():
            stride = start.plain.stride
            wide, lanes = self._zeros(array, stride), range(stride * self.count)
            for number, phase in phases.items():
                spread = vectors[number].shuffled([self._order.index(k // stride) for k in lanes])
                wide = wide.shuffled([k + len(lanes) * (k % stride == phase) for k in lanes], spread)
            for k, place in enumerate(self._places((array, start), phases.values(), limits)):
                part = wide.shuffled(lanes[k * self.count :][: self.count]).ir
                self.f.call(f"llvm.masked.store.{suffix(part.type)}.p0", ir.VoidType(), part, *place)

    def _windows(self, entries: Sequence[Entry]) -> _Windows:
        """Neighbours within a stride move together, and so do the taps of a filter where it goes round."""
        groups: _Windows = defaultdict(dict)
        for number, (array, index) in enumerate(entries):
            origin, steps, stride = 0, 0, index.plain.stride
            if not self.limits:  # nothing wraps between neighbours here, so strides may start anywhere
                index = Index(index.plain)
                origin = min(other.plain.constant for same, other in entries if same is array)
            elif index.ring and index.ring.scale == stride and index.guard == Span():
                steps = (index.ring.along.constant + self.count // 2) % self.count
            phase = (index.plain.constant - origin) % stride
            groups[array, index.ahead(-steps).plus(Affine(0, -phase))][number] = steps * stride + phase
        windows: _Windows = {}
        for (array, index), members in groups.items():
            unused = min(members.values()) // index.plain.stride
            distances = {number: at - unused * index.plain.stride for number, at in members.items()}
            windows[array, index.ahead(unused)] = distances
        return windows

    def _reader_inside(self, windows: _Windows) -> Callable[[Entry], list[Value]]:
        """A vector as long as a cache line straddles two, which costs more than shuffling its neighbours."""

        @cache
        def read(start: Entry) -> list[Value]:
            (array, index), stride, block = start, start[1].plain.stride, _block(start[0])
            around = [(array, index.ahead(step)) for step in (-1, 1)]
            is_between = all(len(set(windows.get(other, {}).values())) == stride for other in around)
            if is_between and index.plain.constant // stride % 2 and 8 * stride <= 4 * block == self.count:
                order = [
                    k + (stride if k % block < block // 2 else self.count - stride) for k in range(self.count)
                ]
                return [a.shuffled(order, b) for a, b in zip(*map(read, around), strict=True)]
            places = self._places(start, windows[start].values(), Span())
            return [self._masked_load(place, self._zeros(array)) for place in places]

        return read

    def _read_at_border(self, windows: _Windows) -> dict[Entry, list[Value]]:
        found: dict[Entry, list[Variable]] = defaultdict(list)
        for ring in dict.fromkeys(index.ring for _, index in windows):
            own = {start: members.values() for start, members in windows.items() if start[1].ring == ring}
            for array, index in own:
                found[array, index] = [
                    self.f.variable(self._zeros(array)) for _ in range(2 * index.plain.stride)
                ]
            extra = max(max(distances) // index.plain.stride for (_, index), distances in own.items())
            for span, back in self._turns(ring, extra):
                for (array, index), distances in own.items():
                    places = self._places((array, index.plus(back)), distances, span & index.guard)
                    for part, place in zip(found[array, index], places, strict=False):
                        part.set(self._masked_load(place, part.get()))
        return {start: [part.get() for part in parts] for start, parts in found.items()}

    def _turns(self, ring: Ring | None, extra: int) -> Iterator[tuple[Span, Affine]]:
        """A loop over the times that the steps, and `extra` more, go round: which ones, and how far they move."""
        assert self.limits
        if ring is None:
            yield self.limits, Affine()
            return
        if self._turn is not None:  # the masks come to constants
            turn, origin = (self.position + (self._turn - ring.along.constant),), self.position + self._turn
            yield Span(highs=turn), Affine.of(origin - ring.length).times(-ring.scale)
            yield Span(lows=turn), Affine.of(origin).times(-ring.scale)
            return
        f, along, length = self.f, ring.along, ring.length.at_least(1)
        end = reduce(Value.at_most, self.limits.highs, self.position + self.count) + extra
        passed = f.variable(0)
        with f.repeat(lambda: passed.get() > along.at(self.position)):
            passed.add(0 - length)
        with f.repeat(lambda: passed.get() < along.at(end)):
            start = passed.get()
            yield (
                Span((along.reaching(start),), (along.reaching(start + length),)),
                Affine.of(start).times(-ring.scale),
            )
            passed.add(length)

    def _picked(self, parts: Sequence[Value], stride: int, distance: int) -> Value:
        """The entries from this distance on. The taps of one phase share all but their last shuffle."""
        steps, phase = divmod(distance, stride)
        near, far = (
            _joined(half).shuffled([phase + stride * k for k in self._order])
            for half in (parts[:stride], parts[-stride:])
        )
        return near.shuffled(range(steps, steps + self.count), far)

    def _places(self, start: Entry, distances: Collection[int], span: Span) -> Iterator[list[ir.Value]]:
        """The address, the alignment and the mask of each vector in a window."""
        (array, index), builder = start, self.f.builder
        stride, kind = index.plain.stride, self._zeros(array).ir.type.as_pointer()
        wanted = {distance + stride * step for distance in distances for step in range(self.count)}
        for k, mask in enumerate(self._masks(span, stride, wanted)):
            address = builder.gep(array.ir, [(index.plain.at(self.position) + k * self.count).ir])
            yield [builder.bitcast(address, kind), _INT32(4), mask.ir]

    def _masks(self, span: Span, stride: int, wanted: Collection[int]) -> list[Value]:
        """For consecutive vectors with `stride` entries to a step: those wanted whose step is in the span."""
        f, masks = self.f, []

        def relative(bound: Value) -> Value:
            near = (bound - self.position).at_least(0).at_most(2 * self.count)
            return Value(f, f.builder.trunc(near.ir, _INT32)).repeated(self.count)

        lows, highs = ([*map(relative, bounds)] for bounds in span)
        for start in range(0, max(wanted) + 1, self.count):
            entries = range(start, start + self.count)
            steps = Value(f, ir.VectorType(_INT32, self.count)([k // stride for k in entries]))
            mask = Value(f, ir.VectorType(ir.IntType(1), self.count)([int(k in wanted) for k in entries]))
            masks.append(
                reduce(operator.and_, [*(steps >= n for n in lows), *(steps < n for n in highs)], mask)
            )
        return masks

    def _masked_load(self, place: Sequence[ir.Value], otherwise: Value) -> Value:
        kind = otherwise.ir.type
        return Value(self.f, self.f.call(f"llvm.masked.load.{suffix(kind)}.p0", kind, *place, otherwise.ir))

    def _zeros(self, array: Value, vectors: int = 1) -> Value:
        return Value(self.f, ir.VectorType(array.ir.type.pointee, vectors * self.count)(None))


def _block(array: Value) -> int:
    """The entries in 16 bytes, within which shuffles are quickest."""
    return 4 if array.ir.type.pointee == ir.FloatType() else 2


def _joined(vectors: Sequence[Value]) -> Value:
    """One vector that starts with all their lanes."""
    if len(vectors) == 1:
        return vectors[0]
    half = (len(vectors) + 1) // 2
    first, second = _joined(vectors[:half]), _joined([*vectors[half:], vectors[0]][:half])
    return first.shuffled(range(2 * first.ir.type.count), second)


def suffix(kind: ir.Type) -> str:
    """A type as the names of LLVM's intrinsics spell it."""
    return f"v{kind.count}{suffix(kind.element)}" if isinstance(kind, ir.VectorType) else kind.intrinsic_name
