"""Assembles a generated module: its header, its programs, and what the runtime needs to know."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from proxdsl.codegen import cuda_printer, numba_printer
from proxdsl.codegen.arrays import FunctionText, array_function
from proxdsl.codegen.kernels import Kernel
from proxdsl.codegen.launches import KernelSet, fused_function
from proxdsl.codegen.literals import bracketed, literal, long_string
from proxdsl.ir.nodes import Call, ordered
from proxdsl.ir.pointwise import ELEMENTARY
from proxdsl.ir.program import Module, Program

_ONLY_FOR_READERS = ("equations", "latex")
_SCALARS = (
    *ELEMENTARY,
    "absolute",
    "floor",
    "has_final",
    "inf",
    "isfinite",
    "power",
    "read",
    "real",
    "simd",
    "where",
    "wrap",
)


@dataclass(frozen=True)
class Target:
    """How a backend prints kernels, and the names that it may import for them, by module."""

    print_kernel: Callable[[Kernel], str] | None
    imports: Mapping[str, tuple[str, ...]]
    tiles: bool = False  # its runtime takes passes down an image together


TARGETS = {
    "numpy": Target(None, {}),
    "numba": Target(
        numba_printer.kernel_text,
        {"proxdsl.runtime.cpu": ("kernel",), "proxdsl.runtime.cpu.scalars": _SCALARS},
        tiles=True,
    ),
    "cupy": Target(cuda_printer.kernel_text, {"proxdsl.runtime.cuda": ("kernel",)}),
}


def _fuses(program: Program) -> bool:
    calls = [node for node in ordered(program.outputs.values()) if isinstance(node, Call)]
    return program.fused and all(call.kind == "real" and call.routine.name != ".norm" for call in calls)


def _comment(text: str) -> str:
    """Users' text stays text: nothing in it can end the comment."""
    return ("# " + "".join(c if c.isprintable() else " " for c in text)).rstrip()


def _sources(sources: Mapping[str, str]) -> list[str]:
    entries = [f"    {name!r}: {long_string(text)}," for name, text in sources.items()]
    return ["# The model, and then any files that it imports.", "SOURCES = {", *entries, "}"]


def _scheme(description: Mapping[str, Any]) -> list[str]:
    return [
        _comment(f"The scheme is {description['scheme']}, {description['reason']}."),
        "#",
        *(_comment(f"    {line}") for line in (*description["roles"], "", *description["equations"])),
        "#",
        "# A name that starts with d is a tangent, with a first axis of D directions.",
    ]


def _imports(target: Target, code: str) -> list[str]:
    kernels = "\n".join(part for part in code.split("\n\n\n") if not part.startswith("def "))
    words = set(re.findall(r"\w+", kernels))
    imports = {module: sorted(words.intersection(names)) for module, names in target.imports.items()}
    runtime = [name for name in ("calls", "views") if re.search(rf"\b{name}\.", code)]
    imports |= {"proxdsl.runtime": runtime, "proxdsl.runtime.loading": ["solver_class"]}
    return [f"from {module} import {', '.join(names)}" for module, names in sorted(imports.items()) if names]


def _shapes(module: Module) -> str:
    function = FunctionText(module, "shapes", "The shapes that the free sizes imply.")
    function.returns({key: function.literal(shape) for key, shape in module.shapes.items()})
    return function.text()


def _function(module: Module, program: Program, kernels: KernelSet | None) -> str:
    """An array program returns its results. A fused one writes them in place, and returns their names."""
    if kernels is None or not _fuses(program):
        return array_function(module, program)
    return (
        f"{fused_function(module, program, kernels)}\n    {literal(list(program.outputs), 'return ', '    ')}"
    )


def _tail(
    module: Module, programs: list[Program], options: Mapping[str, Any], format_number: int
) -> list[str]:
    model = {key: value for key, value in module.description.items() if key not in _ONLY_FOR_READERS}
    return [
        "# What the runtime needs to know. If its own format is another, it compiles SOURCES again.",
        f"FORMAT = {format_number}",
        literal(dict(options), "OPTIONS = "),
        literal(model, "MODEL = "),
        bracketed("PROGRAMS = [", [*(program.name for program in programs), "shapes"], "]"),
        "",
        "Solver = solver_class(globals())",
        "",
    ]


def module_text(
    module: Module, sources: Mapping[str, str], options: Mapping[str, Any], format_number: int
) -> str:
    backend = options["backend"]
    target = TARGETS[backend]
    kernels = KernelSet(module, target.print_kernel, target.tiles) if target.print_kernel else None
    # The iteration comes first, beside its tangent: that is what a reader looks for.
    programs = sorted((p for p in module.programs if p.outputs), key=lambda p: not p.name.startswith("step"))
    code = "\n\n\n".join([*(_function(module, program, kernels) for program in programs), _shapes(module)])
    head = [
        f'"""A solver written by `proxdsl compile` for the {backend} backend. Edit the model, not this file."""',
        "",
        *_imports(target, code),
        "",
        *_sources(sources),
        "",
        *_scheme(module.description),
    ]
    return "\n\n\n".join(["\n".join(head), code, "\n".join(_tail(module, programs, options, format_number))])
