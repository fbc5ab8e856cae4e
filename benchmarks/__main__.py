"""Measures proxdsl beside its peers, and prints Markdown: python -m benchmarks [section ...] [--quick]"""

import argparse
import importlib
import os
import platform
import sys
import time
import warnings
from importlib.metadata import version

import psutil
from llvmlite import binding

from benchmarks.table import failures
from proxdsl.runtime.calls.arrays import thread_count

# The first fills the cache for the others.
SECTIONS = ("first_call", "iterate", "tune", "regression", "solve", "large", "command_line", "examples")


def hardware() -> str:
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "numba", "jax", "pyproximal"))
    return (
        f"{binding.get_host_cpu_name()} ({platform.machine()}), {os.cpu_count()} cores of which proxdsl uses "
        f"{thread_count()}, {psutil.virtual_memory().total / 2**30:.0f} GiB; {platform.system()}, "
        f"Python {platform.python_version()}, {libraries}."
    )


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)} (default: all)")
    parser.add_argument("--quick", action="store_true", help="a few tiny cases, to see that it all runs")
    parser.add_argument("--site", metavar="FOLDER", help="further packages to import from, such as SCICO")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"there is no section {unknown.pop()}; choose from {', '.join(SECTIONS)}")
    if arguments.site:
        sys.path.append(arguments.site)
    os.environ.setdefault("JAX_PLATFORMS", "cpu")
    warnings.simplefilter("ignore")
    print(hardware())
    for name in arguments.sections or SECTIONS:
        start = time.perf_counter()
        importlib.import_module(f"benchmarks.sections.{name}").run(arguments.quick)
        print(f"({name} took {time.perf_counter() - start:.0f} s)", file=sys.stderr)
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
