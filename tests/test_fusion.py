"""Scheduling passes and tiling across them: the hazards against NumPy by hand, and the counts of passes."""

import tracemalloc
from itertools import groupby

import numpy as np
import pytest

from benchmarks.problems import make
from proxdsl.codegen.fusion import Pass, fuse
from proxdsl.codegen.ordering import delayed
from proxdsl.compiler import compile_model
from proxdsl.runtime import stores
from proxdsl.runtime.arguments import Options
from proxdsl.runtime.cpu import Tape, aligned_empty, bands, kernel
from proxdsl.runtime.cpu.scalars import real
from proxdsl.runtime.risks import restart
from proxdsl.runtime.run import Run
from proxdsl.runtime.sources import file_reader, locate
from tests.support import solver_for

MODEL = """
unknown x[H, W]
observe y[H, W] = x + noise(sigma)
minimize misfit(y) + norm21(grad(boundary="periodic") @ x)
scheme trial(g: simple, h: simple @ K) {{
  state a = start, b = 2 * start
  a' = {}
  b' = {}
  return a + 3 * b when stable a
}}
scheme trial
"""


SHARED_EDGES = "norm21(group(over=C) @ grad(over=(H, W)) @ x)"
INPAINTING = """
unknown x[{axes}]
data    m[{axes}] bool
observe y[{axes}] = x + noise(sigma) where m
minimize misfit(y) + 0.3 * {penalty}
"""


def laplacian(x):
    return (4 * x - sum(np.roll(x, shift, axis) for shift in (1, -1) for axis in (0, 1))) / 8


HAZARDS = {
    "swapped": ("b", "a", lambda a, b: (b, a)),
    "mixed in place": ("a - b / 2", "b + a / 4", lambda a, b: (a - b / 2, b + a / 4)),
    "read through a view of itself": ("a - K.T @ K @ a / 8", "b", lambda a, b: (a - laplacian(a), b)),
    "each read through a view by the other": (
        "K.T @ K @ b / 8",
        "a - K.T @ K @ a / 8",
        lambda a, b: (laplacian(b), a - laplacian(a)),
    ),
    "read after it is overwritten": (
        "a / 2 + b",
        "K.T @ K @ a' / 8 - a",
        lambda a, b: (a / 2 + b, laplacian(a / 2 + b) - a),
    ),
    "read after a sum of its successor": (
        "a / 2",
        "a + b * sum(a') / sum(a)",
        lambda a, b: (a / 2, a + b / 2),
    ),
}


@pytest.mark.parametrize("hazard", HAZARDS)
def test_every_update_reads_the_old_state(hazard, compiled):
    *updates, by_hand = HAZARDS[hazard]
    Solver = compiled(MODEL.format(*updates))
    for shape in [(1, 2), (7, 19), (203, 301)]:
        y = np.random.default_rng(0).uniform(1, 2, shape)
        a, b = y, 2 * y
        for _ in range(7):
            a, b = by_hand(a, b)
        x, dx = Solver(y=y, sigma=1).jvp(-y, iterations=7)
        np.testing.assert_allclose([x, -dx], [a + 3 * b] * 2, atol=1e-11)


@pytest.mark.parametrize(("name", "passes"), [("denoise", 2), ("tv_inpaint", 2), ("tgv", 2), ("lasso", 1)])
def test_the_tangent_shares_the_few_passes_of_the_iteration(name, passes):
    path = locate(name)
    for program in compile_model(path.name, file_reader(path.parent)).module.programs:
        if program.name.startswith("step"):
            schedule = fuse(program)
            assert sum(isinstance(step, Pass) and bool(step.shape) for step in schedule.steps) == passes
            assert not schedule.copies


@kernel.reaching(x=(1, -1, 3))
def blend(first, last, H, W, x, out):
    for i in range(first, last):
        for j in range(W):
            out[i * W + j] = real(0.5) * (x[(i + 3) % H * W + j] + x[(i + H - 1) % H * W + j])


