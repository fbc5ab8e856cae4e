"""The kernel form: one pass as scalar statements over flat arrays, with its indexing and borders decided.

It knows no language. Its expressions read the same in Python and in C, and a printer adds only loops,
declarations and the order of the parts.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Literal

from proxdsl.codegen.formulas import LONGEST_INLINE, Text, formula, number, use_counts
from proxdsl.codegen.fusion import Buffer, Pass, Store
from proxdsl.ir.names import Namer
from proxdsl.ir.nodes import Constant, Lookup, Map, Node, SizeOf, Spread, View, Window, ordered
from proxdsl.ir.sizes import Size, as_size

Type = Literal["int", "real", "bool"]


class Varies(IntEnum):
    NEVER = 0
    BY_ROW = 1
    BY_ENTRY = 2


@dataclass(frozen=True)
class Line:
    """`name = value`. A directional line depends on the tangent direction `d`."""

    name: str
    value: str
    type: Type
    varies: Varies
    directional: bool


@dataclass(frozen=True)
class Write:
    """Sets or adds to `array[index]`; a total is the sum over all entries, one for each direction if directional."""

    array: str
    index: str
    value: str
    mode: Literal["set", "add", "total"]
    directional: bool
    in_place: bool  # the kernel also reads this entry


@dataclass
class Body:
    """What happens at one entry. Every line comes before every write."""

    lines: list[Line] = field(default_factory=list)
    writes: list[Write] = field(default_factory=list)


@dataclass
class Kernel:
    name: str
    loops: list[tuple[str, str]]  # each index and its extent, the outermost first
    split: int | None  # the loop that threads may share without adding to the same entry
    directional: bool  # it has a loop of `d` over `D` directions
    integers: dict[str, Size]
    arrays: dict[str, Buffer]
    totals: dict[str, Buffer]
    tables: set[str]  # the arrays that hold int64
    body: Body  # right at every entry
    interior: (
        Body | None
    )  # simpler, and right where the last index is at least all `lows` and below all `highs`
    lows: list[str]
    highs: list[str]


@dataclass(frozen=True)
class _Index:
    """A whole number, as named terms plus a constant."""

    terms: tuple[str, ...] = ()
    constant: int = 0

    def plus(self, other: _Index) -> _Index:
        return _Index(self.terms + other.terms, self.constant + other.constant)

    def times(self, factor: str) -> _Index:
        if factor == "1":
            return self
        if factor.isdigit():
            return _Index(tuple(f"{factor} * {term}" for term in self.terms), self.constant * int(factor))
        scaled = {0: (), 1: (factor,)}.get(self.constant, (f"{self.constant} * {factor}",))
        return _Index((*(f"{term} * {factor}" for term in self.terms), *scaled))

    def __str__(self) -> str:
        return " + ".join(
            [*self.terms, *[str(self.constant)] * (self.constant != 0 or not self.terms)]
        ).replace("+ -", "- ")


class _Builder:
    def __init__(self, one: Pass, names: Callable[[Buffer], str], hints: Mapping[Node, str]) -> None:
        self.one, self.hints, self.namer = one, hints, Namer(("low", "high", "edge"))
        self.arrays: dict[str, Buffer] = {}
        self.array_names: dict[Buffer | str, str] = {}
        for buffer in (*one.loaded.values(), *(store.buffer for store in one.stores)):
            if (buffer.slot or buffer) not in self.array_names:
                name = self.array_names[buffer.slot or buffer] = self.namer.fresh(names(buffer))
                self.arrays[name] = buffer
        self.integers: dict[Size, str] = {}
        self.loops = [(self.namer.fresh(f"i{k}"), self.size(size)) for k, size in enumerate(one.shape)]
        self.inner = self.loops[-1][0] if self.loops else None
        self.facts: dict[str, tuple[Varies, bool]] = {
            index: (Varies.BY_ROW, False) for index, _ in self.loops
        }
        self.facts |= {"d": (Varies.BY_ROW, True), self.inner or "": (Varies.BY_ENTRY, False)}
        self.named: dict[tuple[str, Type], str] = {}
        self.lows: dict[str, None] = {}
        self.highs: dict[str, None] = {}
        self.tables: set[str] = set()

    def array(self, buffer: Buffer) -> str:
        return self.array_names[buffer.slot or buffer]

    def size(self, size: Size) -> str:
        """Sizes are opaque to a kernel, so that the levels of a wavelet can share one."""
        size = as_size(size)
        if size.is_Integer:
            return str(size)
        if size not in self.integers:
            self.integers[size] = self.namer.fresh(size.name if size.is_Symbol else "n")
        return self.integers[size]

    def _depends(self, text: str) -> tuple[Varies, bool]:
        words = "".join(c if f"_{c}".isidentifier() else " " for c in text).split()
        known = [self.facts[word] for word in words if word in self.facts]
        return max((varies for varies, _ in known), default=Varies.NEVER), any(d for _, d in known)

    def line(self, hint: str, value: str, type: Type) -> str:
        if value.isidentifier() or value.isdigit():
            return value
        if (value, type) not in self.named:
            name = self.named[value, type] = self.namer.fresh(hint)
            self.facts[name] = self._depends(value)
        name = self.named[value, type]
        self.lines.setdefault(name, Line(name, value, type, *self.facts[name]))
        return name

    def _windowed(self, index: _Index, window: Window, size: Size, guards: list[str]) -> _Index:
        offset = as_size(window.offset)
        shift = _Index((), int(offset)) if offset.is_Integer else _Index((self.size(offset),))
        moved = index.times(self.size(window.stride)).plus(shift)
        if window.border == "inside":
            return moved
        length = self.size(size)
        others = tuple(term for term in moved.terms if term != self.inner)
        if self.interior and self.inner in moved.terms and self._depends(" ".join(others))[0] == Varies.NEVER:
            low = _Index(tuple(f"-{term}" for term in others), -moved.constant)
            self.lows[str(low)] = self.highs[str(_Index((length,)).plus(low))] = None
            return moved
        if window.border == "wrap":  # kept positive, where C and Python agree on %
            turns = _Index((), max(-int(offset), 0)).times(length)
            return _Index((self.line("wrapped", f"({moved.plus(turns)}) % {length}", "int"),))
        guards.append(self.line("inside", f"(0 <= {moved}) & ({moved} < {length})", "bool"))
        return moved

    def _mapped(
        self,
        indices: list[_Index],
        mapping: Spread | Window | Lookup,
        small: Node | Buffer,
        guards: list[str],
    ) -> list[_Index]:
        """Where the large array's entry lies in the small one."""
        if isinstance(mapping, Spread):
            return [indices[axis] for axis in mapping.axes]
        mapped = list(indices)
        if isinstance(mapping, Lookup):
            mapped[mapping.axis] = _Index(
                (self.line("group", self.load(mapping.table, indices, list(guards)), "int"),)
            )
        else:
            mapped[mapping.axis] = self._windowed(
                indices[mapping.axis], mapping, small.shape[mapping.axis], guards
            )
        return mapped

    def _address(self, buffer: Buffer, indices: list[_Index], guards: list[str]) -> str:
        """The part that is fixed along a row gets a name. Outside the array, the address falls back inside."""
        row, entry, strides = _Index(), _Index(), list[str]()
        for index, size in zip(reversed(indices), reversed(buffer.shape), strict=True):
            along_row = self._depends(str(index))[0] == Varies.BY_ENTRY
            for stride in strides:
                index = index.times(stride)
            row, entry = (row, index.plus(entry)) if along_row else (index.plus(row), entry)
            strides.append(self.size(size) if buffer.batched or len(strides) + 1 < len(indices) else "")
        parts = []
        for part, by_entry in ((row, False), (entry, True)):
            tests = [guard for guard in guards if (self.facts[guard][0] == Varies.BY_ENTRY) == by_entry]
            text = f"where({' & '.join(tests)}, {part}, 0)" if tests else str(part)
            parts.append(text if by_entry else self.line("row", text, "int"))
        if buffer.batched:
            parts[0] = self.line(
                "drow", " + ".join([" * ".join(["d", *strides]), *[parts[0]] * (parts[0] != "0")]), "int"
            )
        return " + ".join(part for part in parts if part != "0") or "0"

    def load(self, node: Node, indices: list[_Index], guards: list[str]) -> str:
        while isinstance(node, View) and node not in self.one.loaded:
            indices, node = self._mapped(indices, node.mapping, node.source, guards), node.source
        if node in self.one.loaded:
            buffer = self.one.loaded[node]
            text = f"{self.array(buffer)}[{self._address(buffer, indices, guards)}]"
        else:
            text = self.texts[node].text
        if node.kind == "index":
            self.tables.add(self.array(buffer))
        return f"where({' & '.join(guards)}, {text}, real(0))" if guards and node.kind == "real" else text

    def _value(self, node: Node, here: list[_Index]) -> Text:
        if node in self.one.loaded or isinstance(node, View):
            return Text(self.load(node, here if node.shape else [], []))
        if isinstance(node, Constant | SizeOf):
            return Text(
                f"real({number(node.value).text if isinstance(node, Constant) else self.size(node.size)})"
            )
        assert isinstance(node, Map)
        return formula(node.op, [self.texts[argument] for argument in node.arguments], "real(1)")

    def _write(self, store: Store, here: list[_Index]) -> Write:
        buffer, name = store.buffer, self.array(store.buffer)
        indices = self._mapped(here, store.mapping, buffer, []) if store.mapping else here
        value = self.line("dvalue" if store.value.batched else "value", self.texts[store.value].text, "real")
        mode: Literal["set", "add", "total"] = "set" if not store.adds else "add" if buffer.shape else "total"
        in_place = any(self.array(other) == name for other in self.one.loaded.values())
        return Write(name, self._address(buffer, indices, []), value, mode, buffer.batched, in_place)

    def body(self, interior: bool) -> Body:
        self.interior = interior
        self.lines: dict[str, Line] = {}
        self.texts: dict[Node, Text] = {}
        here = [_Index((index,)) for index, _ in self.loops]
        roots = [store.value for store in self.one.stores]

        def is_leaf(node: Node) -> bool:
            base = node
            while isinstance(base, View):
                base = base.source
            return node in self.one.loaded or base in self.one.loaded

        nodes = [n for n in ordered(roots, is_leaf) if not n.shape or n.shape == self.one.shape]
        uses = use_counts((node for node in nodes if not is_leaf(node)), roots)
        for node in nodes:
            if isinstance(node, View) and not is_leaf(node) and not self._is_read_here(node, nodes, roots):
                continue
            text = self._value(node, here)
            hint = self.hints.get(node)
            if not isinstance(node, Constant) and (
                uses[node] > 1
                or len(text.text) > LONGEST_INLINE
                or not node.shape
                or (hint and not is_leaf(node))
            ):
                loaded = f"{self.array(self.one.loaded[node])}_" if node in self.one.loaded else None
                name = self.line(
                    loaded or hint or ("dt" if node.batched else "t"),
                    text.text,
                    "bool" if node.kind == "bool" else "real",
                )
                text = Text(name)
            self.texts[node] = text
        writes = [self._write(store, here) for store in self.one.stores]
        return Body(list(self.lines.values()), writes)

    @staticmethod
    def _is_read_here(node: Node, nodes: list[Node], roots: list[Node]) -> bool:
        return node in roots or any(isinstance(user, Map) and node in user.arguments for user in nodes)


