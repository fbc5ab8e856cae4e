"""The kernel form: one pass as scalar statements over flat arrays, with its indexing and borders decided.

It knows no language. Its expressions read the same in Python and in C, and a printer adds only loops,
declarations and the order of the parts.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal

from proxdsl.codegen.fusion import Buffer
from proxdsl.ir.sizes import Size
from proxdsl.runtime.cpu.kernels import Footprint

Type = Literal["int", "real", "bool"]
Mode = Literal["set", "add", "total"]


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
    """Sets or adds to `array[index]`. A total sums all entries, for each direction if it is directional."""

    array: str
    index: str
    value: str
    mode: Mode
    directional: bool
    in_place: bool  # the kernel also reads this entry
    plane: str = ""  # for a sum of whole planes, a number that is zero on the first one alone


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
    # For these three, see the decorators of the runtime's Kernel.
    rows: dict[str, Footprint | None] | None
    planes: dict[str, Footprint | None] | None
    borders: tuple[int, int] | None
    directional: bool  # it has a loop of `d` over `D` directions
    integers: dict[str, Size]
    arrays: dict[str, Buffer]
    totals: dict[str, Buffer]
    layouts: list[str]  # for each array that is kept by rows, the table of their starts
    tables: set[str]  # the arrays that hold int64
    body: Body
