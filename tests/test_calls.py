"""The operations that do not fuse, against SciPy, dense matrices and finite differences."""

import subprocess
import sys
from functools import partial

import numpy as np
import pytest
import scipy.linalg
import scipy.ndimage
import scipy.optimize
import scipy.signal
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse.linalg import LinearOperator, aslinearoperator
from threadpoolctl import threadpool_info, threadpool_limits

from proxdsl.errors import DataError
from proxdsl.runtime import calls
from proxdsl.runtime.calls.blas import threads_for
from proxdsl.runtime.calls.system import LARGEST_DENSE

SINGLE, DOUBLE = np.zeros(1, np.float32), np.zeros(1)
MODES = {"periodic": "wrap", "reflect": "reflect", "zero": "constant"}


def normal(*shape, complex=False):
    """Random values that cannot be written to."""
    random = np.random.default_rng(shape)
    values = random.standard_normal(shape) + (1j * random.standard_normal(shape) if complex else 0)
    values.flags.writeable = False
    return values


def dense(function, shape):
    size = np.prod(shape)
    return function(np.eye(size).reshape(size, *shape)).reshape(size, -1).T


def test_the_array_code_imports_no_compiler():
    script = "import sys, proxdsl.runtime.calls; print({'numba', 'llvmlite', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@pytest.mark.parametrize("width", [0.1, 0.9, 2.5])
def test_gaussian_is_scipys(width):
    kernel = calls.gaussian(width, 2, DOUBLE)
    spike = scipy.signal.unit_impulse(kernel.shape, "mid")
    assert_allclose(kernel, scipy.ndimage.gaussian_filter(spike, width, mode="constant"))
    assert kernel.sum() == pytest.approx(1) and calls.gaussian(width, 1, SINGLE).dtype == np.float32


@pytest.mark.parametrize("width", [0, -1, np.nan, np.inf, 1e12])
def test_gaussian_refuses_bad_widths(width):
    with pytest.raises(DataError, match="width"):
        calls.gaussian(width, 2, DOUBLE)


@pytest.mark.parametrize(
    ("boundary", "taps"),
    [(b, taps) for b in [*MODES, "valid"] for taps in [(1, 1), (2, 2), (3, 4), (5, 7)]]
    + [(b, (12, 17)) for b in MODES],
)
@pytest.mark.parametrize("positive", [False, True])
def test_convolution_matches_scipy_with_its_adjoint_and_norm(boundary, taps, positive):
    kernel, x = abs(normal(*taps)) if positive else normal(*taps), normal(5, 7)
    operator = calls.Convolution(kernel, (5, 7), (-2, -1), boundary, False, "k")
    if boundary == "valid":
        expected = scipy.signal.convolve(x, kernel, "valid")
    else:
        expected = scipy.ndimage.convolve(x, kernel, mode=MODES[boundary])
    assert_allclose(operator.forward(x), expected, atol=1e-12)
    A = dense(operator.forward, x.shape)
    assert_allclose(dense(operator.adjoint, expected.shape), A.T, atol=1e-12)
    assert_allclose(dense(operator.gram, x.shape), A.T @ A, atol=1e-10)
    slack = 1.05 if boundary == "periodic" or (positive and boundary == "reflect") else np.inf
    assert np.linalg.norm(A, 2) <= operator.norm() <= slack * np.linalg.norm(A, 2)
    assert operator.gram(x.astype(np.float32)).dtype == np.float32


def test_convolution_pairs_the_kernels_axes_in_order_and_normalises():
    kernel, x = abs(normal(2, 3)), normal(2, 6, 3, 5, 2)
    operator = calls.Convolution(kernel, (5, 6), (-2, -4), "reflect", True, "k")
    expected = scipy.ndimage.convolve(x, kernel.T[None, :, None, :, None] / kernel.sum())
    assert_allclose(operator.forward(x), expected, atol=1e-12)


@pytest.mark.parametrize("kernel", [[[5, 1, 0.0]], [[3, 0], [1, 0.2]]])
def test_the_norm_of_a_lopsided_blur_is_bounded_far_from_the_borders(kernel):
    operator = calls.Convolution(np.array(kernel), (20, 45), (-2, -1), "reflect", False, "k")
    exact = np.linalg.norm(dense(partial(scipy.ndimage.convolve, weights=[kernel]), (20, 45)), 2)
    assert exact <= operator.norm() <= 1.1 * exact


