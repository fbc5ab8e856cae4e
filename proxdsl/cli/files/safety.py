"""Outputs that replace no input, and appear whole or not at all."""

from __future__ import annotations

import os
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from proxdsl.errors import DataError

from .formats import split_spec


def check_writable(path: str | os.PathLike[str], inputs: Iterable[str | os.PathLike[str]] = ()) -> None:
    """Refuse a path of any format that cannot be written, or is one of the `inputs` (paths or specs)."""
    place = _resolve(path)
    if os.path.exists(place):
        for spec in inputs:
            given, _ = split_spec(spec)
            if os.path.exists(given) and place.samefile(given):
                raise DataError(f"{path}: this would replace the input {given}. Choose another name.")
    with _scratch(path):  # permissions and mount options are too many to predict, so try
        pass


@contextmanager
def atomic(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a temporary path with the same suffix, which replaces `path` if the block succeeds."""
    place = _resolve(path)
    with _scratch(path) as scratch:
        yield scratch
        with scratch.open("rb+") as file:
            os.fsync(file.fileno())  # network disks report that they are full only now
        if place.exists():
            shutil.copymode(place, scratch)
        scratch.replace(place)


def _resolve(path: str | os.PathLike[str]) -> Path:
    """Follow links, so that a link stays a link and its file is replaced."""
    return Path(os.path.realpath(os.path.expanduser(path)))


@contextmanager
def _scratch(path: str | os.PathLike[str]) -> Iterator[Path]:
    """An empty hidden file beside `path`, removed afterwards."""
    place = _resolve(path)
    scratch = place.parent / f".partial-{os.urandom(6).hex()}{Path(path).suffix}"
    try:
        _check_place(path, place)
        scratch.touch(exist_ok=False)  # unlike mkstemp, this follows the umask
        yield scratch
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else f"{error}; the disk may be full"
        raise DataError(f"{path}: cannot be written: {cause}. Nothing was changed.") from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def _check_place(path: str | os.PathLike[str], place: Path) -> None:
    if not place.parent.is_dir():
        raise DataError(f"{path}: there is no folder {place.parent}. Create it first.")
    try:
        mode = place.stat().st_mode  # unlike `exists`, this fails on a name that is too long
    except FileNotFoundError:
        return
    if stat.S_ISDIR(mode):
        raise DataError(f"{path}: this is a folder. Name a file in it.")
    if not stat.S_ISREG(mode):
        raise DataError(f"{path}: this is a device or a pipe. Name an ordinary file.")
    if not os.access(place, os.W_OK):
        raise DataError(f"{path}: the file is read-only. Choose another name.")
