"""The cupy backend beyond the examples: geometry, graphs, host reads, users' arrays and errors."""

import gc
import math
import sys

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.linalg import aslinearoperator

import proxdsl
from benchmarks import gpu as benchmark
from benchmarks.problems import make
from proxdsl.errors import BackendError, DataError
from proxdsl.runtime import calls, sums
from proxdsl.runtime.backends import CupyBackend
from proxdsl.runtime.calls.system import LARGEST_DENSE
from proxdsl.runtime.cuda import folds, geometry, tape
from proxdsl.runtime.run import Run
from tests.cuda_support import AWKWARD_MODEL
from tests.standin import gpu
from tests.support import small, solver_for

pytest_plugins = ["tests.gpus"]


def random(*shape):
    return np.random.default_rng(shape).standard_normal(shape)


def assert_agree(build, **options):
    """`build` makes a solver for a backend."""
    plain, fused = (
        build(backend).gsure(**{"iterations": 12, "probes": 2} | options) for backend in ("numpy", "cupy")
    )
    np.testing.assert_allclose(fused.x, plain.x, rtol=0, atol=1e-8 * np.abs(plain.x).max())
    assert (fused.risk, fused.objective) == pytest.approx((plain.risk, plain.objective), rel=1e-7)


@pytest.mark.parametrize("has_totals", [False, True])
@pytest.mark.parametrize(
    "shape",
    [
        (),
        (1,),
        (2**33,),
        (2**31, 1),
        (10**8, 3),
        (4096, 4096),
        (256, 256, 256),
        (10**7, 1, 1),
        (8, 8, 9, 300, 2),
    ],
)
def test_launches_keep_within_cuda_s_limits(shape, has_totals):
    grid, block = geometry.geometry(shape, (), has_totals)
    limits = (2**31 - 1, 65535, 65535, 1024, 1024, 64)
    assert all(1 <= size <= limit for size, limit in zip(grid + block, limits, strict=True))
    assert min(math.prod(shape), 64) <= math.prod(block) <= 1024
    assert math.prod(grid + block) >= min(math.prod(shape), 2**16)


def test_one_thread_takes_a_sum_unless_the_card_would_idle():
    def threads(shape, summed):
        return tuple(a * b for a, b in zip(*geometry.geometry(shape, summed, False), strict=True))

    assert threads((4, 4, 512, 512), (0, 1)) == (512, 512, 1)
    assert threads((512, 512, 3), (2,)) == (1, 512, 512)
    assert threads((1000, 512, 512), (0,)) == (512, 512, 1)
    assert threads((4096,), (0,)) == (4096, 1, 1)


@pytest.mark.parametrize("length", [1, 7, 255, 4096, 4097, 131072])
def test_shares_add_up_in_double_precision(cupy, length):
    shares, total = 1e4 * random(2, length), cupy.empty(2, np.float32)
    shares[:, 0] += 1 - shares.sum(1)
    for fold in folds.folds(cupy, cupy.asarray(shares), total):
        fold()
    np.testing.assert_allclose(total.get(), 1, rtol=1e-6)


@pytest.mark.parametrize("shape", [(), (7,), (45, 59, 3), (301, 503)])
def test_a_formula_is_summed_and_stored_in_one_pass(cupy, shape):
    backend, rank = CupyBackend(), len(shape)
    stack = random(3, *shape)
    layers, (before, value) = cupy.asarray(stack), (cupy.asarray(layer) for layer in stack[:2])
    wanted = stack.reshape(3, -1) @ stack[1].ravel()
    np.testing.assert_allclose(backend.dots(layers, value, rank), wanted, rtol=1e-10)
    change = 3 * (stack[1] - stack[0])
    found = backend.totals(sums.movement, (3.0, before, value), rank, [before])
    np.testing.assert_allclose(found, [(change**2).sum(), (change**4).sum()], rtol=1e-12)
    np.testing.assert_array_equal(before.get(), stack[1])


def test_a_formula_reads_views_as_they_appear(cupy):
    a = random(40, 60).astype(np.float32)
    device = cupy.asarray(a)
    found = CupyBackend().dots(device[::2, ::3].T, cupy.broadcast_to(device[0, :20], (20, 20)), 2)
    assert found == pytest.approx((a[::2, ::3].T * a[0, :20]).sum(dtype=float), rel=1e-6)


