"""Arrays that only row-by-row kernels touch. They get their memory once the tiling is known.

Such a kernel looks up where each row is kept. Within a sweep a row is soon done with, so a few take turns.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from proxdsl.runtime.alignment import CACHE_LINE, address_of
from proxdsl.runtime.cpu.kernels import ROWS


class Layout(NamedTuple):
    starts: np.ndarray  # of each row of each plane, in entries
    address: int  # of that table
    jumps: list[int]  # the rows that do not follow the one before
    room: int  # in bytes


class Temporary:
    """With `is_packed`, there are no gaps between rows."""

    layout: Layout

    def __init__(self, shape: tuple[int, ...], dtype: np.dtype) -> None:
        self.shape, self.dtype, self.ndim, self.size = shape, dtype, len(shape), math.prod(shape)
        self.nbytes = self.size * dtype.itemsize
        self.address, self.is_packed = 0, False

    def lay_out(self, axis: int = ROWS, spans: tuple[range, ...] = (), window: int = 0) -> None:
        """Within each span along the axis, the rows or planes go round a ring that holds `window` of them."""
        self.layout = _layout(self.shape, self.dtype.itemsize, self.is_packed, axis, spans, window)


@functools.lru_cache(256)  # bands, parts and runs are much alike
def _layout(
    shape: tuple[int, ...], itemsize: int, is_packed: bool, axis: int, spans: tuple[range, ...], window: int
) -> Layout:
    """Each row keeps its place within a cache line, so that it stays aligned with the arrays that are whole."""
    line, width = CACHE_LINE // itemsize, shape[-1]
    # Rows start on a cache line, unless they are so short that much would be lost.
    pitch = width + (-width % line if width >= 2 * line and not is_packed else 0)
    inner = np.arange(math.prod(shape[axis:-1][1:])) * pitch
    unit = len(inner) * pitch
    places, ring = np.arange(shape[axis] + 1) * unit, -(-window * unit // line) * line
    for span in spans:
        offsets = np.arange(len(span)) * unit % max(ring, 1)
        saved = (len(span) * unit - int(offsets.max(initial=0)) - unit) // line * line
        if saved > 0:
            places[span.start : span.stop] = places[span.start] + offsets
            places[span.stop :] -= saved
    outer = np.arange(math.prod(shape[:axis])) * places[-1]
    starts = (outer[:, None, None] + places[:-1, None] + inner).astype(np.int64, copy=False).ravel()
    jumps = (np.flatnonzero(np.diff(places) != unit) + 1).tolist() if axis == ROWS else []
    return Layout(starts, address_of(starts), jumps, len(outer) * int(places[-1]) * itemsize)


def place(stages: Sequence[Sequence[Temporary]], allocate: Callable[[int, int], int]) -> None:
    """Gives memory to the temporaries of each stage; those that are never needed together may share it.

    `allocate` gives the address of a numbered block of so many bytes.
    """
    last_stage = {temporary: k for k, stage in enumerate(stages) for temporary in stage}
    sizes: list[int] = []
    blocks: dict[Temporary, int] = {}
    free: list[int] = []
    for k, stage in enumerate(stages):
        for temporary in stage:
            if temporary not in blocks:
                # The last one freed is the likeliest to be in the cache.
                block = min(
                    reversed(free), key=lambda b: abs(sizes[b] - temporary.layout.room), default=len(sizes)
                )
                if block in free:
                    free.remove(block)
                else:
                    sizes.append(0)
                blocks[temporary], sizes[block] = block, max(sizes[block], temporary.layout.room)
        free += [blocks[temporary] for temporary in stage if last_stage[temporary] == k]
    largest_first = sorted(range(len(sizes)), key=lambda block: -sizes[block])
    addresses = {block: allocate(number, sizes[block]) for number, block in enumerate(largest_first)}
    for temporary, block in blocks.items():
        temporary.address = addresses[block]
