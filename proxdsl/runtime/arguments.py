"""Checks the params, choices and options of a call."""

from __future__ import annotations

import keyword
import math
import numbers
import sys
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from proxdsl.errors import DataError, suggestion

DEFAULT_TOL = 1e-3
RISKS = ("auto", "projected", "predicted", "holdout")


class Progress(Protocol):
    def __call__(self, fraction: float, status: str) -> None:
        """Told now and then what part of the work is done, by estimate."""


def model_names(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """Keywords under the model's own names: `lambda_` is `lambda`."""
    names = {unicodedata.normalize("NFKC", name): value for name, value in keywords.items()}
    return {
        name[:-1] if name[-1:] == "_" and keyword.iskeyword(name[:-1]) else name: v
        for name, v in names.items()
    }


def number(name: str, value: Any) -> float:
    value = value.item() if getattr(value, "shape", None) == () else value
    is_real = isinstance(value, numbers.Real) and not isinstance(value, bool)
    if not (is_real and abs(value) <= sys.float_info.max):
        fix = " To try several values, use sweep." if isinstance(value, list | tuple | np.ndarray) else ""
        raise DataError(f"{name} must be one finite number, not {value!r}.{fix}")
    return float(value)


def whole(name: str, value: Any, least: int) -> int:
    if not number(name, value).is_integer() or value < least:
        raise DataError(f"{name} must be a whole number from {least} up, not {value!r}.")
    return int(value)


def checked_param(model: Mapping[str, Any], name: str, value: Any) -> float | int:
    if name in model["choices"]:
        if number(name, value) not in (allowed := model["choices"][name]["values"]):
            raise DataError(f"{name} must be one of {', '.join(map(str, allowed))}, not {value!r}.")
        return int(value)
    if name not in model["params"]:
        known = [*model["params"], *model["choices"]]
        is_data = name in (*model["data"], *model["sizes"], model["observe"]["sigma"], "dtype")
        fix = "Pass it to Solver(...)." if is_data else suggestion(name, [*known, *OPTION_NAMES])
        raise DataError(
            f"The model has no param called '{name}'. {fix or 'Its params are: ' + (', '.join(known) or 'none') + '.'}"
        )
    low, high = model["params"][name]["low"], model["params"][name]["high"] or math.inf
    if not low <= number(name, value) <= high:
        wanted = (
            "must not be negative" if (low, high) == (0, math.inf) else f"must lie in [{low:g}, {high:g}]"
        )
        raise DataError(f"{name} {wanted}, but is {value!r}.")
    return float(value)


def complete_params(model: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """Every param and choice, checked, with the model's defaults filled in."""
    checked = {name: checked_param(model, name, value) for name, value in given.items()}
    params = {
        name: checked.get(name, entry["default"])
        for name, entry in (model["params"] | model["choices"]).items()
    }
    if missing := [name for name, value in params.items() if value is None]:
        raise DataError(
            f"No value is given for {', '.join(missing)}. Pass {missing[0]}=..., or use tune to choose it."
        )
    return params


@dataclass(frozen=True)
class Options:
    iterations: int | None = None
    max_iterations: int | None = None
    tol: float = DEFAULT_TOL
    settings: Mapping[str, Any] | None = None
    progress: Progress | None = None
    risk: str = "auto"
    probes: int | str | None = None
    seed: int = 0

    @staticmethod
    def taken_from(keywords: Mapping[str, Any]) -> tuple[Options, dict[str, Any]]:
        """The options among the keywords, checked, and the other keywords."""
        rest = model_names(keywords)
        given = {name: value for name in OPTION_NAMES if (value := rest.pop(name, None)) is not None}
        for name, least in {"iterations": 0, "max_iterations": 1, "seed": 0}.items():
            if name in given:
                given[name] = whole(name, given[name], least)
        if str(given.get("probes", "exact")) != "exact":
            given["probes"] = whole('probes (unless it is "exact")', given["probes"], 1)
        options = Options(**given)
        if not 0 < number("tol", options.tol) < 1:
            raise DataError(
                f"tol is a fraction of the signal's range, so it must lie between 0 and 1, not {options.tol!r}."
            )
        if not isinstance(options.risk, str) or options.risk not in RISKS:
            raise DataError(f"risk must be one of {', '.join(RISKS)}, not {options.risk!r}.")
        if not isinstance(options.settings, Mapping | None) or not (
            options.progress is None or callable(options.progress)
        ):
            raise DataError("settings must be a dictionary, and progress a function.")
        return options, rest


OPTION_NAMES = tuple(vars(Options()))
