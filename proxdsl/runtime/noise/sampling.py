"""Cuts an array into small tiles, and finds those in which the noise is intact."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

SIDES = {1: 16, 2: 8, 3: 6}  # by the number of grid axes; 3 beyond
SAMPLE_SIZE = 1 << 18
SCATTERED_SAMPLE_SIZE = 1 << 16  # fewer, as each partly observed tile needs a factorisation of its own
FEWEST_IN_TILE = 4
SHORTEST_RUN = 5
REPEATED_SHARE = 0.7
CLIPPED_SHARE = 0.04
PILE_UP = 3


@dataclass(frozen=True)
class Sample:
    """Tiles along axis 0, mapped to [0, 1] so that units decide nothing, and NaN where not observed."""

    values: np.ndarray
    channel: np.ndarray
    sizes: np.ndarray  # the observed entries of each tile
    overlap: float  # how many tiles cover an entry
    low: float
    span: float

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, keep: np.ndarray) -> Sample:
        return replace(self, values=self.values[keep], channel=self.channel[keep], sizes=self.sizes[keep])

    @property
    def whole(self) -> np.ndarray:
        """Which tiles are fully observed."""
        return self.sizes == math.prod(self.values.shape[1:])


def cut(planes: np.ndarray, observed: np.ndarray | None) -> Sample:
    """Evenly spread tiles of the channels (axis 0): overlapping in a small array, sparse in a large one."""
    grid = planes.shape[1:]
    shape = tuple(min(SIDES.get(len(grid), 3), size) for size in grid)
    channels = np.arange(0, len(planes), math.ceil(len(planes) * math.prod(shape) / SAMPLE_SIZE))
    density = min((SAMPLE_SIZE / planes.size) ** (1 / len(grid)), 2)
    starts = [
        np.linspace(0, size - side, round(density * (size - side) / side) + 1).astype(int)
        for size, side in zip(grid, shape, strict=True)
    ]
    count = math.prod(map(len, starts))
    covered = math.prod(min(len(s) * side, size) for s, side, size in zip(starts, shape, grid, strict=True))

    def gather(array: np.ndarray) -> np.ndarray:
        return sliding_window_view(array, (1, *shape))[np.ix_(channels, *starts)].reshape(-1, *shape)

    values = gather(planes).astype(np.float64, copy=False)
    sizes = np.full(len(values), math.prod(shape))
    if observed is not None:
        seen = gather(observed)
        values, sizes = np.where(seen, values, np.nan), seen.reshape(len(seen), -1).sum(1)
    low = float(np.fmin.reduce(values, None))
    span = float(np.fmax.reduce(values, None)) - low
    values -= low
    values /= span or 1
    overlap = count * math.prod(shape) / covered
    return Sample(values.astype(np.float32), np.repeat(channels, count), sizes, overlap, low, span)


def well_observed(sample: Sample) -> Sample:
    """The whole tiles if they hold most of the entries, as between gaps; else any not nearly empty."""
    entries = sample.sizes.sum()
    if 2 * sample.sizes[sample.whole].sum() > entries:
        return sample[sample.whole]
    usable = np.flatnonzero(sample.sizes >= FEWEST_IN_TILE)
    share = min(SCATTERED_SAMPLE_SIZE / entries, 1)
    spread = np.linspace(0, len(usable) - 1, round(share * len(usable))).astype(int)
    return replace(sample[usable[spread]], overlap=max(share * sample.overlap, 1))


def intact(sample: Sample) -> np.ndarray:
    """Which tiles hold neither padding nor clipped values."""
    # With the tile index last, every comparison runs over long rows.
    columns = np.ascontiguousarray(np.moveaxis(sample.values, 0, -1))
    keep = ~_padded(columns)
    flat = columns.reshape(-1, len(sample))
    clipped = np.zeros(len(sample), int)
    for extreme in (0, 1):
        hits = (flat == extreme).sum(0, dtype=np.int16)
        # Clipping piles entries up on the extreme, which the zeros among small counts do not.
        if (total := hits[keep].sum()) > PILE_UP:
            distance = np.abs(flat[:, keep & (hits > 0)] - extreme)
            nearest = np.min(distance, where=distance > 0, initial=1)
            if total > PILE_UP * np.count_nonzero(distance == nearest):
                clipped += hits
    return keep & (clipped <= CLIPPED_SHARE * sample.sizes)


def _padded(columns: np.ndarray) -> np.ndarray:
    """Which tiles (the last axis) have a constant line, or mostly repeat their values."""
    count = columns.shape[-1]
    seen = ~np.isnan(columns)
    padded = np.zeros(count, bool)
    for axis in range(columns.ndim - 1):
        constant = np.fmax.reduce(columns, axis) == np.fmin.reduce(columns, axis)
        constant &= seen.sum(axis, dtype=np.int8) >= SHORTEST_RUN
        padded |= constant.reshape(-1, count).any(0)
    flat, seen = columns.reshape(-1, count), seen.reshape(-1, count)
    repeats = (flat[1:] == flat[:-1]).sum(0, dtype=np.int16)
    padded |= repeats > REPEATED_SHARE * (seen[1:] & seen[:-1]).sum(0, dtype=np.int16)
    return padded | ~(np.fmax.reduce(flat) > np.fmin.reduce(flat))