def test_a_symmetric_blur_has_norm_one_under_reflection():
    operator = calls.Convolution(calls.gaussian(2, 2, DOUBLE), (40, 30), (-2, -1), "reflect", False, "k")
    assert operator.norm() == pytest.approx(1)


@pytest.mark.parametrize(
    ("kernel", "cause"),
    [([0.0, 0], "all zero"), ([1.0, -1], "sums to zero"), ([np.nan], "NaN"), ([1.0] * 9, "fit")],
)
def test_bad_kernels_are_named(kernel, cause):
    with pytest.raises(DataError, match=f"'psf'.*{cause}"):
        calls.Convolution(np.array(kernel), (8,), (-1,), "valid", True, "psf")


@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.coo_array, aslinearoperator])
@pytest.mark.parametrize("interleaved", [False, True])
@pytest.mark.parametrize("shape", [(9, 4), (4, 9)])
def test_matrix_products(form, interleaved, shape):
    A = normal(*shape, complex=interleaved)
    x, u = normal(2, 3, shape[1], complex=interleaved), normal(shape[0], complex=interleaved)
    matrix = calls.Matrix(form(A), shape, DOUBLE, interleaved, "A")
    assert_allclose(matrix.forward(x.view(float)).view(A.dtype), x @ A.T)
    assert_allclose(matrix.adjoint(u.view(float)).view(A.dtype), A.conj().T @ u)
    assert_allclose(matrix.gram(x.view(float)).view(A.dtype), x @ (A.conj().T @ A).T)
    assert 1 <= matrix.norm() / np.linalg.norm(A, 2) < 1.001
    single = calls.Matrix(form(A), shape, SINGLE, interleaved, "A")
    for dtype in (np.float32, np.float64):
        assert single.gram(x.view(float).astype(dtype)).dtype == dtype


@pytest.mark.parametrize("like", [SINGLE, DOUBLE])
@pytest.mark.parametrize(
    "values",
    [
        np.linspace(0.01, 1, 5000),
        np.r_[np.full(4999, 0.9), 1],
        np.ones(5000),
        np.eye(1, 5000)[0],
        np.zeros(5000),
    ],
)
def test_the_norm_of_a_large_matrix_is_a_close_upper_bound(values, like):
    norm = calls.Matrix(scipy.sparse.diags_array(values), (5000, 5000), like, False, "A").norm()
    assert values.max() <= norm <= 1.03 * values.max()


@pytest.mark.parametrize(("like", "scale"), [(SINGLE, 1), (SINGLE, 1e13), (SINGLE, 1e-15), (DOUBLE, 1e140)])
@pytest.mark.parametrize("shape", [(170, 400), (400, 170)])
def test_the_norm_of_a_dense_matrix_is_a_close_upper_bound(shape, like, scale):
    plain, spiked = normal(*shape), np.eye(*shape)
    spiked[-1, -1] += 0.04
    for A in (plain, plain + 3, plain * np.geomspace(1e-4, 1, shape[1]), np.ones(shape), spiked):
        norm = calls.Matrix(scale * A, shape, like, False, "A").norm() / scale
        assert 1 <= norm / np.linalg.norm(A, 2) <= 1.03


@pytest.mark.parametrize("interleaved", [False, True])
def test_many_rows_may_be_zero_or_pick_one_entry(interleaved):
    A, x = normal(50, 40, complex=interleaved), normal(45, 40, complex=interleaved).copy()
    x[:40] *= np.eye(40)[::-1]
    x[7] = 0
    matrix = calls.Matrix(A, A.shape, DOUBLE, interleaved, "A")
    assert_allclose(matrix.forward(x.view(float)).view(A.dtype), x @ A.T, atol=1e-12)
    assert_allclose(matrix.gram(x.view(float)).view(A.dtype), x @ (A.conj().T @ A).T, atol=1e-11)


