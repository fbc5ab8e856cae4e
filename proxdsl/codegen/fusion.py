"""Groups a program's instructions into passes over memory.

States, sums and the operands and results of calls are stored, and the rest is formed where it is read.
Reading a computed array through a view, a sum or a call starts a new stage; the stores of one stage
and one shape share a kernel.
"""

from __future__ import annotations

import itertools
from collections import defaultdict
from dataclasses import dataclass, field

from proxdsl.ir.nodes import Call, Input, Join, Level, Lookup, Map, Node, Spread, Sum, View, Window, ordered
from proxdsl.ir.program import Program
from proxdsl.ir.sizes import Shape


@dataclass(eq=False)
class Buffer:
    shape: Shape
    batched: bool
    node: Node | None = None  # the value that it holds
    slot: str | None = None  # its name in the runtime, if it outlives the program
    cleared: bool = False  # it must be zero before the stores into it
    by_rows: bool = False  # the runtime says where each of its rows lies, and may keep only a few


@dataclass(frozen=True)
class Store:
    """Writes `value`, through a Join's window or added up as a Sum does, or else as it is."""

    buffer: Buffer
    value: Node
    mapping: Window | Spread | Lookup | None = None

    @property
    def adds(self) -> bool:
        return isinstance(self.mapping, Spread | Lookup)


@dataclass(eq=False)
class Pass:
    """One loop nest. It loads the values in `loaded` and forms all others."""

    stage: int
    shape: Shape
    stores: list[Store] = field(default_factory=list)
    loaded: dict[Node, Buffer] = field(default_factory=dict)
    gathered: set[Node] = field(default_factory=set)  # those loaded from other positions than the one written


@dataclass(eq=False)
class Invocation:
    stage: int
    call: Call
    arguments: list[Buffer]
    result: Buffer


@dataclass
class Schedule:
    steps: list[Pass | Invocation]
    copies: list[tuple[Buffer, Buffer]]  # (slot, source), for states that could not be updated in place


def _is_formed(node: Node) -> bool:
    return isinstance(node, Map) and bool(node.shape)


def _unviewed(node: Node) -> Node:
    return _unviewed(node.source) if isinstance(node, View) else node


def _is_cheap(node: Node) -> bool:
    """Whether it takes no longer to form again than to store and load, as a short formula of two arrays does."""
    arrays = [part for part in ordered([node], lambda part: not _is_formed(part)) if part.shape]
    given = [part for part in arrays if not _is_formed(part)]
    is_arithmetic = all(part.op in ("add", "sub", "mul") for part in arrays if isinstance(part, Map))
    is_stored = all(isinstance(part, Input | View) for part in given)
    is_short = len(arrays) <= (8 if is_arithmetic else 6 if node.level < Level.STATE else 0)
    return is_short and is_stored and len(set(map(_unviewed, given))) <= 2


def _stages(nodes: list[Node]) -> dict[Node, int]:
    """The first stage in which each value can be formed or loaded."""
    stage: dict[Node, int] = {}
    for node in nodes:
        inner = max((stage[operand] for operand in node.operands), default=0)
        if isinstance(node, Call):
            waits = (stage[a] + (not isinstance(a, Input | Sum | Join | Call)) for a in node.arguments)
            stage[node] = max(waits, default=0) + 1
        elif isinstance(node, View):
            stage[node] = max(inner, stage[node.source] + _is_formed(node.source))
        else:
            stage[node] = inner + isinstance(node, Sum | Join)
    return stage


