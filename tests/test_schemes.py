"""Every scheme, built in or pasted by a user, and `import`."""

import itertools
import re

import cvxpy as cp
import numpy as np
import pytest

import proxdsl
from benchmarks.problems import NAMES
from proxdsl import ModelError
from proxdsl.model.library import prelude
from proxdsl.runtime.convergence import checkpoints
from tests.models import solver_class
from tests.reference import operators as op
from tests.support import error_over_range, expected, rms, small, solver_for, tangent_and_difference

TEXTBOOK = """
scheme gfb(f: smooth, g[i]: simple) {
  setting gamma = 1.8 / f.lipschitz
  require 0 < gamma and gamma < 2 / f.lipschitz
  Q = sum[i](1)
  state x = start, z[i] = start
  u     = 2*x - gamma * f.grad(x)
  z[i]' = z[i] - x + g[i].prox(u - z[i], Q * gamma)
  x'    = sum[i](z[i]') / Q
  return x when stable z[i]
}

scheme chambolle_pock(g: simple, h[i]: simple @ K[i]) {
  L2 = opnorm(sum[i](K[i].T @ K[i]))
  setting tau = 1 / sqrt(L2), sigma = 0.99 / (tau * L2)
  require tau > 0 and sigma > 0 and tau * sigma * L2 < 1
  state x = start, w = start, p[i] = zeros(K[i] @ start)
  p[i]' = h[i].conj.prox(p[i] + sigma * K[i] @ w, sigma)
  x'    = g.prox(x - tau * sum[i](K[i].T @ p[i]'), tau)
  w'    = 2*x' - x
  return x when stable x, p[i]
}
"""
BUILT_IN = list(prelude().schemes)
SCHEMES = {name: f"scheme {name}\n" for name in BUILT_IN}
SCHEMES |= {f"textbook {name}": f"{TEXTBOOK}scheme {name}\n" for name in ("gfb", "chambolle_pock")}
# Plain gradient steps, on columns that are far from centred.
SLOW = [("sparse_group_lasso", "gfb"), ("sparse_group_lasso", "condat_vu")]
HEAD = "unknown x[N]\nparam lam\nobserve y[N] = x + noise(sigma)\n"
SHRINK = HEAD + "minimize 1/2 * sum_squares(x - y) + lam * norm1(x)\n"
Y = 2 * np.random.default_rng(0).standard_normal(7)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_soft_thresholding(scheme, backend):
    solver = solver_class(SHRINK + SCHEMES[scheme], backend)
    result = solver(y=[3, -1], sigma=1).solve(lam=0.5)
    assert result.converged
    np.testing.assert_allclose(result.x, [2.5, -0.5], atol=3e-3)
    assert solver(y=Y, sigma=1).gsure(lam=1, probes="exact").dof == pytest.approx(
        np.sum(np.abs(Y) > 1), abs=0.02
    )
    assert solver(y=0 * Y, sigma=1).solve(lam=1).converged
    dx, difference = tangent_and_difference(lambda y: solver(y=y, sigma=1), Y, {"lam": 1}, iterations=7)
    assert rms(dx - difference) < 1e-6 * rms(difference)


@pytest.mark.parametrize(
    "scheme", [s for s in SCHEMES if s not in ("closed_form", "forward_backward", "fista")]
)
def test_several_terms_equal_cvxpy(scheme):
    solver = solver_class(
        HEAD
        + "minimize misfit(y) + lam * norm1(dct() @ x) + box(x, -1, 2) + norm2(x - 1)\n"
        + SCHEMES[scheme]
    )
    x = cp.Variable(7)
    cost = cp.sum_squares(x - Y) / 2 + 0.4 * cp.norm1(op.dct((7,)) @ x) + cp.norm(x - 1)
    cp.Problem(cp.Minimize(cost), [x >= -1, x <= 2]).solve(cp.CLARABEL)
    np.testing.assert_allclose(solver(y=Y, sigma=1).solve(lam=0.4, tol=1e-6).x, x.value, atol=2e-4)
    dx, difference = tangent_and_difference(lambda y: solver(y=y, sigma=1), Y, {"lam": 0.4})
    assert rms(dx - difference) < 1e-5 * rms(difference)


