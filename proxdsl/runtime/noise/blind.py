"""Estimates the noise from the measurements alone."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from proxdsl.runtime.noise import tiles as tiling
from proxdsl.runtime.noise.covariance import Noise
from proxdsl.runtime.noise.grid import shows_signal
from proxdsl.runtime.noise.level import flattest_level


def estimate(
    y: np.ndarray,
    observed: np.ndarray | None = None,
    axes: Sequence[int] | None = None,
    passband: np.ndarray | None = None,
) -> Noise | None:
    """The noise in y, or None if y is too small or is no signal on a grid."""
    axes = [a % y.ndim for a in (range(y.ndim) if axes is None else axes) if y.shape[a] > 4]
    if not axes or y.size < 48:
        return None
    grid = tuple(y.shape[a] for a in axes)

    def planes_of(array: np.ndarray) -> np.ndarray:
        return np.moveaxis(np.broadcast_to(array, y.shape), axes, range(-len(axes), 0)).reshape(-1, *grid)

    planes = planes_of(y.real)
    mask = None if observed is None or np.all(observed) else planes_of(observed)
    if not shows_signal(planes, mask):
        return None
    values, seen, overlap = tiling.cut(planes, mask)
    values = values.astype(float) if seen is None else np.where(seen, values, np.nan)
    low, span = np.nanmin(values), np.nanmax(values) - np.nanmin(values)
    values = ((values - low) / span).astype(np.float32)
    keep = tiling.noisy(values, seen)
    if keep.sum() < tiling.FEWEST_TILES:
        return None
    tiles = (
        tiling.expand(values[keep], overlap)
        if seen is None
        else tiling.expand_masked(values[keep], seen[keep], overlap)
    )
    level = flattest_level(tiles, np.arange(keep.sum()))
    return Noise(level.variance * float(span) ** 2 * (2 if np.iscomplexobj(y) else 1), "estimated")
