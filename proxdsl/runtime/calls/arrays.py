"""What lets one piece of array code serve NumPy and CuPy."""

from __future__ import annotations

import importlib
import os
from typing import Any

import numpy as np

from proxdsl.errors import DataError

type Array = Any  # a NumPy or CuPy array
type Axes = tuple[int, ...]


def namespace(a: Array) -> Any:
    """The module that works on this array: cupy or numpy."""
    return importlib.import_module("cupy") if type(a).__module__.startswith("cupy") else np


def scipy_for(a: Array, submodule: str) -> Any:
    """The submodule of scipy or cupyx.scipy that works on this array."""
    return importlib.import_module(f"{'scipy' if namespace(a) is np else 'cupyx.scipy'}.{submodule}")


def to_host(a: Array) -> np.ndarray:
    """The array in main memory; no copy if it is there already."""
    return np.asarray(a) if namespace(a) is np else a.get()


def as_complex(a: Array, interleaved: bool = True) -> Array:
    """The complex array that an interleaved one stands for."""
    return namespace(a).ascontiguousarray(a).view(np.result_type(a.dtype, np.complex64)) if interleaved else a


def as_real(a: Array) -> Array:
    """A complex array interleaved; a real one as it is."""
    return namespace(a).ascontiguousarray(a).view(a.real.dtype) if a.dtype.kind == "c" else a


def thread_count() -> int:
    """The threads to compute with: PROXDSL_THREADS, else the cores that this process may run on."""
    if setting := os.environ.get("PROXDSL_THREADS", "").strip():
        if not setting.isdecimal() or int(setting) < 1:
            raise DataError(
                f"PROXDSL_THREADS is '{setting}'. Set it to a whole number from 1 up, or unset it."
            )
        return int(setting)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