def test_the_textbook_iteration_is_followed_to_the_letter():
    text = HEAD + "minimize misfit(y) + lam * tv(x)\nscheme chambolle_pock(tau=0.35, sigma=0.35)\n" + TEXTBOOK
    solver, (D,) = solver_class(text)(y=Y, sigma=1), op.grad((7,))
    x = w = solver.solve(lam=0.8, iterations=0).x
    p = np.zeros(7)
    for _ in range(25):
        p = np.clip(p + 0.35 * D @ w, -0.8, 0.8)
        x, old = (x - 0.35 * D.T @ p + 0.35 * Y) / 1.35, x
        w = 2 * x - old
    result = solver.solve(lam=0.8, iterations=25)
    np.testing.assert_allclose(result.x, x, atol=1e-12)
    assert result.settings == {"tau": 0.35, "sigma": 0.35}


def test_a_setting_that_breaks_the_condition_is_refused():
    with pytest.raises(proxdsl.ProxError, match="needs 0 < gamma"):
        solver_class(SHRINK + TEXTBOOK + "scheme gfb(gamma=2.5)")(y=Y, sigma=1).solve(lam=1)


@pytest.mark.parametrize("scheme", BUILT_IN)
@pytest.mark.parametrize("name", NAMES)
def test_every_example_runs_or_is_told_what_can(name, scheme):
    problem = small(name)
    try:
        solver = solver_for(problem, "numba" if (name, scheme) in SLOW else "numpy", scheme)
    except ModelError as error:
        assert re.match(rf"the scheme {scheme} cannot take the term \w+\(", error.cause)
        assert error.place.file.endswith(f"{name}.prox")
        assert re.match(rf"These schemes can take the model: (?!.*\b{scheme}\b)\w+", error.fix)
        return
    params, reference, _ = expected(name)
    results = (solver.solve(**params, iterations=count).x for count in (50, 500, 5000, 200_000))
    assert any(error_over_range(problem, x, reference) < 0.01 for x in results)


def test_imports_bring_definitions_from_beside_the_file(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/schemes.prox").write_text('import "twice.prox"\n' + TEXTBOOK.replace("gfb", "mine"))
    twice = tmp_path / "lib/twice.prox"
    twice.write_text("function twice(v) {\n value = 2 * norm1(v)\n}")
    model = tmp_path / "model.prox"
    model.write_text(
        f'import "lib/schemes.prox"\nimport "lib/twice.prox"\n{SHRINK.replace("norm1", "twice")}scheme mine'
    )

    def solved():
        return proxdsl.load(model, "numpy")(y=[3, -1], sigma=1).solve(lam=0.25, tol=1e-7).x

    np.testing.assert_allclose(solved(), [2.5, -0.5], atol=1e-5)
    twice.write_text("function twice(v) {\n value = norm1(v)\n}")
    np.testing.assert_allclose(solved(), [2.75, -0.75], atol=1e-5)


MOVING = """
unknown x[H, W]
observe y[H, W] = x + noise(sigma)
minimize misfit(y)
scheme trial(g: simple) {
  setting distance = 1
  state x = start
  x' = x + start
  adapt distance = norm(moved(x))
  return x when stable x
}
scheme trial
"""


@pytest.mark.parametrize(("shape", "error"), [((257, 254), 1e-9), ((4, 1 << 16), 1e-9), ((260, 256), 0.03)])
@pytest.mark.parametrize("smooth", [False, True])
def test_movement_is_estimated_only_in_large_images(shape, error, smooth, compiled, backend):
    y = np.ones(shape) if smooth else np.random.default_rng(0).standard_normal(shape)
    first, second = itertools.islice(checkpoints(), 2)
    result = compiled(MOVING, backend=backend)(y=y, sigma=1).solve(iterations=second + 1)
    wanted = (second - first) * np.linalg.norm(y)
    assert result.settings["distance"] == pytest.approx(wanted, rel=error)


def test_a_movement_shows_in_whichever_row_it_lies(compiled):
    first, second = itertools.islice(checkpoints(), 2)
    for row in (*range(100, 107), 259):
        y = np.zeros((260, 256))
        y[row, 40] = 1
        result = compiled(MOVING)(y=y, sigma=1).solve(iterations=second + 1)
        assert 0.6 < result.settings["distance"] / (second - first) < 1.3


def test_other_sums_of_a_movement_stay_exact(compiled):
    y = np.random.default_rng(0).standard_normal((260, 256))
    first, second = itertools.islice(checkpoints(), 2)
    solver = compiled(MOVING.replace("norm(moved(x))", "dot(moved(x), start)"))(y=y, sigma=1)
    distance = solver.solve(iterations=second + 1).settings["distance"]
    assert distance == pytest.approx((second - first) * np.sum(y**2), rel=1e-9)
