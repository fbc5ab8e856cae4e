"""Captures steps as a CUDA graph, which one call launches."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

Step = Callable[[], Any]


class Graph:
    """It knows only addresses, so the steps must allocate nothing, and must outlive it."""

    def __init__(self, cupy: Any, steps: Sequence[Step]) -> None:
        # The default stream cannot capture. This one is kept, since cuFFT's plans stay bound to it.
        self._stream = cupy.cuda.Stream(non_blocking=True)
        with self._stream:
            self._stream.begin_capture()
            try:
                for step in steps:
                    step()
            finally:
                self._graph = self._stream.end_capture()

    def __call__(self) -> None:
        self._graph.launch()
