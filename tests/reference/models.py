"""The models in examples/, written again for CVXPY. They take the problems of benchmarks/problems.py.

Weights that are not passed are the problem's own.
"""

from typing import NamedTuple

import cvxpy as cp
import numpy as np
from scipy import sparse

from tests.reference import operators as op


class Model(NamedTuple):
    unknowns: dict  # flat CVXPY variables by name, the one behind the result's .x first
    cost: cp.Expression
    bounds: tuple = (-np.inf, np.inf)  # on the first unknown
    signal: sparse.csr_array | None = None  # from the first unknown to the result's .x, where they differ


def minimiser(name, problem, **params):
    """The result's .x at the minimum, and the objective there."""
    model = _model(name, problem, params)
    first = next(iter(model.unknowns.values()))
    low, high = model.bounds
    constraints = [first >= low] * bool(np.isfinite(low)) + [first <= high] * bool(np.isfinite(high))
    program = cp.Problem(cp.Minimize(model.cost), constraints)
    # With its default steps, Clarabel may come so near the edge of a cone that it stalls.
    program.solve(solver=cp.CLARABEL, tol_gap_abs=1e-10, tol_gap_rel=1e-9, max_step_fraction=0.9)
    assert program.status == cp.OPTIMAL, program.status
    x = np.clip(first.value, low, high)
    if model.signal is not None:
        x = model.signal @ x
    return x.reshape(problem.truth.shape), float(program.value)


def objective(name, problem, unknowns, **params):
    """The objective at these unknowns; infinite if a bound is broken by more than rounding.

    `unknowns` holds arrays under the model's names, with the directions of tgv's v along its first axis.
    block_cs and wavelet_deconv take the signal x, which fixes their coefficients.
    """
    model = _model(name, problem, params)
    for key, variable in model.unknowns.items():
        value = np.ravel(unknowns[key])
        variable.value = np.r_[value.real, value.imag].astype(float) if name == "mri" else value.astype(float)
    first = next(iter(model.unknowns.values())).value
    if np.abs(first - np.clip(first, *model.bounds)).max() > 1e-6 * np.abs(first).max():
        return np.inf
    return float(model.cost.value)


def comparable(name, problem, x):
    """The entries of x that all minimisers share, flat.

    In a gap, a piecewise-linear penalty can be level. The other models' minimisers are unique at the sizes tested.
    """
    if name == "tv_inpaint":
        return x[problem.data["m"]]
    if name == "trend_filter":
        return x[np.isfinite(problem.data["y"])]
    return np.ravel(x)


def _model(name, problem, params):
    data = {key: _double(value) for key, value in problem.data.items()}
    return _MODELS[name](**data, **(problem.params | params))


def _double(value):
    inexact = isinstance(value, np.ndarray) and value.dtype.kind in "fc"
    return value.astype(np.result_type(value, float)) if inexact else value


def _misfit(predicted, y, observed=True):
    kept = np.flatnonzero(np.broadcast_to(observed, y.shape))
    return cp.sum_squares(predicted[kept] - y.ravel()[kept]) / 2


def _norm21(parts):
    return cp.sum(cp.norm(cp.vstack(parts), 2, axis=0))


def _tv(x, shape, **options):
    return _norm21([direction @ x for direction in op.grad(shape, **options)])


def _details(shape):
    return op.detail(op.wavelet(shape, "db4", 3))


def _block_cs(y, signs, m, lam, B):
    x = cp.Variable(y.size)
    bands = [band for band in _details(y.shape).values() if band.matrix.shape[0]]
    # One label for each band, tiling and block, on the coefficients repeated for each tiling.
    labels, copies, start = [], [], 0
    for band in bands:
        for tiling in op.blocks(band.shape, B, overlap=True):
            labels.append(tiling.ravel() + len(labels) * 4 * y.size)
            copies.append(start + np.arange(tiling.size))
        start += band.matrix.shape[0]
    repeated = (op.stack([band.matrix for band in bands]) @ x)[np.concatenate(copies)]
    penalty = _norm21([members @ repeated for members in op.groups(np.concatenate(labels))])
    return Model({"x": x}, _misfit(op.dct(y.shape) @ op.diag(signs) @ x, y, m) + lam / B * penalty)


def _ct(y, A, H, W, lam):
    x = cp.Variable(H * W)
    matrix = sparse.csr_array(A @ np.eye(H * W))
    return Model({"x": x}, _misfit(matrix @ x, y) + lam * _tv(x, (H, W)), (0, np.inf))


def _lasso(y, A, lam):
    x = cp.Variable(A.shape[1])
    return Model({"x": x}, _misfit(A @ x, y) + lam * cp.norm1(x))


def _matrix_completion(y, lam):
    x = cp.Variable(y.size)
    return Model(
        {"x": x}, _misfit(x, y, np.isfinite(y)) + lam * cp.normNuc(cp.reshape(x, y.shape, order="C"))
    )


def _microscopy(y, psf, dz, offset, gain, read, lam):
    x = cp.Variable(y.size)
    weights = 1 / (gain * np.maximum(y - offset, 0) + read**2)
    root = np.sqrt(weights / weights.mean())
    misfit = _misfit(
        op.diag(root) @ op.conv(y.shape, psf, "reflect", normalize=True) @ x, root * (y - offset)
    )
    return Model({"x": x}, misfit + lam * _tv(x, y.shape, spacing=(dz, 1, 1)), (0, np.inf))


