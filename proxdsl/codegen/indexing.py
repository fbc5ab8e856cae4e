"""Turns reads through views into addresses in flat arrays, and decides what happens at the borders."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from proxdsl.codegen.footprints import loop_order
from proxdsl.codegen.fusion import Buffer, Pass
from proxdsl.codegen.kernels import Line, Type, Varies
from proxdsl.ir.names import Namer
from proxdsl.ir.nodes import Lookup, Node, Spread, View, Window
from proxdsl.ir.sizes import Shape, Size, as_size


@dataclass(frozen=True)
class Index:
    """A whole number, as named terms plus a constant."""

    terms: tuple[str, ...] = ()
    constant: int = 0

    def plus(self, other: Index) -> Index:
        return Index(self.terms + other.terms, self.constant + other.constant)

    def times(self, factor: str) -> Index:
        if factor == "1":
            return self
        if factor.isdigit():
            return Index(tuple(f"{factor} * {term}" for term in self.terms), self.constant * int(factor))
        scaled = {0: (), 1: (factor,), -1: (f"-{factor}",)}.get(
            self.constant, (f"{self.constant} * {factor}",)
        )
        return Index((*(f"{term} * {factor}" for term in self.terms), *scaled))

    def __str__(self) -> str:
        parts = [*self.terms, str(self.constant)] if self.constant or not self.terms else self.terms
        return " + ".join(parts).replace("+ -", "- ")


class Scope:
    """The names in one kernel, and the lines that define them."""

    def __init__(self, one: Pass, names: Callable[[Buffer], str]) -> None:
        self.one, self._namer = one, Namer()
        self.arrays: dict[str, Buffer] = {}
        self._array_names: dict[Buffer | str, str] = {}
        for buffer in (*one.loaded.values(), *(store.buffer for store in one.stores)):
            if (buffer.slot or buffer) not in self._array_names:
                name = self._array_names[buffer.slot or buffer] = self._namer.fresh(names(buffer))
                self.arrays[name] = buffer
        self.layouts = {
            buffer: self._namer.fresh(f"{name}_rows")
            for name, buffer in self.arrays.items()
            if buffer.by_rows
        }
        self.tables: set[str] = set()
        self.integers: dict[Size, str] = {}
        self.axes = [(self._namer.fresh(f"i{k}"), self.size(size)) for k, size in enumerate(one.shape)]
        self.loops = [self.axes[k] for k in loop_order(one)]
        self.inner = self.loops[-1][0] if self.loops else ""
        self._facts = {index: (Varies.BY_ROW, False) for index, _ in self.loops}
        self._facts |= {"d": (Varies.BY_ROW, True), self.inner: (Varies.BY_ENTRY, False)}
        self._defined: dict[tuple[str, Type], Line] = {}

    def array(self, buffer: Buffer) -> str:
        return self._array_names[buffer.slot or buffer]

    def size(self, size: Size) -> str:
        """Sizes are opaque to a kernel, so that the levels of a wavelet can share one."""
        size = as_size(size)
        if size.is_Integer:
            return str(size)
        if size not in self.integers:
            self.integers[size] = self._namer.fresh(size.name if size.is_Symbol else "n")
        return self.integers[size]

    def _depends(self, text: str) -> tuple[Varies, bool]:
        known = [
            self._facts[word]
            for word in re.split(r"[-+*/%&|<=,()\[\] ]+", text)
            if word and word in self._facts
        ]
        return max((varies for varies, _ in known), default=Varies.NEVER), any(d for _, d in known)

    def varies(self, text: str) -> Varies:
        return self._depends(text)[0]

    def define(self, hint: str, value: str, type: Type) -> Line:
        if (value, type) not in self._defined:
            name = self._namer.fresh(hint)
            self._facts[name] = self._depends(value)
            self._defined[value, type] = Line(name, value, type, *self._facts[name])
        return self._defined[value, type]


class Indexer:
    """The addresses in a kernel's body, and the lines that it has so far."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.here = [Index((index,)) for index, _ in scope.axes]
        self.lines: dict[str, Line] = {}

    def line(self, hint: str, value: str, type: Type) -> str:
        if value.isidentifier() or value.isdigit():
            return value
        line = self.scope.define(hint, value, type)
        return self.lines.setdefault(line.name, line).name

    def load(self, node: Node, indices: list[Index], scalar: Callable[[Node], str], guards: list[str]) -> str:
        """The entry of a stored array or of a view. `scalar` gives the text of a scalar that is not stored."""
        loaded = self.scope.one.loaded
        while isinstance(node, View) and node not in loaded:
            indices, node = self._viewed(indices, node, guards), node.source
        inside = " & ".join(guards)
        if node in loaded:
            array, address = self.scope.array(loaded[node]), self.address(loaded[node], indices, guards)
            if node.kind == "index":
                self.scope.tables.add(array)
            if guards and node.shape:
                return f"read({array}, {address}, {inside})"
        text = f"{array}[{address}]" if node in loaded else scalar(node)
        return f"where({inside}, {text}, real(0))" if guards and node.kind == "real" else text

    def _viewed(self, indices: list[Index], view: View, guards: list[str]) -> list[Index]:
        window = view.mapping
        moved = self.mapped(indices, window, guards)
        if isinstance(window, Window) and window.border == "pad":
            guards += [self.line("inside", t, "bool") for t in self._tests(moved[window.axis], view, window)]
        elif isinstance(window, Window) and window.border == "wrap":
            length = self.scope.size(view.source.shape[window.axis])
            wrapped = f"wrap({indices[window.axis]}, {window.offset}, {length})"
            moved[window.axis] = Index((self.line("wrapped", wrapped, "int"),))
        return moved

    def mapped(
        self, indices: list[Index], mapping: Spread | Window | Lookup, guards: list[str]
    ) -> list[Index]:
        """Where the large array's entry lies in the small one, borders aside."""
        if isinstance(mapping, Spread):
            return [indices[axis] for axis in mapping.axes]
        if isinstance(mapping, Lookup):
            index = Index((self.line("group", self.load(mapping.table, indices, str, list(guards)), "int"),))
        else:
            offset = as_size(mapping.offset)
            shift = Index((), int(offset)) if offset.is_Integer else Index((self.scope.size(offset),))
            index = indices[mapping.axis].times(self.scope.size(mapping.stride)).plus(shift)
        mapped = list(indices)
        mapped[mapping.axis] = index
        return mapped

    def _tests(self, index: Index, view: View, window: Window) -> list[str]:
        before, after = _leaves_source(view, window)
        upper = [f"{index} < {self.scope.size(view.source.shape[window.axis])}"] if after else []
        return [f"{index} >= 0", *upper] if before else upper

    def address(self, buffer: Buffer, indices: list[Index], guards: Sequence[str] = ()) -> str:
        """The part that is fixed along a row gets a name."""
        if not buffer.by_rows:
            return _added(*self._flat(indices, buffer.shape, buffer.batched))
        number = _added(*self._flat(indices[:-1], buffer.shape[:-1], buffer.batched, named=False))
        starts, varies = self.scope.layouts[buffer], self.scope.varies
        inside = " & ".join(guard for guard in guards if varies(guard) <= max(varies(number), Varies.BY_ROW))
        start = f"read({starts}, {number}, {inside})" if inside else f"{starts}[{number}]"
        return _added(self.line("drow" if buffer.batched else "row", start, "int"), str(indices[-1]))

    def _flat(self, indices: list[Index], shape: Shape, batched: bool, named: bool = True) -> tuple[str, str]:
        """The place in C order: the part that is fixed along a row, and the rest."""
        row, entry, strides = Index(), Index(), list[str]()
        for axis, (index, size) in enumerate(zip(reversed(indices), reversed(shape), strict=True)):
            along_row = self.scope.varies(str(index)) == Varies.BY_ENTRY
            for stride in strides:
                index = index.times(stride)
            row, entry = (row, index.plus(entry)) if along_row else (index.plus(row), entry)
            strides.append(self.scope.size(size) if batched or axis + 1 < len(indices) else "")
        start = self.line("row", str(row), "int") if named else str(row)
        if batched:
            start = _added(" * ".join(["d", *strides]), start)
        return self.line("drow", start, "int") if named else start, str(entry)


def _leaves_source(view: View, window: Window) -> tuple[bool, bool]:
    """Whether the window may start before its source, and whether it may end after it."""
    offset = as_size(window.offset)
    excess = as_size(view.shape[window.axis] + offset - view.source.shape[window.axis])
    return not (offset.is_Integer and offset >= 0), not (excess.is_Integer and excess <= 0)


def _added(*parts: str) -> str:
    return " + ".join(part for part in parts if part != "0") or "0"
