"""Total variation and TGV in JAX. A gradient's directions are separate arrays, which XLA fuses far better."""

import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from numpy.typing import DTypeLike

from benchmarks.peers.jax_loops import Peer, chambolle_pock, on_device, pad, project, roll, with_tangent
from benchmarks.peers.steps import RELAXATION, laplacian_spectrum, primal_step, transfer_function
from benchmarks.problems import Problem


def _before_last(x: Array, axis: int) -> Array:
    return lax.broadcasted_iota(np.int32, x.shape, axis) < x.shape[axis] - 1


def _forward(x: Array, axis: int) -> Array:
    return jnp.where(_before_last(x, axis), pad(x, axis, -1, 1) - x, 0)


def _backward(p: Array, axis: int, ends_in_zero: bool = False) -> Array:
    """Minus the adjoint of _forward."""
    return (p if ends_in_zero else jnp.where(_before_last(p, axis), p, 0)) - pad(p, axis, 1, -1)


def tv_inpaint(problem: Problem, dtype: DTypeLike) -> Peer:
    """Chambolle-Pock on any number of axes, with the problem's mask if it has one."""
    step = primal_step(problem)

    def solve(y: Array, lam: Array, iterations: int, m: Array | None) -> Array:
        tau = step(lam)
        sigma = 1 / (4 * y.ndim * tau)

        def primal(x: Array, p: list[Array]) -> Array:
            v = x + tau * sum(_backward(part, axis, ends_in_zero=True) for axis, part in enumerate(p))
            fitted = v + tau / (1 + tau) * (y - v)
            return fitted if m is None else jnp.where(m, fitted, v)

        def dual(p: list[Array], w: Array) -> list[Array]:
            return project([part + sigma * _forward(w, axis) for axis, part in enumerate(p)], lam)

        start = y if m is None else jnp.where(m, y, jnp.mean(y, where=m))
        return chambolle_pock(primal, dual, start, [jnp.zeros_like(y)] * y.ndim, iterations)

    return with_tangent(solve, dtype, on_device(problem.data["m"], dtype) if "m" in problem.data else None)


denoise = tv_inpaint


def denoise_colour(problem: Problem, dtype: DTypeLike) -> Peer:
    """Chambolle-Pock. Each channel is an array of its own, so that their sum fuses with the rest."""
    step = primal_step(problem)

    def solve(y: Array, lam: Array, iterations: int) -> Array:
        tau, planes = step(lam), [y[..., c] for c in range(y.shape[-1])]
        sigma = 1 / (8 * tau)

        def primal(x: list[Array], p: list[Array]) -> list[Array]:
            pulls = (
                _backward(p0, 0, True) + _backward(p1, 1, True)
                for p0, p1 in zip(p[::2], p[1::2], strict=True)
            )
            return [
                (v + tau * (pull + data)) * (1 / (1 + tau))
                for v, pull, data in zip(x, pulls, planes, strict=True)
            ]

        def dual(p: list[Array], w: list[Array]) -> list[Array]:
            return project([part + sigma * _forward(w[k // 2], k % 2) for k, part in enumerate(p)], lam)

        zeros = [jnp.zeros_like(planes[0])] * (2 * len(planes))
        return jnp.stack(chambolle_pock(primal, dual, planes, zeros, iterations), -1)

    return with_tangent(solve, dtype)


def tgv(problem: Problem, dtype: DTypeLike) -> Peer:
    """Chambolle-Pock, with the problem's ratio."""
    step, ratio, half = primal_step(problem), problem.params["ratio"], 0.5**0.5

    def solve(y: Array, lam: Array, iterations: int) -> Array:
        tau = step(lam)
        sigma = 1 / (11.4 * tau)  # the squared norm is at most (17 + √33) / 2

        def primal(unknowns: list[Array], duals: list[Array]) -> list[Array]:
            (x, v0, v1), (p0, p1, q00, q11, q01) = unknowns, duals
            return [
                (x + tau * (_backward(p0, 0) + _backward(p1, 1) + y)) * (1 / (1 + tau)),
                v0 + tau * (p0 + _forward(q00, 0) + half * _forward(q01, 1)),
                v1 + tau * (p1 + _forward(q11, 1) + half * _forward(q01, 0)),
            ]

        def dual(duals: list[Array], unknowns: list[Array]) -> list[Array]:
            x, v0, v1 = unknowns
            first = [_forward(x, 0) - v0, _forward(x, 1) - v1]
            second = [_backward(v0, 0), _backward(v1, 1), half * (_backward(v0, 1) + _backward(v1, 0))]
            moved = [part + sigma * change for part, change in zip(duals, first + second, strict=True)]
            return project(moved[:2], lam) + project(moved[2:], lam * ratio)

        zero = jnp.zeros_like(y)
        return chambolle_pock(primal, dual, [y, zero, zero], [zero] * 5, iterations)[0]

    return with_tangent(solve, dtype)


def tv_deblur(problem: Problem, dtype: DTypeLike) -> Peer:
    """ADMM. Its split variable z and multiplier u are both functions of t = z + u, the only state."""
    step, shape = primal_step(problem), problem.truth.shape

    def solve(y: Array, lam: Array, iterations: int, transfer: Array, laplacian: Array) -> Array:
        rho = 1 / step(lam)
        inverse = 1 / (jnp.abs(transfer) ** 2 + rho * laplacian)
        from_y, gain = jnp.fft.irfft2(inverse * transfer.conj() * jnp.fft.rfft2(y), shape), rho * inverse

        def update(_: Array, state: tuple) -> tuple:
            t = state[1]
            u = project(t, lam / rho)
            pull = sum(roll(t[a] - 2 * u[a], 1, a) - (t[a] - 2 * u[a]) for a in (0, 1))
            x = from_y + jnp.fft.irfft2(gain * jnp.fft.rfft2(pull), shape)
            return x, [t[a] + RELAXATION * (roll(x, -1, a) - x - t[a] + u[a]) for a in (0, 1)]

        return lax.fori_loop(0, iterations, update, (y, [roll(y, -1, a) - y for a in (0, 1)]))[0]

    spectra = transfer_function(problem.data["psf"].astype(np.float64), shape), laplacian_spectrum(shape)
    return with_tangent(solve, dtype, *(on_device(spectrum, dtype) for spectrum in spectra))
