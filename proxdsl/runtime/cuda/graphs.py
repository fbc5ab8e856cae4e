"""Captures steps as a CUDA graph, which one call launches."""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable, Sequence
from typing import Any

from proxdsl.runtime import calls

Step = Callable[[], Any]

# These come down to kernels and cuFFT. CuPy refuses to capture cuBLAS, cuSPARSE, cuSOLVER and host reads.
_TRANSFORMS = (calls.fft, calls.ifft, calls.fft_filtered, calls.dct, calls.idct, calls.filtered)


def can_capture(cupy: Any, function: Callable[..., Any]) -> bool:
    if function in _TRANSFORMS or isinstance(getattr(function, "__self__", None), calls.Convolution):
        plans = cupy.fft.config.get_plan_cache()  # a plan cannot be made during a capture, so it must be kept
        return bool(plans.get_memsize() == -1 and not 0 <= plans.get_size() < 16)
    return function is calls.reshape


@functools.cache
def _side_stream(cuda: Any, thread: int, device: int) -> Any:
    """The default stream cannot capture. One serves all graphs, because CuPy pools memory by stream."""
    return cuda.Stream(non_blocking=True)


class Graph:
    """Making one also runs its steps once, which compiles their kernels and plans their FFTs.

    A graph knows only addresses. So this holds the memory that the steps allocated, and their cuFFT plans,
    which CuPy would otherwise hand out again or destroy.
    """

    def __init__(self, cupy: Any, steps: Sequence[Step]) -> None:
        cuda = cupy.cuda
        self._held: list[Any] = []
        allocator = cuda.get_allocator()

        def allocate(size: int) -> Any:
            self._held.append(memory := allocator(size))
            return memory

        cuda.get_current_stream().synchronize()
        with _side_stream(cuda, threading.get_ident(), cuda.runtime.getDevice()) as stream:
            for step in steps:
                step()
            stream.synchronize()
            with cuda.using_allocator(allocate):
                stream.begin_capture()
                try:
                    for step in steps:
                        step()
                finally:
                    self._graph = stream.end_capture()
        self._held += [node.plan for _, node in cupy.fft.config.get_plan_cache()]

    def __call__(self) -> None:
        self._graph.launch()
