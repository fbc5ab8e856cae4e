"""What the user sees: results on stdout; notes, warnings and progress on stderr."""

from __future__ import annotations

import io
import json
import math
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TextIO

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def tolerate_any_text() -> None:
    """A name such as λ must not crash a console that cannot show it."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def tell(kind: str, text: object) -> None:
    """Control characters, as a file's name may hold, are shown rather than obeyed."""
    shown = _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], str(text))
    over_progress = "\r\x1b[K" if sys.stderr.isatty() else ""
    print(f"{over_progress}{kind}: {shown}", file=sys.stderr)


def notes(texts: Iterable[str]) -> None:
    for text in texts:
        tell("note", text)


def show_warning(message: Warning | str, *_: object, **__: object) -> None:
    tell("warning", " ".join(str(message).split()))


def print_rows(rows: Iterable[tuple[str, str]]) -> None:
    rows = list(rows)
    width = max(len(label) for label, _ in rows)
    for label, text in rows:
        print(f"{label:<{width}}  {text}")


def print_json(stream: TextIO, value: Mapping[str, Any]) -> None:
    print(json.dumps(_plain(value), allow_nan=False), file=stream)


def _plain(value: Any) -> Any:
    """JSON has no NaN and no infinity, so those become null."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


@contextmanager
def progress(task: str) -> Iterator[Callable[[float, str], None] | None]:
    """A `progress=` function that draws a bar with the time left, or None if stderr is no terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}, {remaining} left{postfix}"
    # Left to itself, tqdm draws nothing on a terminal that does not know its size.
    columns, rows = shutil.get_terminal_size()
    with tqdm(
        total=1.0,
        desc=task,
        ncols=columns - 1,
        nrows=rows,
        bar_format=layout,
        leave=False,
        miniters=0,
        smoothing=0,
    ) as bar:

        def advance(fraction: float, status: str) -> None:
            bar.set_postfix_str(status, refresh=False)
            bar.update(max(min(fraction, 1.0) - bar.n, 0))

        yield advance
