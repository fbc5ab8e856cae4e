"""Wall-clock times, taken alike for proxdsl and for its peers."""

import subprocess
import sys
import time
from collections.abc import Callable, Mapping

_TURNS = 4
_SETTLING = 0.15  # seconds for the threads of whatever ran before to stop spinning


def once(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def best(call: Callable[[], object], budget: float = 0.4) -> float:
    """The least time of the calls that fit in the budget, and of at least two. The first warms up."""
    time.sleep(_SETTLING)
    times = [once(call), once(call)]
    while sum(times[1:]) < budget:
        times.append(once(call))
    return min(times)


def side_by_side(*calls: Callable[[], object]) -> list[float]:
    """The best time of each. They take turns, since a machine can be slow for seconds on end."""
    times = [[best(call, 0.2) for call in calls] for _ in range(_TURNS)]
    return [min(each) for each in zip(*times, strict=True)]


def python(*arguments: object, environment: Mapping[str, str] | None = None) -> str:
    """The output of a fresh interpreter."""
    return subprocess.check_output([sys.executable, *map(str, arguments)], env=environment, text=True)
