"""Checks the user's data against the model, and finds the sizes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from proxdsl.errors import DataError, suggestion
from proxdsl.runtime.arguments import whole
from proxdsl.runtime.calls.arrays import namespace, to_host
from proxdsl.runtime.generated import Generated


@dataclass(frozen=True)
class Inputs:
    """Private copies of the data: arrays on the host in the working precision, sparse matrices, operators."""

    data: dict[str, Any]
    sizes: dict[str, int]
    dtype: np.dtype
    sigma: np.ndarray | None
    from_device: bool  # y was a CuPy array, so the results stay on the device


def numeric(name: str, value: Any) -> np.ndarray:
    if _is_sparse(value):
        value = value.toarray()
    if isinstance(value, np.ma.MaskedArray) and np.ma.is_masked(value):
        value = value.astype(np.result_type(value, np.float32)).filled(np.nan)
    try:
        array = to_host(value)
        array = array.astype(float) if array.dtype == object and value is not None else array
    except (ValueError, TypeError):
        raise DataError(
            f"{name} must be an array of numbers with rows of one length, not {type(value).__name__}."
        ) from None
    if array.dtype.kind not in "biufc":
        fix = " Read the file first, and pass its array." if isinstance(value, str) else ""
        raise DataError(
            f"{name} must hold numbers, not {type(value).__name__ if not array.ndim else array.dtype}.{fix}"
        )
    return array


def _is_sparse(value: Any) -> bool:
    return hasattr(value, "tocsr") and hasattr(value, "nnz")


def _precision(y: np.ndarray, requested: Any) -> np.dtype:
    single = y.dtype.newbyteorder("=") in (np.float32, np.complex64)
    try:
        dtype = np.finfo(requested if requested is not None else np.float32 if single else np.float64).dtype
    except (TypeError, ValueError):
        dtype = None
    if dtype not in (np.float32, np.float64):
        raise DataError(f"dtype must be float32 or float64, not {requested!r}.")
    return np.dtype(dtype)


def require_finite(name: str, values: np.ndarray, fix: str = "") -> None:
    if not np.isfinite(values).all():
        counts = {"NaN": np.count_nonzero(np.isnan(values)), "infinite": np.count_nonzero(np.isinf(values))}
        found = " and ".join(f"{count} {word}" for word, count in counts.items() if count)
        raise DataError(f"{name} has {found} among its {values.size} entries. {fix}".strip())


def converted(name: str, array: np.ndarray, kind: str, dtype: np.dtype) -> np.ndarray:
    if array.dtype.kind == "c" and kind != "complex":
        raise DataError(
            f"{name} is complex, but the model has it real. Declare it, or the unknown, `complex`."
        )
    if kind == "bool" and array.dtype != bool:
        require_finite(name, array)
        kept = array != 0
        if kept.any() and np.any(kept & (array != array.flat[kept.argmax()])):
            raise DataError(
                f"{name} is a mask, but has several non-zero levels. For weights, use diag({name}) on real data."
            )
        array = kept
    if kind == "int" and np.any(array != np.round(array.astype(float))):
        raise DataError(f"{name} must hold whole numbers.")
    with np.errstate(over="ignore"):
        result = np.array(
            array, np.result_type(dtype, np.complex64) if kind == "complex" else dtype, order="C"
        )
    if kind == "int" and np.any(result != array):
        raise DataError(
            f'{name} holds whole numbers too large for {dtype}. Renumber them, or pass dtype="float64".'
        )
    return result


def _declared(name: str, axes: Sequence[Sequence[Any]]) -> str:
    return f"{name}[{', '.join(axis for axis, _ in axes)}]" if axes else f"{name} as one number"


def _check_rank(name: str, shape: tuple[int, ...], axes: Sequence[Sequence[Any]]) -> None:
    if 0 in shape:
        raise DataError(f"{name} is empty: its shape is {shape}.")
    if len(shape) == len(axes):
        return
    message, names = (
        f"{name} has shape {shape}, but the model declares {_declared(name, axes)}.",
        ", ".join(a for a, _ in axes),
    )
    if len([size for size in shape if size > 1]) == len(axes):
        message += " Drop the axes of length 1, with numpy.squeeze."
    elif axes and len(shape) == len(axes) + 1:
        message += (
            f" For colour, declare an axis for it, as in {name}[{names}, C], on the unknown too,"
            f" and give each operator over=({names})."
        )
    raise DataError(message)


def _check_names(model: Mapping[str, Any], keywords: Mapping[str, Any], optional: Sequence[str]) -> None:
    known = [
        *model["data"],
        *model["sizes"],
        *model["derived_sizes"],
        *filter(None, [model["observe"]["sigma"]]),
        "dtype",
    ]
    for name in keywords:
        if name in model["params"] or name in model["choices"]:
            raise DataError(f"{name} is a param: pass it to solve, gsure, sweep or tune, not with the data.")
        if name not in known:
            fix = "The model states its own noise." if name == "sigma" else suggestion(name, known)
            raise DataError(
                f"The model has no data called '{name}'. {fix or 'It takes: ' + ', '.join(known) + '.'}"
            )
    if missing := [name for name in model["data"] if keywords.get(name) is None and name not in optional]:
        listed = ", ".join(_declared(name, model["data"][name]["axes"]) for name in missing)
        raise DataError(f"The model needs data that was not passed: {listed}.")


def _sigma(name: str, value: Any) -> np.ndarray:
    sigma = converted(name, numeric(name, value), "real", np.dtype(float))
    require_finite(name, sigma)
    if np.any(sigma < 0):
        raise DataError(f"{name} must not be negative. Leave it out to have the noise estimated.")
    return sigma


def bind(
    generated: Generated, keywords: Mapping[str, Any], known_sizes: Mapping[str, int] | None = None
) -> Inputs:
    """With `known_sizes`, y may be left out: that is for simulating it."""
    model, y_name = generated.model, generated.y_name
    _check_names(model, keywords, [] if known_sizes is None else [y_name])
    dtype = _precision(numeric(y_name, keywords.get(y_name, 0.0)), keywords.get("dtype"))
    named = [name for name in (*model["sizes"], *model["derived_sizes"]) if keywords.get(name) is not None]
    sizes = {**(known_sizes or {}), **{name: whole(name, keywords[name], 1) for name in named}}
    data = {}
    for name, entry in sorted(model["data"].items(), key=lambda item: item[0] != y_name):
        if (value := keywords.get(name)) is None:
            continue
        if entry["kind"] == "operator":
            data[name] = value
            layouts = [
                (entry["source"], getattr(value, "dims", ())),
                (entry["axes"], getattr(value, "dimsd", ())),
            ]
            layouts += [
                (entry[side], getattr(value, "shape", ())[k : k + 1])
                for k, side in enumerate(("axes", "source"))
            ]
        else:
            if "slot" not in entry and (_is_sparse(value) or hasattr(value, "matvec")):
                data[name] = value.copy() if _is_sparse(value) else value
            else:
                data[name] = converted(name, numeric(name, value), entry["kind"], dtype)
                if name != y_name:
                    require_finite(name, data[name])
            _check_rank(name, data[name].shape, entry["axes"])
            layouts = [(entry["axes"], data[name].shape)]
        for axes, shape in layouts:
            if len(axes) == len(shape):
                sizes = {
                    size: int(length) for (_, size), length in zip(axes, shape, strict=True) if size
                } | sizes
    if unknown := [name for name in model["sizes"] if name not in sizes and name not in model["choices"]]:
        raise DataError(
            f"The data does not give the size of {' and '.join(unknown)}. Pass {'=..., '.join(unknown)}=... too."
        )
    sigma = keywords.get(model["observe"]["sigma"])
    sigma = None if sigma is None else _sigma(model["observe"]["sigma"], sigma)
    return Inputs(data, sizes, dtype, sigma, namespace(keywords.get(y_name)) is not np)


def check_shapes(generated: Generated, inputs: Inputs, shapes: Mapping[str, tuple[int, ...]]) -> None:
    """`shapes` are those that the free sizes imply."""
    model = generated.model
    arrays = {name: value for name, value in inputs.data.items() if model["data"][name]["kind"] != "operator"}
    for name, value in arrays.items():
        if value.shape != (expected := shapes[f"data {name}"]):
            others = ", ".join(
                f"{other} has shape {a.shape}" for other, a in arrays.items() if other != name and a.shape
            )
            fix = " Is it transposed?" if value.shape[::-1] == expected else ""
            declared = _declared(name, model["data"][name]["axes"])
            raise DataError(
                f"{name} has shape {value.shape}, but {declared} must be {expected} here{f' ({others})' * bool(others)}.{fix}"
            )
    for name in model["derived_sizes"]:
        (implied,) = shapes[f"size {name}"]
        if implied < 1 or inputs.sizes.get(name, implied) != implied:
            given = f"is given as {inputs.sizes[name]}" if name in inputs.sizes else "must be at least 1"
            raise DataError(f"The size {name} {given}, but the data makes it {implied}.")
    y_shape = shapes[f"data {generated.y_name}"]
    if inputs.sigma is not None and not _broadcasts(inputs.sigma.shape, y_shape):
        raise DataError(
            f"{model['observe']['sigma']} has shape {inputs.sigma.shape}, which does not broadcast to {y_shape}."
        )


def _broadcasts(shape: tuple[int, ...], target: tuple[int, ...]) -> bool:
    return len(shape) <= len(target) and all(
        a in (1, b) for a, b in zip(shape[::-1], target[::-1], strict=False)
    )
