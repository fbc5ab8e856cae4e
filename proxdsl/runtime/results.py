"""What a solver's methods return."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from proxdsl.errors import DataError, suggestion
from proxdsl.runtime.calls.arrays import Array
from proxdsl.runtime.convergence import Outcome
from proxdsl.runtime.noise import Noise
from proxdsl.runtime.run import Run


class MissingOutput(DataError, KeyError):
    __str__ = Exception.__str__


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    outputs: dict[str, Array]  # the signals, then the unknowns
    params: dict[str, Any]
    settings: dict[str, Any]
    iterations: int
    converged: bool
    objective: float
    history: list[tuple[int, float]]  # iterations, and the estimated distance from the limit over the range
    risk: float | None = None
    dof: float | None = None
    stderr: float | None = None
    risk_kind: str | None = None
    noise: Noise | None = None
    notes: tuple[str, ...] = ()  # what to know before trusting tuned params
    curves: dict[str, tuple[list[float], list[float]]] = field(
        default_factory=dict
    )  # each tuned name's values and risks

    @property
    def x(self) -> Array:
        return next(iter(self.outputs.values()))

    def __getitem__(self, name: str) -> Array:
        if name not in self.outputs:
            raise MissingOutput(
                f"The result has no '{name}'. {suggestion(str(name), self.outputs) or 'It has: ' + ', '.join(self.outputs) + '.'}"
            )
        return self.outputs[name]

    def __repr__(self) -> str:
        parts = [f"{name}={value:.6g}" for name, value in self.params.items()]
        parts += [f"{'converged' if self.converged else 'not converged'} after {self.iterations} iterations"]
        parts += [f"risk {self.risk:.6g}"] if self.risk is not None else []
        return f"<Result {self.x.shape}: {', '.join(parts)}>"


def result_of(run: Run, outcome: Outcome, iterations: int) -> Result:
    outputs, objective = run.results()
    return Result(
        outputs, dict(run.params), run.settings, iterations, outcome.converged, objective, outcome.history
    )


@dataclass(frozen=True, eq=False, repr=False)
class Sweep:
    """The arrays have one axis for each swept name, in the order of `axes`."""

    axes: dict[str, list[Any]]
    risk: np.ndarray
    dof: np.ndarray
    stderr: np.ndarray
    converged: np.ndarray
    best: Result
    true_risk: np.ndarray | None = None

    def plot(self, path: Any = None) -> Any:
        """A Matplotlib figure of the risk against each swept name, saved to `path` if one is given."""
        from proxdsl.runtime.plots import sweep_figure

        figure = sweep_figure(self)
        if path is not None:
            figure.savefig(path)
        return figure

    def __repr__(self) -> str:
        return f"<Sweep over {', '.join(f'{len(values)} {name}' for name, values in self.axes.items())}: best {self.best!r}>"
