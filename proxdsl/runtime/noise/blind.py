"""Estimates the noise from the measurements alone, with a law or a correlation only where they show one."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from proxdsl.errors import DataError
from proxdsl.runtime.noise.correlation import flat_spectrum
from proxdsl.runtime.noise.covariance import Noise
from proxdsl.runtime.noise.grid import shows_signal
from proxdsl.runtime.noise.law import Evidence, Law, fit_law, local_mean
from proxdsl.runtime.noise.level import (
    CAUTION,
    beneath_aliased_texture,
    beneath_texture,
    flattest_level,
    pure_level,
)
from proxdsl.runtime.noise.sampling import cut, intact, well_observed
from proxdsl.runtime.noise.stopband import Stopband, measure_stopband
from proxdsl.runtime.noise.tiles import Tiles, expand, whiten

SHORTEST_AXIS = 5
FEWEST_ENTRIES = 64
FEWEST_TILES = 6
INTACT_SHARE = 0.03
MOST_CHANNELS = 16
RESOLUTION = float(np.finfo(np.float32).eps)
CHANNEL_CONTRAST = 1.5
# Grain and fine texture mimic a weak law, the more so under a mask, but not in plainly coloured noise.
IN_WHITE_NOISE = Evidence(contrast=1.5, explained=0.7)
UNDER_A_MASK = Evidence(contrast=2.5, explained=0.7)
IN_COLOURED_NOISE = Evidence(contrast=1.15, explained=0.35, steepest=1.08)


@dataclass(frozen=True)
class _Layout:
    """Moves between y's axes and planes, which have one axis for all channels and then the grid's axes."""

    shape: tuple[int, ...]
    axes: tuple[int, ...]

    @property
    def channels(self) -> tuple[int, ...]:
        return tuple(size for axis, size in enumerate(self.shape) if axis not in self.axes)

    def planes(self, array: np.ndarray) -> np.ndarray:
        moved = np.moveaxis(np.broadcast_to(array, self.shape), self.axes, range(-len(self.axes), 0))
        return moved.reshape(-1, *moved.shape[-len(self.axes) :])

    def restore(self, planes: np.ndarray) -> np.ndarray:
        """A single plane stands for every channel."""
        channels = self.channels if len(planes) > 1 else (1,) * len(self.channels)
        return np.moveaxis(planes.reshape(channels + planes.shape[1:]), range(-len(self.axes), 0), self.axes)


def grid_axes(y: np.ndarray, axes: Sequence[int] | None) -> list[int]:
    """Those of `axes` that are long enough. There are none if y is too small."""
    wanted = range(y.ndim) if axes is None else axes
    return sorted(a % y.ndim for a in wanted if y.shape[a] >= SHORTEST_AXIS and y.size >= FEWEST_ENTRIES)


def estimate(
    y: np.ndarray,
    observed: np.ndarray | None = None,
    axes: Sequence[int] | None = None,
    passband: np.ndarray | None = None,
) -> Noise | None:
    """The noise in y, or None if y is too small or shows no grid signal that noise can be told from.

    Only the `observed` entries are read. `axes` are the grid's (all by default); the others, and very short
    ones, are channels. `passband` is |transfer function|² of a blur on y's `rfftn` grid.
    """
    if not (axes := grid_axes(y, axes)):
        return None
    layout = _Layout(y.shape, tuple(axes))
    planes = layout.planes(y)
    mask = None if observed is None or np.all(observed) else layout.planes(np.asarray(observed, bool))
    if mask is not None and np.count_nonzero(mask) < FEWEST_ENTRIES:
        return None
    if bad := np.count_nonzero(~np.isfinite(planes) if mask is None else ~np.isfinite(planes) & mask):
        raise DataError(f"{bad} observed entries are not finite. Leave them out with `where finite(y)`.")
    parts = 2 if np.iscomplexobj(y) else 1
    if parts == 2:
        planes = np.concatenate([planes.real, planes.imag])
        mask = None if mask is None else np.concatenate([mask, mask])

    sample = cut(planes, mask)
    if not sample.sizes.any():
        return None
    if sample.span == 0:
        return Noise((RESOLUTION * sample.low) ** 2, "estimated")
    sample = sample if mask is None else well_observed(sample)
    if len(sample) < FEWEST_TILES or not shows_signal(planes, mask, sample.span):
        return None
    unit = parts * sample.span**2
    keep = intact(sample)
    if keep.sum() < max(FEWEST_TILES, INTACT_SHARE * len(sample)):
        return Noise(unit * _typical_variance(expand(sample)), "estimated")
    sample = sample if keep.all() else sample[keep]
    tiles = expand(sample)
    if (typical := _typical_variance(tiles)) == RESOLUTION**2:
        return Noise(unit * typical, "estimated")
    stopband = None
    # Gaps, padding and clipping would all lower the power in a Fourier transform of the whole.
    if passband is not None and mask is None and keep.mean() > 1 - INTACT_SHARE:
        gains = replace(layout, shape=passband.shape).planes(passband)
        stopband = measure_stopband(planes[: y.size // planes[0].size], gains[0], sample.span)

    # The real and imaginary parts of a complex signal are no brightness for a law to follow.
    groups = tiles.by_brightness() if parts == 1 else []
    law, covariance = _law_and_covariance(tiles, groups, stopband)
    correlation = None
    if covariance is not None:
        peak = float(covariance.flat[covariance.size // 2])
        unit, correlation = unit * peak, layout.restore(covariance[None] / peak)
    if law is not None:
        gain = unit * law.gain / sample.span
        law = Law(gain, unit * law.floor - gain * sample.low, unit * law.least)
        return Noise(layout.restore(law(local_mean(planes, mask))), "estimated", gain, law.floor, correlation)
    if correlation is not None:
        return Noise(unit, "estimated", correlation=correlation)
    if (by_channel := _channel_variances(tiles, sample.channel, len(planes) // parts)) is not None:
        return Noise(layout.restore(unit * by_channel.reshape(-1, *(1 for _ in axes))), "estimated")
    variance = _white_variance(tiles, stopband)
    return None if variance is None else Noise(unit * max(variance, RESOLUTION**2), "estimated")


def _white_variance(tiles: Tiles, stopband: Stopband | None) -> float | None:
    everywhere = np.arange(len(tiles.energy))
    level = flattest_level(tiles, everywhere)
    if stopband is not None and stopband.level.bound < level.bound:
        return stopband.level.variance
    if pure_level(tiles, everywhere):
        return level.variance
    return (beneath_aliased_texture if tiles.power is None else beneath_texture)(tiles, level.variance)


def _typical_variance(tiles: Tiles) -> float:
    """For data that is free of noise or clipped almost everywhere, where the flattest tiles say nothing."""
    return max(float(np.median(tiles.energy[:, 0] / np.maximum(tiles.freedom[:, 0], 1))), RESOLUTION**2)


def _law_and_covariance(
    tiles: Tiles, groups: list[np.ndarray], stopband: Stopband | None
) -> tuple[Law | None, np.ndarray | None]:
    """The covariance by lag multiplies the law's variance, if there is a law."""
    spectrum = None if stopband and stopband.white else flat_spectrum(tiles, 1.0)
    if spectrum and spectrum.strongly_coloured:
        law = fit_law(whiten(tiles, spectrum.flattest), groups, IN_COLOURED_NOISE)
        relative = flat_spectrum(tiles, law(tiles.brightness)) if law else spectrum
        if relative and relative.is_coloured_noise and (covariance := relative.covariance()) is not None:
            return law, covariance
        if spectrum.is_coloured_noise:
            return None, spectrum.covariance()
    law = fit_law(tiles, groups, UNDER_A_MASK if tiles.power is None else IN_WHITE_NOISE)
    # A law shows that the noise is an instrument's, so a faint correlation is believed too.
    relative = flat_spectrum(tiles, law(tiles.brightness)) if law and spectrum else None
    return law, relative.covariance() if relative and relative.is_faintly_coloured_noise else None


def _channel_variances(tiles: Tiles, channel: np.ndarray, count: int) -> np.ndarray | None:
    """One variance for each channel, if they clearly differ."""
    if not 1 < count <= MOST_CHANNELS:
        return None
    members = [np.flatnonzero(channel % count == c) for c in range(count)]
    if not all(len(m) >= FEWEST_TILES and pure_level(tiles, m) for m in members):
        return None
    levels = [flattest_level(tiles, m) for m in members]
    quiet, loud = min(levels), max(levels)
    margin = max(CHANNEL_CONTRAST, math.exp(CAUTION * math.hypot(quiet.error, loud.error)))
    return np.array([level.variance for level in levels]) if loud.variance > margin * quiet.variance else None
