"""Finds entries that lie far from all their neighbours, such as impulses, by Hampel's rule."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

_SIDES = {1: 15, 2: 5}  # of a window, by its count of axes; else 3
_PER_DEVIATION = 1.48  # a Gaussian's sigma, over its median absolute deviation
_FAR = 3  # sigmas
_TELLING = 0.1  # of the noise's energy. Entries of Gaussian noise that are taken for outliers hold less
_MOST_CORRELATION = 0.12  # between neighbours. Strokes and stars have more; dense impulses add to it
_AT_ONCE = 1 << 14  # windows


def _medians(windows: np.ndarray, middles: np.ndarray) -> np.ndarray:
    """It sorts them in place, which puts NaN last."""
    windows.sort()
    return np.take_along_axis(windows, middles, 1)


def _centres_and_sigmas(windows: np.ndarray, shape: tuple[int, ...], places: np.ndarray) -> np.ndarray:
    chosen = windows[np.unravel_index(places, shape)].reshape(len(places), -1)
    middles = np.count_nonzero(chosen == chosen, axis=1, keepdims=True) // 2
    centres = _medians(chosen, middles)
    return np.hstack([centres, _PER_DEVIATION * _medians(abs(chosen - centres), middles)])


def _is_scattered(excess: np.ndarray, observed: np.ndarray | None, axes: Sequence[int]) -> bool:
    """Impulses strike entries one by one, whereas a picture's fine detail runs on into their neighbours."""
    seen = np.ones(excess.shape, bool) if observed is None else observed
    centred = (excess - excess[seen].mean()) * seen / abs(excess).max()
    most = (_MOST_CORRELATION + np.mean(excess[seen] != 0) / 4) * np.square(centred[seen]).mean()
    for axis in axes:
        values, present = np.moveaxis(centred, axis, 0), np.moveaxis(seen, axis, 0)
        if not (values[1:] * values[:-1]).sum() < most * np.count_nonzero(present[1:] & present[:-1]):
            return False
    return True


def outliers(y: np.ndarray, observed: np.ndarray | None, axes: Sequence[int]) -> np.ndarray:
    """How far each outlier lies from the median around it, along the grid's `axes`. Zero for other entries."""
    if np.iscomplexobj(y):
        return outliers(y.real, observed, axes) + 1j * outliers(y.imag, observed, axes)
    side, found = _SIDES.get(len(axes), 3), np.zeros(y.shape, y.dtype)
    borders = [(side // 2 * (axis in axes),) * 2 for axis in range(y.ndim)]
    padded = np.pad(y if observed is None else np.where(observed, y, np.nan), borders, "reflect")
    around = partial(
        _centres_and_sigmas, sliding_window_view(padded, (side,) * len(axes), tuple(axes)), y.shape
    )
    seen = np.arange(y.size) if observed is None else np.flatnonzero(observed)
    sample = seen if len(seen) <= _AT_ONCE else np.random.default_rng(0).choice(seen, _AT_ONCE)
    sampled = around(sample)
    typical = float(np.median(sampled[:, 1]))

    def excess(places: np.ndarray, centres: np.ndarray, sigmas: np.ndarray) -> np.ndarray:
        distances = y.flat[places] - centres
        return np.where(abs(distances) > _FAR * np.maximum(sigmas, typical), distances, 0)

    if np.square(excess(sample, *sampled.T), dtype=float).mean() > _TELLING * typical**2:
        for places in np.array_split(seen, len(seen) // _AT_ONCE + 1):
            found.flat[places] = excess(places, *around(places).T)
        found *= _is_scattered(found, observed, axes)
    return found