class _Scheduler:
    def __init__(self, program: Program) -> None:
        self.nodes = ordered(program.outputs.values())
        self.stage = _stages(self.nodes)
        self.passes: dict[tuple[int, Shape], Pass] = {}
        self.invocations: list[Invocation] = []
        self.buffers: dict[Node, Buffer] = {
            n: Buffer(n.shape, n.batched, n, n.name) for n in self.nodes if isinstance(n, Input)
        }
        self.needed_in: dict[Node, dict[Pass, None]] = defaultdict(dict)
        self.home: dict[Node, Pass] = {}
        self.outputs: dict[str, Buffer] = {}
        self.wanted: set[Node] = set()

        last = max(self.stage.values(), default=0) + 1
        for name, node in program.outputs.items():
            buffer = self.outputs[name] = Buffer(node.shape, name in program.tangents)
            if node.shape and node not in self.buffers and node.batched == buffer.batched:
                buffer.node, self.buffers[node] = node, buffer
                self.wanted.add(node)
            elif not (isinstance(node, Input) and node.name == name):
                # Scalars are written last, so that every pass can form them from the old state.
                self._store(self.stage[node] if node.shape else last, Store(buffer, node))
        for node in reversed(self.nodes):
            self._place(node)
        for one in self.passes.values():
            self._find_loads(one)

    def _buffer(self, node: Node) -> Buffer:
        if node not in self.buffers:
            self.buffers[node] = Buffer(node.shape, node.batched, node)
        return self.buffers[node]

    def _store(self, stage: int, store: Store) -> Pass:
        one = self.passes.setdefault((stage, store.value.shape), Pass(stage, store.value.shape))
        one.stores.insert(0, store)
        self.needed_in[store.value][one] = None
        return one

    def _place(self, node: Node) -> None:
        stage, users = self.stage[node], self.needed_in[node]
        match node:
            case Input():
                return
            case Call():
                self.wanted.update(a for a in node.arguments if not isinstance(a, Input))
                self.invocations.insert(
                    0,
                    Invocation(
                        stage - 1, node, [self._buffer(a) for a in node.arguments], self._buffer(node)
                    ),
                )
            case Sum():
                self._buffer(node).cleared = bool(node.shape)
                self._store(stage - 1, Store(self._buffer(node), node.source, node.mapping))
            case Join():
                self._buffer(node).cleared = len(node.pieces) < (node.windows[0].partition or (None, 1))[1]
                for piece, window in zip(node.pieces, node.windows, strict=True):
                    self._store(self.stage[piece], Store(self._buffer(node), piece, window))
            case _:
                shared = _is_formed(node) and node.kind == "real" and len(users) > 1 and not _is_cheap(node)
                if node in self.wanted or shared:
                    first = stage if node in self.wanted else min(user.stage for user in users)
                    self.home[node] = self._store(first, Store(self._buffer(node), node))
                    users = {self.home[node]: None} if _is_formed(node) else users
                if isinstance(node, View) and _is_formed(node.source):
                    self.wanted.add(node.source)
                    return
                for operand in node.operands:
                    self.needed_in[operand].update(users)

    def _find_loads(self, one: Pass) -> None:
        def is_loaded(node: Node) -> bool:
            return isinstance(node, Input | Sum | Join | Call) or (
                _is_formed(node) and self.home.get(node, one) is not one
            )

        tables = [store.mapping.table for store in one.stores if isinstance(store.mapping, Lookup)]
        for node in ordered([*(store.value for store in one.stores), *tables], is_loaded):
            if is_loaded(node):
                one.loaded[node] = self.buffers[node]
            elif isinstance(node, View):
                one.gathered.add(node.source)

    def _overwrites_too_soon(self, old: Buffer, new: Buffer) -> bool:
        writers: list[Pass | Invocation] = [
            p for p in self.passes.values() if any(s.buffer is new for s in p.stores)
        ]
        writers += [call for call in self.invocations if call.result is new]
        first = min((writer.stage for writer in writers), default=0)
        plain = isinstance(new.node, Map | View | None)
        for one in self.passes.values():
            if old.node in one.loaded and one.stage >= first:  # noqa: SIM102
                if not (plain and writers == [one] and (old.node not in one.gathered or not old.shape)):
                    return True
        return any(old in call.arguments and call.stage >= first for call in self.invocations)

    def _store_later(self, old: Buffer, new: Buffer) -> bool:
        """Has a pass that loads the new value anyway store it, if nothing reads the old one after that."""
        for one in self.passes.values():
            readers: list[Pass | Invocation] = [
                p for p in self.passes.values() if old.node in p.loaded and p is not one
            ]
            readers += [call for call in self.invocations if old in call.arguments]
            is_last = old.node not in one.gathered and all(reader.stage < one.stage for reader in readers)
            if new.node and new.node in one.loaded and one.shape == new.shape and is_last:
                one.stores.append(Store(old, new.node))
                return True
        return False

    def _filter_in_place(self, old: Buffer, new: Buffer) -> None:
        """If a filter gives a state's next value, its operand can take the state's memory too."""
        if not (isinstance(new.node, Call) and new.node.routine.name == "filtered"):
            return
        operand = new.node.arguments[0]
        is_private = sum(operand in node.operands for node in self.nodes) == 1 and _is_formed(operand)
        if is_private and self.buffers[operand] not in self.outputs.values():
            home = self.home[operand]
            if old.node not in home.loaded and not self._overwrites_too_soon(old, self.buffers[operand]):
                self.buffers[operand].slot = new.slot

    def schedule(self) -> Schedule:
        old = {buffer.slot: buffer for buffer in self.buffers.values() if buffer.slot}
        copies = []
        for name, buffer in self.outputs.items():
            if name in old and self._overwrites_too_soon(old[name], buffer) and self._is_written(buffer):
                copies += [] if self._store_later(old[name], buffer) else [(old[name], buffer)]
            else:
                buffer.slot = name
                if name in old:
                    self._filter_in_place(old[name], buffer)
        # Calls of one function, as on a value and on its tangent, stand together: the runtime may merge them.
        alike: dict[object, list[Invocation]] = defaultdict(list)
        for invocation in self.invocations:
            alike[invocation.call.routine, invocation.call.arguments[1:]].append(invocation)
        steps: list[Pass | Invocation] = [*itertools.chain(*alike.values()), *reversed(self.passes.values())]
        return Schedule(sorted(steps, key=lambda step: step.stage), copies)

    def _is_written(self, buffer: Buffer) -> bool:
        return buffer.node is not None or any(
            s.buffer is buffer for p in self.passes.values() for s in p.stores
        )


def fuse(program: Program) -> Schedule:
    return _Scheduler(program).schedule()
