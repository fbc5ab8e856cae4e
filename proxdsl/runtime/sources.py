"""Finds and reads model files."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from importlib.resources import files
from pathlib import Path

from proxdsl.errors import ModelError, suggestion

_MOST_BYTES = 4_000_001  # beyond what the parser accepts, so that a huge file is refused unread


def examples() -> dict[str, Path]:
    """The shipped models, by name."""
    shipped = sorted(Path(str(entry)) for entry in files("proxdsl.examples").iterdir())
    return {path.stem: path for path in shipped if path.suffix == ".prox"}


def locate(model: str | os.PathLike[str]) -> Path:
    """A model file, or else the shipped example of that name."""
    if not isinstance(model, str | os.PathLike):
        raise ModelError(f"a model is given by its path or an example's name, not as {type(model).__name__}")
    if "\n" in str(model).strip() and not os.path.isfile(model):
        raise ModelError("a model is given by its path, not by its text", "Save the text in a .prox file.")
    path = Path(model)
    if os.path.isfile(path):
        return path
    if str(model) in examples():
        return examples()[str(model)]
    beside = [str(p) for p in path.parent.glob("*.prox")] if os.path.isdir(path.parent) else []
    fix = suggestion(str(model), [*beside, *examples()]) or "`proxdsl examples` lists the shipped models."
    raise ModelError(f"there is no model file {str(model)!r}", fix)


def file_reader(folder: Path) -> Callable[[str], str]:
    def read(name: str) -> str:
        path = folder / name
        try:
            if not path.is_file():
                raise ModelError(f"there is no file {str(path)!r}")
            with path.open(encoding="utf-8-sig") as file:
                return file.read(_MOST_BYTES)
        except UnicodeDecodeError:
            raise ModelError(f"{path} is not UTF-8 text", "Save it as UTF-8.") from None
        except (OSError, ValueError) as error:
            raise ModelError(f"{str(path)!r} cannot be read: {error}") from None

    return read


def mapping_reader(sources: Mapping[str, str]) -> Callable[[str], str]:
    def read(name: str) -> str:
        if name not in sources:
            raise ModelError(f"the file {name!r} is not among the model's sources")
        return sources[name]

    return read
