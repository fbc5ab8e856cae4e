"""Plain solves by SCICO, at the problem's own weight and in its precision.

SCICO 0.0.7 asks for JAX 0.8.1 or older, so it is in none of this project's extras, and is imported on use.
Every call builds and compiles its operators anew: pass a `run` of your own to time the iterations alone.
"""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from benchmarks.peers.steps import RELAXATION, filled, primal_step, squared_norm
from benchmarks.problems import Problem

jax.config.update("jax_enable_x64", True)  # float32 arrays stay float32


def stepped(solver: Any, iterations: int) -> np.ndarray:
    for _ in range(iterations):
        solver.step()  # solve() would also compute statistics at every iteration
    return np.asarray(solver.x)


def tv_inpaint(problem: Problem, iterations: int, run: Callable = stepped) -> np.ndarray:
    """Chambolle-Pock, with the problem's mask if it has one."""
    from scico import functional, linop, loss, optimize

    y, lam = jnp.asarray(problem.data["y"]), problem.params["lam"]
    mask = linop.Diagonal(jnp.asarray(problem.data["m"], y.dtype)) if "m" in problem.data else None
    gradient = linop.FiniteDifference(y.shape, y.dtype, append=0)
    tau = primal_step(problem)(lam)
    misfit, penalty = loss.SquaredL2Loss(y, mask), lam * functional.L21Norm()
    solver = optimize.PDHG(
        misfit, penalty, gradient, tau, 1 / (4 * y.ndim * tau), x0=jnp.asarray(filled(problem))
    )
    return run(solver, iterations)


denoise = tv_inpaint


def tv_deblur(problem: Problem, iterations: int, run: Callable = stepped) -> np.ndarray:
    """Over-relaxed ADMM with a Fourier solve."""
    from scico import functional, linop, loss
    from scico.optimize import admm

    y, psf, lam = jnp.asarray(problem.data["y"]), jnp.asarray(problem.data["psf"]), problem.params["lam"]
    blur = linop.CircularConvolve(psf, y.shape, input_dtype=y.dtype, h_center=[n // 2 for n in psf.shape])
    solver = admm.ADMM(
        f=loss.SquaredL2Loss(y, blur),
        g_list=[lam * functional.L21Norm()],
        C_list=[linop.FiniteDifference(y.shape, y.dtype, circular=True)],
        rho_list=[1 / primal_step(problem)(lam)],
        alpha=RELAXATION,
        x0=y,
        subproblem_solver=admm.CircularConvolveSolver(),
    )
    return run(solver, iterations)


def lasso(problem: Problem, iterations: int, run: Callable = stepped) -> np.ndarray:
    """FISTA, for a dense matrix."""
    from scico import functional, linop, loss, optimize

    A, y = problem.data["A"], jnp.asarray(problem.data["y"])
    misfit = loss.SquaredL2Loss(y, linop.MatrixOperator(jnp.asarray(A)))
    penalty, start = problem.params["lam"] * functional.L1Norm(), jnp.zeros(A.shape[1], y.dtype)
    return run(optimize.AcceleratedPGM(misfit, penalty, squared_norm(A), start), iterations)
