"""Times one iteration with one tangent on a GPU: `python -m benchmarks.gpu`.

Beside the cupy backend stand JAX on the same card, and the numpy backend's code run on CuPy arrays.
"""

import argparse
import os
import re
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np

import proxdsl
from benchmarks.problems import Problem, make
from proxdsl.runtime.backends import BACKENDS, CupyBackend
from proxdsl.runtime.cuda.tape import Tape

Iterate = Callable[[int], Any]  # runs that many iterations, and waits for the result

SCHEMES = {"denoise": "chambolle_pock", "tv_inpaint": "chambolle_pock", "tv_deblur": "admm"}  # as JAX's
VOLUME = """
unknown x[Z, H, W]
param   lam
observe y[Z, H, W] = x + noise(sigma)
minimize misfit(y) + lam * norm21(grad(over=(Z, H, W)) @ x)
"""
REPEATS = 3


class ArrayCode(CupyBackend):
    fuses = False


class MeteredTape(Tape):
    """Counts the bytes that its kernels must move: each array once if it is read, and once if it is written."""

    moved, has_calls = 0, False
    repeated: "MeteredTape"  # the last that ran more than once: the iteration

    def launch(self, kernel: Any, shape: Any, integers: Any, arrays: Any, totals: Any = ()) -> None:
        super().launch(kernel, shape, integers, arrays, totals)
        for name, array in zip(re.findall(r"__restrict__ (\w+)", kernel.source), arrays, strict=False):
            uses, stores = (
                len(re.findall(rf"{before}{name}\[", kernel.source)) for before in (r"\b", r"\n +")
            )
            self.moved += array.nbytes * ((uses > stores) + (stores > 0))

    def call(self, *args: Any, **keywords: Any) -> None:
        super().call(*args, **keywords)
        self.has_calls = True

    def run(self, count: int = 1) -> None:
        super().run(count)
        if count > 1:
            MeteredTape.repeated = self


class Metered(CupyBackend):
    def tape(self, temporaries: Any = None) -> Tape:
        return MeteredTape(self.xp, temporaries)


def seconds_each(iterate: Iterate, iterations: int) -> float:
    """The difference between a long run and a short one, so that set-up, compilation and transfers cancel."""

    def best(count: int) -> float:
        iterate(count)
        times = []
        for _ in range(REPEATS):
            start = time.perf_counter()
            iterate(count)
            times.append(time.perf_counter() - start)
        return min(times)

    short = max(iterations // 10, 2)
    return (best(short + iterations) - best(short)) / iterations


def copy_bandwidth(cupy: Any, entries: int, iterations: int) -> float:
    """Bytes read and written each second."""
    source, target = cupy.ones(entries, np.float32), cupy.empty(entries, np.float32)

    def copy(count: int) -> None:
        for _ in range(count):
            cupy.copyto(target, source)
        cupy.cuda.get_current_stream().synchronize()

    return 2 * source.nbytes / seconds_each(copy, iterations)


def time_ours(problem: Problem, delta: np.ndarray, backend: str, iterations: int) -> float:
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(BACKENDS, numpy=ArrayCode, cupy=Metered):
        volume = Path(folder, "volume.prox")
        volume.write_text(VOLUME)
        model = volume if problem.truth.ndim == 3 else problem.name
        solver = proxdsl.load(model, backend, SCHEMES[problem.name])(**problem.data, sigma=problem.sigma)
        return seconds_each(lambda count: solver.jvp(delta, **problem.params, iterations=count), iterations)


def time_jax(problem: Problem, delta: np.ndarray, iterations: int) -> float:
    from benchmarks.peers import jax_tv
    from benchmarks.peers.jax_loops import on_device

    peer = getattr(jax_tv, problem.name)(problem, delta.dtype)
    y, direction = (on_device(array, delta.dtype) for array in (problem.data["y"], delta))
    return seconds_each(lambda count: peer(y, direction, problem.params["lam"], count), iterations)


def jax_platform() -> str:
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # or JAX takes most of the card
    import jax

    return str(jax.default_backend())


def row(problem: Problem, iterations: int, bandwidth: float, with_jax: bool) -> list[str]:
    y = problem.data["y"]
    delta = np.random.default_rng(0).standard_normal(y.shape).astype(y.dtype)
    fused = time_ours(problem, delta, "cupy", iterations)
    tape = MeteredTape.repeated
    share = "-" if tape.has_calls else f"{tape.moved / fused / bandwidth:.0%}"
    others = [
        time_jax(problem, delta, iterations) if with_jax else None,
        time_ours(problem, delta, "numpy", iterations),
    ]
    compared = ["-" if other is None else f"{1e6 * other:.1f} ({other / fused:.2f}×)" for other in others]
    return [problem.name, "×".join(map(str, y.shape)), f"{1e6 * fused:.1f}", *compared, share]


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", choices=SCHEMES, default=list(SCHEMES))
    parser.add_argument("--images", nargs="*", type=int, default=[512, 4096], metavar="SIDE")
    parser.add_argument("--volumes", nargs="*", type=int, default=[256], metavar="SIDE", help="for denoise")
    parser.add_argument("--dtype", choices=["float32", "float64"], default="float32")
    parser.add_argument("--iterations", type=int, default=500)
    parser.add_argument("--copied", type=int, default=2**27, help="entries in the test of bandwidth")
    parser.add_argument("--no-jax", action="store_true")
    options = parser.parse_args(arguments)
    try:
        cupy = CupyBackend().xp
    except proxdsl.ProxError as error:
        sys.exit(str(error))
    if not options.no_jax and (platform := jax_platform()) != "gpu":
        sys.exit(f"JAX runs on the {platform} here. Install jax[cuda12] or jax[cuda13], or pass --no-jax.")
    card = cupy.cuda.runtime.getDeviceProperties(cupy.cuda.runtime.getDevice())["name"].decode()
    bandwidth = copy_bandwidth(cupy, options.copied, options.iterations)
    print(f"{card} copies at {bandwidth / 1e9:.0f} GB/s. Microseconds an iteration, in {options.dtype}:\n")
    print("| model | size | cupy | JAX | array code on CuPy | cupy, of copy bandwidth |\n" + "|---" * 6 + "|")
    cases = [(name, (side,) * 2) for name in options.models for side in options.images]
    for name, shape in [*cases, *(("denoise", (side,) * 3) for side in options.volumes)]:
        cells = row(make(name, shape, dtype=options.dtype), options.iterations, bandwidth, not options.no_jax)
        print(f"| {' | '.join(cells)} |", flush=True)
        cupy.get_default_memory_pool().free_all_blocks()


if __name__ == "__main__":
    main()
