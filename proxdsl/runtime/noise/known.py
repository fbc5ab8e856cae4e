"""Noise that the user supplies: a variance, or an array that holds noise alone."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from proxdsl.errors import DataError
from proxdsl.runtime.noise.covariance import Noise

LONGEST_LAG = 32
SIGNIFICANT = 5.0  # standard errors


def stated(variance: ArrayLike) -> Noise:
    """White noise of this variance: a number, or an array that broadcasts to y."""
    if np.iscomplexobj(variance):
        raise DataError("The noise variance is complex. Give the real number E|n|².")
    values = np.array(variance, dtype=np.float64)
    if bad := np.count_nonzero(~(np.isfinite(values) & (values >= 0))):
        where = f" at {bad} of {values.size} entries" if values.ndim else ""
        raise DataError(
            f"The noise variance is negative or not finite{where}. "
            "Correct it, or leave it out to have it estimated."
        )
    return Noise(values if values.ndim else float(values), "stated")


def like(sample: ArrayLike, shape: Sequence[int], axes: Sequence[int] | None = None) -> Noise:
    """The level and spectrum of `sample`, for a y of this shape.

    The sample's axes stand for the `axes` of y (by default the last ones) and may have other sizes.
    """
    from scipy import fft

    values = np.asarray(sample)
    axes = range(len(shape))[-values.ndim :] if axes is None else axes
    if values.ndim != len(axes):
        raise DataError(
            f"The noise sample has shape {values.shape} and the measurements {tuple(shape)}. "
            f"Give a sample with {len(axes)} axes."
        )
    if bad := np.count_nonzero(~np.isfinite(values)):
        raise DataError(
            f"The noise sample has {bad} entries that are not finite. Crop it to a part without them."
        )
    if values.size < 2 or np.all(values == values.flat[0]):
        raise DataError(
            "The noise sample does not vary. Give an array that holds noise, such as a dark frame."
        )
    values = values.astype(np.result_type(values, np.float64))
    values -= values.mean()
    variance = float(np.vdot(values, values).real) / (values.size - 1)

    # Padding keeps the far side of the sample from wrapping round.
    reach = [min(n // 4, shape[axis] - 1, LONGEST_LAG) for n, axis in zip(values.shape, axes, strict=True)]
    padded = [fft.next_fast_len(n + lag) for n, lag in zip(values.shape, reach, strict=True)]
    sums = fft.ifftn(np.abs(fft.fftn(values, padded)) ** 2)
    sums = sums if np.iscomplexobj(values) else sums.real
    reach = _significant_reach(sums / sums.flat[0], reach, values.size)
    if not any(reach):
        return Noise(variance, "sample")
    correlation = sums[np.ix_(*(np.arange(-lag, lag + 1) for lag in reach))] / sums.flat[0]
    correlation = correlation.reshape(correlation.shape + (1,) * (len(shape) - values.ndim))
    return Noise(variance, "sample", correlation=np.moveaxis(correlation, range(values.ndim), axes))


def _significant_reach(correlation: np.ndarray, limits: Sequence[int], count: int) -> list[int]:
    """Along each axis, one more than the last lag whose correlation chance does not explain, or 0."""
    lags = [np.arange(-limit, limit + 1) for limit in limits]
    near = np.abs(correlation[np.ix_(*lags)])
    # Bartlett's formula: correlated samples count for fewer.
    error = np.sqrt(np.sum(near[near > SIGNIFICANT / np.sqrt(count)] ** 2) / count)
    clear = near > SIGNIFICANT * max(error, count**-0.5)
    last = [
        int(np.abs(lag[found]).max(initial=0)) for lag, found in zip(lags, np.nonzero(clear), strict=True)
    ]
    return [min(lag + 1, limit) if lag else 0 for lag, limit in zip(last, limits, strict=True)]
