"""Passes the arrays and recordings of a finished workspace on to the next one of the same sizes.

On small problems, allocating and recording take longer than the iterations do. A recording holds addresses,
so it stays valid for as long as new values are copied into the same arrays.
"""

from __future__ import annotations

import contextlib
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from proxdsl.runtime.calls.arrays import Array

MOST_IDLE_BYTES = 128 << 20
_MOST_IDLE = 64


@dataclass
class Recording:
    tape: Any
    arguments: list[Any]
    outputs: Sequence[str]
    operators: dict[int, int]  # the positions of those among the arguments, and their ids

    def detach(self) -> bool:
        """Lets go of the operators, which belong to the data and may be large. False if it cannot."""
        for position in self.operators:
            self.arguments[position] = None
        return bool(self.tape.detach())

    def rebind(self, arguments: list[Any]) -> bool:
        """Takes these arguments, if only the operators among them are new. Else it is of no more use."""
        pairs = enumerate(zip(self.arguments, arguments, strict=True))
        if any(old is not new and position not in self.operators for position, (old, new) in pairs):
            return False
        replacements = {identity: arguments[position] for position, identity in self.operators.items()}
        self.arguments, self.operators = arguments, {k: id(arguments[k]) for k in self.operators}
        return bool(self.tape.rebind(replacements))


@dataclass(eq=False)
class Store:
    """What a workspace has allocated and recorded. It is passed on if it has a `key`."""

    key: Hashable | None
    constants: Mapping[str, Any]
    arrays: dict[str, Array] = field(default_factory=dict)
    spare: list[Array] = field(default_factory=list)  # temporaries, which the programs share
    recordings: dict[str, Recording] = field(default_factory=dict)
    within_calls: dict[Any, Array] = field(default_factory=dict)  # the tapes' own temporaries
    allocated: int = 0  # bytes
    size: int = 0  # likewise, with the tapes' own, while it is idle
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
    store.recordings = {name: recording for name, recording in store.recordings.items() if recording.detach()}
    store.size = store.allocated + sum(array.nbytes for array in store.within_calls.values())
    if store.size <= MOST_IDLE_BYTES:
        _idle.append(store)
    with contextlib.suppress(IndexError):
        while len(_idle) > _MOST_IDLE or sum([idle.size for idle in _idle[:]]) > MOST_IDLE_BYTES:
            del _idle[0]