@pytest.mark.parametrize("name", ["denoise", "block_cs", "sparse_group_lasso"])
def test_a_small_grid_with_threads_sharing_sums_is_right(cupy, monkeypatch, name):
    monkeypatch.setattr(tape, "geometry", lambda shape, *_: [(2, 3, 2)[: len(shape)] or (1,)] * 2)
    assert_agree(lambda backend: solver_for(small(name), backend), **small(name).params)


def test_64_bit_indices_are_right(cupy, monkeypatch):
    monkeypatch.setattr(tape, "NARROW_ENTRIES", 0)
    assert_agree(lambda backend: solver_for(small("tv_deblur"), backend), **small("tv_deblur").params)


@pytest.mark.parametrize("shape", [(1, 1), (1, 700), (300, 1), (2, 3), (37, 530)])
def test_any_size_is_right(cupy, shape):
    assert_agree(lambda backend: proxdsl.load("denoise", backend)(y=random(*shape), sigma=1), lam=0.5)


def test_a_wavelet_wraps_many_times_round_a_tiny_image(cupy):
    problem = make("multiscale_cs", (2, 3))
    assert_agree(lambda backend: solver_for(problem, backend), **problem.params)


def test_awkward_names_and_every_function_are_right(cupy, compiled):
    data = {"größe": random(5, 6), "double": 2 + random(1, 5, 6)[0], "sigma": 1}
    data |= {"whole": 0.1, "_x": -1, "fabs": 0.5, "cudaStreamDefault": 0.7}
    assert_agree(lambda backend: compiled(AWKWARD_MODEL, backend=backend)(**data), λ=0.1, lamda=0.2)


@pytest.mark.parametrize(
    "penalty",
    [
        "simplex(x) + lam * sum_squares(x)",
        "lam * norm2(x)",
        "l2_ball(x, lam)",
        "lam * norm21(group(over=B) @ x)",
    ],
)
def test_five_axes_and_whole_array_proxes_are_right(cupy, compiled, penalty):
    model = f"""
        unknown x[A, B, C, E, F]
        param lam
        observe y[A, B, C, E, F] = x + noise(sigma)
        minimize misfit(y) + {penalty}
    """
    assert_agree(lambda backend: compiled(model, backend=backend)(y=random(2, 3, 4, 5, 2), sigma=1), lam=0.5)


@pytest.mark.parametrize("risk", ["projected", "predicted", "holdout"])
@pytest.mark.parametrize("name", ["lasso", "tv_deblur"])
def test_every_risk_agrees(cupy, name, risk):
    assert_agree(lambda backend: solver_for(small(name), backend), **small(name).params, risk=risk)


@pytest.mark.parametrize("name", ["denoise", "tv_deblur"])
def test_tuning_to_convergence_agrees(cupy, name):
    plain, fused = (
        solver_for(small(name), backend).tune(probes=2, tol=1e-2) for backend in ("numpy", "cupy")
    )
    assert fused.params == pytest.approx(plain.params, rel=1e-4)


@pytest.mark.parametrize(("size", "bandwidth"), [(30, None), (30, 1), (3100, 1), (LARGEST_DENSE + 1, None)])
def test_linear_systems_are_solved(cupy, size, bandwidth):
    def apply(x):
        image = 4 * x
        image[..., 1:] -= x[..., :-1]
        image[..., :-1] -= x[..., 1:]
        return image

    x = random(2, size)
    system = calls.System(apply, size, bandwidth, cupy.zeros(()))
    np.testing.assert_allclose(system.solve(cupy.asarray(apply(x))).get(), x, atol=1e-10)


def test_a_wide_matrix_is_factorised_by_its_rows(cupy):
    data = {"A": random(20, 260), "y": random(20), "sigma": 1}
    assert_agree(lambda backend: proxdsl.load("lasso", backend, "admm")(**data), lam=1)


def test_results_are_of_the_kind_that_y_was(cupy):
    problem = small("tv_deblur")
    y = problem.data["y"]
    solvers = solver_for(problem, "cupy"), solver_for(problem, "cupy", y=cupy.asarray(np.asfortranarray(y)))
    host, device = (solver.solve(**problem.params, iterations=5).x for solver in solvers)
    assert (type(host), type(device)) == (np.ndarray, cupy.ndarray)
    np.testing.assert_array_equal(device.get(), host)
    pair = solvers[1].jvp(cupy.asarray(y), **problem.params, iterations=5)
    assert [type(array) for array in pair] == [cupy.ndarray] * 2


