"""Prints plain data as Python that a person can read."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

_WIDTH = 110
_INDENT = "    "


def _filled(items: Iterable[str], indent: str) -> list[str]:
    lines: list[str] = []
    for item in items:
        if lines and len(lines[-1]) + len(item) + 2 <= _WIDTH:
            lines[-1] += f" {item},"
        else:
            lines.append(f"{indent}{item},")
    return lines


def bracketed(before: str, items: list[str], after: str, indent: str = "") -> str:
    """The items on one line if they fit, and else as many on each line as do."""
    line = f"{before}{', '.join(items)}{after}"
    if len(indent + line) <= _WIDTH:
        return line
    return "\n".join([before, *_filled(items, indent + _INDENT), indent + after])


def literal(value: Any, before: str, indent: str = "") -> str:
    """`before`, and then the value. A long dictionary of collections takes a line for each of them."""
    if isinstance(value, list):
        return bracketed(f"{before}[", list(map(repr, value)), "]", indent)
    if not isinstance(value, dict) or len(f"{indent}{before}{value!r}") < _WIDTH:
        return f"{before}{value!r}"
    if not any(isinstance(item, dict) for item in value.values()):
        return bracketed(f"{before}{{", [f"{key!r}: {item!r}" for key, item in value.items()], "}", indent)
    inner = indent + _INDENT
    entries = [f"{inner}{literal(item, f'{key!r}: ', inner)}," for key, item in value.items()]
    return "\n".join([f"{before}{{", *entries, f"{indent}}}"])


def long_string(text: str) -> str:
    """Users' text stays text: it keeps its lines, and nothing in it can end the string."""
    escaped = "".join(c if c == "\n" or (c.isprintable() and c != "\\") else repr(c)[1:-1] for c in text)
    return '"""\\\n' + re.sub(r'"(?="|\Z)', r'\\"', escaped) + '"""'
