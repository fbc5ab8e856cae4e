"""Which rows of a table are its title, its header and its data."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import mode

from .cells import is_number, is_text, readings
from .request import Source
from .rows import SAMPLE, SPREADSHEET_ERROR, Row, split_rows

TOTALS = frozenset({"total", "totals", "grand total", "sum", "mean", "average"})
# Such as "<5", "3 kg" and "about 4".
_MISTYPED_NUMBER = re.compile(r"^[^\w(\[]*\d|[\s=:]\d+[.,]\d|^[a-z.]+ -?\d+$")
_YEAR = re.compile(r"(18|19|20|21)\d\d")


@dataclass(frozen=True)
class Layout:
    """`headers` are the rows that name columns, the main one first. `data` rows have `width` cells."""

    rows: list[Row]
    separator: str
    headers: list[Row]
    data: list[Row]
    width: int


def find_layout(source: Source) -> Layout:
    rows, separator = split_rows(source)
    filled = [row for row in rows if any(row.cells) and not row.is_comment]
    columns = _Columns(filled)
    if not columns.numeric:
        raise source.error("the table has no numbers below its header.")
    headers = _named_header(source, filled, columns) or _numbered_header(source, filled, columns)
    if headers:
        top, start = min(row.line for row in headers), max(row.line for row in headers) + 1
    else:
        top = start = _first_data_line(filled, columns)
        headers = _comment_header(rows, start, columns, separator)
    if top > filled[0].line:
        source.note(f"the text above line {top} was taken for a title.")
    elif not headers and not any(row.is_comment for row in rows[: start - 1]):
        start = 1  # with nothing above them, blank lines are gaps in the data
    body = [row for row in rows if row.line >= start and not row.is_comment]
    width = _used_width(headers[0]) if headers else min(max(map(_used_width, body)), columns.count)
    if not headers and width < columns.count and separator != " ":
        source.note(f"the empty columns after column {width} were left out. Write NaN in one to keep it.")
    data = _data_rows(source, body, width)
    return Layout(rows, separator, headers, data, width)


class _Columns:
    """What the columns hold, judged by the last rows, which no title or header reaches."""

    def __init__(self, filled: list[Row]) -> None:
        self.sample = sample = filled[max(len(filled) // 2, len(filled) - SAMPLE) :]
        numbers = Counter(i for row in sample for i, cell in enumerate(row.cells) if is_number(cell))
        texts = Counter(i for row in sample for i, cell in enumerate(row.cells) if is_text(cell))
        self.labels = {i for i in texts if texts[i] > numbers[i]}
        self.used = set(numbers) | set(texts)
        self.count = mode(len(row.cells) for row in sample) if sample else 0
        self.numeric = set(range(self.count)) - self.labels

    def values(self, row: Row) -> list[str]:
        return [cell for i, cell in enumerate(row.cells) if i not in self.labels and cell]

    def is_wide(self, row: Row) -> bool:
        """Whether the row spans the table, as a title does not. A header's corner may be empty."""
        named = sum(1 for i in self.used if i < len(row.cells) and row.cells[i])
        return 2 * (named + (row.cells[0] == "")) > len(self.used)

    def is_wordy(self, row: Row) -> bool:
        return any(map(is_text, self.values(row))) and not any(map(is_number, row.cells))

    def is_clean(self, row: Row) -> bool:
        values = self.values(row)
        return len(row.cells) >= self.count and bool(values) and not any(map(is_text, values))


def _named_header(source: Source, filled: list[Row], columns: _Columns) -> list[Row]:
    """The last rows of words above the numbers: the names, with any group names and units."""
    run: list[Row] = []
    for row in filter(columns.is_wide, filled):
        if columns.is_clean(row) or (run and not any(map(is_text, columns.values(row)))):
            break
        if not columns.is_wordy(row):
            continue
        is_next = bool(run) and row.line == run[-1].line + 1
        if is_next and any(map(_is_bad_value, row.cells)):
            break
        run = [*run, row] if is_next else [row]
    if len(run) == 1 and re.fullmatch(r"[<>~]?[\d.,]+ ?%?|#.*", "".join(run[0].cells)):
        return []  # a lone bad value, not a name
    if len(run) > 1:
        source.note(f"lines {run[0].line} to {run[-1].line} were all taken for the header.")
    return sorted(run, key=lambda row: -sum(map(bool, row.cells)))


def _is_bad_value(text: str) -> bool:
    """Whether text looks like a value gone wrong, and so must not be skipped as a name."""
    return bool(_MISTYPED_NUMBER.search(text) or SPREADSHEET_ERROR.fullmatch(text))


