"""An outside operator from the user's own script, as in `geometry.py:projector`."""

from __future__ import annotations

import hashlib
import inspect
import os
import sys
import traceback
from contextlib import redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import Any

from proxdsl.errors import ProxError
from proxdsl.runtime.cluster import SCRIPT_PREFIX

from .request import Source


def read(source: Source) -> Any:
    path = source.path.resolve()
    try:
        with redirect_stdout(sys.stderr):  # stdout belongs to --json
            value = _select(source, _run(path))
    except ProxError:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        cause = f"the script failed with {type(error).__name__}: {error}"
        raise source.error(cause, lines[-1] if lines else None) from error
    if not hasattr(value, "shape"):
        raise source.error(f"it gave a {type(value).__name__}, not a LinearOperator, a matrix or an array.")
    return value


def _run(path: Path) -> ModuleType:
    """Run the script as a module that can import its neighbours, under a name that hides no other."""
    module = ModuleType(f"{SCRIPT_PREFIX}{hashlib.sha256(os.fsencode(path)).hexdigest()[:12]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    return module


def _select(source: Source, module: ModuleType) -> Any:
    names = vars(module)
    candidates = [
        name
        for name, value in names.items()
        if name == source.part
        or (inspect.isfunction(value) and value.__module__ == module.__name__)
        or isinstance(getattr(value, "shape", None), tuple)
    ]
    name = source.choose(candidates, "operator")
    if not inspect.isfunction(names[name]):
        return names[name]
    try:
        inspect.signature(names[name]).bind()
    except TypeError:
        raise source.error(
            f"the function {name!r} needs arguments. "
            "Name an operator, or a function without any that returns one."
        ) from None
    return names[name]()
