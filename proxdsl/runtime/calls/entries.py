"""Sorting, numbering and regrouping the entries of an array."""

from __future__ import annotations

import numpy as np

from proxdsl.errors import DataError
from proxdsl.runtime.calls.arrays import Array, namespace


def simplex_level(v: Array) -> Array:
    """The level for which max(v - level, 0) sums to 1."""
    xp = namespace(v)
    descending = xp.sort(v.ravel())[::-1]
    levels = (xp.cumsum(descending, dtype=np.float64) - 1) / xp.arange(1, v.size + 1)
    return xp.asarray(levels.max(), dtype=v.dtype)


def label_index(labels: Array) -> Array:
    """The labels renumbered from 0 without gaps, in their order."""
    _, index = namespace(labels).unique(labels.ravel(), return_inverse=True)
    return index.astype(np.int64).reshape(labels.shape)


def tile_index(n: int, size: int, overlap: bool, like: Array) -> Array:
    """The tile that each of n samples lies in; with overlap, one row for each offset of the tiling."""
    if size < 1:
        raise DataError(f"blocks() needs a size of at least 1, not {size}.")
    xp = namespace(like)
    samples = xp.arange(n, dtype=np.int64)
    return (samples + xp.arange(size)[:, None] if overlap else samples) // size


def reshape(x: Array, source: tuple[int, ...], target: tuple[int, ...]) -> Array:
    """x with its trailing axes, of shape `source`, regrouped in C order."""
    return x.reshape((*x.shape[: x.ndim - len(source)], *target))


def largest(x: Array, rank: int) -> Array:
    """The maximum over the last `rank` axes."""
    return namespace(x).asarray(x.max(axis=tuple(range(-rank, 0))))
