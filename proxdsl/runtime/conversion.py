"""Turns whatever the user passed as an array into one of the working precision, or says why it cannot."""

from __future__ import annotations

import math
import os
from typing import Any

import numpy as np

from proxdsl.errors import DataError
from proxdsl.runtime.alignment import aligned_empty
from proxdsl.runtime.calls.arrays import as_real, to_host
from proxdsl.runtime.memory import require_room

_HEADROOM = 30.0  # between the data's squares and the ends of the floating-point range, as an amplitude


def is_sparse(value: Any) -> bool:
    return hasattr(value, "tocsr") and hasattr(value, "nnz")


def numeric(name: str, value: Any) -> np.ndarray:
    """A host array of numbers, with NaN for masked and missing entries. It may be the user's own memory."""
    if isinstance(value, str | os.PathLike):
        raise DataError(
            f"{name} must hold numbers, not text. If it names a file, read that and pass its array."
        )
    if is_sparse(value):
        require_room(math.prod(value.shape) * value.dtype.itemsize, f"A dense copy of {name}")
        value = value.toarray()
    if isinstance(value, np.ma.MaskedArray) and np.ma.is_masked(value):
        value = np.where(value.mask, np.nan, value.data) if value.dtype.kind in "biufc" else value.data
    try:
        array = to_host(value)
        if array.dtype == object and array.ndim:
            missing = np.asarray(value.isna()) if hasattr(value, "isna") else False  # pandas.NA is no float
            array = np.where(missing, np.nan, array).astype(float)
    except (ValueError, TypeError, OverflowError) as error:
        raise DataError(f"{name} must hold numbers only, in rows of one length ({error}).") from None
    if array.dtype.kind not in "biufc":
        found = "text" if array.dtype.kind in "SUT" else array.dtype if array.ndim else type(value).__name__
        raise DataError(f"{name} must hold numbers, not {found}.")
    if not array.size:
        raise DataError(f"{name} is empty: its shape is {array.shape}.")
    return array


def working_precision(y: np.ndarray, requested: Any) -> np.dtype:
    """float32 or float64. A complex type stands for its real part."""
    if requested is None:
        return np.dtype(np.float32 if y.dtype.char in "fF" else np.float64)
    try:
        dtype = np.finfo(requested).dtype.newbyteorder("=")
    except (TypeError, ValueError):
        dtype = None
    if dtype not in (np.float32, np.float64):
        raise DataError(f"dtype must be float32 or float64, not {requested!r}.")
    return np.dtype(dtype)


def converted(name: str, array: np.ndarray, kind: str, dtype: np.dtype, copy: bool = True) -> np.ndarray:
    """In C order, for data declared real, complex, bool or int. Without `copy`, it may be the same array."""
    if array.dtype.kind == "c" and kind != "complex":
        fix = " Declare it, or the unknown, `complex`." if kind == "real" else ""
        raise DataError(f"{name} is complex, but the model has it {kind}.{fix}")
    target = np.result_type(dtype, np.complex64) if kind == "complex" else dtype
    require_room(array.size * target.itemsize, f"A copy of {name}")
    if kind == "bool" and array.dtype != bool:
        array = _mask(name, array)
    result = array
    if copy or array.dtype != target or not (array.flags.c_contiguous and array.flags.aligned):
        result = aligned_empty(array.shape, target)
        with np.errstate(over="ignore"):
            result[...] = array
    if kind == "int":
        require_finite(name, array)
        if array.dtype.kind == "f" and np.any(array != np.round(array)):
            raise DataError(f"{name} must hold whole numbers.")
        if np.abs(result).max() >= 2 / np.finfo(dtype).eps:
            raise DataError(f"{name} holds whole numbers too large to tell apart in {dtype}. Renumber them.")
    return result


def _mask(name: str, array: np.ndarray) -> np.ndarray:
    require_finite(name, array)
    kept: np.ndarray = array != 0
    if np.any(kept & (array != array.flat[kept.argmax()])):
        raise DataError(
            f"{name} is a mask, but has several non-zero levels. Threshold it, as in {name} > 0; "
            f"or for weights, use diag({name}) on real data."
        )
    return kept


def require_finite(name: str, values: np.ndarray, fix: str = "") -> None:
    if np.isfinite(values).all():
        return
    infinite = "infinite (or too large for float32)" if values.dtype.char in "fF" else "infinite"
    counts = {"NaN": np.count_nonzero(np.isnan(values)), infinite: np.count_nonzero(np.isinf(values))}
    found = " and ".join(f"{count} {word}" for word, count in counts.items() if count)
    problem = f"has {found} among its {values.size} entries" if values.ndim else f"is {values}"
    raise DataError(f"{name} {problem}. {fix}".strip())


def require_squarable(name: str, values: np.ndarray, dtype: np.dtype, fix_for_gaps: str = "") -> None:
    """Steps and norms come from sums of squares, which would overflow or vanish unnoticed."""
    parts = as_real(values)
    peak = max(-float(parts.min(initial=0)), float(parts.max(initial=0)))
    if not math.isfinite(peak):
        require_finite(name, values, fix_for_gaps)
    limits = np.finfo(dtype)
    low, high = (
        _HEADROOM * math.sqrt(limits.tiny),
        math.sqrt(float(limits.max) / max(parts.size, 1)) / _HEADROOM,
    )
    if peak and not low <= peak <= high:
        fix = 'Pass dtype="float64", or use other units.' if dtype == np.float32 else "Use other units."
        raise DataError(
            f"The largest entry of {name}, {peak:.3g}, is too {'large' if peak > high else 'small'} "
            f"to be squared in {dtype}. {fix}"
        )


def zero_unless(kept: np.ndarray, values: np.ndarray, in_place: bool) -> np.ndarray:
    """As numpy.where, which branches and so is ten times slower on a random mask. `values` is contiguous."""
    words = values[..., None].view(f"i{min(values.itemsize, 8)}")
    return np.multiply(
        words, kept[..., None], out=words if in_place and words.flags.writeable else None
    ).view(values.dtype)[..., 0]


def varies(values: np.ndarray | None) -> bool:
    return values is not None and bool(np.any(values != values.flat[0]))
