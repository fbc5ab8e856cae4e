"""NumPy as array programs see it, with a `where` that is quick in the two cases that they are full of."""

from __future__ import annotations

from types import SimpleNamespace
from typing import Any

import numpy as np


def _where(test: Any, chosen: Any, otherwise: Any) -> Any:
    """One of the two values has the working precision, and the other may be a Python number."""
    if getattr(chosen, "ndim", 0) or getattr(otherwise, "ndim", 0):
        return np.where(test, chosen, otherwise)
    if not test.ndim:  # settings are worked out whenever a step adapts
        value, other = (chosen, otherwise) if test else (otherwise, chosen)
        return other.dtype.type(value) if type(value) is float else value
    if chosen == 1 and otherwise == 0:  # numpy.where branches, which is slow on a random mask
        return test.astype(np.result_type(chosen, otherwise))
    return np.where(test, chosen, otherwise)


NUMPY = SimpleNamespace(**vars(np) | {"where": _where})
