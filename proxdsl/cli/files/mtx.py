"""Matrix Market, dense or sparse."""

from __future__ import annotations

import gzip
import io
import re
from pathlib import Path
from typing import Any

import scipy.io

from .request import Source, Target

_NOT_A_NUMBER = re.compile(rb"[^\s\d.e+\-infaty]|e(?![+-]?\d)", re.IGNORECASE)


def read(source: Source) -> Any:
    source.refuse_part()
    with _open(source.path, "rb") as file:
        text = file.read()
    # SciPy's parser reads 1,5 and 1D3 as 1, and can crash on a last line that has no end.
    comments = re.match(rb"(?:%[^\n]*\n|\s)*+", text)
    if comments and (stray := _NOT_A_NUMBER.search(text, comments.end())) and text.startswith(b"%%"):
        line = text.count(b"\n", 0, stray.start()) + 1
        raise source.error("a value is cut off, or is not a number such as -1.5e3.", line)
    if not text.endswith(b"\n"):
        source.note("the last line has no end, so its value may be cut off.")
    return scipy.io.mmread(io.BytesIO(text + b"\n"), spmatrix=False)


def write(target: Target) -> None:
    matrix = target.array if target.array.ndim == 2 else target.array.reshape(-1, 1)
    with _open(target.scratch, "wb") as file:
        scipy.io.mmwrite(file, matrix, symmetry="general")


def _open(path: Path, mode: str) -> Any:
    return gzip.open(path, mode) if path.suffix.lower() == ".gz" else path.open(mode)
