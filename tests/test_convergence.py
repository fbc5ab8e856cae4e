"""`converged` can be trusted on problems where a small step is no sign of being near."""

from itertools import islice

import cvxpy as cp
import numpy as np
import pytest

import proxdsl
from benchmarks.problems import gaussian_psf, make
from proxdsl.runtime.arguments import Options
from proxdsl.runtime.backends import Backend
from proxdsl.runtime.convergence import Tail, checkpoints
from proxdsl.runtime.risks import risk_estimator
from tests.support import rms, solver_for


@pytest.fixture(scope="module")
def series():
    """A trend, a season and gaps, far from zero: like weekly readings of a gas."""
    rng, week = np.random.default_rng(5), np.arange(900)
    y = 315 + 0.02 * week + 3 * np.sin(week / 8.3) + 0.3 * rng.standard_normal(week.size)
    y[rng.random(week.size) < 0.02] = y[300:318] = np.nan
    return y


@pytest.fixture(scope="module")
def table():
    """Uncentred, correlated columns in different units."""
    rng = np.random.default_rng(2)
    A = (rng.standard_normal((200, 8)) + rng.standard_normal((200, 1)) + 6) * np.logspace(-0.5, 1.7, 8)
    return A, A @ (rng.standard_normal(8) / A.std(0)) + rng.standard_normal(200)


def trend(y, lam):
    x, seen = cp.Variable(y.size), np.isfinite(y)
    problem = cp.Problem(cp.Minimize(cp.sum_squares(x[seen] - y[seen]) / 2 + lam * cp.norm1(cp.diff(x, 2))))
    problem.solve(cp.CLARABEL)
    return x.value, problem.value


@pytest.mark.parametrize("lam", [2, 2000])
def test_trend_filter_converges_unattended(series, lam):
    reference, objective = trend(series, lam)
    result = proxdsl.load("trend_filter")(y=series).solve(lam=lam)
    assert result.converged
    assert rms((result.x - reference)[np.isfinite(series)]) < 1e-3 * np.ptp(reference)
    assert result.objective == pytest.approx(objective, rel=1e-3)


def test_a_slow_scheme_is_not_called_converged(series):
    reference, _ = trend(series, 1e5)
    with pytest.warns(proxdsl.ProxWarning, match="converge"):
        result = proxdsl.load("trend_filter", scheme="chambolle_pock")(y=series).solve(
            lam=1e5, max_iterations=3000
        )
    assert rms(result.x - reference) > 1e-3 * np.ptp(reference)
    assert not result.converged


@pytest.mark.filterwarnings("ignore::proxdsl.ProxWarning")
@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize(
    "scheme", ["forward_backward", "fista", "douglas_rachford", "admm", "chambolle_pock"]
)
def test_an_ill_conditioned_lasso_is_right_or_says_so(table, scheme, dtype):
    A, y = table
    x = cp.Variable(A.shape[1])
    cp.Problem(cp.Minimize(cp.sum_squares(A @ x - y) / 2 + 3 * cp.norm1(x))).solve(cp.CLARABEL)
    result = proxdsl.load("lasso", scheme=scheme)(y=y, A=A, dtype=dtype).solve(lam=3)
    if result.converged:
        assert rms(result.x - x.value) < 1e-3 * np.ptp(x.value)
    else:
        assert scheme == "forward_backward" or dtype == "float32"


@pytest.mark.parametrize("seed", [2, 136, 1604, 1916, 1940, 2422])
def test_a_slow_mode_behind_a_slow_one_is_waited_for(seed):
    rng = np.random.default_rng(seed)
    A = rng.normal(size=(40, 80)) / 40**0.5
    y = A @ (rng.normal(size=80) * (rng.random(80) < 0.2)) + 0.1 * rng.normal(size=40)
    x = cp.Variable(80)
    cp.Problem(cp.Minimize(50 * cp.sum_squares(A @ x - y) + cp.norm1(x))).solve(cp.CLARABEL)
    assert rms(proxdsl.load("lasso")(y=y, A=A).solve(lam=0.01).x - x.value) < 1e-3 * np.ptp(x.value)


