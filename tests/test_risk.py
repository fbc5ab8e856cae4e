"""The risk estimates against closed forms, dense linear algebra and the truth."""

import numpy as np
import pytest
from scipy import linalg, ndimage

import proxdsl
from benchmarks.problems import make
from proxdsl.runtime.calls.arrays import as_real
from tests.reference import operators as op
from tests.support import solver_for

SCHEMES = ["forward_backward", "fista", "gfb", "douglas_rachford", "admm", "chambolle_pock", "condat_vu"]
SHRINKAGE = """
unknown x[N]
data extra[{axis}]
param lam
observe y[N] = x + noise({noise})
minimize misfit(y) + lam / 2 * sum_squares(x)
"""
HARD_THRESHOLD = """
function count(v) {
  value   = sum(where(abs(v) > 0, 1, 0))
  prox(t) = where(abs(v) > sqrt(2 * t), v, 0)
}
unknown x[N]
data A[P, N]
param lam
observe y[P] = matrix(A) @ x + noise(sigma)
minimize misfit(y) + lam * count(x)
scheme forward_backward
"""


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_the_lasso_has_as_many_degrees_of_freedom_as_variables(scheme, backend):
    solver = solver_for(make("lasso", (20, 30)), backend, scheme)
    result = solver.gsure(lam=0.15, tol=1e-8)
    support = np.count_nonzero(np.abs(result.x) > 1e-5)
    assert 2 < support < 20
    assert result.dof == pytest.approx(support, abs=1e-3)
    assert result.stderr == 0


def test_tangents_stay_bounded_when_the_columns_are_correlated(rng):
    A = rng.standard_normal((60, 100)) + 3
    y = A[:, :10].sum(axis=1) + rng.standard_normal(60)
    result = proxdsl.load("lasso")(A=A, y=y, sigma=1).gsure(lam=3, probes="exact", iterations=1500)
    assert result.dof == pytest.approx(np.count_nonzero(result.x), rel=0.1)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_the_mean_over_noise_draws_is_the_true_projected_risk(scheme, backend, rng):
    """It holds for an iterate as well as for the minimiser, so a few iterations at fixed steps do."""
    problem, sigma = make("lasso", (12, 20)), 0.3
    A, x = problem.data["A"], problem.truth
    options = {"lam": 0.2, "iterations": 8}
    options["settings"] = solver_for(problem, backend, scheme).solve(**options).settings
    projector, risks, errors = linalg.pinv(A) @ A, [], []
    for y in A @ x + sigma * rng.standard_normal((120, 12)):
        result = solver_for(problem, backend, scheme, y=y, sigma=sigma).gsure(risk="projected", **options)
        risks.append(result.risk)
        errors.append(np.sum((projector @ (result.x - x)) ** 2))
    gaps = np.subtract(risks, errors)
    sampling_error = gaps.std(ddof=1) / np.sqrt(len(gaps))
    assert abs(gaps.mean()) < 3.5 * sampling_error < 0.5 * np.mean(errors)


def dense_operator(problem):
    """Φ on real arrays, with complex parts interleaved, and zero rows where y is not observed."""
    data, shape = problem.data, problem.truth.shape
    units = np.eye(problem.truth.size).reshape(-1, *shape)
    if problem.name == "lasso":
        return data["A"]
    if problem.name == "tv_inpaint":
        return np.diag(data["m"].ravel() * 1.0)
    if problem.name == "tv_deblur":
        return np.stack([ndimage.convolve(unit, data["psf"], mode="wrap").ravel() for unit in units], 1)
    coils = np.stack([part * unit * data["S"] for unit in units for part in (1, 1j)])
    spectra = np.fft.fftshift(np.fft.fft2(np.fft.ifftshift(coils, (2, 3)), norm="ortho"), (2, 3))
    return as_real(np.ascontiguousarray(data["m"] * spectra)).reshape(len(coils), -1).T


