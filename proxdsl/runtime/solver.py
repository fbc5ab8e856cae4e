"""The interface of every generated solver."""

from __future__ import annotations

import contextlib
import warnings
from collections.abc import Mapping
from functools import partial
from typing import Any, ClassVar

import numpy as np

from proxdsl.errors import DataError, ProxWarning
from proxdsl.runtime.arguments import Options, complete_params, model_names
from proxdsl.runtime.backends import explains_memory
from proxdsl.runtime.binding import Inputs, bind
from proxdsl.runtime.calls.arrays import Array
from proxdsl.runtime.convergence import Watch, converge
from proxdsl.runtime.conversion import converted, numeric, require_finite, varies
from proxdsl.runtime.generated import Generated
from proxdsl.runtime.instance import Instance
from proxdsl.runtime.results import Result, Sweep, result_of
from proxdsl.runtime.risks import restart, risk_estimator
from proxdsl.runtime.run import Run
from proxdsl.runtime.sweeping import swept
from proxdsl.runtime.tuning import Curves, Tuned, risk_curves, tuned

_TANGENT_PER_TOL = 20.0
_CALLER = 3  # frames from a method, through its decorator, to the user's line


class Solver:
    """Binds data to a model. Methods take the params and choices by name, and these options:

    iterations, max_iterations, tol, settings, progress; and where there is a risk: risk, probes, seed.
    """

    generated: ClassVar[Generated]

    @explains_memory
    def __init__(self, /, *positional: Any, **data: Any) -> None:
        if positional:
            raise DataError(f"Pass the data by name, as in Solver({self.generated.y_name}=...).")
        self._bind(bind(self.generated, model_names(data)))

    def _bind(self, inputs: Inputs) -> None:
        self._inputs, self._model = inputs, self.generated.model
        weighs = varies(inputs.sigma) and self._model["observe"]["fits_residual"]
        choices = {name: choice["values"][0] for name, choice in self._model["choices"].items()}
        self._variant = (self.generated.weighted if weighs else self.generated).suited_to(
            inputs.sizes | choices, inputs.data
        )
        self._latest: Instance | None = None
        self._idle: list[Run] = []  # a finished run's memory and recordings serve the next call
        self.instance(choices)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (type(self), self._inputs)

    def instance(self, params: Mapping[str, Any]) -> Instance:
        """The model with its data, for the choices among `params`."""
        choices, instance = {name: params[name] for name in self._model["choices"]}, self._latest
        if instance is None or instance.choices != choices:
            instance = self._latest = Instance(self._variant, self._inputs, choices)
        return instance

    def _parsed(self, keywords: Mapping[str, Any]) -> tuple[Options, dict[str, Any]]:
        options, given = Options.taken_from(keywords)
        return options, complete_params(self._model, given)

    def _run(self, instance: Instance, directions: int) -> Run:
        with contextlib.suppress(IndexError):
            run = self._idle.pop()
            if (run.instance, run.directions) == (instance, directions):
                run.iterations = 0
                return run
            del run  # before the next one takes its memory
        return Run(instance, directions, resumes=False)

    @explains_memory
    def solve(self, /, *positional: Any, **keywords: Any) -> Result:
        """The minimiser."""
        _require_names(positional)
        options, params = self._parsed(keywords)
        run = self._run(self.instance(params), 0)
        run.measure()
        restart(run, params, options)
        outcome = converge(run, options)
        result = result_of(run, outcome, run.iterations)
        self._idle = [run]
        _warn_unless(result.converged, options)
        return result

    @explains_memory
    def jvp(self, delta: Any, /, **keywords: Any) -> tuple[Array, Array]:
        """The main result, and its derivative in the measurements along `delta`."""
        options, params = self._parsed(keywords)
        instance = self.instance(params)
        kind = "complex" if instance.is_complex else "real"
        direction = converted("delta", numeric("delta", delta), kind, self._inputs.dtype, copy=False)
        if direction.shape != instance.shape:
            raise DataError(
                f"delta has shape {direction.shape}, but {self.generated.y_name} has shape {instance.shape}."
            )
        if not np.isfinite(direction).all():
            direction = direction if instance.observed is None else np.where(instance.observed, direction, 0)
            require_finite("delta", direction)
        run = self._run(instance, 1)
        run.measure(dy=instance.on_device(direction))
        restart(run, params, options)
        outcome = converge(run, options, Watch(partial(_tangent, run, options)), judge=False)
        x, dx = _last_signal(run) if options.iterations is not None else run.signal(tangents=True)
        assert dx is not None
        with np.errstate(invalid="ignore"):  # x (dx - dx)² is NaN unless both are finite, and takes one pass
            run.require_finite(instance.backend.distance(x, dx[0], dx[0]))
        name = next(iter(self._model["outputs"]))
        pair = run.exported(name, x), run.exported(name, dx[0])
        self._idle = [run]
        _warn_unless(outcome.converged, options)
        return pair

    @explains_memory
    def gsure(self, /, *positional: Any, **keywords: Any) -> Result:
        """The minimiser, with an estimate of its sum of squared errors."""
        _require_names(positional)
        options, params = self._parsed(keywords)
        result = risk_estimator(self.instance(params), options).at(params)
        _warn_unless(result.converged, options)
        return result

    @explains_memory
    def sweep(self, /, truth: Any = None, client: Any = None, **keywords: Any) -> Sweep:
        """The risk at every combination of the values that are passed as lists. `client` is Dask's."""
        options, given = Options.taken_from(keywords)
        sweep = swept(self, given, options, truth, client)
        _warn_unless(bool(sweep.converged.all()), options)
        return sweep

    @explains_memory
    def tune(self, /, *positional: Any, **keywords: Any) -> Tuned:
        """The minimiser at the params and choices of least estimated risk. Those that are passed stay fixed."""
        _require_names(positional)
        options, given = Options.taken_from(keywords)
        result = tuned(self, given, options)
        _warn_unless(result.converged, options)
        for note in result.notes:
            warnings.warn(note, ProxWarning, stacklevel=_CALLER)
        return result

    @explains_memory
    def curves(self, result: Result, /, **keywords: Any) -> Curves:
        """A tuned result's `.curves`, filled out by further solves. Pass the options that `tune` had."""
        return risk_curves(self, result, Options.taken_from(keywords)[0])


def _require_names(positional: tuple[Any, ...]) -> None:
    if positional:
        raise DataError("Pass params and options by name, as in solve(lam=2).")


def _last_signal(run: Run) -> tuple[Array, Array | None]:
    """Of a run that has not been looked at, and so has no memory for its result yet."""
    if "finish" not in run.instance.generated.fused:
        return run.signal(tangents=True)
    value, tangent, *_ = run.space.run("finish")  # `ir/program.py` puts these two outputs first
    return run.space[value], run.space[tangent]


def _tangent(run: Run, options: Options) -> tuple[Array, float]:
    _, dx = run.signal(tangents=True)
    assert dx is not None
    return dx, _TANGENT_PER_TOL * options.tol * float((dx * dx).mean()) ** 0.5


def _warn_unless(converged: bool, options: Options) -> None:
    if not converged and options.iterations is None:
        message = (
            "The solver did not converge. Raise max_iterations, check that the constraints can all hold, "
            'or, if rounding is in the way, loosen tol or use dtype="float64".'
        )
        warnings.warn(message, ProxWarning, stacklevel=_CALLER + 1)


def _unpickled(kind: type[Solver], inputs: Inputs) -> Solver:
    solver = object.__new__(kind)
    solver._bind(inputs)
    return solver
