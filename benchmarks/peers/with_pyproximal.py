"""Plain solves by PyProximal, at the problem's own weight and in its precision."""

import os
from collections.abc import Callable

# PyLops imports cuBLAS whenever CuPy is installed, and fails where there is none.
os.environ.setdefault("CUPY_PYLOPS", "0")

import numpy as np
import pylops
import pyproximal
from pyproximal.optimization.primal import ProximalGradient
from pyproximal.optimization.primaldual import PrimalDual
from scipy import fft

from benchmarks.peers.steps import filled, primal_step, squared_norm, transfer_function
from benchmarks.problems import Problem


class _ExactMisfit(pyproximal.ProxOperator):
    """A closed-form prox for one step size. Given a mask or a 2-D blur, the library's L2 would iterate."""

    def __init__(self, prox: Callable[[np.ndarray], np.ndarray]) -> None:
        super().__init__()
        self._prox = prox

    def __call__(self, x: np.ndarray) -> float:
        return np.nan  # the value is only logged

    def prox(self, x: np.ndarray, tau: float) -> np.ndarray:
        return self._prox(x)


def _total_variation(
    problem: Problem, misfit: pyproximal.ProxOperator, tau: float, iterations: int, periodic: bool = False
) -> np.ndarray:
    start = filled(problem)
    if periodic:
        identity = pylops.Identity(start.shape, dtype=start.dtype)
        gradient = pylops.VStack(
            [pylops.Roll(start.shape, a, -1, dtype=start.dtype) - identity for a in (0, 1)]
        )
    else:
        gradient = pylops.Gradient(start.shape, kind="forward", dtype=start.dtype)
    penalty, sigma = pyproximal.L21(start.ndim, problem.params["lam"]), 1 / (4 * start.ndim * tau)
    return PrimalDual(misfit, penalty, gradient, start.ravel(), tau, sigma, niter=iterations).reshape(
        start.shape
    )


def denoise(problem: Problem, iterations: int) -> np.ndarray:
    tau = primal_step(problem)(problem.params["lam"])
    return _total_variation(problem, pyproximal.L2(b=problem.data["y"].ravel()), tau, iterations)


def tv_inpaint(problem: Problem, iterations: int) -> np.ndarray:
    y, tau = problem.data["y"].ravel(), primal_step(problem)(problem.params["lam"])
    share = tau / (1 + tau) * problem.data["m"].ravel().astype(y.dtype)
    return _total_variation(problem, _ExactMisfit(lambda v: v + share * (y - v)), tau, iterations)


def tv_deblur(problem: Problem, iterations: int) -> np.ndarray:
    """Chambolle-Pock with a Fourier solve: the library's ADMM has only iterative inner solvers."""
    y = problem.data["y"]
    tau = primal_step(problem)(problem.params["lam"]) / 8  # about the best share of ADMM's step
    transfer = transfer_function(problem.data["psf"], y.shape)
    from_y, inverse = tau * transfer.conj() * fft.rfft2(y), 1 / (1 + tau * np.abs(transfer) ** 2)

    def prox(v: np.ndarray) -> np.ndarray:
        spectrum = fft.rfft2(v.reshape(y.shape), workers=-1)
        return fft.irfft2(inverse * (spectrum + from_y), y.shape, workers=-1).ravel()

    return _total_variation(problem, _ExactMisfit(prox), tau, iterations, periodic=True)


def lasso(problem: Problem, iterations: int) -> np.ndarray:
    A, y = problem.data["A"], problem.data["y"]
    # For a MatrixMult, L2 would form an AᵀA that FISTA never uses.
    # The library's momentum is in double, and would have NumPy convert a single A at every product.
    operator = pylops.FunctionOperator(
        lambda x: A @ x.astype(A.dtype), lambda r: A.T @ r.astype(A.dtype), *A.shape, dtype=y.dtype
    )
    misfit, penalty = pyproximal.L2(operator, y), pyproximal.L1(problem.params["lam"])
    start = np.zeros(A.shape[1], y.dtype)
    return ProximalGradient(
        misfit, penalty, start, tau=1 / squared_norm(A), niter=iterations, acceleration="fista"
    ).astype(y.dtype)
