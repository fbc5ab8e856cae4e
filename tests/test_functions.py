"""Every built-in function against CVXPY: its value, and its prox behind offsets, masks and tight operators."""

import cvxpy as cp
import numpy as np
import pytest

from proxdsl import DataError
from proxdsl.runtime.definitions import findings
from tests.models import FUNCTIONS, function_source, solver_class, term
from tests.reference import operators as op
from tests.support import rms, tangent_and_difference

S = (4, 3)
rng = np.random.default_rng(0)
Y, B, M = 1.5 * rng.standard_normal(S), 0.2 * rng.standard_normal(S), rng.random(S) < 0.7
HEAD = "unknown x[H, W]{kind}\ndata b[H, W], m[H, W] bool\nparam lam\nobserve y[H, W] = x + noise(sigma)\n"
# The value, then any constraints, with the arguments of tests.models.
REFERENCE = {
    "sum_squares": lambda v: [cp.sum_squares(v)],
    "huber": lambda v: [cp.sum(cp.huber(cp.abs(v), 0.4)) / 2],
    "kl": lambda v: [cp.sum(cp.kl_div(0.7, v))],
    "norm1": lambda v: [cp.norm1(v)],
    "norm2": lambda v: [cp.norm(v)],
    "norm21": lambda v: [cp.norm1(v)],
    "tv": lambda v: [cp.sum(cp.norm(cp.vstack([D @ v for D in op.grad(S)]), axis=0))],
    "nuclear": lambda v: [cp.normNuc(cp.reshape(v, (4, v.size // 4), order="C"))],
    "nonneg": lambda v: [0, v >= 0],
    "box": lambda v: [0, v >= -0.3, v <= 0.6],
    "l2_ball": lambda v: [0, cp.norm(v) <= 1.5],
    "simplex": lambda v: [0, v >= 0, cp.sum(v) == 1],
}
ARGUMENTS = {
    "x": lambda x: x,
    "b - 2 * x": lambda x: B.ravel() - 2 * x,
    "dct() @ x - b": lambda x: op.dct(S) @ x - B.ravel(),
    "3 * decimate(2, over=W) @ (x + b)": lambda x: 3 * op.decimate(S, 2, (1,)) @ (x + B.ravel()),
    "mask(m) @ (x - b)": lambda x: op.diag(1.0 * M) @ (x - B.ravel()),
    "mask(m) @ x + abs(b) / 9": lambda x: op.diag(1.0 * M) @ x + np.abs(B.ravel()) / 9,
}
MEANINGLESS = [("kl", "mask(m) @ (x - b)"), ("tv", "3 * decimate(2, over=W) @ (x + b)")]


def solver_of(name, argument="x", backend="numpy", kind="", y=Y):
    text = HEAD.format(kind=kind) + f"minimize misfit(y) + lam * {term(name, argument)}"
    return solver_class(text, backend)(y=y, b=B, m=M, sigma=1)


def check(name, argument, backend="numpy", y=Y):
    kind = " complex" * np.iscomplexobj(y)
    x = cp.Variable(y.size, complex=bool(kind))
    value, *constraints = REFERENCE[name](ARGUMENTS[argument](x))
    problem = cp.Problem(cp.Minimize(cp.sum_squares(x - y.ravel()) / 2 + 0.6 * value), constraints)
    problem.solve(cp.CLARABEL)
    result = solver_of(name, argument, backend, kind, y).solve(lam=0.6, tol=1e-6)
    np.testing.assert_allclose(result.x.ravel(), x.value, atol=5e-4)
    assert result.objective == pytest.approx(problem.value, rel=1e-4)
    dx, difference = tangent_and_difference(
        lambda y: solver_of(name, argument, backend, kind, y), y, {"lam": 0.6}
    )
    assert rms(dx - difference) < 1e-6


def test_every_function_has_a_reference():
    assert REFERENCE.keys() == set(FUNCTIONS)


@pytest.mark.parametrize(
    ("name", "argument"), [(n, a) for n in FUNCTIONS for a in ARGUMENTS if (n, a) not in MEANINGLESS]
)
def test_prox(name, argument):
    check(name, argument)


@pytest.mark.parametrize("name", ["sum_squares", "huber", "norm1", "norm2", "tv", "nuclear", "l2_ball"])
def test_complex_entries_count_by_their_modulus(name):
    check(name, "x", y=Y + 1j * Y[::-1] / 2)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_zero_weight_and_zero_measurements(name, backend):
    np.testing.assert_allclose(solver_of(name, backend=backend).solve(lam=0, tol=1e-7).x, Y, atol=1e-5)
    assert np.isfinite(solver_of(name, backend=backend, y=0 * Y).jvp(Y, lam=0.6, iterations=30)).all()
    found, plain = (solver_of(name, backend=b).jvp(B, lam=0.6, iterations=9) for b in (backend, "numpy"))
    np.testing.assert_allclose(found, plain, atol=1e-10)


@pytest.mark.parametrize("name", [name for name in FUNCTIONS if FUNCTIONS[name].prox])
def test_pasted_as_a_users_function_it_passes_the_checks(name):
    text = HEAD.format(kind="") + f"minimize misfit(y) + lam * {term(name, 'x')}\n{function_source(name)}"
    found = findings(solver_class(text).generated)
    assert len(found) >= 2
    assert [finding for finding in found if not finding.passed] == []


def test_zero_counts(backend):
    text = "unknown x[N]\nobserve y[N] = x + noise(sigma)\nminimize kl(x, y) + norm1(x)"
    solver = solver_class(text, backend)
    x, dx = solver(y=[0, 0, 3], sigma=1).jvp(np.ones(3), tol=1e-6)
    np.testing.assert_allclose([*x, dx[2]], [0, 0, 1.5, 0.5], atol=1e-4)
    assert np.isfinite(dx).all()
    assert np.isfinite(solver(y=[0, 0, 0], sigma=1).jvp(np.ones(3), iterations=40)).all()
    with pytest.raises(DataError, match="counts >= 0"):
        solver(y=[0, -1, 3], sigma=1)


def test_a_zero_group_and_its_modulus_have_a_zero_tangent(backend):
    text = """unknown x[N] complex
        data g[N] int
        observe y[N] = x + noise(sigma)
        signal size = abs(x)
        minimize misfit(y) + norm21(group(labels=g) @ x)"""
    y = np.array([0, 3j, 0, 4, 0.1])
    size, slope = solver_class(text, backend)(y=y, g=[7, -2, 7, -2, 0], sigma=1).jvp(y + 0j, tol=1e-7)
    np.testing.assert_allclose([size, slope], [[0, 2.4, 0, 3.2, 0], [0, 3, 0, 4, 0]], atol=1e-6)


COLOUR = "unknown x[H, W, C]\nparam lam\nobserve y[H, W, C] = x + noise(sigma)\n"


@pytest.mark.parametrize("grouped", ["", "group(over=C) @"])
def test_a_zero_weight_passes_tangents_through_flat_patches(grouped, compiled, backend):
    text = (
        f"{COLOUR}minimize misfit(y) + lam * norm21({grouped} grad(over=(H, W)) @ x)\nscheme chambolle_pock"
    )
    y, delta = np.zeros((6, 9, 3)), rng.standard_normal((6, 9, 3))
    y[:3, :4] = 1
    x, dx = compiled(text, backend=backend)(y=y).jvp(delta, lam=0, iterations=200)
    np.testing.assert_allclose([x, dx], [y, delta], atol=1e-12)


def test_a_far_point_is_projected_on_a_groups_ball_without_cancellation(compiled, backend):
    scheme = """
scheme projection(f: smooth, g: simple) {
  state x = start
  x' = g.conj.prox(start, 1)
  return x when stable x
}
scheme projection
"""
    text = f"{COLOUR}minimize misfit(y) + lam * norm21(group(over=C) @ x){scheme}"
    y = 1e6 * rng.standard_normal((6, 9, 3), np.float32)
    found = compiled(text, backend=backend)(y=y).solve(lam=1, iterations=1).x
    np.testing.assert_allclose(found, y / np.linalg.norm(y, axis=-1, keepdims=True), atol=1e-5)
