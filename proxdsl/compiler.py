"""Chains the stages: text, tree, typed model, programs, tangents, hoisting, source."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import dataclass

from proxdsl.codegen.module import TARGETS, module_text
from proxdsl.errors import ModelError, Place, ProxError, suggestion
from proxdsl.ir.nodes import at_most
from proxdsl.ir.program import Module, add_tangents, hoist
from proxdsl.model.library import gather
from proxdsl.model.lowering.programs import lower
from proxdsl.model.problem import typed
from proxdsl.model.scope import blamed_on
from proxdsl.runtime.formats import FORMAT

MOST_INSTRUCTIONS = 2_000_000
_lock = threading.RLock()  # instructions are interned in one table


@dataclass(frozen=True)
class Compiled:
    text: str
    sources: dict[str, str]
    module: Module


def compile_model(
    name: str,
    read: Callable[[str], str],
    backend: str = "numba",
    scheme: str | None = None,
    weighted: bool = False,
    folder: str = "",
    cautious: bool = False,
) -> Compiled:
    """Compiles the model called `name`. `read` gives the text of it and of its imports, by relative path."""
    if backend not in TARGETS:
        raise ProxError(
            f"There is no backend called {backend!r}. {suggestion(str(backend), TARGETS) or 'Use one of: ' + ', '.join(TARGETS)}"
        )
    with _lock:
        library = gather(name, read, folder)
        start = Place(
            f"{folder}/{name}" if folder else name, 1, 1, next(iter(library.sources[name].splitlines()), "")
        )
        with blamed_on(start), at_most(MOST_INSTRUCTIONS):
            try:
                module = lower(typed(library, start, weighted), library, scheme, cautious)
            except RecursionError:
                raise ModelError("the definitions are nested too deeply", "Write some of them out.") from None
        with blamed_on(start):
            add_tangents(module)
        hoist(module)
        options = {"backend": backend, "scheme": scheme, "weighted": weighted} | (
            {"cautious": True} if cautious else {}
        )
        return Compiled(module_text(module, library.sources, options, FORMAT), library.sources, module)
