"""What a transform does along one axis before and after its FFT."""

from __future__ import annotations

import numpy as np

from proxdsl.runtime.calls.transforms import cosine_order
from proxdsl.runtime.cuda.separable import Taps


def rolled(n: int, shift: int) -> Taps:
    return Taps(np.roll(np.arange(n), shift)[None])


def padded(places: np.ndarray, length: int) -> Taps:
    """Those entries, and then zeros."""
    return Taps(np.resize(places, (1, length)), (np.arange(length) < len(places))[None].astype(float))


def folded(places: np.ndarray, n: int) -> Taps:
    """The adjoint of `padded`: each of n entries gets the sum of its images."""
    counts = np.bincount(places, minlength=n)
    images = np.arange(counts.max())[:, None]
    at = np.minimum(counts.cumsum() - counts + images, len(places) - 1)
    return Taps(np.argsort(places, kind="stable")[at], None if len(places) == n else (images < counts) * 1.0)


def to_cosine_order(n: int) -> Taps:
    return Taps(np.argsort(cosine_order(n))[None])


def from_cosine_order(n: int) -> Taps:
    return Taps(cosine_order(n)[None])


def _twiddles(n: int) -> np.ndarray:
    """Entry k of the orthonormal DCT is the real part of this times entry k of that FFT."""
    k = np.arange(n)
    return np.exp(-0.5j * np.pi * k / n) * np.sqrt(np.where(k, 2, 1) / n)


def to_cosines(n: int, is_half: bool) -> Taps:
    """The last axis is a half spectrum, and only there is the real part taken."""
    k, twiddles = np.arange(n), _twiddles(n)
    if is_half:
        return Taps(np.minimum(k, n - k)[None], np.where(2 * k > n, twiddles.conj(), twiddles)[None])
    return Taps(np.stack([k, -k % n]), np.stack([twiddles, twiddles.conj()]) / 2)


def from_cosines(n: int, is_half: bool) -> Taps:
    k = np.arange(n // 2 + 1 if is_half else n)
    inverse = 1 / (n * _twiddles(n)[k])
    return Taps(np.stack([k, -k % n]), np.stack([inverse, -1j * inverse * (k > 0)]))
