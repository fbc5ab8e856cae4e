"""The sizes that a model names, and the equations between them."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import chain

import sympy

from proxdsl.errors import ModelError, suggestion
from proxdsl.ir.sizes import Quotient, Size, as_size, size_symbol, size_text
from proxdsl.model.spaces import Axis, Space
from proxdsl.syntax import show, tree
from proxdsl.syntax.walk import walk

MOST_AXES = 8
MOST_SIZE_PARTS = 50
_ALONG_NO_AXIS = {
    *("noise", "finite", "identity", "diag", "mask", "detail", "gaussian"),
    *("misfit", "sum_squares", "huber", "kl", "norm1", "norm21", "nonneg", "box"),
}


class Sizing:
    """Every size as a formula in the free ones, which are bound at run time."""

    def __init__(self, statements: Sequence[tree.Statement]) -> None:
        specs = [node for node in walk(*statements) if isinstance(node, tree.AxisSpec)]
        self.choices = [s.name for s in statements if isinstance(s, tree.Choice)]
        self._aliases = {s.target.name: s.value for s in statements if isinstance(s, tree.Define)}
        formulas = [
            node.name
            for spec in specs
            if spec.size
            for node in walk(spec.size)
            if isinstance(node, tree.Name)
        ]
        names = [*(spec.name for spec in specs if spec.name), *formulas, *self.choices]
        self.values: dict[str, Size] = {
            name: size_symbol(name) for name in names if name not in self._aliases
        }
        given = [s.shape for s in statements if isinstance(s, tree.Data | tree.Observe) and s.shape]
        self._measured = {size_symbol(spec.name) for shape in given for spec in shape.axes if spec.name}
        observed = [s.shape for s in statements if isinstance(s, tree.Observe) and s.shape]
        self._observed = {spec.name for shape in observed for spec in shape.axes}
        self._channels = _channels(statements, self._observed)
        for spec in specs:
            if spec.name and spec.size:
                first, second = self.size(tree.Name(spec.name, place=spec.place)), self.size(spec.size)
                if first != second and not self.equate(first, second, first):
                    cause = f"{spec.name} cannot be both {size_text(first)} and {size_text(second)}"
                    raise ModelError(cause, "", spec.place)

    def equate(self, first: Size, second: Size, preferred: Size | None = None) -> bool:
        """Makes two sizes equal by fixing one free size, if that can be done."""
        if first.free_symbols & second.free_symbols:
            return False
        difference = sympy.expand(first - second)
        solvable = [
            symbol
            for symbol in sorted(difference.free_symbols, key=str)
            if abs(difference.coeff(symbol)) == 1
            and not (difference - difference.coeff(symbol) * symbol).has(symbol)
            and symbol.name not in self.choices
        ]
        if not solvable:
            return False
        symbol = min(solvable, key=lambda s: (s in self._measured, s != preferred, s not in (first, second)))
        value = symbol - difference / difference.coeff(symbol)
        self.values = {name: size.xreplace({symbol: value}) for name, size in self.values.items()}
        if any(map(_is_unwieldy, self.values.values())):
            raise ModelError(
                f"the size {symbol} makes the others too large or too intricate", "State them directly."
            )
        return True

    @property
    def free(self) -> list[str]:
        return [name for name, size in self.values.items() if size == size_symbol(name)]

    def size(self, expression: tree.Expression) -> Size:
        size = self._formula(expression, iter(range(MOST_SIZE_PARTS)))
        if size.is_positive is False:
            raise ModelError(f"the size {show(expression)} is not positive", "", expression.place)
        return size

    def _formula(self, expression: tree.Expression, allowance: Iterator[int]) -> Size:
        if next(allowance, None) is None:
            cause = f"written out, a size may have {MOST_SIZE_PARTS} parts"
            raise ModelError(cause, "Check that it is not defined in terms of itself.", expression.place)
        formula = partial(self._formula, allowance=allowance)
        match expression:
            case tree.Number(value=int(value)):
                return as_size(value)
            case tree.Name(name=name) if name in self.values:
                return self.values[name]
            case tree.Name(name=name) if name in self._aliases:
                return formula(self._aliases[name])
            case tree.Total():
                return sympy.Add(*map(formula, expression.terms))
            case tree.Unary(sign="-"):
                return -formula(expression.operand)
            case tree.Binary(sign="*"):
                return formula(expression.left) * formula(expression.right)
            case tree.Binary(sign="/") if (divisor := formula(expression.right)).is_positive is not False:
                return Quotient(formula(expression.left), divisor)
        fix = (
            suggestion(show(expression), self.values)
            or "Use whole numbers, sizes and choices, with + - * and /."
        )
        raise ModelError(f"{show(expression)} is not a size", fix, expression.place)

    def space(self, shape: tree.Shape | None, is_complex: bool = False) -> Space:
        axes: list[Axis] = []
        specs = shape.axes if shape else ()
        if shape and len(specs) > MOST_AXES:
            raise ModelError(f"an array may have {MOST_AXES} axes", "", shape.place)
        for spec in specs:
            written = spec.written
            name = show(written)
            while name in {axis.name for axis in axes}:
                name += "'"
            channel = name in self._channels and len(specs) >= self._channels[name]
            axes.append(Axis(name, self.size(written), channel, measured=name in self._observed))
        return Space.of(axes, is_complex)


def _channels(statements: Sequence[tree.Statement], observed: Collection[str | None]) -> dict[str, int]:
    """The unknowns' last axes that no operator acts along, and the fewest axes of an array that stores them first."""
    calls = [n for n in walk(*statements) if isinstance(n, tree.Apply) and show(n.callee) != "group"]
    listed = [[keyword.value for keyword in call.keywords if keyword.name == "over"] for call in calls]
    acted_on = {node.name for node in walk(*chain(*listed)) if isinstance(node, tree.Name | tree.AxisSpec)}
    shapes = [
        n for s in statements if isinstance(s, tree.Unknown) for n in walk(s) if isinstance(n, tree.Shape)
    ]
    # Of two axes, an operator that names none takes both.
    are_named = all(
        over or show(call.callee) in _ALONG_NO_AXIS for call, over in zip(calls, listed, strict=True)
    )
    ranks = {
        show(shape.axes[-1].written): min(len(shape.axes), 3)
        for shape in sorted(shapes, key=lambda s: len(s.axes))
        if shape.axes
    }
    return {
        name: rank
        for name, rank in ranks.items()
        if acted_on and name not in acted_on and (rank > 2 or (rank == 2 and are_named and name in observed))
    }


def _is_unwieldy(size: Size) -> bool:
    exponents = [power.exp for power in size.atoms(sympy.Pow)]
    return len(str(size)) > 4 * MOST_SIZE_PARTS or any(exponent > MOST_AXES for exponent in exponents)
