"""A `Convolution` on a tape: as a stencil or through the FFT, whichever costs less."""

from __future__ import annotations

import functools
import math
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
_factors: WeakKeyDictionary[Convolution, dict[np.dtype, list[np.ndarray]]] = WeakKeyDictionary()


def convolve(tape: Tape, out: np.ndarray, operator: Convolution, x: np.ndarray, *, method: str) -> bool:
    """Record the method "forward", "adjoint" or "gram"."""
    middle = _resized(x.shape, operator, operator.output_sizes)
    whole = _resized(x.shape, operator, operator.sizes)
    if (x.shape, out.shape) != {
        "forward": (whole, middle),
        "adjoint": (middle, whole),
        "gram": (whole, whole),
    }[method]:
        return False
    if x.dtype not in (known := _factors.setdefault(operator, {})):
        known[x.dtype] = stencils.factors(operator.kernel, x.dtype)
    kernels = known[x.dtype]
    merged = method == "gram" and operator.boundary == "periodic"
    lengths = _lengths(operator)
    spectral_suits = all(spectral.can_filter(shape, operator.axes, lengths) for shape in (x.shape, middle))
    spectral_cost = (
        _SPECTRAL_COST
        * sum(map(passes.cost, lengths))
        * math.prod(lengths)
        / math.prod(operator.output_sizes)
    )
    direct = stencils.cost(kernels) * (1 + merged) < (spectral_cost if spectral_suits else _SCIPY_COST)
    if not direct and not spectral_suits:
        return False

    def apply(target: np.ndarray, source: np.ndarray, adjoint: bool) -> None:
        if direct:
            _by_stencil(tape, target, operator, source, kernels, adjoint)
        else:
            _by_spectrum(tape, target, operator, source, adjoint, merged)

    if method != "gram" or (merged and not direct):
        apply(out, x, method == "adjoint")
    else:
        image = tape.temporary("image", middle, x.dtype)
        apply(image, x, False)
        apply(out, image, True)
    return True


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
    tape: Tape, out: np.ndarray, operator: Convolution, x: np.ndarray, adjoint: bool, squared: bool
) -> None:
    lengths = _lengths(operator)
    gain = operator.spectrum(lengths, operator.origins, x.dtype, squared)
    extensions = tuple(
        spectral.Extension(
            x.shape[axis],
            out.shape[axis],
            n,
            ((k - 1) // 2, k // 2) if operator.boundary == "reflect" else (0, 0),
            adjoint,
        )
        for axis, n, k in zip(operator.axes, lengths, operator.kernel.shape, strict=True)
    )
    use = "real" if gain.dtype == x.dtype else "conjugate" if adjoint else "complex"
    spectral.circulant(tape, out, x, _spread(gain, operator, x.ndim), operator.axes, extensions, use)


def _by_stencil(
    tape: Tape,
    out: np.ndarray,
    operator: Convolution,
    x: np.ndarray,
    kernels: list[np.ndarray],
    adjoint: bool,
) -> None:
    last, mode = operator.axes[-1], _PAD_MODES[operator.boundary]
    reach = np.array(_resized((1,) * x.ndim, operator, operator.kernel.shape)) - 1
    after = np.array(_resized((0,) * x.ndim, operator, operator.origins))
    widths = tuple(
        zip(
            (reach - after).tolist(),
            (after if operator.boundary != "valid" else 0 * after).tolist(),
            strict=True,
        )
    )
    folds = adjoint and operator.boundary == "reflect"
    padding = widths
    if adjoint:
        whole = folds or operator.boundary == "valid"  # every position that the kernel touches is computed
        padding = tuple((r, r) for r in reach.tolist()) if whole else tuple(width[::-1] for width in widths)
    if np.any(padding):
        padded = tape.temporary(
            "stencil 1", tuple(n + sum(w) for n, w in zip(x.shape, padding, strict=True)), x.dtype
        )
        stencils.pad(tape, padded, x, padding, "constant" if folds else mode, last)
        x = padded
    for index, factor in enumerate(kernels):
        kernel = _spread(factor if adjoint else np.flip(factor), operator, x.ndim)
        shape = tuple(n - k + 1 for n, k in zip(x.shape, kernel.shape, strict=True))
        final = index == len(kernels) - 1 and not folds
        target = out if final else tape.temporary(f"stencil {index % 2}", shape, x.dtype)
        stencils.correlate(tape, target, x, kernel, last)
        x = target
    if folds:
        stencils.fold(tape, out, x, widths, mode, last)
