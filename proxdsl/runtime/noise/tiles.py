"""Expands tiles in orthonormal polynomials.

The signal gathers in the low degrees, while white noise spreads evenly and independently over all of them.
So tiles can be chosen by their low degrees without biasing what the high degrees say about the noise.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache, reduce

import numpy as np

from proxdsl.runtime.noise.products import times
from proxdsl.runtime.noise.sampling import Sample

# Where the bands start, as shares of a tile's coefficients.
BAND_STARTS = (0.44, 0.56, 0.67, 0.77, 0.84, 0.91, 0.95)
MASKED_BAND_STARTS = (0.33, 0.47, 0.65)
MOST_MASKED_TERMS = 28
# Correlated noise has little power in the highest degrees, so it is measured in the middle ones.
WHITENED_BAND_STARTS = (0.16, 0.23, 0.33, 0.44)
WHITENED_BAND_END = 0.67

FEWEST_IN_GROUP = 16
GROUP_EDGES = (0.14, 0.28, 0.42, 0.56, 0.7, 0.82, 0.92, 0.97, 0.99)  # finer where bright tiles are rare


@dataclass(frozen=True)
class Tiles:
    """One row for each tile."""

    shape: tuple[int, ...]
    entries: float  # observed in a tile, on average
    overlap: float
    brightness: np.ndarray
    roughness: np.ndarray  # mean square of the low degrees
    energy: np.ndarray  # sums of squares in nested bands of high degrees, the widest first
    freedom: np.ndarray  # the number of coefficients in those bands
    power: np.ndarray | None  # every squared coefficient, if the tiles are fully observed

    def flattest_first(self, members: np.ndarray) -> np.ndarray:
        return members[np.argsort(self.roughness[members])]

    def by_brightness(self) -> list[np.ndarray]:
        """The tiles' indices in groups, from dark to bright."""
        # Rounding keeps the ties of integer data tied at every scale.
        order = np.argsort(np.round(self.brightness, 6), kind="stable")
        fewest, edges = FEWEST_IN_GROUP * self.overlap, [0]
        for share in GROUP_EDGES:
            if edges[-1] + fewest <= (edge := int(share * len(order))) <= len(order) - fewest:
                edges.append(edge)
        return np.split(order, edges[1:])


@cache
def polynomials(side: int) -> np.ndarray:
    """Orthonormal polynomials on `side` points, one degree a column."""
    return np.linalg.qr(np.polynomial.legendre.legvander(np.linspace(-1, 1, side), side - 1))[0]


@cache
def expansion(shape: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    """A tile's basis as columns, the smoothest first, and each column's degree along each axis."""
    degrees = np.indices(shape).reshape(len(shape), -1).T
    order = np.lexsort((np.sum(degrees**2, 1), degrees.sum(1)))
    return reduce(np.kron, map(polynomials, shape))[:, order], degrees[order]


def expand(sample: Sample) -> Tiles:
    """The energies of the sample's tiles."""
    if not sample.whole.all():
        return _expand_masked(sample)
    shape = sample.values.shape[1:]
    basis = expansion(shape)[0].astype(np.float32)
    coefficients = times(sample.values.reshape(len(sample), -1), basis)
    power = coefficients**2
    bands = _bands(power, _band_starts(BAND_STARTS, len(basis)))
    return Tiles(shape, len(basis), sample.overlap, coefficients[:, 0] * basis[0, 0], *bands, power)


def whiten(tiles: Tiles, spectrum: np.ndarray) -> Tiles:
    """Fully observed tiles with their bands measured relative to the noise's spectrum."""
    assert tiles.power is not None
    size = len(spectrum)
    end = round(WHITENED_BAND_END * size)
    middle = tiles.power[:, :end] / spectrum[:end]
    roughness, energy, freedom = _bands(middle, _band_starts(WHITENED_BAND_STARTS, size))
    return replace(tiles, roughness=roughness, energy=energy, freedom=freedom)


def _band_starts(shares: tuple[float, ...], size: float) -> np.ndarray:
    return np.unique(np.clip(np.round(np.multiply(shares, size)), 2, max(size - 1, 2)).astype(int))


def _bands(power: np.ndarray, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Roughness, energy and freedom."""
    inside = (np.arange(power.shape[1])[:, None] >= starts).astype(power.dtype)
    energy = times(power, inside)
    return power[:, 1 : starts[0]].mean(1), energy, np.broadcast_to(inside.sum(0), energy.shape)


def _expand_masked(sample: Sample) -> Tiles:
    """Makes the polynomials orthonormal on each tile's own points."""
    count, *shape = sample.values.shape
    values = sample.values.reshape(count, -1).astype(np.float64)
    seen = ~np.isnan(values)
    values = np.where(seen, values, 0)
    brightness = values.sum(1) / sample.sizes
    values = (values - brightness[:, None]) * seen
    size = min(sample.sizes.mean(), MOST_MASKED_TERMS / MASKED_BAND_STARTS[-1])
    starts = _band_starts(MASKED_BAND_STARTS, size)
    terms = starts[-1]
    basis = np.pad(expansion(tuple(shape))[0][:, :terms], ((0, 0), (0, 1)))

    # Border the Gram matrix with the data: the last row of its Cholesky factor then holds the coefficients.
    products = np.einsum("pi,pj->pij", basis, basis).reshape(len(basis), -1)
    gram = times(seen.astype(np.float64), products).reshape(count, terms + 1, terms + 1)
    total = np.einsum("tp,tp->t", values, values)
    gram[:, -1] = gram[:, :, -1] = times(values, basis)
    gram[:, -1, -1] = total + 1
    # A polynomial that the earlier ones already span on these points gets a tiny pivot and uses no freedom.
    np.einsum("tii->ti", gram)[...] += 1e-12
    factor = np.linalg.cholesky(gram)
    spent = np.cumsum(np.einsum("tii->ti", factor)[:, :terms] > 3e-5, 1)[:, starts - 1]
    explained = np.cumsum(factor[:, -1, :terms] ** 2, 1)[:, starts - 1]
    freedom = np.maximum(sample.sizes[:, None] - spent, 0)
    energy = np.maximum(total[:, None] - explained, 0) * (freedom > 0)
    roughness = explained[:, 0] / np.maximum(spent[:, 0] - 1, 1)
    return Tiles(
        tuple(shape), sample.sizes.mean(), sample.overlap, brightness, roughness, energy, freedom, None
    )
