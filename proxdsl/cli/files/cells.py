"""The numbers in a table's cells, with a decimal point or a decimal comma."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from .request import Source

MISSING = frozenset({"", "nan", "-nan", "na", "n/a", "#n/a", "null"})
WORDS = {"true": 1.0, "false": 0.0}
WORDS |= {sign + word: float(sign + "inf") for sign in ("", "+", "-") for word in ("inf", "infinity", "∞")}

_NUMBER = r"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{0} '’]\d{{3}})+)(?:[{1}]\d*)?|[{1}]\d+)(?:e[+-]?\d+)?"
_BY_MARK = {".": re.compile(_NUMBER.format(",", ".")), ",": re.compile(_NUMBER.format(".", ","))}
_GROUPING = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}


def readings(cell: str) -> dict[str, float]:
    """The cell's value under each decimal mark that makes it a number: two for 1,234 and none for text."""
    text = cell.lower() if cell.isascii() else _plain_signs(cell)
    if text in MISSING or text in WORDS:
        return dict.fromkeys(_BY_MARK, WORDS.get(text, np.nan))
    return {
        mark: float(text.translate(_GROUPING[mark])) for mark in _BY_MARK if _BY_MARK[mark].fullmatch(text)
    }


def is_text(cell: str) -> bool:
    return not _BY_MARK["."].fullmatch(cell) and not readings(cell)  # the first test is only quicker


def is_number(cell: str) -> bool:
    return cell.lower() not in MISSING and not is_text(cell)


def _plain_signs(cell: str) -> str:
    """Typographic minus signs and spaces as ASCII. NFKC would also turn 10² into 102."""
    return "".join(" " if unicodedata.category(c) == "Zs" else c for c in cell.lower()).replace("−", "-")


class Numbers:
    """Reads columns of cells. A value such as 1,234 follows the rest of its column, or else of the table."""

    def __init__(
        self, source: Source, lines: Sequence[int], columns: Sequence[Sequence[str]], separator: str
    ):
        self.source, self.lines, self.columns = source, lines, columns
        # Semicolons are the separator of countries where 1.234 is over a thousand.
        self.usually_points = separator != ";"

    @cached_property
    def marks(self) -> set[str]:
        """The decimal marks that some cell of the table can only be read with."""
        return {mark for cells in self.columns for mark in _proofs(cells)}

    @cached_property
    def points_are_decimal(self) -> bool:
        with_commas = (cells for cells in self.columns if "," in "".join(cells))
        return self.usually_points and not any("," in _proofs(cells) for cells in with_commas)

    def column(self, index: int, label: str) -> np.ndarray:
        cells = self.columns[index]
        if self.points_are_decimal and "_" not in "".join(cells):  # float() takes 1_2 for 12
            try:
                return np.array([float(cell or "nan") for cell in cells])
            except ValueError:
                pass  # the slower way below reads more spellings, and finds the line
        options = {cell: readings(cell) for cell in dict.fromkeys(cells)}

        def refuse(cell: str, cause: str) -> Exception:
            return self.source.error(
                f"{cell[:60]!r} in column {label} {cause}", self.lines[cells.index(cell)]
            )

        for cell, values in options.items():
            if not values:
                raise refuse(cell, "is not a number. Correct it, or empty the cell if the value is missing.")
        proofs = _proofs(cells)
        if len(proofs) == 2:
            first, second = proofs.values()
            raise refuse(second, f"has another decimal mark than {first!r}. Use one mark throughout.")
        mark = next(iter(proofs), None)
        if mark is None and (unclear := [c for c, v in options.items() if abs(v["."] - v[","]) > 0]):
            marks = self.marks or ({"."} if "." in unclear[0] and self.usually_points else set())
            if len(marks) != 1:
                small, large = sorted(options[unclear[0]].values(), key=abs)
                raise refuse(
                    unclear[0],
                    f"may be {small:g} or {large:g}. Save the numbers without thousands separators, "
                    "and with more or fewer than three decimals.",
                )
            (mark,) = marks
        return np.array([options[cell][mark or "."] for cell in cells])


def _proofs(cells: Sequence[str]) -> dict[str, str]:
    """For each decimal mark, the first cell that is a number with that mark alone."""
    proofs: dict[str, str] = {}
    for cell in dict.fromkeys(cells):
        if ("." in cell or "," in cell) and len(marks := readings(cell)) == 1:
            proofs.setdefault(next(iter(marks)), cell)
    return proofs
