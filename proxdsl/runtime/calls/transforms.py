"""Fourier and cosine transforms, and the operators that they diagonalise."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from proxdsl.runtime.calls.arrays import (
    Array,
    Axes,
    as_complex,
    as_real,
    namespace,
    scipy_for,
    thread_count,
    to_host,
)

_THREADED_SIZE = 1 << 16  # below this, waking threads costs more than they save


def suits_cufft(x: Array) -> bool:
    """It wants real data aligned as complex data is, which a layer of an odd size need not be."""
    return not x.data.ptr % (2 * x.real.itemsize)


def transform(name: str, x: Array, axes: Axes, **options: Any) -> Array:
    """The function of scipy.fft with this name, threaded where that pays."""
    if namespace(x) is np and x.size >= _THREADED_SIZE:
        options["workers"] = thread_count()
    if namespace(x) is not np and not suits_cufft(x):
        x = x.copy()
    return getattr(scipy_for(x, "fft"), name)(x, axes=axes, **options)


def fft(x: Array, axes: Axes, centered: bool) -> Array:
    """The unitary Fourier transform of an interleaved array."""
    return _fourier("fftn", x, axes, centered)


def ifft(x: Array, axes: Axes, centered: bool) -> Array:
    """The inverse and adjoint of `fft`."""
    return _fourier("ifftn", x, axes, centered)


def _fourier(name: str, x: Array, axes: Axes, centered: bool) -> Array:
    z, shifts = as_complex(x), namespace(x).fft
    if not centered:
        return as_real(transform(name, z, axes, norm="ortho"))
    spectrum = transform(name, shifts.ifftshift(z, axes), axes, norm="ortho", overwrite_x=True)
    return as_real(shifts.fftshift(spectrum, axes))


def fft_filtered(x: Array, gain: Array, axes: Axes, centered: bool) -> Array:
    """`ifft` of real gains times `fft`. Shifts commute with a filter, so only the gains are moved."""
    gain = namespace(x).fft.ifftshift(gain, axes) if centered else gain
    spectrum = _scaled(transform("fftn", as_complex(x), axes), gain)
    return as_real(transform("ifftn", spectrum, axes, overwrite_x=True))


def dct(x: Array, axes: Axes) -> Array:
    """The orthonormal DCT-II."""
    return transform("dctn", x, axes, norm="ortho")


def idct(x: Array, axes: Axes) -> Array:
    """The inverse and adjoint of `dct`."""
    return transform("idctn", x, axes, norm="ortho")


def cosine_order(n: int) -> np.ndarray:
    """The slot of each sample in the line whose FFT holds the DCT: even ones forwards, then odd ones backwards."""
    i = np.arange(n)
    return np.where(i % 2, n - 1 - i // 2, i // 2)


def impulse(shape: tuple[int, ...], axes: Axes, basis: str, like: Array) -> Array:
    """The array whose transform along the axes is all ones."""
    xp = namespace(like)
    if basis == "dct":
        return idct(xp.ones(shape), axes).astype(like.dtype)
    spike = xp.zeros(shape, like.dtype)
    spike[tuple(0 if axis in axes else slice(None) for axis in range(-len(shape), 0))] = 1
    return spike


def gains(response: Array, axes: Axes, basis: str) -> Array:
    """A symmetric operator's eigenvalues, from its response to `impulse`; for "fourier" a half spectrum."""
    precise = response.astype(np.float64)
    spectrum = dct(precise, axes) if basis == "dct" else transform("rfftn", precise, axes).real
    return spectrum.astype(response.dtype, order="C")


def half_spectrum(taps: np.ndarray, lengths: Axes, origins: Axes, dtype: np.dtype) -> np.ndarray:
    """Of a small kernel that is wrapped on a large grid, with `origins` at zero. Both are on the host.

    The grid grows one axis at a time, so only the last transform is of full size, and in precision `dtype`.
    """
    spectrum = taps * math.sqrt(math.prod(lengths))  # unless it scales, numpy.fft widens single precision
    for axis in reversed(range(taps.ndim)):
        n, lines, is_real = lengths[axis], spectrum.swapaxes(0, axis), axis == taps.ndim - 1
        precision = np.result_type(lines.dtype if axis else dtype, np.float32 if is_real else np.complex64)
        grid, places = np.zeros((n, *lines.shape[1:]), precision), (np.arange(len(lines)) - origins[axis]) % n
        for start in range(0, len(lines), n):  # once, unless the kernel is longer than the grid
            grid[places[start : start + n]] += lines[start : start + n]
        grid = np.fft.rfft(grid, n, 0, "ortho") if is_real else np.fft.fft(grid, n, 0, "ortho", out=grid)
        spectrum = grid.swapaxes(0, axis)
    return spectrum


def stencil_gains(stencil: Array, lengths: Axes, like: Array) -> Array:
    """As `gains`, from a response that is centred on a small grid."""
    centre = tuple(n // 2 for n in stencil.shape)
    spectrum = half_spectrum(to_host(stencil), lengths, centre, np.dtype(np.float64)).real
    return namespace(like).asarray(np.maximum(spectrum, 0, dtype=like.dtype))


def filtered(x: Array, gain: Array, axes: Axes, basis: str) -> Array:
    """x, multiplied by `gain` in the basis."""
    if basis == "dct":
        return transform("idctn", _scaled(dct(x, axes), gain), axes, norm="ortho", overwrite_x=True)
    return circulant(x, gain, axes, tuple(x.shape[axis] for axis in axes))


def circulant(x: Array, gain: Array, axes: Axes, lengths: tuple[int, ...]) -> Array:
    """x, padded with zeros to these lengths and multiplied by a half spectrum."""
    spectrum = _scaled(transform("rfftn", x, axes, s=lengths), gain)
    return transform("irfftn", spectrum, axes, s=lengths, overwrite_x=True)


def _scaled(spectrum: Array, gain: Array) -> Array:
    """The product in the spectrum's precision, and in its memory unless the gain has more axes."""
    shape = np.broadcast_shapes(spectrum.shape, np.shape(gain))
    if math.prod(shape) != spectrum.size or len(shape) != spectrum.ndim:
        return (spectrum * gain).astype(spectrum.dtype, copy=False)
    spectrum *= gain
    return spectrum
