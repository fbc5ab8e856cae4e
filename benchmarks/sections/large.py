"""Images beyond the cache: memory bandwidth, scaling and peak memory."""

import functools
import gc
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from benchmarks import table
from benchmarks.cases import Case, direction, inputs
from benchmarks.problems import Size
from benchmarks.timing import best
from proxdsl.runtime.calls.arrays import thread_count

# That each model's scheme carries.
STATE_IMAGES = {
    "tv_inpaint": 3,
    "tgv": 8,
    "denoise_volume": 4,
    "denoise_colour": 3,
    "tv_deblur": 5,
    "wavelet_inpaint": 2,
    "wavelet_deconv": 2,
    "mri": 2,
}
_FEW, _MANY = 10, 40


class _Costs(NamedTuple):
    iteration: float  # seconds
    state: int  # bytes, with the tangents
    data: int
    peaks: tuple[int, int]  # with few iterations and with many


@functools.cache
def _costs(model: str, side: Size) -> _Costs:
    case = Case(model, side)
    problem, Solver = case.problem(), case.solver_class()
    delta = direction(problem)
    Solver(**inputs(problem)).jvp(delta, **problem.params, iterations=_FEW)  # loads all the code
    gc.collect()
    data = delta.nbytes + sum(array.nbytes for array in problem.data.values())
    tracemalloc.start()
    solver, peaks = Solver(**inputs(problem)), []
    calls = [
        functools.partial(solver.jvp, delta, **problem.params, iterations=n) for n in (_MANY // 2, _MANY)
    ]
    for call in calls:
        call()
        peaks.append(data + tracemalloc.get_traced_memory()[1])
    tracemalloc.stop()
    few, many = (best(functools.partial(calls[0], iterations=n), 0) for n in (_FEW, _MANY))
    state = 2 * STATE_IMAGES[model] * problem.truth.size * delta.itemsize
    return _Costs((many - few) / (_MANY - _FEW), state, data, (peaks[0], peaks[1]))


@functools.cache
def _copy_bandwidth() -> float:
    """Bytes read and written in a second, by as many threads as proxdsl uses."""
    source, target = (np.array_split(np.ones(2**25), thread_count()) for _ in range(2))
    with ThreadPoolExecutor(thread_count()) as pool:
        return 2 * 8 * 2**25 / best(lambda: list(pool.map(np.copyto, target, source)))


def _bandwidth(model: str, side: Size) -> list[object]:
    costs = _costs(model, side)
    rate = (2 * costs.state + costs.data) / costs.iteration
    rates = (f"{table.figure(value / 1e9)} GB/s" for value in (rate, _copy_bandwidth()))
    return [table.duration(costs.iteration), *rates, *table.at_least(rate / _copy_bandwidth(), 0.7)]


def _scaling(model: str, small: int, large: int) -> list[object]:
    less, more = _costs(model, small), _costs(model, large)
    return [
        *table.at_most(more.iteration / less.iteration, 15),
        *table.at_most(more.peaks[0] / less.peaks[0], 11),
    ]


def _memory(model: str, side: Size) -> list[object]:
    costs = _costs(model, side)
    needed = costs.state + costs.data
    sizes = (f"{table.figure(size / 1e6)} MB" for size in (needed, *costs.peaks))
    return [*sizes, *table.at_most(costs.peaks[1] / needed, 1.5)]


def run(quick: bool) -> None:
    small, large = (100, 316) if quick else (1296, 4096)
    cube = (20, 20, 20) if quick else (256, 256, 256)
    table.heading(
        "Bandwidth",
        "The rate counts one read and one write of the state and its tangent, and one read of the data.",
        *("Case", "Iteration", "Rate", "Copy", "Ratio", "Goal"),
    )
    for model, side in (("tv_inpaint", large), ("tgv", small), ("denoise_volume", cube)):
        table.row(Case(model, side), _bandwidth, model, side)
    table.heading(
        "Ten times the pixels", "For an iteration of `jvp`.", "Case", "Time", "Goal", "Memory", "Goal"
    )
    table.row(f"tv_inpaint {small} to {large}", _scaling, "tv_inpaint", small, large)
    table.heading(
        "Peak memory",
        "The inputs and all that binding and `jvp` allocate, results included, over the state, tangents and data.",
        *("Case", "Needed", f"{_MANY // 2} iterations", f"{_MANY} iterations", "Ratio", "Goal"),
    )
    for model in STATE_IMAGES:
        side = cube if model == "denoise_volume" else small
        table.row(Case(model, side), _memory, model, side)
