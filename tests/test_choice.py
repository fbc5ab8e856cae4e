"""With no scheme line, the scheme follows from the operators' structure."""

import numpy as np
import pytest
import scipy.sparse

import proxdsl
from proxdsl.runtime.calls.system import LARGEST_DENSE
from tests.support import rms


@pytest.mark.parametrize(
    ("name", "scheme"),
    [
        ("matrix_completion", "douglas_rachford"),
        ("wavelet_deconv", "douglas_rachford"),
        ("lasso", "admm"),
        ("trend_filter", "admm"),
        ("sparse_group_lasso", "admm"),
        ("tv_deblur", "admm"),
        ("photo_deblur", "admm"),
        ("denoise", "chambolle_pock"),
        ("ct", "chambolle_pock"),
    ],
)
def test_scheme_suits_the_structure(name, scheme):
    assert proxdsl.load(name, "numpy", "auto").generated.model["scheme"] == scheme


def test_a_term_with_only_a_gradient_beside_a_split_takes_condat_vu(compiled):
    model = """
        function soft(v) {
          value = sum(sqrt(1 + v^2))
          lipschitz = 1
        }
        unknown x[H, W]
        observe y[H, W] = x + noise(sigma)
        minimize soft(x - y) + tv(x)
    """
    assert compiled(model, backend="numpy").generated.model["scheme"] == "condat_vu"


def test_a_regression_on_years_converges(compiled):
    years = np.arange(2000.0, 2030)
    y = 0.3 * years + np.sin(years)
    model = "unknown a, b\ndata t[N]\nobserve y[N] = t * a + b + noise(sigma)\nminimize misfit(y)"
    result = compiled(model, backend="numpy")(y=y, t=years).solve()
    assert result.converged
    np.testing.assert_allclose([result["a"], result["b"]], np.polyfit(years, y, 1), rtol=1e-3)


def test_a_regression_too_large_to_factorise_takes_another_scheme():
    y = np.random.default_rng(0).normal(size=LARGEST_DENSE + 1)
    result = proxdsl.load("lasso", "numpy", "auto")(y=y, A=scipy.sparse.eye_array(len(y))).solve(lam=0.5)
    assert set(result.settings) == {"gamma"}
    np.testing.assert_allclose(result.x, y - np.clip(y, -0.5, 0.5), atol=1e-2)


@pytest.mark.parametrize(("largest", "setting"), [(1, "gamma"), (1e3, "rho")])
def test_a_sparse_matrix_is_factorised_only_if_its_columns_are_uneven(largest, setting):
    diagonal, y = np.geomspace(1, largest, 1000), np.random.default_rng(0).normal(size=1000)
    solver = proxdsl.load("lasso", "numpy", "auto")(y=y, A=scipy.sparse.diags_array(diagonal))
    result = solver.solve(lam=0.5)
    assert setting in result.settings
    expected = (y - np.clip(y, -0.5 / diagonal, 0.5 / diagonal)) / diagonal
    assert rms(result.x - expected) < 1e-3 * np.ptp(expected)


def test_a_sparse_matrix_beside_an_intercept_is_factorised(compiled):
    """The intercept's column is far longer than the others, so gradient steps would crawl."""
    model = """
        unknown b[P], c
        data X[N, P]
        observe y[N] = matrix(X) @ b + c + noise(sigma)
        minimize misfit(y) + 0.002 * norm1(b)
    """
    y, X = 50 + np.random.default_rng(0).normal(size=1000), 1e-3 * scipy.sparse.eye_array(1000)
    result = compiled(model, backend="numpy")(y=y, X=X).solve()
    assert result.converged and "rho" in result.settings
    assert result["c"] == pytest.approx(50, abs=0.15)


def test_a_wide_regression_with_an_intercept_equals_scikit_learn(compiled, backend):
    from sklearn.linear_model import Lasso

    rng = np.random.default_rng(0)
    X = (rng.standard_normal((40, 300)) + 2) * 10 ** rng.uniform(-0.5, 0.5, 300)
    y = X[:, :4].sum(1) + 20 + rng.standard_normal(40)
    model = """
        unknown b[P], c
        data X[N, P]
        observe y[N] = matrix(X) @ b + c + noise(sigma)
        minimize misfit(y) + 20 * norm1(b)
    """
    result = compiled(model, backend=backend)(y=y, X=X, sigma=1).gsure(tol=1e-6)
    expected = Lasso(20 / 40, tol=1e-12, max_iter=10**5).fit(X, y)
    np.testing.assert_allclose([*result["b"], result["c"]], [*expected.coef_, expected.intercept_], atol=1e-4)
    assert result.dof == pytest.approx(np.count_nonzero(expected.coef_) + 1, abs=0.01)
