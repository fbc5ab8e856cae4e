"""What a batch has finished and from what, so that a rerun skips only results that are still right."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from proxdsl.cli import files
from proxdsl.cli.values import names_file


class Journal:
    """A line is appended after each result is in place, so a run may be killed at any moment."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._entries: dict[str, tuple[str, dict[str, Any]]] = {}
        for line in path.read_bytes().splitlines() if path.exists() else ():
            with suppress(ValueError, TypeError):  # a line that was cut off: that file is done again
                name, source, record = json.loads(line)
                self._entries[name] = source, record

    def find(self, name: str, source: str) -> dict[str, Any] | None:
        known, record = self._entries.get(name, ("", None))
        return record if known == source else None

    def add(self, name: str, source: str, record: Mapping[str, Any]) -> None:
        with self._path.open("a", encoding="ascii") as file:
            file.write("\n" + json.dumps([name, source, record]))


def fingerprint(*settings: object, data: Mapping[str, Any]) -> str:
    described = {name: _described(name, value) for name, value in sorted(data.items())}
    return hashlib.sha256(ascii((settings, described)).encode()).hexdigest()[:32]


def _described(name: str, value: Any) -> object:
    """A file by its size and time, an array by its contents, and an operator only by its type and shape."""
    if names_file(name, value):
        path, part = files.split_spec(value)
        return path.exists() and (path.name, part, path.stat().st_size, path.stat().st_mtime_ns)
    if hasattr(value, "tocsr"):
        rows = value.tocsr()
        return rows.shape, [_described(name, part) for part in (rows.data, rows.indices, rows.indptr)]
    if hasattr(value, "matvec"):
        return type(value).__name__, value.shape
    if hasattr(value, "__array__"):
        array = np.asarray(value)
        return array.shape, array.dtype.str, hashlib.sha256(array.tobytes()).hexdigest()
    return value
