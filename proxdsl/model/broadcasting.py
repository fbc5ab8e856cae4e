"""Lines arrays up by axis name, so that they can be combined entry by entry."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from proxdsl.errors import ModelError
from proxdsl.ir import movement
from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Node, Spread
from proxdsl.model.groups import ungrouped
from proxdsl.model.spaces import Axis, Field, Piece, Space, require_equal

Entry = tuple[Node, Node | None]  # the real part, and the imaginary part if there is one


def entries(field: Field) -> list[Entry]:
    found: list[Entry] = []
    for piece, node in field.items:
        found.append((found.pop()[0], node) if piece.part == "im" else (node, None))
    return found


def from_entries(space: Space, values: Sequence[Entry]) -> Field:
    items = []
    for piece, (real, imaginary) in zip(space.real.pieces, values, strict=True):
        parts = {"": real} if imaginary is None else {"re": real, "im": imaginary}
        shape = max((piece.shape, *(node.shape for node in parts.values())), key=len)
        items += [(replace(piece, part=part), pw.broadcast(node, shape)) for part, node in parts.items()]
    return Field.from_items(space, items)


def _pairing(small: Sequence[Axis], large: Sequence[Axis]) -> dict[Axis, Axis]:
    """Pairs axes by name; then by size, which finds the axes that an operator has resized."""
    pairs = {a: b for a in small for b in large if (a.name, a.size) == (b.name, b.size)}
    for position, axis in enumerate(small):
        free = [b for b in large if b.size == axis.size and b not in pairs.values()]
        if axis not in pairs and len(small) == len(large) and large[position] in free:
            pairs[axis] = large[position]
        elif axis not in pairs and len(free) == 1:
            pairs[axis] = free[0]
    return pairs


def _union(first: Piece, second: Piece, outer: bool, cause: str) -> tuple[Axis, ...]:
    large, small = (
        (first.axes, second.axes) if len(first.axes) >= len(second.axes) else (second.axes, first.axes)
    )
    pairs = _pairing(small, large)
    unpaired = tuple(axis for axis in small if axis not in pairs)
    spare = [axis for axis in large if axis not in pairs.values()]
    for axis in unpaired:
        for other in spare:
            if other.name == axis.name:
                require_equal(axis, other, cause)
    if unpaired and not outer and not all(axis.measured for axis in (*unpaired, *spare)):
        if len(unpaired) == len(spare):
            require_equal(unpaired[0], spare[0], cause)
        raise ModelError(cause, "Arrays are matched by the names of their axes.")
    return large + unpaired


def _counterpart(piece: Piece, space: Space) -> int | None:
    """The piece of `space` that `piece` meets: the one with the same tags, or with none."""
    for k, other in enumerate(space.pieces):
        same_band = other.owner in ("", piece.owner) and other.band in (None, piece.band)
        if same_band and other.direction in ((), piece.direction):
            return k
    return None


def common_space(first: Space, second: Space, outer: bool = False) -> Space:
    """The real space that both broadcast to. With `outer`, it may have more axes than either."""
    cause = f"{first} and {second} do not fit together"
    for rich, poor in ((first.real, second.real), (second.real, first.real)):
        met = [_counterpart(piece, poor) for piece in rich.pieces]
        if set(met) == set(range(len(poor.pieces))):
            pieces = [
                replace(piece, axes=_union(piece, poor.pieces[k], outer, cause))
                for piece, k in zip(rich.pieces, met, strict=True)
                if k is not None
            ]
            return Space(tuple(pieces), rich.joined | poor.joined, rich.tilings or poor.tilings)
    raise ModelError(cause, "Apply the same operator to both, or declare one `like` the other.")


def _spread(node: Node, source: Piece, target: Piece) -> Node:
    pairs = _pairing(source.axes, target.axes)
    lead = movement.leading(node, len(source.axes))
    shape = lead + target.shape
    axes = [target.position(pairs[axis]) for axis in source.stored]
    kept = tuple(range(-len(shape), -len(target.axes)))
    if sorted(axes) != axes:  # reorder first, so that fixed data is stored in the order it is read
        order = sorted(axes)
        reordered = lead + tuple(shape[axis] for axis in order)
        inner = [order.index(axis) - len(order) for axis in axes]
        node = movement.view(node, reordered, Spread((*range(-len(reordered), -len(order)), *inner)))
        axes = order
    return movement.view(node, shape, Spread((*kept, *axes)))


def spread_entries(field: Field, space: Space) -> list[Entry]:
    """The entries of `field` on each piece of a real space that it broadcasts to."""
    source, values = field.space.real, entries(field)
    found: list[Entry] = []
    for piece in space.pieces:
        k = _counterpart(piece, source)
        assert k is not None
        real, imaginary = values[k]
        found.append(
            (
                _spread(real, source.pieces[k], piece),
                imaginary and _spread(imaginary, source.pieces[k], piece),
            )
        )
    return found


def aligned(*fields: Field, outer: bool = True) -> tuple[Space, list[tuple[Entry, ...]]]:
    """A common space, and for each of its pieces the entry of every field."""
    if len({f.space.pieces[0].axes for f in fields if not f.space.is_scalar}) > 1:
        fields = tuple(map(ungrouped, fields))
    space = fields[0].space.real
    for field in fields[1:]:
        space = common_space(space, field.space, outer)
    return space, list(zip(*(spread_entries(field, space) for field in fields), strict=True))


def conformed(field: Field, space: Space) -> Field:
    """`field` as an array of exactly `space`."""
    if field.space.pieces == space.pieces:
        return Field(space, field.nodes)
    field = ungrouped(field)
    common = common_space(space, field.space)
    if common.pieces != space.real.pieces or (field.space.is_complex and not space.is_complex):
        raise ModelError(f"{field.space} does not fit where {space} is expected")
    values = zip(spread_entries(field, common), entries(space.filled(0)), strict=True)
    return from_entries(space, [(real, imaginary or zero) for (real, imaginary), (_, zero) in values])
