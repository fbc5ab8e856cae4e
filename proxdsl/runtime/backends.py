"""Where arrays live, and what replays recorded kernels."""

from __future__ import annotations

import functools
import math
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from proxdsl.errors import BackendError
from proxdsl.runtime import sums
from proxdsl.runtime.calls.arrays import Array, namespace, thread_count

_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")  # psutil reports the whole machine
_WORTH_THREADS = 1 << 16  # entries


class Backend:
    """Plain array code on the host."""

    xp: Any = np
    fuses = False
    recycles = False  # whether recordings can serve other data and operators

    def empty(self, size: int, dtype: np.dtype) -> Array:
        return self.xp.empty(size, dtype)

    def assign(self, out: Array, value: Array) -> None:
        out[...] = value

    def copy(self, value: Array) -> Array:
        """In C order, and where the value is."""
        out = namespace(value).empty(value.shape, value.dtype)
        self.assign(out, value)
        return out

    def tape(self, temporaries: dict[Any, Array] | None = None) -> Any:
        raise NotImplementedError

    def launch(
        self, tape: Any, kernel: Any, shape: tuple[int, ...], split: int | None, *operands: Any
    ) -> None:
        """Records a generated kernel on this backend's tape. The operands are its integers, arrays and totals."""
        raise NotImplementedError

    def totals(
        self, formula: sums.Formula, operands: Sequence[Any], rank: int, out: Sequence[Array] = ()
    ) -> np.ndarray:
        """The formula's sums over the last `rank` axes, along a last axis, on the host in double precision.

        An operand is a number, an array of that rank, or a stack of those; the last is no number.
        `out` takes what the formula stores.
        """
        return sums.on_arrays(formula, operands, rank, out)

    def dots(self, a: Array, b: Array, rank: int) -> np.ndarray:
        return self.totals(sums.product, (a, b), rank)[..., 0]

    def distance(self, weights: Array | float, a: Array, b: Array) -> float:
        """The weighted sum of the squared differences."""
        return float(self.totals(sums.distance, (weights, a, b), a.ndim)[0])

    def extremes(self, values: Array) -> tuple[float, float]:
        """The least and the greatest. One of them is not finite if any entry is not."""
        return float(values.min()), float(values.max())

    def available_bytes(self) -> int:
        import psutil

        available = int(psutil.virtual_memory().available)
        limit = _CONTAINER_LIMIT.read_text().strip() if _CONTAINER_LIMIT.exists() else "max"
        return available if limit == "max" else min(available, int(limit))


class NumbaBackend(Backend):
    fuses = recycles = True

    def __init__(self) -> None:
        from proxdsl.runtime import cpu

        self._cpu, self._threads = cpu, thread_count()

    def empty(self, size: int, dtype: np.dtype) -> Array:
        return self._cpu.aligned_empty(size, dtype)

    def assign(self, out: Array, value: Array) -> None:
        """A large array is copied by the threads that are about to read it."""
        is_alike = value.dtype == out.dtype and out.dtype.kind == "f" and value.flags.c_contiguous
        if is_alike and out.size >= _WORTH_THREADS:
            self.totals(sums.combination, (value,), out.ndim, [out])
        else:
            out[...] = value

    def tape(self, temporaries: dict[Any, Array] | None = None) -> Any:
        return self._cpu.Tape(temporaries)

    def launch(
        self, tape: Any, kernel: Any, shape: tuple[int, ...], split: int | None, *operands: Any
    ) -> None:
        size = math.prod(shape)
        work = max(size, *(min(array.size, 64 * size) for arrays in operands[1:] for array in arrays))
        tape.launch(
            kernel, 1 if split is None else shape[split], work, *operands, shape=shape, split=split or 0
        )

    def totals(
        self, formula: sums.Formula, operands: Sequence[Any], rank: int, out: Sequence[Array] = ()
    ) -> np.ndarray:
        return self._cpu.totals(formula, operands, rank, out, self._threads)

    def extremes(self, values: Array) -> tuple[float, float]:
        is_large = values.size >= 2 * _WORTH_THREADS and values.flags.c_contiguous
        return super().extremes(self._cpu.extremes(values, self._threads) if is_large else values)


class CupyBackend(Backend):
    fuses = True

    def __init__(self) -> None:
        try:
            import cupy
        except ImportError as error:
            raise BackendError(
                f"The cupy backend needs CuPy, which cannot be imported ({_first_line(error)}). "
                'Install proxdsl[cuda12] or proxdsl[cuda13], or use backend="numba".'
            ) from error
        try:
            cupy.arange(1)  # needs the driver, a card and the compiler
        except (RuntimeError, OSError, ImportError) as error:
            raise BackendError(
                f"The cupy backend found no usable GPU ({_first_line(error)}). "
                'Check the NVIDIA driver and the CUDA libraries, or use backend="numba".'
            ) from error
        self.xp = cupy

    def tape(self, temporaries: dict[Any, Array] | None = None) -> Any:
        from proxdsl.runtime.cuda.tape import Tape

        return Tape(self.xp, temporaries)

    def launch(
        self, tape: Any, kernel: Any, shape: tuple[int, ...], split: int | None, *operands: Any
    ) -> None:
        tape.launch(kernel, shape, *operands)

    def totals(
        self, formula: sums.Formula, operands: Sequence[Any], rank: int, out: Sequence[Array] = ()
    ) -> np.ndarray:
        from proxdsl.runtime.cuda.totals import totals

        if namespace((out or operands)[-1]) is np:
            return super().totals(formula, operands, rank, out)
        return totals(self.xp, formula, operands, rank, out)

    def available_bytes(self) -> int:
        free, _ = self.xp.cuda.runtime.memGetInfo()
        return int(free + self.xp.get_default_memory_pool().free_bytes())


BACKENDS = {"numpy": Backend, "numba": NumbaBackend, "cupy": CupyBackend}


def _first_line(error: Exception) -> str:
    return next((line.strip() for line in str(error).splitlines() if line.strip("= ")), type(error).__name__)


def explains_memory[**Arguments, Result](
    function: Callable[Arguments, Result],
) -> Callable[Arguments, Result]:
    """Turns running out of memory, on the host or on a GPU, into an error that says how much was needed."""

    @functools.wraps(function)
    def guarded(*args: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        try:
            return function(*args, **keywords)
        except MemoryError as error:
            # CuPy states what it was asked for and what it already holds.
            stated = re.search(r"allocating ([\d,]+) bytes \(allocated so far: ([\d,]+)", str(error))
            if stated:
                needed = sum(int(amount.replace(",", "")) for amount in stated.groups())
                cause = f"needs at least {needed / 2**30:.3g} GiB of GPU memory, which is more than is free"
            else:
                cause = f"does not fit in memory ({_first_line(error)})"
            raise BackendError(
                f"The problem {cause}. Use single precision, fewer probes, or a part of the data."
            ) from None

    return guarded
