"""A solve to equal accuracy, against PyProximal, SCICO, scikit-image and scikit-learn."""

import importlib
import math
from collections.abc import Callable

import numpy as np

from benchmarks import table
from benchmarks.cases import Case, inputs, rms
from benchmarks.timing import best

_DENOISE, _LASSO = Case("denoise", 256), Case("lasso", 500)
_CASES = [_DENOISE, Case("tv_inpaint", 256), Case("tv_deblur", 256), _LASSO]
PEERS = [  # the name, the module, the cases and the goal
    ("PyProximal", "with_pyproximal", _CASES, 10),
    ("SCICO", "with_scico", _CASES, 10),
    ("scikit-image", "with_scikits", [_DENOISE], 5),
    ("scikit-learn", "with_scikits", [_LASSO], None),
]
_ACCURACY = 1e-3
_MOST_ITERATIONS = 5000


def _fewest(is_accurate: Callable[[int], bool]) -> int:
    """To within a tenth."""
    enough = 16
    while not is_accurate(enough):
        if (enough := 2 * enough) > _MOST_ITERATIONS:
            raise RuntimeError(f"not accurate within {_MOST_ITERATIONS} iterations")
    too_few = enough // 2 if enough > 16 else 1
    while enough > max(1.1 * too_few, too_few + 1):
        middle = round(math.sqrt(too_few * enough + 0.5))
        too_few, enough = (too_few, middle) if is_accurate(middle) else (middle, enough)
    return enough


def _measure(case: Case, module: str, goal: float | None) -> list[object]:
    problem, Solver = case.problem(), case.solver_class()
    library = importlib.import_module(f"benchmarks.peers.{module}")
    peer = getattr(library, case.model)
    minimiser = Solver(**inputs(problem), dtype="float64").solve(**problem.params, tol=_ACCURACY / 50).x

    def own(iterations: int | None) -> np.ndarray:
        return Solver(**inputs(problem)).solve(**problem.params, iterations=iterations).x

    def is_accurate(x: np.ndarray) -> bool:
        return rms(x - minimiser) <= _ACCURACY * np.ptp(minimiser)

    their_count = _fewest(lambda n: is_accurate(peer(problem, n)))
    if module == "with_scico":  # it compiles at every call, which is not held against it
        theirs = peer(problem, their_count, lambda solver, n: best(lambda: library.stepped(solver, n)))
    else:
        theirs = best(lambda: peer(problem, their_count))
    our_count = _fewest(lambda n: is_accurate(own(n)))
    ours, unaided = best(lambda: own(our_count), 0.1), best(lambda: own(None), 0.1)
    return [
        f"{table.duration(ours)} ({our_count})",
        table.duration(unaided),
        f"{table.duration(theirs)} ({their_count})",
        *(table.at_least(theirs / ours, goal) if goal else (table.figure(theirs / ours), "none")),
    ]


def run(quick: bool) -> None:
    table.heading(
        "A solve to equal accuracy",
        f"From arrays to a result within {_ACCURACY:.1%} of the range, rms, of the minimiser. Both sides are told "
        "the fewest iterations that get there (in brackets). Unaided, proxdsl decides for itself when to stop. "
        "SCICO's set-up and compilation are left out.",
        *("Case", "proxdsl", "Unaided", "Peer", "Ratio", "Goal"),
    )
    for name, module, cases, goal in PEERS:
        for case in [Case(cases[0].model, 24)] if quick else cases:
            table.row(f"{case}, {name}", _measure, case, module, goal)
