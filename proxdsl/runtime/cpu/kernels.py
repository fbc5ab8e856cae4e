"""The decorator that marks a generated function as a kernel."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping

ROWS, PLANES = -2, -3  # the axes that count them
Footprint = tuple[int, int, int]  # row i of a kernel touches rows stride * i + (low ... high) of an array
Footprints = Mapping[str, Footprint | None]
OWN_ROW = (1, 0, 0)
LAST_ROWS = (0, 0, 0)  # the kernel's rows are the last ones of the array


class Kernel:
    """A function of (first, last, integers..., arrays..., totals...), which Numba compiles on first use.

    Arrays are flat pointers, and those that it writes overlap no other. Its only globals are the names in
    `scalars`, so its bytecode says all that it does, and kernels that differ in names alone share code.

    If it has tangents, their count D is its first integer. It may take the limits of its loop over them next,
    which are left out of a launch.
    """

    vectorised = False

    def __init__(self, function: Callable[..., None], rows: Footprints | None = None) -> None:
        self.function = function
        code = function.__code__
        self.identity = repr((code.co_code, code.co_consts, code.co_names, code.co_argcount))
        self.directional = code.co_varnames[2:3] == ("D",)
        self.takes_directions = code.co_varnames[3:4] == ("first_direction",)
        self.footprints: dict[int, list[Footprint | None]] = {}  # by axis, one for each parameter
        self.borders: tuple[int, int] | None = None
        if rows is not None:
            self._reach(ROWS, rows)

    def _reach(self, axis: int, footprints: Footprints) -> Kernel:
        code = self.function.__code__
        self.footprints[axis] = [
            footprints.get(name, OWN_ROW) for name in code.co_varnames[2 : code.co_argcount]
        ]
        self.identity += repr(axis)
        return self

    @classmethod
    def reaching(cls, /, **footprints: Footprint | None) -> Callable[[Callable[..., None]], Kernel]:
        """Marks a kernel whose `first` and `last` count rows, along the axis before the last.

        It touches OWN_ROW of the arrays that are not named, and rows beyond an end may go round to the other.
        None stands for any rows of an array that nothing writes. Its totals have an entry for each row.
        After them comes a parameter for each Temporary: the table of where its rows start.
        """
        return functools.partial(cls, rows=footprints)

    @staticmethod
    def across_planes(**footprints: Footprint | None) -> Callable[[Kernel], Kernel]:
        """Adds the footprints along the axis before the rows'. The last two parameters limit the loop along it.

        Its totals then have an entry for each row of each plane.
        """
        return lambda marked: marked._reach(PLANES, footprints)

    @staticmethod
    def joining(top: int, bottom: int) -> Callable[[Kernel], Kernel]:
        """Adds that its `simd` loops may run on from row to row, but for so many rows, which meet a border."""

        def mark(marked: Kernel) -> Kernel:
            marked.borders = top, bottom
            return marked

        return mark

    def llvm(self, kinds: str, symbol: str) -> list[str]:
        from proxdsl.runtime.cpu.lowering import lower  # imports Numba

        return lower(self.function, kinds, symbol, PLANES in self.footprints)


kernel = Kernel
