"""The noise in the measurements: stated, taken from a sample, or estimated from the measurements alone."""

from proxdsl.runtime.noise.blind import estimate
from proxdsl.runtime.noise.covariance import Noise
from proxdsl.runtime.noise.known import like, stated

__all__ = ["Noise", "estimate", "like", "stated"]
