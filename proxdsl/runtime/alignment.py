"""Arrays laid out for vector loads."""

from __future__ import annotations

import ctypes
import itertools
import math

import numpy as np
from numpy.typing import DTypeLike

CACHE_LINE = 64
_PAGE = 4096
_STAGGER = 13 * CACHE_LINE  # coprime to the lines in a page, so that 64 arrays start in different sets
_allocations = itertools.count()
DATA_FIELD = object.__basicsize__  # where in a NumPy array PyArray_DATA finds the address of its entries


def address_of(array: np.ndarray) -> int:
    """As `array.ctypes.data`, which takes four times as long."""
    return ctypes.c_size_t.from_address(id(array) + DATA_FIELD).value


def aligned_empty(shape: int | tuple[int, ...], dtype: DTypeLike) -> np.ndarray:
    """An uninitialised array that starts on a cache line, elsewhere in its page than the last ones did."""
    size = math.prod(shape if isinstance(shape, tuple | list) else (shape,)) * np.dtype(dtype).itemsize
    period = _PAGE if size >= _PAGE else CACHE_LINE
    raw = np.empty(size + period, np.uint8)
    start = (next(_allocations) * _STAGGER - address_of(raw)) % period
    return np.ndarray(shape, dtype, raw.data, start)
