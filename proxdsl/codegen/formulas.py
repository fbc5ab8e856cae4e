"""Prints pointwise formulas in a syntax that NumPy, Numba and CUDA C all read."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from proxdsl.ir.nodes import Node, ordered

COMPARISON, LOGICAL, SUM, PRODUCT, SIGN, ATOM = range(6)
LONGEST_INLINE = 72

_NUMBER = re.compile(r"(real\()?-?[\d.]+(e[-+]\d+)?\)?")
_INFIX = {
    "add": ("+", SUM),
    "sub": ("-", SUM),
    "mul": ("*", PRODUCT),
    "less": ("<", COMPARISON),
    "at_most": ("<=", COMPARISON),
    "equal": ("==", COMPARISON),
    "and": ("&", LOGICAL),
    "or": ("|", LOGICAL),
}


class Text(NamedTuple):
    text: str
    precedence: int = ATOM

    def within(self, precedence: int) -> str:
        return self.text if self.precedence >= precedence else f"({self.text})"


def number(value: float, prefix: str = "") -> Text:
    size = f"{prefix}inf" if math.isinf(value) else repr(abs(value))
    size = f"({prefix}inf - {prefix}inf)" if math.isnan(value) else size
    return Text(f"-{size}", SIGN) if value < 0 else Text(size)


def formula(op: str, arguments: Sequence[Text], one: str, prefix: str = "") -> Text:
    """`one` is the text of the number 1, and `prefix` stands before the names of functions."""
    first = arguments[0]
    if op in _INFIX:
        sign, precedence = _INFIX[op]
        if precedence == COMPARISON and _NUMBER.fullmatch(first.text):
            return Text(f"{arguments[1].within(SUM)} {sign.replace('<', '>')} {first.text}", precedence)
        left = precedence if precedence >= SUM else SUM
        return Text(
            f"{first.within(left)} {sign} {arguments[1].within(max(left, precedence + 1))}", precedence
        )
    if op == "neg":
        return Text(f"-{first.within(ATOM)}", SIGN)
    if op == "recip":
        return Text(f"{one} / {first.within(SIGN)}", PRODUCT)
    if op == "not":
        return Text(f"{first.within(SUM)} == 0", COMPARISON)
    return Text(f"{prefix}{op}({', '.join(argument.text for argument in arguments)})")


def use_counts(nodes: Iterable[Node], roots: Iterable[Node]) -> Counter[Node]:
    return Counter([*roots, *(operand for node in nodes for operand in node.operands)])


def reading_order(
    roots: Sequence[Node], hints: Mapping[Node, str], leaf: Callable[[Node], bool] = lambda node: False
) -> list[Node]:
    """All that the roots need, each after its operands, with each named value followed by its tangent."""
    named = [node for node in ordered(roots, leaf) if node in hints and not leaf(node)]
    tangents = {hints[node]: node for node in named if node.batched}
    pairs = [(node, tangents.get(f"d{hints[node]}", node)) for node in named if not node.batched]
    return ordered([*(node for pair in pairs for node in pair), *roots], leaf)
