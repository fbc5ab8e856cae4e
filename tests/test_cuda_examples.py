"""Every shipped model on the cupy backend, against the numpy backend with the same probes."""

import numpy as np
import pytest
from scipy import sparse

import proxdsl
from benchmarks.problems import NAMES
from tests.cuda_support import kernels_of
from tests.support import small, solver_for

pytest_plugins = ["tests.gpus"]
pytestmark = pytest.mark.parametrize("name", NAMES)


def both(cupy, name, dtype):
    """The numpy and the cupy solver."""
    problem = small(name)
    for kernel in kernels_of(proxdsl.load(name, "cupy")):  # the stand-in compiles all that wait in one go
        kernel.specialised(cupy, np.dtype(dtype), np.int32)
    changes = {"dtype": dtype}
    if name == "ct":  # its operator takes host arrays only
        A = problem.data["A"]
        changes["A"] = sparse.csr_array(A @ np.eye(A.shape[1]))
        changes |= dict(zip("HWVD", (*problem.truth.shape, *problem.data["y"].shape), strict=True))
    return [solver_for(problem, backend, **changes) for backend in ("numpy", "cupy")]


def assert_close(found, wanted, tolerance):
    assert type(found) is np.ndarray
    assert found.dtype == wanted.dtype
    np.testing.assert_allclose(found, wanted, rtol=0, atol=tolerance * np.abs(wanted).max())


@pytest.mark.parametrize(("dtype", "tolerance"), [("float64", 1e-8), ("float32", 2e-3)])
def test_iterates_tangents_and_risks_agree(cupy, name, dtype, tolerance):
    solvers, options = both(cupy, name, dtype), {**small(name).params, "iterations": 14}
    delta = np.random.default_rng(0).standard_normal(small(name).data["y"].shape)
    (x, dx), (found_x, found_dx) = (solver.jvp(delta, **options) for solver in solvers)
    assert_close(found_x, x, tolerance)
    assert_close(found_dx, dx, tolerance)
    plain, fused = (solver.gsure(**options, probes=3, seed=5) for solver in solvers)
    for output in plain.outputs:
        assert_close(fused[output], plain[output], tolerance)
    assert (fused.risk, fused.dof, fused.objective) == pytest.approx(
        (plain.risk, plain.dof, plain.objective), rel=10 * tolerance
    )


def test_solve_stops_at_the_same_iterate(cupy, name):
    plain, fused = (solver.solve(**small(name).params, tol=1e-2) for solver in both(cupy, name, "float64"))
    assert fused.converged
    assert fused.iterations == plain.iterations
    assert_close(fused.x, plain.x, 1e-7)


def test_sweeps_agree(cupy, name):
    solvers, params = both(cupy, name, "float64"), small(name).params
    first, value = next(iter(params.items()))
    options = params | {first: [value, 2 * value], "iterations": 5, "probes": 2}
    truth = solvers[0].solve(**params, iterations=20).outputs
    plain, fused = (solver.sweep(**options, truth=truth) for solver in solvers)
    np.testing.assert_allclose([fused.risk, fused.true_risk], [plain.risk, plain.true_risk], rtol=1e-7)


@pytest.mark.filterwarnings("ignore::proxdsl.errors.ProxWarning")  # so few iterations leave the risk flat
def test_tuning_agrees(cupy, name):
    _, *others = small(name).params.items()
    solvers = both(cupy, name, "float64")
    plain, fused = (solver.tune(**dict(others), iterations=4, probes=1) for solver in solvers)
    assert fused.params == pytest.approx(plain.params, rel=1e-4)
    assert fused.risk == pytest.approx(plain.risk, rel=1e-4)
