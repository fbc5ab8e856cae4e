"""Hands out Python identifiers that stay close to the user's names and never collide."""

from __future__ import annotations

import keyword
from collections.abc import Iterable

from proxdsl.ir.pointwise import ELEMENTARY

_RESERVED = frozenset(
    [
        *keyword.kwlist,
        *ELEMENTARY,
        *("run", "xp", "real", "like", "calls", "views", "kernel", "where", "power", "absolute", "floor"),
        *("isfinite", "inf", "wrap", "range", "min", "max", "first", "last", "final", "d", "D", "__debug__"),
        *(
            "wide",
            "signal",
            "dsignal",
            "prediction",
            "dprediction",
            "spread",
            "objective",
            "vector",
            "normal",
        ),
        *("measured", "observed", "variance", "sample", "abs", "int", "eps", "read", "simd"),
        *("first_plane", "last_plane", "first_direction", "last_direction", "has_final"),
    ]
)


class Namer:
    def __init__(self, taken: Iterable[str] = ()) -> None:
        self.taken = {*_RESERVED, *taken}
        self._counts: dict[str, int] = {}

    def fresh(self, hint: str) -> str:
        stem = "".join(c if f"_{c}".isidentifier() else "_" for c in hint)
        stem = stem if stem.isidentifier() else f"v{stem}"
        name = f"{stem}_" if stem in _RESERVED else stem
        while name in self.taken:
            self._counts[stem] = count = self._counts.get(stem, 1) + 1
            name = f"{stem}_{count}" if stem[-1].isdigit() else f"{stem}{count}"
        self.taken.add(name)
        return name
