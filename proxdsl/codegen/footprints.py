"""Where a pass reads and writes, relative to the entry that it stands on."""

from __future__ import annotations

from proxdsl.codegen.fusion import Pass
from proxdsl.ir.nodes import Input, Level, Lookup, Node, Spread, View, Window, ordered
from proxdsl.ir.sizes import as_size


def base_of(node: Node, one: Pass) -> Node:
    """What a chain of views finally reads."""
    while isinstance(node, View) and node not in one.loaded:
        node = node.source
    return node


def is_fixed(node: Node) -> bool:
    return isinstance(node, Input) and node.level < Level.STATE


def reach_of(node: Node, axis: int, one: Pass) -> int | None:
    """How far a chain of views moves along an axis, going round its ends. None if sizes decide that."""
    moved = 0
    while isinstance(node, View) and node not in one.loaded:
        mapping = node.mapping
        if isinstance(mapping, Spread):
            if axis < -len(mapping.axes) or mapping.axes[axis] != axis:
                return None
        elif mapping.axis == axis:
            if not isinstance(mapping, Window) or mapping.stride != 1:
                return None
            offset, shortfall = as_size(mapping.offset), as_size(one.shape[axis] - node.source.shape[axis])
            if not (offset.is_Integer and shortfall.is_Integer) or (mapping.border == "wrap" and shortfall):
                return None
            moved += abs(int(offset))
        node = node.source
    return moved


def shared_loop(one: Pass) -> int | None:
    """Rows if possible: that leaves the inner loop long, and a short first axis does not limit the threads."""
    rank = len(one.shape)
    allowed = set(range(rank))
    for store in one.stores:
        if isinstance(store.mapping, Lookup):
            allowed -= {rank + store.mapping.axis}
        elif isinstance(store.mapping, Spread) and store.buffer.shape:
            allowed &= {rank + axis for axis in store.mapping.axes}
    return max(allowed - {rank - 1} or allowed, default=None)


def row_reach(one: Pass) -> int | None:
    """How many rows away a pass reads what other passes may write, if it writes only where it stands."""
    if len(one.shape) < 2 or any(store.mapping for store in one.stores):
        return None
    furthest = 0
    for node in ordered([store.value for store in one.stores], one.loaded.__contains__):
        base = base_of(node, one)
        if node.shape == one.shape and base.shape and not is_fixed(base):
            if (reach := reach_of(node, -2, one)) is None:
                return None
            furthest = max(furthest, reach)
    return furthest
