"""Turns a kernel's names, which are the user's, into ones that CUDA C accepts."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

_FUNCTIONS = {"absolute": "fabs", "power": "pow", "arctan": "atan"}
_KEYWORDS = """
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class
    co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype
    default defined delete do double dynamic_cast else enum explicit export extern false float for friend goto if
    inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public
    register reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast struct
    switch template this thread_local throw true try typedef typeid typename typeof union unsigned using virtual
    void volatile wchar_t while xor xor_eq
"""
_PLATFORM = "atomicAdd blockDim blockIdx gridDim linux threadIdx unix warpSize"
_PRINTERS_OWN = "plane team thread threads whole"
_RESERVED = frozenset([*f"{_KEYWORDS} {_PLATFORM} {_PRINTERS_OWN}".split(), *_FUNCTIONS.values()])
_MAYBE_A_MACRO = re.compile(r"_.*|[A-Z]{2}[A-Z0-9_]+|(cuda|CU|NV).*")


def _spelt(character: str) -> str:
    """λ is 'lamda', as Unicode has it."""
    if character.isascii():
        return character if character.isalnum() else "_"
    return re.split(r"\W", unicodedata.name(character, "u"))[-1].lower()


def _is_safe(name: str) -> bool:
    return (
        name.isascii()
        and name.isidentifier()
        and name not in _RESERVED
        and not _MAYBE_A_MACRO.fullmatch(name)
    )


def c_names(names: Sequence[str]) -> dict[str, str]:
    """A distinct C name for each of these, and C's names for the functions that it calls otherwise."""
    renamed = _FUNCTIONS | {name: name for name in names if _is_safe(name)}
    for name in names:
        if name not in renamed:
            spelt = "".join(map(_spelt, name))
            # The suffix keeps a name that was spelt out apart from the kernel form's own, such as `d`.
            spelt += "" if name.isascii() else "_"
            while not _is_safe(spelt) or spelt in renamed.values():
                spelt = f"v_{spelt}"
            renamed[name] = spelt
    return renamed
