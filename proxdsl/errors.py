"""The errors and warnings that a user can cause."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from dataclasses import dataclass


class ProxError(Exception):
    """A fault in the model, the data or the arguments."""


class DataError(ProxError):
    """Data, a file or an argument that cannot be used."""


class DivergenceError(ProxError):
    """The iteration left the finite numbers."""


class BackendError(ProxError):
    """The backend cannot run on this machine, or the problem does not fit in its memory."""


class ProxWarning(UserWarning):
    """A result that needs a second look."""


@dataclass(frozen=True)
class Place:
    """A position in a model file. Lines and columns count from 1; `text` is the whole line."""

    file: str
    line: int
    column: int
    text: str


class ModelError(ProxError):
    """A fault in a model's text: where it is, its cause and a likely fix."""

    def __init__(self, cause: str, fix: str = "", place: Place | None = None) -> None:
        super().__init__(cause, fix, place)
        self.cause, self.fix, self.place = cause, fix, place

    def __str__(self) -> str:
        lines = [self.cause]
        if place := self.place:
            start = max(place.column - 80, 0)
            shown = place.text[start : start + 160].replace("\t", " ")
            lines = [
                f"{place.file}:{place.line}:{place.column}: {self.cause}",
                f"    {shown}",
                f"    {' ' * (place.column - 1 - start)}^",
            ]
        return "\n".join([*lines, f"  {self.fix}"] if self.fix else lines)


def suggestion(name: str, known: Iterable[str]) -> str:
    """The likely fix for a misspelt name, or '' if nothing known is close."""
    by_case = {candidate.lower(): candidate for candidate in sorted(known)}
    close = difflib.get_close_matches(str(name).lower(), by_case, n=1)
    return f"Did you mean '{by_case[close[0]]}'?" if close else ""
