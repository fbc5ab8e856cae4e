"""The parser, its errors, and the two printers."""

import ast
import random
import re
from importlib import resources

import pytest
from matplotlib.mathtext import MathTextParser

from proxdsl.errors import ModelError, Place
from proxdsl.syntax import latex, limits, parse, show, tree

EXAMPLES = {
    file.name: file.read_text(encoding="utf-8")
    for file in sorted(resources.files("proxdsl.examples").iterdir(), key=str)
    if file.name.endswith(".prox")
}
SCHEME = """
scheme own(f: smooth, q: quadratic, h[i]: simple @ K[i],)
{
  setting tau = 1 / f.lipschitz, sigma[i] = 0.5
  require 0 < tau
  state x = start,
        p[i] = zeros(K[i] @ start)
  p[i]' = h[i].conj.prox(p[i], sigma[i])
  x' = x - sum[i](K[i].T @ p[i]')
  adapt tau = tau / 2, sigma[i] = max[i](sigma[i])
  residual x' - x, (p[i]' - p[i]) / tau
  return x when stable x, p[i]
}
"""
HERE = {"place": Place("test.prox", 1, 1, "")}


def statements(text):
    return parse(text, "test.prox")


def expression(text):
    (definition,) = statements(f"e = {text}")
    return definition.value


def refusal(text):
    with pytest.raises(ModelError) as caught:
        statements(text)
    return caught.value


def in_scheme(lines):
    return f"scheme s(f: smooth) {{\n{lines}\n}}"


def shown(definitions):
    return [f"{show(each.target)} = {show(each.value)}" for each in definitions]


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_has_one_objective_and_one_measurement(name):
    kinds = [type(statement) for statement in statements(EXAMPLES[name])]
    assert kinds.count(tree.Minimize) == kinds.count(tree.Observe) == 1


def test_declarations():
    shape = expression("[H, W]")
    assert statements("""
        unknown x[H, W] complex, b0, a like Psi @ [H, W]
        data m[H, W] bool, gain, A: [H, W] -> [H, W] complex
        param lam, mu = 2, r in [0.5, 8] = 1
        choice B in {1, 2,} = 2
        signal s = x
        observe y[H, W] complex = x + noise(sigma) where m
        minimise F
        scheme cp(sigma=(0.1, 0.2))
        import 'own.prox'
    """) == (
        tree.Unknown("x", shape, None, "complex", **HERE),
        tree.Unknown("b0", None, None, "real", **HERE),
        tree.Unknown("a", None, expression("Psi @ [H, W]"), "real", **HERE),
        tree.Data("m", shape, "bool", **HERE),
        tree.Data("gain", None, "real", **HERE),
        tree.Outside("A", shape, shape, "complex", **HERE),
        tree.Param("lam", None, None, **HERE),
        tree.Param("mu", None, expression("2"), **HERE),
        tree.Param("r", (expression("0.5"), expression("8")), expression("1"), **HERE),
        tree.Choice("B", (1, 2), 2, **HERE),
        tree.Signal("s", None, expression("x"), **HERE),
        tree.Observe("y", shape, "complex", expression("x + noise(sigma)"), expression("m"), **HERE),
        tree.Minimize(expression("F"), **HERE),
        tree.UseScheme("cp", (tree.Keyword("sigma", expression("(0.1, 0.2)"), **HERE),), **HERE),
        tree.Import("own.prox", **HERE),
    )


def test_axes_are_named_sized_or_both():
    axes = expression("[H, Y = 2*H, 3]").axes
    assert [(axis.name, axis.size) for axis in axes] == [
        ("H", None),
        ("Y", expression("2*H")),
        (None, expression("3")),
    ]


