"""What the JAX peers share: the tangent, the two generic iterations and the projection on a ball."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from numpy.typing import DTypeLike

from benchmarks.peers.steps import RELAXATION

jax.config.update("jax_enable_x64", True)  # float32 arrays stay float32

Peer = Callable[[Any, Any, Any, int], tuple[Array, Array]]


def on_device(array: Any, dtype: DTypeLike) -> Array:
    """Masks stay boolean; all else takes dtype's precision."""
    if np.iscomplexobj(array):
        return jnp.asarray(array, np.result_type(dtype, 1j))
    return jnp.asarray(array, bool if np.result_type(array) == np.bool_ else np.zeros(0, dtype).real.dtype)


def with_tangent(solve: Callable[..., Array], dtype: DTypeLike, *constants: Any) -> Peer:
    """Turn solve(y, lam, iterations, *constants) into a peer, which returns once its results are ready.

    Each iteration count is compiled on first use: a loop of unknown length makes a GPU wait for the host
    at every turn. The constants are arguments, so that XLA does not spend minutes folding them.
    """

    @partial(jax.jit, static_argnames="iterations")
    def run(y: Array, delta: Array, lam: Array, constants: tuple, iterations: int) -> tuple[Array, Array]:
        return jax.jvp(lambda y: solve(y, lam, iterations, *constants), (y,), (delta,))

    def peer(y: Any, delta: Any, lam: Any, iterations: int) -> tuple[Array, Array]:
        y, delta, lam = (on_device(array, dtype) for array in (y, delta, np.asarray(lam)))
        return jax.block_until_ready(run(y, delta, lam, constants, iterations))

    return peer


def pad(x: Array, axis: int, before: int, after: int) -> Array:
    """Add zeros at the ends of an axis, or cut samples off where the count is negative."""
    widths = [(before, after, 0) if a == axis else (0, 0, 0) for a in range(x.ndim)]
    return lax.pad(x, jnp.zeros((), x.dtype), widths)


def roll(x: Array, shift: int, axis: int) -> Array:
    """As jnp.roll, whose concatenation XLA fuses less well."""
    n = x.shape[axis]
    shift %= n
    return pad(x, axis, shift, -shift) + pad(x, axis, shift - n, n - shift) if shift else x


def project(parts: Sequence[Array], radius: Array) -> list[Array]:
    """Project each pixel's vector on a ball. The tangent is finite at zero, unlike that of a norm."""
    scale = radius / jnp.sqrt(jnp.maximum(sum(part * part for part in parts), radius * radius))
    return [scale * part for part in parts]


def chambolle_pock(primal: Callable, dual: Callable, x: Any, p: Any, iterations: int) -> Any:
    """Over-relaxed. primal(x, p) is x~ = prox(x - tau Kᵀp), and dual(p, w) is prox*(p + sigma K w).

    The loop carries w = 2x~ - x and turns over just after making it. Of the orders tried, that one
    makes XLA copy and recompute least.
    """

    def towards(target: Any, old: Any, share: float) -> Any:
        return jax.tree.map(lambda target, old: old + share * (target - old), target, old)

    def step(_: Array, state: tuple) -> tuple:
        x, w, p = state
        x, p = towards(w, x, RELAXATION / 2), towards(dual(p, w), p, RELAXATION)
        return x, towards(primal(x, p), x, 2), p

    x, w, _ = lax.fori_loop(1, iterations, step, (x, towards(primal(x, p), x, 2), p))
    return towards(w, x, RELAXATION / 2)


def fista(proximal_gradient: Callable[[Array], Array], start: Array, iterations: int) -> Array:
    def step(_: Array, state: tuple) -> tuple:
        x, ahead, t = state
        x_new, t_new = proximal_gradient(ahead), (1 + jnp.sqrt(1 + 4 * t * t)) / 2
        return x_new, x_new + (t - 1) / t_new * (x_new - x), t_new

    return lax.fori_loop(0, iterations, step, (start, start, jnp.ones((), start.real.dtype)))[0]
