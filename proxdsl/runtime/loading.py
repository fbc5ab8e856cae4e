"""Turns models and generated modules into Solver classes, compiling only what the cache lacks."""

from __future__ import annotations

import copyreg
import hashlib
import linecache
import marshal
import os
import sys
from collections.abc import Callable, Mapping
from functools import cache as memoised
from importlib.resources import files
from pathlib import Path
from types import CodeType
from typing import Any, cast

from proxdsl.errors import DataError, ModelError
from proxdsl.runtime import cache
from proxdsl.runtime.formats import FORMAT
from proxdsl.runtime.generated import Generated
from proxdsl.runtime.solver import Solver
from proxdsl.runtime.sources import file_reader, locate, mapping_reader

_classes: dict[str, type[Solver]] = {}


class _SolverClass(type):
    """Marks the classes that are made here. They cannot be imported by name, so they pickle as their sources."""


def _reduced(cls: Any) -> Any:
    if "generated" not in vars(cls):  # a user's subclass
        return cls.__qualname__
    return from_sources, (cls.generated.sources, cls.generated.options)


copyreg.pickle(_SolverClass, _reduced)


def solver_class(module: Mapping[str, Any]) -> type[Solver]:
    """The Solver of a generated module, from its globals."""
    if module["FORMAT"] != FORMAT:
        return from_sources(module["SOURCES"], module["OPTIONS"])
    generated = Generated(
        module["MODEL"], module["PROGRAMS"], module["SOURCES"], module["OPTIONS"], from_sources
    )
    attributes = {"generated": generated, "__module__": module["__name__"]}
    return cast(type[Solver], _SolverClass("Solver", (Solver,), attributes))


def load(model: str | os.PathLike[str], backend: str, scheme: str | None) -> type[Solver]:
    if not isinstance(backend, str) or not isinstance(scheme, str | None):
        raise DataError(f"The backend and the scheme are given by name, not as {backend!r} and {scheme!r}.")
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
    known = _classes.get(key)
    if known is None or not _is_current(known.generated.sources, read):  # an import may have been edited
        text, code = _cached_module(key, read) or _new_module(key, name, read, options, folder)
        filename = code.co_filename  # for tracebacks and profilers
        linecache.cache[filename] = (len(text), None, text.splitlines(keepends=True), filename)
        module: dict[str, Any] = {"__name__": f"proxdsl_model_{key}"}
        exec(code, module)
        known = _classes[key] = module["Solver"]
    return known


def _cached_module(key: str, read: Callable[[str], str]) -> tuple[str, CodeType] | None:
    if (entry := cache.read(f"modules/{key}")) is None:
        return None
    sources, text, code = marshal.loads(entry)
    return (text, code) if _is_current(sources, read) else None


def _new_module(
    key: str, name: str, read: Callable[[str], str], options: Mapping[str, Any], folder: str
) -> tuple[str, CodeType]:
    from proxdsl.compiler import compile_model  # the one way from the runtime to the compiler

    compiled = compile_model(name, read, folder=folder, **options)
    code = compile(compiled.text, f"<proxdsl module {key}>", "exec")
    cache.write(f"modules/{key}", marshal.dumps((compiled.sources, compiled.text, code)))
    return compiled.text, code
