"""Decides which line ends finish a statement, and pairs the brackets."""

from __future__ import annotations

from collections.abc import Sequence

from proxdsl.errors import ModelError
from proxdsl.syntax import limits
from proxdsl.syntax.tokens import END, STATEMENT_KEYWORDS, Lexeme

CLOSER = {"(": ")", "[": "]", "{": "}"}
OPERATORS = ("+", "-", "*", "/", "@", "^", "**", "<", "<=", ">", ">=", "==", "!=", "and", "or")
_UNFINISHED = (*OPERATORS, "not", "=", ",", ":", "->")
_AFTER_A_NAME = ("real", "complex", "bool", "int", "in", "like", "where", "when", "and", "or")


def mark_statements(tokens: list[Lexeme]) -> list[Lexeme]:
    """The tokens with exactly one line end after each statement, and none elsewhere."""
    kept: list[Lexeme] = []
    openers: list[Lexeme] = []
    body: Lexeme | None = None  # the brace of the definition being read: line ends count inside it
    for position, token in enumerate(tokens):
        after_statement = bool(kept) and kept[-1] is not body and kept[-1].type != END
        in_brackets = bool(openers) and openers[-1] is not body
        if token.type == END:
            ahead = tokens[position + 1 : position + 3]
            if after_statement and not in_brackets and _ends_statement(kept[-1], ahead):
                kept.append(token)
            continue
        if token in CLOSER:
            if token == "{" and not openers and kept[-1:] == [")"]:
                body = token
            openers.append(token)
            if len(openers) > limits.MAX_DEPTH:
                raise limits.too_deep(token.place)
        elif token in CLOSER.values():
            opener = _close(openers, token)
            if opener is body and after_statement:  # as in `{ value = 1 }`
                kept.append(Lexeme.at(token.place, END, "\n"))
        kept.append(token)
    if openers:
        raise _never_closed(openers[-1])
    return kept


def _ends_statement(last: Lexeme, ahead: Sequence[Lexeme]) -> bool:
    if not ahead or _begins_statement(ahead):
        return True
    return last not in _UNFINISHED and ahead[0] not in ("+", "-", "{")


def _begins_statement(line: Sequence[Lexeme]) -> bool:
    """Whether a line's first two tokens, such as `param lam`, cannot continue the line before."""
    first, second = line
    keyword = first.type.lower() in STATEMENT_KEYWORDS
    operand = second.type in ("NUMBER", "STRING") or (second.isidentifier() and second not in _AFTER_A_NAME)
    return keyword and operand


def _close(openers: list[Lexeme], closer: Lexeme) -> Lexeme:
    if openers and CLOSER[openers[-1]] == closer:
        return openers.pop()
    if not openers or (openers[-1] == "{" and openers[-1].place.line != closer.place.line):
        raise ModelError(
            f"This '{closer}' closes nothing.", "Delete it, or add the opening bracket.", closer.place
        )
    raise _never_closed(openers[-1], f" before the '{closer}' on line {closer.place.line}")


def _never_closed(opener: Lexeme, where: str = "") -> ModelError:
    return ModelError(f"This '{opener}' is never closed.", f"Add a '{CLOSER[opener]}'{where}.", opener.place)