def test_scheme_definition():
    (scheme,) = statements(SCHEME)
    assert [(role.name, role.index, role.kind, role.operator) for role in scheme.roles] == [
        ("f", None, "smooth", None),
        ("q", None, "quadratic", None),
        ("h", "i", "simple", "K"),
    ]
    assert shown(scheme.settings) == ["tau = 1 / f.lipschitz", "sigma[i] = 0.5"]
    assert shown(scheme.states) == ["x = start", "p[i] = zeros(K[i] @ start)"]
    assert shown(scheme.definitions) == [
        "p[i]' = h[i].conj.prox(p[i], sigma[i])",
        "x' = x - sum[i](K[i].T @ p[i]')",
    ]
    assert shown(scheme.adaptations) == ["tau = tau / 2", "sigma[i] = max[i](sigma[i])"]
    assert list(map(show, scheme.residuals)) == ["x' - x", "(p[i]' - p[i]) / tau"]
    assert [show(each.condition) for each in scheme.requires] == ["0 < tau"]
    assert list(map(show, (scheme.result, *scheme.stable))) == ["x", "x", "p[i]"]
    assert scheme.adaptations[1].value.callee == tree.Name("max", "i", **HERE)
    assert statements(in_scheme("return x"))[0].stable == ()


def test_function_definition():
    (function,) = statements("function f(v, a) {\n require a > 0\n value = a\n prox(t) = v / t }")
    assert function.parameters == ("v", "a")
    assert shown(function.definitions) == ["value = a"]
    assert function.prox == tree.Prox("t", expression("v / t"), **HERE)
    assert function.requires == (tree.Require(expression("a > 0"), **HERE),)


def test_places_point_at_names_and_signs():
    _, gain, product = statements("# note\ndata a[h], gain\nF = a *\n  b")
    assert gain.place == Place("test.prox", 2, 12, "data a[h], gain")
    assert (product.value.place.line, product.value.place.column) == (3, 7)
    assert product.value.right.place == Place("test.prox", 4, 3, "  b")


@pytest.mark.parametrize(
    ("text", "value"),
    [("12", 12), ("1e-3", 0.001), (".5", 0.5), ("2.", 2.0), ("1E+2", 100.0), ("+3", 3), ("1_000", 1000)],
)
def test_numbers(text, value):
    assert repr(expression(text).value) == repr(value)


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("a = b +\n\n# note\n c", "a = b + c"),
        ("a = b # note\n\n # note\n - c", "a = b - c"),
        ("a =\n b and\n c or\n not\n d", "a = b and c or not d"),
        ("a = f(b\n,\n c,\n)", "a = f(b, c)"),
        ("param a,\n b", "param a, b"),
        ("param a,\nminimize F", "param a\nminimize F"),
        ("data a,\n signal complex,", "data a, signal complex"),
        ("choice B in {1,\n 2\n}", "choice B in {1, 2}"),
        ("function f(v)\n\n{\n\n value = v\n\n}", "function f(v) { value = v }"),
        ("a = 0 < b <= c < 2", "a = 0 < b and b <= c and c < 2"),
        ("a = b ** c", "a = b ^ c"),
        ("a = f(x', 'u', y', True)", "a = f(x', \"u\", y', true)"),
        ("a = λ' + θ'", "a = (λ') + (θ')"),
        ("param µ, ϕ, ﬁt", "param μ, φ, fit"),
        ("scheme fista()", "scheme fista"),
        ("# only a note", ""),
    ],
)
def test_spellings_that_mean_the_same(text, same):
    assert statements(text) == statements(same)


def test_strings_are_taken_literally():
    assert expression(r'''"C:\new # it's"''').value == r"C:\new # it's"


WORDS = """unknown data param choice signal observe minimize minimise scheme function import setting state
adapt residual return require prox like in where when stable real complex bool int value smooth lambda"""


