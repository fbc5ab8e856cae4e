"""The noise in the frequencies that a known blur removes."""

from __future__ import annotations

from functools import reduce
from typing import NamedTuple

import numpy as np

from proxdsl.runtime.noise.level import Level, lowest

SAMPLE_SIZE = 1 << 16
MOST_CHANNELS = 4
TAPERED_SHARE = 0.2
MIDDLE_FREQUENCY = 0.3  # cycles a sample
FLAT_TILT = 1.5


class Stopband(NamedTuple):
    level: Level
    white: bool  # the blur also removes middle frequencies, and they show the same level


def measure_stopband(planes: np.ndarray, passband: np.ndarray, span: float) -> Stopband:
    """From the centre of the first channels (axis 0), in units of `span`. All channels have this passband."""
    from scipy import fft

    grid = planes.shape[1:]
    sides = [min(size, round(SAMPLE_SIZE ** (1 / len(grid)))) for size in grid]
    centre = tuple(
        slice((size - side) // 2, (size + side) // 2) for size, side in zip(grid, sides, strict=True)
    )
    part = planes[(slice(MOST_CHANNELS), *centre)].astype(np.float64) / span
    axes = tuple(range(1, planes.ndim))
    # The borders need not be periodic, and a jump there would leak into every frequency.
    window = reduce(np.multiply.outer, map(_taper, sides))
    part = (part - part.mean(axes, keepdims=True)) * window
    power = (np.abs(fft.rfftn(part, axes=axes)) ** 2 / np.sum(window**2)).mean(0).ravel()
    freedom = 2 * len(part) * np.mean(window**2) ** 2 / np.mean(window**4)

    frequencies = [*map(np.fft.fftfreq, sides[:-1]), np.fft.rfftfreq(sides[-1])]
    nearest = [np.round(f * size).astype(int) for f, size in zip(frequencies, grid, strict=True)]
    nearest[-1] = np.minimum(nearest[-1], grid[-1] // 2)
    gain = passband[np.ix_(*nearest)] / passband.max()
    radius2 = reduce(np.add.outer, [f**2 for f in frequencies]).ravel()
    gain = gain.ravel()

    # Nested sets of frequencies, by the octave of what the blur leaves of a 1/f² spectrum.
    octave = (np.log2((gain + 1e-9) / (radius2 + 1e-9)) + 64).astype(int)

    def level_in(band: np.ndarray | slice) -> Level:
        sums, counts = np.bincount(octave[band], power[band]), np.bincount(octave[band])
        return lowest(freedom * sums.cumsum(), freedom * counts.cumsum())

    level = level_in(slice(None))
    return Stopband(level, level_in(radius2 < MIDDLE_FREQUENCY**2).variance < FLAT_TILT * level.variance)


def _taper(size: int) -> np.ndarray:
    from_edge = np.minimum(np.arange(size), np.arange(size)[::-1]) + 0.5
    return np.sin(np.pi / 2 * np.minimum(from_edge / (TAPERED_SHARE * size), 1)) ** 2
