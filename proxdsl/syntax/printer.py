"""Prints an expression back in the language."""

from __future__ import annotations

from enum import IntEnum

from proxdsl.syntax import tree


class Binding(IntEnum):
    """How tightly an expression holds together."""

    OR = 0
    AND = 1
    NOT = 2
    COMPARISON = 3
    TOTAL = 4
    PRODUCT = 5
    NEGATIVE = 6
    POWER = 7
    INTEGER = 8  # `2.T` would read as `2.` and `T`
    PRIMARY = 9


_BINDING_OF_SIGN = {
    "or": Binding.OR,
    "and": Binding.AND,
    "not": Binding.NOT,
    **dict.fromkeys(("<", "<=", ">", ">=", "==", "!="), Binding.COMPARISON),
    **dict.fromkeys(("*", "/", "@"), Binding.PRODUCT),
    "-": Binding.NEGATIVE,
    "^": Binding.POWER,
}


def binding(expression: tree.Syntax) -> int:
    match expression:
        case tree.Unary(sign) | tree.Binary(sign):
            return _BINDING_OF_SIGN[sign]
        case tree.Total():
            return Binding.TOTAL
        case tree.Number(int()):
            return Binding.INTEGER
    return Binding.PRIMARY


def operand_bindings(sign: str) -> tuple[int, int]:
    """The loosest left and right operands of a binary sign that need no brackets."""
    own = _BINDING_OF_SIGN[sign]
    if own == Binding.POWER:
        return own + 1, Binding.NEGATIVE
    return own + (own == Binding.COMPARISON), own + 1


def split_sign(term: tree.Expression) -> tuple[str, tree.Expression]:
    """A later term of a total, as the sign before it and the rest."""
    return ("-", term.operand) if isinstance(term, tree.Unary) and term.sign == "-" else ("+", term)


def show(expression: tree.Expression) -> str:
    """The text with the fewest brackets that parses to `expression`."""
    return _show(expression)


def _show(node: tree.Syntax, least: int = Binding.OR) -> str:
    return _bare(node) if binding(node) >= least else f"({_bare(node)})"


def _bare(node: tree.Syntax) -> str:
    match node:
        case tree.Number(value):
            return str(value)
        case tree.Text(value):
            return f"'{value}'" if '"' in value else f'"{value}"'
        case tree.Truth(value):
            return "true" if value else "false"
        case tree.Name(name, index, primed):
            return name + (f"[{index}]" if index else "") + "'" * primed
        case tree.Attribute(owner, name):
            return f"{_show(owner, Binding.PRIMARY)}.{name}"
        case tree.Keyword(name, value):
            return f"{name}={_show(value)}"
        case tree.Apply(callee, arguments, keywords):
            return f"{_show(callee, Binding.INTEGER)}({', '.join(map(_show, (*arguments, *keywords)))})"
        case tree.Unary(sign, operand):
            return ("not " if sign == "not" else sign) + _show(operand, binding(node))
        case tree.Binary(sign, left, right):
            between = sign if sign == "^" else f" {sign} "
            return between.join(map(_show, (left, right), operand_bindings(sign)))
        case tree.Total((first, *rest)):
            later = (f" {sign} {_show(term, Binding.PRODUCT)}" for sign, term in map(split_sign, rest))
            return _show(first, Binding.PRODUCT) + "".join(later)
        case tree.Several(items):
            return f"({', '.join(map(_show, items))}{',' * (len(items) == 1)})"
        case tree.AxisSpec(name, size):
            return " = ".join(filter(None, (name, _show(size) if size else None)))
        case tree.Shape(axes):
            return f"[{', '.join(map(_show, axes))}]"
    raise TypeError(f"not part of an expression: {node!r}")
