"""A user's own linear operator, checked once and then kept at arm's length."""

from __future__ import annotations

from typing import Any

import numpy as np

from proxdsl.errors import DataError
from proxdsl.runtime.calls.arrays import Array, as_complex, as_real, namespace

_DOT_TOLERANCE = 1e-3  # well above the rounding of an operator that works in single precision inside


def random_vector(random: np.random.Generator, size: int, dtype: np.dtype, xp: Any) -> Array:
    """Gaussian entries of a real or complex type."""
    interleaved = dtype.kind == "c"
    return xp.asarray(as_complex(random.standard_normal(size * (1 + interleaved)), interleaved), dtype=dtype)


class Outside:
    """Products with anything that has shape, matvec and rmatvec, along the last axis."""

    def __init__(self, operator: Any, dtype: np.dtype, xp: Any, name: str) -> None:
        self._operator, self._name = operator, name
        self._rows, self._columns = map(int, operator.shape)
        random = np.random.default_rng(0)
        for _ in range(2):
            self._dot_test(*(random_vector(random, n, dtype, xp) for n in (self._columns, self._rows)))

    def forward(self, x: Array) -> Array:
        return self._apply("matvec", x, self._rows)

    def adjoint(self, u: Array) -> Array:
        return self._apply("rmatvec", u, self._columns)

    def _apply(self, method: str, vectors: Array, size: int) -> Array:
        xp = namespace(vectors)
        images = xp.empty((*vectors.shape[:-1], size), vectors.dtype)
        for index in np.ndindex(vectors.shape[:-1]):
            try:
                image = xp.asarray(getattr(self._operator, method)(vectors[index].copy()))  # it may overwrite
            except Exception as error:
                fix = (
                    "Check it on a flat array."
                    if xp is np
                    else 'On a GPU it must take CuPy arrays. Otherwise pass its matrix, or use backend="numba".'
                )
                raise DataError(
                    f"The {method} of the operator '{self._name}' failed on {vectors.shape[-1]} values "
                    f"of type {vectors.dtype} ({type(error).__name__}: {error}). {fix}"
                ) from error
            if image.size != size:
                raise DataError(
                    f"The {method} of the operator '{self._name}' returned {image.size} values, "
                    f"not the {size} that its shape states."
                )
            if image.dtype.kind == "c" and vectors.dtype.kind != "c":
                raise complex_refused(self._name)
            images[index] = image.reshape(size)
        return images

    def _dot_test(self, x: Array, u: Array) -> None:
        norm = namespace(x).linalg.norm
        x, u, image, back = (as_real(v).astype(np.float64) for v in (x, u, self.forward(x), self.adjoint(u)))
        left, right = float(image @ u), float(x @ back)
        if not np.isfinite([left, right]).all():
            raise DataError(f"The operator '{self._name}' returns NaN or infinite values for finite input.")
        # With entries of unit variance, each product is about as large as the image in it is long.
        if abs(left - right) > _DOT_TOLERANCE * float(max(norm(image), norm(back))):
            raise DataError(
                f"The adjoint of the operator '{self._name}' is wrong: for random x and u, "
                f"<A x, u> = {left:.6g} but <x, A.T u> = {right:.6g}. "
                "Make rmatvec the exact (conjugate) transpose of matvec."
            )


def complex_refused(name: str) -> DataError:
    """The error for a complex matrix or operator in a real model."""
    return DataError(f"'{name}' is complex, but the model uses it as real. Add 'complex' to its declaration.")
