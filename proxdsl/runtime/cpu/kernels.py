"""The decorator that marks a generated function as a kernel."""

from __future__ import annotations

from collections.abc import Callable


class Kernel:
    """A function of (first, last, integers..., arrays..., totals...), which Numba compiles on first use.

    Arrays are flat pointers, and those that it writes overlap no other. Its only globals are the names in
    `scalars`, so its bytecode says all that it does, and kernels that differ in names alone share code.
    """

    vectorised = False

    def __init__(self, function: Callable[..., None]) -> None:
        self.function = function
        code = function.__code__
        self.identity = repr((code.co_code, code.co_consts, code.co_names, code.co_argcount))

    def llvm(self, kinds: str, symbol: str) -> list[str]:
        from proxdsl.runtime.cpu.lowering import lower  # imports Numba

        return lower(self.function, kinds, symbol)


def kernel(function: Callable[..., None]) -> Kernel:
    """Make a function one that `Tape.launch` takes."""
    return Kernel(function)
