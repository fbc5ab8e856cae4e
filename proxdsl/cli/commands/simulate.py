"""proxdsl simulate"""

from __future__ import annotations

from argparse import Namespace

import proxdsl
from proxdsl.cli import console, files
from proxdsl.cli.outputs import Destinations
from proxdsl.cli.values import Values, model_files, read_all
from proxdsl.runtime.simulation import simulated
from proxdsl.runtime.sources import locate


def run(arguments: Namespace) -> None:
    generated = proxdsl.load(arguments.model, arguments.backend, arguments.scheme).generated
    values, output = Values.parsed(generated.model, arguments, truth=True), arguments.output
    inputs = [*values.specs, *model_files(locate(arguments.model), generated.sources)]
    Destinations(inputs).claim_data(output)
    truth, data = (read_all(generated.model, part, console.notes) for part in (values.truth, values.data))
    y = simulated(generated, truth, data, values.params, values.options["seed"])
    like = getattr(next(iter(truth.values())), "dtype", None)
    console.notes(files.write(output, {generated.y_name: y}, like))
    if arguments.json:
        console.print_json(
            arguments.stdout, {"shape": y.shape, "seed": values.options["seed"], "files": [output]}
        )
    else:
        print(f"wrote {output}: {generated.y_name} of shape {y.shape}")
