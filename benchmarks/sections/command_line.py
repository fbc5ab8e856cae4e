"""What a command costs beside the same call from Python."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import table
from benchmarks.cases import Case, inputs
from benchmarks.timing import best, python


def _measure(case: Case, command: str, params: dict[str, Any]) -> list[object]:
    problem, Solver = case.problem(), case.solver_class()
    inside = best(lambda: getattr(Solver(**inputs(problem)), command)(**params))
    with tempfile.TemporaryDirectory() as folder:
        words = [f"sigma={problem.sigma}", "--json", "-o", Path(folder, "result.npy")]
        for name, array in problem.data.items():
            np.save(path := Path(folder, f"{name}.npy"), array)
            words.insert(0, f"{name}={path}")
        given = [f"{name}={','.join(map(str, np.atleast_1d(value)))}" for name, value in params.items()]
        outside = best(lambda: python("-m", "proxdsl", command, case.model, *given, *words))
    return [table.duration(seconds) for seconds in (inside, outside, outside - inside)]


def run(quick: bool) -> None:
    table.heading(
        "The command line",
        "The command includes starting Python, reading the files and writing the result.",
        *("Case", "Python", "Command", "Difference"),
    )
    case = Case("tv_inpaint", 160 if quick else 512)
    for command, params in {"solve": {"lam": 4}, "sweep": {"lam": [2, 4, 8]}, "tune": {}}.items():
        table.row(f"{command} {case}", _measure, case, command, params)
