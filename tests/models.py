"""Compiles models from text, makes up data for them, and writes random well-typed ones."""

import math
import re
from functools import cache
from importlib.resources import files

import numpy as np

from proxdsl.compiler import compile_model
from proxdsl.runtime.sources import mapping_reader
from proxdsl.syntax import parse

SIZES = {"H": 5, "W": 7, "C": 3, "Z": 4, "N": 11, "P": 6, "h": 2, "w": 3, "d": 2}
LIBRARY = files("proxdsl.prelude").joinpath("functions.prox").read_text("utf-8")
FUNCTIONS = {function.name: function for function in parse(LIBRARY, "functions.prox")}
ARGUMENTS = {"delta": "0.4", "counts": "0.7", "lo": "-0.3", "hi": "0.6", "radius": "1.5"}


@cache
def solver_class(text, backend="numpy", scheme=None):
    module = {"__name__": "model"}
    exec(compile_model("model.prox", mapping_reader({"model.prox": text}), backend, scheme).text, module)
    return module["Solver"]


def term(name, argument):
    return f"{name}({', '.join([argument, *(ARGUMENTS[p] for p in FUNCTIONS[name].parameters[1:])])})"


def function_source(name):
    return re.search(rf"^function {name}\(.*?^}}", LIBRARY, re.S | re.M)[0]


def random_array(rng, shape, kind="real"):
    values = rng.standard_normal(shape)
    if kind == "complex":
        return values + 1j * rng.standard_normal(shape)
    return {"bool": values > -0.5, "int": np.round(values)}.get(kind, values)


def data_for(solver, rng, **sizes):
    """Random data of the shapes that the model implies, with its sizes; and values for its params."""
    generated, model = solver.generated, solver.generated.model
    params = {name: choice["values"][-1] for name, choice in model["choices"].items()}
    sizes = {name: (SIZES | sizes).get(name, 4) for name in model["sizes"] if name not in params}
    by_slot = {model["sizes"][name]: size for name, size in (sizes | params).items()}
    shapes, data = (
        generated.programs["shapes"](*map(by_slot.get, generated.parameters("shapes"))),
        dict(sizes),
    )
    for name, entry in model["data"].items():
        shape = tuple(min(max(size, 0), 200) for size in shapes[f"data {name}"])
        if entry["kind"] == "operator":
            shape = (math.prod(shape), math.prod(sizes.get(size, 1) for _, size in entry["source"]))
        data[name] = random_array(rng, shape, entry["kind"]) if shape or entry["kind"] == "complex" else 0.8
    if model["observe"]["sigma"]:
        data[model["observe"]["sigma"]] = 0.3
    return data, params | {name: p["default"] or max(0.3, p["low"]) for name, p in model["params"].items()}


class Typed:
    """A random model that must compile. `text` is all of it."""

    def __init__(self, rng):
        self.rng, self.lines = rng, []
        self.axes = rng.choice([["N"], ["H", "W"], ["H", "W"], ["H", "W", "C"], ["Z", "H", "W"]])
        self.along = [axis for axis in self.axes if axis != "C"]
        self.over, self.shape = f"over=({', '.join(self.along)})", f"[{', '.join(self.axes)}]"
        self.is_complex = rng.random() < 0.2
        kind = " complex" * self.is_complex
        self.lines += [f"unknown x{self.shape}{kind}", "param lam"]
        signal = "x"
        if rng.random() < 0.2:
            self.lines.append(f"unknown u{rng.choice([self.shape, ''])}{kind}")
            signal = "(x + u)"
        condition = f" where {self.data(' bool')}" if rng.random() < 0.3 else ""
        effect = " @ ".join([*(self.keeping_shape() for _ in range(rng.randrange(3))), signal])
        self.lines.append(f"observe y{self.shape} = {effect} + noise(sigma){condition}")
        fit = rng.choice(["misfit(y)", "misfit(y)", f"huber({effect} - y, 0.5)", f"norm1(y - {effect})"])
        self.lines.append(
            f"minimize {' + '.join([fit, *(self.penalty() for _ in range(rng.randint(1, 2)))])}"
        )
        rng.shuffle(self.lines)
        self.text = "\n".join(self.lines)

    def data(self, kind="", axes=None):
        name = f"a{len(self.lines)}"
        self.lines.append(f"data {name}[{', '.join(axes or self.rng.choice([self.axes, self.along]))}]{kind}")
        return name

    def convolution(self, *boundaries):
        kernel = self.data(axes=["d", "h", "w"][-len(self.along) :])
        return f'conv({kernel}, boundary="{self.rng.choice(boundaries)}", {self.over})'

    def keeping_shape(self):
        return self.rng.choice(
            [
                lambda: f"diag({self.data(' complex' * self.is_complex)})",
                lambda: f"mask({self.data(' bool')})",
                lambda: self.convolution("periodic", "reflect", "zero") + self.rng.choice(["", ".T"]),
                lambda: f"(identity() - 0.5 * {self.convolution('periodic', 'zero')})",
                lambda: f"dct({self.over}){self.rng.choice(['', '.T'])}",
                lambda: f"fft({self.over})" if self.is_complex else "(2 * identity())",
            ]
        )()

    def changing_shape(self):
        choice, over = self.rng.choice, self.over
        wavelet = f'wavelet("{choice(["haar", "db2"])}", levels={choice([1, 2])}, undecimated={choice(["true", "false"])}, {over})'
        return choice(
            [
                lambda: "identity()",
                lambda: f'grad(boundary="{choice(["reflect", "periodic"])}", {over})',
                lambda: f"symgrad() @ grad({over})",
                lambda: f"diff(order={choice([1, 2])}, over={choice(self.axes)})",
                lambda: f"decimate(2, {over})",
                lambda: f"crop(3, {over})",
                lambda: f"flatten() @ {self.convolution('valid')}",
                lambda: choice(["", "detail() @ ", "detail(1) @ "]) + wavelet,
            ]
        )()

    def penalty(self):
        choice = self.rng.choice
        real_only = ("kl", "nonneg", "box", "simplex") if self.is_complex else ()
        name = choice([name for name in FUNCTIONS if name not in (*real_only, "tv")])
        chain = [self.keeping_shape() for _ in range(self.rng.randrange(2))]
        if name == "nuclear" and len(self.axes) != 2:
            name = "norm21"
        if name != "nuclear":
            chain.insert(0, self.changing_shape())
        if name == "norm21" and not chain[0].startswith("flatten"):
            groupings = [
                f"blocks(2, {self.over})",
                f"blocks(2, overlap=true, {self.over})",
                f"group(over={self.axes[-1]})",
            ]
            chain.insert(0, choice(["identity()", *groupings]))
        operand = choice(["x", "x", f"(x - {self.data()})"])
        return f"{choice(['lam', '0.2', 'lam / 2'])} * {term(name, ' @ '.join([*chain, operand]))}"
