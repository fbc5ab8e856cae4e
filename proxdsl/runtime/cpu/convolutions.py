"""A `Convolution` on a tape: as a stencil or through the FFT, whichever costs less."""

from __future__ import annotations

import functools
import math
from collections.abc import Hashable
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from proxdsl.runtime.calls.convolution import Convolution, margins
from proxdsl.runtime.cpu import filters, passes, stencils

if TYPE_CHECKING:
    from proxdsl.runtime.cpu.tape import Tape

_PAD_MODES = {"periodic": "wrap", "reflect": "symmetric", "zero": "constant", "valid": "constant"}
# In the units of `stencils.cost`, as measured: for each unit of `passes.cost`, and for scipy.fft in all.
_SPECTRAL_COST, _SCIPY_COST = 1.8, 350
_LONG = 500
Shape = tuple[int, ...]


class _Route(NamedTuple):
    """All of an operator that decides which launches a call makes. Its numbers are in a table apart."""

    boundary: str
    axes: Shape
    sizes: Shape
    sides: Shape  # of the kernel
    stencils: tuple[tuple[Shape, bytes], ...]  # each one's shape, and where it is not zero
    is_real: bool  # the table, which is a half spectrum if there are no stencils


_routes: WeakKeyDictionary[Convolution, dict[Hashable, tuple[_Route, np.ndarray] | None]] = (
    WeakKeyDictionary()
)


def convolve(tape: Tape, out: np.ndarray, operator: Convolution, x: np.ndarray, *, method: str) -> bool:
    """Record the method "forward", "adjoint" or "gram"."""
    middle, whole = (_resized(x.shape, operator, sizes) for sizes in (operator.output_sizes, operator.sizes))
    shapes = {"forward": (whole, middle), "adjoint": (middle, whole), "gram": (whole, whole)}
    key = (method == "gram" and operator.boundary == "periodic", x.shape, x.dtype)
    if (x.shape, out.shape) != shapes[method] or not (found := _route(operator, *key)):
        return False
    route = found[0]
    link = tape.link(operator, functools.partial(_table, route, key))
    one_way = _by_stencil if route.stencils else _by_spectrum
    if method != "gram" or (key[0] and not route.stencils):
        one_way(tape, out, x, operator, route, link, method == "adjoint")
    else:
        image = tape.temporary("image", middle, x.dtype)
        one_way(tape, image, x, operator, route, link, False)
        one_way(tape, out, image, operator, route, link, True)
    return True


def _table(route: _Route, key: tuple[bool, Shape, np.dtype], operator: object) -> np.ndarray | None:
    found = _route(operator, *key) if isinstance(operator, Convolution) else None
    return found[1] if found and found[0] == route else None


def _route(
    operator: Convolution, squared: bool, shape: Shape, dtype: np.dtype
) -> tuple[_Route, np.ndarray] | None:
    """The table lasts as long as the operator does."""
    known, key = _routes.setdefault(operator, {}), (squared, dtype, _spectral_cost(operator, shape))
    if key not in known:
        known[key] = _cheapest(operator, *key)
    return known[key]


def _spectral_cost(operator: Convolution, shape: Shape) -> float:
    """Infinite where only SciPy has the transform."""
    lengths, shapes = _lengths(operator), {shape, _resized(shape, operator, operator.output_sizes)}
    padding = math.prod(lengths) / math.prod(operator.output_sizes)
    return _SPECTRAL_COST * padding * max(filters.cost(one, operator.axes, lengths) for one in shapes)


