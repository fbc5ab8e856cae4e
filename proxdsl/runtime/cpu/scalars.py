"""The names that a kernel may use besides range, min, max, abs and int.

These definitions say what each means. Compiled, `real` and `inf` take the precision of the kernel's arrays,
and no function widens single precision.
"""

from math import erf, inf
from typing import TypeVar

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
    "absolute", "arctan", "cos", "cosh", "erf", "exp", "expm1", "floor", "inf", "isfinite", "log", "log1p",
    "power", "real", "sin", "sinh", "sqrt", "tan", "tanh", "where",
]  # fmt: skip

_Scalar = TypeVar("_Scalar")


def where(condition: bool, chosen: _Scalar, otherwise: _Scalar) -> _Scalar:
    """A select: both values are computed, and nothing branches."""
    return chosen if condition else otherwise