def dense_weight(problem, risk):
    instance = solver_for(problem, "numpy").instance({})
    layout = as_real(problem.data["y"]).shape
    size = int(np.prod(layout))
    return instance.metric(risk).apply(np.eye(size).reshape(size, *layout)).reshape(size, size)


@pytest.mark.parametrize(
    ("name", "size"),
    [("tv_inpaint", (5, 7)), ("tv_deblur", (9, 10)), ("lasso", (8, 12)), ("lasso", (12, 8)), ("mri", (8, 8))],
)
def test_the_projected_weight_is_the_pseudo_inverse(name, size):
    problem = make(name, size, **({"coils": 2} if name == "mri" else {}))
    operator = dense_operator(problem)
    expected = linalg.pinv(operator @ operator.T, rtol=1e-13)
    np.testing.assert_allclose(dense_weight(problem, "projected"), expected, atol=1e-6 * abs(expected).max())


@pytest.mark.parametrize("boundary", ["periodic", "reflect"])
def test_the_weight_of_a_colour_blur_is_that_of_each_channel(boundary, compiled, rng):
    text = f'''unknown x[H, W, C]
data psf[h, w]
observe y[H, W, C] = conv(psf, over=(H, W), boundary="{boundary}") @ x + noise(sigma)
minimize misfit(y) + tv(x, over=(H, W))'''
    psf, y = np.outer([1, 4, 1], [1, 3, 1]) / 30, rng.standard_normal((6, 7, 3))
    blur = op.conv((6, 7), psf, boundary).toarray()
    metric = compiled(text)(y=y, psf=psf, sigma=1).instance({}).metric("projected")
    expected = np.linalg.solve(blur @ blur.T, y.reshape(-1, 3)).reshape(y.shape)
    np.testing.assert_allclose(metric.apply(y), expected, atol=1e-9)


@pytest.mark.parametrize(("axes", "over"), [("a, b", ""), ("a", "over=T, ")])
def test_the_weight_of_a_blurred_table_that_is_smoothed_along_one_axis(axes, over, compiled, rng):
    text = f"""unknown x[T, C]
data psf[{axes}]
observe y[T, C] = conv(psf, {over}boundary="periodic") @ x + noise(sigma)
minimize misfit(y) + tv(x, over=T)"""
    psf, y = np.array([[1, 0.5, 0], [6, 1, 0.3], [0, 0.2, 1]]), rng.standard_normal((6, 6))
    psf = psf[:, 0] if over else psf
    blur = op.conv(y.shape, psf.reshape(3, -1), "periodic").toarray()
    metric = compiled(text)(y=y, psf=psf, sigma=1).instance({}).metric("projected")
    np.testing.assert_allclose(metric.apply(y).ravel(), np.linalg.solve(blur @ blur.T, y.ravel()), atol=1e-9)


def test_the_default_weight_floors_a_blur_at_one_percent():
    problem = make("tv_deblur", (9, 10))
    operator = dense_operator(problem)
    values, vectors = linalg.eigh(operator @ operator.T)
    assert values[0] < 0.01 * values[-1]
    expected = vectors / np.maximum(values, 0.01 * values[-1]) @ vectors.T
    np.testing.assert_allclose(dense_weight(problem, "auto"), expected, atol=1e-8)


@pytest.mark.parametrize("stated", ["sigma", "variance=extra^2"])
def test_varying_noise_weights_the_misfit_and_the_risk(stated, compiled, rng):
    sigma, y, lam = rng.uniform(0.5, 2, 40), 3 * rng.standard_normal(40), 0.7
    given = {"sigma": sigma} if stated == "sigma" else {}
    Solver = compiled(SHRINKAGE.format(axis="N", noise=stated), backend="numpy")
    result = Solver(y=y, extra=sigma, **given).gsure(lam=lam, tol=1e-8)
    weights = sigma**-2 / np.mean(sigma**-2)
    kept = weights / (weights + lam)
    assert result.risk == pytest.approx(np.sum(((1 - kept) * y) ** 2 + (2 * kept - 1) * sigma**2), rel=1e-5)


