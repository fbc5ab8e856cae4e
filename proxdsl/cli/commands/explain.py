"""proxdsl explain"""

from __future__ import annotations

import inspect
import re
import textwrap
from argparse import Namespace
from collections.abc import Iterable, Iterator

import proxdsl
from proxdsl.cli.equations import JACOBIAN, Equations, as_latex, as_text
from proxdsl.runtime.generated import Generated
from proxdsl.syntax import latex, tree

_TANGENT = (
    f"dx is the derivative of x along a change dy in the measurements. {JACOBIAN}(e) is the Jacobian of e in its "
    "varying arguments and in the measurements, which the compiler derives from the function's formula."
)


def run(arguments: Namespace) -> None:
    generated = proxdsl.load(arguments.model, "numpy", arguments.scheme).generated
    equations = Equations(generated)
    lines = _document(generated, equations) if arguments.latex else _plain(generated, equations)
    print("\n".join(lines))
    if arguments.code:
        print(f"\nAs array code\n\n{inspect.getsource(generated.programs['step_tangent'])}", end="")


def _sections(equations: Equations) -> dict[str, list[tree.Define]]:
    return {
        "Steps": equations.settings,
        "Steps adapt between iterations, unless they are given": equations.adaptations,
        "Start": equations.start,
        "Iteration": equations.iteration,
        "Tangent": equations.tangent,
    }


def _plain(generated: Generated, equations: Equations) -> Iterator[str]:
    model = generated.model

    def section(title: str, lines: Iterable[str]) -> Iterator[str]:
        yield from ["", title, *(f"  {line}" for line in lines)]

    yield textwrap.fill(f"{generated.name} is solved by {model['scheme']}, {model['reason']}.", 100)
    yield from section("Problem", map(as_text, equations.problem))
    yield from section("Roles", model["roles"])
    for title, definitions in _sections(equations).items():
        yield from section(title, map(as_text, definitions)) if definitions else ()
    yield "\n" + textwrap.fill(_TANGENT, 100, initial_indent="  ", subsequent_indent="  ")


def _document(generated: Generated, equations: Equations) -> Iterator[str]:
    model, place = generated.model, equations.problem[0].place

    def prose(text: str) -> str:
        """Escaped as a string of the language is, and with Greek letters as symbols."""
        escaped = latex(tree.Text(text, place=place)).removeprefix(r'\text{"').removesuffix('"}')
        return re.sub("[Α-Ωα-ω]", lambda letter: f"${latex(tree.Name(letter[0], place=place))}$", escaped)

    def section(title: str, lines: Iterable[tree.Statement]) -> Iterator[str]:
        yield from [rf"\subsection*{{{title}}}", r"\begin{gather*}"]
        yield from [" \\\\\n".join(map(as_latex, lines)), r"\end{gather*}"]

    yield from [r"\documentclass{article}", r"\usepackage[T1]{fontenc}", r"\usepackage{amsmath}"]
    yield from [r"\usepackage[margin=2cm]{geometry}", r"\allowdisplaybreaks", r"\begin{document}"]
    yield prose(f"{generated.name} is solved by {model['scheme']}, {model['reason']}.")
    yield from section("Problem", equations.problem)
    yield from [r"\subsection*{Roles}", r"\begin{itemize}"]
    yield from [*(rf"\item {prose(role)}" for role in model["roles"]), r"\end{itemize}"]
    for title, definitions in _sections(equations).items():
        yield from section(title, definitions) if definitions else ()
    yield from [prose(_TANGENT), r"\end{document}"]
