"""The table of formats, and how `path:part` names one of them."""

from __future__ import annotations

import importlib
import os
import re
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from proxdsl.errors import DataError


@dataclass(frozen=True)
class Format:
    """A kind of file. Its module has `read(source)` and, unless `ranks` is empty, `write(target)`.

    The module of a `named` format also has `check_part(path, part)`, which refuses a part that cannot
    be written there.
    """

    name: str
    module_name: str
    suffixes: tuple[str, ...]
    signatures: tuple[bytes, ...] = ()  # how such files begin
    ranks: range = range(33)  # the numbers of axes that can be written
    complex: bool = True
    named: bool = False  # holds several arrays by name
    matrices: bool = False  # stores a scalar or a series with two axes
    bits: int | None = None  # the greatest depth of a format that holds only whole numbers

    @property
    def module(self) -> ModuleType:
        return importlib.import_module(f"{__package__}.{self.module_name}")


FORMATS = (
    Format("NumPy", "npy", (".npy",), (b"\x93NUMPY",)),
    Format("zip", "npz", (".npz",), (b"PK\x03\x04",), named=True),
    Format("PNG", "png", (".png",), (b"\x89PNG",), range(2, 4), complex=False, bits=16),
    Format("JPEG", "jpeg", (".jpg", ".jpeg"), (b"\xff\xd8\xff",), range(2, 4), complex=False, bits=8),
    Format("TIFF", "tiff", (".tif", ".tiff"), (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"), range(2, 33)),
    Format("table", "table", (".csv", ".tsv", ".txt"), (), range(3), False, named=True, matrices=True),
    Format("MATLAB", "matlab", (".mat",), (b"MATLAB 5.0 MAT", b"MATLAB 7.3 MAT"), named=True, matrices=True),
    Format("HDF5", "hdf5", (".h5", ".hdf5", ".hdf", ".nxs"), (b"\x89HDF",), named=True),
    Format("Matrix Market", "mtx", (".mtx", ".mtx.gz"), (b"%%MatrixMarket",), range(3), matrices=True),
    Format("Python", "script", (".py",), ranks=range(0)),
)

# A suffix at the end of a path; the exponent of 1.e3 is none.
_PATH_END = re.compile(r"\.(?![eE]\d)[A-Za-z]\w*(?=:|$)")


def is_file_spec(text: str) -> bool:
    """Whether an argument's value names a file, of a known format or not, rather than numbers."""
    return _PATH_END.search(text) is not None


def split_spec(spec: str | os.PathLike[str]) -> tuple[Path, str | None]:
    """The path and the part of `path:part`. Either may hold colons, so the path ends at a suffix."""
    text = os.path.expanduser(spec)
    ends = [match.end() for match in _PATH_END.finditer(text)]
    existing = [end for end in reversed(ends) if os.path.isfile(text[:end])]
    known = [end for end in ends if find_format(text[:end])]
    end = (existing or known or ends or [len(text)])[0]
    return Path(text[:end]), text[end + 1 :] or None


def format_of(path: Path) -> Format:
    if found := find_format(path.name):
        return found
    known = ", ".join(suffix for kind in FORMATS for suffix in kind.suffixes)
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise DataError(f"{path}: workbooks are neither read nor written. Save the sheet as .csv.")
    raise DataError(f"{path}: the name does not end in a known format. Use one of {known}.")


def holds_several(spec: str | os.PathLike[str]) -> bool:
    """Whether several named arrays can be written there."""
    path, part = split_spec(spec)
    return format_of(path).named and part is None


def find_format(name: str) -> Format | None:
    return next((kind for kind in FORMATS if name.lower().endswith(kind.suffixes)), None)