def test_a_noise_sample_gives_the_covariance(compiled, rng):
    """The smoother removes high frequencies, so the risk depends on the noise's colour."""
    text = SHRINKAGE.format(axis="M", noise="like=extra").replace("sum_squares(x)", "sum_squares(diff() @ x)")
    white = rng.standard_normal(200_001)
    sample, y = white[1:] + white[:-1], rng.standard_normal(200)
    result = compiled(text, backend="numpy")(y=y, extra=sample).gsure(lam=2, tol=1e-7)
    steps, covariance = np.diff(np.eye(200), axis=0), linalg.toeplitz(np.r_[2, 1, np.zeros(198)])
    smoother = linalg.inv(np.eye(200) + 2 * steps.T @ steps)
    assert result.dof == pytest.approx(np.trace(smoother @ covariance) / 2, rel=0.02)
    assert result.dof > 1.3 * np.trace(smoother)


def test_a_tall_problem_has_an_exact_trace_and_cross_validates_by_formula(compiled, rng):
    A = rng.standard_normal((900, 6)) * np.geomspace(0.01, 10, 6)
    y, lam = A @ rng.standard_normal(6) + 2 * rng.standard_normal(900), 3.0
    text = "unknown x[N]\ndata A[P, N]\nparam lam\nobserve y[P] = matrix(A) @ x + noise(sigma)\n"
    Solver = compiled(text + "minimize misfit(y) + lam / 2 * sum_squares(x)", backend="numpy")
    result = Solver(y=y, A=A).gsure(lam=lam, tol=1e-7)
    hat = A @ linalg.solve(A.T @ A + lam * np.eye(6), A.T)
    squares, dof = np.sum((y - hat @ y) ** 2), np.trace(hat)
    assert (result.risk_kind, result.stderr) == ("gcv", 0)
    assert result.dof == pytest.approx(dof, rel=1e-4)
    assert result.risk == pytest.approx(squares / (1 - dof / 900) ** 2, rel=1e-6)
    assert result.noise.sigma == pytest.approx(np.sqrt(squares / (900 - dof)), rel=1e-6)


def test_five_entries_held_out_are_leave_one_out(compiled, rng):
    y = rng.standard_normal(5)
    text = "unknown x[N]\nparam lam\nobserve y[N] = x + noise(sigma)\n"
    Solver = compiled(text + "minimize misfit(y) + lam / 2 * sum_squares(diff() @ x)", backend="numpy")
    steps = np.diff(np.eye(5), axis=0)
    smoother = linalg.inv(np.eye(5) + steps.T @ steps)
    expected = np.sum(((y - smoother @ y) / (1 - smoother.diagonal())) ** 2)
    assert Solver(y=y).gsure(lam=1, risk="holdout", tol=1e-7).risk == pytest.approx(expected, rel=1e-4)


def test_the_standard_error_is_the_scatter_between_seeds():
    solver = solver_for(make("denoise", 40))
    results = [solver.gsure(lam=14, probes=1, seed=seed) for seed in range(40)]
    assert np.std([r.risk for r in results]) == pytest.approx(np.mean([r.stderr for r in results]), rel=0.35)
    assert solver.gsure(lam=14, probes=1, seed=3).risk == results[3].risk


def test_a_prox_with_a_jump_has_no_stein_risk(compiled):
    problem = make("lasso", (30, 10))
    solver = compiled(HARD_THRESHOLD, backend="numpy")(**problem.data, sigma=problem.sigma)
    with pytest.raises(proxdsl.ProxError, match=r'not continuous.*risk="holdout"'):
        solver.gsure(lam=0.01)
    with pytest.raises(proxdsl.ProxError, match="not continuous"):
        solver.tune()
    assert solver.gsure(lam=0.01, risk="holdout").risk > 0
