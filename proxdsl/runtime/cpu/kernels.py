"""The decorator that marks a generated function as a kernel."""

from __future__ import annotations

import functools
from collections.abc import Callable


class Kernel:
    """A function of (first, last, integers..., arrays..., totals...), which Numba compiles on first use.

    Arrays are flat pointers, and those that it writes overlap no other. Its only globals are the names in
    `scalars`, so its bytecode says all that it does, and kernels that differ in names alone share code.
    """

    vectorised = False

    def __init__(self, function: Callable[..., None], reach: int | None = None) -> None:
        self.function, self.reach = function, reach
        code = function.__code__
        self.identity = repr((code.co_code, code.co_consts, code.co_names, code.co_argcount))
        self.directional = code.co_varnames[2:3] == ("D",)

    @classmethod
    def reaching(cls, rows: int) -> Callable[[Callable[..., None]], Kernel]:
        """Marks a kernel that writes rows `first` to `last` alone, along the axis before the last.

        It reads what other kernels write at most `rows` away, going round the ends.
        """
        return functools.partial(cls, reach=rows)

    def llvm(self, kinds: str, symbol: str) -> list[str]:
        from proxdsl.runtime.cpu.lowering import lower  # imports Numba

        return lower(self.function, kinds, symbol)


kernel = Kernel
