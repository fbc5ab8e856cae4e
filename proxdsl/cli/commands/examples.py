"""proxdsl examples"""

from __future__ import annotations

from argparse import Namespace
from itertools import takewhile

from proxdsl.cli import console
from proxdsl.errors import DataError, suggestion
from proxdsl.runtime.sources import examples


def run(arguments: Namespace) -> None:
    texts = {name: path.read_text("utf-8") for name, path in examples().items()}
    if arguments.name is None:
        console.print_rows((name, _first_sentence(text)) for name, text in texts.items())
    elif (name := arguments.name.removesuffix(".prox")) in texts:
        print(texts[name], end="")
    else:
        fix = suggestion(name, texts) or "`proxdsl examples` lists them."
        raise DataError(f"There is no example called {name!r}. {fix}")


def _first_sentence(model: str) -> str:
    comment = takewhile(lambda line: line.startswith("#"), model.splitlines())
    return " ".join(line.lstrip("# ") for line in comment).split(". ")[0].rstrip(".")
