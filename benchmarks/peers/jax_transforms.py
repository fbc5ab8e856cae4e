"""Wavelets and the DCT on 2-D JAX arrays of any size."""

from collections.abc import Callable

import jax.numpy as jnp
import numpy as np
import pywt
from jax import Array, lax

_DB4 = pywt.Wavelet("db4").rec_lo, pywt.Wavelet("db4").rec_hi
_DB2 = [[tap / 2**0.5 for tap in taps] for taps in (pywt.Wavelet("db2").rec_lo, pywt.Wavelet("db2").rec_hi)]


def _wrap(x: Array, axis: int, before: int, after: int) -> Array:
    """Extend periodically, and store the result: fused, the filter before would run again for each tap."""
    widths = [(before, after) if a == axis else (0, 0) for a in (0, 1)]
    return lax.optimization_barrier(jnp.pad(x, widths, mode="wrap"))


def _part(x: Array, axis: int, start: int, count: int, stride: int = 1) -> Array:
    return lax.slice_in_dim(x, start, start + (count - 1) * stride + 1, stride, axis)


def _interleave(even: Array, odd: Array, axis: int) -> Array:
    return lax.collapse(jnp.stack([even, odd], axis + 1), axis, axis + 2)


def _split(x: Array, axis: int) -> tuple[Array, Array]:
    n = x.shape[axis] // 2
    wrapped = _wrap(_part(x, axis, 0, 2 * n), axis, 3, 3)
    coarse, fine = (sum(tap * _part(wrapped, axis, j, n, 2) for j, tap in enumerate(taps)) for taps in _DB4)
    return jnp.concatenate([coarse, lax.slice_in_dim(x, 2 * n, None, axis=axis)], axis), jnp.asarray(fine)


def _merge(coarse: Array, fine: Array, axis: int) -> Array:
    n = fine.shape[axis]
    bands = [_wrap(_part(band, axis, 0, n), axis, 2, 2) for band in (coarse, fine)]

    def phase(r: int) -> Array:
        pairs = zip(bands, _DB4, strict=True)
        terms = [
            taps[j] * _part(band, axis, (r + 7 - j) // 2, n)
            for band, taps in pairs
            for j in range(1 - r, 8, 2)
        ]
        return sum(terms[1:], terms[0])

    return jnp.concatenate(
        [_interleave(phase(0), phase(1), axis), lax.slice_in_dim(coarse, n, None, axis=axis)], axis
    )


def change_details(planes: list[Array], change: Callable, levels: int = 3) -> list[Array]:
    """Apply `change` to each db4 detail band, which it takes and returns as a list with one entry a plane.

    The planes are the real and imaginary parts of a picture, or the picture alone.
    """
    if levels == 0:
        return planes
    quarters = [[band for half in _split(plane, 0) for band in _split(half, 1)] for plane in planes]
    coarse, *details = map(list, zip(*quarters, strict=True))
    changed = zip(change_details(coarse, change, levels - 1), *map(change, details), strict=True)
    return [_merge(_merge(aa, ad, 1), _merge(da, dd, 1), 0) for aa, ad, da, dd in changed]


def _dilated(x: Array, taps: list[float], gap: int, axis: int, adjoint: bool = False) -> Array:
    wrapped = _wrap(x, axis, 2 * gap, gap) if adjoint else _wrap(x, axis, gap, 2 * gap)
    terms = [
        tap * _part(wrapped, axis, gap * j, x.shape[axis])
        for j, tap in enumerate(taps[:: -1 if adjoint else 1])
    ]
    return sum(terms[1:], terms[0])


def undecimated_details(x: Array, levels: int = 3) -> list[list[Array]]:
    """The three db2 detail bands of each level, finest first."""
    details = []
    for level in range(levels):
        halves = [_dilated(x, taps, 2**level, 0) for taps in _DB2]
        x, *bands = (_dilated(half, taps, 2**level, 1) for half in halves for taps in _DB2)
        details.append(bands)
    return details


def undecimated_adjoint(details: list[list[Array]]) -> Array:
    (low, high), x = _DB2, None
    for level, (ad, da, dd) in reversed(list(enumerate(details))):
        gap = 2**level
        smooth = _dilated(ad, high, gap, 1, True) + (0 if x is None else _dilated(x, low, gap, 1, True))
        rough = _dilated(da, low, gap, 1, True) + _dilated(dd, high, gap, 1, True)
        x = _dilated(smooth, low, gap, 0, True) + _dilated(rough, high, gap, 0, True)
    assert x is not None
    return x


def dct_gains(gains: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Lay out one gain for each DCT coefficient as dct_filter needs them."""
    columns = np.arange(gains.shape[1] // 2 + 1)
    return gains[:, columns], gains[:, -columns]


def dct_filter(x: Array, gains: tuple[Array, Array]) -> Array:
    """idctn(gains * dctn(x)) by one real FFT each way (Makhoul, 1980)."""
    height, width = x.shape
    rows, columns = (np.r_[0:n:2, n - 1 - n % 2 : 0 : -2] for n in x.shape)
    spectrum = jnp.fft.rfft2(x[rows][:, columns])
    down = np.exp(-0.5j * np.pi * np.arange(height)[:, None] / height).astype(spectrum.dtype)
    across = np.exp(-0.5j * np.pi * np.arange(width // 2 + 1) / width).astype(spectrum.dtype)
    mirror = -np.arange(height) % height
    # Coefficient (i, j) is the real part of entry (i, j), and (i, -j) is minus its imaginary part.
    packed = across * (down * spectrum + down.conj() * spectrum[mirror])
    packed = lax.complex(gains[0] * packed.real, gains[1] * packed.imag)
    spectrum = (
        (packed - 1j * jnp.where(mirror[:, None] > 0, packed[mirror], 0)) * down.conj() * (across.conj() / 2)
    )
    return jnp.fft.irfft2(spectrum, x.shape)[np.argsort(rows)][:, np.argsort(columns)]
