"""Calls of a routine outside any program, by the backend's own code for it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from proxdsl.runtime.backends import Backend
from proxdsl.runtime.calls.arrays import Array

_WORTH_RECORDING = 2**15  # entries


def prepared(
    backend: Backend, function: Callable[..., Array], x: Array, *arguments: Any
) -> Callable[[], Array]:
    """`function(x, *arguments)` for whatever the contiguous x then holds, in a buffer of x's shape and type."""
    if not backend.fuses:
        return partial(function, x, *arguments)
    tape, out = backend.tape(), backend.empty(x.size, x.dtype).reshape(x.shape)
    tape.call(function, out, x, *arguments)

    def replay() -> Array:
        tape.run(1)
        return out

    return replay


def at_once(backend: Backend, function: Callable[..., Array], x: Array, *arguments: Any) -> Array:
    """`function(x, *arguments)`, which must have x's shape and type."""
    if x.size < _WORTH_RECORDING:
        return function(x, *arguments)
    return prepared(backend, function, backend.xp.ascontiguousarray(x), *arguments)()
