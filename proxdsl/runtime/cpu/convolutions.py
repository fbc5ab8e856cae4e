"""A `Convolution` on a tape: as a stencil or through the FFT, whichever costs less."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from proxdsl.runtime.calls import Convolution
from proxdsl.runtime.cpu import passes, spectral, stencils

if TYPE_CHECKING:
    from proxdsl.runtime.cpu.tape import Tape

_PAD_MODES = {"periodic": "wrap", "reflect": "symmetric", "zero": "constant", "valid": "constant"}
# In the units of `stencils.cost`, as measured: for each unit of `passes.cost`, and for scipy.fft in all.
_SPECTRAL_COST, _SCIPY_COST = 1.8, 350
Shape = tuple[int, ...]
# Records a call, given the tape, `out` and `x`. It must not hold on to its operator.
_Plan = Callable[["Tape", np.ndarray, np.ndarray], object]
_plans: WeakKeyDictionary[Convolution, dict[Hashable, _Plan | None]] = WeakKeyDictionary()


def convolve(tape: Tape, out: np.ndarray, operator: Convolution, x: np.ndarray, *, method: str) -> bool:
    """Record the method "forward", "adjoint" or "gram"."""
    plans, key = _plans.setdefault(operator, {}), (method, x.shape, out.shape, x.dtype)
    if key not in plans:
        plans[key] = _planned(operator, *key)
    if plan := plans[key]:
        plan(tape, out, x)
    return plan is not None


def _planned(
    operator: Convolution, method: str, source: Shape, target: Shape, dtype: np.dtype
) -> _Plan | None:
    middle = _resized(source, operator, operator.output_sizes)
    whole = _resized(source, operator, operator.sizes)
    shapes = {"forward": (whole, middle), "adjoint": (middle, whole), "gram": (whole, whole)}
    if (source, target) != shapes[method]:
        return None
    kernels = stencils.factors(operator.kernel, dtype)
    merged = method == "gram" and operator.boundary == "periodic"
    lengths = _lengths(operator)
    spectral_suits = all(spectral.can_filter(shape, operator.axes, lengths) for shape in (source, middle))
    spectral_cost = (
        _SPECTRAL_COST
        * sum(map(passes.cost, lengths))
        * math.prod(lengths)
        / math.prod(operator.output_sizes)
    )
    direct = stencils.cost(kernels) * (1 + merged) < (spectral_cost if spectral_suits else _SCIPY_COST)
    if not direct and not spectral_suits:
        return None

    def one_way(source: Shape, target: Shape, adjoint: bool) -> _Plan:
        if direct:
            return _by_stencil(operator, source, dtype, kernels, adjoint)
        return _by_spectrum(operator, source, target, dtype, adjoint, merged)

    if method != "gram" or (merged and not direct):
        return one_way(source, target, method == "adjoint")
    return _chained([(one_way(whole, middle, False), middle), (one_way(middle, whole, True), whole)], "image")


def _chained(links: list[tuple[_Plan, Shape]], role: str) -> _Plan:
    """Plans in a row, each with the shape of its result."""

    def record(tape: Tape, out: np.ndarray, x: np.ndarray) -> None:
        for index, (plan, shape) in enumerate(links, 1):
            target = out if index == len(links) else tape.temporary(f"{role} {index % 2}", shape, x.dtype)
            plan(tape, target, x)
            x = target

    return record


def _resized(shape: tuple[int, ...], operator: Convolution, sizes: tuple[int, ...]) -> tuple[int, ...]:
    along = dict(zip(operator.axes, sizes, strict=True))
    return tuple(along.get(axis, n) for axis, n in enumerate(shape, -len(shape)))


def _spread(array: np.ndarray, operator: Convolution, rank: int) -> np.ndarray:
    """An array over the operator's axes, with axes of size 1 for the others."""
    return array.reshape(_resized((1,) * rank, operator, array.shape))


def _lengths(operator: Convolution) -> tuple[int, ...]:
    return (
        operator.sizes
        if operator.boundary == "periodic"
        else tuple(map(_fast_length, operator.least_lengths()))
    )


@functools.cache
def _fast_length(least: int) -> int:
    return min(range(least, least + min(least // 4, 256) + 1), key=lambda n: n * passes.cost(n))


def _by_spectrum(
    operator: Convolution, source: Shape, target: Shape, dtype: np.dtype, adjoint: bool, squared: bool
) -> _Plan:
    lengths = _lengths(operator)
    gain = _spread(operator.spectrum(lengths, operator.origins, dtype, squared), operator, len(source))
    extensions = tuple(
        spectral.Extension(
            source[axis],
            target[axis],
            n,
            ((k - 1) // 2, k // 2) if operator.boundary == "reflect" else (0, 0),
            adjoint,
        )
        for axis, n, k in zip(operator.axes, lengths, operator.kernel.shape, strict=True)
    )
    use = "real" if gain.dtype == dtype else "conjugate" if adjoint else "complex"
    return functools.partial(
        spectral.circulant, gain=gain, axes=operator.axes, extensions=extensions, use=use
    )


def _by_stencil(
    operator: Convolution, source: Shape, dtype: np.dtype, kernels: list[np.ndarray], adjoint: bool
) -> _Plan:
    last, mode, rank = operator.axes[-1], _PAD_MODES[operator.boundary], len(source)
    sides = _resized((1,) * rank, operator, operator.kernel.shape)
    origins = _resized((0,) * rank, operator, operator.origins)
    valid, folds = operator.boundary == "valid", adjoint and operator.boundary == "reflect"
    padding = widths = tuple((k - 1 - o, 0 if valid else o) for k, o in zip(sides, origins, strict=True))
    if adjoint:
        whole = folds or valid  # every position that the kernel touches is computed
        padding = tuple((k - 1, k - 1) for k in sides) if whole else tuple(width[::-1] for width in widths)
    links: list[tuple[_Plan, Shape]] = []
    shape = tuple(n + sum(width) for n, width in zip(source, padding, strict=True))
    if shape != source:
        pad = functools.partial(stencils.pad, widths=padding, mode="constant" if folds else mode, last=last)
        links.append((pad, shape))
    for factor in kernels:
        kernel = _spread(factor if adjoint else np.flip(factor), operator, rank).astype(dtype)
        correlate = stencils.correlation(shape, kernel, last)
        shape = tuple(n - k + 1 for n, k in zip(shape, kernel.shape, strict=True))
        links.append((correlate, shape))
    if folds:
        links.append((functools.partial(stencils.fold, widths=widths, mode=mode, last=last), ()))
    return _chained(links, "stencil")
