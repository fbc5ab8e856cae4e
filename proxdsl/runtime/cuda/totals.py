"""Runs a formula of `runtime/sums.py` as one kernel over its arrays."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from proxdsl.runtime import sums
from proxdsl.runtime.calls.arrays import Array
from proxdsl.runtime.cuda.folds import folds
from proxdsl.runtime.cuda.geometry import geometry
from proxdsl.runtime.cuda.kernels import Kernel, kernel

_PLACES = {sums.NUMBER: "", sums.ARRAY: "[at]", sums.STACK: "[layer * size + at]"}


@dataclass(frozen=True)
class _Expression:
    """Arithmetic on it writes C."""

    text: str

    def __add__(self, other: _Expression) -> _Expression:
        return _Expression(f"({self.text} + {other.text})")

    def __sub__(self, other: _Expression) -> _Expression:
        return _Expression(f"({self.text} - {other.text})")

    def __mul__(self, other: _Expression) -> _Expression:
        return _Expression(f"({self.text} * {other.text})")


@functools.cache
def traced(formula: sums.Formula, forms: str) -> Kernel:
    """Blocks along y take the layers of a stack. Each thread leaves its share of each sum."""
    stored, pairs = formula(*(_Expression(f"v{k}") for k in range(len(forms))))
    parameters = [
        *("whole size", "double* shares"),
        *(f"real a{k}" if form == sums.NUMBER else f"const real* a{k}" for k, form in enumerate(forms)),
        *(f"real* out{k}" for k in range(len(stored))),
    ]
    lines = [
        f'extern "C" __global__ void totals({", ".join(parameters)}) {{',
        "const whole layer = blockIdx.y, thread = blockIdx.x * blockDim.x + threadIdx.x;",
        "const whole threads = gridDim.x * blockDim.x;",
        *(f"double sum{k} = 0;" for k in range(len(pairs))),
        "for (whole at = thread; at < size; at += threads) {",
        *(f"const real v{k} = a{k}{_PLACES[form]};" for k, form in enumerate(forms)),
        *(f"sum{k} += {(a * b).text};" for k, (a, b) in enumerate(pairs)),
        *(f"out{k}{_PLACES[sums.STACK]} = {value.text};" for k, value in enumerate(stored)),
        "}",
        *(f"shares[(layer * {len(pairs)} + {k}) * threads + thread] = sum{k};" for k in range(len(pairs))),
        "}",
    ]
    return kernel("\n".join(lines))


def totals(
    cupy: Any, formula: sums.Formula, operands: Sequence[Any], rank: int, out: Sequence[Array]
) -> np.ndarray:
    """As `Backend.totals`."""
    dtype, shapes = sums.described(operands, out, cupy.ndarray)
    forms, lead, size = sums.layout_of(shapes, rank, len(out))
    layers, terms = math.prod(lead), sums.terms(formula, len(forms))
    (blocks, *_), (threads, *_) = geometry((max(size, 1),), (), has_totals=True)
    blocks = -(-blocks // layers)
    shares, found = cupy.empty((layers * terms, blocks * threads)), cupy.empty(layers * terms)
    given = (
        dtype.type(float(each)) if form == sums.NUMBER else cupy.asarray(each, dtype, "C")
        for each, form in zip(operands, forms, strict=True)
    )
    launch = traced(formula, forms).specialised(cupy, dtype, np.int64)
    launch((blocks, layers), (threads,), (np.int64(size), shares, *given, *out))
    if not terms:
        return np.empty((*lead, 0))
    for fold in folds(cupy, shares, found):
        fold()
    return np.reshape(found.get(), (*lead, terms))
