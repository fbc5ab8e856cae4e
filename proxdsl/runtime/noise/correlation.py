"""The spectrum of the noise in flat tiles, whether it is truly the noise's, and its covariance by lag."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache, reduce

import numpy as np

from proxdsl.runtime.noise.products import times
from proxdsl.runtime.noise.tiles import Tiles, expansion, polynomials

Ring = tuple[float, float]

FEWEST_TILES = 100
FLAT_SHARE = 1 / 8
# Rings of a tile's coefficients, as shares of them all. In an 8×8 tile: degrees 2, 3-4, 5-6 and 10-14.
LOW, MIDDLE, UPPER, TOP = (0.047, 0.094), (0.094, 0.235), (0.235, 0.44), (0.77, 1.0)
# Middle over top. The grain that clean photographs bring with them stays below the first figure.
STRONG_COLOUR, FAINT_COLOUR = 1.9, 1.4
STEEPEST_PLATEAU = 3.8
STEEPEST_FALL = 1.75
MOST_UNEVEN = 0.3
SIGNIFICANT = 5.0  # standard errors
LONGEST_LAG = 3
MODEL_ERROR = 0.04


@dataclass(frozen=True)
class Spectrum:
    """The mean square of each coefficient in the flattest tiles, and in as many of the next flattest."""

    shape: tuple[int, ...]
    flattest: np.ndarray
    next_flattest: np.ndarray
    count: float  # independent tiles behind each mean

    @property
    def strongly_coloured(self) -> bool:
        return self._mean(MIDDLE) > STRONG_COLOUR * self._mean(TOP)

    @property
    def is_coloured_noise(self) -> bool:
        """Texture varies from tile to tile and keeps rising towards low frequencies; noise does neither."""
        if not self.strongly_coloured:
            return False
        ring = (MIDDLE[0], UPPER[1])
        growth = self.next_flattest[self._slice(ring)] / self.flattest[self._slice(ring)]
        uneven = float(growth.mean()) - 1 + 2 * math.sqrt(4 / (self.count * len(growth)))
        even = uneven * self._mean(ring) < MOST_UNEVEN * self._excess(ring)
        # Noise falls steeply in the middle degrees only if it falls far in all.
        steepest = STEEPEST_FALL * (self._mean(MIDDLE) / self._mean(TOP)) ** 0.2
        gentle = self._excess(MIDDLE) < steepest * self._excess(UPPER)
        return even and gentle and self._excess(LOW) < STEEPEST_PLATEAU * self._excess(MIDDLE)

    @property
    def is_faintly_coloured_noise(self) -> bool:
        """A slight tilt that is as broad as a correlation between adjacent entries makes it."""
        faint = self._mean(MIDDLE) < FAINT_COLOUR * self._mean(TOP)
        return faint and self._excess(LOW) < STEEPEST_PLATEAU * self._excess(UPPER)

    def covariance(self) -> np.ndarray | None:
        """The shortest covariance that explains the spectrum, lag 0 at its centre, or None if white does."""
        # The lowest degrees hold signal even in flat tiles.
        used = slice(self._slice(MIDDLE).start, None)
        measured = self.flattest[used]
        weight = 1 / (measured + 0.05 * measured.mean())
        chance = 2 / self.count
        misfits = []
        for reach in range(LONGEST_LAG + 1):
            lags = tuple(min(reach, (side - 1) // 2) + 1 for side in self.shape)
            design = _lag_response(self.shape, lags)[used]
            by_lag = np.linalg.lstsq(design * weight[:, None], measured * weight)[0]
            misfits.append(np.mean(((design @ by_lag - measured) * weight) ** 2))
            if reach and misfits[-1] < 1.5 * chance + MODEL_ERROR**2:
                break
        explained = (misfits[0] - misfits[-1]) * len(measured) / chance
        if by_lag[0] <= 0 or explained < SIGNIFICANT**2 + len(by_lag):
            return None
        return np.pad(by_lag.reshape(lags), [(n - 1, 0) for n in lags], mode="reflect")

    def _slice(self, ring: Ring) -> slice:
        start = max(round(ring[0] * len(self.flattest)), 1)
        return slice(start, max(round(ring[1] * len(self.flattest)), start + 1))

    def _mean(self, ring: Ring) -> float:
        return float(self.flattest[self._slice(ring)].mean())

    def _excess(self, ring: Ring) -> float:
        return self._mean(ring) - self._mean(TOP)


def flat_spectrum(tiles: Tiles, variance: np.ndarray | float) -> Spectrum | None:
    """The spectrum relative to each tile's `variance`, or None if too few tiles are fully observed.

    Tiles are ranked by their even degrees to measure the odd ones, and the other way round. The two sets are
    independent in stationary noise, so the choice does not flatten the spectrum.
    """
    if tiles.power is None or len(tiles.power) < FEWEST_TILES * tiles.overlap:
        return None
    count, size = tiles.power.shape
    odd = expansion(tiles.shape)[1].sum(1) % 2 == 1
    low = (np.arange(size) > 0) & (np.arange(size) < UPPER[1] * size)
    weight = np.broadcast_to(1 / np.asarray(variance, np.float64), count)
    roughness = times(tiles.power, np.stack([low & ~odd, low & odd], 1).astype(np.float32)).T * weight
    share = math.ceil(FLAT_SHARE * count)
    chosen = np.argsort(roughness)[:, : 2 * share].reshape(2, 2, share)
    flattest, next_flattest = np.where(
        odd, *np.einsum("abt,abtc->abc", weight[chosen], tiles.power[chosen]) / share
    )
    return Spectrum(tiles.shape, flattest, next_flattest, share / tiles.overlap) if flattest.all() else None


@cache
def _lag_response(shape: tuple[int, ...], lags: tuple[int, ...]) -> np.ndarray:
    """What a unit covariance at each lag and its mirror images adds to each coefficient's mean square."""
    factors = []
    for side, count in zip(shape, lags, strict=True):
        basis = polynomials(side)
        overlaps = np.stack([np.sum(basis[lag:] * basis[: side - lag], 0) for lag in range(count)], 1)
        factors.append(overlaps * np.where(np.arange(count), 2, 1))
    return reduce(np.kron, factors)[np.ravel_multi_index(tuple(expansion(shape)[1].T), shape)]
