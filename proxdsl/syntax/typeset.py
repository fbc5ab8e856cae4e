"""Prints an expression as LaTeX mathematics."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable

from proxdsl.syntax import tree
from proxdsl.syntax.printer import Binding, binding, operand_bindings, split_sign

_GREEK_NAMES = re.compile(
    "alpha|beta|epsilon|zeta|eta|iota|kappa|mu|nu|rho|tau|chi"
    "|[Gg]amma|[Dd]elta|[Tt]heta|[Ll]ambda|[Xx]i|[Pp]i|[Ss]igma|[Uu]psilon|[Pp]hi|[Pp]si|[Oo]mega"
)
_ESCAPES = str.maketrans(
    {
        **{character: "\\" + character for character in "#$%&_{}"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
    }
)
_SIGNS = {
    "*": r"\,",
    "@": r"\,",
    "<=": r"\leq",
    ">=": r"\geq",
    "==": "=",
    "!=": r"\neq",
    "and": r"\wedge",
    "or": r"\vee",
    "not": r"\neg ",
}
_SUPERSCRIPTS = {"T": r"\top", "conj": "*"}
_DERIVATIVES = {"grad": r"\nabla ", "hessian": r"\nabla^{2} "}
_NORMS = {"norm": "", "norm1": "_{1}", "norm2": "_{2}", "norm21": "_{2,1}", "nuclear": "_{*}"}


def latex(expression: tree.Expression) -> str:
    """The expression for LaTeX's maths mode, with `amsmath`. No name or string can act as a command."""
    return _latex(expression)


def _latex(node: tree.Syntax, least: int = Binding.OR) -> str:
    return _bare(node) if _binding(node) >= least else _bracket(_bare(node))


def _binding(node: tree.Syntax) -> int:
    """As in the language, except where the typeset form holds together differently."""
    match node:
        case tree.Binary("/"):
            return Binding.POWER
        case tree.Number(value) if "e" in str(value):
            return Binding.PRODUCT
        case tree.Apply(tree.Name("sum", str())):
            return Binding.PRODUCT
        case tree.Attribute(_, name) if name in _DERIVATIVES:
            return Binding.POWER
    return binding(node)


def _bare(node: tree.Syntax) -> str:
    match node:
        case tree.Number(value):
            digits, _, exponent = str(value).partition("e")
            return rf"{digits} \cdot 10^{{{int(exponent)}}}" if exponent else digits
        case tree.Text(value):
            return rf'\text{{"{value.translate(_ESCAPES)}"}}'
        case tree.Truth(value):
            return _word("true" if value else "false")
        case tree.Name(name, index, primed):
            return _symbol(name, index) + "'" * primed
        case tree.Attribute(owner, name):
            return _attribute(owner, name)
        case tree.Keyword(name, value) | tree.AxisSpec(str(name), tree.Expression() as value):
            return f"{_symbol(name)} = {_latex(value)}"
        case tree.AxisSpec(name, size):
            return _latex(size) if size else _symbol(name or "")
        case tree.Apply():
            return _call(node)
        case tree.Unary(sign, operand):
            return _SIGNS.get(sign, sign) + _latex(operand, binding(node) + 1)
        case tree.Binary(sign, left, right):
            return _binary(sign, left, right)
        case tree.Total((first, *rest)):
            terms = [("", first), *map(split_sign, rest)]
            return " ".join(f"{sign} {_factor(term, bool(sign))}" for sign, term in terms).lstrip()
        case tree.Several(items):
            return _bracket(_listed(items))
        case tree.Shape(axes):
            return rf"\left[{_listed(axes)}\right]"
    raise TypeError(f"not part of an expression: {node!r}")


def _binary(sign: str, left: tree.Expression, right: tree.Expression) -> str:
    if sign == "/":
        return rf"\frac{{{_latex(left)}}}{{{_latex(right)}}}"
    if sign == "^":
        return _raised(left, _latex(right))
    first, second = map(_latex, (left, right), operand_bindings(sign))
    if sign not in ("*", "@"):
        return f"{first} {_SIGNS.get(sign, sign)} {second}"
    # Side by side, `a * -b` would read as a difference, and `2 * 3` as 23.
    second = _factor(right, True) if isinstance(right, tree.Unary) or _is_sum(right) else second
    first = _bracket(first) if _ends_in_sum(left) else first
    between = r"\cdot" if re.match(r"\{?[0-9]|\\frac", second) else _SIGNS[sign]
    return f"{first} {between} {second}"


