"""proxdsl: proximal solvers, compiled with their tangents, that pick their own weights."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from proxdsl.errors import BackendError, DataError, DivergenceError, ModelError, ProxError, ProxWarning

if TYPE_CHECKING:
    from proxdsl.cli.batches import batch
    from proxdsl.runtime.solver import Solver

__all__ = [
    "BackendError",
    "DataError",
    "DivergenceError",
    "ModelError",
    "ProxError",
    "ProxWarning",
    "batch",
    "load",
]


def load(model: str | os.PathLike[str], backend: str = "numba", scheme: str | None = None) -> type[Solver]:
    """Compiles a model file or a shipped example, caches the result, and returns its Solver class."""
    from proxdsl.runtime import loading  # keeps `import proxdsl` light

    return loading.load(model, backend, scheme)


def __getattr__(name: str) -> Any:
    if name != "batch":
        raise AttributeError(f"module 'proxdsl' has no attribute {name!r}")
    from proxdsl.cli.batches import batch

    return batch
