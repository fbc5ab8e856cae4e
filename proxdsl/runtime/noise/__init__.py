"""The noise in the measurements: stated, taken from a sample, or estimated from the measurements alone."""

from proxdsl.runtime.noise.blind import estimate, grid_axes
from proxdsl.runtime.noise.covariance import Noise
from proxdsl.runtime.noise.known import like, stated
from proxdsl.runtime.noise.outliers import outliers

__all__ = ["Noise", "estimate", "grid_axes", "like", "outliers", "stated"]
