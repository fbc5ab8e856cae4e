"""proxdsl check"""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Mapping
from typing import Any

import proxdsl
from proxdsl.cli import console
from proxdsl.cli.values import Values, read_all
from proxdsl.errors import DataError
from proxdsl.runtime.arguments import Options, checked_param
from proxdsl.runtime.definitions import Finding, findings
from proxdsl.runtime.instance import Instance
from proxdsl.runtime.solver import Solver


def run(arguments: Namespace) -> None:
    solver_class = proxdsl.load(arguments.model, arguments.backend, arguments.scheme)
    generated, model = solver_class.generated, solver_class.generated.model
    values = Values.parsed(model, arguments)
    Options.taken_from(values.options)
    params = {name: checked_param(model, name, value) for name, value in values.params.items()}
    found = [Finding("model", True, f"{generated.name} compiles, and is solved by {model['scheme']}")]
    if values.data.keys() - {"dtype"}:
        solver = solver_class(**read_all(model, values.data, console.notes))
        choices = {name: choice["values"][0] for name, choice in model["choices"].items()}
        instance = solver.instance(choices | params)
        found += [*_about_data(instance), *_about_steps(solver, params), *findings(instance, params)]
    else:
        found += findings(generated, params)

    failed = [finding for finding in found if not finding.passed]
    if arguments.json:
        console.print_json(
            arguments.stdout, {"passed": not failed, "findings": [vars(finding) for finding in found]}
        )
    else:
        console.print_rows(("ok" if f.passed else "FAILED", f"{f.subject}: {f.detail}") for f in found)
    if failed:
        raise DataError("; ".join(f"{finding.subject}: {finding.detail}" for finding in failed))


def _about_data(instance: Instance) -> list[Finding]:
    shapes = [f"{name} {instance.shapes[f'data {name}']}" for name in instance.model["data"]]
    results = [f"{name} {instance.shapes[f'output {name}']}" for name in instance.model["outputs"]]
    noise = instance.noise.describe() if instance.noise else "not stated, and not visible in the data alone"
    return [
        Finding("data", True, f"{', '.join(shapes)} give {', '.join(results)}, in {instance.inputs.dtype}"),
        Finding("observed", True, f"{instance.count:,} of {instance.y.size:,} entries"),
        Finding("noise", True, noise),
    ]


def _about_steps(solver: Solver, params: Mapping[str, Any]) -> list[Finding]:
    """The scheme's conditions can be tested only once every param has a value."""
    declared = solver.generated.model["params"] | solver.generated.model["choices"]
    if any(entry["default"] is None and name not in params for name, entry in declared.items()):
        return []
    settings = solver.solve(**params, iterations=1).settings
    steps = ", ".join(f"{name} = {value}" for name, value in settings.items())
    return [Finding("steps", True, f"the scheme's conditions hold at {steps or 'these params'}")]
