"""Which result goes to which file. Every file is checked before the work starts."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from proxdsl.cli import files
from proxdsl.cli.files.formats import format_of
from proxdsl.errors import DataError, suggestion


class Destinations:
    """The files that one command will write: none is an input, and none is named twice."""

    def __init__(self, inputs: Iterable[str | Path]) -> None:
        self._inputs = list(inputs)
        self._parts: dict[str, set[str | None]] = {}

    def claim(self, path: str | Path, suffixes: Sequence[str] = (), part: str | None = None) -> Path:
        """A missing folder is made if its own folder exists; more than that is likely a slip."""
        path = Path(os.path.expanduser(path))
        if suffixes and path.suffix.lower() not in suffixes:
            raise DataError(f"{path}: the name must end in {' or '.join(suffixes)}.")
        parts = self._parts.setdefault(os.path.realpath(path), set())
        if parts and (part is None or parts & {part, None}):
            raise DataError(
                f"{path}: two outputs would be written to this file. Give each a name of its own."
            )
        parts.add(part)
        with suppress(OSError):  # the check that follows says what is wrong
            path.parent.mkdir()
        files.check_writable(path, self._inputs)
        return path

    def claim_data(self, spec: str) -> None:
        path, part = files.split_spec(spec)
        if spec.endswith(("/", os.sep)) or os.path.isdir(path):
            raise DataError(f"{spec}: this is a folder. Name a file in it, or give a pattern for a batch.")
        format_of(path)
        self.claim(path, part=part)


def targets(model: Mapping[str, Any], words: Iterable[str]) -> list[tuple[str, list[str]]]:
    """For each `-o [NAME=]FILE`, the file and the names of the outputs that it takes."""
    outputs, found = list(model["outputs"]), []
    for word in words:
        name, equals, spec = word.partition("=")
        if name in outputs and equals:
            found.append((spec, [name]))
        elif equals and name.isidentifier() and name not in model["params"] | model["choices"]:
            fix = suggestion(name, outputs) or f"Its outputs are: {', '.join(outputs)}."
            raise DataError(f"The model has no output called '{name}'. {fix}")
        else:
            found.append((word, outputs_for(word, outputs)))
    return found


def outputs_for(spec: str, outputs: Sequence[str]) -> list[str]:
    """All outputs if the file can hold arrays of any shapes by name, and else the main one."""
    path, _ = files.split_spec(spec)
    takes_all = path.suffix and files.holds_several(spec) and format_of(path).name != "table"
    return list(outputs if takes_all else outputs[:1])
