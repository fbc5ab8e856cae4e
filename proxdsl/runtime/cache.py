"""The disk cache of generated modules and machine code. Any fault in it costs only a recompile."""

from __future__ import annotations

import contextlib
import hashlib
import os
from pathlib import Path

import platformdirs

_CHECKSUM_BYTES = hashlib.sha256().digest_size


def folder() -> Path:
    """Where entries are kept: PROXDSL_CACHE, else the user's cache folder. It may not exist yet."""
    return Path(os.environ.get("PROXDSL_CACHE") or platformdirs.user_cache_dir("proxdsl"))


def read(name: str) -> bytes | None:
    """What was written under this name, or None if it is missing or damaged."""
    try:
        entry = (folder() / name).read_bytes()
    except OSError:
        return None
    checksum, data = entry[:_CHECKSUM_BYTES], entry[_CHECKSUM_BYTES:]
    return data if checksum == _checksum(name, data) else None


def write(name: str, data: bytes) -> None:
    """Store data if the disk allows. Readers see the whole entry or none of it."""
    path = folder() / name
    draft = path.with_name(f"{path.name}.{os.urandom(8).hex()}.draft")
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # entries are code that will be run
        draft.write_bytes(_checksum(name, data) + data)
        draft.replace(path)
    except OSError:
        with contextlib.suppress(OSError):
            draft.unlink()


def _checksum(name: str, data: bytes) -> bytes:
    return hashlib.sha256(name.encode() + b"\0" + data).digest()