def test_blas_has_one_thread_for_a_short_job_only():
    def threaded():
        """Other tests may have loaded a BLAS that is built without threads."""
        return sum(pool["num_threads"] > 1 for pool in threadpool_info() if pool["user_api"] == "blas")

    with threadpool_limits(2):
        before = threaded()
        with threads_for(1e7), threads_for(1e7):
            assert threaded() < before
        with threads_for(1e11):
            assert threaded() == before


def test_a_factor_is_shared_only_between_equal_systems():
    root = normal(6, 6)
    parts = [calls.Symmetric(apply, 6, None, DOUBLE) for apply in (lambda x: x @ root @ root.T, np.copy)]
    systems = [calls.System(calls.weighted(1, parts[0], t, parts[1]), 6, None, DOUBLE) for t in (2, 3, 2)]
    assert systems[0].factor is systems[2].factor
    assert_allclose(systems[1].solve(root @ root.T + 3 * np.eye(6)), np.eye(6), atol=1e-12)


def test_an_outside_operator_may_use_single_precision_and_overwrite_its_input():
    A = normal(60, 40).astype(np.float32)

    def careless(x):
        image = A @ x.astype(np.float32)
        x[:] = 0
        return image

    matrix = calls.Matrix(
        LinearOperator(A.shape, careless, A.T.dot, dtype=A.dtype), A.shape, DOUBLE, False, "A"
    )
    assert_allclose(matrix.forward(normal(40)), A @ normal(40), atol=1e-4)


def test_a_pylops_operator(monkeypatch):
    monkeypatch.setenv("CUPY_PYLOPS", "0")  # PyLops fails to import beside a CuPy that has no CUDA libraries
    derivative = pytest.importorskip("pylops").FirstDerivative((6, 5))
    matrix = calls.Matrix(derivative, (30, 30), DOUBLE, False, "A")
    assert_allclose(dense(matrix.adjoint, (30,)), derivative.todense().T)


@pytest.mark.parametrize(
    ("A", "cause"),
    [
        (normal(4, 3), r"\(4, 3\).*\(3, 4\)"),
        (normal(3, 4, complex=True), "complex"),
        (aslinearoperator(normal(3, 4, complex=True)), "complex"),
        (np.full((3, 4), np.nan), "12 NaN"),
        (np.full((3, 4), "a"), "numbers"),
        (LinearOperator((3, 4), normal(3, 4).dot, (1.01 * normal(3, 4)).T.dot), "adjoint.*wrong"),
        (LinearOperator((3, 4), normal(3, 4).dot), "rmatvec"),
    ],
)
def test_bad_matrices_are_refused(A, cause):
    with pytest.raises(DataError, match=cause):
        calls.Matrix(A, (3, 4), DOUBLE, False, "A")


@pytest.mark.parametrize("centered", [False, True])
def test_fft_is_numpys(centered):
    z, axes = normal(2, 5, 6, complex=True), (-2, -1)
    expected = np.fft.fftn(np.fft.ifftshift(z, axes) if centered else z, axes=axes, norm="ortho")
    spectrum = calls.fft(z.view(float), axes, centered)
    assert_allclose(spectrum.view(complex), np.fft.fftshift(expected, axes) if centered else expected)
    assert_allclose(calls.ifft(spectrum, axes, centered), z.view(float))
    assert calls.fft(np.broadcast_to(SINGLE, (3, 4)), axes, centered).dtype == np.float32


def test_dct_is_the_orthonormal_cosine_matrix():
    cosines = np.cos(np.pi * np.outer(np.arange(5), np.arange(5) + 0.5) / 5)
    cosines /= np.linalg.norm(cosines, axis=1, keepdims=True)
    assert_allclose(calls.dct(normal(5, 3), (-2,)), cosines @ normal(5, 3))
    assert_allclose(calls.idct(normal(5, 3), (-2,)), cosines.T @ normal(5, 3))


