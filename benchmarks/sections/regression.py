"""A tuned lasso with no noise level, against scikit-learn's cross-validation."""

import math

from sklearn.linear_model import LassoCV

import proxdsl
from benchmarks import table
from benchmarks.cases import Case, rms
from benchmarks.timing import best

CASES = [
    *(Case("lasso", size, "float64") for size in ((120, 2500), (400, 1000), (2000, 400))),
    Case("lasso", (3000, 5000), "float64", {"sparse": True}),
]


def _measure(case: Case) -> list[object]:
    problem, Solver = case.problem(), proxdsl.load("lasso", scheme="auto")
    A, y = problem.data["A"], problem.data["y"]
    fits = (lambda: Solver(A=A, y=y).tune().x, lambda: LassoCV(fit_intercept=False).fit(A, y).coef_)
    own_error, their_error = (rms(A @ (fit() - problem.truth)) for fit in fits)
    ours, theirs = map(best, fits)
    gain = 20 * math.log10(their_error / own_error)
    return [table.duration(ours), table.duration(theirs), table.figure(theirs / ours), f"{gain:+.2f} dB"]


def run(quick: bool) -> None:
    table.heading(
        "A tuned regression",
        "The lasso with no `scheme` line and no noise level, against `LassoCV` with its defaults, which tries 100 "
        "weights on five folds. The gain is proxdsl's, in the true error of the prediction.",
        *("Case", "proxdsl", "scikit-learn", "Ratio", "Gain"),
    )
    for case in [Case("lasso", (40, 30), "float64")] if quick else CASES:
        table.row(case, _measure, case)