@pytest.mark.parametrize("threads", ["1", "2", "5"])
@pytest.mark.parametrize("rows", [5, 61, 1500])
def test_tiled_stencils_give_what_whole_passes_give(rows, threads, monkeypatch):
    monkeypatch.setenv("PROXDSL_THREADS", threads)
    monkeypatch.setattr(bands, "_STRIDE_BYTES", 4096)
    x, other = (aligned_empty((rows, 40), float) for _ in range(2))
    x[...] = expected = np.random.default_rng(0).standard_normal(x.shape)
    tape = Tape()
    for arrays in ((x, other), (other, x)):
        tape.launch(blend, rows, 10**6, x.shape, arrays)
    tape.run(23)
    for _ in range(2 * 23):
        expected = 0.5 * (np.roll(expected, -3, 0) + np.roll(expected, 1, 0))
    np.testing.assert_array_equal(x, expected)
    assert rows < 1500 or tape._sweeps[0].most_rounds > 1


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("tgv", (150, 131)),
        ("multiscale_cs", (190, 45)),
        ("microscopy", (5, 70, 37)),
        ("photo_deblur", (141, 50)),
        ("mri", (151, 40)),
    ],
)
def test_backends_agree_on_images_large_enough_to_tile(name, size, monkeypatch):
    monkeypatch.setenv("PROXDSL_THREADS", "2")
    problem = make(name, size)
    plain, fused = (
        solver_for(problem, backend).jvp(problem.data["y"][::-1], **problem.params, iterations=12)
        for backend in ("numpy", "numba")
    )
    np.testing.assert_allclose(fused, plain, atol=1e-9 * np.abs(plain).max())


def wavelets(name, levels, over="H, W"):
    return f'detail() @ wavelet("{name}", levels={levels}, over=({over})) @ x'


TILED = {
    "db4": (
        "H, W",
        f"norm1({wavelets('db4', 3)})\nscheme fista",
        [(rows, 21) for rows in (384, 385, 390, 399, 1531)],
    ),
    "haar": ("Z, H, W", f"norm1({wavelets('haar', 2)})\nscheme fista", [(2, 203, 18), (3, 102, 7)]),
    "channels": ("H, W, C", SHARED_EDGES, [(203, 37, 3), (150, 60, 1)]),
    "bands without planes": (
        "Z, H, W",
        f"norm21(group(over=Z) @ {wavelets('haar', 2, 'Z, H')})",
        [(2, 203, 40)],
    ),
    "planes": (
        "Z, H, W",
        "tv(x, over=(Z, H, W))\nscheme chambolle_pock",
        [(131, 30, 5), (90, 1, 77), (70, 200, 3)],
    ),
    "periodic planes": (
        "Z, H, W",
        'norm21(grad(over=(Z, H, W), boundary="periodic") @ x)\nscheme chambolle_pock',
        [(120, 17, 19), (100, 300, 1)],
    ),
    "wavelet planes": (
        "Z, H, W",
        f"norm1({wavelets('db2', 2, 'Z, H, W')})\nscheme fista",
        [(260, 12, 20), (131, 9, 7)],
    ),
    "traces": ("T, C", "norm21(group(over=C) @ diff(over=T) @ x)", [(3001, 3), (5, 70)]),
}


