"""Models that one prox solves, against PyWavelets, SciPy and NumPy."""

import numpy as np
import pytest
import pywt
from scipy import sparse
from scipy.sparse.linalg import spsolve

from benchmarks.problems import make
from proxdsl import DataError, ProxError
from tests.support import rms, tangent_and_difference

PICTURE = "unknown x[H, W]\nparam lam\nobserve y[H, W] = x + noise(sigma)\nminimize "
WAVELETS = PICTURE + 'misfit(y) + lam * norm1(detail() @ wavelet("db2", levels=2) @ x)'
SMOOTHER = """
unknown x[N]
param lam
observe y[N] = x + noise(sigma)
minimize misfit(y) + lam * sum_squares(diff(order=2) @ x)
"""
rng = np.random.default_rng(0)


def shrunk(y, lam):
    """The result, and the count of coefficients that survive."""
    coarse, *levels = pywt.wavedec2(y, "db2", "periodization", 2)
    kept = [tuple(pywt.threshold(band, lam, "soft") for band in level) for level in levels]
    count = coarse.size + sum(np.count_nonzero(level) for level in kept)
    return pywt.waverec2([coarse, *kept], "db2", "periodization"), count


def test_soft_thresholding_takes_one_iteration(compiled, backend):
    y, Solver = rng.standard_normal((12, 16)), compiled(WAVELETS, backend=backend)
    result, (x, count) = Solver(y=y, sigma=1).gsure(lam=0.8), shrunk(y, 0.8)
    assert (result.iterations, result.converged) == (1, True)
    np.testing.assert_allclose(result.x, x, atol=1e-12)
    assert result.dof == pytest.approx(count)
    dx, difference = tangent_and_difference(lambda y: Solver(y=y, sigma=1), y, {"lam": 0.8})
    assert rms(dx - difference) < 1e-6 * rms(difference)


@pytest.mark.parametrize("iterations", [0, 1, 40])
def test_a_fixed_count_is_reported(iterations, compiled):
    y = rng.standard_normal((12, 16))
    result = compiled(WAVELETS)(y=y).solve(lam=0.8, iterations=iterations)
    assert (result.iterations, result.converged) == (iterations, iterations > 0)
    np.testing.assert_allclose(result.x, shrunk(y, 0.8)[0] if iterations else y, atol=1e-12)


def test_a_sweep_solves_each_point_afresh(compiled, backend):
    y, values = rng.standard_normal((12, 16)), [0.3, 1.0, 2.0]
    sweep = compiled(WAVELETS, backend=backend)(y=y, sigma=1).sweep(lam=values)
    expected = [np.sum((x - y) ** 2) - y.size + 2 * count for x, count in (shrunk(y, v) for v in values)]
    np.testing.assert_allclose(sweep.risk, expected)


@pytest.mark.parametrize("options", [{}, {"risk": "holdout"}])
def test_tuning_comes_near_the_best_threshold(options, compiled):
    problem = make("denoise", (160, 200))
    result = compiled(WAVELETS)(**problem.data, sigma=problem.sigma).tune(**options)
    errors = [rms(shrunk(problem.data["y"], lam)[0] - problem.truth) for lam in np.geomspace(10, 60, 30)]
    np.testing.assert_allclose(result.x, shrunk(problem.data["y"], result.params["lam"])[0], atol=1e-9)
    assert rms(result.x - problem.truth) < (1.15 if options else 1.01) * min(errors)


@pytest.mark.parametrize("lam", [0, 3, 1e7])
def test_a_smoother_equals_its_linear_system(lam, compiled, backend):
    y = np.cumsum(rng.standard_normal(300))
    D = sparse.diags_array([1.0, -2.0, 1.0], offsets=[0, 1, 2], shape=(298, 300))
    result = compiled(SMOOTHER, backend=backend)(y=y).solve(lam=lam)
    assert result.iterations == 1
    np.testing.assert_allclose(
        result.x, spsolve((sparse.eye_array(300) + 2 * lam * D.T @ D).tocsc(), y), atol=1e-5
    )


def test_uneven_noise_is_iterated(compiled):
    y, sigma = rng.standard_normal((6, 7)), rng.uniform(1, 3, (6, 7))
    weights = sigma**-2 / np.mean(sigma**-2)
    result = compiled(PICTURE + "misfit(y) + lam * norm1(x)")(y=y, sigma=sigma).solve(lam=0.5, tol=1e-6)
    np.testing.assert_allclose(result.x, y - np.clip(y, -0.5 / weights, 0.5 / weights), atol=1e-4)


@pytest.mark.parametrize("misfit", ["lam * misfit(y)", "sum_squares(lam * x - y)", "0 * misfit(y)"])
def test_a_misfit_that_can_vanish_is_iterated(misfit, compiled):
    model = f"{PICTURE}{misfit} + norm1(x)"
    y = rng.standard_normal((6, 7))
    assert rms(compiled(model)(y=y).solve(lam=0).x) < 1e-2
    with pytest.raises(ProxError, match=r"needs q\.lipschitz > 0"):
        compiled(model, scheme="closed_form")(y=y).solve(lam=0)


def test_a_scheme_that_reads_no_state_is_still_held_to_its_residual(compiled):
    scheme = """
scheme wrong(f: smooth) {
  state x = start
  x' = 2 * start
  residual norm(f.grad(x))
  return x
}
scheme wrong
"""
    solver = compiled(f"{PICTURE}lam * misfit(y){scheme}")(y=rng.standard_normal((6, 7)))
    assert not solver.solve(lam=1, iterations=30).converged


def test_there_are_no_settings(compiled):
    with pytest.raises(DataError, match="It has none"):
        compiled(WAVELETS)(y=np.ones((8, 8))).solve(lam=1, settings={"gamma": 1})
