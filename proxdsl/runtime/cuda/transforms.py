"""Records transforms as cuFFT plans between kernels. They allocate nothing, so a graph can hold them."""

from __future__ import annotations

import inspect
import math
import operator
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from proxdsl.runtime import calls
from proxdsl.runtime.calls.arrays import Array, Axes, as_complex, scipy_for
from proxdsl.runtime.calls.transforms import suits_cufft
from proxdsl.runtime.cuda import taps
from proxdsl.runtime.cuda.separable import MOST_AXES, apply, takes_gain

if TYPE_CHECKING:
    from proxdsl.runtime.cuda.tape import Tape

_FORWARD, _INVERSE = -1, 1  # as cuFFT has them
_SHORTEST = 2  # CuPy refuses some plans with an axis of one entry


class _Transforms:
    """Along the last `rank` axes. A method takes a call's `out` and arguments; `out` may be the operand."""

    def __init__(self, tape: Tape, rank: int) -> None:
        self.tape, self.rank = tape, rank

    def _lengths(self, x: Array) -> tuple[int, ...]:
        return tuple(x.shape[-self.rank :])

    def _scratch(self, like: Array, lengths: tuple[int, ...], name: str = "grid") -> Array:
        return self.tape.temporary(name, (*like.shape[: -self.rank], *lengths), like.dtype)

    def _half_spectrum(self, x: Array) -> Array:
        shape = (*x.shape[:-1], x.shape[-1] // 2 + 1)
        return self.tape.temporary("spectrum", shape, np.result_type(x.dtype, np.complex64))

    def _fft(self, out: Array, x: Array, direction: int) -> Array:
        """Not normalised. One with a real result spoils its operand."""
        kind = "2".join("C" if array.dtype.kind == "c" else "R" for array in (x, out))
        lengths, axes = self._lengths(out if kind == "C2R" else x), tuple(range(x.ndim - self.rank, x.ndim))
        plan = self.tape.shared(
            (kind, x.size, lengths, x.dtype),
            partial(scipy_for(x, "fft").get_fft_plan, x, lengths, axes, kind),
        )
        self.tape.record(partial(plan.fft, x, out, direction))
        return out

    def fourier(self, out: Array, x: Array, centered: bool, direction: int) -> None:
        grid = self._scratch(x, lengths := self._lengths(x))
        if centered:
            x = apply(self.tape, grid, x, [taps.rolled(n, -(n // 2)) for n in lengths])
        shifts = [taps.rolled(n, n // 2) for n in lengths if centered]
        apply(self.tape, out, self._fft(grid, x, direction), shifts, scale=math.prod(lengths) ** -0.5)

    def fourier_filtered(self, out: Array, x: Array, gain: Array, centered: bool) -> None:
        if centered:
            shifts = [taps.rolled(n, -(n // 2)) for n in self._lengths(gain)]
            gain = apply(self.tape, self.tape.temporary("gain", gain.shape, gain.dtype), gain, shifts)
        self._fft(out, x, _FORWARD)
        self._fft(out, apply(self.tape, out, out, (), gain, 1 / math.prod(self._lengths(x))), _INVERSE)

    def dct(self, out: Array, x: Array, gain: Array | None = None) -> None:
        grid = self._scratch(x, lengths := self._lengths(x))
        apply(self.tape, grid, x, list(map(taps.to_cosine_order, lengths)))
        spectrum = self._fft(self._half_spectrum(x), grid, _FORWARD)
        apply(
            self.tape,
            out,
            spectrum,
            [taps.to_cosines(n, k == self.rank) for k, n in enumerate(lengths, 1)],
            gain,
        )

    def idct(self, out: Array, x: Array) -> None:
        grid = self._scratch(x, lengths := self._lengths(x))
        twiddles = [taps.from_cosines(n, k == self.rank) for k, n in enumerate(lengths, 1)]
        self._fft(grid, apply(self.tape, self._half_spectrum(x), x, twiddles), _INVERSE)
        apply(self.tape, out, grid, list(map(taps.from_cosine_order, lengths)))

    def filtered(self, out: Array, x: Array, gain: Array, basis: str = "fourier") -> None:
        if basis == "dct":
            self.dct(out, x, gain)
            self.idct(out, out)
        else:
            spectrum = self._fft(self._half_spectrum(x), x, _FORWARD)
            apply(self.tape, spectrum, spectrum, (), gain, 1 / math.prod(self._lengths(x)))
            self._fft(out, spectrum, _INVERSE)

    def convolve(self, out: Array, blur: calls.Convolution, x: Array, method: str) -> None:
        if blur.boundary == "periodic":
            self.filtered(out, x, blur.gain(method, x.dtype))
        elif method == "gram":
            self.convolve(image := self._scratch(x, blur.output_sizes, "image"), blur, x, "forward")
            self.convolve(out, blur, image, "adjoint")
        else:
            sides = [blur.extensions(), list(map(np.arange, blur.output_sizes))]
            read, written = sides if method == "forward" else sides[::-1]
            grid = self._scratch(x, blur.lengths)
            apply(self.tape, grid, x, list(map(taps.padded, read, blur.lengths)))
            self.filtered(grid, grid, blur.gain(method, x.dtype))
            apply(self.tape, out, grid, list(map(taps.folded, written, self._lengths(out))))


_METHODS: dict[Callable[..., Any], Callable[..., None]] = {
    calls.fft: partial(_Transforms.fourier, direction=_FORWARD),
    calls.ifft: partial(_Transforms.fourier, direction=_INVERSE),
    calls.fft_filtered: _Transforms.fourier_filtered,
    calls.dct: _Transforms.dct,
    calls.idct: _Transforms.idct,
    calls.filtered: _Transforms.filtered,
}
_OF_COMPLEX = (calls.fft, calls.ifft, calls.fft_filtered)


def _fits(tape: Tape, out: Array, x: Array, axes: Axes, gain: Array | None = None) -> bool:
    arrays, rank = [a for a in (out, x, gain) if a is not None], min(len(axes), MOST_AXES)
    return (
        all(
            isinstance(a, tape.cupy.ndarray) and a.dtype == out.dtype and a.flags.c_contiguous for a in arrays
        )
        and all(map(suits_cufft, (out, x)))
        and (gain is None or takes_gain(gain))
        and axes == tuple(range(-rank, 0))
        and x.shape[:-rank] == out.shape[:-rank]
    )


def _record_convolution(tape: Tape, out: Array, x: Array, blur: calls.Convolution, method: str) -> bool:
    # A kernel longer than the array would have mirror images by the hundred.
    is_longer = any(map(operator.gt, blur.kernel.shape, blur.sizes))
    if is_longer or min(blur.lengths) < _SHORTEST or not _fits(tape, out, x, blur.axes):
        return False
    _Transforms(tape, len(blur.axes)).convolve(out, blur, x, method)
    return True


def record(tape: Tape, function: Callable[..., Any], out: Array, *args: Any, **keywords: Any) -> bool:
    """Records the call if it is a transform along the last axes, and says whether it did."""
    if isinstance(blur := getattr(function, "__self__", None), calls.Convolution):
        return _record_convolution(tape, out, args[0], blur, function.__name__)
    if function not in _METHODS:
        return False
    arguments = inspect.signature(function).bind(*args, **keywords).arguments
    x, axes = arguments.pop("x"), tuple(arguments.pop("axes"))
    if not _fits(tape, out, x, axes, arguments.get("gain")):
        return False
    if function in _OF_COMPLEX:
        out, x = as_complex(out), as_complex(x)
    if min(x.shape[-len(axes) :]) < _SHORTEST:
        return False
    _METHODS[function](_Transforms(tape, len(axes)), out, x, **arguments)
    return True
