"""Captures steps as a CUDA graph, which one call launches."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

Step = Callable[[], Any]


def captured(cupy: Any, steps: Sequence[Step]) -> Step:
    """A graph knows only addresses, so the steps must allocate nothing, and must outlive it."""
    with cupy.cuda.Stream(non_blocking=True) as stream:  # the default stream cannot capture
        stream.begin_capture()
        try:
            for step in steps:
                step()
        finally:
            graph = stream.end_capture()
    launch: Step = graph.launch
    return launch
