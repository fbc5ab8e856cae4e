"""Scheduling passes and tiling across them: the hazards against NumPy by hand, and the counts of passes."""

import numpy as np
import pytest

from benchmarks.problems import make
from proxdsl.codegen.fusion import Pass, fuse
from proxdsl.compiler import compile_model
from proxdsl.runtime.cpu import Tape, aligned_empty, bands, kernel
from proxdsl.runtime.cpu.scalars import real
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


@kernel.reaching(rows=3)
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
    ("name", "size"), [("tgv", (150, 131)), ("multiscale_cs", (190, 45)), ("microscopy", (5, 70, 37))]
)
def test_backends_agree_on_images_large_enough_to_tile(name, size, monkeypatch):
    monkeypatch.setenv("PROXDSL_THREADS", "2")
    problem = make(name, size)
    plain, fused = (
        solver_for(problem, backend).jvp(problem.data["y"][::-1], **problem.params, iterations=12)
        for backend in ("numpy", "numba")
    )
    np.testing.assert_allclose(fused, plain, atol=1e-9 * np.abs(plain).max())
