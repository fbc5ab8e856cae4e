"""Refuses work that cannot fit in memory, before it starts."""

from __future__ import annotations

from proxdsl.errors import BackendError
from proxdsl.runtime.backends import Backend

_ALWAYS_FITS = 2**28  # bytes; asking the system would slow small problems down


def require_room(needed: int, what: str, backend: Backend | None = None) -> None:
    """`needed` is in bytes, on the backend's device or else on the host."""
    if needed > _ALWAYS_FITS and needed > (available := (backend or Backend()).available_bytes()):
        raise BackendError(
            f"{what} needs about {needed / 2**30:,.1f} GiB of memory, and {available / 2**30:,.1f} GiB is available. "
            "Use single precision, fewer probes, or a part of the data."
        )
