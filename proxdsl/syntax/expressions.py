"""Builds expression nodes: one method for each expression rule of the grammar."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from functools import reduce
from typing import Any

from lark import Transformer, v_args

from proxdsl.errors import ModelError, Place
from proxdsl.syntax import limits, tree
from proxdsl.syntax.tokens import Lexeme
from proxdsl.syntax.tree import Expression


@v_args(inline=True)
class ExpressionBuilder(Transformer):
    def number(self, token: Lexeme) -> tree.Number:
        value = float(token)
        if math.isinf(value):
            raise ModelError("This number is too large to compute with.", "Keep it below 1e308.", token.place)
        if value == 0 and re.match(r"[0._]*[1-9]", token):
            raise ModelError("This number is too small to tell from 0.", "Keep it above 1e-308.", token.place)
        if not token.replace("_", "").isdigit():
            return tree.Number(value, place=token.place)
        if value > limits.MAX_INTEGER:
            raise ModelError("This whole number is too large.", f"Write it as {value:g}.", token.place)
        return tree.Number(int(value), place=token.place)

    def text(self, token: Lexeme) -> tree.Text:
        return tree.Text(token[1:-1], place=token.place)

    def truth(self, token: Lexeme) -> tree.Truth:
        return tree.Truth(token.type == "TRUE", place=token.place)

    def name(self, name: Lexeme, index: Lexeme | None, prime: Lexeme | None) -> tree.Name:
        return tree.Name(str(name), str(index) if index else None, prime is not None, place=name.place)

    def attribute(self, owner: Expression, name: Lexeme) -> tree.Attribute:
        return tree.Attribute(owner, str(name), place=name.place)

    def keyword(self, name: Lexeme, value: Expression) -> tree.Keyword:
        return tree.Keyword(str(name), value, place=name.place)

    def apply(self, callee: Expression, *items: Expression | tree.Keyword) -> tree.Apply:
        arguments: list[Expression] = []
        keywords: list[tree.Keyword] = []
        for item in items:
            if isinstance(item, tree.Keyword):
                keywords.append(item)
            elif keywords:
                last = keywords[-1].name
                raise ModelError(
                    f"An argument without a name follows '{last}='.",
                    f"Put it first or name it. Several values need brackets: {last}=(a, b).",
                    item.place,
                )
            else:
                arguments.append(item)
        refuse_repeats((keyword.name, keyword.place) for keyword in keywords)
        return tree.Apply(callee, tuple(arguments), tuple(keywords), place=callee.place)

    def unary(self, sign: Lexeme, operand: Expression) -> Expression:
        return _signed(sign, operand)

    def binary(self, left: Expression, sign: Lexeme, right: Expression) -> tree.Binary:
        return tree.Binary("^" if sign == "**" else str(sign), left, right, place=sign.place)

    def total(self, first: Expression, *rest: Any) -> tree.Total:
        return tree.Total((first, *map(_signed, rest[::2], rest[1::2])), place=first.place)

    def comparison(self, *chain: Any) -> tree.Binary:
        links = (
            tree.Binary(str(sign), left, right, place=sign.place)
            for left, sign, right in zip(chain[:-1:2], chain[1::2], chain[2::2], strict=True)
        )
        return reduce(lambda left, right: tree.Binary("and", left, right, place=right.place), links)

    def several(self, opener: Lexeme, *items: Any) -> tree.Several:
        return tree.Several(_nodes(items), place=opener.place)

    def shape(self, opener: Lexeme, *items: Any) -> tree.Shape:
        return tree.Shape(tuple(map(_axis, _nodes(items))), place=opener.place)


def refuse_repeats(names: Iterable[tuple[str, Place]]) -> None:
    seen = set()
    for name, place in names:
        if name in seen:
            raise ModelError(f"'{name}' is given twice.", "Delete or rename one of the two.", place)
        seen.add(name)


def _signed(sign: Lexeme, operand: Expression) -> Expression:
    return operand if sign == "+" else tree.Unary(str(sign), operand, place=sign.place)


def _nodes(items: Sequence[Any]) -> tuple[Any, ...]:
    return tuple(item for item in items if isinstance(item, tree.Syntax))


def _axis(item: Expression | tree.Keyword) -> tree.AxisSpec:
    match item:
        case tree.Keyword(name, size):
            return tree.AxisSpec(name, size, place=item.place)
        case tree.Name(name, None, False):
            return tree.AxisSpec(name, None, place=item.place)
    return tree.AxisSpec(None, item, place=item.place)
