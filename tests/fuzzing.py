"""Random models: examples with mutations, sentences of the grammar, careless combinations, and well-typed ones.

`python -m tests.fuzzing SECONDS [FIRST_SEED]` prints each new kind of failure with its model.
"""

import random
import re
import signal
import sys
import time
import traceback
import warnings
from collections import Counter
from functools import cache
from importlib.resources import files

import numpy as np

from proxdsl import ModelError, ProxError
from proxdsl.compiler import compile_model
from proxdsl.model.library import prelude
from proxdsl.runtime.sources import examples, mapping_reader
from proxdsl.syntax.parser import grammar
from tests.models import FUNCTIONS, Typed, data_for, function_source, solver_class, term

SECONDS_A_CASE = 15
TOKEN = re.compile(r'"[^"\n]*"|[\w.]*\d|\w+|->|[<>=!]=|\S|\n')
HUGE = "1000000"
NUMBERS = ["0", "1", "2", "3", "0.5", "1e-30", "1e300", "64", HUGE]
WORDS = ['"periodic"', '"valid"', '"reflect"', '"zero"', '"haar"', '"db2"', '"model.prox"']
KEYWORDS = ["over", "boundary", "levels", "overlap", "labels", "order", "spacing", "variance", "like", "T"]
OWN_NAMES = ["x", "y", "H", "W", "lam", "m", "v", "t", "value", "lipschitz", "misfit", "noise", "start", "i"]
BASE = "unknown x[H, W]\ndata m[H, W]\nparam lam\nobserve y[H, W] = x + noise(sigma)\n"


@cache
def corpus():
    texts = [path.read_text("utf-8") for path in examples().values()]
    library = files("proxdsl.prelude").joinpath("schemes.prox").read_text("utf-8")
    helpers = "\n".join(re.findall(r"^function .*?^}", library, re.S | re.M))
    for scheme, name in re.findall(r"^(scheme (\w+).*?^})", library, re.S | re.M):
        texts.append(f"{BASE}minimize misfit(y) + lam * norm1(x)\nscheme {name}\n{scheme}\n{helpers}")
    texts += [f"{BASE}minimize misfit(y) + lam * {term(f, 'x')}\n{function_source(f)}" for f in FUNCTIONS]
    return [re.sub("#.*", "", text) for text in texts]


def any_name(rng):
    return rng.choice(rng.choice([OWN_NAMES, OWN_NAMES, KEYWORDS, sorted(prelude().builtins)]))


def mutated(rng):
    """Mostly keeps the syntax right, so that the later stages are reached."""
    tokens = TOKEN.findall(rng.choice(corpus()) if rng.random() < 0.7 else Typed(rng).text)
    for _ in range(rng.choice([1, 1, 1, 2, 3])):
        at, other = rng.randrange(len(tokens)), TOKEN.findall(rng.choice(corpus()))
        token, action = tokens[at], rng.random()
        if action < 0.1:
            tokens[at : at + rng.randint(0, 4)] = other[rng.randrange(len(other)) :][: rng.randint(0, 6)]
        elif action < 0.2:
            lines = " ".join(tokens).split("\n")
            lines[rng.randrange(len(lines))] = rng.choice(["", *" ".join(other).split("\n")])
            tokens = TOKEN.findall("\n".join(lines))
        elif token.isidentifier() or token[0].isdigit():
            names = [t for t in tokens if t.isidentifier()]
            options = [
                rng.choice(names),
                any_name(rng),
                rng.choice(NUMBERS),
                f"({sentence(rng, 'expression', 3)})",
            ]
            tokens[at] = rng.choice(
                [*options, *options[:2], f"({token} {rng.choice('+-*/@^')} {options[0]})"]
            )
        elif token[0] == '"':
            tokens[at] = rng.choice(WORDS)
        elif token in "+-*/@^<>":
            tokens[at] = rng.choice("+-*/@^<>")
    return " ".join(tokens).replace(" '", "'")


@cache
def rules():
    expansions = {}
    for rule in grammar().rules:
        expansions.setdefault(str(rule.origin.name), []).append([str(s.name) for s in rule.expansion])
    return expansions


def sentence(rng, symbol, depth):
    """Text that the grammar derives from `symbol`."""
    if symbol in rules():
        options = rules()[symbol]
        shortest = [o for o in options if len(o) == min(map(len, options))]
        if depth <= 0 and symbol == "primary":
            shortest = [["name"], ["name"], ["NUMBER"]]
        chosen = rng.choice(
            shortest if depth <= 0 or rng.random() < (0.2 if symbol == "primary" else 0.7) else options
        )
        return " ".join(sentence(rng, part, depth - (len(chosen) > 1)) for part in chosen).replace(" '", "'")
    choices = {
        "NUMBER": NUMBERS,
        "STRING": WORDS,
        "SIGN": "+-",
        "POWER": "^",
        "COMPARE": ["<", "=="],
        "_END": "\n",
    }
    if symbol == "NAME":
        return any_name(rng)
    return rng.choice(choices[symbol]) if symbol in choices else grammar().get_terminal(symbol).pattern.value


