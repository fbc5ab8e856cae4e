"""Products with a dense matrix, a sparse one or an outside operator."""

from __future__ import annotations

import copy
import functools
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from proxdsl.errors import DataError
from proxdsl.runtime.calls.arrays import Array, as_complex, as_real, namespace, scipy_for, to_host
from proxdsl.runtime.calls.blas import threads_for
from proxdsl.runtime.calls.lanczos import norm_bound
from proxdsl.runtime.calls.outside import Outside, complex_refused, random_vector

LARGEST_GRAM = 2048  # columns; beyond this, forming AᵀA costs more than most solves would save
_EXACT_NORM = {"dense": 160, "sparse": 128, "outside": 24}  # the shorter side
_MANY_ROWS = 32

Product = Callable[[Array], Array]


class Bound(NamedTuple):
    """A matrix whose entries are known to be finite, and the backend's way to repeat a product."""

    matrix: Any
    prepare: Callable[[Product, Array], Callable[[], Array]]
    has_own_products: bool  # the backend iterates with a real matrix on threads of its own


class Matrix:
    """A linear map along the last axis. `kind` is "dense", "sparse" or "outside"; `entries` is then an
    array, a CSR matrix or an `Outside`.
    """

    def __init__(self, A: Any, shape: tuple[int, int], like: Array, interleaved: bool, name: str) -> None:
        is_checked = isinstance(A, Bound)
        self._prepare: Callable[[Product, Array], Callable[[], Array]] = functools.partial
        self._is_occasional = False  # whether the products here are the few outside the iteration
        if is_checked:
            A, self._prepare, has_own_products = A
            self._is_occasional = has_own_products and not interleaved
        self.shape = (int(shape[0]), int(shape[1]))
        self.interleaved = interleaved
        self._xp = xp = namespace(like)
        self._dtype = np.result_type(like.dtype, np.complex64) if interleaved else like.dtype
        self.kind = "sparse" if hasattr(A, "tocsr") else "outside" if hasattr(A, "matvec") else "dense"
        if self.kind == "dense":
            A = namespace(A).asarray(A)
        if (found := tuple(map(int, A.shape))) != self.shape:
            raise DataError(
                f"'{name}' has shape {found}, but the model needs {self.shape}: (outputs, inputs)."
            )
        self.may_store_gram = self.kind == "dense"
        self.entries: Any
        if self.kind == "outside":
            self.entries = Outside(A, self._dtype, xp, name)
            return
        if A.dtype.kind not in "biufc":
            raise DataError(
                f"'{name}' must be a matrix of numbers or a LinearOperator, not {A.dtype} values."
            )
        if A.dtype.kind == "c" and not interleaved:
            raise complex_refused(name)
        if self.kind == "dense":
            self.entries = values = xp.ascontiguousarray(xp.asarray(A, dtype=self._dtype))
        else:
            self.entries = scipy_for(like, "sparse").csr_matrix(A.tocsr().astype(self._dtype))
            values = self.entries.data
        if not is_checked and (bad := int(values.size - xp.isfinite(values).sum())):
            raise DataError(f"'{name}' holds {bad} NaN or infinite values. Replace them, or drop their rows.")

    def forward(self, x: Array) -> Array:
        return self._on_real(self._forward, x)

    def adjoint(self, u: Array) -> Array:
        return self._on_real(self._adjoint, u)

    def gram(self, x: Array) -> Array:
        if not self.may_store_gram or self.shape[1] > min(self.shape[0], LARGEST_GRAM):
            return self.adjoint(self.forward(x))
        stored = self._precise_gram if x.dtype == np.float64 else self._stored_gram
        return self._on_real(lambda v: _times(v, stored.T), x)

    def norm(self) -> float:
        """An upper bound on the operator norm: exact for a small matrix, else within 3%."""
        return self._norm

    @functools.cached_property
    def _stored_gram(self) -> Array:
        return self._precise_gram.astype(self._dtype, copy=False)

    @functools.cached_property
    def transposed(self) -> Any:
        """The adjoint of a sparse matrix, by rows."""
        return self.entries.conj().T.tocsr()

    @functools.cached_property
    def _precise_gram(self) -> Array:
        return _inner_products(self.entries)

    def _on_real(self, product: Product, x: Array) -> Array:
        operand = as_complex(x, self.interleaved)
        rows = operand.reshape(-1, operand.shape[-1])
        is_brief = self._is_occasional and self.kind == "dense"
        with threads_for(len(rows) * math.prod(self.shape) if is_brief else 0):
            image = product(rows).astype(operand.dtype, copy=False)
        return as_real(image.reshape(*x.shape[:-1], image.shape[-1]))

    def _forward(self, rows: Array) -> Array:
        if self.kind == "outside":
            return self.entries.forward(rows)
        return _times(rows, self.entries.T) if self.kind == "dense" else (self.entries @ rows.T).T

    def _adjoint(self, rows: Array) -> Array:
        if self.kind == "outside":
            return self.entries.adjoint(rows)
        if self.kind == "dense":
            return _times(rows.conj(), self.entries).conj()
        return (self.transposed @ rows.T).T

    @functools.cached_property
    def _norm(self) -> float:
        wide, size = self.shape[0] < self.shape[1], min(self.shape)
        if size > _EXACT_NORM[self.kind]:
            plain = copy.copy(self) if self.may_store_gram else self
            plain.may_store_gram = False  # the scheme may never need it
            count = 3 if self.kind == "dense" else 1  # so many cost little more than one
            entries = random_vector(np.random.default_rng(0), count * self.shape[1], self._dtype, self._xp)
            vectors = as_real(entries).reshape(count, -1)
            return norm_bound(self._prepare(plain.gram, vectors), vectors)
        there, back = (self._adjoint, self._forward) if wide else (self._forward, self._adjoint)
        if self.kind == "dense":
            gram = _inner_products(self.entries.T) if wide else self._precise_gram
        else:
            gram = self._xp.concatenate(
                [back(there(row[None])) for row in self._xp.eye(size, dtype=self._dtype)]
            )
        rounding = 1 + (1e-4 if self.kind == "outside" else 64 * float(np.finfo(self._dtype).eps))
        with threads_for(size**3):
            return rounding * math.sqrt(max(np.linalg.eigvalsh(to_host(gram))[-1], 0))


def _times(rows: Array, matrix: Array) -> Array:
    """rows @ matrix. A system is probed with many rows that are all zero, or pick out one of the matrix's."""
    if len(rows) < _MANY_ROWS or namespace(rows) is not np:
        return rows @ matrix
    counts = np.count_nonzero(rows, axis=1)
    if (full := counts > 1).all():
        return rows @ matrix
    product = np.zeros((len(rows), matrix.shape[1]), np.result_type(rows, matrix))
    (single,) = (counts == 1).nonzero()
    picked = (rows[single] != 0).argmax(axis=1)
    product[single] = rows[single, picked][:, None] * matrix[picked]
    if full.any():
        product[full] = rows[full] @ matrix
    return product


def _inner_products(A: Array) -> Array:
    """AᴴA in double precision."""
    precise = A.astype(np.result_type(A.dtype, np.float64), copy=False)
    with threads_for(A.size * A.shape[1] / 2):
        return precise.conj().T @ precise
