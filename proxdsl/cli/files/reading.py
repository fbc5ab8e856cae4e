"""Reading `path:part`: the checks and conversions that all formats share."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from proxdsl.errors import DataError, ProxError

from .formats import FORMATS, Format, format_of, split_spec
from .request import Source


@dataclass(frozen=True)
class Loaded:
    """An array, a sparse matrix or an outside operator, with what the user should hear of its reading."""

    value: Any
    path: Path
    notes: tuple[str, ...] = ()


def read(spec: str | os.PathLike[str], rank: int | None = None) -> Loaded:
    """Read `path` or `path:part`.

    Tables, .mat and .mtx store a series as a matrix of one row or column. It is returned with one axis
    unless `rank`, the number of axes that the model expects, says otherwise.
    """
    path, part = split_spec(spec)
    source = Source(path, part, rank)
    if os.path.isdir(path):
        raise source.error("this is a folder. Name a file in it.")
    kind = format_of(path)
    with opening(path, kind):
        value = kind.module.read(source)
        value = _usable(value, source, kind)
    return Loaded(value, path, tuple(source.notes))


@contextmanager
def opening(path: Path, kind: Format) -> Iterator[None]:
    """Check that a file is what its name says, and turn the failures of its library into a DataError."""
    try:
        with path.open("rb") as file:
            head = file.read(16)
    except FileNotFoundError:
        raise DataError(f"{path}: no such file.") from None
    except OSError as error:
        raise DataError(f"{path}: cannot be opened: {error.strerror}.") from None
    if not head:
        raise DataError(f"{path}: the file is empty.")
    for other in FORMATS:
        if other is not kind and head.startswith(other.signatures):
            raise DataError(
                f"{path}: this is a {other.name} file under another format's name. "
                f"Rename it to end in {other.suffixes[0]}, or save it again as {path.suffix}."
            )
    try:
        yield
    except ProxError:
        raise
    except MemoryError as error:
        raise DataError(f"{path}: the contents do not fit in memory. {error}".strip()) from None
    except Exception as error:  # decoders raise nearly every built-in exception on broken files
        raise DataError(
            f"{path}: the file is cut off, damaged or not a {kind.name} file ({error}). "
            "Copy or save it again."
        ) from error


def _usable(value: Any, source: Source, kind: Format) -> Any:
    import numpy as np

    if hasattr(value, "tocsr"):
        import scipy.sparse

        if hasattr(value, "check_format"):
            value.check_format(full_check=True)  # SciPy's kernels trust the indices
        return scipy.sparse.csr_array(value)
    if not isinstance(value, np.ndarray | np.generic):
        return value
    array = np.asarray(value)
    if array.dtype.kind not in "biufc":
        raise source.error(f"the array holds {array.dtype} entries, not numbers. Save a plain numeric array.")
    if array.size == 0:
        raise source.error(f"the array is empty: its shape is {array.shape}.")
    if kind.matrices and array.ndim == 2:
        while array.ndim > (source.rank or 0) and 1 in array.shape:
            array = array.squeeze(array.shape.index(1))
    return np.asarray(array, array.dtype.newbyteorder("="), order="C")
