"""Cuts an array into small tiles and expands each in orthonormal polynomials.

The signal gathers in the low degrees, while white noise spreads evenly and independently over all of them.
So tiles can be chosen by their low degrees without biasing what the high degrees say about the noise.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache, reduce

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

SIDES = {1: 16, 2: 8, 3: 6}  # by the number of axes; 3 beyond
SAMPLE_SIZE = 1 << 18
FEWEST_TILES = 6
CLIPPED_SHARE = 0.04
BAND_STARTS = (0.44, 0.56, 0.67, 0.77, 0.84, 0.91, 0.95)  # as shares of a tile's coefficients
MASKED_BAND_STARTS = (0.33, 0.47, 0.65)
MOST_MASKED_TERMS = 28


@dataclass(frozen=True)
class Tiles:
    """One row for each tile."""

    shape: tuple[int, ...]
    overlap: float  # how many tiles cover an entry
    brightness: np.ndarray
    roughness: np.ndarray  # mean square of the low degrees
    energy: np.ndarray  # sum of squares in nested bands of high degrees, the widest first
    freedom: np.ndarray  # the number of coefficients in those bands
    power: np.ndarray | None  # every squared coefficient, if the tiles are fully observed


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


def cut(planes: np.ndarray, observed: np.ndarray | None) -> tuple[np.ndarray, np.ndarray | None, float]:
    """Evenly spread tiles of every channel (axis 0), their masks, and how many of them cover an entry."""
    grid = planes.shape[1:]
    shape = tuple(min(SIDES.get(len(grid), 3), size) for size in grid)
    share = min((SAMPLE_SIZE / planes.size) ** (1 / len(grid)), 2)
    starts = [
        np.linspace(0, size - side, max(round(share * (size - side) / side) + 1, 1)).astype(int)
        for size, side in zip(grid, shape, strict=True)
    ]
    covered = math.prod(min(len(s) * side, size) for s, side, size in zip(starts, shape, grid, strict=True))
    index = np.ix_(np.arange(len(planes)), *starts)

    def gather(array: np.ndarray) -> np.ndarray:
        return sliding_window_view(array, (1, *shape))[index].reshape(-1, *shape)

    overlap = math.prod(map(len, starts)) * math.prod(shape) / covered
    return gather(planes), None if observed is None else gather(observed), overlap


def noisy(values: np.ndarray, seen: np.ndarray | None) -> np.ndarray:
    """Which tiles are neither clipped nor padded. `values` run from 0 to 1, and are NaN where not seen."""
    count, *shape = values.shape
    flat = values.reshape(count, -1)
    sizes = flat.shape[1] if seen is None else seen.reshape(count, -1).sum(1)
    keep = np.count_nonzero((flat == 0) | (flat == 1), axis=1) <= np.maximum(CLIPPED_SHARE * sizes, 1)
    # With the tile index last, the comparisons run over long rows.
    columns = np.ascontiguousarray(flat.T).reshape(*shape, count)
    for axis, side in enumerate(shape):
        constant = np.fmax.reduce(columns, axis) == np.fmin.reduce(columns, axis)
        constant &= side >= 4 if seen is None else np.sum(columns == columns, axis, dtype=np.int8) >= 4
        keep &= ~constant.reshape(-1, count).any(0)
    if seen is not None:
        keep &= np.fmax.reduce(flat, 1) > np.fmin.reduce(flat, 1)
    return keep


def expand(values: np.ndarray, overlap: float) -> Tiles:
    """The energies of fully observed tiles."""
    shape = values.shape[1:]
    basis = expansion(shape)[0].astype(values.dtype)
    coefficients = values.reshape(len(values), -1) @ basis
    power = coefficients**2
    rank = np.arange(len(basis))
    starts = _band_starts(BAND_STARTS, len(basis))
    bands = (rank[:, None] >= starts).astype(values.dtype)
    energy = power @ bands
    brightness = coefficients[:, 0] * basis[0, 0]
    freedom = np.broadcast_to(bands.sum(0), energy.shape)
    return Tiles(shape, overlap, brightness, power[:, 1 : starts[0]].mean(1), energy, freedom, power)


def expand_masked(values: np.ndarray, seen: np.ndarray, overlap: float) -> Tiles:
    """The energies of partly observed tiles, in polynomials made orthonormal on each tile's own points."""
    count, shape = len(values), values.shape[1:]
    seen = seen.reshape(count, -1)
    sizes = seen.sum(1)
    values = np.where(seen, values.reshape(count, -1), 0).astype(np.float64)
    brightness = values.sum(1) / sizes
    values = (values - brightness[:, None]) * seen
    starts = _band_starts(
        MASKED_BAND_STARTS, min(np.median(sizes), MOST_MASKED_TERMS / MASKED_BAND_STARTS[-1])
    )
    terms = starts[-1]
    basis = np.pad(expansion(shape)[0][:, :terms], ((0, 0), (0, 1)))

    # Border the Gram matrix with the data: the last row of its Cholesky factor holds the coefficients.
    gram = (seen @ np.einsum("pi,pj->pij", basis, basis).reshape(len(basis), -1)).reshape(
        count, terms + 1, -1
    )
    total = np.einsum("tp,tp->t", values, values)
    gram[:, -1] = gram[:, :, -1] = values @ basis
    gram[:, -1, -1] = total + 1
    np.einsum("tii->ti", gram)[...] += 1e-12
    factor = np.linalg.cholesky(gram)
    explained = np.cumsum(factor[:, -1, :terms] ** 2, 1)[:, starts - 1]
    spent = np.cumsum(np.einsum("tii->ti", factor)[:, :terms] > 3e-5, 1)[:, starts - 1]
    freedom = np.maximum(sizes[:, None] - spent, 0)
    energy = np.maximum(total[:, None] - explained, 0) * (freedom > 0)
    return Tiles(
        shape, overlap, brightness, explained[:, 0] / np.maximum(spent[:, 0] - 1, 1), energy, freedom, None
    )


def _band_starts(shares: tuple[float, ...], size: float) -> np.ndarray:
    return np.unique(np.clip(np.round(np.multiply(shares, size)), 2, max(size - 1, 2)).astype(int))