@pytest.mark.parametrize("case", [*TILED, "planes in blocks", "periodic planes in blocks"])
def test_tiled_models_match_numpy_on_any_number_of_threads(case, compiled, monkeypatch):
    axes, penalty, shapes = TILED[case.removesuffix(" in blocks")]
    if case not in TILED:
        shapes = [(97, 45, 6), (25, 150, 11), (50, 30, 130)]
        monkeypatch.setattr(bands, "_LARGEST_ROW", 0)
        monkeypatch.setattr(bands, "_BLOCK_BYTES", 1 << 16)
    monkeypatch.setattr(bands, "_STRIDE_BYTES", 16384)
    monkeypatch.setattr(stores, "MOST_IDLE_BYTES", 0)  # so that each solver records anew
    text, rng = INPAINTING.format(axes=axes, penalty=penalty), np.random.default_rng(0)
    for shape in shapes:
        data = {"y": rng.standard_normal(shape), "m": rng.random(shape) < 0.6, "sigma": 1}
        results = []
        for backend, threads in [("numpy", "1"), ("numba", "1"), ("numba", "2"), ("numba", "5")]:
            monkeypatch.setenv("PROXDSL_THREADS", threads)
            result = compiled(text, backend=backend)(**data).gsure(iterations=12, probes=2, seed=0)
            results.append(np.append(result.x, result.dof))
        np.testing.assert_allclose(results[1], results[0], rtol=1e-10, atol=1e-11)
        np.testing.assert_array_equal(results[2:], [results[1]] * 2)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize(
    "penalty",
    [
        "tv(x)",
        'norm21(grad(boundary="periodic") @ x)',
        "norm1(diff(order=2, over=H) @ x) + norm1(diff(order=3, over=W) @ x)",
    ],
)
def test_short_rows_done_as_one_match_numpy(penalty, dtype, compiled, monkeypatch):
    monkeypatch.setattr(bands, "_STRIDE_BYTES", 4096)
    text = INPAINTING.format(axes="H, W", penalty=f"({penalty})\nscheme chambolle_pock")
    rng = np.random.default_rng(0)
    for shape in [(3, 4), (4, 9), (5, 16), (2500, 5), (900, 17), (700, 32), (301, 75)]:
        data = {"y": rng.standard_normal(shape), "m": rng.random(shape) < 0.9, "sigma": 1, "dtype": dtype}
        plain, fused = (
            compiled(text, backend=backend)(**data).solve(iterations=12).x for backend in ("numpy", "numba")
        )
        np.testing.assert_allclose(fused, plain, atol=300 * np.finfo(dtype).eps)


@pytest.mark.parametrize(
    ("name", "size"), [("sparse_group_lasso", 90), ("trend_filter", 700), ("lasso", 150)]
)
def test_threads_that_share_directions_match_numpy(name, size, monkeypatch):
    monkeypatch.setattr(stores, "MOST_IDLE_BYTES", 0)
    problem, results = make(name, size), []
    for backend, threads in [("numpy", "1"), ("numba", "1"), ("numba", "2"), ("numba", "5")]:
        monkeypatch.setenv("PROXDSL_THREADS", threads)
        result = solver_for(problem, backend).gsure(**problem.params, iterations=12, probes=67)
        results.append(np.append(result.x, result.dof))
    np.testing.assert_allclose(results[1], results[0], rtol=1e-8, atol=1e-9)
    np.testing.assert_array_equal(results[2:], [results[1]] * 2)


WEIGHTED_LINE = """
unknown x[N]
data    a[N]
data    b[N]
data    m[N] bool
observe y[N] = x + noise(sigma) where m
minimize misfit(y) + 0.3 * (norm1(grad() @ (a * x)) + {})
"""
CUT_ANYWHERE = {
    "joined rows": (
        "unknown x[Z, H, W]\nobserve y[Z, H, W] = x + noise(sigma)\n"
        "minimize misfit(y) + 0.3 * norm21(symgrad() @ grad(over=(Z, H, W)) @ x)",
        (20, 200, 13),
    ),
    "a line": (
        WEIGHTED_LINE.format('huber(wavelet("haar", levels=2, undecimated=true) @ (b * x), 0.4)'),
        5003,
    ),
    "a line that LLVM vectorises": (WEIGHTED_LINE.format("norm21(blocks(5) @ (b * x))"), 5003),
}


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("case", CUT_ANYWHERE)
def test_entries_round_alike_wherever_threads_cut_a_loop(case, dtype, compiled, monkeypatch):
    monkeypatch.setattr(stores, "MOST_IDLE_BYTES", 0)
    (text, shape), rng = CUT_ANYWHERE[case], np.random.default_rng(0)
    model, data, results = compiled(text, backend="numba"), {"y": rng.standard_normal(shape)}, []
    if is_line := isinstance(shape, int):
        data |= {"a": rng.random(shape) + 0.5, "b": rng.random(shape) + 0.5, "m": rng.random(shape) < 0.6}
    for threads in "1235":
        monkeypatch.setenv("PROXDSL_THREADS", threads)
        solver = model(**data, sigma=1, dtype=dtype)
        result = solver.gsure(iterations=20, probes=7, seed=0) if is_line else solver.solve(iterations=20)
        results.append(np.append(result.x, result.dof) if is_line else result.x)
    np.testing.assert_array_equal(results[1:], [results[0]] * 3)


