"""What the runtime adds up over whole arrays, each as a formula that a backend runs in one pass.

A formula takes one entry of each operand. It gives the values to store, and the pairs whose products are
summed. It uses only +, - and * on its operands, and calls nothing outside this file.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from proxdsl.runtime.calls.arrays import Array
from proxdsl.runtime.shapes import Shape

Terms = tuple[Sequence[Any], Sequence[tuple[Any, Any]]]
Formula = Callable[..., Terms]

NUMBER, ARRAY, STACK = "nas"  # the forms of an operand
_BLOCK = 1024  # entries that are summed in their own precision


def product(a: Any, *others: Any) -> Terms:
    return (), [(a, other) for other in others]


def distance(weight: Any, a: Any, b: Any) -> Terms:
    change = a - b
    return (), [(weight * change, change)]


def weighted_change(weight: Any, a: Any, b: Any) -> Terms:
    change = weight * (a - b)
    return (), [(change, change)]


def moments(weight: Any, origin: Any, value: Any) -> Terms:
    """The first and the second, about `origin`."""
    change = value - weight * origin
    return (), [(weight, change), (change, change)]


def movement(unit: Any, before: Any, value: Any) -> Terms:
    """Stores the value, and sums the second and the fourth powers of its change."""
    change = (value - before) * unit
    squared = change * change
    return [value], [(change, change), (squared, squared)]


def sample(weight: Any, probe: Any, response: Any, filtered: Any) -> Terms:
    weighted = weight * filtered
    return (), [(probe, weighted), (probe, response), (weighted, weighted)]


def differences(y: Any, origin: Any, *others: Any) -> Terms:
    return [origin - y, *(other - origin for other in others)], ()


def products(weight: Any, *arrays: Any) -> Terms:
    """Of each of n + 1 arrays with each of the n that follow."""
    split = len(arrays) // 2 + 1
    rights = [weight * array for array in arrays[split:]]
    return (), [(left, right) for left in arrays[:split] for right in rights]


def combination(origin: Any, *parts: Any) -> Terms:
    """Adds factors times arrays, which are given in turn."""
    return [sum((factor * array for factor, array in zip(parts[::2], parts[1::2], strict=True)), origin)], ()


def blend(origin: Any, *parts: Any) -> Terms:
    """Goes a share of the way to each array, given in turn. Where they all agree, nothing is rounded."""
    return combination(origin, *(part - origin if k % 2 else part for k, part in enumerate(parts)))


@functools.cache
def terms(formula: Formula, operands: int) -> int:
    return len(formula(*[0.0] * operands)[1])


def described(
    operands: Sequence[Any], out: Sequence[Array], kind: type[Array]
) -> tuple[np.dtype, tuple[Shape | None, ...]]:
    """The precision of a pass, and the shapes of its operands and then of `out`, with None for a float.

    A pass writes through bare addresses, so `out` must be of the backend's own `kind` of array.
    """
    dtype = (out or operands)[-1].dtype
    for array in out:
        if not (isinstance(array, kind) and array.dtype == dtype and array.flags.c_contiguous):
            raise ValueError("A pass stores only in contiguous arrays of one type.")
    return dtype, tuple([None if isinstance(each, float) else each.shape for each in (*operands, *out)])


def layout_of(shapes: tuple[Shape | None, ...], rank: int, stored: int) -> tuple[str, Shape, int]:
    """From those shapes: the form of each operand, the leading axes of a stack, and the size of one array."""
    whole = max((shape for shape in shapes if shape is not None), key=len)
    lead, split = whole[: len(whole) - rank], len(shapes) - stored
    forms = {None: NUMBER, (): NUMBER, whole: STACK, whole[len(lead) :]: ARRAY}
    if not set(shapes) <= forms.keys() or set(shapes[split:]) - {whole}:
        raise ValueError(f"One pass cannot take arrays of the shapes {shapes}.")
    return "".join(forms[shape] for shape in shapes[:split]), lead, math.prod(whole[len(lead) :])


def _dot(a: Array, b: Array, rank: int) -> Array:
    """Without BLAS, whose threads would go on spinning."""
    size = math.prod(b.shape[b.ndim - rank :])
    a = np.broadcast_to(np.asarray(a, b.dtype), b.shape) if np.ndim(a) < max(rank, 1) else a
    a, b = (array.reshape(*array.shape[: array.ndim - rank], size) for array in (a, b))
    whole = size - size % _BLOCK
    sums = np.einsum("...i,...i->...", a[..., whole:], b[..., whole:]).astype(float) if whole < size else 0
    if whole:
        blocks = (array[..., :whole].reshape(*array.shape[:-1], -1, _BLOCK) for array in (a, b))
        sums = sums + np.einsum("...i,...i->...", *blocks).sum(-1, dtype=float)
    return sums


def on_arrays(formula: Formula, operands: Sequence[Any], rank: int, out: Sequence[Array]) -> np.ndarray:
    """As `Backend.totals`, with one operation on whole arrays of the host at a time."""
    stored, pairs = formula(*operands)
    sums = [_dot(a, b, rank) for a, b in pairs]
    for place, value in zip(out, stored, strict=True):
        place[...] = value
    return np.stack(sums, -1) if sums else np.empty(0)
