"""CSV and TSV tables."""

from __future__ import annotations

import csv
import io
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from pathlib import Path

import numpy as np

from proxdsl.errors import DataError

from .cells import Numbers, is_number, is_text
from .layout import Layout, find_layout
from .request import Source, Target, listing


def read(source: Source) -> np.ndarray:
    table = _Table(source)
    chosen = table.all_numeric() if source.part is None else table.select(source.part)
    if source.rank == 1 and len(chosen) > 1 and len(table.layout.data) > 1:
        raise source.error(
            f"one column is needed, and there are {listing(table.names[i] for i in chosen)}. "
            f"Name it, as in {source.path}:{table.names[chosen[-1]]}"
        )
    return np.column_stack([table.numbers.column(i, repr(table.names[i])) for i in chosen])


class _Table:
    """Columns by name. Without a header they are called 1, 2, 3..."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.layout: Layout = find_layout(source)
        data, width = self.layout.data, self.layout.width
        self.headers = [row.cells[:width] for row in self.layout.headers]
        self.headers = self.headers or [[str(i + 1) for i in range(width)]]
        self.names = self.headers[0]
        self.columns = list(zip(*(row.cells[:width] for row in data), strict=True))
        self.numbers = Numbers(source, [row.line for row in data], self.columns, self.layout.separator)

    def all_numeric(self) -> list[int]:
        labels = [i for i in range(len(self.columns)) if self._holds_labels(i)]
        if len(labels) == len(self.columns):
            return labels  # reading them fails at the first cell that is not a number
        if labels:
            self.source.note(f"columns of labels were left out: {listing(self.names[i] for i in labels)}.")
        return [i for i in range(len(self.columns)) if i not in labels]

    def _holds_labels(self, index: int) -> bool:
        cells = self.columns[index]
        if index == 0 and self.names[0] in ("", "Unnamed: 0"):  # row numbers, as pandas and R save them
            return True
        spread = cells[:: len(cells) // 100 + 1]
        return sum(map(is_text, spread)) > sum(map(is_number, spread))

    def select(self, part: str) -> list[int]:
        """The columns of `a`, `a,b,c`, `a..c` or a mixture. A name may itself hold commas or dots."""
        chosen: list[int] = []
        for item in [part] if self.matches(part) else part.split(","):
            if self.matches(item) or ".." not in item:
                chosen.append(self._index(item))
                continue
            first, last = map(self._index, item.split("..", 1))
            step = 1 if first <= last else -1
            chosen += range(first, last + step, step)
        return chosen

    def matches(self, name: str) -> list[int]:
        """The columns of exactly that name, or else of that name in another letter case."""
        for spelling in (str.strip, _folded):
            for header in self.headers:
                if found := [i for i, cell in enumerate(header) if spelling(cell) == spelling(name)]:
                    return found
        return []

    def _index(self, name: str) -> int:
        found = self.matches(name)
        if not found:
            raise self.source.unknown("column", name, self.names)
        if len(found) > 1:
            raise self.source.error(f"{len(found)} columns are called {name!r}. Rename all but one.")
        return found[0]


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().removeprefix("'").split())


def check_part(path: Path, part: str) -> None:
    if path.exists():
        _extensible(path, part)


def write(target: Target) -> None:
    if target.extend:
        _add_column(target)
    elif len(target.arrays) == 1 and target.array.ndim == 2:
        save(target.scratch, map(_formatted, target.array))
    else:
        columns = []
        for name, array in target.arrays.items():
            if array.ndim < 2:
                columns.append([as_text(name), *_formatted(array)])
            else:
                columns += [[as_text(f"{name}_{i + 1}"), *_formatted(one)] for i, one in enumerate(array.T)]
        if len(set(map(len, columns))) > 1:
            target.note("the columns differ in length, so the shorter ones end in empty cells.")
        save(target.scratch, zip_longest(*columns, fillvalue=""))


def as_text(value: object) -> str:
    """A cell that a spreadsheet will not run as a formula."""
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return "'" + value
    return "" if value is None else str(value)


def save(path: Path, rows: Iterable[Sequence[str]], separator: str | None = None) -> None:
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator or ("\t" if path.suffix.lower() == ".tsv" else ",")).writerows(
        rows
    )
    text = buffer.getvalue()
    # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
    is_unicode = not text.encode("utf-8", "ignore").isascii()
    path.write_bytes(text.encode("utf-8-sig" if is_unicode else "utf-8", "surrogateescape"))


def _formatted(values: np.ndarray) -> list[str]:
    """The shortest digits that read back as the same numbers."""
    return ["NaN" if cell == "nan" else cell for cell in values.ravel().astype(str).tolist()]


def _extensible(path: Path, part: str) -> _Table:
    table = _Table(Source(path, part))
    if not table.layout.headers or table.layout.headers[0].is_comment or table.layout.separator == " ":
        raise DataError(f"{path}: a column can be added only to a CSV or TSV table with a header.")
    return table


def _add_column(target: Target) -> None:
    """Replace or add one column, in the table's own style, and keep all other cells as they are."""
    (name,) = target.arrays
    table = _extensible(target.path, name)
    layout = table.layout
    if target.array.ndim > 1 or target.array.size != len(layout.data):
        raise DataError(
            f"{target.path}: an array of shape {target.array.shape} is not a column for the table's "
            f"{len(layout.data)} rows. Write a new file instead."
        )
    index = (table.matches(name) or [layout.width])[0]
    mark = "," if table.numbers.marks == {","} else "."
    cells = {
        row.line: cell.replace(".", mark)
        for row, cell in zip(layout.data, _formatted(target.array), strict=True)
    }
    if index == layout.width:
        cells[layout.headers[0].line] = as_text(name)
    for row in layout.rows:
        if row.line in cells or (len(row.saved) >= layout.width and not row.is_comment):
            row.saved += [""] * (index + 1 - len(row.saved))
            row.saved[index] = cells.get(row.line, row.saved[index])
    save(target.scratch, (row.saved for row in layout.rows), layout.separator)
