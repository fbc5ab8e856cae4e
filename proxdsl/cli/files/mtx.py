"""Matrix Market, dense or sparse."""

from __future__ import annotations

import gzip
from typing import Any

import scipy.io

from .request import Source, Target


def read(source: Source) -> Any:
    source.refuse_part()
    return scipy.io.mmread(source.path)


def write(target: Target) -> None:
    matrix = target.array if target.array.ndim == 2 else target.array.reshape(-1, 1)
    open_file = gzip.open if target.path.suffix.lower() == ".gz" else open
    with open_file(target.scratch, "wb") as file:
        scipy.io.mmwrite(file, matrix, symmetry="general")