def test_single_precision_converges_on_a_pedestal():
    problem = make("tv_deblur", 96)
    Solver, params = proxdsl.load("tv_deblur"), {"lam": problem.params["lam"] / 3}
    expected = Solver(**problem.data).solve(**params, tol=1e-5).x
    raised = Solver(**problem.data | {"y": problem.data["y"] + 6e4}, dtype="float32").solve(**params)
    assert raised.converged
    assert rms(raised.x - 6e4 - expected) < 1e-3 * np.ptp(expected)


def test_a_constraint_holds_exactly_under_admm(compiled, table):
    A, y = table
    model = "unknown x[N]\ndata A[P, N]\nobserve y[P] = matrix(A) @ x + noise(sigma)\n"
    result = compiled(model + "minimize misfit(y) + 3 * norm1(x) + nonneg(x)", scheme="admm")(
        y=y, A=A
    ).solve()
    assert result.x.min() == 0


@pytest.mark.parametrize("rate", [0.3, 1, 2])
def test_the_distance_of_a_power_law_is_extrapolated(rate):
    tail, counts = Tail(Backend()), list(islice(checkpoints(), 14))
    for count in counts:
        tail.update(np.full(5, 7 + count**-rate), count, 1e-3)
    assert tail.distance() == pytest.approx(counts[-1] ** -rate, rel=0.03)


@pytest.mark.parametrize(("lam", "dtype"), [(1e6, "float64"), (1e300, "float64"), (1e30, "float32")])
def test_an_enormous_weight_gives_the_mean(lam, dtype):
    y = np.random.default_rng(0).normal(size=(12, 10)) + 5
    result = proxdsl.load("denoise")(y=y, dtype=dtype).solve(lam=lam)
    assert result.converged
    np.testing.assert_allclose(result.x, y.mean(), rtol=1e-3)


def test_a_singular_system_keeps_its_one_measurement():
    result = proxdsl.load("trend_filter")(y=[np.nan, 2, np.nan]).solve(lam=1)
    assert result.x[1] == pytest.approx(2, rel=1e-3)


@pytest.mark.parametrize(
    "constraints", ["box(x, -2, -1) + nonneg(x)", "box(x, 0, 1) + box(diff() @ x, 1, 2)"]
)
def test_contradictory_constraints_are_given_up_on(compiled, constraints):
    solver = compiled(f"unknown x[N]\nobserve y[N] = x + noise(sigma)\nminimize misfit(y) + {constraints}")
    with pytest.warns(proxdsl.ProxWarning, match="constraints"):
        result = solver(y=np.linspace(-1, 1, 30)).solve(max_iterations=10**6)
    assert not result.converged
    assert result.iterations < 10**5


@pytest.mark.parametrize(
    ("name", "size", "options"),
    [
        ("tv_inpaint", 100, {}),
        ("tv_inpaint", 256, {}),
        (
            "tv_deblur",
            96,
            {"seed": 8, "photo": "rocket", "sigma": 2, "psf": gaussian_psf((1.5, 1.5), (13, 13))},
        ),
    ],
)
@pytest.mark.parametrize("before", [1, 0.5])
def test_a_slow_drift_in_a_few_pixels_is_waited_for(name, size, options, before):
    problem = make(name, size, dtype=np.float32, **options)
    solver, lam = solver_for(problem), problem.params["lam"]
    limit = solver.solve(lam=lam, iterations=4000).x
    estimator = risk_estimator(solver.instance({}), Options(probes=1))
    estimator.resolution = np.inf
    if before != 1:
        estimator.estimate({"lam": before * lam})
    assert rms(estimator.at({"lam": lam}).x - limit) < 0.8e-3 * np.ptp(limit)
