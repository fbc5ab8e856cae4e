"""What a format's module is asked to read or to write."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from proxdsl.errors import DataError, suggestion

if TYPE_CHECKING:
    import numpy as np


def listing(names: Iterable[str], limit: int = 20) -> str:
    """Names from a file, quoted so that they cannot pass for part of the message."""
    quoted = [repr(name) for name in names]
    if len(quoted) > limit:
        quoted[limit - 1 : -1] = ["..."]
    return ", ".join(quoted)


@dataclass(frozen=True)
class Source:
    """A file to read. `rank` is the number of axes that the model expects, if that is known."""

    path: Path
    part: str | None = None
    rank: int | None = None
    notes: list[str] = field(default_factory=list)

    def note(self, text: str) -> None:
        self.notes.append(f"{self.path}: {text}")

    def error(self, text: str, line: int | None = None) -> DataError:
        return DataError(f"{self.path}, line {line}: {text}" if line else f"{self.path}: {text}")

    def unknown(self, what: str, name: str, known: Collection[str]) -> DataError:
        return self.error(
            f"no {what} {name!r}. There are: {listing(known)}. {suggestion(name, known)}".strip()
        )

    def choose(self, names: Collection[str], what: str = "array") -> str:
        """The part that was asked for, or the only one."""
        if not names:
            raise self.error(f"the file holds no {what}.")
        if self.part is not None:
            if self.part not in names:
                raise self.unknown(what, self.part, names)
            return self.part
        first = next(iter(names))
        if len(names) > 1:
            raise self.error(
                f"the file holds {len(names)} {what}s: {listing(names)}. Name one, as in {self.path}:{first}"
            )
        return first

    def refuse_part(self) -> None:
        if self.part is not None:
            raise self.error(f"the file holds one array and no parts. Leave out ':{self.part}'.")


@dataclass(frozen=True)
class Target:
    """Arrays to write to `scratch`, which then becomes `path`.

    With `extend`, `path` exists and its other parts must be carried over. `like_dtype` is the input's type.
    """

    path: Path
    scratch: Path
    arrays: dict[str, np.ndarray]
    extend: bool
    like_dtype: np.dtype | None
    notes: list[str] = field(default_factory=list)

    @property
    def array(self) -> np.ndarray:
        """The only array, for formats that hold one."""
        (array,) = self.arrays.values()
        return array

    def note(self, text: str) -> None:
        self.notes.append(f"{self.path}: {text}")
