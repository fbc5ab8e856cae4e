"""Passes the arrays and recordings of a finished workspace on to the next one of the same sizes.

On small problems, allocating and recording take longer than the iterations do. A recording holds addresses,
so it stays valid for as long as new values are copied into the same arrays.
"""

from __future__ import annotations

import contextlib
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from proxdsl.runtime.calls.arrays import Array

MOST_IDLE_BYTES = 128 << 20
_MOST_IDLE = 64


class Recording(NamedTuple):
    tape: Any
    arguments: list[Any]
    outputs: Sequence[str]


@dataclass(eq=False)
class Store:
    """What a workspace has allocated and recorded. It is passed on if it has a `key`."""

    key: Hashable | None
    constants: Mapping[str, Any]
    arrays: dict[str, Array] = field(default_factory=dict)
    spare: list[Array] = field(default_factory=list)  # temporaries, which the programs share
    recordings: dict[str, Recording] = field(default_factory=dict)
    size: int = 0  # in bytes
    identity: object = field(default_factory=object)


# Oldest first. There is no lock, since the garbage collector may hand a store in at any time.
_idle: list[Store] = []


def take(key: Hashable) -> Store | None:
    for store in _idle[::-1]:
        if store.key == key:
            with contextlib.suppress(ValueError):  # another thread was quicker
                _idle.remove(store)
                return store
    return None


def hand_in(store: Store) -> None:
    """Recordings that read an operator are dropped: it belongs to the data, and may be large."""
    store.recordings = {
        program: recording
        for program, recording in store.recordings.items()
        if all(isinstance(argument, np.ndarray | int) for argument in recording.arguments)
    }
    if store.size <= MOST_IDLE_BYTES:
        _idle.append(store)
    with contextlib.suppress(IndexError):
        while len(_idle) > _MOST_IDLE or sum([idle.size for idle in _idle[:]]) > MOST_IDLE_BYTES:
            del _idle[0]
