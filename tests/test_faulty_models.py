"""A fault in a model is placed and explained; a model is only ever data; and compiling is bounded and repeatable."""

import ast
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import proxdsl
from proxdsl import ModelError
from proxdsl.compiler import compile_model
from tests.models import solver_class

LINES = {
    "unknown": "unknown x[H, W]",
    "data": "data k[h, w], A[P, N], g[H] int",
    "param": "param lam",
    "observe": "observe y[H, W] = x + noise(sigma)",
    "minimize": "minimize misfit(y) + lam * tv(x)",
}
OWN = "\nminimize misfit(y) + f(x)"
STEP = "minimize norm1(x - y)\nscheme s\nscheme s(g[i]: simple) {\n state z = start\n %s\n}"
# `§` marks where the caret belongs. A first word in LINES replaces that line. Then part of the cause and of the fix.
FAULTS = [
    ("minimize misfit(y) + §lamb * tv(x)", "'lamb' is not defined", "Did you mean 'lam'"),
    ("minimize misfit(y) + §norm_1(x)", "not defined", "'norm1'"),
    ("minimize misfit(y) + norm1(x §* x)", "cannot combine", "only linearly"),
    ("minimize misfit(y) + sum(abs(§x))", "must be a number or an array", "only linearly"),
    ("minimize misfit(y) + norm1(x)§^2", "cannot be raised", "sum_squares"),
    ("minimize misfit(y) - §tv(x)", "must not be negative", ""),
    ("minimize misfit(y) + k §* tv(x)", "must be one real number", "inside"),
    ("minimize §misfit(y) + sum(x)", "cannot combine", "Each term"),
    ("minimize §x", "must be a sum of terms", "sum_squares"),
    ("minimize §misfit(x)", "takes the measurements", "misfit(y)"),
    ("minimize misfit(y) + §huber(x)", "needs its argument 'delta'", "delta="),
    ("minimize misfit(y) + §box(x, 1, 0)", "needs lo <= hi", ""),
    ("minimize misfit(y) + norm1(k §@ x)", "cannot combine", "matrix(...)"),
    ("minimize misfit(y) + norm1(grad() §* x)", "cannot combine", "with @"),
    ("minimize misfit(y) + norm1(§grad @ x)", "grad must be called", "grad()"),
    ("minimize misfit(y) + norm1(grad(§x))", "must be", "grad() @ x"),
    ("minimize misfit(y) + norm1(§conv(k) @ x)", "needs its argument 'boundary'", '"periodic"'),
    ('minimize misfit(y) + norm1(conv(k, boundary=§"wrap") @ x)', '"periodic" or', ""),
    ("minimize misfit(y) + norm1(conv(k, boundary=§zero) @ x)", "not defined", '"zero"'),
    ("minimize misfit(y) + norm1(grad(§ovr=H) @ x)", "no argument 'ovr'", "'over'"),
    ("minimize misfit(y) + norm1(diff() §@ x)", "along one axis", "over=H"),
    ("minimize misfit(y) + norm1(detail() §@ x)", "picks wavelet bands", "wavelet(...)"),
    ('minimize misfit(y) + norm1(§wavelet("db44x", levels=2) @ x)', "no wavelet called", "'db4'"),
    ("minimize misfit(y) + norm1(matrix(A) §@ x)", "N columns", "flatten()"),
    ("minimize misfit(y) + §norm2(blocks(2, overlap=true) @ x)", "group by group", "norm21"),
    ("minimize misfit(y) + norm21(grad() @ blocks(2, overlap=true) §@ x)", "cannot follow", "Group last"),
    ("minimize misfit(y) + §nuclear(blocks(2, overlap=true) @ x)", "group by group", "norm21"),
    ("minimize misfit(y) + norm1(blocks(2, overlap=true).T §@ x)", "added or transposed", "Group last"),
    ("minimize misfit(y) + norm1((dct() + blocks(2, overlap=true)) §@ x)", "added or transposed", "Group last"),
    ("minimize misfit(y) + §nonneg(fft() @ x)", "needs real numbers", "real"),
    ("unknown x[H, W, C]\nobserve y[H, W, C] = x + noise(sigma)\nminimize §tv(x)", "could be a volume", "over=(H, W"),
    ("observe §y[H, W] = x", "one noise term", "noise(sigma)"),
    ("observe §y[H, W] = lam * x + noise(sigma)", "cannot depend on a param", "as data"),
    ("observe y[H, W] = x + noise(sigma) where y §> sigma", "cannot depend on the noise level", "data sigma"),
    ("param §seed", "call option", "Rename"),
    ("param lam, §x", "defined twice", "Rename"),
    ("param §lam in [2, 1]", "is empty", "lower bound first"),
    ("a = b + 1\nb = 2 * §a", "in terms of itself", ""),
    ("unknown x[H, W], §u like v, v like u", "in terms of itself", ""),
    ("scheme §fsta", "no scheme called", "'fista'"),
    ("scheme fista(§step=1)\nminimize misfit(y)", "no setting 'step'", "gamma"),
    ("scheme fista\nminimize misfit(y) + §tv(x)", "cannot take the term tv(x)", "chambolle_pock"),
    ('import §"missing.prox"', "missing.prox", ""),
    ('import §"model.prox"', "circle", ""),
    ("function §f(v) {\n value = sum(v^4)\n}" + OWN, "neither smooth nor simple", "lipschitz ="),
    ("function §f(v) {\n value = sum(v^4)\n lipschitz = 12 * max(v)^2\n}" + OWN, "cannot depend on v", ""),
    ("function f(v) {\n value = sum(§lam * v^2)\n lipschitz = 2\n}" + OWN, "'lam' is not defined", "an argument"),
    ("function f(v) {\n value = §f(v)\n}" + OWN, "calls itself", ""),
    (STEP % "z' = §g[i].prox(z, 1)\n return z when stable z", "not bound", "sum[i]"),
    (STEP % "z' = sum[i](g[i].§grad(z))\n return z when stable z", "has no 'grad'", "prox"),
    (STEP % "u = z\n z' = u\n return z when stable §u", "not a state", "when stable"),
    (STEP % "state u = 0\n z' = z\n §u' = z\n return z when stable z", "starts as a number", "zeros(start)"),
    ("minimize misfit(y) + §norm1(x) / 0", "must be finite", ""),
    (STEP % "z' = z\n return §z", "when to stop", "when stable"),
]  # fmt: skip


