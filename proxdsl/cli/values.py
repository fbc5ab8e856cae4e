"""NAME=VALUE: sorts the names by what they are in the model, and reads their numbers and files."""

from __future__ import annotations

import glob
import math
import os
from argparse import Namespace
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from proxdsl.cli import files
from proxdsl.errors import DataError, suggestion
from proxdsl.runtime.arguments import OPTION_NAMES, model_names

_MOST_IN_RANGE = 100_000


@dataclass
class Values:
    """Text in `data` and `truth` names a file that has not been read."""

    data: dict[str, Any] = field(default_factory=dict)  # what Solver(...) takes
    params: dict[str, Any] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)
    truth: dict[str, Any] = field(default_factory=dict)

    @staticmethod
    def sorted_from(model: Mapping[str, Any], keywords: Mapping[str, Any], truth: bool = False) -> Values:
        values, sigma = Values(), model["observe"]["sigma"]
        data = [*model["data"], *filter(None, [sigma]), *model["sizes"], *model["derived_sizes"]]
        places = {
            **dict.fromkeys(OPTION_NAMES, values.options),
            **dict.fromkeys(["truth", *model["outputs"]] if truth else [], values.truth),
            **dict.fromkeys([*data, "dtype"], values.data),
            **dict.fromkeys([*model["params"], *model["choices"]], values.params),
        }
        for name, value in model_names(keywords).items():
            if name not in places:
                raise _unknown_name(model, name, places)
            if places[name] is values.params and isinstance(value, str):
                raise DataError(f"{name} takes a number, or in a sweep 1,2,4 or 0.1:10:20, not {value!r}.")
            places[name][name] = os.fspath(value) if isinstance(value, os.PathLike) else value
        if "truth" in values.truth:
            values.truth[next(iter(model["truth"]))] = values.truth.pop("truth")
        return values

    @staticmethod
    def parsed(model: Mapping[str, Any], arguments: Namespace, truth: bool = False) -> Values:
        """The words NAME=VALUE of a command line, and those of its options that the solver takes."""
        keywords = assignments(arguments.values)
        flags = {name: getattr(arguments, name, None) for name in (*OPTION_NAMES, "dtype")}
        flags["probes"] = flags["probes"] and _value("probes", flags["probes"])
        flags["settings"] = assignments(getattr(arguments, "set", [])) or None
        given = {name: value for name, value in flags.items() if value is not None}
        return Values.sorted_from(model, given | keywords, truth)

    @property
    def specs(self) -> list[str]:
        return [value for name, value in (self.data | self.truth).items() if names_file(name, value)]


def _unknown_name(model: Mapping[str, Any], name: str, known: Iterable[str]) -> DataError:
    takes = [*model["data"], *filter(None, [model["observe"]["sigma"]]), *model["params"], *model["choices"]]
    if name in model["outputs"]:
        fix = f"It is what the model solves for: write it with -o {name}=FILE."
    elif name in model["settings"]:
        fix = f"To hold that setting of the scheme, use --set {name}=VALUE."
    else:
        fix = suggestion(name, known)
    return DataError(f"The model takes no '{name}'. {fix} It takes: {', '.join(takes)}.".replace("  ", " "))


def names_file(name: str, value: Any) -> bool:
    return isinstance(value, str) and name != "dtype"


def is_pattern(spec: str) -> bool:
    path, _ = files.split_spec(spec)
    return glob.has_magic(str(path)) and not os.path.exists(path)


def read_all(
    model: Mapping[str, Any], values: Mapping[str, Any], hear: Callable[[Iterable[str]], None]
) -> dict[str, Any]:
    """The values with their files read. `hear` is told the readers' notes."""
    loaded = dict(values)
    for name, spec in values.items():
        if not names_file(name, spec):
            continue
        if not files.is_file_spec(spec) and not os.path.exists(spec):
            raise DataError(
                f"{name}={spec} is neither a number nor a file with a suffix such as .npy or .tif."
            )
        entry = model["data"].get(name)
        rank = entry and (2 if entry["kind"] == "operator" else len(entry["axes"]))
        found = files.read(spec, rank)
        hear(found.notes)
        loaded[name] = found.value
    return loaded


def model_files(path: Path, sources: Iterable[str]) -> list[str]:
    """A model's file and its imports, which no output may replace."""
    return [str(path.parent / name) for name in sources]


def assignments(words: Iterable[str]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for word in words:
        name, equals, text = word.partition("=")
        if not (equals and name and text):
            raise DataError(
                f"{word!r} is not of the form NAME=VALUE, without spaces. Quote a path that has spaces, "
                "and a pattern: y='frames/*.tif'."
            )
        name = name.encode(errors="surrogateescape").decode(
            errors="replace"
        )  # λ, typed under an ASCII locale
        if name in values:
            raise DataError(f"{name} is given twice.")
        values[name] = _value(name, text)
    return values


def _value(name: str, text: str) -> Any:
    """A number, a list or a range; anything else stays text."""
    spaced = text.removesuffix(":lin").removesuffix(":log")
    try:
        if ":" in spaced:
            return _range(name, [float(part) for part in spaced.split(":")], text.endswith(":lin"))
        numbers = [_number(part) for part in text.strip("[]").split(",")]
    except ValueError:
        return text
    return numbers if "," in text or text.startswith("[") else numbers[0]


def _number(text: str) -> complex:
    if text.endswith("j"):
        return complex(text)
    return int(text) if text.isdecimal() and len(text) < 19 else float(text)


def _range(name: str, parts: list[float], linear: bool) -> list[float]:
    if len(parts) != 3 or not all(map(math.isfinite, parts)) or parts[2] not in range(1, _MOST_IN_RANGE + 1):
        raise DataError(
            f"A range is FIRST:LAST:COUNT, as in {name}=0.1:10:20, with a count from 1 to {_MOST_IN_RANGE:,}."
        )
    first, last, count = parts
    if not linear and min(first, last) <= 0:
        raise DataError(
            f"The range of {name} is log-spaced, so its ends must be positive. Add :lin for even steps."
        )
    spaced = (np.linspace if linear else np.geomspace)(first, last, int(count))
    return [float(f"{value:.14g}") for value in spaced]  # so that 1:8:4 holds exactly 2 and 4
