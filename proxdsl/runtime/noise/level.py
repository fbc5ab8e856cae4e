"""The level of the noise: the least that a well-measured part of the data allows."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from proxdsl.runtime.noise.tiles import Tiles

CAUTION = 5.0  # standard errors
FEWEST_FREEDOM = 64
FLAT_SHARE = 0.4
STEEPEST_NOISE = 1.25
STEEPEST_TEXTURE, ROUGHEST_TILT = 3.0, 0.06
FEWEST_FLAT = 0.05
FARTHEST_EXTRAPOLATION = 0.4


class Level(NamedTuple):
    """A variance, and its relative standard error."""

    variance: float
    error: float

    @property
    def bound(self) -> float:
        return self.variance * math.exp(CAUTION * self.error)


def lowest(energy: np.ndarray, freedom: np.ndarray) -> Level:
    """Among sums of squares, the mean with the lowest upper confidence bound.

    Signal can only add to a sum, so this trades the signal left in a large one against chance in a small one.
    """
    enough = freedom >= min(FEWEST_FREEDOM, freedom.max())
    variances, errors = energy[enough] / freedom[enough], np.sqrt(2 / freedom[enough])
    best = np.argmin(variances * np.exp(CAUTION * errors))
    return Level(float(variances[best]), float(errors[best]))


def flattest_level(tiles: Tiles, members: np.ndarray) -> Level:
    """The level in the flattest of these tiles and the highest of their degrees."""
    order = tiles.flattest_first(members)
    energy = np.cumsum(tiles.energy[order], 0, dtype=np.float64) / tiles.overlap
    freedom = np.cumsum(tiles.freedom[order], 0, dtype=np.float64) / tiles.overlap
    last = np.ceil(len(order) * 0.7 ** np.arange(16)).astype(int) - 1
    first_guess = lowest(energy[last], freedom[last])
    # Among tiles no rougher than noise, choosing further would only follow chance or the noise's own tails.
    last = np.maximum(last, np.count_nonzero(tiles.roughness[order] <= first_guess.variance) - 1)
    return lowest(energy[last], freedom[last])


def beneath_texture(tiles: Tiles, variance: float) -> float:
    """Lowers a `variance` that hardly any tile is flat enough to have shown.

    The high degrees grow with the roughness. A tile of noise alone would lie where that line meets the
    diagonal.
    """
    if variance == 0 or np.mean(tiles.roughness < 2 * variance) > FEWEST_FLAT:
        return variance
    count, bands = tiles.energy.shape
    flat = tiles.flattest_first(np.arange(count))[: count // 2]
    high = tiles.energy[flat, bands // 2] / np.maximum(tiles.freedom[flat, bands // 2], 1) / variance
    design = np.stack([np.ones(len(flat)), tiles.roughness[flat] / variance], 1)
    expected = np.ones(len(flat))
    for _ in range(4):
        intercept, slope = line = np.linalg.lstsq(design / expected[:, None], high / expected)[0]
        expected = np.maximum(design @ line, FARTHEST_EXTRAPOLATION)
    return (
        variance * float(np.clip(intercept / (1 - slope), FARTHEST_EXTRAPOLATION, 1))
        if slope < 1
        else variance
    )


def flat_part(tiles: Tiles, members: np.ndarray) -> np.ndarray:
    return tiles.flattest_first(members)[: math.ceil(FLAT_SHARE * len(members))]


def _fall(tiles: Tiles, members: np.ndarray) -> tuple[float, float, Level] | None:
    """In the flat part of these tiles: the factor by which power falls with the degree, its error, and the level."""
    flat = flat_part(tiles, members)
    energy = tiles.energy[flat].sum(0, dtype=np.float64) / tiles.overlap
    freedom = tiles.freedom[flat].sum(0, dtype=np.float64) / tiles.overlap
    middle = len(energy) // 2
    lower, upper = freedom[0] - freedom[middle], freedom[middle]
    if min(lower, upper, energy[middle]) <= 0:
        return None
    tilt = (energy[0] - energy[middle]) / lower / (energy[middle] / upper)
    level = Level(energy[middle - 1] / freedom[middle - 1], math.sqrt(2 / freedom[middle - 1]))
    return tilt, math.sqrt(2 / lower + 2 / upper), level


def pure_level(
    tiles: Tiles, members: np.ndarray, steepest: float = STEEPEST_NOISE, leeway: float = 2
) -> Level | None:
    """The level in the flat part of these tiles, or None if it falls with the degree as texture does.

    That is by more than a factor `steepest`, plus `leeway` standard errors.
    """
    if (fall := _fall(tiles, members)) is None:
        return None
    tilt, error, level = fall
    return level if tilt <= steepest * math.exp(leeway * error) else None


def beneath_aliased_texture(tiles: Tiles, variance: float) -> float | None:
    """Between scattered entries texture reaches every degree, so the fall is taken to go on beyond them.

    None if it is too steep for that, or too poorly measured.
    """
    fall = _fall(tiles, np.arange(len(tiles.energy)))
    if fall is None or fall[0] > STEEPEST_TEXTURE or fall[1] > ROUGHEST_TILT:
        return None
    return variance / fall[0] ** 1.5
