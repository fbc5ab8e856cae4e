"""Bounds on a model's size, far above real use, that keep every later stage quick and within the stack."""

from __future__ import annotations

from collections.abc import Iterable

from proxdsl.errors import ModelError, Place
from proxdsl.syntax import tree

MAX_CHARACTERS = 1_000_000
MAX_TOKENS = 50_000
MAX_NODES = 2 * MAX_TOKENS
MAX_DEPTH = 100
MAX_NAME_LENGTH = 200
MAX_INTEGER = 10**15  # every whole number up to here is exact in double precision


def too_long(extent: str, place: Place) -> ModelError:
    return ModelError(
        f"The model is too long: it has more than {extent}.",
        "Keep arrays out of the model: declare them with 'data' and pass them at run time.",
        place,
    )


def too_deep(place: Place) -> ModelError:
    return ModelError(
        f"This expression is nested more than {MAX_DEPTH} levels deep.",
        "Give its parts names, each on a line of its own.",
        place,
    )


def check_extent(statements: Iterable[tree.Statement]) -> None:
    """Refuse a tree that a recursive walk could not finish.

    Nodes are counted as a walk meets them: `a < b < c` holds `b` twice, so nesting it doubles the work.
    """
    pending: list[tuple[object, int]] = [(statement, 0) for statement in statements]
    nodes = 0
    while pending:
        item, depth = pending.pop()
        if isinstance(item, tuple):
            pending += [(part, depth) for part in item]
        elif isinstance(item, tree.Syntax):
            nodes += 1
            depth += isinstance(item, tree.Expression)
            if depth > MAX_DEPTH:
                raise too_deep(item.place)
            if nodes > MAX_NODES:
                raise ModelError(
                    f"Written out in full, the model has more than {MAX_NODES:,} parts.",
                    "Give the inner comparisons names, each on a line of its own.",
                    item.place,
                )
            pending += [(part, depth) for part in vars(item).values()]
