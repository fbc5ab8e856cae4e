"""HDF5."""

from __future__ import annotations

import shutil
from dataclasses import replace
from pathlib import Path, PurePosixPath

import h5py
import numpy as np

from proxdsl.errors import DataError

from .request import Source, Target


def read(source: Source) -> np.ndarray:
    with h5py.File(source.path, "r") as file:
        node = file.get(source.part or "/")
        if isinstance(node, h5py.Group):
            node = file[replace(source, part=None).choose(_arrays_in(node))]
        elif node is None:
            node = file[source.choose(_arrays_in(file))]
        return values_of(node)


def values_of(dataset: h5py.Dataset) -> np.ndarray:
    values = np.asarray(dataset[()])
    if values.dtype.names == ("real", "imag"):
        joined = values["real"].astype(np.result_type(values.dtype["real"], np.complex64))
        joined.imag = values["imag"]
        return joined
    return values


def check_part(path: Path, part: str) -> None:
    name = PurePosixPath("/", part)
    if not name.name:
        raise DataError(f"{path}: {part!r} is the whole file. Name a dataset, as in {path}:result")
    if not path.exists():
        return
    with h5py.File(path, "r") as file:
        if isinstance(file.get(str(name)), h5py.Group):
            raise DataError(
                f"{path}: {part!r} is a group, whose contents would be lost. Name a dataset in it."
            )
        for parent in map(str, name.parents[:-1]):
            if parent in file and not (isinstance(file[parent], h5py.Group) and file[parent].file == file):
                raise DataError(f"{path}: {parent!r} is not a group of this file. Choose another name.")


def write(target: Target) -> None:
    if target.extend:
        shutil.copyfile(target.path, target.scratch)
    # Through a Python file, a full disk is a plain OSError and leaves the HDF5 library in good order.
    with target.scratch.open("r+b") as stream, h5py.File(stream, "r+" if target.extend else "w") as file:
        for name, array in target.arrays.items():
            if name in file:
                del file[name]
            file[name] = array


def _arrays_in(group: h5py.Group) -> list[str]:
    names: list[str] = []

    def visit(_: str, node: h5py.HLObject) -> None:
        if isinstance(node, h5py.Dataset) and node.dtype.kind not in "OS":
            names.append(node.name.lstrip("/"))

    group.visititems(visit)
    return names
