"""Whole-number sizes that are known only at run time."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import sympy
from sympy.printing.precedence import PRECEDENCE
from sympy.printing.str import StrPrinter

type Size = Any  # a SymPy expression in positive whole symbols
type Shape = tuple[Size, ...]


def size_symbol(name: str) -> Size:
    return sympy.Symbol(name, integer=True, positive=True)


def as_size(value: Size | int) -> Size:
    return sympy.Integer(value) if isinstance(value, int) else value


class Quotient(sympy.Function):
    """Floor division, with whole multiples of the divisor taken out."""

    is_integer = True
    precedence = PRECEDENCE["Atom"]

    @classmethod
    def eval(cls, dividend: Size, divisor: Size) -> Size | None:
        if dividend.is_Integer and divisor.is_Integer:
            return dividend // divisor
        if divisor == 1 or dividend == -1:
            return dividend
        multiples = [t for t in sympy.Add.make_args(dividend) if sympy.denom(t / divisor) == 1]
        if not multiples:
            return None
        return sum(t / divisor for t in multiples) + cls(dividend - sum(multiples), divisor)


def quotient_up(dividend: Size, divisor: Size) -> Size:
    return Quotient(dividend + divisor - 1, divisor)


def product(shape: Shape) -> Size:
    return sympy.Mul(*shape)


class _SizePrinter(StrPrinter):
    def __init__(self, names: Mapping[Size, str]) -> None:
        super().__init__()
        self.names = names

    def _print_Symbol(self, symbol: Size) -> str:
        return self.names.get(symbol, symbol.name)

    def _print_Max(self, extreme: Size) -> str:
        return f"{type(extreme).__name__.lower()}({', '.join(map(self.doprint, extreme.args))})"

    _print_Min = _print_Max

    def _print_Quotient(self, quotient: Size) -> str:
        dividend, divisor = (self.parenthesize(a, PRECEDENCE["Pow"]) for a in quotient.args)
        return f"({dividend} // {divisor})"


def size_text(size: Size | int, names: Mapping[Size, str] | None = None) -> str:
    """Python source for a size."""
    text = _SizePrinter(names or {}).doprint(as_size(size))
    return text[1:-1] if isinstance(size, Quotient) else text