def model_with(text):
    replaced = {line.split()[0] for line in text.splitlines()}
    return "\n".join([*(line for word, line in LINES.items() if word not in replaced), text])


@pytest.mark.parametrize(("marked", "cause", "fix"), FAULTS, ids=[fault[0][-40:] for fault in FAULTS])
def test_fault(compiled, marked, cause, fix):
    text = model_with(marked)
    before = text.partition("§")[0].split("\n")
    with pytest.raises(ModelError) as caught:
        compiled(text.replace("§", ""), backend="numpy")
    heading, line, caret, *advice = str(caught.value).split("\n")
    assert cause in heading
    assert fix in "".join(advice)
    assert f"model.prox:{len(before)}:{len(before[-1]) + 1}: " in heading
    assert line[: caret.index("^")].strip() == before[-1].strip()


def doubling(first, rule, count=60):
    return "\n".join([f"a0 = {first}", *(f"a{k + 1} = {rule.replace('a', f'a{k}')}" for k in range(count))])


def calling_twice(count):
    functions = [f"function f{k + 1}(v) {{\n value = f{k}(v + 1) + f{k}(2 * v)\n}}" for k in range(count)]
    return "\n".join(["function f0(v) {\n value = sum(v)\n}", *functions, f"signal s = f{count}(x)"])


