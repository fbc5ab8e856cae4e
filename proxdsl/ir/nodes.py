"""The instructions. Every value is a real array, and equal instructions are the same object.

Axes are counted from the end, so every instruction also applies to arrays with extra leading axes.
A *batched* value has one more leading axis that its shape leaves out: the tangent directions.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, Literal
from weakref import WeakValueDictionary

from proxdsl.errors import ModelError
from proxdsl.ir.sizes import Shape, Size

Kind = Literal["real", "bool", "index", "object"]


class Level(IntEnum):
    """How often a value changes."""

    DATA = 0
    MEASUREMENT = 1
    WEIGHTS = 2
    STATE = 3


_instances: WeakValueDictionary[tuple[Any, ...], Any] = WeakValueDictionary()


class _Interned(type):
    allowance = math.inf

    def __call__(cls, *fields: Any) -> Any:
        _Interned.allowance -= 1
        if _Interned.allowance < 0:
            raise ModelError(
                "the model is too large: its operators and functions expand to too many instructions",
                "Use fewer terms, levels or nested definitions.",
            )
        node = _instances.get((cls, fields))
        if node is None:
            node = _instances[cls, fields] = super().__call__(*fields)
        return node


@contextmanager
def at_most(instructions: int) -> Iterator[None]:
    """Bounds the work of building programs, whichever way a model makes it grow."""
    _Interned.allowance = instructions
    try:
        yield
    finally:
        _Interned.allowance = math.inf


class Node(metaclass=_Interned):
    shape: Shape
    operands: tuple[Node, ...]
    kind: Kind = "real"
    level: Level
    batched: bool
    local: bool  # it depends on the parameter of a Closure

    def _uses(self, *operands: Node) -> None:
        self.operands = operands
        self.level = max((operand.level for operand in operands), default=Level.DATA)
        self.batched = any(operand.batched for operand in operands)
        self.local = any(operand.local for operand in operands)


Nodes = tuple[Node, ...]


@dataclass(eq=False, repr=False)
class Input(Node):
    name: str
    shape: Shape
    level: Level
    kind: Kind = "real"
    batched: bool = False
    local: bool = False
    operands = ()


@dataclass(eq=False, repr=False)
class Constant(Node):
    value: float
    shape = ()

    def __post_init__(self) -> None:
        self._uses()


@dataclass(eq=False, repr=False)
class SizeOf(Node):
    size: Size
    shape = ()

    def __post_init__(self) -> None:
        self._uses()


TESTS = frozenset({"less", "at_most", "equal", "and", "or", "not", "isfinite"})


@dataclass(eq=False, repr=False)
class Map(Node):
    """One pointwise formula. Each argument has this shape or is a scalar."""

    op: str
    arguments: Nodes
    shape: Shape

    def __post_init__(self) -> None:
        self._uses(*self.arguments)
        self.kind = "bool" if self.op in TESTS else "real"


@dataclass(frozen=True)
class Spread:
    """Axis k of the small array lies along axis `axes[k]` of the large one, which repeats it."""

    axes: tuple[int, ...]


@dataclass(frozen=True)
class Window:
    """Entry i along `axis` is the source's entry `stride * i + offset`.

    An "inside" window never leaves the source, a "pad" holds all of it with zeros around, and a "wrap"
    is periodic. Windows of one source that share a `partition` (a name and their count) tile it.
    """

    axis: int
    offset: Size
    border: Literal["inside", "pad", "wrap"]
    stride: Size = 1
    partition: tuple[Any, int] | None = None


@dataclass(frozen=True)
class Lookup:
    """The position along `axis` comes from a table with the large array's shape."""

    axis: int
    table: Node


@dataclass(eq=False, repr=False)
class View(Node):
    """A gather: each entry is one entry of the source, or zero."""

    source: Node
    shape: Shape
    mapping: Spread | Window | Lookup

    def __post_init__(self) -> None:
        self._uses(self.source, *_tables(self.mapping))
        self.kind = self.source.kind


@dataclass(eq=False, repr=False)
class Sum(Node):
    """The transpose of a View: each entry of the source is added where the View would read it."""

    source: Node
    shape: Shape
    mapping: Spread | Lookup

    def __post_init__(self) -> None:
        self._uses(self.source, *_tables(self.mapping))


@dataclass(eq=False, repr=False)
class Join(Node):
    """Pieces written into windows of one partition; the windows left out are zero."""

    pieces: Nodes
    windows: tuple[Window, ...]
    shape: Shape

    def __post_init__(self) -> None:
        self._uses(*self.pieces)


@dataclass(frozen=True)
class Routine:
    """A function in the runtime's `calls`, or with a leading dot a method of the last argument.

    With a `partner` it is linear in its first argument, and the partner is its transpose.
    """

    name: str
    options: tuple[tuple[str, Any], ...] = ()
    partner: str | None = None
    partner_options: tuple[tuple[str, Any], ...] | None = None
    kind: Kind = "real"

    @property
    def transposed(self) -> Routine:
        assert self.partner is not None
        if self.partner_options is None:
            return replace(self, name=self.partner, partner=self.name)
        return Routine(self.partner, self.partner_options, self.name, self.options)


@dataclass(eq=False, repr=False)
class Call(Node):
    routine: Routine
    arguments: Nodes
    shape: Shape

    def __post_init__(self) -> None:
        self._uses(*self.arguments)
        self.kind = self.routine.kind


@dataclass(eq=False, repr=False)
class Along(Node):
    """The value of `value` with the tangent of `carrier`."""

    value: Node
    carrier: Node

    def __post_init__(self) -> None:
        self._uses(self.value, self.carrier)
        self.shape, self.kind = self.value.shape, self.value.kind


@dataclass(eq=False, repr=False)
class Closure(Node):
    """A function from `parameter` to `body`, to hand to a Call."""

    parameter: Input
    body: Node
    shape = ()

    def __post_init__(self) -> None:
        self._uses(self.body)
        self.kind, self.local = "object", False


def _tables(mapping: Spread | Window | Lookup) -> Nodes:
    return (mapping.table,) if isinstance(mapping, Lookup) else ()


def ordered(roots: Iterable[Node], leaf: Callable[[Node], bool] = lambda node: False) -> list[Node]:
    """Every node that the roots need, each after its operands, without looking inside a `leaf`."""
    order: list[Node] = []
    seen: set[Node] = set()
    stack = [(root, False) for root in reversed(list(roots))]
    while stack:
        node, expanded = stack.pop()
        if expanded:
            order.append(node)
        elif node not in seen:
            seen.add(node)
            stack.append((node, True))
            if not leaf(node):
                stack.extend((operand, False) for operand in reversed(node.operands))
    return order


def inputs_of(roots: Iterable[Node]) -> list[Input]:
    return [node for node in ordered(roots) if isinstance(node, Input) and not node.local]
