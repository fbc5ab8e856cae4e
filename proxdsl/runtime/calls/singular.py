"""The singular value decomposition, and the prox of the nuclear norm with its tangent."""

from __future__ import annotations

import numpy as np

from proxdsl.runtime.calls.arrays import Array, as_complex, as_real, namespace
from proxdsl.runtime.calls.blas import threads_for

_ROUNDING = 5e-7  # of the largest singular value
_LEAST_SQUARE = 1e-8  # of the largest: down to it, the Gram matrix gives results to 1e-12


def svd(v: Array, interleaved: bool) -> Array:
    """The thin SVD of the matrix in the last two axes, packed in one axis as U, s, Vᴴ."""
    xp = namespace(v)
    matrix, spoilt = _finite_part(v, interleaved)
    with threads_for(4 * matrix.size * min(matrix.shape[-2:])):
        parts = _by_gram(matrix, v.dtype == np.float32) or xp.linalg.svd(matrix, full_matrices=False)
    return as_real(xp.concatenate([part.reshape(*v.shape[:-2], -1) for part in parts], axis=-1)) + spoilt


def _by_gram(matrix: Array, is_single: bool) -> tuple[Array, Array, Array] | None:
    """The SVD from the shorter side's Gram matrix, which is several times faster. None if that is too rough.

    On the longer side, the vector of a value that is lost in rounding is zero, which serves as well here.
    """
    if matrix.shape[-2] > matrix.shape[-1]:
        parts = _by_gram(_adjoint(matrix), is_single)
        return parts and (_adjoint(parts[2]), parts[1], _adjoint(parts[0]))
    xp, precise = namespace(matrix), matrix.astype(np.result_type(matrix.dtype, np.float64), copy=False)
    if not (is_single or (xp is np and 1e-100 < abs(matrix).max() < 1e100)):  # a GPU would wait for the tests
        return None
    squares, U = xp.linalg.eigh(precise @ _adjoint(precise))
    if not (is_single or (squares[..., 0] > _LEAST_SQUARE * squares[..., -1]).all()):
        return None
    U = xp.ascontiguousarray(U[..., ::-1])
    rows = _adjoint(U) @ precise
    s = xp.sqrt((abs(rows) ** 2).sum(axis=-1))
    s = xp.where(s > _ROUNDING * s[..., :1], s, 0)
    Vh = rows / xp.where(s > 0, s, xp.inf)[..., None]
    return U.astype(matrix.dtype), s.astype(matrix.dtype), Vh.astype(matrix.dtype)


def singular_values(v: Array, interleaved: bool) -> Array:
    matrix, spoilt = _finite_part(v, interleaved)
    return namespace(v).linalg.svd(matrix, compute_uv=False) + spoilt


def shrink_singular(factors: Array, t: Array, shape: tuple[int, int], interleaved: bool) -> Array:
    """The matrix that `svd` packed, with its singular values soft-thresholded by t."""
    U, s, Vh = _unpacked(factors, shape, interleaved)
    count = _count_kept(s, t)
    kept = namespace(s).maximum(s - t, 0).astype(s.dtype)
    return as_real((U[..., :count] * kept[..., None, :count]) @ Vh[..., :count, :])


def _count_kept(s: Array, t: Array) -> int:
    """So many of the first values hold all that are kept. On a GPU, finding fewer would take longer."""
    if namespace(s) is not np:
        return int(s.shape[-1])
    return int(np.nonzero(~(s < t))[-1].max(initial=0)) + 1  # NaN must be kept too


def shrink_singular_tangent(
    factors: Array, t: Array, dv: Array, dt: Array, shape: tuple[int, int], interleaved: bool
) -> Array:
    """The derivative of `shrink_singular` along dv in the matrix and dt in the threshold."""
    xp = namespace(factors)
    U, s, Vh = _unpacked(factors, shape, interleaved)
    dt = xp.asarray(dt, dtype=s.dtype)
    moving = (s > t) & (s > np.finfo(s.dtype).eps * max(shape) * s[..., :1])
    count = _count_kept(s, t)
    along_threshold = (U[..., :count] * moving[..., None, :count]) @ Vh[..., :count, :]
    tangent = -dt.reshape(dt.shape + (1,) * U.ndim if dt.ndim else ()) * along_threshold
    if np.ndim(dv):
        tangent = tangent + _along_matrix(U, s, Vh, t, as_complex(dv, interleaved))
    return as_real(tangent)


def _along_matrix(U: Array, s: Array, Vh: Array, t: Array, dv: Array) -> Array:
    if U.shape[-2] > Vh.shape[-1]:
        return _along_tall(U, s, Vh, t, dv)
    return _adjoint(_along_tall(_adjoint(Vh), s, _adjoint(U), t, _adjoint(dv)))


def _along_tall(U: Array, s: Array, Vh: Array, t: Array, dv: Array) -> Array:
    """Vh is unitary. Two values that are both dropped add nothing, so the work goes with the count that is kept."""
    xp, count = namespace(s), _count_kept(s, t)
    kept = xp.maximum(s - t, 0).astype(s.dtype)
    slope = ((s > t) | (t == 0)).astype(s.dtype)  # at t = 0 the map is the identity, also where s = 0

    def quotient(top: Array, bottom: Array, defined: Array, otherwise: Array) -> Array:
        return xp.where(defined, top / xp.where(defined, bottom, 1), otherwise)

    row, column = (..., slice(count), None), (..., None, slice(None))
    # Between two values on one side of the threshold the divided difference is the slope: no 0/0 arises.
    even = quotient(kept[row] - kept[column], s[row] - s[column], slope[row] != slope[column], slope[row])
    odd = quotient(kept[row] + kept[column], s[row] + s[column], s[row] + s[column] > 0, slope[row])
    alike, crossed = (even + odd) / 2, (even - odd) / 2
    ratio = quotient(kept, s, s > 0, slope)[..., None, :count]
    Uk, Vhk = U[..., :count], Vh[..., :count, :]
    right = dv @ _adjoint(Vhk)
    # The first rows of Uᴴ dv V, and the adjoint of its first columns.
    top, side = _adjoint(Uk) @ dv @ _adjoint(Vh), _adjoint(right) @ U
    below = (alike * side + crossed * top) * (xp.arange(s.shape[-1]) >= count)
    # The part of dv outside the span of U is scaled by `ratio`.
    others = U @ (_adjoint(below) - _adjoint(side) * ratio) + right * ratio
    return Uk @ ((alike * top + crossed * side) @ Vh) + others @ Vhk


def _adjoint(matrix: Array) -> Array:
    return matrix.conj().swapaxes(-1, -2)


def _finite_part(v: Array, interleaved: bool) -> tuple[Array, Array]:
    """The matrices with zeros for those that LAPACK would refuse, and the NaN to add to their results."""
    xp = namespace(v)
    finite = xp.isfinite(v).all(axis=(-2, -1))[..., None]
    return as_complex(xp.where(finite[..., None], v, 0), interleaved), xp.where(finite, 0, xp.nan).astype(
        v.dtype
    )


def _unpacked(factors: Array, shape: tuple[int, int], interleaved: bool) -> tuple[Array, Array, Array]:
    (rows, columns), rank = shape, min(shape)
    U, s, Vh = namespace(factors).split(
        as_complex(factors, interleaved), [rows * rank, (rows + 1) * rank], axis=-1
    )
    return U.reshape(*s.shape[:-1], rows, rank), s.real, Vh.reshape(*s.shape[:-1], rank, columns)