def test_matrices_and_operators_may_live_on_the_device(cupy):
    from cupyx.scipy.sparse import csr_matrix

    problem = small("lasso")
    dense = cupy.asarray(problem.data["A"])

    class Operator:
        shape = dense.shape
        matvec, rmatvec = dense.__matmul__, dense.T.__matmul__

    wanted = solver_for(problem, "numpy").solve(**problem.params, tol=1e-6).x
    for A in (dense, csr_matrix(sparse.csr_matrix(problem.data["A"])), Operator()):
        found = solver_for(problem, "cupy", A=A).solve(**problem.params, tol=1e-6).x
        np.testing.assert_allclose(found, wanted, atol=1e-4 * np.abs(wanted).max())


def test_an_operator_for_host_arrays_is_refused(cupy):
    with pytest.raises(DataError, match=r"'A'.*must take CuPy arrays"):
        solver_for(small("lasso"), "cupy", A=aslinearoperator(small("lasso").data["A"]))


def started(name):
    problem = small(name)
    run = Run(solver_for(problem, "cupy").instance(problem.params), directions=2)
    run.measure()
    run.hold(None)
    run.weigh(problem.params)
    run.start()
    run.step(2)
    return run


@pytest.mark.parametrize("name", ["denoise", "tv_deblur", "mri", "block_cs", "photo_deblur"])
def test_an_iteration_is_one_graph_that_keeps_what_it_needs(standin, name):
    run = started(name)
    gc.collect()
    gpu.host_reads = gpu.graph_launches = gpu.direct_launches = 0
    run.step(7)
    assert (gpu.host_reads, gpu.graph_launches, gpu.direct_launches) == (0, 7, 0)


@pytest.mark.parametrize("name", ["lasso", "matrix_completion", "sparse_group_lasso", "trend_filter"])
def test_products_run_between_graphs_without_a_host_read(standin, name):
    run = started(name)
    gpu.host_reads = 0
    run.step(7)
    assert gpu.host_reads == 0


def test_a_kernel_refuses_an_array_that_it_would_misread(standin):
    with pytest.raises(ValueError, match="C-contiguous"):
        tape.Tape(standin).launch(folds.FOLD, (6,), [], [standin.zeros((2, 3)).T])


def refusal(match, action=lambda: solver_for(small("denoise"), "cupy")):
    with pytest.raises(BackendError, match=match) as caught:
        action()
    assert "\n" not in str(caught.value)


def test_without_cupy_a_model_compiles_and_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "cupy", None)
    assert proxdsl.load("denoise", "cupy").generated.options["backend"] == "cupy"
    refusal(r"Install proxdsl\[cuda12\]")


def test_without_a_gpu_it_says_so(standin, monkeypatch):
    def fail(*_):
        raise standin.cuda.runtime.CUDARuntimeError("cudaErrorNoDevice: no CUDA-capable device is detected")

    monkeypatch.setattr(standin, "arange", fail)
    refusal("no usable GPU.*cudaErrorNoDevice")


def test_running_out_of_memory_says_how_much_is_needed(standin, monkeypatch):
    solver = proxdsl.load("denoise", "cupy")(y=random(300, 400), sigma=1)
    gc.collect()
    monkeypatch.setattr(gpu, "capacity", gpu.used + 10**5)
    refusal(r"needs at least 0\.\d+ GiB of GPU memory", lambda: solver.solve(lam=1))


def test_the_stand_in_enforces_the_rules_of_capture(standin):
    matrix = standin.ones((2, 2))
    with standin.cuda.Stream() as stream:
        stream.begin_capture()
        for misuse in (lambda: matrix @ matrix, matrix.get, lambda: standin.asarray([1.0])):
            with pytest.raises(RuntimeError, match="Capture"):
                misuse()
        matrix += matrix * 2
        graph = stream.end_capture()
    with pytest.raises(RuntimeError, match="freed"):
        graph.launch()


def test_the_stand_in_refuses_what_cupy_refuses(cupy):
    device, host = cupy.ones(3), np.ones(3)
    for misuse in (
        lambda: np.asarray(device),
        lambda: device + host,
        lambda: host * device,
        lambda: cupy.isfinite(host),
        lambda: device.max(initial=0),
        lambda: device.__setitem__(..., host),
    ):
        with pytest.raises((TypeError, ValueError)):
            misuse()


def test_the_benchmark_runs(cupy, capsys):
    benchmark.main(["--images", "12", "--volumes", "5", "--iterations", "4", "--copied", "99", "--no-jax"])
    rows = [line.split(" | ") for line in capsys.readouterr().out.splitlines()[-4:]]
    assert [row[1] for row in rows] == ["12×12"] * 3 + ["5×5×5"]
    assert ["%" in row[-1] for row in rows] == [True, True, False, True]
