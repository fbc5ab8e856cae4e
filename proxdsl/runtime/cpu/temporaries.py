"""Arrays that only row-by-row kernels touch. They get their memory once the tiling is known.

Such a kernel looks up where each row is kept. Within a sweep a row is soon done with, so a few take turns.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence

import numpy as np

from proxdsl.runtime.alignment import CACHE_LINE


class Temporary:
    def __init__(self, shape: tuple[int, ...], dtype: np.dtype) -> None:
        self.shape, self.dtype, self.ndim, self.size = shape, dtype, len(shape), math.prod(shape)
        self.nbytes = self.size * dtype.itemsize
        self.address = 0
        # Rows start on a cache line, unless they are so short that much would be lost.
        line = CACHE_LINE // dtype.itemsize
        self._pitch = shape[-1] + (-shape[-1] % line if shape[-1] >= 2 * line else 0)
        self.starts, self.plane = np.arange(shape[-2]) * self._pitch, shape[-2] * self._pitch  # in entries

    def fold(self, seams: Sequence[int], margin: int, window: int) -> None:
        """Between two seams, rows `window` apart share a place. Those within `margin` of a seam have their own."""
        owners = np.arange(self.shape[-2])
        for top, bottom in itertools.pairwise(seams):
            between = owners[top + margin : max(bottom - margin, 0)]
            between[:] = top + margin + np.arange(len(between)) % window
        kept, places = np.unique(owners, return_inverse=True)
        self.starts, self.plane = places * self._pitch, len(kept) * self._pitch

    @property
    def room(self) -> int:
        """In bytes."""
        return math.prod(self.shape[:-2]) * self.plane * self.dtype.itemsize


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
                block = min(reversed(free), key=lambda b: abs(sizes[b] - temporary.room), default=len(sizes))
                if block in free:
                    free.remove(block)
                else:
                    sizes.append(0)
                blocks[temporary], sizes[block] = block, max(sizes[block], temporary.room)
        free += [blocks[temporary] for temporary in stage if last_stage[temporary] == k]
    largest_first = sorted(range(len(sizes)), key=lambda block: -sizes[block])
    addresses = {block: allocate(number, sizes[block]) for number, block in enumerate(largest_first)}
    for temporary, block in blocks.items():
        temporary.address = addresses[block]