def _numbered_header(source: Source, filled: list[Row], columns: _Columns) -> list[Row]:
    """A header that has numbers among its names, such as years or wavelengths."""
    start = _first_data_line(filled, columns)
    row, *below = [row for row in filled[:SAMPLE] if row.line >= start] or filled[-1:]
    # Text over an empty column says nothing about the row.
    over_nothing = {cell for i, cell in enumerate(row.cells) if i not in columns.used and is_text(cell)}
    values = [cell for cell in columns.values(row) if cell not in over_nothing]
    next_values = next(filter(None, map(columns.values, below)), [])
    words = [cell for cell in values if is_text(cell)]
    is_axis = _is_axis(values)
    fractions_below = any("." in cell or "," in cell for cell in next_values)
    are_years = all(map(_YEAR.fullmatch, values)) and not any(map(_YEAR.fullmatch, next_values[:1]))
    counts_from_0 = values == [str(i) for i in range(len(values))]  # as pandas names columns

    if not values or not columns.is_wide(row):
        found = False
    elif words:
        found = words == row.cells[:1] or 2 * len(words) > len(values)
        found = found and not any(map(_is_bad_value, words))
    elif are_years and columns.labels and (fractions_below or (len(values) > 2 and is_axis)):
        return [row]
    elif row.cells[0] == "" and below:
        found = (is_axis and 0 in columns.labels) or (counts_from_0 and below[0].cells[0] == "0")
    elif columns.labels and is_axis and len(values) > 2 and below:
        if len(values) >= 8 and not _is_axis(next_values):  # too orderly for a row of such data
            source.note(f"line {row.line} was taken for the header, because its numbers are in order.")
            return [row]
        raise source.error(
            f"{', '.join(values[:3])}... may be column names or data. If they are names, put a letter "
            "before each; if not, add a header above them.",
            row.line,
        )
    else:
        found = is_axis and (are_years or counts_from_0) and fractions_below
    if found:
        source.note(f"line {row.line} was taken for the header, although it holds numbers.")
    elif columns.labels or (counts_from_0 and fractions_below):
        source.note(f"no header was found, so line {row.line} was read as data.")
    return [row] if found else []


def _is_axis(cells: list[str]) -> bool:
    """Whether the cells are numbers that only rise or only fall."""
    if len(cells) < 2 or not all(map(is_number, cells)):
        return False
    steps = [b - a for a, b in pairwise(min(readings(cell).values()) for cell in cells)]
    return min(steps) > 0 or max(steps) < 0


def _first_data_line(filled: list[Row], columns: _Columns) -> int:
    """The first line that is no title. A title starts with text, and does not span the table."""
    for row in filled:
        is_label = 0 in columns.labels and len(row.cells) >= columns.count
        is_title = is_text(row.cells[0]) and not columns.is_wide(row)
        if not is_title or (is_label and columns.is_clean(row)):
            return row.line
    return filled[0].line


def _comment_header(rows: list[Row], start: int, columns: _Columns, separator: str) -> list[Row]:
    """Names in a comment just above the numbers, as numpy.savetxt writes them."""
    for row in rows:
        if row.line == start - 1 and row.is_comment and row.cells[0].startswith("#"):
            names = row.cells[1:] if row.cells[0] == "#" and separator == " " else row.cells
            names = [names[0].removeprefix("# "), *names[1:]] if names else []
            if len(names) == columns.count:
                return [Row(row.line, row.saved, names)]
    return []


def _used_width(row: Row) -> int:
    """The number of cells without the empty ones at the end."""
    width = len(row.cells)
    while width and not row.cells[width - 1]:
        width -= 1
    return width


def _data_rows(source: Source, rows: list[Row], width: int) -> list[Row]:
    """Rows that all have `width` cells. A gap keeps its place wherever it could be a missing value."""
    end = len(rows)
    while end and not any(rows[end - 1].cells) and rows[end - 1].saved != [""]:  # "" is a stated gap
        end -= 1
    if end < len(rows) and (width == 1 or len(rows[end].cells) > 1):
        source.note(f"the empty rows from line {rows[end].line} on were left out. Write NaN for a last gap.")
    rows = rows[:end]
    if len(rows) > 1 and rows[-1].cells[0].casefold().rstrip(":") in TOTALS:
        total = rows.pop()
        source.note(f"the row {total.cells[0]!r} on line {total.line} was left out.")
    data = []
    for row in rows:
        if len(row.cells) < width and not any(row.cells):
            if width > 1:
                continue
            row.cells = [""]
        if len(row.cells) < width or any(row.cells[width:]):
            raise source.error(
                f"the row has {len(row.cells)} cells, and the table has {width} columns. "
                "Is it cut off? Otherwise name every column, and quote values that hold the separator.",
                row.line,
            )
        data.append(row)
    if not data:
        raise source.error("the table has a header and no data.")
    if width == 1 and (gaps := [row.line for row in data if not row.cells[0]]):
        source.note(f"{len(gaps)} blank line(s), from line {gaps[0]} on, were read as missing values (NaN).")
    return data
