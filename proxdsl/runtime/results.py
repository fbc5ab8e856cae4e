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

Curve = tuple[list[float], list[float]]  # a name's values, and the risk at each
RISK_NAMES = {
    "auto": "GSURE",
    "projected": "GSURE, projected",
    "predicted": "GSURE, predicted",
    "holdout": "hold-out error",
    "gcv": "cross-validation",
}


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
    curves: dict[str, Curve] = field(default_factory=dict)  # for each tuned name

    @property
    def x(self) -> Array:
        return next(iter(self.outputs.values()))

    def __getitem__(self, name: str) -> Array:
        if not isinstance(name, str) or name not in self.outputs:
            fix = suggestion(str(name), self.outputs) or f"It has: {', '.join(self.outputs)}."
            raise MissingOutput(f"The result has no '{name}'. {fix}")
        return self.outputs[name]

    @property
    def risk_name(self) -> str:
        return RISK_NAMES.get(self.risk_kind or "", self.risk_kind or "estimated risk")

    def as_dict(self) -> dict[str, Any]:
        """All that applies, except the arrays, as plain data."""
        names = ("params", "iterations", "converged", "objective", "risk", "dof", "stderr", "risk_kind")
        found = {name: getattr(self, name) for name in (*names, "settings")}
        found |= {"noise": self.noise and self.noise.as_dict(), "notes": list(self.notes)}
        return {name: value for name, value in found.items() if value is not None}

    def facts(self) -> list[tuple[str, str]]:
        """Labelled lines for people."""
        facts = [(name, f"{value:.6g}") for name, value in self.params.items()]
        facts += [(name, f"{value.item():.6g}") for name, value in self.outputs.items() if not value.ndim]
        if self.risk is not None:
            error = f" ± {self.stderr:.2g}" if self.stderr else ""
            facts.append(("risk", f"{self.risk:.6g}{error} ({self.risk_name})"))
        facts += [("dof", f"{self.dof:.6g}")] if self.dof is not None else []
        facts += [("noise", self.noise.describe())] if self.noise else []
        state = "converged" if self.converged else "not converged"
        return [*facts, ("objective", f"{self.objective:.6g}"), ("iterations", f"{self.iterations}, {state}")]

    def _repr_html_(self) -> str:
        from proxdsl.runtime.display import result_html

        return result_html(self)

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

    def curves(self, values: np.ndarray | None = None) -> dict[str, Curve]:
        """The risk, or other such `values`, along each swept name with the others at their best."""
        values, curves = self.risk if values is None else values, {}
        for k, (name, ticks) in enumerate(self.axes.items()):
            least = values.min(tuple(axis for axis in range(values.ndim) if axis != k))
            curves[name] = list(ticks), least.tolist()
        return curves

    def _arrays(self) -> dict[str, np.ndarray]:
        names = ("risk", "stderr", "dof", "converged", "true_risk")
        return {name: array for name in names if (array := getattr(self, name)) is not None}

    def as_dict(self) -> dict[str, Any]:
        return {"axes": self.axes} | {name: array.tolist() for name, array in self._arrays().items()}

    def rows(self) -> list[dict[str, Any]]:
        """One row for each point, as `pandas.DataFrame` takes them."""
        return [
            {name: values[k] for (name, values), k in zip(self.axes.items(), index, strict=True)}
            | {name: array[index].item() for name, array in self._arrays().items()}
            for index in np.ndindex(self.risk.shape)
        ]

    def plot(self, path: Any = None) -> Any:
        """A Matplotlib figure of the risk against each swept name, saved to `path` if one is given."""
        from proxdsl.runtime.plots import risk_figure

        true_curves = None if self.true_risk is None else self.curves(self.true_risk)
        figure = risk_figure(self.best, self.curves(), true_curves)
        if path is not None:
            try:
                figure.savefig(path)
            except (OSError, ValueError) as error:
                raise DataError(f"The plot cannot be saved as {path}: {error}") from None
        return figure

    def _repr_html_(self) -> str:
        from proxdsl.runtime.display import sweep_html

        return sweep_html(self)

    def __repr__(self) -> str:
        return f"<Sweep over {', '.join(f'{len(values)} {name}' for name, values in self.axes.items())}: best {self.best!r}>"
