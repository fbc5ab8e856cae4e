"""One call of a routine, by the backend's own code for it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from proxdsl.runtime.backends import Backend
from proxdsl.runtime.calls.arrays import Array

_WORTH_RECORDING = 2**15  # entries


def at_once(backend: Backend, function: Callable[..., Array], x: Array, *arguments: Any) -> Array:
    """`function(x, *arguments)`, which must have x's shape and type."""
    if not backend.fuses or x.size < _WORTH_RECORDING:
        return function(x, *arguments)
    tape, out = backend.tape(), backend.empty(x.size, x.dtype).reshape(x.shape)
    tape.call(function, out, backend.xp.ascontiguousarray(x), *arguments)
    tape.run(1)
    return out
