"""Memory and recordings that pass from one solver to the next."""

import gc
import weakref

import numpy as np
import pytest
import scipy.sparse
from scipy.sparse.linalg import aslinearoperator

from proxdsl import load
from proxdsl.runtime import operators, stores, workspace
from tests.support import small


@pytest.fixture(autouse=True)
def idle(monkeypatch):
    gc.collect()
    monkeypatch.setattr(stores, "_idle", [])
    return stores._idle


def shuffled(data):
    """Other values in arrays of the same shapes."""
    rng = np.random.default_rng(1)
    return {name: rng.permutation(array.ravel()).reshape(array.shape) for name, array in data.items()}


@pytest.mark.parametrize("name", ["tv_inpaint", "tv_deblur", "lasso", "sparse_group_lasso"])
def test_an_earlier_solver_leaves_no_trace(name, idle):
    problem, Solver = small(name), load(name)

    def result(data):
        return Solver(**data, sigma=problem.sigma).gsure(**problem.params, iterations=25, probes=2)

    first = result(problem.data)
    x = first.x.copy()
    idle.clear()
    result(shuffled(problem.data))
    np.testing.assert_array_equal(first.x, x)
    left = set(idle)
    again = result(problem.data)
    assert left and set(idle) == left
    np.testing.assert_array_equal(again.x, x)
    assert again.risk == first.risk


@pytest.mark.parametrize("shape", [(30, 12), (12, 20), (12, 40)])
def test_recordings_serve_dense_and_sparse_matrices_in_turn(shape):
    rng = np.random.default_rng(0)
    for form in (np.asarray, np.asarray, scipy.sparse.csr_array, np.asarray, aslinearoperator, np.asarray):
        data = {"A": form(rng.normal(size=shape)), "y": rng.normal(size=shape[0])}
        found, expected = (
            load("lasso", backend=backend)(**data, sigma=1).gsure(lam=1, iterations=9, probes=4)
            for backend in ("numba", "numpy")
        )
        np.testing.assert_allclose(found.x, expected.x, atol=1e-10)
        assert found.dof == pytest.approx(expected.dof)


def test_a_result_keeps_its_noise(compiled):
    Solver = compiled(
        "unknown x[N]\ndata v[N]\nobserve y[N] = x + noise(variance=v)\nminimize misfit(y) + norm1(x)\n"
    )
    result = Solver(y=[3, -1, 2], v=[1, 2, 3]).gsure()
    Solver(y=[3, -1, 2], v=[6, 5, 4]).gsure()
    np.testing.assert_array_equal(result.noise.variance, [1, 2, 3])


def test_idle_memory_is_bounded(idle, monkeypatch):
    monkeypatch.setattr(stores, "MOST_IDLE_BYTES", 200_000)
    for side in range(30, 40):
        load("denoise")(y=np.eye(side)).solve(lam=1, iterations=1)
    assert 0 < sum(store.size for store in idle) <= 200_000


@pytest.mark.parametrize("boundary", ["periodic", "reflect"])
def test_recordings_serve_kernels_that_take_other_paths(compiled, idle, boundary):
    Solver = compiled(
        f'unknown x[H, W]\ndata psf[h, w]\nobserve y[H, W] = conv(psf, boundary="{boundary}") @ x + noise(sigma)\n'
        "minimize misfit(y) + norm1(x)\nscheme fista\n"
    )
    rng = np.random.default_rng(0)
    y, dense = rng.normal(size=(32, 40)), rng.random((13, 13))
    kernels = [dense, dense.T, dense + dense[::-1, ::-1], np.eye(13), np.eye(13)[::-1]]
    kernels += [np.outer(*dense[:2]), np.outer(*dense[2:4]), dense]
    in_turn = [Solver(y=y, psf=psf).solve(iterations=5).x for psf in kernels]
    for psf, x in zip(kernels, in_turn, strict=True):
        idle.clear()
        np.testing.assert_array_equal(x, Solver(y=y, psf=psf).solve(iterations=5).x)


def test_idle_stores_keep_no_operator():
    problem = small("lasso")
    solver = load("lasso")(**problem.data)
    solver.solve(**problem.params)
    matrix = weakref.ref(solver._inputs.data["A"])
    del solver
    assert matrix() is None


@pytest.mark.parametrize("name", ["tv_inpaint", "tv_deblur"])
def test_large_results_take_the_memory_of_their_run(name, monkeypatch):
    problem = small(name)
    y, options = problem.data["y"], {**problem.params, "iterations": 12}
    expected = load(name)(**problem.data).jvp(y, **options)
    monkeypatch.setattr(operators, "_LARGEST_RECYCLED", 0)
    monkeypatch.setattr(workspace, "_WORTH_GIVING_UP", y.nbytes)
    solver, delta = load(name)(**problem.data), y.copy()
    first = solver.jvp(delta, **options)
    assert not solver._idle[0].space._store.recordings
    solver.jvp(-delta, lam=10, iterations=3)
    np.testing.assert_array_equal(first, expected)
    np.testing.assert_array_equal(solver.jvp(delta, **options), expected)
    np.testing.assert_array_equal(solver.solve(**options).x, solver.solve(**options).x)
    np.testing.assert_array_equal(delta, y)
