"""Arrays laid out for vector loads."""

from __future__ import annotations

import itertools
import math

import numpy as np
from numpy.typing import DTypeLike

CACHE_LINE = 64
_PAGE = 4096
_STAGGER = 13 * CACHE_LINE  # coprime to the lines in a page, so that 64 arrays start in different sets
_allocations = itertools.count()


def aligned_empty(shape: int | tuple[int, ...], dtype: DTypeLike) -> np.ndarray:
    """An uninitialised array that starts on a cache line, elsewhere in its page than the last ones did."""
    size = math.prod(shape if isinstance(shape, tuple | list) else (shape,)) * np.dtype(dtype).itemsize
    period = _PAGE if size >= _PAGE else CACHE_LINE
    raw = np.empty(size + period, np.uint8)
    start = (next(_allocations) * _STAGGER - raw.ctypes.data) % period
    return np.ndarray(shape, dtype, raw.data, start)
