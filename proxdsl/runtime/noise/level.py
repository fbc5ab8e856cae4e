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


def pure_level(tiles: Tiles, members: np.ndarray) -> Level | None:
    """The level in a fixed share of these tiles, or None if it falls with the degree as texture does."""
    flat = tiles.flattest_first(members)[: math.ceil(FLAT_SHARE * len(members))]
    energy = tiles.energy[flat].sum(0, dtype=np.float64) / tiles.overlap
    freedom = tiles.freedom[flat].sum(0, dtype=np.float64) / tiles.overlap
    middle = len(energy) // 2
    lower, upper = freedom[0] - freedom[middle], freedom[middle]
    if min(lower, upper, energy[middle]) <= 0:
        return None
    tilt = (energy[0] - energy[middle]) / lower / (energy[middle] / upper)
    if tilt > STEEPEST_NOISE * math.exp(2 * math.sqrt(2 / lower + 2 / upper)):
        return None
    return Level(energy[middle - 1] / freedom[middle - 1], math.sqrt(2 / freedom[middle - 1]))