def _mri(y, S, m, lam):
    x = cp.Variable(2 * m.size)  # the real parts, then the imaginary ones
    to_complex = sparse.hstack([sparse.eye_array(m.size), 1j * sparse.eye_array(m.size)], format="csr")
    sampled = op.select(m) @ op.fft(m.shape, centered=True)
    Phi = op.stack([sampled @ op.diag(coil) @ to_complex for coil in S])
    misfit = _misfit(Phi.real @ x, y[:, m].real) + _misfit(Phi.imag @ x, y[:, m].imag)
    details = op.stack(_details(m.shape))
    penalty = _norm21([details @ x[: m.size], details @ x[m.size :]])
    return Model({"x": x}, misfit + lam * penalty, signal=to_complex)


def _multiscale_cs(y, signs, m, lam1, lam2, lam3):
    x = cp.Variable(y.size)
    bands = op.wavelet(y.shape, "db2", 3, undecimated=True)
    penalty = sum(
        lam * cp.norm1(op.stack(op.detail(bands, j)) @ x) for j, lam in enumerate((lam1, lam2, lam3), 1)
    )
    return Model({"x": x}, _misfit(op.dct(y.shape) @ op.diag(signs) @ x, y, m) + penalty)


def _own_scheme(y, A, lam):
    x = cp.Variable(A.shape[1])
    pseudo_huber = _norm21([np.ones(y.size), A @ x - y]) - y.size
    return Model({"x": x}, pseudo_huber + lam * (cp.norm1(x) + 0.1 / 2 * cp.sum_squares(x)), (-1, 1))


def _photo_deblur(y, psf, lam):
    height, width, colours = y.shape
    shape = (height + psf.shape[0] - 1, width + psf.shape[1] - 1, colours)
    x = cp.Variable(int(np.prod(shape)))
    misfit = _misfit(op.conv(shape, psf, "valid", over=(0, 1), normalize=True) @ x, y)
    penalty = _norm21([d[c::colours] @ x for d in op.grad(shape, over=(0, 1)) for c in range(colours)])
    return Model({"x": x}, misfit + lam * penalty, signal=op.crop(shape, (height, width), over=(0, 1)))


def _sparse_group_lasso(y, X, g, lam, mu):
    b, b0 = cp.Variable(X.shape[1]), cp.Variable(1)
    penalty = lam * cp.norm1(b) + mu * _norm21([members @ b for members in op.groups(g)])
    return Model({"b": b, "b0": b0}, _misfit(X @ b + b0, y) + penalty)


def _super_resolution(y, psf, lam):
    shape = (2 * y.shape[0], 2 * y.shape[1])
    x = cp.Variable(4 * y.size)
    misfit = _misfit(op.decimate(shape, 2) @ op.conv(shape, psf, "reflect") @ x, y)
    return Model({"x": x}, misfit + lam * _tv(x, shape), (0, 255))


def _tgv(y, lam, ratio):
    x, v = cp.Variable(y.size), cp.Variable(2 * y.size)
    down, across = op.grad(y.shape)
    first_order = _norm21([down @ x - v[: y.size], across @ x - v[y.size :]])
    second_order = _norm21([entry @ v for entry in op.symgrad(y.shape)])
    return Model({"x": x, "v": v}, _misfit(x, y) + lam * first_order + lam * ratio * second_order)


def _trend_filter(y, lam):
    x = cp.Variable(y.size)
    return Model({"x": x}, _misfit(x, y, np.isfinite(y)) + lam * cp.norm1(op.diff(y.shape, 2) @ x))


def _tv_deblur(y, psf, lam):
    x = cp.Variable(y.size)
    misfit = _misfit(op.conv(y.shape, psf, "periodic") @ x, y)
    return Model({"x": x}, misfit + lam * _tv(x, y.shape, boundary="periodic"))


def _tv_inpaint(y, lam, m=True):
    x = cp.Variable(y.size)
    return Model({"x": x}, _misfit(x, y, m) + lam * _tv(x, y.shape))


def _wavelet_deconv(y, psf, lam):
    x = cp.Variable(y.size)
    misfit = _misfit(op.conv(y.shape, psf, "periodic") @ x, y)
    return Model({"x": x}, misfit + lam * cp.norm1(op.stack(_details(y.shape)) @ x))


_MODELS = {
    "block_cs": _block_cs,
    "ct": _ct,
    "denoise": _tv_inpaint,  # with every pixel seen; y may have any number of axes
    "lasso": _lasso,
    "matrix_completion": _matrix_completion,
    "microscopy": _microscopy,
    "mri": _mri,
    "multiscale_cs": _multiscale_cs,
    "own_scheme": _own_scheme,
    "photo_deblur": _photo_deblur,
    "sparse_group_lasso": _sparse_group_lasso,
    "super_resolution": _super_resolution,
    "tgv": _tgv,
    "trend_filter": _trend_filter,
    "tv_deblur": _tv_deblur,
    "tv_inpaint": _tv_inpaint,
    "wavelet_deconv": _wavelet_deconv,
}
