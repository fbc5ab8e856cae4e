"""Elementary functions of whole vectors, from the GNU C library where it has them. They are within 4 ulp."""

from __future__ import annotations

import ctypes
import functools

_ARGUMENTS = {"pow": 2} | dict.fromkeys(
    ("exp", "log", "sin", "cos", "log1p", "expm1", "tan", "tanh", "sinh", "cosh", "erf", "atan"), 1
)


def symbol(name: str, bits: int, lanes: int) -> str:
    """As the vector ABI of x86-64 spells it, for AVX-512 or AVX2."""
    return f"_ZGV{'e' if bits * lanes == 512 else 'd'}N{lanes}{'v' * _ARGUMENTS[name]}_{name}{'f' * (bits == 32)}"


@functools.cache
def available(features: frozenset[str]) -> tuple[str, ...]:
    """The functions that can be called, once this has made the library's symbols known to the process."""
    try:
        library = ctypes.CDLL("libmvec.so.1", ctypes.RTLD_GLOBAL)
    except OSError:
        return ()
    return tuple(name for name in _ARGUMENTS if "avx2" in features and hasattr(library, symbol(name, 32, 8)))