@pytest.mark.parametrize("word", WORDS.split())
def test_keywords_serve_as_names(word):
    model = """
        data W[W] complex, W
        unknown W like W
        param W in [W, W] = W
        W = W.W(W, W=W)
        observe W = W where W
        function W(W) {
          W = W
          prox(W) = W
        }
        scheme W(W[W]: simple @ W[W]) {
          state W = W
          W[W]' = W
          W' = W
          residual W
          return W when stable W
        }
    """
    assert repr(statements(model.replace("W", word))) == repr(statements(model)).replace("'W'", repr(word))


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace(" ", "\t"),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: text.replace("\n\n", "\n\f\n"),
        lambda text: text.rstrip(),
        lambda text: text + "\x1a",
    ],
)
def test_an_editors_habits_change_nothing(spoil):
    clean, spoilt = (
        statements(text) for text in (EXAMPLES["own_scheme.prox"], spoil(EXAMPLES["own_scheme.prox"]))
    )
    assert spoilt == clean
    assert [each.place for each in spoilt] == [each.place for each in clean]


@pytest.mark.parametrize(
    ("text", "line", "column", "words"),
    [
        ("a = f(x\nb = 3", 1, 6, "'(' is never closed"),
        ("a = f(x\nb = g(y))", 1, 6, "still open on line 2"),
        ("a = (x]", 1, 5, "before the ']'"),
        ("a = x)", 1, 6, "closes nothing"),
        ("function f(v) {\nvalue = (1\n}", 2, 9, "'(' is never closed"),
        ("function f(v) {\nvalue = 1\nunknown x", 1, 15, "'{' is never closed"),
        ("unkown x[H]", 1, 1, "Did you mean 'unknown'?"),
        ("variable x", 1, 1, "Did you mean 'unknown'?"),
        ("maximize F", 1, 1, "negate"),
        ("minimize F subject to x > 0", 1, 12, "nonneg(x)"),
        ("a = 2x", 1, 6, "'*' to multiply"),
        ("F 1/2", 1, 3, "no '=' follows"),
        ("f(x) = x", 1, 1, "function f(v)"),
        ("observe y[H] x", 1, 14, "Expected 'complex' or '='"),
        ("a = b +\nc = d", 1, 7, "Nothing follows this '+'"),
        ("a = b +\nminimize a", 1, 7, "Nothing follows this '+'"),
        ("a = b\n * c", 2, 2, "end of that line"),
        ("a = b where m", 1, 7, "Only an 'observe' line"),
        ("param lam mu", 1, 11, "comma"),
        ("param and", 1, 7, "reserved"),
        ("true = 1", 1, 1, "reserved"),
        ("data a complx", 1, 8, "Did you mean 'complex'?"),
        ("data complex a", 1, 6, "after the name"),
        ("unknown x int", 1, 11, "real or complex"),
        ("choice B in {1.5}", 1, 14, "whole numbers"),
        ("import own", 1, 8, "in quotes"),
        ("a = x[0]", 1, 7, "family index"),
        ("a = (A + B)' @ x", 1, 12, "A.T"),
        ("a' = b", 1, 1, "next iterate"),
        ("a[H] = b", 1, 1, "only a scheme"),
        ("a = f(over=H, W)", 1, 15, "over=(a, b)"),
        ("a = f(k=1, k=2)", 1, 12, "twice"),
        ('a = "b', 1, 5, "string is never closed"),
        ("a = 'b", 1, 5, "string is never closed"),
        ("a = b; c = d", 1, 6, "one statement a line"),
        ("// note", 1, 1, "'#'"),
        ("a = b − c", 1, 7, "minus sign"),
        ("a = f(“b”)", 1, 7, 'Write " instead'),
        ("a = x′", 1, 6, "Write ' instead"),
        ("a = b·c", 1, 6, "Write * instead"),
        ("a = Aᵀ", 1, 6, "Write .T instead"),
        ("a = b\u200b", 1, 6, "zero width space"),
        ("a = 1\n# \x1b[0m", 2, 3, "U+001B"),
        ("a = \ud800", 1, 5, "U+D800"),
        ("a = 1e999", 1, 5, "too large"),
        ("a = 1e-999", 1, 5, "too small"),
        ("a = " + "9" * 30, 1, 5, "1e+30"),
        ("state x = 1", 1, 1, "braces of a scheme"),
        ("function f(v, v) { value = v }", 1, 15, "twice"),
        ("function f(v) {\nreturn v\n}", 2, 1, "value = "),
        ("function f(v) {\nprox(t) = v\nprox(t) = v\n}", 3, 1, "two 'prox' lines"),
        ("scheme s(f: smoth) { return x }", 1, 13, "Did you mean 'smooth'?"),
        ("scheme s(h[i]: simple @ K) { return x }", 1, 25, "h[i]: simple @ K[i]"),
        (in_scheme("x' = x"), 1, 8, "no 'return'"),
        (in_scheme("return x\nreturn x"), 3, 1, "two 'return' lines"),
        (in_scheme("stat x = 1"), 2, 1, "Did you mean 'state'?"),
        (in_scheme("state x' = 1"), 2, 7, "Delete the '"),
        (in_scheme("z'[i] = 1"), 2, 3, "z[i]'"),
        (in_scheme("require a = b"), 2, 11, "'=='"),
        (in_scheme("data a"), 2, 1, "inside a scheme"),
    ],
)
def test_errors_give_the_place_the_cause_and_a_fix(text, line, column, words):
    error = refusal(text)
    assert (error.place.line, error.place.column) == (line, column)
    assert error.fix
    assert words in f"{error.cause} {error.fix}"
    assert "\x1b" not in str(error)


