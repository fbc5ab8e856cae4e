"""The command line. Nothing heavy is imported until the arguments have been parsed."""

from __future__ import annotations

import importlib
import os
import sys
import warnings
from collections.abc import Sequence
from contextlib import redirect_stdout

from proxdsl.cli import console
from proxdsl.cli.parser import parse
from proxdsl.errors import ProxError, ProxWarning

INTERRUPTED = 130  # as shells report Ctrl-C


def main(argv: Sequence[str] | None = None) -> int:
    """Runs one command. Returns 0 when done, 2 for a fault in the model, data or arguments, and else 1."""
    console.tolerate_any_text()
    try:
        arguments = parse(sys.argv[1:] if argv is None else argv)
    except SystemExit as stop:
        return int(stop.code or 0)
    arguments.stdout = sys.stdout  # --json has it alone, whatever an outside operator prints
    try:
        with warnings.catch_warnings(), redirect_stdout(sys.stderr if arguments.json else sys.stdout):
            warnings.simplefilter("default", ProxWarning)
            warnings.showwarning = console.show_warning
            status = importlib.import_module(f"proxdsl.cli.commands.{arguments.module}").run(arguments)
        sys.stdout.flush()
        return status or 0
    except ProxError as error:
        console.tell("error", error)
        return 2
    except KeyboardInterrupt:
        console.tell("stopped", "interrupted. Every file that was written is whole.")
        return INTERRUPTED
    except BrokenPipeError:  # as in `proxdsl explain model | head`; Python flushes once more on exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except MemoryError:
        console.tell("error", "out of memory. Use --dtype float32, fewer --probes, or a part of the data.")
        return 1
    except Exception as error:
        if arguments.traceback:
            raise
        console.tell("error", f"unexpected {type(error).__name__}: {error}. --traceback shows where.")
        return 1
