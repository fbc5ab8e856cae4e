"""One run of a piece of machine code over a range, as a row of the driver's table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from proxdsl.runtime.cpu import machine


@dataclass
class Launch:
    source: machine.Source
    kinds: str
    extent: int
    chunks: int
    arguments: list[int]
    arrays: Sequence[np.ndarray] = ()
    reach: int | None = None  # see Kernel.reaching
    partials: np.ndarray | None = None  # one row of partial sums for each chunk
