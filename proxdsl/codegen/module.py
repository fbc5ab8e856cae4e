"""Assembles a generated module: its header, its programs, and what the runtime needs to know."""

from __future__ import annotations

import pprint
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from proxdsl.codegen import cuda_printer, numba_printer
from proxdsl.codegen.arrays import FunctionText, array_function
from proxdsl.codegen.kernels import Kernel
from proxdsl.codegen.launches import KernelSet, fused_function
from proxdsl.ir.nodes import Call, ordered
from proxdsl.ir.pointwise import ELEMENTARY
from proxdsl.ir.program import Module, Program

_SCALARS = (*ELEMENTARY, "absolute", "floor", "inf", "isfinite", "power", "real", "where")


@dataclass(frozen=True)
class Target:
    """How a backend prints kernels, and the names that it may import for them, by module."""

    print_kernel: Callable[[Kernel], str] | None
    imports: Mapping[str, tuple[str, ...]]


TARGETS = {
    "numpy": Target(None, {}),
    "numba": Target(
        numba_printer.kernel_text,
        {"proxdsl.runtime.cpu": ("kernel",), "proxdsl.runtime.cpu.scalars": _SCALARS},
    ),
    "cupy": Target(cuda_printer.kernel_text, {"proxdsl.runtime.cuda": ("kernel",)}),
}


def _fuses(program: Program) -> bool:
    calls = [node for node in ordered(program.outputs.values()) if isinstance(node, Call)]
    return program.fused and all(call.kind == "real" and call.routine.name != ".norm" for call in calls)


def _comment(text: str) -> str:
    """Users' text stays text: nothing in it can end the comment."""
    return ("# " + "".join(c if c.isprintable() else " " for c in text)).rstrip()


def _header(description: Mapping[str, Any], sources: Mapping[str, str], backend: str) -> list[str]:
    name, text = next(iter(sources.items()))
    return [
        f'"""A solver written by `proxdsl compile` for the {backend} backend. Edit the model, not this file."""',
        "",
        _comment(f"The model, {name}:"),
        "#",
        *(_comment(f"    {line}") for line in text.splitlines()),
        "#",
        _comment(f"The scheme is {description['scheme']}, {description['reason']}."),
        "#",
        *(_comment(f"    {line}") for line in (*description["roles"], "", *description["equations"])),
        "#",
        "# A name that starts with d is a tangent, with a first axis of D directions.",
    ]


def _imports(target: Target, kernels: str, code: str) -> list[str]:
    words = set(re.findall(r"\w+", kernels))
    imports = {module: sorted(words.intersection(names)) for module, names in target.imports.items()}
    runtime = [name for name in ("calls", "views") if re.search(rf"\b{name}\.", code)]
    imports |= {"proxdsl.runtime": runtime, "proxdsl.runtime.loading": ["solver_class"]}
    return [f"from {module} import {', '.join(names)}" for module, names in sorted(imports.items()) if names]


def _shapes(module: Module) -> str:
    function = FunctionText(module, "shapes", "The shapes that the free sizes imply.")
    function.returns({key: function.literal(shape) for key, shape in module.shapes.items()})
    return function.text()


def module_text(
    module: Module, sources: Mapping[str, str], options: Mapping[str, Any], format_number: int
) -> str:
    target = TARGETS[options["backend"]]
    kernels = target.print_kernel and KernelSet(module, target.print_kernel)
    # The iteration comes first, beside its tangent: that is what a reader looks for.
    programs = sorted(module.programs, key=lambda program: not program.name.startswith("step"))
    fused = [program.name for program in programs if kernels and program.outputs and _fuses(program)]
    functions = [
        fused_function(module, p, kernels) if kernels and p.name in fused else array_function(module, p)
        for p in programs
        if p.outputs
    ]
    code = "\n\n\n".join([*functions, _shapes(module)])
    kernel_code = "\n".join(part for part in code.split("\n\n\n") if not part.startswith("def "))
    outputs = {p.name: list(p.outputs) for p in programs if p.name in fused}
    description = {**module.description, "fused": outputs}
    constants = {
        "FORMAT": format_number,
        "OPTIONS": dict(options),
        "SOURCES": dict(sources),
        "MODEL": description,
    }
    listed = ", ".join([*(p.name for p in programs if p.outputs), "shapes"])
    tail = [
        f"{name} = {pprint.pformat(value, width=100, sort_dicts=False, compact=True)}"
        for name, value in constants.items()
    ]
    tail += [f"PROGRAMS = [{listed}]", "", "Solver = solver_class(globals())", ""]
    head = [*_header(description, sources, options["backend"]), "", *_imports(target, kernel_code, code)]
    return "\n\n\n".join(["\n".join(head), code, "\n".join(tail)])
