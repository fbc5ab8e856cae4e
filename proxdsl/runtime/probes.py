"""The directions in y along which a trace is taken: random ones, or a basis for an exact trace."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from proxdsl.errors import DataError
from proxdsl.runtime.arguments import Options
from proxdsl.runtime.calls.arrays import Array, as_complex, to_host
from proxdsl.runtime.calls.blas import threads_for
from proxdsl.runtime.instance import Instance
from proxdsl.runtime.noise import Noise
from proxdsl.runtime.normal import random_signs

_EXACT_UP_TO = 512  # probes
_EXACT_ENTRIES = 2**21  # in all the tangents of an exact trace that was not asked for
_TUNED_EXACTLY = 2**18  # likewise, where many solves follow
_ENTRIES_WANTED = 2**16  # in all the random probes together
_PRODUCTS_PER_ENTRY = 32  # of a matrix, that cost as much as one entry of an iterate
_MOST_PROBES, _MOST_IN_TUNING = 32, 12
_MOST_ASKED = 10_000
_BATCH_BYTES = 2**27


class Probes:
    """Probes with the noise's covariance over its mean variance, drawn on the host so that every backend shares them."""

    def __init__(self, instance: Instance, noise: Noise, options: Options) -> None:
        self.instance, self.noise, self.seed = instance, noise, options.seed
        self.parts = 1 + instance.is_complex
        self._size = instance.y.size * self.parts
        self._coloured = noise.sigma > 0 and (noise.correlation is not None or np.size(noise.variance) > 1)
        # Correlated noise reaches the observed entries from all the others.
        support = instance.observed if noise.correlation is None else None
        dimensions = self._size if support is None else instance.count * self.parts
        columns = instance.unknowns
        rank = dimensions if self._coloured else min(dimensions, columns)
        product = self._size * columns / _PRODUCTS_PER_ENTRY if instance.model["observe"]["has_matrix"] else 0
        cost = max(self._size, instance.state_size, product)
        affordable = rank <= _EXACT_UP_TO and rank * cost <= _EXACT_ENTRIES
        self.exact = options.probes == "exact" or (options.probes is None and affordable)
        self._is_tall = self.exact and rank < dimensions
        if self.exact:
            self.count = rank
            self._support = np.flatnonzero(np.ones(instance.shape) if support is None else support)
        else:
            entries = max(self._size, math.sqrt(self._size * columns), product)
            self.count = int(options.probes or min(math.ceil(_ENTRIES_WANTED / entries), _MOST_PROBES))
            if self.count > max(dimensions, _MOST_ASKED):
                raise DataError(
                    f'probes={self.count} would cost more than the exact trace. Use probes="exact".'
                )
        is_dear = (
            rank * cost > _TUNED_EXACTLY and rank > 4 * _MOST_IN_TUNING
            if self.exact
            else self.count > _MOST_IN_TUNING
        )
        self.fewer = _MOST_IN_TUNING if is_dear and options.probes is None else None  # to tune with
        each = (instance.state_size + instance.y.size) * instance.inputs.dtype.itemsize
        self.batch = math.ceil(self.count / math.ceil(self.count * each / max(_BATCH_BYTES, each)))

    @cached_property
    def _basis(self) -> np.ndarray:
        return _range_basis(self.instance)

    def _white(self, k: int) -> np.ndarray:
        """The parts of a complex entry share its variance."""
        magnitude = self.instance.inputs.dtype.type(self.parts**-0.5)
        if k < self.count and not self.exact:
            return random_signs(self._size, magnitude, self.seed, k)
        white = np.zeros(self._size, magnitude.dtype)
        if k < self.count and self._is_tall:
            white[:] = magnitude * self._basis[k]
        elif k < self.count:
            white[self._support[k // self.parts] * self.parts + k % self.parts] = magnitude
        return white

    def batches(self) -> Iterator[Array]:
        """Stacks of `batch` probes, the last filled up with zeros."""
        instance = self.instance
        for first in range(0, self.count, self.batch):
            rows = [self._white(k) for k in range(first, first + self.batch)]
            white = np.stack(rows) if self.batch > 1 else rows[0][None]
            probes = as_complex(white, instance.is_complex).reshape((-1, *instance.shape))
            if self._coloured:
                probes = self.noise.colour(probes) / self.noise.sigma
            probes = instance.on_device(probes).reshape((-1, *instance.base[instance.generated.y_slot].shape))
            if instance.seen is not None:
                probes *= instance.seen
            yield probes

    def mean(self, values: np.ndarray) -> float:
        """The trace that one value for each probe estimates, or for each of the first ones."""
        counted: list[float] = values[: self.count].tolist()
        return sum(counted) / len(counted) * (self.count if self.exact else 1)


def _range_basis(instance: Instance) -> np.ndarray:
    """Orthonormal rows that span every change of the prediction, so that a tall problem needs few probes."""
    signals, columns = instance.causes(), []
    offset = instance.measure(signals).copy()
    # A change as large as the offset is not lost in its rounding.
    unit = 1 + float(abs(offset).max())
    for array in signals.values():
        entries = array.reshape(-1).view(float)
        for k in range(entries.size):
            entries[k] = unit
            change = instance.measure(signals) - offset
            columns.append(to_host(change if instance.seen is None else change * instance.seen).ravel())
            entries[k] = 0
    with threads_for(offset.size * len(columns) ** 2):
        return np.linalg.qr(np.array(columns, float).T)[0].T