def derived(rng):
    """Sentences of the grammar, in a model that is otherwise sound."""
    expression = sentence(rng, "expression", 4)
    call = f"{rng.choice(sorted(prelude().builtins))}({', '.join(sentence(rng, 'argument', 1) for _ in range(rng.randrange(3)))})"
    return BASE + rng.choice(
        [
            f"minimize misfit(y) + {expression}",
            f"minimize misfit(y) + norm1({expression})",
            f"minimize misfit(y) + norm1({call} @ x)",
            f"minimize misfit(y) + norm1(x - {call})",
            f"minimize misfit(y)\nsignal s = {rng.choice([expression, call])}",
            f"minimize misfit(y)\n{sentence(rng, 'statement', 4)}",
        ]
    )


OPERATOR_CALLS = [
    "identity()",
    "diag(m)",
    "diag(z)",
    "diag(r)",
    "mask(m)",
    "mask(r>0)",
    "matrix(A)",
    "B",
    "flatten()",
    "crop(2)",
    "decimate(2)",
    "grad()",
    "symgrad()",
    'grad("periodic")',
    "grad(over=W)",
    "diff(over=H)",
    "fft()",
    "dct()",
    "detail()",
    "detail(1)",
    "blocks(2)",
    "blocks(2,overlap=true)",
    'conv(k,"valid")',
    'conv(k,"periodic")',
    'conv(gaussian(1),"zero")',
    'wavelet("haar",1)',
    'wavelet("haar",1,true)',
    "group(over=W)",
    "group(labels=g)",
    "group(labels=m>0)",
]
FORMULA_CALLS = [
    "sum",
    "mean",
    "real",
    "imag",
    "conj",
    "abs",
    "max",
    "group_sum",
    "norm",
    "zeros",
    "singular_values",
    "simplex_level",
    "norm21",
    "tv",
]
MIXED = BASE + "data z[H, W] complex, r[H], g[W] int, k[h, w], A[P, H], B: [H, W] -> [P]\n"


def combined(rng):
    """Sound parts, put together with no regard to their shapes."""

    def operator():
        first, second = (rng.choice(OPERATOR_CALLS) for _ in range(2))
        return rng.choice(
            [first] * 5 + [f"{first}.T", f"({first} + {second})", f"{first}.T @ {first}", f"(lam * {first})"]
        )

    def array(depth, leaves):
        if depth == 0 or rng.random() < 0.15:
            return rng.choice(leaves)
        inner, data = array(depth - 1, leaves), array(depth - 1, ["y", "m", "z", "r", "lam", "2"])
        others = [f"({inner} - {data})", f"({data} * {inner})", f"({inner} + {array(depth - 1, leaves)})"]
        return rng.choice(
            [f"({operator()} @ {inner})"] * 4 + others + [f"{rng.choice(FORMULA_CALLS)}({inner})"]
        )

    like = rng.choice(["", "[W]", "[H, W] complex", f" like {operator()} @ [H, W]"])
    value = array(rng.randint(1, 3), ["x", "x", "u"])
    lines = rng.choice(
        [
            f"minimize misfit(y) + {term(rng.choice(list(FUNCTIONS)), value)}",
            f"minimize misfit(y) + {term(rng.choice(list(FUNCTIONS)), value)}\nscheme {rng.choice(list(prelude().schemes))}",
            f"minimize misfit(y)\nsignal s = {value}",
        ]
    )
    head = MIXED.replace(
        "= x + noise(sigma)", rng.choice(["= x + noise(sigma)", "= x + noise(sigma) where m > 0"])
    )
    if rng.random() < 0.15:
        head, lines = MIXED.replace("[H, W] = x", f" = {value}"), "minimize misfit(y) + norm1(x)"
    return head + f"unknown u{like}\n" * bool(re.search(r"\bu\b", value)) + lines


def case(seed):
    rng = random.Random(seed)
    return rng.choice([mutated] * 4 + [derived] * 3 + [combined] * 4 + [lambda rng: Typed(rng).text])(rng)


def try_model(text):
    """How far the model gets. A fault must be a ProxError, and one in the text must have a place."""
    try:
        compile(compile_model("model.prox", mapping_reader({"model.prox": text})).text, "model", "exec")
    except ModelError as error:
        assert error.place is not None, error
        assert error.place.file == "model.prox", error
        return "refused"
    if HUGE in text:  # as a size it is valid, and takes minutes
        return "compiled"
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            solver = solver_class(text)
            data, params = data_for(solver, np.random.default_rng(0))
            solver(**data).jvp(data[solver.generated.y_name], **params, iterations=12)
            solver(**data).solve(**params, iterations=12)
    except ProxError:
        return "compiled"
    return "ran"


def too_slow(*_):
    raise TimeoutError


def main(seconds, seed=0):
    signal.signal(signal.SIGPROF, too_slow)
    outcomes, seen, end = Counter(), set(), time.monotonic() + seconds
    while time.monotonic() < end:
        text = case(seed)
        signal.setitimer(signal.ITIMER_PROF, SECONDS_A_CASE)
        try:
            outcomes[try_model(text)] += 1
        except Exception as error:
            outcomes["failed"] += 1
            frames = [
                f"{f.filename.rpartition('/')[2]}:{f.lineno}:{f.name}"
                for f in traceback.extract_tb(error.__traceback__)
            ]
            if (kind := (type(error), frames[-1])) not in seen:
                seen.add(kind)
                print(f"--- seed {seed}: {error!r:.200} at {' '.join(frames[-4:])}\n{text}", flush=True)
        seed += 1
    print(
        f"=== {outcomes.total()} cases in {seconds} s ({time.process_time():.0f} s of CPU): {dict(outcomes)}"
    )
    return bool(seen)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
