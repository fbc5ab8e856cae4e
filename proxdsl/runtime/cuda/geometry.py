"""Chooses the blocks and the grid for a kernel's loops."""

from __future__ import annotations

import math
from collections.abc import Sequence

Triple = tuple[int, ...]  # along x, y and z

BLOCK_THREADS = 256
_LARGEST_BLOCK = (BLOCK_THREADS, BLOCK_THREADS, 64)
_LARGEST_GRID = (2**31 - 1, 65535, 65535)
_WARP = 32
_WIDEST_TILE = 128  # a block then holds two rows or more, which share what a stencil reads
_SHORT_SUM = 64  # entries
_BUSY_THREADS = 1 << 16  # enough to keep a card's memory busy
_MOST_SUMMING_THREADS = 1 << 17  # each stores its share of a total


def _threads_wanted(shape: Sequence[int], summed: Sequence[int]) -> list[int]:
    """One thread takes a whole sum, in a fixed order, unless that would leave the card idle."""
    axes = [min(len(shape) - 1 - loop, 2) for loop in range(len(shape))]
    extents = [math.prod(n for n, axis in zip(shape, axes, strict=True) if axis == k) for k in range(3)]
    adding = {axes[loop] for loop in summed}
    others = [1 if k in adding else extent for k, extent in enumerate(extents)]
    short = math.prod(extents[k] for k in adding) <= _SHORT_SUM
    coalesced = 0 not in adding
    return others if short or (coalesced and math.prod(others) >= _BUSY_THREADS) else extents


def geometry(shape: Sequence[int], summed: Sequence[int], has_totals: bool) -> tuple[Triple, Triple]:
    """The grid and the block. The loops stride by the grid, so it may be smaller than they are."""
    wanted = _threads_wanted(shape, summed)
    # A short row is taken whole, so that the threads of a warp run on through the rows that follow it.
    widest = _WIDEST_TILE if wanted[1] > 1 else BLOCK_THREADS
    block = [wanted[0] if wanted[0] <= widest else widest if wanted[0] >= 4 * widest else 2 * _WARP]
    for k in (1, 2):
        block.append(min(wanted[k], BLOCK_THREADS // math.prod(block), _LARGEST_BLOCK[k]))
    grid: list[int] = []
    for threads, size, largest in zip(wanted, block, _LARGEST_GRID, strict=True):
        room = _MOST_SUMMING_THREADS // math.prod([*block, *grid]) if has_totals else largest
        grid.append(min(-(-threads // size), room, largest))
    return tuple(grid), tuple(block)
