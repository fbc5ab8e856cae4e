"""Which calls a tape can run as native launches."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from proxdsl.runtime import calls
from proxdsl.runtime.cpu import convolutions, filters, products, solves, spectral

if TYPE_CHECKING:
    from proxdsl.runtime.cpu.tape import Tape


def _reshape(
    tape: Tape, out: np.ndarray, x: np.ndarray, source: tuple[int, ...], target: tuple[int, ...]
) -> bool:
    tape.copy(out, calls.reshape(x, source, target))
    return True


_METHODS = ("forward", "adjoint", "gram")
_PRODUCTS = {getattr(calls.Matrix, method): partial(products.multiply, method=method) for method in _METHODS}

# Each takes the tape, `out` and the call's own arguments, and says whether it recorded the call.
_RECORDERS: dict[Callable[..., Any], Callable[..., bool]] = {
    calls.fft: partial(spectral.fourier, inverse=False),
    calls.ifft: partial(spectral.fourier, inverse=True),
    calls.fft_filtered: filters.fourier_filtered,
    calls.dct: partial(spectral.cosine, inverse=False),
    calls.idct: partial(spectral.cosine, inverse=True),
    calls.filtered: filters.filtered,
    calls.reshape: _reshape,
    calls.System.solve: solves.solve,
    **{
        getattr(calls.Convolution, method): partial(convolutions.convolve, method=method)
        for method in _METHODS
    },
    **_PRODUCTS,
}
_OF_MATRICES = (calls.System.solve, *_PRODUCTS)


def reads_a_matrix(function: Callable[..., Any]) -> bool:
    """Whether it is a method that takes little longer for several vectors than for one."""
    return getattr(function, "__func__", None) in _OF_MATRICES


def record(tape: Tape, function: Callable[..., Any], out: np.ndarray, *args: Any, **keywords: Any) -> bool:
    """Record the call natively, if there is a way that suits these arguments."""
    if hasattr(function, "__func__"):
        function, args = function.__func__, (function.__self__, *args)  # type: ignore[attr-defined]
    if function not in _RECORDERS or out.dtype.kind != "f" or not out.flags.c_contiguous:
        return False
    for operand in (*args, *keywords.values()):
        if isinstance(operand, np.ndarray) and not (
            operand.size and operand.dtype == out.dtype and operand.flags.c_contiguous
        ):
            return False
        if isinstance(operand, np.ndarray) and np.may_share_memory(operand, out) and operand is not out:
            return False
    if function in _OF_MATRICES and args[1] is out:  # the others read a line before they write it
        args = args[0], tape.temporary("operand", out.shape, out.dtype)
        tape.copy(args[1], out)
    return _RECORDERS[function](tape, out, *args, **keywords)
