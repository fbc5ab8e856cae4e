"""The first call of each example in a fresh process, with an empty cache and with a full one."""

import os
import pickle
import shutil
import tempfile
from pathlib import Path

from benchmarks import table
from benchmarks.cases import Case, inputs
from benchmarks.problems import NAMES
from benchmarks.timing import python
from proxdsl.runtime import cache

_TV = ("denoise", "tv_deblur", "tv_inpaint")
_SCRIPT = """
import pathlib, pickle, sys, time
model, data, params = pickle.loads(pathlib.Path(sys.argv[1]).read_bytes())
start = time.perf_counter()
import proxdsl
proxdsl.load(model)(**data).gsure(**params, probes=1)
print(time.perf_counter() - start)
"""


def _measure(case: Case) -> list[object]:
    problem = case.problem()
    with tempfile.TemporaryDirectory() as folder:
        job, own_cache = Path(folder, "job"), Path(folder, "cache")
        job.write_bytes(pickle.dumps((case.model, inputs(problem), problem.params)))
        environment = {**os.environ, "PROXDSL_CACHE": str(own_cache)}
        cold, warm = (float(python("-c", _SCRIPT, job, environment=environment)) for _ in range(2))
        shutil.copytree(own_cache, cache.folder(), dirs_exist_ok=True)  # spares the other sections compiling
    return [*table.at_most(cold, 5 if case.model in _TV else 15), *table.at_most(warm, 1)]


def run(quick: bool) -> None:
    table.heading(
        "The first call",
        "Seconds to import proxdsl, load the model, bind the data and run `gsure` with one probe, in a fresh process.",
        *("Case", "Empty cache", "Goal", "Cached", "Goal"),
    )
    for name in ["denoise"] if quick else NAMES:
        table.row(case := Case(name, 32), _measure, case)
