"""The connection that --scheduler asks for."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from proxdsl.cli import console
from proxdsl.errors import BackendError

_SECONDS_TO_CONNECT = 10


@contextmanager
def connected(address: str | None) -> Iterator[Any]:
    """A Dask client, or None without an address."""
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise BackendError("--scheduler needs Dask. Install it with: pip install 'proxdsl[dask]'") from None
    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BackendError(
            f"No Dask scheduler answers at {address!r}: {error}. An address looks like tcp://HOST:8786."
        ) from None
    with client:
        if not client.nthreads():
            console.tell("note", f"{address} has no workers yet. Waiting for one.")
        yield client
