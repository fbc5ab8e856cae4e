"""Turns a token that the grammar refuses into an error in plain words."""

from __future__ import annotations

from dataclasses import dataclass

from proxdsl.errors import ModelError, suggestion
from proxdsl.syntax.layout import CLOSER, OPERATORS
from proxdsl.syntax.tokens import BODY_KEYWORDS, END, MODEL_KEYWORDS, RESERVED, Lexeme

_EXAMPLES = {
    "unknown": "unknown x[H, W]",
    "data": "data psf[h, w], gain  or  data A: [H, W] -> [V, D]",
    "param": "param lam  or  param r in [0.5, 8] = 2",
    "choice": "choice B in {1, 2, 4}",
    "signal": "signal x[H, W] = Psi.T @ a",
    "observe": "observe y[H, W] = Phi @ x + noise(sigma) where m",
    "minimize": "minimize misfit(y) + lam * tv(x)",
    "scheme": "scheme gfb  or  scheme gfb(gamma=0.5)  or  scheme own(f: smooth, g: simple) { ... }",
    "function": "function own(v) { value = sum(v^2) }",
    "import": 'import "file.prox"',
    "setting": "setting tau = 1 / f.lipschitz",
    "state": "state x = start, z[i] = start",
    "adapt": "adapt rho = 2 * rho",
    "residual": "residual x' - x",
    "return": "return x when stable x, z[i]",
    "require": "require 0 < tau < 2",
    "prox": "prox(t) = v / (1 + t)",
}
_KEYWORDS_IN = {
    "model": MODEL_KEYWORDS,
    "function": ("prox", "require"),
    "scheme": tuple(keyword for keyword in BODY_KEYWORDS if keyword != "prox"),
}
_HABITS = {"variable": "unknown", "var": "unknown", "def": "function", "include": "import", "min": "minimize"}
_CONSTRAINT_WORDS = ("subject", "constraint")
_CONSTRAINT_FIX = "Add a constraint to the objective, as in: minimize misfit(y) + nonneg(x)"
_KINDS = ("real", "complex", "bool", "int")
_INNER_KEYWORDS = (*_KINDS, "like", "in", "where", "when", "stable")
_SIGNS = {
    "EQUAL": "=",
    "COLON": ":",
    "_ARROW": "->",
    "COMMA": ",",
    "LPAR": "(",
    "RPAR": ")",
    "LSQB": "[",
    "RSQB": "]",
    "LBRACE": "{",
    "RBRACE": "}",
}

Finding = ModelError | None


@dataclass(frozen=True)
class Refusal:
    """The token that does not fit, and what surrounds it."""

    token: Lexeme
    before: list[Lexeme]  # from the start of its statement
    scope: str  # "model", "function" or "scheme"
    accepted: set[str]  # the terminals that would have fitted

    @property
    def last(self) -> Lexeme | None:
        return self.before[-1] if self.before else None

    @property
    def opener(self) -> Lexeme | None:
        """The innermost bracket still open."""
        openers = []
        for token in self.before:
            if token in CLOSER:
                openers.append(token)
            elif token in CLOSER.values() and openers:
                openers.pop()
        return openers[-1] if openers else None

    def error(self, cause: str, fix: str) -> ModelError:
        return ModelError(cause, fix, self.token.place)


def diagnose(tokens: list[Lexeme], position: int, accepted: set[str]) -> ModelError:
    scope, start = "model", 0
    for at, token in enumerate(tokens[:position]):
        if token == "{" and tokens[at - 1] == ")":
            scope, start = "function" if tokens[start] == "function" else "scheme", at + 1
        elif token.type == END:
            scope, start = "model" if tokens[start] == "}" else scope, at + 1
    refusal = Refusal(tokens[position], tokens[start:position], scope, accepted)
    for find in (
        _reserved_word,
        _bad_start,
        _bad_keyword,
        _unfinished,
        _bad_sign,
        _bad_word,
        _missing_sign,
    ):
        if error := find(refusal):
            return error
    return _unexpected(refusal)


