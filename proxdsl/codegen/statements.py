"""Writes a pass in the kernel form."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping

from proxdsl.codegen.footprints import base_of, border_rows, footprints, shared_loop, stacked_loops
from proxdsl.codegen.formulas import Text, formula, number, reading_order, use_counts
from proxdsl.codegen.fusion import Buffer, Pass, Store
from proxdsl.codegen.indexing import Indexer, Scope
from proxdsl.codegen.kernels import Body, Kernel, Mode, Write
from proxdsl.ir.nodes import Constant, Map, Node, SizeOf, View
from proxdsl.runtime.cpu.kernels import PLANES, ROWS, Footprint

_MOST_WORDS = 12  # in a line; counting letters would make kernels differ with the names of their arrays


class _BodyWriter(Indexer):
    def __init__(self, scope: Scope, hints: Mapping[Node, str]) -> None:
        super().__init__(scope)
        self.one, self.hints = scope.one, hints
        self.texts: dict[Node, Text] = {}
        roots = [store.value for store in self.one.stores]
        nodes = reading_order(roots, hints, self._is_read)
        uses = use_counts(
            (node for node in nodes if isinstance(node, Map) and not self._is_read(node)), roots
        )
        repeated = {operand for node in nodes if node.shape for operand in node.operands if not operand.shape}
        for node in nodes:
            if uses[node] or not node.shape:  # the others are the inner links of chains of views
                self.texts[node] = self._named(node, self._value(node), uses[node] > 1 or node in repeated)
        writes = [self._write(store) for store in self.one.stores]
        self.body = Body(list(self.lines.values()), writes)

    def _is_read(self, node: Node) -> bool:
        return base_of(node, self.one) in self.one.loaded

    def _value(self, node: Node) -> Text:
        if node in self.one.loaded or isinstance(node, View):
            return Text(self.load(node, self.here if node.shape else [], lambda n: self.texts[n].text, []))
        if isinstance(node, Constant):
            return Text(f"real({number(node.value).text})")
        if isinstance(node, SizeOf):
            return Text(f"real({self.scope.size(node.size)})")
        assert isinstance(node, Map)
        return formula(node.op, [self.texts[argument] for argument in node.arguments], "real(1)")

    def _named(self, node: Node, text: Text, shared: bool) -> Text:
        hint = self.hints.get(node)
        worth_a_line = shared or len(re.findall(r"[\w.]+", text.text)) > _MOST_WORDS
        if isinstance(node, Constant) or not (worth_a_line or (hint and not self._is_read(node))):
            return text
        if (base := base_of(node, self.one)) in self.one.loaded:
            hint = f"{self.scope.array(self.one.loaded[base])}_"
        elif node.kind == "bool":
            hint = hint or "test"
        hint = hint or ("dt" if node.batched else "t")
        return Text(self.line(hint, text.text, "bool" if node.kind == "bool" else "real"))

    def _write(self, store: Store) -> Write:
        buffer, name = store.buffer, self.scope.array(store.buffer)
        indices = self.mapped(self.here, store.mapping, []) if store.mapping else self.here
        value = self.line("dvalue" if store.value.batched else "value", self.texts[store.value].text, "real")
        mode: Mode = "set" if not store.adds else "add" if buffer.shape else "total"
        in_place = any(self.scope.array(other) == name for other in self.one.loaded.values())
        plane = " + ".join(self.scope.axes[k][0] for k in stacked_loops(store))
        return Write(name, self.address(buffer, indices), value, mode, buffer.batched, in_place, plane)


def kernel_form(one: Pass, name: str, names: Callable[[Buffer], str], hints: Mapping[Node, str]) -> Kernel:
    scope = Scope(one, names)
    body = _BodyWriter(scope, hints).body
    totals = {write.array: scope.arrays[write.array] for write in body.writes if write.mode == "total"}

    def along(axis: int) -> dict[str, Footprint | None] | None:
        if (spans := footprints(one, axis)) is None:
            return None
        return {name: spans.get(b.slot or b) for name, b in scope.arrays.items() if b.shape}

    rows = along(ROWS)
    return Kernel(
        name=name,
        loops=scope.loops,
        split=shared_loop(one),
        rows=rows,
        planes=None if rows is None else along(PLANES),
        borders=None if rows is None else border_rows(one),
        directional=any(write.directional for write in body.writes),
        integers={name: size for size, name in scope.integers.items()},
        arrays={name: buffer for name, buffer in scope.arrays.items() if name not in totals},
        totals=totals,
        layouts=list(scope.layouts.values()),
        tables=scope.tables,
        body=body,
    )
