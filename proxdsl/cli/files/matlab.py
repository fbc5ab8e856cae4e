"""MATLAB's .mat: versions 4 to 7 through SciPy, and 7.3, which is HDF5 with reversed axes."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import numpy as np
import scipy.io
import scipy.sparse
from scipy.io.matlab import MatWriteError, matfile_version, varmats_from_mat

from proxdsl.errors import DataError

from .request import Source, Target

VERSION_5, VERSION_7_3 = 1, 2  # as matfile_version numbers them
HEADER_BYTES = 128
NUMERIC_CLASS = re.compile(rb"double|single|logical|u?int\d+")


def read(source: Source) -> Any:
    with source.path.open("rb") as file:
        if matfile_version(file)[0] == VERSION_7_3:
            return _read_hdf5(source)
        variables = _load(file, mat_dtype=False)
        name = source.choose(variables, "numeric array")
        if np.iscomplexobj(variables[name]):
            return variables[name]
        # MATLAB stores whole doubles as small integers. mat_dtype undoes that, but drops imaginary parts.
        with warnings.catch_warnings(action="ignore", category=np.exceptions.ComplexWarning):
            return _load(file, mat_dtype=True, variable_names=[name.partition(".")[0]])[name]


def check_part(path: Path, part: str) -> None:
    _check_name(path, part)
    if not path.exists():
        return
    with path.open("rb") as file:
        is_plain = matfile_version(file)[0] == VERSION_5 and file.read(HEADER_BYTES).endswith(b"IM")
        # Objects live in a nameless variable at a fixed offset, which rewriting would move.
        if not is_plain or "" in dict(varmats_from_mat(file)):
            raise DataError(
                f"{path}: {part!r} can be added only to a .mat file of version 5 to 7 that holds no objects. "
                "Write a new file instead."
            )


def write(target: Target) -> None:
    for name in target.arrays:
        _check_name(target.path, name)
    with target.scratch.open("wb") as file:
        try:
            scipy.io.savemat(file, target.arrays, oned_as="column")
        except (MatWriteError, OverflowError):
            raise DataError(f"{target.path}: an array is too large for .mat. Write .h5 instead.") from None
        if target.extend:
            with target.path.open("rb") as old:
                for name, stored in varmats_from_mat(old):
                    if name not in target.arrays:
                        file.write(stored.getvalue()[HEADER_BYTES:])


def _check_name(path: Path, name: str) -> None:
    if not re.fullmatch(r"[A-Za-z]\w{0,62}", name, re.ASCII):
        raise DataError(f"{path}: MATLAB cannot call a variable {name!r}. Name it, as in {path}:result")


def _load(file: IO[bytes], **options: Any) -> dict[str, Any]:
    variables = scipy.io.loadmat(file, spmatrix=False, **options)
    return {
        name: array
        for variable, value in variables.items()
        if not variable.startswith("__")
        for name, array in _numeric_arrays(variable, value)
    }


def _numeric_arrays(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """The value if it is numeric, or the numeric fields of a struct as `name.field`."""
    dtype = getattr(value, "dtype", np.dtype(object))
    if dtype.kind in "biufc":
        yield name, value
    elif dtype.names and value.size == 1 and type(value) is np.ndarray:  # subclasses are MATLAB objects
        for field in dtype.names:
            yield from _numeric_arrays(f"{name}.{field}", value[field].item())


def _read_hdf5(source: Source) -> Any:
    import h5py

    from .hdf5 import values_of

    nodes = {}

    def visit(name: str, node: h5py.HLObject) -> None:
        if not name.startswith("#") and NUMERIC_CLASS.fullmatch(
            np.bytes_(node.attrs.get("MATLAB_class", ""))
        ):
            nodes[name.replace("/", ".")] = node

    with h5py.File(source.path, "r") as file:
        file.visititems(visit)
        node = nodes[source.choose(nodes, "numeric array")]
        if node.attrs.get("MATLAB_empty"):  # then the dataset holds the shape
            return np.empty(0)
        if "MATLAB_sparse" not in node.attrs:
            values = values_of(node).T
            return values.astype(bool) if np.bytes_(node.attrs["MATLAB_class"]) == b"logical" else values
        shape = int(node.attrs["MATLAB_sparse"]), len(node["jc"]) - 1
        if "data" not in node:  # all zeros
            return scipy.sparse.csc_array(shape)
        return scipy.sparse.csc_array((values_of(node["data"]), node["ir"][()], node["jc"][()]), shape)
