"""Steps, starts and spectra that the peers share, so that none is slow for want of tuning.

Each step was fitted to the fewest iterations that come within 0.1% of the range, rms, of the minimiser,
on photographs at a third of the best weight, at the best, and at three times it.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse.linalg import svds

from benchmarks.problems import Problem

RELAXATION = 1.8

# (c, p) for a step of c * (spread / lam)^p, where spread is the standard deviation of the observed y.
_POWER_LAWS = {
    "denoise": (0.05, 0.8),
    "multiscale_cs": (0.035, 1.0),
    "tgv": (0.018, 0.8),
    "tv_deblur": (0.6, 1.0),
    "tv_inpaint": (0.2, 1.0),
}


def primal_step(problem: Problem) -> Callable[[Any], Any]:
    """A function from lam to Chambolle-Pock's tau or, for tv_deblur, to the inverse of ADMM's rho."""
    c, p = _POWER_LAWS[problem.name]
    spread = float(np.std(problem.data["y"][problem.data.get("m", ...)]))
    return lambda lam: c * (spread / lam) ** p


def filled(problem: Problem) -> np.ndarray:
    """The first guess: y, with the observed mean in its holes."""
    y, m = problem.data["y"], problem.data.get("m", True)
    return np.where(m, y, y.mean(where=m))


def squared_norm(A: Any) -> float:
    """The largest eigenvalue of AᵀA, with a margin for the tolerance that it is found to."""
    return 1.002 * float(svds(A, k=1, tol=1e-3, return_singular_vectors=False, random_state=0)[0]) ** 2


def transfer_function(psf: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """The real FFT of a periodic convolution with its origin at size // 2."""
    padded = np.pad(psf, [(0, n - k) for n, k in zip(shape, psf.shape, strict=True)])
    return np.fft.rfftn(np.roll(padded, [-(k // 2) for k in psf.shape], range(psf.ndim)))


def laplacian_spectrum(shape: tuple[int, ...]) -> np.ndarray:
    """The eigenvalues of the periodic gradient's Gram operator, laid out as a real FFT."""
    frequencies = np.fft.fftfreq(shape[0])[:, None], np.fft.rfftfreq(shape[1])
    return 4 * np.sin(np.pi * frequencies[0]) ** 2 + 4 * np.sin(np.pi * frequencies[1]) ** 2
