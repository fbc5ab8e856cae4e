"""Visits every node of a tree."""

from __future__ import annotations

from collections.abc import Iterator

from proxdsl.syntax.tree import Syntax


def walk(*roots: Syntax) -> Iterator[Syntax]:
    pending: list[object] = list(reversed(roots))
    while pending:
        item = pending.pop()
        if isinstance(item, Syntax):
            yield item
            pending.extend(reversed(vars(item).values()))
        elif isinstance(item, tuple):
            pending.extend(reversed(item))
