"""The spectrum of the noise in flat tiles, whether it is truly the noise's, and its covariance by lag."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache, reduce

import numpy as np

from proxdsl.runtime.noise.tiles import Tiles, expansion, polynomials

FEWEST_TILES = 100
# Rings of a tile's coefficients, as shares of them all. In an 8×8 tile: degrees 2, 3 and 4, 5 and 6, 10 and up.
LOW, MIDDLE, UPPER, TOP = (0.047, 0.094), (0.094, 0.235), (0.235, 0.44), (0.77, 1.0)
STRONG_COLOUR = 2.5
STEEPEST_PLATEAU = 2.8
MOST_UNEVEN = 1.35
SIGNIFICANT = 5.0  # standard errors
LONGEST_LAG = 3
MODEL_ERROR = 0.04


@dataclass(frozen=True)
class Spectrum:
    """The mean square of each coefficient in the flattest quarter of the tiles, and in the next quarter."""

    shape: tuple[int, ...]
    flattest: np.ndarray
    next_flattest: np.ndarray
    count: float  # independent tiles in a quarter

    def _ring(self, ring: tuple[float, float]) -> slice:
        size = len(self.flattest)
        return slice(max(round(ring[0] * size), 1), max(round(ring[1] * size), 2))

    def _mean(self, ring: tuple[float, float]) -> float:
        return float(self.flattest[self._ring(ring)].mean())

    @property
    def is_noise(self) -> bool:
        """Texture varies from tile to tile and keeps rising towards low frequencies; noise does neither."""
        ring = self._ring((MIDDLE[0], UPPER[1]))
        even = np.mean(self.next_flattest[ring] / self.flattest[ring]) < MOST_UNEVEN
        return bool(even) and self._mean(LOW) < STEEPEST_PLATEAU * self._mean(MIDDLE)

    @property
    def strongly_coloured(self) -> bool:
        return self._mean(MIDDLE) > STRONG_COLOUR * self._mean(TOP)

    def covariance(self) -> np.ndarray | None:
        """The shortest covariance that explains the spectrum, lag 0 at its centre, or None if white does."""
        # The lowest degrees hold signal even in flat tiles.
        used = slice(self._ring(MIDDLE).start, None)
        measured = self.flattest[used]
        weight = 1 / (measured + 0.05 * measured.mean())
        misfits = []
        for reach in range(LONGEST_LAG + 1):
            lags = tuple(min(reach, (side - 1) // 2) + 1 for side in self.shape)
            design = _lag_response(self.shape, lags)[used]
            by_lag = np.linalg.lstsq(design * weight[:, None], measured * weight)[0]
            misfits.append(np.mean(((design @ by_lag - measured) * weight) ** 2))
            if reach and misfits[-1] < 1.5 * 2 / self.count + MODEL_ERROR**2:
                break
        explained = (misfits[0] - misfits[-1]) * len(measured) * self.count / 2
        if by_lag[0] <= 0 or explained < SIGNIFICANT**2 + len(by_lag):
            return None
        return np.pad(by_lag.reshape(lags), [(n - 1, 0) for n in lags], mode="reflect")


def flat_spectrum(tiles: Tiles, groups: list[np.ndarray], variance: np.ndarray | None) -> Spectrum | None:
    """The spectrum relative to each tile's `variance`, by default to the level of its group.

    Tiles are ranked by their even degrees to measure the odd ones, and the other way round. The two sets are
    independent in stationary noise, so the choice does not flatten the spectrum.
    """
    if tiles.power is None or len(tiles.power) < FEWEST_TILES * tiles.overlap:
        return None
    count, size = tiles.power.shape
    odd = expansion(tiles.shape)[1].sum(1) % 2 == 1
    low = (np.arange(size) > 0) & (np.arange(size) < UPPER[1] * size)
    roughness = tiles.power @ np.stack([low & ~odd, low & odd], 1).astype(np.float32)
    level = np.empty(count) if variance is None else variance
    if variance is None:
        for group in groups:
            level[group] = np.sort(tiles.roughness[group])[len(group) // 4]
    quarter = math.ceil(count / 4)
    means = []
    for ranking in roughness.T / np.maximum(level, 1e-30):
        chosen = np.argsort(ranking, kind="stable")[: 2 * quarter].reshape(2, -1)
        means.append(
            np.einsum("qt,qtk->qk", 1 / np.maximum(level[chosen], 1e-30), tiles.power[chosen]) / quarter
        )
    flattest, next_flattest = np.where(odd, *means)
    return Spectrum(tiles.shape, flattest, next_flattest, quarter / tiles.overlap) if flattest.all() else None


@cache
def _lag_response(shape: tuple[int, ...], lags: tuple[int, ...]) -> np.ndarray:
    """What a unit covariance at each lag, and at its mirror images, adds to each coefficient's mean square."""
    factors = []
    for side, count in zip(shape, lags, strict=True):
        basis = polynomials(side)
        factors.append(
            np.stack(
                [(2 if lag else 1) * np.sum(basis[lag:] * basis[: side - lag], 0) for lag in range(count)], 1
            )
        )
    return reduce(np.kron, factors)[np.ravel_multi_index(tuple(expansion(shape)[1].T), shape)]
