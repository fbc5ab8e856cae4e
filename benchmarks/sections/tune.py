"""From measurements to a tuned result, against GSURE in JAX with Brent's method."""

import math
import statistics
from functools import partial

import numpy as np

from benchmarks import table
from benchmarks.cases import Case, inputs, rms
from benchmarks.peers.jax_tuner import Tuner
from benchmarks.timing import side_by_side

CASES = [
    Case("denoise", 256),
    Case("denoise", 512),
    Case("denoise", (1100, 1500)),
    Case("tv_inpaint", 256),
    Case("tv_inpaint", 512),
    Case("tv_deblur", 256),
    Case("tv_deblur", (301, 403)),
    Case("tv_deblur", 512),
    Case("wavelet_deconv", 256),
    Case("wavelet_inpaint", (301, 403)),
    Case("compressed_sensing", 256),
    Case("mri", 256),
    Case("lasso", 600),
]
_ITERATIONS = (7, 10, 15, 22, 33, 50, 75, 110, 170, 250, 375, 560)
_SLACK = 0.1  # decibels


def _measure(case: Case, ratios: list[list[float]]) -> list[object]:
    problem, Solver = case.problem(), case.solver_class()
    solver = Solver(**inputs(problem))
    error = rms(solver.tune().x - problem.truth)
    tuner = Tuner(case.jax_builder(), problem, case.dtype)
    for iterations in _ITERATIONS:
        worse = 20 * math.log10(rms(np.asarray(tuner.tune(iterations).x) - problem.truth) / error)
        if worse <= _SLACK:
            break
    lam = tuner.tune(iterations).lam
    limit = solver.solve(lam=lam, tol=1e-4).x
    for converging in (count for count in _ITERATIONS if count >= iterations):
        if rms(np.asarray(tuner.gsure(lam, converging)[1]) - limit) <= 1e-3 * np.ptp(limit):
            break
    theirs = (partial(tuner.tune, count) for count in (iterations, converging))
    ours, *times = side_by_side(lambda: Solver(**inputs(problem)).tune(), *theirs)
    ratios.append([time / ours for time in times])
    early, converged = (
        f"{table.duration(t)} ({n})" for t, n in zip(times, (iterations, converging), strict=True)
    )
    return [
        table.duration(ours),
        early,
        f"{times[0] / ours:.2g}",
        converged,
        *table.at_least(times[1] / ours, 5),
    ]


def _means(ratios: list[list[float]]) -> list[object]:
    early, converged = map(statistics.geometric_mean, zip(*ratios, strict=True))
    return ["", "", f"{early:.2g}", "", *table.at_least(converged, 10)]


def run(quick: bool) -> None:
    table.heading(
        "From measurements to a tuned result",
        "proxdsl binds the data and runs `tune()` with its defaults. JAX is compiled and bound beforehand, and is "
        f"told with hindsight the fewest iterations (in brackets) that bring its true error within {_SLACK} dB of "
        "ours, and then the fewest that also converge to 0.1% of the range, as ours does.",
        *("Case", "proxdsl", "JAX, stopped early", "Ratio", "JAX, converged", "Ratio", "Goal"),
    )
    ratios: list[list[float]] = []
    for case in [Case("denoise", 48)] if quick else CASES:
        table.row(case, _measure, case, ratios)
    table.row("Geometric mean", _means, ratios)
