"""The operations that do not fuse, as array code for NumPy and CuPy alike.

Arrays are real, and results keep their precision. Complex values travel interleaved in the last axis.
Axes are negative, any further leading axes are carried along, and inputs are never modified.
"""

from proxdsl.runtime.calls.arrays import namespace, scipy_for, to_host
from proxdsl.runtime.calls.convolution import Convolution, gaussian
from proxdsl.runtime.calls.entries import label_index, largest, reshape, simplex_level, tile_index
from proxdsl.runtime.calls.matrix import Matrix
from proxdsl.runtime.calls.singular import shrink_singular, shrink_singular_tangent, singular_values, svd
from proxdsl.runtime.calls.system import Gram, Symmetric, System, weighted
from proxdsl.runtime.calls.transforms import (
    dct,
    fft,
    fft_filtered,
    filtered,
    gains,
    idct,
    ifft,
    impulse,
    stencil_gains,
)

__all__ = [
    "Convolution",
    "Gram",
    "Matrix",
    "Symmetric",
    "System",
    "dct",
    "fft",
    "fft_filtered",
    "filtered",
    "gains",
    "gaussian",
    "idct",
    "ifft",
    "impulse",
    "label_index",
    "largest",
    "namespace",
    "reshape",
    "scipy_for",
    "shrink_singular",
    "shrink_singular_tangent",
    "simplex_level",
    "singular_values",
    "stencil_gains",
    "svd",
    "tile_index",
    "to_host",
    "weighted",
]
