"""proxdsl solve and tune on a pattern of files."""

from __future__ import annotations

from argparse import Namespace
from collections import Counter
from dataclasses import replace
from pathlib import Path

from proxdsl.cli import console
from proxdsl.cli.batches.runner import SUMMARY, Batch, Row
from proxdsl.cli.cluster import connected
from proxdsl.cli.files.formats import find_format
from proxdsl.cli.values import Values
from proxdsl.errors import DataError
from proxdsl.runtime.generated import Generated


def run(arguments: Namespace, generated: Generated, values: Values) -> int:
    if arguments.command == "sweep":
        raise DataError("sweep takes one file, not a pattern. Use tune or solve for a batch.")
    if arguments.plot or arguments.report:
        raise DataError(f"--plot and --report are for one file. A batch writes {SUMMARY} to its folder.")
    if len(arguments.output) != 1 or _names_a_file(arguments.output[0]):
        raise DataError(
            "A batch needs one folder for its results, as in -o clean/. --format sets their format."
        )
    folder = Path(arguments.output[0])
    tune = None if arguments.command == "solve" else "once" if arguments.once else "each"
    with console.progress("batch") as progress, connected(arguments.scheduler) as client:
        batch = Batch(generated, replace(values, options=values.options | {"progress": progress}), tune)
        rows = batch.run(folder, arguments.format, arguments.overwrite, client, _tell)
    console.notes(batch.notes)
    counts = {"done": 0, "skipped": 0, "failed": 0} | Counter(row["status"] for row in rows)
    if arguments.json:
        console.print_json(arguments.stdout, counts | {"summary": str(folder / SUMMARY), "files": rows})
    else:
        print(f"{', '.join(f'{count} {status}' for status, count in counts.items())}: see {folder / SUMMARY}")
    return 1 if batch.unexpected else 2 if counts["failed"] else 0


def _names_a_file(output: str) -> bool:
    path = Path(output)
    return path.is_file() or (
        find_format(path.name) is not None and not path.is_dir() and not output.endswith("/")
    )


def _tell(row: Row) -> None:
    if row["status"] == "failed":
        console.tell("error", row["error"])
    elif row["status"] == "done" and row["notes"]:
        console.tell("note", row["notes"])
