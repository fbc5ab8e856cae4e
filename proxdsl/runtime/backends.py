"""Where arrays live, and what replays recorded kernels."""

from __future__ import annotations

from typing import Any

import numpy as np

from proxdsl.runtime.calls.arrays import Array


class Backend:
    """Plain array code on the host."""

    xp: Any = np
    fuses = False

    def empty(self, size: int, dtype: np.dtype) -> Array:
        return self.xp.empty(size, dtype)

    def tape(self) -> Any:
        raise NotImplementedError

    def available_bytes(self) -> int:
        import psutil

        return int(psutil.virtual_memory().available)


class NumbaBackend(Backend):
    fuses = True

    def empty(self, size: int, dtype: np.dtype) -> Array:
        from proxdsl.runtime.cpu import aligned_empty

        return aligned_empty(size, dtype)

    def tape(self) -> Any:
        from proxdsl.runtime.cpu import Tape

        return Tape()


BACKENDS = {"numpy": Backend, "numba": NumbaBackend}
