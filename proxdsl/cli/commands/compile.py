"""proxdsl compile"""

from __future__ import annotations

import re
from argparse import Namespace
from pathlib import Path

from proxdsl.cli import files
from proxdsl.cli.outputs import Destinations
from proxdsl.cli.values import model_files
from proxdsl.compiler import compile_model
from proxdsl.runtime.sources import file_reader, locate


def run(arguments: Namespace) -> None:
    path = locate(arguments.model)
    folder = "" if path.parent == Path() else str(path.parent)
    compiled = compile_model(
        path.name, file_reader(path.parent), arguments.backend, arguments.scheme, folder=folder
    )
    importable = re.sub(r"\W|^(?=\d)", "_", path.stem)
    destinations = Destinations(model_files(path, compiled.sources))
    output = destinations.claim(arguments.output or Path("generated", f"{importable}.py"), [".py"])
    with files.atomic(output) as scratch:
        scratch.write_text(compiled.text, "utf-8", newline="\n")
    print(f"wrote {output}")
