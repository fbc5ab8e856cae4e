"""Feeds a model's tokens to the grammar."""

from __future__ import annotations

from collections.abc import Container, Sequence
from functools import cache
from importlib import resources

from lark import Lark, UnexpectedToken

from proxdsl.syntax import limits, tree
from proxdsl.syntax.diagnosis import diagnose
from proxdsl.syntax.layout import mark_statements
from proxdsl.syntax.statements import StatementBuilder
from proxdsl.syntax.tokens import RESERVED, Lexeme, read_tokens


def parse(text: str, file: str) -> tuple[tree.Statement, ...]:
    """The statements of a model. Any fault in `text` raises a `ModelError` that points into `file`."""
    tokens = mark_statements(read_tokens(grammar(), text, file))
    parser = grammar().parse_interactive()
    for position, token in enumerate(tokens):
        if _is_name(token, tokens[position + 1 : position + 2], parser.choices()):
            token.type = "NAME"
        try:
            parser.feed_token(token)
        except UnexpectedToken:
            raise diagnose(tokens, position, parser.accepts()) from None
    statements: tuple[tree.Statement, ...] = parser.feed_eof()
    limits.check_extent(statements)
    return statements


@cache
def grammar() -> Lark:
    source = resources.files("proxdsl.grammar").joinpath("prox.lark").read_text(encoding="utf-8")
    return Lark(source, parser="lalr", lexer="basic", transformer=StatementBuilder())


def _is_name(token: Lexeme, ahead: Sequence[Lexeme], expected: Container[str]) -> bool:
    """Whether a word serves as a name here, though it may be a keyword elsewhere."""
    if "NAME" not in expected or token in RESERVED or not token.isidentifier():
        return False
    return token.type not in expected or ahead[0] in ("=", "'", "[")
