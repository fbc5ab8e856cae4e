"""Where a pass reads and writes, relative to the entry that it stands on."""

from __future__ import annotations

from collections.abc import Iterator

from proxdsl.codegen.fusion import Buffer, Pass, Store
from proxdsl.ir.nodes import Input, Level, Lookup, Map, Node, Spread, View, Window, ordered
from proxdsl.ir.sizes import Size, as_size
from proxdsl.runtime.cpu.kernels import LAST_ROWS, OWN_ROW, ROWS, Footprint

_MOST_TURNS = 2  # periodic shifts along a row; the taps of a filter share their loads only row by row


def base_of(node: Node, one: Pass) -> Node:
    """What a chain of views finally reads."""
    while isinstance(node, View) and node not in one.loaded:
        node = node.source
    return node


def _interleaves_channels(one: Pass) -> bool:
    """Whether it turns planes, which are stored first, into a last axis."""
    turn = Spread((-1, *range(-len(one.shape), -1)))
    if len(one.shape) < 3 or any(store.adds for store in one.stores):
        return False
    nodes = ordered([store.value for store in one.stores], one.loaded.__contains__)
    return any(isinstance(node, View) and node not in one.loaded and node.mapping == turn for node in nodes)


def loop_order(one: Pass) -> list[int]:
    """The axes, the outermost first. A few channels would make a poor inner loop."""
    axes = list(range(len(one.shape)))
    return [*axes[:-2], *axes[:-3:-1]] if _interleaves_channels(one) else axes


def shared_loop(one: Pass) -> int | None:
    """Rows if possible: that leaves the inner loop long, and a short first axis does not limit the threads."""
    rank = len(one.shape)
    if _interleaves_channels(one):
        return rank - 3
    allowed = set(range(rank))
    for store in one.stores:
        if isinstance(store.mapping, Lookup):
            allowed -= {rank + store.mapping.axis}
        elif isinstance(store.mapping, Spread) and store.buffer.shape:
            allowed &= {rank + axis for axis in store.mapping.axes}
    return max(allowed - {rank - 1} or allowed, default=None)


def stacked_loops(store: Store) -> list[int]:
    """The loops that a sum of whole planes, such as a picture's channels, runs over. Each has a first plane."""
    shape, mapping = store.value.shape, store.mapping
    if not (isinstance(mapping, Spread) and mapping.axes[ROWS:] == (ROWS, -1)):
        return []
    loops = [k for k in range(len(shape)) if k - len(shape) not in mapping.axes]
    return loops if all(as_size(shape[k]).is_positive for k in loops) else []


def _moved(
    footprint: Footprint, mapping: Spread | Window | Lookup, turn: Size, axis: int
) -> Footprint | None:
    """Through one more mapping. `turn` is how many more rows a wrapped axis has than the pass."""
    if isinstance(mapping, Spread):
        return footprint if mapping.axes[axis : axis + 1] == (axis,) else None
    if mapping.axis != axis:
        return footprint
    if isinstance(mapping, Lookup) or footprint == LAST_ROWS or (mapping.border == "wrap" and turn):
        return None
    stride, offset = as_size(mapping.stride), as_size(mapping.offset)
    if stride.is_Integer and offset.is_Integer:
        step, row, _ = (int(stride) * number for number in footprint)
        return step, row + int(offset), row + int(offset)
    is_last = mapping.partition and mapping.partition[0][1][-1] == (offset, 1)
    return LAST_ROWS if is_last and footprint == OWN_ROW else None


def _reads(one: Pass) -> Iterator[tuple[list[View], Node]]:
    """Each chain of views, the outermost first, and what it ends at."""
    roots = [store.value for store in one.stores]
    formed = [
        n for n in ordered(roots, one.loaded.__contains__) if isinstance(n, Map) and n not in one.loaded
    ]
    for node in (*roots, *(argument for formula in formed for argument in formula.arguments)):
        views = []
        while isinstance(node, View) and node not in one.loaded:
            views.append(node)
            node = node.source
        yield views, node


def _accesses(one: Pass, axis: int) -> Iterator[tuple[Buffer, Footprint | None]]:
    for views, base in _reads(one):
        found: Footprint | None = OWN_ROW
        for view in views:
            turn = view.shape[axis] - one.shape[axis] if len(view.shape) >= -axis else 0
            found = found and _moved(found, view.mapping, turn, axis)
        if base in one.loaded:
            yield one.loaded[base], found
    for store in one.stores:
        yield store.buffer, _moved(OWN_ROW, store.mapping, 0, axis) if store.mapping else OWN_ROW


def footprints(one: Pass, axis: int = ROWS) -> dict[Buffer | str, Footprint | None] | None:
    """The rows of each array that a row of the pass touches, if that is known of all that can change.

    Along another `axis`, read planes for rows.
    """
    scatters = any(store.adds and store.buffer.shape and not stacked_loops(store) for store in one.stores)
    if len(one.shape) < -axis or scatters or _interleaves_channels(one):
        return None
    spans: dict[Buffer | str, Footprint | None] = {}
    for buffer, found in _accesses(one, axis):
        known = spans.get(buffer.slot or buffer, found)
        if found and known and found[0] == known[0]:
            spans[buffer.slot or buffer] = found[0], min(found[1], known[1]), max(found[2], known[2])
        elif not buffer.shape or (isinstance(buffer.node, Input) and buffer.node.level < Level.STATE):
            spans[buffer.slot or buffer] = None
        else:
            return None
    return spans


def _only_shifts(mapping: Spread | Window | Lookup) -> bool:
    """Whether it moves all the entries of a plane alike, by a known distance."""
    if isinstance(mapping, Window):
        return mapping.axis < ROWS or (mapping.stride == 1 and bool(as_size(mapping.offset).is_Integer))
    return isinstance(mapping, Spread) and mapping.axes[ROWS:] == (ROWS, -1)


def border_rows(one: Pass) -> tuple[int, int] | None:
    """How many rows at the top and at the bottom meet a border, if the others can be done as one long row."""
    height, width = one.shape[ROWS:]
    for store in one.stores:  # a total has no width, and fails on purpose: it must be kept for each row
        if store.buffer.shape[-1:] != (width,) or (store.mapping and not _only_shifts(store.mapping)):
            return None
    top, bottom, turns = 0, 0, set()
    for views, base in _reads(one):
        if base.shape[-1:] not in ((), (width,)):
            return None
        down = 0
        for view in (view for view in views if view.source.shape):
            if not _only_shifts(window := view.mapping):
                return None
            if isinstance(window, Window) and window.axis == ROWS:
                down, longer = down + int(window.offset), as_size(view.source.shape[ROWS] - height)
                if not longer.is_Integer:
                    return None
                top, bottom = max(top, -down), max(bottom, down - int(longer))
            elif isinstance(window, Window) and (window.axis, window.border) == (-1, "wrap"):
                if view.shape[-1] != width:
                    return None
                turns.add(window.offset)
    return (top, bottom) if len(turns) <= _MOST_TURNS else None
