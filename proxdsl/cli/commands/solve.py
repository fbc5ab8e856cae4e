"""proxdsl solve, sweep and tune: from files to a result, its plot and its report."""

from __future__ import annotations

import shlex
from argparse import Namespace
from dataclasses import replace
from typing import Any

import proxdsl
from proxdsl.cli import console, files
from proxdsl.cli.cluster import connected
from proxdsl.cli.outputs import Destinations, targets
from proxdsl.cli.values import Values, is_pattern, model_files, read_all
from proxdsl.errors import DataError, ProxError
from proxdsl.runtime.results import Curve, Result, Sweep
from proxdsl.runtime.solver import Solver
from proxdsl.runtime.sources import locate

_DOING = {"solve": "solving", "sweep": "sweeping", "tune": "tuning"}


def run(arguments: Namespace) -> int:
    solver_class = proxdsl.load(arguments.model, arguments.backend, arguments.scheme)
    generated = solver_class.generated
    values = Values.parsed(generated.model, arguments, truth=arguments.command == "sweep")
    if any(map(is_pattern, values.specs)):
        from proxdsl.cli.commands import batch

        return batch.run(arguments, generated, values)
    if arguments.once or arguments.format or arguments.overwrite:
        raise DataError("--once, --format and --overwrite are for batches, as in y='frames/*.tif' -o clean/.")
    if arguments.scheduler and arguments.command != "sweep":
        raise DataError("--scheduler shares out a sweep or a batch. One file is solved on one machine.")

    destinations = Destinations([*values.specs, *model_files(locate(arguments.model), generated.sources)])
    outputs = targets(generated.model, arguments.output)
    for spec, _ in outputs:
        destinations.claim_data(spec)
    plot = arguments.plot and destinations.claim(arguments.plot, (".png", ".svg", ".pdf"))
    page = arguments.report and destinations.claim(arguments.report, (".html", ".htm"))
    table = arguments.table and destinations.claim(arguments.table, (".csv", ".tsv"))
    if plot and not generated.model["params"] | generated.model["choices"]:
        raise DataError("The model has no param to plot the risk against. Leave out --plot.")

    data = read_all(generated.model, values.data, console.notes)
    solver, y = solver_class(**data), data[generated.y_name]
    _check_formats(solver, outputs, y)
    with connected(arguments.scheduler) as client:
        result, sweep = _compute(arguments.command, solver, values, client)
    for spec, names in outputs:
        console.notes(files.write(spec, {name: result[name] for name in names}, getattr(y, "dtype", None)))
    if table and sweep:
        files.write_table(table, sweep.rows())
    if plot or page:
        from proxdsl.runtime.plots import risk_figure

        curves = {} if sweep else _curves(solver, result, values, needed=bool(plot))
        figure = sweep.plot() if sweep else risk_figure(result, curves) if curves else None
        if plot and figure:
            with files.atomic(plot) as scratch:
                figure.savefig(scratch, dpi=150)
        if page:
            from proxdsl.cli.report import write_report

            command = shlex.join(["proxdsl", *arguments.argv])
            write_report(page, solver.instance(result.params), result, figure, command)
    written = [spec for spec, _ in outputs] + [str(path) for path in (table, plot, page) if path]
    _show(arguments, result, sweep, written)
    return 0


def _check_formats(solver: Solver, outputs: list[tuple[str, list[str]]], y: Any) -> None:
    model = solver.generated.model
    instance = solver.instance({name: choice["values"][0] for name, choice in model["choices"].items()})
    for spec, names in outputs:
        for name in names:
            shape = instance.shapes[f"output {name}"]
            files.check_output(
                spec,
                shape=shape,
                is_complex=model["outputs"][name] == "complex",
                like_dtype=getattr(y, "dtype", None),
                like_values=instance.y if shape == instance.shape and not instance.is_complex else None,
            )


def _compute(command: str, solver: Solver, values: Values, client: Any) -> tuple[Result, Sweep | None]:
    truth = read_all(solver.generated.model, values.truth, console.notes) or None
    with console.progress(_DOING[command]) as progress:
        keywords = values.params | values.options | {"progress": progress}
        if command != "sweep":
            return getattr(solver, command)(**keywords), None
        sweep = solver.sweep(truth=truth, client=client, **keywords)
        return sweep.best, sweep


def _curves(solver: Solver, result: Result, values: Values, needed: bool) -> dict[str, Curve]:
    """The risk against what was tuned, or against every param if nothing was."""
    model = solver.generated.model
    begun = result.curves or {name: ([], []) for name in model["params"] if result.params[name]}
    try:
        if needed and not begun:
            raise DataError(
                "The result was written, but there is no param above zero to plot the risk against."
            )
        with console.progress("tracing the risk") as progress:
            return solver.curves(replace(result, curves=begun), **values.options | {"progress": progress})
    except ProxError as error:
        if needed:
            raise
        console.tell("warning", f"The report has no risk curve. {error}")
        return {}


def _show(arguments: Namespace, result: Result, sweep: Sweep | None, written: list[str]) -> None:
    if arguments.json:
        swept = {"sweep": sweep.as_dict()} if sweep else {}
        console.print_json(arguments.stdout, result.as_dict() | swept | {"files": written})
        return
    console.print_rows([*result.facts(), *([("wrote", ", ".join(written))] if written else [])])
    if not written:
        console.tell("note", "nothing was written. -o FILE saves the result.")
