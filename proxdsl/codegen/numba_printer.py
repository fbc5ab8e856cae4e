"""Prints the kernel form as Python for Numba: rows outside, then directions, then a loop that vectorises."""

from __future__ import annotations

from collections.abc import Iterable

from proxdsl.codegen.kernels import Kernel, Line, Varies, Write


def _indented(header: str, lines: Iterable[str]) -> list[str]:
    return [header, *(f"    {line}" for line in lines)]


def _assignments(lines: Iterable[Line]) -> list[str]:
    return [f"{line.name} = {line.value}" for line in lines]


def _once(value: str, otherwise: str, write: Write, kernel: Kernel) -> str:
    """Each direction forms the plain values again, and those of the final one count."""
    return f"where(final, {value}, {otherwise})" if kernel.directional and not write.directional else value


def _write(write: Write, kernel: Kernel) -> str:
    target = f"{write.array}[{write.index}]"
    if write.mode != "set":
        return f"{target} += {_once(write.value, 'real(0)', write, kernel)}"
    return f"{target} = {_once(write.value, target, write, kernel) if write.in_place else write.value}"


def _span(kernel: Kernel, loop: int) -> tuple[str, str]:
    return ("first", "last") if loop == kernel.split else ("0", kernel.loops[loop][1])


def _inner_loop(kernel: Kernel) -> list[str]:
    code = _assignments(line for line in kernel.body.lines if line.varies == Varies.BY_ENTRY)
    code += [_write(write, kernel) for write in kernel.body.writes]
    if not kernel.loops:
        return code
    return _indented(
        f"for {kernel.loops[-1][0]} in simd({', '.join(_span(kernel, len(kernel.loops) - 1))}):", code
    )


def _row(kernel: Kernel, lines: list[Line]) -> list[str]:
    code = [*_assignments(line for line in lines if line.directional), *_inner_loop(kernel)]
    if kernel.directional:
        final = ["final = d == D - 1"] if any("where(final," in line for line in code) else []
        code = _indented("for d in range(D):", final + code)
    return _assignments(line for line in lines if not line.directional) + code


def kernel_text(kernel: Kernel) -> str:
    lines = kernel.body.lines
    fixed = _assignments(line for line in lines if line.varies == Varies.NEVER)
    code = _row(kernel, [line for line in lines if line.varies == Varies.BY_ROW])
    for loop in reversed(range(len(kernel.loops) - 1)):
        code = _indented(f"for {kernel.loops[loop][0]} in range({', '.join(_span(kernel, loop))}):", code)
    parameters = [
        "first",
        "last",
        *["D"] * kernel.directional,
        *kernel.integers,
        *kernel.arrays,
        *kernel.totals,
    ]
    decorator = "@kernel" if kernel.reach is None else f"@kernel.reaching(rows={kernel.reach})"
    return "\n".join([decorator, *_indented(f"def {kernel.name}({', '.join(parameters)}):", fixed + code)])
