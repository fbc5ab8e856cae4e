"""Runs independent tasks, here or on a Dask cluster."""

from __future__ import annotations

import pickle
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from proxdsl.errors import DataError

SCRIPT_PREFIX = "proxdsl_script_"  # of the modules made from users' scripts, which workers cannot import
_TASKS_PER_THREAD = 2


def completed[Key](
    client: Any, function: Callable[[Any, Any], Any], shared: Any, tasks: Iterable[tuple[Key, Any]]
) -> Iterator[tuple[Key, Any]]:
    """For each `(key, task)`, as it ends: the key, and `function(shared, task)` or the exception it raised.

    Tasks are drawn only as workers become free, so memory does not grow with their number.
    """
    if client is not None:
        yield from _on_cluster(client, function, shared, iter(tasks))
        return
    for key, task in tasks:
        try:
            outcome = function(shared, task)
        except Exception as error:
            outcome = error
        yield key, outcome


def _on_cluster[Key](
    client: Any, function: Callable[[Any, Any], Any], shared: Any, tasks: Iterator[tuple[Key, Any]]
) -> Iterator[tuple[Key, Any]]:
    if not (hasattr(client, "submit") and hasattr(client, "nthreads")):
        raise DataError(f"client must be a dask.distributed.Client, not {type(client).__name__}.")
    from distributed import as_completed

    def submit(*call: Any) -> Any:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return client.submit(*call, pure=False)

    # Submitted rather than scattered: the scheduler can then make it again when a worker dies.
    common, ending = submit(bytes, _packed(shared)), as_completed(loop=client.loop)
    keys: dict[Any, Key] = {}
    try:
        while True:
            room = _TASKS_PER_THREAD * max(sum(client.nthreads().values()), 1) - len(keys)
            for key, task in islice(tasks, max(room, 0)):
                future = submit(_unpack_and_call, function, common, _packed(task))
                keys[future] = key
                ending.add(future)
            if not keys:
                return
            future = next(ending)
            try:
                outcome = future.result()
            except Exception as error:
                outcome = error
            yield keys.pop(future), outcome
    finally:
        client.cancel([common, *keys])


def _packed(value: Any) -> bytes:
    import cloudpickle

    for name in [name for name in sys.modules if name.startswith(SCRIPT_PREFIX)]:
        cloudpickle.register_pickle_by_value(sys.modules[name])
    try:
        return bytes(cloudpickle.dumps(value))
    except (TypeError, AttributeError, pickle.PicklingError) as error:
        raise DataError(f"The data cannot be sent to the cluster: {error}. Run without one.") from None


def _unpack_and_call(function: Callable[[Any, Any], Any], shared: bytes, task: bytes) -> Any:
    return function(pickle.loads(shared), pickle.loads(task))
