"""A peer counts as a baseline only if it solves the same problem. Run with `pytest benchmarks/peers`."""

import cvxpy as cp
import numpy as np
import pytest
from scipy import sparse

from benchmarks.peers import jax_sparse, jax_tv, with_pyproximal, with_scico, with_scikits
from benchmarks.peers.jax_tuner import Tuner
from benchmarks.problems import make
from tests.reference import operators as op
from tests.reference.models import comparable, minimiser
from tests.sizes import SMALL

JAX_PEERS = {
    "denoise": jax_tv.denoise,
    "lasso": jax_sparse.lasso,
    "mri": jax_sparse.mri,
    "multiscale_cs": jax_sparse.multiscale_cs,
    "tgv": jax_tv.tgv,
    "tv_deblur": jax_tv.tv_deblur,
    "tv_inpaint": jax_tv.tv_inpaint,
    "wavelet_deconv": jax_sparse.wavelet_deconv,
}
PLAIN_PEERS = [
    *(
        (peer, name)
        for peer in (with_pyproximal, with_scico)
        for name in ("denoise", "tv_inpaint", "tv_deblur", "lasso")
    ),
    (with_scikits, "denoise"),
    (with_scikits, "lasso"),
]


def first_weight(problem):
    return next(iter(problem.params.values()))


def assert_minimises(problem, x, expected=None):
    expected = minimiser(problem.name, problem)[0] if expected is None else expected
    error = comparable(problem.name, problem, np.asarray(x) - expected)
    assert np.sqrt(np.mean(np.abs(error) ** 2)) < 1e-4 * np.ptp(np.abs(expected))


def solve(builder, problem, dtype=np.float64):
    y = problem.data["y"]
    return builder(problem, dtype)(y, y, first_weight(problem), 2000)[0]


@pytest.mark.parametrize("name", JAX_PEERS)
def test_jax_finds_the_minimiser_in_single_precision(name):
    problem = make(name, SMALL[name])
    x = solve(JAX_PEERS[name], problem, np.float32)
    assert x.real.dtype == np.float32
    assert_minimises(problem, x)


@pytest.mark.parametrize(
    ("name", "size", "options"),
    [("denoise", (5, 7, 9), {}), ("lasso", (20, 61), {}), ("lasso", (29, 43), {"sparse": True})],
)
def test_jax_on_a_volume_and_on_wide_and_sparse_matrices(name, size, options):
    problem = make(name, size, **options)
    assert_minimises(problem, solve(JAX_PEERS[name], problem))


@pytest.mark.parametrize("name", ["denoise", "tv_inpaint"])
def test_jax_wavelet_inpainting_finds_the_minimiser(name):
    problem = make(name, (16, 13))
    y, x = problem.data["y"], cp.Variable(16 * 13)
    kept = op.select(problem.data.get("m", np.ones(y.shape, bool)))
    penalty = problem.params["lam"] * cp.norm1(op.stack(op.detail(op.wavelet(y.shape, "db4", 3))) @ x)
    cp.Problem(cp.Minimize(cp.sum_squares(kept @ (x - y.ravel())) / 2 + penalty)).solve(cp.CLARABEL)
    assert_minimises(problem, solve(jax_sparse.wavelet_inpaint, problem), x.value.reshape(y.shape))


def test_jax_colour_denoising_finds_the_minimiser():
    problem = make("denoise", (9, 8), photo="astronaut", colour=True)
    y, x = problem.data["y"].reshape(-1, 3), cp.Variable((9 * 8, 3))
    penalty = cp.sum(cp.norm(cp.hstack([part @ x for part in op.grad((9, 8))]), 2, 1))
    cp.Problem(cp.Minimize(cp.sum_squares(x - y) / 2 + problem.params["lam"] * penalty)).solve(cp.CLARABEL)
    assert_minimises(problem, solve(jax_tv.denoise_colour, problem), x.value.reshape(9, 8, 3))


def test_jax_finds_the_spikes():
    problem, x = make("spikes", 60), cp.Variable(60)
    misfit = cp.sum_squares(op.conv((60,), problem.data["psf"], "periodic") @ x - problem.data["y"]) / 2
    cp.Problem(cp.Minimize(misfit + problem.params["lam"] * cp.norm1(x))).solve(cp.CLARABEL)
    assert_minimises(problem, solve(jax_sparse.spikes, problem), x.value)


def observation(problem):
    """Φ as a dense matrix, with rows of zeros where nothing is observed."""
    data, shape = problem.data, problem.truth.shape
    Phi = data.get("A", sparse.eye_array(problem.truth.size))
    if "psf" in data:
        Phi = op.conv(shape, data["psf"], "periodic")
    if "signs" in data:
        Phi = op.dct(shape) @ op.diag(data["signs"])
    if "S" in data:
        Phi = op.stack([op.fft(shape, centered=True) @ op.diag(coil) for coil in data["S"]])
    return sparse.csr_array(Phi).toarray()


@pytest.mark.parametrize("name", JAX_PEERS)
def test_the_risk_agrees_with_dense_matrices_and_a_finite_difference(name):
    problem = make(name, SMALL[name])
    y, lam, Phi = problem.data["y"], first_weight(problem), observation(problem)
    W = np.diag(np.broadcast_to(problem.data.get("m", 1), y.shape).ravel() / 1.0)
    if "psf" in problem.data:
        values, vectors = np.linalg.eigh(Phi @ Phi.T)
        W = vectors / np.maximum(values, 0.01 * values.max()) @ vectors.T
    tuner, peer = Tuner(JAX_PEERS[name], problem, np.float64), JAX_PEERS[name](problem, np.float64)
    (risk, x), probe = tuner.gsure(lam, 30), np.asarray(tuner.probe)
    above, below = (np.ravel(peer(y + step * probe, probe, lam, 30)[0]) for step in (1e-7, -1e-7))
    residual, divergence = y.ravel() - Phi @ np.ravel(x), np.vdot(probe, W @ Phi @ (above - below) / 2e-7)
    expected = np.vdot(residual, W @ residual) + problem.sigma**2 * (2 * divergence - np.trace(W))
    assert risk == pytest.approx(expected.real, rel=1e-5)


@pytest.mark.parametrize("name", ["tv_deblur", "tv_inpaint"])
def test_the_tuner_comes_near_the_best_true_error(name):
    problem = make(name, 128)
    tuner = Tuner(JAX_PEERS[name], problem, np.float32)
    errors = [np.linalg.norm(tuner.gsure(lam, 100)[1] - problem.truth) for lam in np.geomspace(0.1, 10, 15)]
    assert 20 * np.log10(np.linalg.norm(tuner.tune(100).x - problem.truth) / min(errors)) < 0.3


@pytest.mark.parametrize(("peer", "name"), PLAIN_PEERS)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_plain_solve_finds_the_minimiser(peer, name, dtype):
    if peer is with_scico:
        pytest.importorskip("scico")
    problem = make(name, SMALL[name], dtype=dtype)
    x = getattr(peer, name)(problem, 2000)
    assert x.dtype == dtype
    assert_minimises(problem, x)
