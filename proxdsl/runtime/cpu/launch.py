"""One run of a piece of machine code over a range, as a row of the driver's table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from proxdsl.runtime.cpu import machine
from proxdsl.runtime.cpu.kernels import Footprint
from proxdsl.runtime.cpu.temporaries import Temporary

Memory = int | Temporary  # an address, or what will have one


class Use(NamedTuple):
    memory: Memory
    shape: tuple[int, ...]
    footprint: Footprint


@dataclass
class Launch:
    source: machine.Source
    kinds: str
    extent: int
    chunks: int
    arguments: list[int | Temporary]
    arrays: Sequence[np.ndarray | Temporary] = ()
    uses: Sequence[Use] = ()  # if it goes row by row; see Kernel.reaching
    partials: np.ndarray | None = None  # one row of partial sums for each chunk
    # They add up its totals, at any time before those are used.
    collections: list[Launch] = field(default_factory=list)

    @property
    def temporaries(self) -> list[Temporary]:
        return [argument for argument in self.arguments if isinstance(argument, Temporary)]

    def words(self) -> list[int]:
        """The arguments, and after them where each temporary keeps its rows."""
        layouts = [word for t in self.temporaries for word in (t.starts.ctypes.data, t.plane)]
        return [*(a.address if isinstance(a, Temporary) else a for a in self.arguments), *layouts]