def test_a_long_sum_stays_flat():
    total = expression(" + ".join(f"lam * norm1(detail({level}) @ c)" for level in range(500)))
    assert len(total.terms) == 500
    assert expression(show(total)) == total


@pytest.mark.parametrize(
    "nest",
    [
        lambda n: "f(" * n + "x" + ")" * n,
        lambda n: "x" + " @ x" * n,
        lambda n: "x" + "^x" * n,
        lambda n: "-" * n + "x",
        lambda n: "x" + ".T" * n,
        lambda n: "[" * n + "2" + "]" * n,
    ],
)
def test_depth_is_limited_to_what_recursion_can_walk(nest):
    deepest = expression(nest(limits.MAX_DEPTH - 1))
    assert expression(show(deepest)) == deepest
    assert latex(deepest)
    for depth in (limits.MAX_DEPTH, 3000):
        assert "nested" in refusal("e = " + nest(depth)).cause


def test_size_is_limited():
    assert "characters" in refusal("#" * (limits.MAX_CHARACTERS + 1)).cause
    assert "too long" in refusal("a = 1" + "+1" * limits.MAX_TOKENS).cause
    assert "This name" in refusal("param " + "a" * (limits.MAX_NAME_LENGTH + 1)).cause
    assert "in full" in refusal("a = " + "0 < (" * 40 + "x" + ") < 1" * 40).cause


def random_text(rng, depth, atoms, forms):
    if depth == 0:
        return rng.choice(atoms)
    return rng.choice(forms).format(*(random_text(rng, rng.randrange(depth), atoms, forms) for _ in range(2)))


ARITHMETIC = ["({})", "-{}", "{} + {}", "{} * {}", "{} / {}", "{} @ {}", "{} ** {}"]
LOGIC = ["(not {})", "({} < {})", "{} and {}", "{} or {}"]
FORMS = [*ARITHMETIC, *LOGIC, "{} - {}", "({}).T", "f({}, k={})", "[Y = {}, {}]", "({},)"]


def as_python(node):
    """The tree in Python's syntax, with every bracket written out."""
    match node:
        case tree.Total((first, *rest)):
            text = as_python(first)
            for term in rest:
                text = f"({text} + {as_python(term)})"
            return text
        case tree.Binary(sign, left, right):
            return f"({as_python(left)} {sign.replace('^', '**')} {as_python(right)})"
        case tree.Unary(sign, operand):
            return f"({sign} {as_python(operand)})"
    return show(node)