HUGE = {
    "terms": doubling("norm1(x)", "a + a") + "\nminimize a60",
    "operators": doubling("dct()", "a @ a") + "\nminimize norm1(a60 @ x)",
    "identities": doubling("identity()", "a @ a.T") + "\nminimize norm1(a60 @ x)",
    "sums of operators": doubling("dct()", "a @ (a + dct())") + "\nminimize norm1(a60 @ x)",
    "directions": f"minimize norm1({'grad() @ ' * 40}x)",
    "sizes": doubling("2", "a * a") + "\nunknown x[H, W], u[a60]",
    "size formulas": "unknown x[H, W], " + ", ".join(f"u{k}[n{k + 1} = n{k} * n{k} + 1]" for k in range(30)),
    "calls": calling_twice(40),
    "a chain of names": doubling("1", "a + 1", 3000) + "\nminimize a3000 * norm1(x)",
    "unknowns": "unknown x[H, W], " + ", ".join(f"u{k}" for k in range(40)),
    "axes": "unknown x[H, W], u[a, b, c, d, e, f, i, j, l]",
    "brackets": f"minimize norm1({'-(' * 2000}x{')' * 2000})",
}


@pytest.mark.parametrize("name", HUGE)
def test_limits(name):
    with pytest.raises(ModelError, match=r"may have|nested|expands|from 1 to|too large") as caught:
        solver_class(model_with(HUGE[name]))
    assert caught.value.place.file == "model.prox"


def test_long_models_within_the_limits():
    shared = doubling("mean(y)", "a / 2 + a / 3", 40)
    text = f"unknown x[N]\nobserve y[N] = x + noise(sigma)\n{shared}\nminimize sum_squares(x - y + a40) + "
    result = solver_class(text + " + ".join(["0.025 * norm1(x)"] * 40))(y=[3, -3], sigma=1).solve(tol=1e-6)
    np.testing.assert_allclose(result.x, [2.5, -2.5], atol=1e-4)


def test_import_depth(tmp_path):
    for k in range(30):
        (tmp_path / f"{k}.prox").write_text(f'import "{k + 1}.prox"')
    with pytest.raises(ModelError, match="16 deep"):
        proxdsl.load(tmp_path / "0.prox")


CODE = "marker(1)"
BREAKOUTS = [
    f'"""+{CODE}+"""',
    f"'+{CODE}+'",
    f"\r{CODE}",
    f"\x0c{CODE}",
    f"\u2028{CODE}",
    f"{{{CODE}}}\\",
    "coding: utf-7",
]


@pytest.mark.parametrize("breakout", BREAKOUTS)
def test_text_stays_text(breakout, backend):
    """As a file's name, a comment and a string. The module is only parsed."""
    quoted = "".join(c for c in breakout if c.isprintable() and c != '"')
    comment = breakout.replace("\r", " ").replace("\x0c", " ").replace("\u2028", " ")
    text = model_with(f'# {comment}\nnote = "{quoted}"\nminimize misfit(y) + lam * norm1(x)')
    source = compile_model(f"\n{breakout}\n{CODE}.prox", lambda name: text, backend).text
    assert "marker" not in {
        node.id for node in ast.walk(ast.parse(source.encode())) if isinstance(node, ast.Name)
    }
    assert "coding" not in "".join(source.split("\n")[:2])


@pytest.mark.parametrize(
    "expression", ['"1+1"', 'max("1+1", 0)', "x.__class__", "lam.real", '__import__("os")']
)
def test_python_is_not_evaluated(expression):
    with pytest.raises(ModelError):
        solver_class(model_with(f"minimize misfit(y) + {expression} * norm1(x)"))


DIGESTS = """
import hashlib, random, sys
from proxdsl.compiler import compile_model
from proxdsl.runtime.sources import examples
from tests.models import Typed
names = ("tgv", "photo_deblur", "sparse_group_lasso", "own_scheme")
texts = [examples()[name].read_text() for name in names] + [Typed(random.Random(k)).text for k in range(2)]
digests = [hashlib.sha256(compile_model("m", lambda _: t).text.encode()).hexdigest() for t in texts[:: int(sys.argv[1])]]
print(*sorted(digests))
"""


def test_the_same_bytes_whatever_the_hash_seed_and_what_was_compiled_before():
    def digests(seed, order):
        options = {"env": os.environ | {"PYTHONHASHSEED": seed}, "cwd": Path(__file__).parents[1]}
        return subprocess.check_output([sys.executable, "-c", DIGESTS, order], **options).split()

    assert digests("1", "1") == digests("2", "-1")


def test_a_main_result_without_a_tangent_is_refused():
    with pytest.raises(ModelError, match="singular_values has no tangent"):
        solver_class(model_with("signal s = singular_values(x)"))
