"""The decorator that marks a generated function as a kernel."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping

Footprint = tuple[int, int, int]  # row i of a kernel touches rows stride * i + (low ... high) of an array
OWN_ROW = (1, 0, 0)
LAST_ROWS = (0, 0, 0)  # the kernel's rows are the last ones of the array


class Kernel:
    """A function of (first, last, integers..., arrays..., totals...), which Numba compiles on first use.

    Arrays are flat pointers, and those that it writes overlap no other. Its only globals are the names in
    `scalars`, so its bytecode says all that it does, and kernels that differ in names alone share code.
    """

    vectorised = False

    def __init__(
        self, function: Callable[..., None], footprints: Mapping[str, Footprint | None] | None = None
    ) -> None:
        self.function = function
        code = function.__code__
        self.identity = repr((code.co_code, code.co_consts, code.co_names, code.co_argcount))
        self.directional = code.co_varnames[2:3] == ("D",)
        names = code.co_varnames[2 : code.co_argcount]
        self.footprints = None if footprints is None else [footprints.get(name, OWN_ROW) for name in names]

    @classmethod
    def reaching(cls, /, **footprints: Footprint | None) -> Callable[[Callable[..., None]], Kernel]:
        """Marks a kernel whose `first` and `last` count rows, along the axis before the last.

        It touches OWN_ROW of the arrays that are not named, and rows beyond an end may go round to the other.
        None stands for any rows of an array that nothing writes. Its totals have an entry for each row.
        After them come two parameters for each Temporary: where its rows start, and the size of a plane.
        """
        return functools.partial(cls, footprints=footprints)

    def llvm(self, kinds: str, symbol: str) -> list[str]:
        from proxdsl.runtime.cpu.lowering import lower  # imports Numba

        return lower(self.function, kinds, symbol)


kernel = Kernel