def _cheapest(
    operator: Convolution, squared: bool, dtype: np.dtype, spectral_cost: float
) -> tuple[_Route, np.ndarray] | None:
    kernels, is_native = stencils.factors(operator.kernel, dtype), spectral_cost < math.inf
    if stencils.cost(kernels) * (1 + squared) < (spectral_cost if is_native else _SCIPY_COST):
        table = stencils.table(kernels, dtype)
    elif is_native:
        kernels, table = [], operator.spectrum(_lengths(operator), operator.origins, dtype, squared)
    else:
        return None
    patterns = tuple((kernel.shape, (kernel != 0).tobytes()) for kernel in kernels)
    geometry = operator.boundary, operator.axes, operator.sizes, operator.kernel.shape
    return _Route(*geometry, patterns, table.dtype == dtype), table


def _resized(shape: tuple[int, ...], operator: Convolution, sizes: tuple[int, ...]) -> tuple[int, ...]:
    along = dict(zip(operator.axes, sizes, strict=True))
    return tuple(along.get(axis, n) for axis, n in enumerate(shape, -len(shape)))


def _lengths(operator: Convolution) -> tuple[int, ...]:
    return (
        operator.sizes
        if operator.boundary == "periodic"
        else tuple(map(_fast_length, operator.least_lengths()))
    )


@functools.cache
def _fast_length(least: int) -> int:
    step = 2 if least > _LONG else 1  # a lone long line is filtered in pairs of samples
    lengths = range(least + least % step, least + min(least // 4, 256 * step) + 1, step)
    return min(lengths, key=lambda n: n * passes.cost(n))


def _by_spectrum(
    tape: Tape, out: np.ndarray, x: np.ndarray, operator: Convolution, route: _Route, link: np.ndarray,
    adjoint: bool,
) -> None:  # fmt: skip
    lengths = _lengths(operator)
    gain = _resized((1,) * x.ndim, operator, (*lengths[:-1], lengths[-1] // 2 + 1))
    extensions = tuple(
        filters.Extension(x.shape[axis], out.shape[axis], n, margins(k, route.boundary), adjoint)
        for axis, n, k in zip(route.axes, lengths, route.sides, strict=True)
    )
    use = "real" if route.is_real else "conjugate" if adjoint else "complex"
    filters.circulant(tape, out, x, link, filters.Gains(gain, use), route.axes, extensions)


def _by_stencil(
    tape: Tape, out: np.ndarray, x: np.ndarray, operator: Convolution, route: _Route, link: np.ndarray,
    adjoint: bool,
) -> None:  # fmt: skip
    last, mode, ones = route.axes[-1], _PAD_MODES[route.boundary], (1,) * x.ndim
    sides, origins = (
        _resized(ones, operator, route.sides),
        _resized((0,) * x.ndim, operator, operator.origins),
    )
    valid, folds = route.boundary == "valid", adjoint and route.boundary == "reflect"
    padding = widths = tuple((k - 1 - o, 0 if valid else o) for k, o in zip(sides, origins, strict=True))
    if adjoint:
        whole = folds or valid  # every position that the kernel touches is computed
        padding = tuple((k - 1, k - 1) for k in sides) if whole else tuple(width[::-1] for width in widths)
    shape, skipped = tuple(n + sum(width) for n, width in zip(x.shape, padding, strict=True)), 0
    if shape != x.shape or x is out:
        x, given = tape.temporary("stage 0", shape, x.dtype), x
        stencils.pad(tape, x, given, padding, "constant" if folds else mode, last)
    for number, (own, pattern) in enumerate(route.stencils, 1):
        is_tap = np.frombuffer(pattern, bool).reshape(_resized(ones, operator, own))
        taps = np.argwhere(is_tap) if adjoint else np.subtract(is_tap.shape, 1) - np.argwhere(is_tap)
        shape = tuple(n - k + 1 for n, k in zip(x.shape, is_tap.shape, strict=True))
        is_final = number == len(route.stencils) and not folds
        x, given = out if is_final else tape.temporary(f"stage {number % 2}", shape, x.dtype), x
        stencils.correlate(tape, x, given, taps, link, skipped, last)
        skipped += len(taps)
    if folds:
        stencils.fold(tape, out, x, widths, mode, last)
