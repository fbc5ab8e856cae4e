"""The covariance of the noise, and probes drawn with it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False, repr=False)
class Noise:
    """Noise of covariance S C S, where S = diag(sqrt(variance)) and C is stationary with a unit diagonal.

    `variance` is a number or an array that broadcasts to y; for complex y it is E|n|². Where it follows the
    signal, it is `gain * signal + floor`. `correlation` is None for white noise. Otherwise it holds C by lag,
    with y's number of axes, odd sizes and lag 0 at the centre. `outliers` is the share of entries that were
    set aside.
    """

    variance: float | np.ndarray
    source: str
    gain: float | None = None
    floor: float | None = None
    correlation: np.ndarray | None = None
    outliers: float = 0.0

    @cached_property
    def sigma(self) -> float:
        """The root of the mean variance."""
        return float(np.sqrt(np.mean(self.variance, dtype=np.float64)))

    @property
    def neighbour_correlation(self) -> tuple[float, ...] | None:
        """The correlation between adjacent entries along each axis of y, or None for white noise."""
        if self.correlation is None:
            return None
        ahead = self.correlation[tuple(slice(size // 2, None) for size in self.correlation.shape)].real
        steps = np.eye(ahead.ndim, dtype=int)
        return tuple(
            float(ahead[tuple(s)]) if n > 1 else 0.0 for n, s in zip(ahead.shape, steps, strict=True)
        )

    def spectrum(self, shape: Sequence[int]) -> float | np.ndarray:
        """The eigenvalues of C on the `fftn` grid of `shape`, with size 1 along uncorrelated axes."""
        if self.correlation is None:
            return 1.0
        power = self.correlation
        for axis, (lags, size) in enumerate(zip(power.shape, shape, strict=True)):
            if lags > 1:
                waves = np.exp(-2j * np.pi * np.outer(np.fft.fftfreq(size), np.arange(lags) - lags // 2))
                power = np.moveaxis(np.tensordot(waves, power, (1, axis)), 0, axis)
        # A correlation cut off at some lag can dip slightly below zero.
        power = np.maximum(power.real, 0)
        return power / power.mean()

    def colour(self, white: np.ndarray) -> np.ndarray:
        """Turns white probes of unit variance and shape (D, *y.shape) into probes with this covariance."""
        real = white.real.dtype
        if self.correlation is not None:
            from scipy import fft

            root = np.sqrt(self.spectrum(white.shape[1:])).astype(real)
            axes = [axis + 1 for axis, size in enumerate(root.shape) if size > 1]
            filtered = fft.ifftn(fft.fftn(white, axes=axes) * root, axes=axes)
            white = filtered if np.iscomplexobj(white) else filtered.real
        return white * np.sqrt(self.variance).astype(real)

    def describe(self) -> str:
        """One line for people."""
        parts = [f"sigma {self.sigma:.4g} ({self.source})"]
        if self.gain is not None and self.floor is not None:
            sign = "-" if self.floor < 0 else "+"
            parts.append(f"variance {self.gain:.3g} * signal {sign} {abs(self.floor):.3g}")
        elif np.size(self.variance) > 1:
            parts.append(f"from {np.sqrt(np.min(self.variance)):.3g} to {np.sqrt(np.max(self.variance)):.3g}")
        if (neighbours := self.neighbour_correlation) is None:
            parts.append("white")
        else:
            parts.append(f"neighbour correlation ({', '.join(f'{round(c, 2) + 0:.2f}' for c in neighbours)})")
        if self.outliers:
            parts.append(f"{100 * self.outliers:.2g}% outliers")
        return ", ".join(parts)

    def as_dict(self) -> dict[str, Any]:
        """A summary that `json.dumps` accepts."""
        neighbours = self.neighbour_correlation
        return {
            "sigma": self.sigma,
            "source": self.source,
            "gain": self.gain,
            "floor": self.floor,
            "neighbour_correlation": None if neighbours is None else list(neighbours),
            "outliers": self.outliers,
        }

    def __repr__(self) -> str:
        return f"<Noise: {self.describe()}>"
