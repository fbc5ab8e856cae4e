"""The references judge the compiler, so they are first held to SciPy, PyWavelets and the scikits."""

from pathlib import Path

import numpy as np
import pytest
import pywt
from scipy import fft, ndimage, signal
from skimage.restoration import denoise_tv_chambolle
from sklearn.linear_model import Lasso

from benchmarks import problems
from benchmarks.problems import NAMES, make
from tests.reference import operators as op
from tests.reference.models import comparable, minimiser, objective
from tests.sizes import SMALL


def random(*shape):
    return np.random.default_rng(shape).standard_normal(shape)


def assert_applies(matrix, x, expected):
    np.testing.assert_allclose(matrix @ x.ravel(), np.ravel(expected), atol=1e-10)


@pytest.mark.parametrize("kernel", [(3, 3), (2, 2), (4, 5), (1, 6)])
def test_conv_agrees_with_scipy(kernel):
    x, k = random(5, 7), random(*kernel)
    for boundary, mode in {"periodic": "wrap", "reflect": "reflect", "zero": "constant"}.items():
        assert_applies(op.conv(x.shape, k, boundary), x, ndimage.convolve(x, k, mode=mode))
    assert_applies(op.conv(x.shape, k, "valid"), x, signal.convolve(x, k, mode="valid"))


def test_conv_pairs_the_kernel_with_over_in_order():
    x, k = random(5, 3, 7), random(2, 3)
    expected = ndimage.convolve(x, k.T[:, None] / k.sum(), mode="wrap")
    assert_applies(op.conv(x.shape, k, "periodic", over=(2, 0), normalize=True), x, expected)


def test_differences_slices_and_transforms_agree_with_numpy():
    x = random(5, 8)
    assert_applies(op.grad(x.shape, spacing=(2, 1))[0], x, np.diff(x, axis=0, append=x[-1:]) / 2)
    assert_applies(op.grad(x.shape, "periodic")[1], x, np.roll(x, -1, 1) - x)
    assert_applies(op.diff(x.shape, 2, axis=1), x, np.diff(x, 2, axis=1))
    assert_applies(op.crop(x.shape, (2, 5)), x, x[1:3, 1:6])
    assert_applies(op.decimate(x.shape, 3), x, x[::3, ::3])
    assert_applies(op.dct(x.shape), x, fft.dctn(x, norm="ortho"))
    assert_applies(op.fft(x.shape, centered=True), x, fft.fftshift(fft.fft2(fft.ifftshift(x), norm="ortho")))


def test_symgrad_of_a_linear_field_is_its_symmetric_part():
    i, j = np.indices((5, 6))
    v = np.ravel([2 * i + 3 * j, 5 * i + 7 * j])
    inside = [(entry @ v).reshape(5, 6)[2, 2] for entry in op.symgrad((5, 6))]
    np.testing.assert_allclose(inside, [2, 7, 8 / np.sqrt(2)])


@pytest.mark.filterwarnings("ignore:Level value")
@pytest.mark.parametrize("undecimated", [False, True])
def test_wavelet_agrees_with_pywavelets(undecimated):
    x = random(16, 24)
    if undecimated:
        coarse, *details = pywt.swtn(x, "db4", 3, norm=True, trim_approx=True)
    else:
        coarse, *details = pywt.wavedecn(x, "db4", "periodization", 3)
    for (level, letters), band in op.wavelet(x.shape, "db4", 3, undecimated).items():
        expected = coarse if letters == "aa" else details[-level][letters]
        assert band.shape == expected.shape
        assert_applies(band.matrix, x, expected)


@pytest.mark.parametrize("shape", [(13, 17), (3, 6), (11,)])
@pytest.mark.parametrize("undecimated", [False, True])
def test_wavelet_is_an_isometry_at_any_size(shape, undecimated):
    matrix = op.stack(op.wavelet(shape, "db4", 3, undecimated)).toarray()
    np.testing.assert_allclose(matrix.T @ matrix, np.eye(np.prod(shape)), atol=1e-10)
    assert undecimated or matrix.shape[0] == matrix.shape[1]


def test_blocks_are_cut_short_at_the_borders():
    sizes = [np.unique(labels, return_counts=True)[1].tolist() for labels in op.blocks((5,), 3, overlap=True)]
    assert sizes == [[3, 2], [2, 3], [1, 3, 1]]


def test_lasso_agrees_with_scikit_learn():
    problem = make("lasso", SMALL["lasso"])
    A, y = problem.data["A"], problem.data["y"]
    fit = Lasso(problem.params["lam"] / len(y), fit_intercept=False, tol=1e-12).fit(A, y)
    np.testing.assert_allclose(minimiser("lasso", problem)[0], fit.coef_, atol=1e-6)


