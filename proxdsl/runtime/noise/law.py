"""How the variance follows the signal: variance = gain * signal + floor."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from proxdsl.runtime.noise.level import flat_part, pure_level
from proxdsl.runtime.noise.tiles import Tiles

FEWEST_GROUPS = 3
MODEL_ERROR = 0.03  # no law holds exactly, so no group counts as known better than this
SIGNIFICANT = 4.0  # standard errors
LEAST_SHARE = 0.25


class Evidence(NamedTuple):
    """What a law must show to be believed."""

    contrast: float  # the factor between its ends
    explained: float  # its share of the scatter between the groups
    steepest: float = 1.18  # how much power may fall with the degree where the noise is loudest


class Law(NamedTuple):
    gain: float
    floor: float
    least: float  # the line is not followed below this variance

    def __call__(self, signal: np.ndarray) -> np.ndarray:
        return np.maximum(self.gain * signal + self.floor, self.least)


def fit_law(tiles: Tiles, groups: list[np.ndarray], needed: Evidence) -> Law | None:
    """The law, if the groups of like brightness follow a rising one."""
    pure = [(group, level) for group in groups if (level := pure_level(tiles, group))]
    if len(pure) < max(FEWEST_GROUPS, len(groups) / 2):
        return None
    # Small groups pass by chance, so the noisier half must also pass together.
    noisier = sorted(pure, key=lambda pair: pair[1])[len(pure) // 2 :]
    if not pure_level(tiles, np.concatenate([group for group, _ in noisier]), needed.steepest, leeway=0):
        return None
    brightness = np.array([tiles.brightness[flat_part(tiles, group)].mean(dtype=float) for group, _ in pure])
    variance, error = np.array([level for _, level in pure]).T
    error = np.hypot(error, MODEL_ERROR)
    weight = 1 / (variance * error)
    design = np.stack([brightness, np.ones_like(brightness)], 1)
    line = np.linalg.lstsq(design * weight[:, None], variance * weight)[0]
    fitted = design @ line
    misfit = np.sum(((variance - fitted) * weight) ** 2)
    spread = np.sum(((variance - np.average(variance, weights=weight**2)) * weight) ** 2)
    shown = spread - misfit > max(SIGNIFICANT**2, needed.explained * spread)
    if not shown or line[0] <= 0 or fitted.max() < needed.contrast * fitted.min():
        return None
    return Law(float(line[0]), float(line[1]), LEAST_SHARE * float(variance.min()))


def local_mean(planes: np.ndarray, observed: np.ndarray | None) -> np.ndarray:
    """The signal to put into a law: the mean of the observed entries among each one's neighbours."""
    if observed is None:
        return _box_mean(planes.astype(np.float64))
    values = np.where(observed, planes, 0).astype(np.float64)
    weight = _box_mean(observed.astype(np.float64))
    overall = np.full(planes.shape, values.sum() / observed.sum())
    return np.divide(_box_mean(values), weight, out=overall, where=weight > 0)


def _box_mean(planes: np.ndarray) -> np.ndarray:
    """Over three entries along every axis but the first, with the ends repeated."""
    for axis in range(1, planes.ndim):
        lines = planes.swapaxes(0, axis)
        sums = lines.copy(order="K")
        sums[1:] += lines[:-1]
        sums[:-1] += lines[1:]
        sums[[0, -1]] += lines[[0, -1]]
        planes = sums.swapaxes(0, axis)
    planes /= 3 ** (planes.ndim - 1)
    return planes