@pytest.mark.parametrize(("basis", "mode"), [("fourier", "wrap"), ("dct", "reflect")])
def test_a_filter_made_from_an_impulse_response_is_the_operator(basis, mode):
    def laplacian(x):
        return scipy.ndimage.laplace(x, mode=mode, axes=(-3, -2))

    gain = calls.gains(laplacian(calls.impulse((6, 7, 1), (-3, -2), basis, DOUBLE)), (-3, -2), basis)
    x = normal(2, 6, 7, 3)
    assert_allclose(calls.filtered(x, gain, (-3, -2), basis), laplacian(x), atol=1e-12)
    assert calls.filtered(x.astype(np.float32), gain, (-3, -2), basis).dtype == np.float32


def curvature(x):
    """DᵀD for second differences, whose null space is the straight lines."""
    return np.diff(np.pad(np.diff(x, 2), [(0, 0)] * (x.ndim - 1) + [(2, 2)]), 2)


@pytest.mark.parametrize(
    ("size", "bandwidth"), [(3, 2), (4, 9), (200, 2), (300, None), (LARGEST_DENSE + 1, None)]
)
def test_system_solves(size, bandwidth):
    system, x = calls.System(lambda v: v + 50 * curvature(v), size, bandwidth, DOUBLE), normal(2, 3, size)
    assert_allclose(system.solve(x + 50 * curvature(x)), x, atol=1e-10)
    assert not system.solve(np.zeros(size)).any()
    assert np.isnan(system.solve(np.full(size, np.nan))).all()


@pytest.mark.parametrize("like", [SINGLE, DOUBLE])
@pytest.mark.parametrize(("size", "bandwidth"), [(20, 1), (20, None), (LARGEST_DENSE + 2, None)])
def test_a_singular_system_has_a_modest_solution(size, bandwidth, like):
    def pair_sums(x):
        return np.repeat(x[..., ::2] + x[..., 1::2], 2, axis=-1) * (np.arange(size) > 1) / 3

    b = pair_sums(normal(size)).astype(like.dtype)
    x = calls.System(pair_sums, size, bandwidth, like).solve(b)
    assert x.dtype == like.dtype and abs(x).max() < 10
    assert_allclose(pair_sums(x), b, atol=1e-5)


@pytest.mark.parametrize("interleaved", [False, True])
@pytest.mark.parametrize("shape", [(4, 4), (6, 4), (4, 7)])
@pytest.mark.parametrize(
    ("values", "t"), [([3, 2, 1, 0.5], 1.5), ([2, 2, 0, 0], 1.0), ([2, 1, 0, 0], 0.0), ([0, 0, 0, 0], 1.0)]
)
def test_singular_value_shrinkage_and_its_tangent(values, t, shape, interleaved):
    U, _, Vh = scipy.linalg.svd(normal(*shape, complex=interleaved), full_matrices=False)
    v, dv = ((U * values) @ Vh).view(float), normal(2, *shape, complex=interleaved).view(float)
    zero, dt = np.zeros(()), np.array([0.7, -0.2]) * (t > 0)

    def shrink(v, t):
        return calls.shrink_singular(calls.svd(v, interleaved), np.array(t), shape, interleaved)

    def tangent(dv, dt):
        return calls.shrink_singular_tangent(factors, np.array(t), dv, dt, shape, interleaved)

    factors = calls.svd(v, interleaved)
    assert factors.shape == ((sum(shape) + 1) * 4 * (1 + interleaved),)
    assert_allclose(calls.singular_values(v, interleaved), values, atol=1e-12)
    assert_allclose(shrink(v, t), ((U * np.maximum(np.array(values) - t, 0)) @ Vh).view(float), atol=1e-12)
    h = 1e-6
    differences = [
        shrink(v + h * a, t + h * b) - shrink(v - h * a, t - h * b) for a, b in zip(dv, dt, strict=True)
    ]
    assert_allclose(tangent(dv, dt), np.array(differences) / (2 * h), atol=1e-7)
    assert_allclose(tangent(dv, zero) + tangent(zero, dt), tangent(dv, dt), atol=1e-12)

    single = calls.svd(v.astype(np.float32), interleaved), np.float32(t)
    assert_allclose(calls.shrink_singular(*single, shape, interleaved), shrink(v, t), atol=3e-6)
    found = calls.shrink_singular_tangent(*single, dv.astype(np.float32), dt, shape, interleaved)
    assert_allclose(found, np.array(differences) / (2 * h), atol=1e-5)


