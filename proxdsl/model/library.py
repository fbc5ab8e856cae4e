"""Gathers a model's statements, and the definitions from the prelude and from what it imports."""

from __future__ import annotations

import posixpath
from collections import ChainMap
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any

from proxdsl.errors import ModelError
from proxdsl.model.formulas import FORMULAS
from proxdsl.model.operators import OPERATORS
from proxdsl.model.penalties import Function
from proxdsl.model.scope import PRELUDE, blamed_on
from proxdsl.syntax import parse, tree

MOST_IMPORTS = 100
MOST_IMPORT_DEPTH = 16


@dataclass
class Library:
    """A user's definition hides a built-in one from the model, but not from the prelude."""

    builtins: ChainMap[str, Any]
    schemes: dict[str, tree.Scheme] = field(default_factory=dict)
    statements: list[tree.Statement] = field(default_factory=list)
    sources: dict[str, str] = field(default_factory=dict)  # by path from the model's folder

    def define(self, definition: tree.Function | tree.Scheme) -> None:
        earlier = self.schemes.get(definition.name) if isinstance(definition, tree.Scheme) else None
        if (earlier and earlier.place.file != PRELUDE) or (
            isinstance(definition, tree.Function) and definition.name in self.builtins.maps[0]
        ):
            raise ModelError(f"'{definition.name}' is defined twice", "Rename one of them.", definition.place)
        if isinstance(definition, tree.Scheme):
            self.schemes[definition.name] = definition
        else:
            self.builtins[definition.name] = Function(definition, self.builtins)


@cache
def prelude() -> Library:
    library = Library(ChainMap({}, FORMULAS, OPERATORS))
    for name in ("functions.prox", "schemes.prox"):
        for definition in parse(files("proxdsl.prelude").joinpath(name).read_text("utf-8"), PRELUDE):
            assert isinstance(definition, tree.Function | tree.Scheme)
            library.define(definition)
    return library


def gather(name: str, read: Callable[[str], str], folder: str = "") -> Library:
    """`read` gives a file's text from its path; `folder` only completes the paths shown in errors."""
    library = Library(prelude().builtins.new_child(), dict(prelude().schemes))

    def include(path: str, importers: tuple[str, ...]) -> None:
        if path in importers:
            raise ModelError(f"the imports go round in a circle: {' -> '.join((*importers, path))}")
        if path in library.sources:
            return
        if len(library.sources) > MOST_IMPORTS or len(importers) > MOST_IMPORT_DEPTH:
            raise ModelError(f"a model may import {MOST_IMPORTS} files, {MOST_IMPORT_DEPTH} deep")
        library.sources[path] = text = read(path)
        for statement in parse(text, posixpath.join(folder, path)):
            if isinstance(statement, tree.Import):
                target = posixpath.join(posixpath.dirname(path), statement.path.replace("\\", "/"))
                with blamed_on(statement.place):
                    include(posixpath.normpath(target), (*importers, path))
            elif isinstance(statement, tree.Function | tree.Scheme):
                library.define(statement)
            elif not importers:  # of another model, only the definitions are taken
                library.statements.append(statement)

    include(name, ())
    return library