def _reserved_word(refusal: Refusal) -> Finding:
    word = refusal.token
    if word == "=" and refusal.last is not None:
        word = refusal.last
    elif "NAME" not in refusal.accepted or "NUMBER" in refusal.accepted or not refusal.before:
        return None
    if word not in RESERVED:
        return None
    return ModelError(f"'{word}' is a reserved word.", "Choose another name.", word.place)


def _bad_start(refusal: Refusal) -> Finding:
    if refusal.before:
        return None
    fix = f"Start it with 'name =' or one of: {', '.join(_KEYWORDS_IN[refusal.scope])}."
    if refusal.token.place.text.lstrip().startswith(("//", "/*")):
        fix = "A comment starts with '#'."
    elif refusal.token in OPERATORS:
        fix = "To continue the line above, move it to the end of that line."
    elif refusal.token in RESERVED:
        fix = "It is a reserved word: choose another name."
    return refusal.error(f"A statement cannot start with {_describe(refusal.token)}.", fix)


def _bad_keyword(refusal: Refusal) -> Finding:
    """A statement that starts with a name and is no definition."""
    word, token = refusal.before[0], refusal.token
    if len(refusal.before) > 1 or word.type != "NAME":
        return None
    known = _KEYWORDS_IN[refusal.scope]
    homes = [scope for scope, keywords in _KEYWORDS_IN.items() if word in keywords]
    if homes == ["model"]:
        fix = f"Move it out of the {refusal.scope}, or add the missing '}}' above."
        return ModelError(f"'{word}' cannot stand inside a {refusal.scope}.", fix, word.place)
    if homes:
        fix = f"Move it into the braces of a {' or a '.join(homes)}."
        if word == "return" and refusal.scope == "function":
            fix = "A function states its result as: value = ..."
        return ModelError(f"A {refusal.scope} has no '{word}' statement.", fix, word.place)
    if word in ("where", "when"):
        return ModelError(
            f"A statement cannot start with '{word}'.", "Join it to the line above.", word.place
        )
    if word in _CONSTRAINT_WORDS:
        fix = _CONSTRAINT_FIX
    elif word in ("maximize", "maximise"):
        fix = "Write 'minimize' and negate the objective."
    elif _HABITS.get(word) in known:
        fix = f"Did you mean '{_HABITS[word]}'?"
    else:
        fix = suggestion(word, known) if token not in OPERATORS else ""
    if token == "(" and not fix and refusal.scope == "model":
        fix = f"To define a function, write: function {word}(v) {{ value = ... }}"
    if fix:
        return ModelError(f"'{word}' is not a statement.", fix, word.place)
    return refusal.error(
        f"'{word}' is not a statement, and no '=' follows it.",
        f"Write {word} = ... to define it, or start the line with one of: {', '.join(known)}.",
    )


def _unfinished(refusal: Refusal) -> Finding:
    """A statement that ran on into the next one."""
    token, last, opener = refusal.token, refusal.before[-1], refusal.opener
    if opener and last.place.line < token.place.line and "COMMA" in refusal.accepted:
        fix = f"Add a '{CLOSER[opener]}', or an operator or a comma at the end of line {last.place.line}."
        return ModelError(f"This '{opener}' is still open on line {token.place.line}.", fix, opener.place)
    earlier = [each for each in refusal.before if each.place.line < token.place.line]
    if token == "=" and earlier and not opener and earlier[-1] in (*OPERATORS, "="):
        last = earlier[-1]
    elif token.type != END or "NUMBER" not in refusal.accepted:
        return None
    return ModelError(f"Nothing follows this '{last}'.", "Finish the expression on this line.", last.place)