def _split(one: Pass) -> int | None:
    """Rows if possible: that leaves the inner loop long, and a short first axis does not limit the threads."""
    rank = len(one.shape)
    allowed = set(range(rank))
    for store in one.stores:
        if isinstance(store.mapping, Lookup):
            allowed -= {rank + store.mapping.axis}
        elif isinstance(store.mapping, Spread) and store.buffer.shape:
            allowed &= {rank + axis for axis in store.mapping.axes}
    return max(allowed - {rank - 1} or allowed, default=None)


def kernel_form(one: Pass, name: str, names: Callable[[Buffer], str], hints: Mapping[Node, str]) -> Kernel:
    builder = _Builder(one, names, hints)
    interior, body = builder.body(interior=True), builder.body(interior=False)
    totals = {w.array: builder.arrays[w.array] for w in body.writes if w.mode == "total"}
    kernel = Kernel(
        name=name,
        loops=builder.loops,
        split=_split(one),
        directional=any(write.directional for write in body.writes),
        integers={name: size for size, name in builder.integers.items()},
        arrays={name: buffer for name, buffer in builder.arrays.items() if name not in totals},
        totals=totals,
        tables=builder.tables,
        body=body,
        interior=interior,
        lows=list(builder.lows),
        highs=list(builder.highs),
    )
    return kernel if builder.lows else replace(kernel, interior=None)
