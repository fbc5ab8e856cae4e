"""A table's text as rows of cells."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from .cells import is_number, is_text, readings
from .request import Source

SAMPLE = 200  # rows that decide the separator and the kinds of column
SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]|#N/A|#{3,8}")


@dataclass(slots=True)
class Row:
    """The cells of a line as saved, and without surrounding spaces. A blank line has none."""

    line: int
    saved: list[str]
    cells: list[str]

    @property
    def is_comment(self) -> bool:
        first = self.cells[0] if self.cells else ""
        if not first.startswith(("#", "```", "sep=")) or SPREADSHEET_ERROR.fullmatch(first):
            return False
        return first.split()[0] == "#" or not any(map(is_number, self.cells[1:]))  # "#1" may be a label


def split_rows(source: Source) -> tuple[list[Row], str]:
    """The file's rows and its separator."""
    # Labels in a legacy encoding do no harm to the numbers, and are written back as they were.
    text = source.path.read_bytes().decode("utf-8-sig", "surrogateescape")
    if "\0" in text[:8]:
        raise source.error("this is not UTF-8 text. Save the table as 'CSV UTF-8'.")
    text = text.replace("\r\r\n", "\n")  # from CSV writers on Windows that translate line ends twice
    text = re.sub(r"(?m)^ +(?=\r?$)", "", text)  # csv would read a line of spaces as it reads ""
    separator = _separator(source, text)
    return list(_parse(source, text, separator, strict=True)), separator


def _parse(source: Source, text: str, separator: str, strict: bool = False) -> Iterator[Row]:
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict
    )
    line = 1
    try:
        for saved in reader:
            cells = [cell.strip() for cell in saved]
            yield Row(line, saved, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise source.error(f"the row cannot be split into cells ({error}). Check its quotes.", line) from None


def _separator(source: Source, text: str) -> str:
    if stated := re.match(r'"?sep=([^\r\n"])', text):
        return stated[1]

    def sample(separator: str) -> list[Row]:
        """Rows from after any title: the later half of the first ones."""
        rows = (row for row in _parse(source, text, separator) if any(row.cells) and not row.is_comment)
        first = list(islice(rows, SAMPLE))
        return first[len(first) // 2 :]

    for separator in "\t;,|":
        rows = sample(separator)
        if separator == "," and _has_decimal_commas(source, text):
            return ";"
        if rows and 2 * sum(len(row.cells) > 1 for row in rows) >= len(rows):
            return separator
    spaced = [[cell for cell in row.cells if cell] for row in sample(" ")]
    if spaced and all(len(cells) > 1 and any(map(is_number, cells)) for cells in spaced):
        return " "
    return "\t" if source.path.suffix.lower() == ".tsv" else ","


def _has_decimal_commas(source: Source, text: str) -> bool:
    """Whether lines such as 1,5 are one column: with nothing to separate, it is saved without semicolons."""
    rows = [row for row in islice(_parse(source, text, ";"), SAMPLE) if any(row.cells) and not row.is_comment]
    lines = [row.cells[0] for row in rows]
    start = next((i for i, line in enumerate(lines) if not is_text(line)), len(lines))
    above, values = lines[:start], lines[start:]
    pairs = [row for row in rows[start:] if "," in row.cells[0] and f'"{row.cells[0]}"' not in text]
    if not pairs or any("," not in readings(line) for line in values):
        return False
    if source.path.suffix.lower() == ".tsv" and source.rank != 2:
        return True
    if source.rank == 2 or above:
        return source.rank != 2 and "," not in above[-1]
    raise source.error(
        f"{pairs[0].cells[0]!r} may be two columns or one number with a decimal comma. "
        "Add a header that names each column.",
        pairs[0].line,
    )
