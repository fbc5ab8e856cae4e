"""Writing `path:part`: what each format can hold, checked before the work and again at its end."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from proxdsl.errors import DataError

from .formats import format_of, holds_several, split_spec
from .reading import opening
from .request import Target, listing
from .safety import atomic, check_writable

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike, NDArray


def check_output(
    spec: str | os.PathLike[str],
    inputs: Iterable[str | os.PathLike[str]] = (),
    *,
    rank: int | None = None,
    shape: Sequence[int] | None = None,
    is_complex: bool = False,
    like_dtype: DTypeLike | None = None,
    like_values: NDArray | None = None,
) -> None:
    """Refuse an output that `write` would refuse, as far as the result is known, or that is an input.

    `like_values` are real and finite, and have about the result's range.
    """
    path, part = split_spec(spec)
    check_writable(path, inputs)
    _check_contents(path, rank if shape is None else len(shape), shape, is_complex, like_dtype)
    if like_values is not None and format_of(path).bits:
        from .pixels import check_span

        check_span(path, format_of(path), like_values)
    if part is not None:
        _check_part(path, part)


def write(
    spec: str | os.PathLike[str], arrays: Mapping[str, ArrayLike], like_dtype: DTypeLike | None = None
) -> list[str]:
    """Write arrays atomically, and return notes on what the format could not keep.

    `like_dtype` is the input's type, whose depth PNG keeps. `path` replaces the file; `path:part` writes
    one array under that name and keeps the rest of the file.
    """
    import numpy as np

    path, part = split_spec(spec)
    if len(arrays) > 1 and not holds_several(spec):
        raise DataError(
            f"{spec} takes one array, not {listing(arrays)}. Write them to a whole .npz, .mat or .h5 file."
        )
    named = {part or name: np.asarray(array) for name, array in arrays.items()}
    for array in named.values():
        _check_contents(path, array.ndim, array.shape, array.dtype.kind == "c", like_dtype)
    if part is not None:
        _check_part(path, part)
    like = None if like_dtype is None else np.dtype(like_dtype)
    with atomic(path) as scratch:
        target = Target(path, scratch, named, part is not None and path.exists(), like)
        format_of(path).module.write(target)
    return target.notes


def write_table(path: str | os.PathLike[str], rows: Sequence[Mapping[str, object]]) -> None:
    """Write a CSV or TSV summary, with a column for every key of any row."""
    from .table import as_text, save

    names = list(dict.fromkeys(name for row in rows for name in row))
    lines: list[Sequence[object]] = [names, *([row.get(name) for name in names] for row in rows)]
    with atomic(path) as scratch:
        save(scratch, [[as_text(value) for value in line] for line in lines])


def _check_contents(
    path: Path, rank: int | None, shape: Sequence[int] | None, is_complex: bool, like_dtype: DTypeLike | None
) -> None:
    kind = format_of(path)
    fix = "Write .npy, .npz, .mat or .h5 instead."
    if not kind.ranks:
        raise DataError(f"{path}: results cannot be written as {kind.name}. {fix}")
    if is_complex and not kind.complex:
        raise DataError(f"{path}: a {kind.name} file cannot hold complex numbers. {fix}")
    if rank is not None and rank not in kind.ranks:
        raise DataError(f"{path}: a {kind.name} file cannot hold a {rank}-D array. {fix}")
    if kind.bits:
        from .pixels import check_picture

        check_picture(path, kind, shape, like_dtype)


def _check_part(path: Path, part: str) -> None:
    kind = format_of(path)
    if not kind.named:
        raise DataError(f"{path}: a {kind.name} file has no parts to write. Leave out ':{part}'.")
    with opening(path, kind) if os.path.exists(path) else nullcontext():
        kind.module.check_part(path, part)
