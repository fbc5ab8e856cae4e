"""The files that a batch's patterns match, and where each one's result goes."""

from __future__ import annotations

import glob
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from proxdsl.cli import files
from proxdsl.cli.files.formats import format_of
from proxdsl.errors import DataError


@dataclass(frozen=True)
class Item:
    name: str  # the file's path from the folder that all matches share
    path: Path
    specs: dict[str, str]  # for each name with a pattern that has a file for this item
    output: Path


def items(patterns: Mapping[str, str], folder: Path, suffix: str | None) -> list[Item]:
    """One for each match of the first pattern. Other patterns are paired with it by name, less the suffix."""
    matches = {name: _matches(pattern, folder) for name, pattern in patterns.items()}
    by_stem = {name: _by_stem(found) for name, found in list(matches.items())[1:]}
    first, found = next(iter(matches)), []
    for name, spec in matches[first].items():
        stem = name.with_suffix("")
        partners = {other: specs[stem] for other, specs in by_stem.items() if stem in specs}
        lossless = ".png" if name.suffix.lower() in (".jpg", ".jpeg") else name.suffix
        output = folder / name.with_name(stem.name + (f".{suffix.lstrip('.')}" if suffix else lossless))
        found.append(Item(name.as_posix(), files.split_spec(spec)[0], {first: spec, **partners}, output))
    if suffix:
        format_of(found[0].output)
    return found


def _by_stem(matches: Mapping[Path, str]) -> dict[Path, str]:
    stems: dict[Path, str] = {}
    for name, spec in matches.items():
        if (other := stems.setdefault(name.with_suffix(""), spec)) != spec:
            raise DataError(
                f"{other} and {spec} differ only in their suffix, so they cannot be paired by name."
            )
    return stems


def _matches(pattern: str, folder: Path) -> dict[Path, str]:
    wanted, part = files.split_spec(pattern)
    paths = [Path(path) for path in sorted(glob.glob(str(wanted), recursive=True)) if not os.path.isdir(path)]
    # A pattern such as **/*.tif also matches the results of an earlier run.
    paths = [path for path in paths if not path.resolve().is_relative_to(folder.resolve())] or paths
    if not paths:
        raise DataError(f"No file matches {pattern}.")
    root = os.path.commonpath([os.path.abspath(path.parent) for path in paths])
    return {Path(os.path.relpath(path, root)): f"{path}:{part}" if part else str(path) for path in paths}


def check_distinct(outputs: Iterable[tuple[Path, str]], inputs: Iterable[str | Path]) -> None:
    """Refuses outputs, each given with what it is for, that would replace an input or each other."""
    taken = {_identity(path): path for spec in inputs if (path := files.split_spec(spec)[0]).exists()}
    purposes: dict[Path, str] = {}
    for output, purpose in outputs:
        if output.exists() and (given := taken.get(_identity(output))):
            raise DataError(f"{output}: this would replace the input {given}. Choose another folder.")
        if (other := purposes.setdefault(output, purpose)) != purpose:
            raise DataError(f"{other} and {purpose} would both be written to {output}. Rename one of them.")


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino
