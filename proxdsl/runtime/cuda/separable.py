"""One kernel for all that stands around an FFT: pads, crops, shifts, twiddles and gains."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from proxdsl.runtime.calls.arrays import Array, as_real
from proxdsl.runtime.cuda.kernels import Kernel, kernel

if TYPE_CHECKING:
    from proxdsl.runtime.cuda.tape import Tape

MOST_AXES = 3

_ARITHMETIC = """
struct alignas(2 * sizeof(real)) Z { real re, im; };
__device__ inline Z operator+(Z a, Z b) { return {a.re + b.re, a.im + b.im}; }
__device__ inline Z operator*(Z a, Z b) { return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; }
__device__ inline Z operator*(Z a, real b) { return {a.re * b, a.im * b}; }
__device__ inline Z operator*(real a, Z b) { return b * a; }
__device__ inline void put(real& place, real value) { place = value; }
__device__ inline void put(real& place, Z value) { place = value.re; }
__device__ inline void put(Z& place, Z value) { place = value; }"""


class Taps(NamedTuple):
    """Along one axis, entry i of the result is the sum over j of weights[j, i] * source[places[j, i]]."""

    places: np.ndarray
    weights: np.ndarray | None = None  # all ones


def _c_type(array: Array | None) -> str:
    return "" if array is None else "Z" if array.dtype.kind == "c" else "real"


@functools.cache
def mapping(source: str, target: str, gain: str, axes: tuple[tuple[int, str], ...]) -> Kernel:
    """For arrays of these C types. Each axis has so many taps, or none to stay as it is, and a type of weights.

    Along axis k, the target has n{k} entries, the source has m{k}, and the gain has the stride g{k}.
    Complex arrays are passed as real ones, and cast.
    """

    def total(k: int, at: str) -> str:
        if k == len(axes):
            return f"((const {source}*)source)[{at}]"
        (taps, weights), terms = axes[k], []
        for j in range(taps or 1):
            tap = f"[{j} * n{k} + i{k}]"
            term = total(k + 1, f"({at}) * m{k} + " + (f"(whole)places{k}{tap}" if taps else f"i{k}"))
            terms.append(f"((const {weights}*)weights{k}){tap} * {term}" if weights else term)
        return f"({' + '.join(terms)})"

    parameters = ["whole layers", *(f"whole {letter}{k}" for letter in "nmg" for k in range(MOST_AXES))]
    parameters += ["real* target", "const real* source", "const real* __restrict__ scale"]
    for k, (taps, weights) in enumerate(axes):
        if taps:
            parameters.append(f"const long long* __restrict__ places{k}")
        if weights:
            parameters.append(f"const real* __restrict__ weights{k}")
    factor = "scale[0]"
    if gain:
        parameters.append("const real* __restrict__ gain")
        factor += f" * ((const {gain}*)gain)[i0 * g0 + i1 * g1 + i2 * g2]"
    lines = [
        _ARITHMETIC,
        f'extern "C" __global__ void separable({", ".join(parameters)}) {{',
        *(
            f"for (whole i{k} = (whole)blockIdx.{x} * blockDim.{x} + threadIdx.{x}; i{k} < n{k}; "
            f"i{k} += (whole)gridDim.{x} * blockDim.{x})"
            for k, x in enumerate("zyx")
        ),
        "for (whole layer = 0; layer < layers; ++layer)",
        f"put((({target}*)target)[((layer * n0 + i0) * n1 + i1) * n2 + i2], {total(0, 'layer')} * ({factor}));",
        "}",
    ]
    return kernel("\n".join(lines))


def _last_axes(array: Array) -> tuple[int, ...]:
    return (*[1] * MOST_AXES, *array.shape)[-MOST_AXES:]


def takes_gain(gain: Array) -> bool:
    """Whether it varies along no axis but the last few."""
    return bool(gain.size == math.prod(_last_axes(gain)))


def apply(
    tape: Tape,
    target: Array,
    source: Array,
    taps: Sequence[Taps] = (),
    gain: Array | None = None,
    scale: float = 1.0,
) -> Array:
    """Records target = scale * gain * (the taps of the last axes, applied to source). Without taps they may be one.

    A real target takes the real part.
    """
    cupy, real, shape = tape.cupy, target.real.dtype, _last_axes(target)
    axes, tables = [(0, "")] * (MOST_AXES - len(taps)), []
    for places, weights in taps:
        axes.append((len(places), _c_type(weights)))
        tables.append(cupy.asarray(places, np.int64, "C"))
        if weights is not None:
            tables.append(cupy.asarray(as_real(weights), real, "C"))
    strides = [0] * MOST_AXES
    if gain is not None:
        tables.append(as_real(gain))
        extents = _last_axes(gain)
        strides = [math.prod(extents[k + 1 :]) if n > 1 else 0 for k, n in enumerate(extents)]
    tape.launch(
        mapping(_c_type(source), _c_type(target), _c_type(gain), tuple(axes)),
        shape,
        [target.size // math.prod(shape), *shape, *_last_axes(source), *strides],
        [as_real(target), as_real(source), cupy.asarray(scale, real), *tables],
    )
    return target
