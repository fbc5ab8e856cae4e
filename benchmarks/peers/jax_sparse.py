"""The models with an l1 penalty, in JAX. ΦᵀΦ is one operator, and Φᵀy is made once, before the loop."""

from collections.abc import Callable
from functools import partial
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.scipy.fft import idctn
from numpy.typing import DTypeLike
from scipy import sparse

from benchmarks.peers import jax_transforms as transforms
from benchmarks.peers.jax_loops import Peer, chambolle_pock, fista, on_device, project, with_tangent
from benchmarks.peers.steps import primal_step, squared_norm, transfer_function
from benchmarks.problems import Problem


def _shrink(v: Array, threshold: Array) -> Array:
    return v - _clip(v, threshold)


def _clip(v: Array, bound: Array) -> Array:
    return jnp.clip(v, -bound, bound)


def _shrink_details(x: Array, threshold: Array) -> Array:
    return transforms.change_details([x], lambda band: [_shrink(band[0], threshold)])[0]


def wavelet_inpaint(problem: Problem, dtype: DTypeLike) -> Peer:
    """FISTA on misfit(y) + lam * norm1(detail() @ wavelet("db4", levels=3) @ x).

    It takes a tv_inpaint problem, or a denoise one, which its first iteration solves.
    """

    def solve(y: Array, lam: Array, iterations: int, m: Array) -> Array:
        start = jnp.where(m, y, jnp.mean(y, where=m))
        return fista(lambda x: _shrink_details(jnp.where(m, y, x), lam), start, iterations)

    return with_tangent(
        solve, dtype, on_device(problem.data.get("m", np.ones(problem.truth.shape, bool)), dtype)
    )


def _deconvolution(problem: Problem, dtype: DTypeLike, prox: Callable[[Array, Array], Array]) -> Peer:
    shape = problem.truth.shape
    transfer = transfer_function(problem.data["psf"].astype(np.float64), shape)
    step = float(1 / np.abs(transfer).max() ** 2)

    def solve(y: Array, lam: Array, iterations: int, adjoint: Array, descent: Array) -> Array:
        from_y = jnp.fft.irfftn(adjoint * jnp.fft.rfftn(y), shape)

        def proximal_gradient(x: Array) -> Array:
            return prox(jnp.fft.irfftn(descent * jnp.fft.rfftn(x), shape) + from_y, step * lam)

        return fista(proximal_gradient, y, iterations)

    spectra = step * transfer.conj(), 1 - step * np.abs(transfer) ** 2
    return with_tangent(solve, dtype, *(on_device(spectrum, dtype) for spectrum in spectra))


def wavelet_deconv(problem: Problem, dtype: DTypeLike) -> Peer:
    """FISTA on the picture, which takes the same steps as on its coefficients."""
    return _deconvolution(problem, dtype, _shrink_details)


def spikes(problem: Problem, dtype: DTypeLike) -> Peer:
    """FISTA."""
    return _deconvolution(problem, dtype, _shrink)


def mri(problem: Problem, dtype: DTypeLike) -> Peer:
    """FISTA. The centring shifts cancel in ΦᵀΦ, so that the loop has none."""
    step = float(1 / (np.abs(problem.data["S"]) ** 2).sum(axis=0).max())

    def solve(y: Array, lam: Array, iterations: int, S: Array, m: Array) -> Array:
        def shrink(band: list[Array]) -> list[Array]:
            return [part - inside for part, inside in zip(band, project(band, step * lam), strict=True)]

        def combine(coils: Array) -> Array:
            return step * sum((S[c].conj() * coils[c] for c in range(1, len(S))), S[0].conj() * coils[0])

        def proximal_gradient(x: Array) -> Array:
            v = x + from_y - combine(jnp.fft.ifft2(jnp.where(m, jnp.fft.fft2(S * x), 0)))
            real, imaginary = transforms.change_details([v.real, v.imag], shrink)
            return real + 1j * imaginary

        spectra = jnp.where(m, jnp.fft.ifftshift(y, (1, 2)), 0)
        from_y = combine(jnp.fft.fftshift(jnp.fft.ifft2(spectra, norm="ortho"), (1, 2)))
        return fista(proximal_gradient, from_y, iterations)

    return with_tangent(
        solve,
        dtype,
        on_device(problem.data["S"], dtype),
        on_device(np.fft.ifftshift(problem.data["m"]), dtype),
    )


def matrix_rows(A: Any, dtype: DTypeLike) -> Any:
    """A matrix on the device. A sparse one becomes its rows' entries and their columns, padded alike.

    That is several times faster than JAX's own sparse formats while the rows are of similar length.
    """
    if not sparse.issparse(A):
        return on_device(A, dtype)
    A = sparse.csr_array(A)
    counts = np.diff(A.indptr)
    used = np.arange(counts.max()) < counts[:, None]
    entries, columns = np.zeros(used.shape), np.zeros(used.shape, np.uint32)
    entries[used], columns[used] = A.data, A.indices
    return on_device(entries, dtype), jnp.asarray(columns)


def matrix_product(rows: Any, x: Array) -> Array:
    if isinstance(rows, Array):
        return rows @ x
    entries, columns = rows
    return (entries * x.at[columns].get(mode="promise_in_bounds")).sum(axis=1)


def lasso(problem: Problem, dtype: DTypeLike) -> Peer:
    """FISTA, on AᵀA where that is no more to read than A twice."""
    A = problem.data["A"].astype(dtype)
    step, adjoint = 1 / squared_norm(A), matrix_rows(A.T, dtype)
    merged = not sparse.issparse(A) and A.shape[1] <= 2 * A.shape[0]

    def solve(y: Array, lam: Array, iterations: int, adjoint: Any, matrix: Any) -> Array:
        from_y = matrix_product(adjoint, y)

        def proximal_gradient(x: Array) -> Array:
            gram_x = (
                matrix_product(matrix, x) if merged else matrix_product(adjoint, matrix_product(matrix, x))
            )
            return _shrink(x + step * (from_y - gram_x), step * lam)

        return fista(proximal_gradient, jnp.zeros_like(from_y), iterations)

    return with_tangent(solve, dtype, adjoint, matrix_rows(A.T @ A if merged else A, dtype))


def multiscale_cs(problem: Problem, dtype: DTypeLike) -> Peer:
    """Chambolle-Pock with the misfit's exact prox.

    lam is the three weights, or lam1 alone, with the others in the problem's ratios.
    """
    step, weights = primal_step(problem), np.array([problem.params[f"lam{j}"] for j in (1, 2, 3)])

    def solve(y: Array, lam: Array, iterations: int, signs: Array, m: Array, gains: tuple) -> Array:
        lams = lam if lam.ndim else lam * on_device(weights / weights[0], dtype)
        tau = step(lams[0])
        from_y = signs * idctn(jnp.where(m, y, 0), norm="ortho")

        def primal(x: Array, p: list) -> Array:
            v = x - tau * transforms.undecimated_adjoint(p)
            return v + tau / (1 + tau) * (from_y - signs * transforms.dct_filter(signs * v, gains))

        def dual(p: list, w: Array) -> list:
            details = transforms.undecimated_details(w * (1 / tau))  # their norm is at most 1
            return [[_clip(p[j][k] + details[j][k], lams[j]) for k in range(3)] for j in range(3)]

        return chambolle_pock(primal, dual, from_y, [[jnp.zeros_like(y)] * 3] * 3, iterations)

    put, m = partial(on_device, dtype=dtype), problem.data["m"]
    return with_tangent(
        solve, dtype, put(problem.data["signs"]), put(m), tuple(map(put, transforms.dct_gains(m / 1.0)))
    )
