"""A kernel's CUDA source, and how it is specialised."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Kernel:
    """`summed` lists the loops along which two entries may add to the same place."""

    source: str
    summed: tuple[int, ...]

    @property
    def name(self) -> str:
        return self.source.partition("__global__ void ")[2].partition("(")[0]

    def text(self, real: np.dtype, whole: type[np.integer]) -> str:
        """The source for arrays of type `real` and indices of type `whole`."""
        return (
            f"#define real {'float' if real == np.float32 else 'double'}\n"
            f"#define whole {'int' if whole is np.int32 else 'long long'}\n{self.source}"
        )

    def specialised(self, cupy: Any, real: np.dtype, whole: type[np.integer]) -> Any:
        """CuPy compiles it at its first launch, and caches the result in memory and on disk."""
        return _raw_kernel(cupy, self, real, np.dtype(whole))


@functools.lru_cache(1024)
def _raw_kernel(cupy: Any, kernel: Kernel, real: np.dtype, whole: np.dtype) -> Any:
    return cupy.RawKernel(kernel.text(real, whole.type), kernel.name)


def kernel(source: str, summed: tuple[int, ...] = ()) -> Kernel:
    return Kernel(source, summed)