def test_precedence_is_pythons():
    rng = random.Random(0)
    for _ in range(200):
        a, b, c, d = (random_text(rng, 4, ["a", "b.T", "2", "f(c)"], ARITHMETIC) for _ in range(4))
        text = rng.choice([f"not {a} < {b} or {c} and {d}", f"{a} and not {b} or {c} >= {d}"])
        assert ast.dump(ast.parse(as_python(expression(text)))) == ast.dump(ast.parse(text))
    assert expression("a - b * c + d") == expression("a + -(b * c) + d")


def test_shown_text_parses_back_and_needs_each_bracket():
    rng = random.Random(1)
    atoms = ["a", "z[i]'", "λ'", "2", "1e-07", "true", '"it\'s"', "'\"'"]
    for _ in range(150):
        original = expression(random_text(rng, 5, atoms, FORMS))
        text = show(original)
        assert expression(text) == original
        openers = []
        for at, character in enumerate(text):
            if character == "(":
                openers.append(at)
            elif character == ")":
                start = openers.pop()
                try:
                    without = expression(f"{text[:start]} {text[start + 1 : at]}{text[at + 1 :]}")
                except ModelError:
                    continue
                assert without != original, text


@pytest.mark.parametrize(
    ("text", "typeset"),
    [
        ("K[i].T @ p[i]'", r"K_{i}^{\top} \, p_{i}'"),
        ("(λ + Phi) / sigma2[i]", r"\frac{\lambda + \Phi}{\sigma_{2,i}}"),
        ("h.conj.prox(v, tau)", r"\operatorname{prox}_{\tau \, h^{*}}\left(v\right)"),
        ("f.grad(x) - f.lipschitz", r"\nabla f\left(x\right) - L_{f}"),
        ("x'^2", r"{x'}^{2}"),
        ("(1/2)^n", r"\left(\frac{1}{2}\right)^{n}"),
        ("2 * 3 * -a", r"2 \cdot 3 \, \left(-a\right)"),
        ("sum[i](a[i]) * b", r"\left(\sum_{i} a_{i}\right) \, b"),
        ("norm1(x) <= 2.5e-9", r"\left\|x\right\|_{1} \leq 2.5 \cdot 10^{-9}"),
        ("input + my_name", r"\mathrm{input} + \mathrm{my\_name}"),
        (r'"\end{a}%$"', r'\text{"\textbackslash{}end\{a\}\%\$"}'),
    ],
)
def test_latex(text, typeset):
    assert latex(expression(text)) == typeset


def test_latex_can_be_typeset():
    rng = random.Random(2)
    atoms = ["a", "z[i]'", "Ω1", "my_name", "1e-07", "f.grad(x)", "g.conj.prox(x, t)", "q.hessian"]
    forms = [*FORMS, "sum[i]({})", "sum_squares({})", "inverse({})", "sqrt({})"]
    for _ in range(30):
        assert MathTextParser("path").parse(f"${latex(expression(random_text(rng, 3, atoms, forms)))}$").width


def mutated(rng, text):
    pieces = re.findall(r"\w+|\s+|.", text)
    spare = [*"()[]{},.:='\"+-*/@^<#\n\\0λ²\0", "->", "not", "and", "true", "1e999", *WORDS.split()]
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(pieces))
        pieces[at : at + rng.randrange(3)] = rng.choice(
            [[], [rng.choice(pieces)], [rng.choice(spare)], ["\n"]]
        )
    return "".join(pieces)


def test_mutated_models_parse_or_raise_a_plain_error():
    rng = random.Random(3)
    models = [*EXAMPLES.values(), SCHEME, SCHEME, SCHEME]
    refused = 0
    for _ in range(500):
        try:
            statements(mutated(rng, rng.choice(models)))
        except ModelError as error:
            refused += 1
            assert error.fix and 1 <= error.place.column <= len(error.place.text) + 1
            assert not re.search("NAME|NUMBER|_END|[LR](PAR|SQB)|ANON", error.cause + error.fix)
    assert 100 < refused < 500
