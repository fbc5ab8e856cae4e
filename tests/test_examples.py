"""Every shipped model, as written, against CVXPY and finite differences."""

import numpy as np
import pytest

from benchmarks.problems import NAMES
from tests.support import error_over_range, expected, rms, small, solver_for, tangent_and_difference

pytestmark = pytest.mark.parametrize("name", NAMES)


def test_minimiser_equals_cvxpy(name, backend):
    params, reference, objective = expected(name)
    result = solver_for(small(name), backend).solve(**params, tol=1e-5)
    assert result.converged
    assert error_over_range(small(name), result.x, reference) < 2e-5
    assert result.objective == pytest.approx(objective, rel=1e-3)


def test_tangent_equals_finite_differences(name, backend):
    problem = small(name)
    dx, difference = tangent_and_difference(
        lambda y: solver_for(problem, backend, y=y), problem.data["y"], problem.params
    )
    assert rms(difference) > 0
    assert rms(dx - difference) < 1e-5 * rms(difference)


def test_backends_agree(name):
    problem = small(name)
    plain, fused = (
        solver_for(problem, b).gsure(**problem.params, iterations=35, probes=3) for b in ("numpy", "numba")
    )
    for output in plain.outputs:
        np.testing.assert_allclose(fused[output], plain[output], atol=1e-8 * np.abs(plain[output]).max())
    assert (fused.risk, fused.dof, fused.objective) == pytest.approx(
        (plain.risk, plain.dof, plain.objective), rel=1e-6
    )


@pytest.mark.parametrize("factor", [1 / 30, 1, 30])
def test_converged_means_near_the_minimiser(name, factor):
    params, reference, _ = expected(name, factor)
    result = solver_for(small(name)).solve(**params)
    assert result.converged
    assert error_over_range(small(name), result.x, reference) < 1e-3


@pytest.mark.parametrize("scale", [1e-6, 65535])
def test_units_change_nothing_else(name, scale):
    problem = small(name)
    if (scaled := problem.scaled(scale)) is None:
        pytest.skip("the model has a constant in y's units")
    plain, other = (solver_for(p).solve(**p.params) for p in (problem, scaled))
    assert other.iterations == plain.iterations
    np.testing.assert_allclose(other.x / scale, plain.x, atol=1e-6 * np.abs(plain.x).max())


def test_single_precision_stays_single(name, backend):
    params, reference, _ = expected(name)
    result = solver_for(small(name), backend, dtype="float32").solve(**params)
    assert result.x.real.dtype == np.float32
    assert result.converged
    assert error_over_range(small(name), result.x, reference) < 1e-3
