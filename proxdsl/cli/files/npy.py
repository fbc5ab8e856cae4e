"""NumPy's .npy."""

from __future__ import annotations

from typing import IO

import numpy as np

from .request import Source, Target


def read(source: Source) -> np.ndarray:
    source.refuse_part()
    with source.path.open("rb") as file:
        return read_stream(file, source)


def read_stream(file: IO[bytes], source: Source) -> np.ndarray:
    try:
        return np.lib.format.read_array(file, allow_pickle=False)
    except ValueError as error:
        if "Object arrays" not in str(error):
            raise
        raise source.error(
            "the array holds pickled Python objects, which could run code and are never loaded. "
            "Save a plain numeric array, or a sparse matrix with scipy.sparse.save_npz."
        ) from None


def write(target: Target) -> None:
    with target.scratch.open("wb") as file:
        np.save(file, target.array, allow_pickle=False)
