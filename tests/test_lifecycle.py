"""Solvers among caches, threads and processes, and generated modules as they age."""

import errno
import gc
import multiprocessing
import os
import pickle
import runpy
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from proxdsl import ModelError, load
from proxdsl.compiler import compile_model
from proxdsl.runtime import cache
from proxdsl.runtime.formats import FORMAT
from tests.support import small, solver_for

SHRINK = "unknown x[N]\nparam lam\nobserve y[N] = x + noise(sigma)\nminimize misfit(y) + lam * norm1(x)\n"
SOLVE = """
import sys, proxdsl
x = proxdsl.load(sys.argv[1])(y=[3, -1]).solve(lam=0.5).x
assert abs(x - [2.5, -0.5]).max() < 3e-3, x
print(*sorted({"lark", "sympy", "numba"} & set(sys.modules)))
"""
IMAGE = np.random.default_rng(0).normal(size=(64, 64))


def started(code, *arguments, **environment):
    return subprocess.Popen(
        [sys.executable, "-c", code, *arguments],
        env=os.environ | {name: str(value) for name, value in environment.items()},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def printed(process):
    """The words that it prints, given that it succeeds in silence."""
    try:
        output, errors = process.communicate(timeout=300)
    finally:
        process.kill()
    assert (process.returncode, errors) == (0, "")
    return output.split()


@pytest.fixture
def model(tmp_path):
    path = tmp_path / "shrink.prox"
    path.write_text(SHRINK)
    return path


def test_cache_survives_a_race_and_damage(model, tmp_path):
    folder = tmp_path / "cache"
    for racer in [started(SOLVE, model, PROXDSL_CACHE=folder) for _ in range(2)]:
        printed(racer)
    assert printed(started(SOLVE, model, PROXDSL_CACHE=folder)) == []

    for entry in (path for path in folder.rglob("*") if path.is_file()):
        entry.write_bytes(entry.read_bytes()[:-9])
    assert "sympy" in printed(started(SOLVE, model, PROXDSL_CACHE=folder))
    assert printed(started(SOLVE, model, PROXDSL_CACHE=folder)) == []


def test_cache_that_cannot_be_written(model):
    printed(started(SOLVE, model, PROXDSL_CACHE=model / "below a file"))


def test_full_disk_keeps_the_old_entry_and_leaves_no_draft(tmp_path, monkeypatch):
    monkeypatch.setenv("PROXDSL_CACHE", str(tmp_path))
    cache.write("entry", b"old")

    def fill_up(path, data):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    cache.write("entry", b"new")
    assert cache.read("entry") == b"old"
    assert os.listdir(tmp_path) == ["entry"]


def test_edited_and_deleted_imports_are_noticed(model):
    model.write_text('import "penalty.prox"\n' + SHRINK.replace("norm1", "penalty"))
    library = model.with_name("penalty.prox")
    for weight in (1, 2, 1):
        library.write_text(f"function penalty(v) {{\nvalue = {weight} * norm1(v)\n}}\n")
        x = load(model, "numpy")(y=[3, -3]).solve(lam=1).x
        np.testing.assert_allclose(x, [3 - weight, weight - 3], atol=6e-3)
    library.unlink()
    with pytest.raises(ModelError, match=r"penalty\.prox"):
        load(model, "numpy")


def written_module(folder, backend):
    path = folder / "shrink.py"
    path.write_text(compile_model("shrink.prox", lambda _: SHRINK, backend).text, encoding="utf-8")
    return path


def test_generated_module_imports_no_compiler(tmp_path, backend):
    written_module(tmp_path, backend)
    code = "import sys, shrink; shrink.Solver(y=[3, -1], sigma=1).gsure(lam=0.5); print(*sys.modules)"
    assert not {"lark", "sympy"} & set(printed(started(code, PYTHONPATH=tmp_path)))


@pytest.mark.parametrize("other", [FORMAT - 1, FORMAT + 1])
def test_module_of_another_format_compiles_its_source_again(tmp_path, backend, other):
    path = written_module(tmp_path, backend)
    text = path.read_text(encoding="utf-8").replace(f"FORMAT = {FORMAT}", f"FORMAT = {other}")
    path.write_text(text.replace("\nSolver =", "\nMODEL = PROGRAMS = None\nSolver ="), encoding="utf-8")
    x = runpy.run_path(str(path))["Solver"](y=[3, -1]).solve(lam=0.5).x
    np.testing.assert_allclose(x, [2.5, -0.5], atol=3e-3)


def test_pickles_need_no_model_file(model, tmp_path):
    Solver = load(model)
    solver = Solver(y=[3, -1], sigma=1)
    things = Solver, solver, solver.gsure(lam=0.5), solver.sweep(lam=[0.5])
    (tmp_path / "things").write_bytes(pickle.dumps(things))
    model.unlink()
    code = """
import pathlib, pickle, sys
Solver, solver, result, sweep = pickle.loads(pathlib.Path(sys.argv[1]).read_bytes())
for r in (Solver(y=[3, -1]).solve(lam=0.5), solver.solve(lam=0.5), result, sweep.best):
    print(*r.x.round(2))
"""
    assert printed(started(code, tmp_path / "things")) == ["2.5", "-0.5"] * 4


def test_errors_pickle():
    with pytest.raises(ModelError) as caught:
        load("denoise", scheme="adm")
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


@pytest.mark.parametrize("name", ["tv_deblur", "trend_filter", "lasso", "block_cs"])
def test_threads_share_one_solver(backend, name):
    problem = small(name)
    solver = solver_for(problem, backend)

    def work(k):
        params = (
            problem.params
            | {"lam": problem.params["lam"] * (1 + k)}
            | ({"B": 1 + k % 2} if "B" in problem.params else {})
        )
        method = solver.solve if k % 3 else solver.gsure
        return method(**params, iterations=25, probes=1).x

    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(work, range(8)))
    np.testing.assert_array_equal(together, [work(k) for k in range(8)])


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="this system has no fork")
def test_fork_and_threads_with_threaded_kernels():
    code = """
import multiprocessing, warnings, numpy as np, proxdsl
from concurrent.futures import ThreadPoolExecutor
warnings.filterwarnings("ignore", ".*fork", DeprecationWarning)
solver = proxdsl.load("denoise")(y=np.random.default_rng(0).normal(size=(400, 400)))
def work(lam):
    return solver.solve(lam=lam, iterations=10).x
weights = [0.5, 1, 2, 4]
serial = [work(lam) for lam in weights]
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(np.array_equal(pool.map(work, weights), serial))
with ThreadPoolExecutor(4) as threads:
    print(np.array_equal(list(threads.map(work, weights)), serial))
"""
    assert printed(started(code, PROXDSL_THREADS=2)) == ["True", "True"]


def peak_bytes(call):
    gc.collect()
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_a_jvp_takes_little_memory_beside_its_state():
    rng = np.random.default_rng(0)
    y, m = rng.random((1300, 1250), np.float32), rng.random((1300, 1250)) < 0.5

    def run():
        load("tv_inpaint")(y=y, m=m).jvp(y, lam=1, iterations=3)

    run()  # compiles
    state, copies = 2 * 3 * y.nbytes, 2 * y.nbytes
    assert state < peak_bytes(run) - copies < state + 2 * y.nbytes


@pytest.mark.parametrize(("backend", "many"), [("numpy", 1000), ("numba", 10_000)])
def test_memory_does_not_grow_with_the_iterations(backend, many):
    def run(iterations):
        load("denoise", backend)(y=IMAGE, sigma=1).gsure(lam=1, probes=1, iterations=iterations)

    run(100)  # compiles
    assert peak_bytes(lambda: run(many)) < peak_bytes(lambda: run(100)) + IMAGE.nbytes
