"""Every example through solve, gsure, sweep and tune."""

import time
from typing import Any

from benchmarks import table
from benchmarks.cases import Case, inputs
from benchmarks.problems import NAMES, Problem, Size
from benchmarks.timing import once

_SMALL: dict[str, Size] = {"trend_filter": 500, "microscopy": (5, 23, 29), "sparse_group_lasso": 40}
_LARGE: dict[str, Size] = {
    **dict.fromkeys(("denoise", "tgv", "tv_deblur", "tv_inpaint", "wavelet_deconv"), (480, 640)),
    **dict.fromkeys(("lasso", "own_scheme", "sparse_group_lasso"), 700),
    **dict.fromkeys(("ct", "matrix_completion", "super_resolution"), (120, 150)),
    "microscopy": (12, 80, 96),
    "trend_filter": 20_000,
}
_PATIENCE = 3  # seconds, so that the whole table takes a few minutes at most


def _time(Solver: Any, problem: Problem, method: str, params: dict[str, Any]) -> str:
    start = time.perf_counter()

    def progress(*_: object) -> None:
        if time.perf_counter() - start > _PATIENCE:
            raise TimeoutError

    try:
        return table.duration(
            once(lambda: getattr(Solver(**inputs(problem)), method)(**params, progress=progress))
        )
    except TimeoutError:
        return f"over {_PATIENCE} s"


def _measure(case: Case) -> list[object]:
    problem, Solver = case.problem(), case.solver_class()
    name, weight = next(iter(problem.params.items()))
    swept = problem.params | {name: [weight / 2, weight, 2 * weight]}
    calls = {"solve": problem.params, "gsure": problem.params, "sweep": swept, "tune": {}}
    for method, params in calls.items():  # a size, or a count of probes, can have machine code of its own
        _time(Solver, problem, method, params)
    return [_time(Solver, problem, method, params) for method, params in calls.items()]


def run(quick: bool) -> None:
    table.heading(
        "Every example",
        "One call with the defaults, binding included, after one like it. A sweep has three values.",
        *("Case", "solve", "gsure", "sweep", "tune"),
    )
    for name in ["denoise", "lasso"] if quick else NAMES:
        table.row(small := Case(name, _SMALL.get(name, (45, 59))), _measure, small)
        if not quick:
            table.row(large := Case(name, _LARGE.get(name, (200, 270))), _measure, large)
