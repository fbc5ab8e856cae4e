"""Calls of a routine outside any program, by the backend's own code for it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from proxdsl.runtime.backends import Backend
from proxdsl.runtime.calls.arrays import Array

_WORTH_RECORDING, _WORTH_KEEPING = 2**15, 2**19  # entries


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


def repeatable(backend: Backend, function: Callable[..., Array], *arguments: Any) -> Callable[[Array], Array]:
    """x ↦ `function(x, *arguments)`, which must have x's shape and type."""
    idle: dict[tuple[int, ...], tuple[Array, Callable[[], Array]]] = {}

    def call(x: Array) -> Array:
        # CuPy keeps the plans of its own functions, where each new tape would make them again.
        if not backend.recycles or x.size < _WORTH_RECORDING:
            return function(x, *arguments)
        if x.size > _WORTH_KEEPING:
            return prepared(backend, function, backend.xp.ascontiguousarray(x), *arguments)()
        # A recording is taken out while it runs, as other threads may call too.
        if (recording := idle.pop(x.shape, None)) is None:
            given = backend.empty(x.size, x.dtype).reshape(x.shape)
            recording = given, prepared(backend, function, given, *arguments)
        given, replay = recording
        backend.assign(given, x)
        found = backend.copy(replay())
        idle[x.shape] = recording
        return found

    return call
