"""Convolution under every boundary rule, as a circulant between an extension and a crop."""

from __future__ import annotations

import functools
import itertools
import math

import numpy as np

from proxdsl.errors import DataError
from proxdsl.runtime.calls.arrays import Array, Axes, namespace, to_host
from proxdsl.runtime.calls.transforms import circulant, half_spectrum

_GAUSSIAN_REACH = 4  # in widths
_POWER_STEPS = 8
_LARGEST_GAUSSIAN = 1 << 28  # entries
_LARGEST_SPARE_SPECTRUM = 2 << 20  # bytes; a larger one is not kept in case it is needed again


def margins(taps: int, boundary: str) -> tuple[int, int]:
    """How many mirrored entries stand before and after an axis."""
    return ((taps - 1) // 2, taps // 2) if boundary == "reflect" else (0, 0)


def gaussian_radius(width: float) -> int:
    """As in scipy.ndimage. The last term keeps a width in single precision from rounding the other way."""
    return int(_GAUSSIAN_REACH * width + 0.5 + 1e-5)


def gaussian(width: float | Array, rank: int, like: Array) -> Array:
    """The Gaussian kernel of this standard deviation along `rank` axes, with sum 1."""
    width = float(width)
    if not 0 < width < math.inf:
        raise DataError(f"gaussian() needs a positive, finite width, not {width:g}.")
    radius = gaussian_radius(width)
    if 2 * radius + 1 > _LARGEST_GAUSSIAN ** (1 / rank):
        raise DataError(f"gaussian({width:g}) is too wide to store. Give the width in samples.")
    taps = np.exp(-0.5 * (np.arange(-radius, radius + 1) / width) ** 2)
    kernel = functools.reduce(np.multiply.outer, [taps / taps.sum()] * rank)
    return namespace(like).asarray(kernel, dtype=like.dtype)


class Convolution:
    """True convolution along `axes`, with the kernel's origin at size // 2.

    The attributes list the axes in ascending order. `kernel` is in double precision, on the host. Along each
    axis, output i is the sum over j of kernel[j] * input[i + origin - j].
    """

    def __init__(
        self, kernel: Array, sizes: tuple[int, ...], axes: Axes, boundary: str, normalize: bool, name: str
    ) -> None:
        taps = _checked(to_host(kernel).astype(np.float64), normalize, np.finfo(kernel.dtype).eps, name)
        if boundary == "valid" and any(k > n for k, n in zip(taps.shape, sizes, strict=True)):
            raise DataError(
                f"The kernel '{name}' has shape {taps.shape}, which does not fit in {tuple(sizes)}, so a "
                '"valid" convolution has no output. Crop the kernel, or choose another boundary.'
            )
        order = np.argsort(axes)
        self.kernel = taps.transpose(order)
        self.axes = tuple(sorted(axes))
        self.sizes = tuple(int(sizes[i]) for i in order)
        self.boundary = boundary
        valid = boundary == "valid"
        self.origins = tuple(k - 1 if valid else k // 2 for k in self.kernel.shape)
        self.output_sizes = tuple(n - k + 1 if valid else n for n, k in self._extents())
        self._xp, self._dtype = namespace(kernel), kernel.dtype
        self._spectra: dict[tuple[Axes, Axes, np.dtype, bool], np.ndarray] = {}
        self._gains: dict[tuple[str, np.dtype], Array] = {}

    def forward(self, x: Array) -> Array:
        if self.boundary == "reflect":
            widths = [(0, 0)] * x.ndim
            for axis, k in zip(self.axes, self.kernel.shape, strict=True):
                widths[axis] = margins(k, self.boundary)
            x = self._xp.pad(x, widths, mode="symmetric")
        return self._filter(x, "forward", self.output_sizes)

    def adjoint(self, u: Array) -> Array:
        if self.boundary != "reflect":
            return self._filter(u, "adjoint", self.sizes)
        x = self._filter(u, "adjoint", tuple(n + k - 1 for n, k in self._extents()))
        for axis, (n, k) in zip(self.axes, self._extents(), strict=True):
            x = _fold(x, axis, n, (k - 1) // 2)
        return x

    def gram(self, x: Array) -> Array:
        if self.boundary == "periodic":
            return self._filter(x, "gram", self.sizes)
        return self.adjoint(self.forward(x))

    def norm(self) -> float:
        """An upper bound on the operator norm; exact when periodic, or reflected with a symmetric kernel."""
        return self._norm

    def power(self) -> Array:
        """The half spectrum of `gram`, for periodic boundaries."""
        return self._xp.asarray(self.spectrum(self.sizes, self.origins, self._dtype, squared=True))

    def spectrum(self, lengths: Axes, origins: Axes, dtype: np.dtype, squared: bool = False) -> np.ndarray:
        """The half spectrum of the kernel, or its squared modulus, on the host. It is real where it can be."""
        key = (lengths, origins, dtype, squared)
        if key not in self._spectra:
            if squared:
                gain = np.square(abs(self.spectrum(lengths, origins, dtype)))
                if gain.nbytes > _LARGEST_SPARE_SPECTRUM:
                    del self._spectra[lengths, origins, dtype, False]
            else:
                gain = half_spectrum(self.kernel, lengths, origins, dtype)
                gain = np.ascontiguousarray(gain.real if self._is_even(origins, dtype) else gain)
            self._spectra[key] = gain
        return self._spectra[key]

    def _is_even(self, origins: Axes, dtype: np.dtype) -> bool:
        if any(2 * origin + 1 != k for origin, k in zip(origins, self.kernel.shape, strict=True)):
            return False
        odd = abs(self.kernel - np.flip(self.kernel)).sum()
        return bool(odd <= np.finfo(dtype).eps * abs(self.kernel).sum())

    def least_lengths(self) -> tuple[int, ...]:
        """The smallest circulant in which nothing wraps around that should not."""
        extra = {"zero": lambda k: k // 2, "reflect": lambda k: k - 1}
        return tuple(n + extra.get(self.boundary, lambda k: 0)(k) for n, k in self._extents())

    def extensions(self) -> list[np.ndarray]:
        """Along each axis, the entries of the input that stand in the circulant."""
        return [np.pad(np.arange(n), margins(k, self.boundary), mode="symmetric") for n, k in self._extents()]

    def _extents(self) -> list[tuple[int, int]]:
        return list(zip(self.sizes, self.kernel.shape, strict=True))

    @functools.cached_property
    def lengths(self) -> tuple[int, ...]:
        """Of the circulant."""
        if self.boundary == "periodic":
            return self.sizes
        from scipy.fft import next_fast_len

        return tuple(next_fast_len(n, real=True) for n in self.least_lengths())

    def gain(self, method: str, dtype: np.dtype) -> Array:
        """The half spectrum by which the circulant of `forward`, `adjoint` or a periodic `gram` multiplies."""
        if (method, dtype) not in self._gains:
            extended = self.boundary == "reflect"  # what is left to do after that is a valid convolution
            origins = tuple(k - 1 for k in self.kernel.shape) if extended else self.origins
            gain = self.spectrum(self.lengths, origins, dtype, squared=method == "gram")
            gain = gain.conj() if method == "adjoint" else gain
            spread = [gain.shape[self.axes.index(a)] if a in self.axes else 1 for a in range(self.axes[0], 0)]
            self._gains[method, dtype] = self._xp.asarray(gain.reshape(spread), order="C")
        return self._gains[method, dtype]

    def _filter(self, x: Array, method: str, sizes: tuple[int, ...]) -> Array:
        crop = [slice(None)] * x.ndim
        for axis, size in zip(self.axes, sizes, strict=True):
            crop[axis] = slice(size)
        return circulant(x, self.gain(method, x.dtype), self.axes, self.lengths)[tuple(crop)]

    @functools.cached_property
    def _norm(self) -> float:
        rounding = 1 + max(1e-12, 8 * float(np.finfo(self._dtype).eps))
        if self.boundary != "reflect":  # a part of the circulant
            return rounding * float(abs(self.spectrum(self.lengths, self.origins, self._dtype)).max())
        peaks = self._parity_peaks()
        if sum(peaks[1:]) <= 0.01 * peaks[0]:
            return rounding * sum(peaks)
        return rounding * min(sum(peaks), self._perron_bound())

    def _parity_peaks(self) -> list[float]:
        """The norms, under reflection, of the kernel's parts that are even or odd along each axis.

        Each such part maps the cosine basis to a basis of cosines and sines, so its norm is its largest gain.
        """
        rank = len(self.axes)
        peaks = []
        for waves in itertools.product((np.cos, np.sin), repeat=rank):
            gain = self.kernel
            for wave, (n, k) in zip(waves, self._extents(), strict=True):
                angles = np.outer(np.arange(k) - k // 2, np.arange(n) * np.pi / n)
                gain = np.tensordot(gain, wave(angles), (0, 0))
            peaks.append(float(abs(gain).max()))
        return peaks

    def _perron_bound(self) -> float:
        """For B = |A|ᵀ|A| and any positive v, ‖A‖² ≤ max(Bv / v); power steps on v tighten the bound."""
        axes = tuple(range(-len(self.axes), 0))
        # Further from the borders than the steps reach, v stays flat, so a smaller grid gives the same bound.
        sizes = tuple(min(n, 2 * _POWER_STEPS * (k - 1) + 1) for n, k in self._extents())
        magnitude = Convolution(self._xp.asarray(abs(self.kernel)), sizes, axes, "reflect", False, "")
        v, bound = self._xp.ones(sizes), math.inf
        for _ in range(_POWER_STEPS):
            image = magnitude.gram(v)
            previous, bound = bound, min(bound, float((image / v).max()))
            if bound > 0.99 * previous:
                break
            v = self._xp.maximum(image / image.max(), 1e-3)
        return math.sqrt(bound)


def _checked(taps: np.ndarray, normalize: bool, epsilon: float, name: str) -> np.ndarray:
    if not np.isfinite(taps).all():
        raise DataError(f"The kernel '{name}' holds NaN or infinite values. Replace them with zero.")
    if not taps.any():
        raise DataError(f"The kernel '{name}' is all zero, so nothing is measured. Check the array passed.")
    if not normalize:
        return taps
    if abs(taps.sum()) <= 4 * epsilon * abs(taps).sum():
        raise DataError(f"The kernel '{name}' sums to zero, so it cannot be normalised. Drop normalize=true.")
    return taps / taps.sum()


def _fold(extended: Array, axis: int, size: int, before: int) -> Array:
    """The adjoint of symmetric padding: add each mirror image back where it came from."""
    extended = namespace(extended).moveaxis(extended, axis, 0)
    folded = extended[before : before + size].copy(order="K")
    for image in range(-before // size, -((before - len(extended)) // size)):
        if image:
            start = before + image * size
            first, last = max(start, 0), min(start + size, len(extended))
            (folded[::-1] if image % 2 else folded)[first - start : last - start] += extended[first:last]
    return namespace(folded).moveaxis(folded, 0, axis)
