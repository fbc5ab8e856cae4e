"""Turns models and generated modules into Solver classes, compiling only what the cache lacks."""

from __future__ import annotations

import hashlib
import linecache
import marshal
import os
import sys
from collections.abc import Callable, Mapping
from functools import cache as memoised
from importlib.resources import files
from pathlib import Path
from typing import Any

from proxdsl.errors import ModelError
from proxdsl.runtime import cache
from proxdsl.runtime.formats import FORMAT
from proxdsl.runtime.generated import Generated
from proxdsl.runtime.solver import Solver
from proxdsl.runtime.sources import file_reader, locate, mapping_reader

_classes: dict[str, type[Solver]] = {}


def solver_class(module: Mapping[str, Any]) -> type[Solver]:
    """The Solver of a generated module, from its globals."""
    if module["FORMAT"] != FORMAT:
        return from_sources(module["SOURCES"], module["OPTIONS"])
    generated = Generated(
        module["MODEL"], module["PROGRAMS"], module["SOURCES"], module["OPTIONS"], from_sources
    )
    return type("Solver", (Solver,), {"generated": generated, "__module__": module["__name__"]})


def load(model: str | os.PathLike[str], backend: str, scheme: str | None) -> type[Solver]:
    path = locate(model)
    options = {"backend": backend, "scheme": scheme, "weighted": False}
    return _compiled(
        path.name, file_reader(path.parent), options, "" if path.parent == Path() else str(path.parent)
    )


def from_sources(sources: Mapping[str, str], options: Mapping[str, Any]) -> type[Solver]:
    """The first of the sources is the model, and the others are what it imports."""
    return _compiled(next(iter(sources)), mapping_reader(sources), options, "")


@memoised
def _compiler_version() -> str:
    """Changes with any edit to the compiler, the prelude or the grammar."""
    package = Path(__file__).parents[1]
    paths = [package / "compiler.py", Path(str(files("proxdsl.grammar") / "prox.lark"))]
    for part in ("syntax", "prelude", "model", "ir", "codegen"):
        paths += sorted(p for p in (package / part).rglob("*") if p.suffix in (".py", ".prox"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()


def _key(*parts: object) -> str:
    return hashlib.sha256(ascii((FORMAT, sys.version, _compiler_version(), parts)).encode()).hexdigest()[:32]


def _is_current(sources: Mapping[str, str], read: Callable[[str], str]) -> bool:
    try:
        return all(read(name) == text for name, text in sources.items())
    except ModelError:
        return False


def _compiled(name: str, read: Callable[[str], str], options: Mapping[str, Any], folder: str) -> type[Solver]:
    key = _key(name, read(name), sorted(options.items()))
    if key in _classes and _is_current(_classes[key].generated.sources, read):
        return _classes[key]
    filename, entry = f"<proxdsl module {key}>", cache.read(f"modules/{key}")
    sources, text, code = marshal.loads(entry) if entry else ({}, "", None)
    if not (entry and _is_current(sources, read)):
        from proxdsl.compiler import compile_model  # the one way from the runtime to the compiler

        compiled = compile_model(name, read, folder=folder, **options)
        text, code = compiled.text, compile(compiled.text, filename, "exec")
        cache.write(f"modules/{key}", marshal.dumps((compiled.sources, text, code)))
    linecache.cache[filename] = (len(text), None, text.splitlines(keepends=True), filename)
    module: dict[str, Any] = {"__name__": f"proxdsl_model_{key}"}
    exec(code, module)
    _classes[key] = module["Solver"]
    return _classes[key]
