"""Matches the keywords of Solver(...) to the model's data, and takes private copies."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from proxdsl.errors import DataError, suggestion
from proxdsl.runtime.arguments import OPTION_NAMES, whole
from proxdsl.runtime.calls.arrays import namespace, to_host
from proxdsl.runtime.conversion import (
    converted,
    is_sparse,
    numeric,
    require_finite,
    require_squarable,
    working_precision,
)
from proxdsl.runtime.generated import Generated
from proxdsl.runtime.shapes import check_rank, declared, find_sizes


@dataclass(frozen=True)
class Inputs:
    """Private copies of the data: arrays on the host in the working precision, sparse matrices, operators."""

    data: dict[str, Any]
    sizes: dict[str, int]
    dtype: np.dtype
    sigma: np.ndarray | None
    from_device: bool  # y was a CuPy array, so the results stay on the device


def bind(
    generated: Generated, keywords: Mapping[str, Any], known_sizes: Mapping[str, int] | None = None
) -> Inputs:
    """With `known_sizes`, y may be left out: that is for simulating it."""
    model, y_name = generated.model, generated.y_name
    given = {name: value for name, value in keywords.items() if value is not None}
    _check_names(model, given, optional=[] if known_sizes is None else [y_name])
    y = numeric(y_name, given.get(y_name, 0.0))
    dtype, data = working_precision(y, given.get("dtype")), {}
    if y_name in given:  # it comes first, so that other data is blamed for disagreeing with it
        check_rank(y_name, y.shape, model["data"][y_name]["axes"])
        data[y_name] = converted(y_name, y, model["data"][y_name]["kind"], dtype)
    for name, entry in model["data"].items():
        if name != y_name:
            only_multiplies = entry["kind"] == "operator" or ("matrix" in entry and "slot" not in entry)
            data[name] = (_matrix if only_multiplies else _array)(name, given[name], entry, dtype)
    named = {name: whole(name, given[name], 1) for name in _size_names(model) if name in given}
    sizes = find_sizes(model, data, {**(known_sizes or {}), **named})
    sigma_name = model["observe"]["sigma"]
    sigma = _sigma(sigma_name, given[sigma_name]) if sigma_name in given else None
    return Inputs(data, sizes, dtype, sigma, from_device=namespace(given.get(y_name)) is not np)


def _size_names(model: Mapping[str, Any]) -> list[str]:
    return [*model["sizes"], *model["derived_sizes"]]


def _check_names(model: Mapping[str, Any], given: Mapping[str, Any], optional: Sequence[str]) -> None:
    known = [*model["data"], *_size_names(model), *filter(None, [model["observe"]["sigma"]]), "dtype"]
    for name in given:
        is_param = name in model["params"] or name in model["choices"]
        if is_param or (name not in known and name in OPTION_NAMES):
            raise DataError(f"Pass {name} to solve, gsure, sweep or tune, not with the data.")
        if name not in known:
            states_noise = name == "sigma" and not model["observe"]["sigma"]
            fix = "The model states its own noise." if states_noise else suggestion(name, known)
            raise DataError(
                f"The model has no data called '{name}'. {fix or 'It takes: ' + ', '.join(known) + '.'}"
            )
    if missing := [name for name in model["data"] if name not in given and name not in optional]:
        listed = ", ".join(
            f"the operator {name}" if entry["kind"] == "operator" else declared(name, entry["axes"])
            for name, entry in model["data"].items()
            if name in missing
        )
        raise DataError(f"The model needs data that was not passed: {listed}.")


def _array(name: str, value: Any, entry: Mapping[str, Any], dtype: np.dtype) -> np.ndarray:
    values = numeric(name, value)
    if values.size == 1 and not entry["axes"]:  # as MATLAB and tables store a number
        values = values.reshape(())
    check_rank(name, values.shape, entry["axes"])
    array = converted(name, values, entry["kind"], dtype)
    if entry.get("bound"):  # the limit of a constraint, where infinity means none
        require_finite(name, np.where(np.isinf(array), 0, array))
    elif not array.ndim:
        require_finite(name, array)
    elif entry["kind"] in ("real", "complex"):
        require_squarable(name, array, dtype)
    return array


def _matrix(name: str, value: Any, entry: Mapping[str, Any], dtype: np.dtype) -> Any:
    """A dense or sparse matrix, or an outside operator, which cannot be copied."""
    is_outside = hasattr(value, "matvec") and hasattr(value, "shape")
    if callable(value) and not is_outside:
        raise DataError(
            f"{name} must be a matrix or a LinearOperator, not a function. "
            "Wrap it with its adjoint, in scipy.sparse.linalg.LinearOperator(shape, matvec, rmatvec)."
        )
    matrix: Any = value if is_outside or is_sparse(value) else numeric(name, value)
    if len(matrix.shape) != 2 or 0 in matrix.shape:
        raise DataError(f"{name} has shape {matrix.shape}, but a matrix needs rows and columns.")
    if is_outside:
        return matrix
    if is_sparse(matrix):
        matrix = matrix.tocsr(copy=True)
        entries = to_host(matrix.data)
    else:
        own_kind = "complex" if matrix.dtype.kind == "c" else "real"
        kind = own_kind if entry["kind"] == "operator" else entry["kind"]
        matrix = entries = converted(name, matrix, kind, dtype)
    require_squarable(name, entries, dtype, "Replace them, or drop their rows.")
    return matrix


def _sigma(name: str, value: Any) -> np.ndarray:
    """An array may have gaps where y has them, so its entries are checked once those are known."""
    sigma = numeric(name, value)
    if sigma.dtype.kind == "c" or np.any(sigma < 0):
        raise DataError(f"{name} must not be negative or complex. Leave it out to have the noise estimated.")
    return converted(name, sigma, "real", np.dtype(float))
