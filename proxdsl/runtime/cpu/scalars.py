"""The names that a kernel may use besides range, min, max, abs and int.

These definitions say what each means. Compiled, `real` and `inf` take the precision of the kernel's arrays,
and no function widens single precision.
"""

from math import erf, inf
from typing import Any

from numpy import (
    absolute,
    arctan,
    cos,
    cosh,
    exp,
    expm1,
    floor,
    isfinite,
    log,
    log1p,
    power,
    sin,
    sinh,
    sqrt,
    tan,
    tanh,
)
from numpy import float64 as real

__all__ = [
    "absolute", "arctan", "cos", "cosh", "erf", "exp", "expm1", "floor", "has_final", "inf", "isfinite", "log",
    "log1p", "power", "read", "real", "simd", "sin", "sinh", "sqrt", "tan", "tanh", "where", "wrap",
]  # fmt: skip


has_final = (
    True  # false where a kernel is compiled for directions before the last, which leave the iterate alone
)


def where[Scalar](condition: bool, chosen: Scalar, otherwise: Scalar) -> Scalar:
    """A select: both values are computed, and nothing branches."""
    return chosen if condition else otherwise


def read(array: Any, index: int, inside: bool) -> Any:
    """An entry, or zero beyond a border. There it touches no memory."""
    return array[index] if inside else 0


def wrap(index: int, shift: int, length: int) -> int:
    """An index that is within an axis, moved round it."""
    return (index + shift) % length


def simd(start: int, stop: int) -> range:
    """A loop whose steps may run side by side: none reads what another writes, but they may add to one place.

    A step reads an entry before it writes it, and assigns each name once.
    """
    return range(start, stop)