def _factor(node: tree.Expression, follows_a_sign: bool) -> str:
    text = _latex(node, Binding.PRODUCT)
    return _bracket(text) if follows_a_sign and text.startswith("-") else text


def _is_sum(node: tree.Expression) -> bool:
    """Whether `node` is a sum over a family."""
    return isinstance(node, tree.Apply) and _binding(node) == Binding.PRODUCT


def _ends_in_sum(node: tree.Expression) -> bool:
    """Whether a factor written after `node` would seem to lie under its summation sign."""
    return _is_sum(node.right if isinstance(node, tree.Binary) and node.sign in ("*", "@") else node)


def _attribute(owner: tree.Expression, name: str) -> str:
    if name in _SUPERSCRIPTS:
        return _raised(owner, _SUPERSCRIPTS[name])
    if name in _DERIVATIVES:
        return _DERIVATIVES[name] + _latex(owner, Binding.PRIMARY)
    if name == "lipschitz":
        return f"L_{{{_latex(owner)}}}"
    return f"{_latex(owner, Binding.PRIMARY)}.{_word(name)}"


def _call(call: tree.Apply) -> str:
    match call.callee, (*call.arguments, *call.keywords):
        case tree.Attribute(owner, "prox"), (tree.Expression() as point, tree.Expression() as step):
            scaled = _binary("*", step, owner)
            return rf"\operatorname{{prox}}_{{{scaled}}}{_bracket(_latex(point))}"
        case tree.Name("sum", str(index), False), (tree.Expression() as term,):
            return rf"\sum_{{{_symbol(index)}}} {_factor(term, True)}"
        case tree.Name("sqrt", None, False), (tree.Expression() as value,):
            return rf"\sqrt{{{_latex(value)}}}"
        case tree.Name("abs", None, False), (tree.Expression() as value,):
            return rf"\left|{_latex(value)}\right|"
        case tree.Name("inverse", None, False), (tree.Expression() as value,):
            return _raised(value, "-1")
        case tree.Name("sum_squares", None, False), (tree.Expression() as value,):
            return rf"\left\|{_latex(value)}\right\|^{{2}}"
        case tree.Name(name, None, False), (tree.Expression() as value,) if name in _NORMS:
            return rf"\left\|{_latex(value)}\right\|{_NORMS[name]}"
    return _latex(call.callee, Binding.POWER) + _bracket(_listed((*call.arguments, *call.keywords)))


def _raised(base: tree.Expression, exponent: str) -> str:
    text = _latex(base, Binding.INTEGER)
    # LaTeX refuses a second superscript on one base, and a prime is a superscript.
    if "^" in text or text.endswith("'"):
        text = f"{{{text}}}"
    return f"{text}^{{{exponent}}}"


def _symbol(name: str, index: str | None = None) -> str:
    """`K1[i]` is K with the subscript 1,i; a longer stem, as in `norm1`, keeps its digits."""
    stem = name.rstrip("0123456789")
    if len(stem) > 1 and not _GREEK_NAMES.fullmatch(stem):
        stem = name
    subscript = ",".join(filter(None, (name[len(stem) :], index and _symbol(index))))
    return _letter(stem) + (f"_{{{subscript}}}" if subscript else "")


def _letter(stem: str) -> str:
    spelt = stem
    if len(stem) == 1 and (greek := re.fullmatch(r"GREEK (\w+) LETTER (\w+)", unicodedata.name(stem, ""))):
        spelt = greek[2].replace("LAMDA", "LAMBDA")  # Unicode's spelling
        spelt = spelt.lower() if greek[1] == "SMALL" else spelt.title()
    if _GREEK_NAMES.fullmatch(spelt):
        return "\\" + spelt
    return stem if re.fullmatch("[A-Za-z]", stem) else _word(stem)


def _word(name: str) -> str:
    command = r"\mathrm" if name.isascii() else r"\text"
    return f"{command}{{{name.translate(_ESCAPES)}}}"


def _listed(items: Iterable[tree.Syntax]) -> str:
    return ", ".join(map(_latex, items))


def _bracket(text: str) -> str:
    return rf"\left({text}\right)"
