"""The types of arrays: named axes, and the pieces (unknowns, bands, directions, parts) they come in."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from proxdsl.errors import ModelError
from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Input, Level, Node, Nodes
from proxdsl.ir.sizes import Shape, Size, size_text

MOST_PIECES = 512


@dataclass(frozen=True)
class Tiling:
    """Groups along one axis: blocks of a size, or the entries that share a label."""

    axis: str
    block: Size | None = None
    copy: int | None = None  # the leading axis that runs over this axis's offsets
    labels: Node | None = None


@dataclass(frozen=True)
class Axis:
    name: str
    size: Size
    channel: bool = False  # stored first, so that inner loops run over long rows
    members: tuple[Axis, Tiling] | None = None  # for an axis of groups, the axis that was grouped
    measured: bool = field(default=False, compare=False)  # an axis of y, so no other of them is the same

    def __str__(self) -> str:
        size = size_text(self.size)
        return size if self.name.rstrip("'") == size else f"{self.name} = {size}"


@dataclass(frozen=True)
class Band:
    """A wavelet band, level 0 being the coarse one, and its corner in the usual nested layout."""

    level: int
    name: str
    corner: Shape | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Piece:
    """One real array."""

    axes: tuple[Axis, ...]
    owner: str = ""
    band: Band | None = None
    direction: tuple[str, ...] = ()
    part: str = ""  # "re" or "im" where the entries are complex

    @property
    def stored(self) -> tuple[Axis, ...]:
        return tuple(sorted(self.axes, key=lambda axis: not axis.channel))

    @property
    def shape(self) -> Shape:
        return tuple(axis.size for axis in self.stored)

    @property
    def label(self) -> str:
        tags = (self.owner, self.band.name if self.band else "", "".join(self.direction), self.part)
        return "".join(f"_{tag}" for tag in tags if tag)

    def position(self, axis: Axis) -> int:
        return self.stored.index(axis) - len(self.axes)

    def resized(self, axes: Sequence[Axis], sizes: Sequence[Size]) -> Piece:
        new = {axis: replace(axis, size=size) for axis, size in zip(axes, sizes, strict=True)}
        return replace(self, axes=tuple(new.get(axis, axis) for axis in self.axes))


@dataclass(frozen=True)
class Space:
    """A group always holds a band's directions; `joined` axes and `tilings` widen it."""

    pieces: tuple[Piece, ...]
    joined: frozenset[str] = frozenset()
    tilings: tuple[Tiling, ...] = ()

    def __post_init__(self) -> None:
        if len(self.pieces) > MOST_PIECES:
            raise ModelError(
                f"an array may have {MOST_PIECES} bands and directions", "Use fewer levels or derivatives."
            )

    @staticmethod
    def of(axes: Iterable[Axis], is_complex: bool = False) -> Space:
        space = Space((Piece(tuple(axes)),))
        return space.complex if is_complex else space

    @property
    def is_complex(self) -> bool:
        return any(piece.part for piece in self.pieces)

    @property
    def real(self) -> Space:
        """One piece for each real or complex array."""
        return self.having(replace(piece, part="") for piece in self.pieces if piece.part != "im")

    @property
    def is_plain(self) -> bool:
        return self.real.pieces == (Piece(self.pieces[0].axes),)

    @property
    def is_scalar(self) -> bool:
        return self.real.pieces == (Piece(()),)

    @property
    def overlaps(self) -> bool:
        return any(tiling.copy is not None for tiling in self.tilings)

    @property
    def complex(self) -> Space:
        return self.having(replace(piece, part=part) for piece in self.real.pieces for part in ("re", "im"))

    @property
    def owners(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(piece.owner for piece in self.pieces))

    def having(self, pieces: Iterable[Piece]) -> Space:
        return replace(self, pieces=tuple(pieces))

    def placeholder(self, name: str = "v", lead: Shape = ()) -> Field:
        """A stand-in for any array of this space, to trace a formula with."""
        nodes = (Input(f"<{name}{k}>", lead + p.shape, Level.STATE) for k, p in enumerate(self.pieces))
        return Field(self, tuple(nodes))

    def filled(self, value: Node | float) -> Field:
        return Field(self, tuple(pw.broadcast(value, piece.shape) for piece in self.pieces))

    def __str__(self) -> str:
        first, count = self.pieces[0], len(self.real.pieces)
        text = f"[{', '.join(map(str, first.axes))}]" if first.axes else "a scalar"
        if first.owner:
            text = f"the unknowns {', '.join(self.owners)}"
        elif first.band:
            text = f"{count} wavelet bands"
        elif count > 1:
            text = f"{count} directions of {text}"
        return f"complex {text}" if self.is_complex else text


SCALAR = Space.of(())


@dataclass(frozen=True)
class Field:
    """An array in a space: one node for each piece. A node may have leading axes of copies."""

    space: Space
    nodes: Nodes

    @staticmethod
    def scalar(value: Node | float) -> Field:
        return Field(SCALAR, (pw.node_of(value),))

    @staticmethod
    def from_items(like: Space, items: Iterable[tuple[Piece, Node]]) -> Field:
        pieces, nodes = zip(*items, strict=True)
        return Field(like.having(pieces), nodes)

    @property
    def items(self) -> list[tuple[Piece, Node]]:
        return list(zip(self.space.pieces, self.nodes, strict=True))

    def each(self, change: Callable[[Node], Node]) -> Field:
        return Field(self.space, tuple(map(change, self.nodes)))

    def number(self, what: str) -> Node:
        if self.space.pieces != SCALAR.pieces:
            raise ModelError(f"{what} must be one real number, but is {self.space}")
        return self.nodes[0]


class SizeClash(ModelError):
    """Two sizes that must be equal. Where that fixes one of them, the model is read again with it fixed."""

    sizes: tuple[Size, Size]


def require_equal(first: Axis, second: Axis, cause: str) -> None:
    if first.size != second.size:
        clash = SizeClash(cause, "Give the arrays the same sizes, or give one of them sizes of its own.")
        clash.sizes = (first.size, second.size)
        raise clash