def _bad_sign(refusal: Refusal) -> Finding:
    token, last = refusal.token, refusal.before[-1]
    if token == "'":
        if "STRING" in refusal.accepted:
            return refusal.error("This string is never closed.", "Add a ' before the end of the line.")
        return refusal.error(
            "A prime can only follow a name, once, as in x' or z[i]'.", "The adjoint is A.T."
        )
    if token == "[" and last == "'":
        return refusal.error("The index comes before the prime.", "Write z[i]' instead.")
    if token == "=" and "COMPARE" in refusal.accepted:
        return refusal.error(
            "This '=' defines nothing.", "To compare, write '=='. Write one definition a line."
        )
    if token == "/" and last == "/":
        return refusal.error(
            "'//' is not part of the language.", "Divide with '/'. A comment starts with '#'."
        )
    if token in ("*", "/", "^") and last == ".":
        return refusal.error(f"'.{token}' is not part of the language.", f"'{token}' already acts entrywise.")
    if refusal.opener == "[" and refusal.accepted in ({"NAME"}, {"RSQB"}):
        return refusal.error(
            "Brackets after a name hold one family index here, as in z[i].",
            "Declare sizes with unknown, data, signal or observe, and select entries with mask or crop.",
        )
    return None


def _bad_word(refusal: Refusal) -> Finding:
    token, last, statement = refusal.token, refusal.before[-1], refusal.before[0].type
    if statement == "MINIMIZE" and token in _CONSTRAINT_WORDS:
        return refusal.error("An objective has no list of constraints.", _CONSTRAINT_FIX)
    if token == "where" and statement != "OBSERVE":
        fix = "Select entries with mask(m), or values with where(condition, a, b)."
        return refusal.error("Only an 'observe' line can end with 'where'.", fix)
    if last.type == "NAME" and last in _KINDS and token.type == "NAME" and "COMPLEX" in refusal.accepted:
        return ModelError(f"'{last}' comes too early.", "Put it after the name and its sizes.", last.place)
    if token in ("float", "double") and "REAL" in refusal.accepted:
        return refusal.error(f"'{token}' has no meaning here.", "Delete it: numbers are real by default.")
    words = [word for word in _INNER_KEYWORDS if word.upper() in refusal.accepted]
    if token.type == "NAME" and len(token) > 1 and (fix := suggestion(token, words)):
        return refusal.error(f"'{token}' has no meaning here.", fix)
    return None


def _missing_sign(refusal: Refusal) -> Finding:
    """Two values side by side, as in `2x` or `param lam mu`."""
    token, last = refusal.token, refusal.before[-1]
    if token.type not in ("NAME", "NUMBER"):
        return None
    if "POWER" in refusal.accepted:
        comma = ", or a comma" if refusal.opener else ""
        return refusal.error(
            f"An operator is missing between {_describe(last)} and {_describe(token)}.",
            f"Write '*' to multiply or '@' to apply an operator{comma}.",
        )
    if "COMMA" in refusal.accepted and token.type == "NAME":
        return refusal.error(
            f"A comma is missing before {_describe(token)}.", "Separate the names with commas."
        )
    return None


def _unexpected(refusal: Refusal) -> ModelError:
    statement = refusal.before[0].type.lower()
    example = _EXAMPLES.get(statement, "name = expression")
    # The grammar lets these two through elsewhere only so that they can be refused by name.
    accepted = refusal.accepted if statement == "data" else refusal.accepted - {"BOOL", "INT"}
    return refusal.error(
        f"Expected {_expectation(accepted)} here, but found {_describe(refusal.token)}.",
        f"The statement looks like this: {example}",
    )


def _expectation(accepted: set[str]) -> str:
    if "NUMBER" in accepted:
        return "an expression"
    phrases = {
        "NAME": "a name",
        "STRING": "a file name in quotes",
        "POWER": "an operator",
        **{word.upper(): f"'{word}'" for word in _INNER_KEYWORDS if word != "real"},
        **{terminal: f"'{sign}'" for terminal, sign in _SIGNS.items()},
        END: "the end of the line",
    }
    if "POWER" in accepted:
        accepted = accepted - {"LPAR", "LSQB"}
    *others, final = [phrase for terminal, phrase in phrases.items() if terminal in accepted]
    return f"{', '.join(others)} or {final}" if others else final


def _describe(token: Lexeme) -> str:
    if token.type == END:
        return "the end of the line"
    return "a string" if token.type == "STRING" else f"'{token[:40]}'"
