"""The level of white noise: the least that a well-measured part of the data allows."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from proxdsl.runtime.noise.tiles import Tiles

CAUTION = 3.0  # standard errors
FEWEST_FREEDOM = 24


class Level(NamedTuple):
    """A variance, and its relative standard error."""

    variance: float
    error: float

    @property
    def bound(self) -> float:
        return self.variance * float(np.exp(CAUTION * self.error))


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
    order = members[np.argsort(tiles.roughness[members], kind="stable")]
    counts = np.unique(np.ceil(len(order) * 0.7 ** np.arange(16)).astype(int))
    energy, freedom = (
        np.cumsum(column[order], 0, dtype=np.float64)[counts - 1] / tiles.overlap
        for column in (tiles.energy, tiles.freedom)
    )
    return lowest(energy, freedom)