@pytest.mark.parametrize("least", [1e-1, 2e-4, 1e-9])
@pytest.mark.parametrize("shape", [(40, 40), (70, 40), (40, 55)])
def test_shrinkage_in_double_precision_loses_no_small_values(shape, least):
    U, _, Vh = scipy.linalg.svd(normal(*shape), full_matrices=False)
    values, t = np.geomspace(1, least, 40), np.array(3 * least)
    found = calls.shrink_singular(calls.svd((U * values) @ Vh, False), t, shape, False)
    assert_allclose(found, (U * np.maximum(values - t, 0)) @ Vh, rtol=0, atol=1e-12)


def test_nan_passes_through_the_svd_in_single_precision():
    v, t = np.array([[1, np.nan], [0, 1]], np.float32), np.array(0.5, np.float32)
    factors = calls.svd(v, False)
    for result in (
        calls.singular_values(v, False),
        calls.shrink_singular(factors, t, (2, 2), False),
        calls.shrink_singular_tangent(factors, t, v[None], t[None], (2, 2), False),
    ):
        assert np.isnan(result).all() and result.dtype == np.float32


def test_simplex_level_is_the_root():
    v = normal(4, 9)
    root = scipy.optimize.brentq(lambda level: np.maximum(v - level, 0).sum() - 1, -9, 9)
    assert calls.simplex_level(v) == pytest.approx(root) and calls.simplex_level(v).shape == ()


def test_index_tables_and_regrouping():
    assert_array_equal(calls.label_index(np.array([[7, -1], [7, 3]])), [[2, 0], [2, 1]])
    assert_array_equal(calls.tile_index(5, 2, False, DOUBLE), [0, 0, 1, 1, 2])
    assert_array_equal(calls.tile_index(3, 2, True, DOUBLE), [[0, 0, 1], [0, 1, 1]])
    x = np.arange(12.0).reshape(2, 2, 3)
    assert_array_equal(calls.reshape(x, (2, 3), (6,)), [range(6), range(6, 12)])
    assert_array_equal(calls.largest(x, 2), [5, 11])


@pytest.mark.parametrize("free", [0, 2, 40])
@pytest.mark.parametrize("ridge", [1.0, 1e-5, 1e-9])
def test_a_wide_matrix_is_factorised_by_its_rows(ridge, free):
    B, diagonal = normal(30, 300), np.r_[np.zeros(free), np.linspace(1, 2, 300 - free)]
    options = {"size": 300, "bandwidth": None, "like": DOUBLE}
    gram = calls.Gram(lambda x: x @ B.T @ B, lambda u: u @ B, 30, **options)
    terms = calls.weighted(ridge, calls.Symmetric(lambda x: diagonal * x, **options), 2, gram)
    system, matrix = calls.System(terms, **options), 2 * B.T @ B + ridge * np.diag(diagonal)
    b = normal(3, 300) @ matrix
    assert (system.factor is None) == (free < 30 and ridge > 1e-9)
    np.testing.assert_allclose(system.solve(b) @ matrix, b, atol=1e-9 * abs(b).max())


@pytest.mark.parametrize("is_proportional", [True, False])
def test_a_wide_matrix_serves_new_weights(is_proportional):
    B, first = normal(30, 300) * (np.arange(30) % 5 > 0)[:, None], np.linspace(0, 2, 300)
    second = 2 * first if is_proportional else first[::-1]
    options = {"size": 300, "bandwidth": None, "like": DOUBLE}
    gram = calls.Gram(lambda x: x @ B.T @ B, lambda u: u @ B, 30, **options)
    one, two = (calls.Symmetric(lambda x, d=d: d * x, **options) for d in (first, second))
    for u, v, w in [(1, 2, 3), (0.2, 5, 1), (4, 0, 0), (0, 0.1, 7)]:
        matrix, b = np.diag(u * first + v * second) + w * B.T @ B, normal(3, 300)
        b = b @ matrix
        system = calls.System(calls.weighted(u, one, v, two, w, gram), **options)
        np.testing.assert_allclose(system.solve(b) @ matrix, b, atol=1e-9 * abs(b).max())
