"""Text to tokens that know their place, with an error for each character that cannot be read."""

from __future__ import annotations

import re
import unicodedata

from lark import Lark, Token, UnexpectedCharacters

from proxdsl.errors import ModelError, Place
from proxdsl.syntax import limits

MODEL_KEYWORDS = (
    *("unknown", "data", "param", "choice", "signal", "observe"),
    *("minimize", "scheme", "function", "import"),
)
BODY_KEYWORDS = ("setting", "state", "adapt", "residual", "return", "require", "prox")
STATEMENT_KEYWORDS = (*MODEL_KEYWORDS, *BODY_KEYWORDS)
RESERVED = ("and", "or", "not", "true", "false", "True", "False")
END = "_END"

_OTHER_SPELLINGS = {"minimise": "MINIMIZE"}
_LINE_END = re.compile(r"\r\n?")
_BLANK = re.compile("[\t\v\f\x1a\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_PLAIN_FORMS = {
    "“”„«»″": '"',
    "‘’′´`ʼʹ": "'",
    "−–—‐‑": "-",
    "×·⋅∗": "*",
    "÷∕": "/",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "→": "->",
    "∈": "in",
    "∘": "@",
    "²": "^2",
    "³": "^3",
    "½": "1/2",
    "ᵀ⊤": ".T",
    "&": "and",
    "!": "not",
}
_PLAIN_FORM = {character: plain for group, plain in _PLAIN_FORMS.items() for character in group}
_FIXES = {
    ";": "Write one statement a line.",
    "\\": "To continue a statement, end the line with an operator, or wrap the expression in brackets.",
    "~": "Write 'not' to negate a condition. Measurements are stated as: observe y[N] = x + noise(sigma)",
    "%": "A comment starts with '#'.",
    "|": "Write 'or' between conditions, abs(v) for a modulus, and norm1(v) or norm2(v) for a norm.",
    "\ufffd": "Save the file as UTF-8.",
}


class Lexeme(Token):
    """A token and its place."""

    place: Place

    @classmethod
    def at(cls, place: Place, kind: str, text: str) -> Lexeme:
        lexeme = cls(kind, text)
        lexeme.place = place
        return lexeme


def read_tokens(lexer: Lark, text: str, file: str) -> list[Lexeme]:
    """The tokens of `text`. The last is always a line end."""
    if len(text) > limits.MAX_CHARACTERS:
        raise limits.too_long(f"{limits.MAX_CHARACTERS:,} characters", Place(file, 1, 1, ""))
    text = _BLANK.sub(" ", _LINE_END.sub("\n", text.removeprefix("\ufeff"))) + "\n"
    _refuse_control_characters(text, file)
    lines = text.split("\n")
    tokens: list[Lexeme] = []
    try:
        for token in lexer.lex(text):
            assert token.line and token.column
            place = Place(file, token.line, token.column, lines[token.line - 1])
            if len(tokens) == limits.MAX_TOKENS:
                raise limits.too_long(f"{limits.MAX_TOKENS:,} names, numbers and signs", place)
            tokens.append(
                _name(token, place) if token.type == "NAME" else Lexeme.at(place, token.type, token)
            )
    except UnexpectedCharacters as error:
        place = Place(file, error.line, error.column, lines[error.line - 1])
        raise _unreadable(error.char, place) from None
    return tokens


def _refuse_control_characters(text: str, file: str) -> None:
    if found := _CONTROL.search(text):
        start = text.rfind("\n", 0, found.start()) + 1
        line = _CONTROL.sub("\ufffd", text[start : text.index("\n", start)])
        raise ModelError(
            f"The model holds the control character U+{ord(found[0]):04X}.",
            "Delete it, and save the file as plain text in UTF-8.",
            Place(file, text.count("\n", 0, start) + 1, found.start() - start + 1, line),
        )


def _name(word: str, place: Place) -> Lexeme:
    if len(word) > limits.MAX_NAME_LENGTH:
        raise ModelError(
            f"This name has more than {limits.MAX_NAME_LENGTH} characters.", "Shorten it.", place
        )
    if not word.isascii():
        for offset, character in enumerate(word):
            # Python takes a few look-alikes of signs for letters, which would turn `a·b` into one name.
            if character in _PLAIN_FORM or not ("_" * bool(offset) + character).isidentifier():
                raise _unreadable(character, Place(place.file, place.line, place.column + offset, place.text))
        word = unicodedata.normalize("NFKC", word)
    kind = word.upper() if word in RESERVED else "NAME"
    return Lexeme.at(place, _OTHER_SPELLINGS.get(word, kind), word)


def _unreadable(character: str, place: Place) -> ModelError:
    if character == '"':
        return ModelError("This string is never closed.", 'Add a " before the end of the line.', place)
    shown = f"'{character}' " if character.isprintable() else ""
    if not character.isascii():
        shown += f"({unicodedata.name(character, 'unnamed').lower()}, U+{ord(character):04X}) "
    plain = _PLAIN_FORM.get(character) or unicodedata.normalize("NFKC", character)
    fix = f"Write {plain} instead." if plain != character and plain.isascii() else "Delete it."
    return ModelError(f"The character {shown}is not part of the language.", _FIXES.get(character, fix), place)
