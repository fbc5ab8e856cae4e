"""One model on many files."""

from __future__ import annotations

import os
import warnings
from typing import Any

import proxdsl
from proxdsl.cli.batches.runner import Batch, Row
from proxdsl.cli.values import Values
from proxdsl.errors import ProxWarning
from proxdsl.runtime.solver import Solver


def batch(
    model: str | os.PathLike[str] | type[Solver],
    folder: str | os.PathLike[str],
    /,
    *,
    tune: str | None = "each",
    client: Any = None,
    format: str | None = None,
    overwrite: bool = False,
    **values: Any,
) -> list[Row]:
    """Restores every file that a pattern such as `y="frames/*.tif"` matches, and writes the results to `folder`.

    `model` is what `load` takes or returns. `values` are the data (arrays, numbers or files), params and
    options. `tune` is "each", "once" for the first file's params throughout, or None to solve at the given
    ones. `client` is Dask's. Returns the rows of `folder/summary.csv`; a file that fails gives a warning.
    """
    solver_class = model if isinstance(model, type) else proxdsl.load(model)
    work = Batch(solver_class.generated, Values.sorted_from(solver_class.generated.model, values), tune)

    def warn_of_failure(row: Row) -> None:
        if row["status"] == "failed":
            warnings.warn(row["error"], ProxWarning, stacklevel=2)

    return work.run(folder, format, overwrite, client, warn_of_failure)
