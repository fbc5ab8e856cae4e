"""Adds up the threads' shares of a total, in double precision and in a fixed order."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from proxdsl.runtime.calls.arrays import Array
from proxdsl.runtime.cuda.geometry import BLOCK_THREADS
from proxdsl.runtime.cuda.kernels import kernel

_SHARES_PER_BLOCK = 16 * BLOCK_THREADS

# Blocks along x take the rows, and those along y the parts of a row. A block's size is a power of two.
FOLD = kernel(f"""
extern "C" __global__ void fold(whole length, const double* __restrict__ shares, real* __restrict__ sums) {{
  __shared__ double partial[{BLOCK_THREADS}];
  const whole row = blockIdx.x, lane = threadIdx.x;
  double sum = 0;
  for (whole k = blockIdx.y * blockDim.x + lane; k < length; k += gridDim.y * blockDim.x)
    sum += shares[row * length + k];
  partial[lane] = sum;
  for (whole reach = blockDim.x / 2; reach > 0; reach /= 2) {{
    __syncthreads();
    if (lane < reach) partial[lane] += partial[lane + reach];
  }}
  if (lane == 0) sums[row * gridDim.y + blockIdx.y] = partial[0];
}}
""")


def folds(cupy: Any, shares: Array, total: Array) -> Iterator[Callable[[], None]]:
    """The launches that set each entry of `total` to the sum of a row of `shares`."""
    while shares is not total:
        rows, length = shares.shape
        parts = -(-length // _SHARES_PER_BLOCK)
        sums = total if parts == 1 else cupy.empty((rows, parts), np.float64)
        block = min(BLOCK_THREADS, 1 << (length // 8).bit_length())
        fold = FOLD.specialised(cupy, sums.dtype, np.int64)
        yield partial(fold, (rows, parts), (block,), (np.int64(length), shares, sums))
        shares = sums
