"""From measurements to a tuned result, against GSURE in JAX with Brent's method."""

import math
import statistics

import numpy as np

from benchmarks import table
from benchmarks.cases import Case, inputs, rms
from benchmarks.peers.jax_tuner import Tuner
from benchmarks.timing import best

CASES = [
    Case("denoise", 512),
    Case("tv_inpaint", 512),
    Case("tv_deblur", 512),
    Case("wavelet_deconv", 256),
    Case("lasso", 600),
]
_ITERATIONS = (7, 10, 15, 22, 33, 50, 75, 110, 170, 250)
_SLACK = 0.1  # decibels


def _measure(case: Case, ratios: list[float]) -> list[object]:
    problem, Solver = case.problem(), case.solver_class()
    error = rms(Solver(**inputs(problem)).tune().x - problem.truth)
    ours = best(lambda: Solver(**inputs(problem)).tune())
    tuner = Tuner(case.jax_builder(), problem, case.dtype)
    for iterations in _ITERATIONS:
        worse = 20 * math.log10(rms(np.asarray(tuner.tune(iterations).x) - problem.truth) / error)
        if worse <= _SLACK:
            break
    theirs = best(lambda: tuner.tune(iterations))
    ratios.append(theirs / ours)
    times = map(table.duration, (ours, theirs))
    return [*times, iterations, f"{worse:+.2f} dB", *table.at_least(theirs / ours, 5)]


def run(quick: bool) -> None:
    table.heading(
        "From measurements to a tuned result",
        "proxdsl binds the data and runs `tune()` with its defaults. JAX is compiled and bound beforehand, and is "
        f"told the fewest iterations of {_ITERATIONS} that bring its true error within {_SLACK} dB of ours.",
        *("Case", "proxdsl", "JAX", "Its iterations", "Its error over ours", "Ratio", "Goal"),
    )
    ratios: list[float] = []
    for case in [Case("denoise", 48)] if quick else CASES:
        table.row(case, _measure, case, ratios)
    table.row("Geometric mean", lambda: [*[""] * 4, *table.at_least(statistics.geometric_mean(ratios), 10)])