def test_a_colour_result_takes_the_memory_of_states(compiled):
    text, rng = INPAINTING.format(axes="H, W, C", penalty=SHARED_EDGES), np.random.default_rng(0)
    y, delta = rng.standard_normal((2, 37, 50, 3))
    plain, fused = (compiled(text, backend=name)(y=y, m=y > -1, sigma=1) for name in ("numpy", "numba"))
    assert "finish" in fused.generated.fused
    for count in (7, 3):
        found = fused.jvp(delta, iterations=count)
        np.testing.assert_allclose(found, plain.jvp(delta, iterations=count), atol=1e-12)


def test_a_sum_over_channels_needs_no_whole_temporaries(compiled):
    Solver, y = compiled(INPAINTING.format(axes="H, W, C", penalty=SHARED_EDGES)), np.ones((900, 300, 3))
    for _ in range(2):  # the first loads the code
        run = Run(Solver(y=y, m=y, sigma=1).instance({}))
        run.measure()
        restart(run, {}, Options())
        tracemalloc.start()
        run.step()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < y.nbytes


def test_passes_wait_for_calls_that_do_not_need_them():
    path = locate("photo_deblur")
    (step,) = (
        p for p in compile_model(path.name, file_reader(path.parent)).module.programs if p.name == "step"
    )
    steps = delayed(fuse(step).steps)
    runs = [len(list(run)) for is_pass, run in groupby(steps, lambda s: isinstance(s, Pass)) if is_pass]
    assert runs == [1, 4]  # the misfit's pass between the blur and its adjoint, and then the penalty's


@kernel.reaching(x=(1, 0, 1))
def falling(first, last, H, W, x, slope, slope_rows):
    for i in range(first, last):
        for j in range(W):
            slope[slope_rows[i] + j] = x[i * W + j] - x[(i + 1) % H * W + j]


@kernel.reaching(slope=(1, -1, 0))
def bending(first, last, H, W, slope, out, total, slope_rows):
    for i in range(first, last):
        for j in range(W):
            out[i * W + j] = slope[slope_rows[i] + j] - slope[slope_rows[(i + H - 1) % H] + j]
            total[i] += out[i * W + j] * out[i * W + j]


def test_a_temporary_between_tiled_passes_keeps_few_rows(monkeypatch):
    monkeypatch.setenv("PROXDSL_THREADS", "2")
    x = np.random.default_rng(0).standard_normal((2000, 500))
    out, total = np.empty_like(x), np.empty(())
    for _ in range(2):  # the first loads the code
        tracemalloc.start()
        tape = Tape()
        slope = tape.rows(x.shape, x.dtype)
        tape.launch(falling, len(x), x.size, x.shape, (x, slope))
        tape.launch(bending, len(x), x.size, x.shape, (slope, out), (total,))
        tape.run()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    expected = 2 * x - np.roll(x, 1, 0) - np.roll(x, -1, 0)
    np.testing.assert_allclose(out, expected, atol=1e-14)
    assert total == pytest.approx((expected**2).sum(), rel=1e-12)
    assert peak < x.nbytes / 4


def test_a_masked_transform_and_its_adjoint_are_one_call():
    path = locate("mri")
    module = compile_model(path.name, file_reader(path.parent)).module
    (step,) = (program for program in module.programs if program.name == "step_tangent")
    called = [one.call.routine.name for one in fuse(step).steps if not isinstance(one, Pass)]
    assert called == ["fft_filtered"] * 2
