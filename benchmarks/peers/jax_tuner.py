"""Tune one weight as a careful user of JAX would: GSURE with one probe, and Brent's method in log lam."""

from collections.abc import Callable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.scipy.fft import dctn
from numpy.typing import DTypeLike
from scipy.optimize import minimize_scalar

from benchmarks.peers.jax_loops import Peer, on_device
from benchmarks.peers.jax_sparse import matrix_product, matrix_rows
from benchmarks.peers.steps import transfer_function
from benchmarks.problems import Problem


class Tuned(NamedTuple):
    lam: float
    x: Array
    risk: float
    evaluations: int


class Tuner:
    """Tuner(jax_tv.tv_deblur, problem, dtype).tune(iterations). The first call with each count compiles.

    The risk is "auto": projected, with the eigenvalues of ΦΦᵀ floored at 1% of the largest, for a periodic
    blur; otherwise predicted, which for masks and orthonormal rows is the same.
    """

    def __init__(
        self, builder: Callable[[Problem, DTypeLike], Peer], problem: Problem, dtype: DTypeLike, seed: int = 0
    ) -> None:
        assert problem.sigma is not None
        y = problem.data["y"]
        self._peer, self._sigma = builder(problem, dtype), problem.sigma
        self._y, self.probe = on_device(y, dtype), on_device(_probe(y, seed), dtype)
        arrays: dict[str, Any] = {
            key: on_device(problem.data[key], dtype) for key in ("m", "signs", "S") if key in problem.data
        }
        self._trace = float(np.broadcast_to(problem.data.get("m", True), y.shape).sum())
        if "A" in problem.data:
            arrays["A"] = matrix_rows(problem.data["A"], dtype)
        if "psf" in problem.data:
            transfer = transfer_function(problem.data["psf"].astype(np.float64), y.shape)
            root = 1 / np.maximum(abs(transfer), 0.1 * abs(transfer).max())
            arrays |= {"transfer": on_device(transfer, dtype), "root": on_device(root, dtype)}
            self._trace = y.size * float(np.fft.irfft2(root**2, y.shape)[0, 0])
        self._arrays = arrays
        self._weighted = _weigh(self._y, arrays), _weigh(self.probe, arrays)

    def gsure(self, lam: float, iterations: int) -> tuple[float, Array]:
        """The risk, and the iterate that it is the risk of."""
        x, dx = self._peer(self._y, self.probe, lam, iterations)
        misfit, divergence = _risk_terms(x, dx, *self._weighted, self._arrays)
        return float(misfit) + self._sigma**2 * (2 * float(divergence) - self._trace), x

    def tune(
        self, iterations: int, bounds: tuple[float, float] | None = None, tolerance: float = 0.05
    ) -> Tuned:
        """The best weight, to within `tolerance` in log lam; by default between sigma / 100 and 5 sigma."""
        best: list[Any] = [np.nan, None, np.inf]

        def risk_at(log_lam: float) -> float:
            risk, x = self.gsure(np.exp(log_lam), iterations)
            if risk < best[2]:
                best[:] = float(np.exp(log_lam)), x, risk
            return risk

        span = np.log(bounds or (self._sigma / 100, 5 * self._sigma))
        search = minimize_scalar(risk_at, bounds=span, method="bounded", options={"xatol": tolerance})
        return Tuned._make([*best, search.nfev])


def _probe(y: np.ndarray, seed: int) -> np.ndarray:
    """Random signs, which have the least variance of any probe."""
    real, imaginary = np.random.default_rng(seed).choice([-1.0, 1.0], (2, *y.shape))
    return (real + 1j * imaginary) / np.sqrt(2) if np.iscomplexobj(y) else real


def _filter(x: Array, spectrum: Array) -> Array:
    return jnp.fft.irfft2(spectrum * jnp.fft.rfft2(x), x.shape)


def _weigh(v: Array, arrays: dict[str, Any]) -> Array:
    """The square root of W, times v."""
    return _filter(v, arrays["root"]) if "root" in arrays else jnp.where(arrays.get("m", True), v, 0)


def _weigh_prediction(x: Array, arrays: dict[str, Any]) -> Array:
    """The square root of W, times Φx. The model is known by the data that it takes."""
    if "transfer" in arrays:
        return _filter(x, arrays["root"] * arrays["transfer"])
    if "A" in arrays:
        x = matrix_product(arrays["A"], x)
    elif "signs" in arrays:
        x = dctn(arrays["signs"] * x, norm="ortho")
    elif "S" in arrays:
        x = jnp.fft.fftshift(jnp.fft.fft2(jnp.fft.ifftshift(arrays["S"] * x, (1, 2)), norm="ortho"), (1, 2))
    return _weigh(x, arrays)


@jax.jit
def _risk_terms(x: Array, dx: Array, y: Array, probe: Array, arrays: dict[str, Any]) -> tuple[Array, Array]:
    residual, response = y - _weigh_prediction(x, arrays), _weigh_prediction(dx, arrays)
    return jnp.sum(jnp.abs(residual) ** 2, dtype=jnp.float64), jnp.sum(
        (probe.conj() * response).real, dtype=jnp.float64
    )
