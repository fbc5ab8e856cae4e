"""Keeps BLAS to one thread for short jobs. Its threads spin long after one, on cores that the kernels need."""

from __future__ import annotations

import contextlib
import functools
import sys
import threading
from collections.abc import Iterator
from typing import Any

_THREADED_FROM, _WORTH_THREADS = 2**13, 2e9  # multiplications
_limiting = threading.Lock()


@functools.cache
def _libraries(has_scipy: bool) -> Any:
    """Those that are loaded. SciPy brings its own."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


@contextlib.contextmanager
def threads_for(multiplications: float) -> Iterator[None]:
    # The limit is the whole process's, so only one caller at a time may set it and put it back.
    if not (_THREADED_FROM < multiplications < _WORTH_THREADS and _limiting.acquire(blocking=False)):
        yield
        return
    try:
        with _libraries("scipy.linalg" in sys.modules).limit(limits=1):
            yield
    finally:
        _limiting.release()