def test_sparse_group_lasso_without_groups_agrees_with_scikit_learn():
    problem = make("sparse_group_lasso", SMALL["sparse_group_lasso"])
    X, y = problem.data["X"], problem.data["y"]
    fit = Lasso(problem.params["lam"] / len(y), tol=1e-12, max_iter=10_000).fit(X, y)
    np.testing.assert_allclose(minimiser("sparse_group_lasso", problem, mu=0)[0], fit.coef_, atol=1e-6)


def test_denoise_agrees_with_scikit_image():
    problem = make("denoise", SMALL["denoise"])
    expected = denoise_tv_chambolle(problem.data["y"], problem.params["lam"], eps=0, max_num_iter=5000)
    np.testing.assert_allclose(minimiser("denoise", problem)[0], expected, atol=0.05)


def test_a_full_matrix_is_completed_by_shrinking_its_singular_values():
    problem = make("matrix_completion", (7, 5), kept=1)
    u, s, vt = np.linalg.svd(problem.data["y"], full_matrices=False)
    expected = u * np.maximum(s - 2, 0) @ vt
    np.testing.assert_allclose(minimiser("matrix_completion", problem, lam=2)[0], expected, atol=1e-4)


def test_block_penalty_agrees_with_a_loop_over_every_window():
    problem = make("block_cs", SMALL["block_cs"])
    x, B, expected = problem.truth, 3, 0
    for band in op.detail(op.wavelet(x.shape, "db4", 3)).values():
        squares = (band.matrix @ x.ravel()).reshape(band.shape) ** 2
        expected += np.sqrt(signal.convolve2d(squares, np.ones((B, B)))).sum() / B
    with_penalty, without = (objective("block_cs", problem, {"x": x}, lam=lam, B=B) for lam in (1, 0))
    assert with_penalty - without == pytest.approx(expected)


@pytest.mark.parametrize(
    "name", sorted(set(NAMES) - {"microscopy", "photo_deblur", "sparse_group_lasso", "tgv"})
)
def test_the_truth_fits_a_noiseless_problem(name):
    problem = make(name, SMALL[name], sigma=0)  # the weights follow sigma, so only the misfit is left
    assert objective(name, problem, {"x": problem.truth}) == pytest.approx(0, abs=1e-9)


def test_microscopy_weighs_by_the_inverse_variance_and_refuses_negatives():
    problem = make("microscopy", SMALL["microscopy"])
    counts, psf = problem.data["y"] - 100, problem.data["psf"]
    residual = ndimage.convolve(problem.truth, psf / psf.sum()) - counts
    expected = np.average(residual**2, weights=1 / (2 * counts.clip(0) + 9)) * counts.size / 2
    assert objective("microscopy", problem, {"x": problem.truth}, lam=0) == pytest.approx(expected)
    assert objective("microscopy", problem, {"x": problem.truth - 1}) == np.inf


@pytest.mark.parametrize("name", sorted(set(NAMES) - {"own_scheme", "super_resolution"}))
def test_scaling_a_problem_scales_its_minimiser(name):
    problem = make(name, SMALL[name])
    x, _ = minimiser(name, problem)
    difference = comparable(name, problem, 4 * minimiser(name, problem.scaled(0.25))[0] - x)
    assert np.abs(difference).max() < 2e-4 * np.abs(x).max()


@pytest.mark.parametrize("name", NAMES)
def test_problems_are_seeded_and_keep_their_precision(name):
    first, again, other = (make(name, 13, seed, np.float32).data["y"] for seed in (1, 1, 2))
    assert first.dtype == (np.complex64 if name == "mri" else np.float32)
    assert np.array_equal(first, again, equal_nan=True)
    assert not np.array_equal(first, other, equal_nan=True)


def test_every_example_has_a_problem():
    examples = Path(__file__).parents[2] / "examples"
    assert set(NAMES) == set(SMALL) == {path.stem for path in examples.glob("*.prox")}


def test_the_projector_is_the_same_when_too_large_to_store(monkeypatch):
    stored = problems.projector((9, 12), 5)
    monkeypatch.setattr(problems, "_MOST_STORED_PROJECTOR_ENTRIES", 0)
    streamed = problems.projector((9, 12), 5)
    x, y = random(stored.shape[1]), random(stored.shape[0])
    np.testing.assert_allclose(streamed @ x, stored @ x)
    np.testing.assert_allclose(streamed.T @ y, stored.T @ y)
    np.testing.assert_allclose((stored @ np.ones(108)).reshape(5, -1).sum(axis=1), 108, rtol=0.02)
