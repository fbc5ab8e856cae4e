"""NumPy's .npz, and the sparse matrices that SciPy saves under that suffix."""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np

from proxdsl.errors import DataError

from .npy import read_stream
from .request import Source, Target


def read(source: Source) -> Any:
    with ZipFile(source.path) as archive:
        if source.part is None and _is_sparse(archive):
            import scipy.sparse

            return scipy.sparse.load_npz(source.path)
        with archive.open(source.choose(_names(archive)) + ".npy") as file:
            return read_stream(file, source)


def check_part(path: Path, part: str) -> None:
    if path.exists():
        with ZipFile(path) as archive:
            if _is_sparse(archive):
                raise DataError(f"{path}: the file is one sparse matrix, so {part!r} cannot be added to it.")


def write(target: Target) -> None:
    # Not numpy.savez: it takes an array called "file" for its own argument, and cannot copy members unread.
    members = {f"{name}.npy": array for name, array in target.arrays.items()}
    with ZipFile(target.scratch, "w") as archive:
        if target.extend:
            with ZipFile(target.path) as old:
                for kept in old.infolist():
                    if kept.filename not in members:
                        with old.open(kept) as original, archive.open(kept, "w", force_zip64=True) as copy:
                            shutil.copyfileobj(original, copy)
        for name, array in members.items():
            with archive.open(name, "w", force_zip64=True) as file:
                np.lib.format.write_array(file, array, allow_pickle=False)


def _names(archive: ZipFile) -> list[str]:
    return [name.removesuffix(".npy") for name in archive.namelist() if name.endswith(".npy")]


def _is_sparse(archive: ZipFile) -> bool:
    return {"format", "shape", "data"} <= set(_names(archive))
