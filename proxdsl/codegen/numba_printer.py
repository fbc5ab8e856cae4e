"""Prints the kernel form as Python for Numba: rows outside, then directions, then a loop that vectorises."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import reduce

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
    if write.mode == "total":
        return f"{write.array}__row += {write.value}"
    if write.mode == "add":
        return f"{target} += {_once(write.value, 'real(0)', write, kernel)}"
    return f"{target} = {_once(write.value, target, write, kernel) if write.in_place else write.value}"


def _extreme(pick: str, bounds: Iterable[str]) -> str:
    """`pick` is min or max. Of bounds that differ by a number, one is enough."""
    best: dict[str, tuple[int, str]] = {}
    for bound in bounds:
        ending = re.search(r"(^-?| [-+] )\d+$", bound)
        stem, number = (bound[: ending.start()], int(ending[0].replace(" ", ""))) if ending else (bound, 0)
        best[stem] = (min if pick == "min" else max)(best.get(stem, (number, bound)), (number, bound))
    return reduce(lambda a, b: f"{pick}({a}, {b})", (bound for _, bound in best.values()))


def _has_edges(kernel: Kernel) -> bool:
    return bool(kernel.lows or kernel.highs)


def _span(kernel: Kernel, loop: int) -> tuple[str, str]:
    return ("first", "last") if loop == kernel.split else ("0", kernel.loops[loop][1])


def _interior_bounds(kernel: Kernel) -> list[str]:
    start, stop = _span(kernel, len(kernel.loops) - 1)
    return [
        f"low = min({_extreme('max', [start, *kernel.lows])}, {stop})",
        f"high = max({_extreme('min', [stop, *kernel.highs])}, low)",
    ]


def _inner_loop(kernel: Kernel) -> list[str]:
    code = _assignments(line for line in kernel.vector_body.lines if line.varies == Varies.BY_ENTRY)
    code += [_write(write, kernel) for write in kernel.vector_body.writes]
    if not kernel.loops:
        return code
    index, (start, stop) = kernel.loops[-1][0], _span(kernel, len(kernel.loops) - 1)
    if not _has_edges(kernel):
        return _indented(f"for {index} in range({start}, {stop}):", code)
    return _indented(
        f"for k in range(where(edges, {start}, low), where(edges, low + {stop} - high, high)):",
        [f"{index} = where(edges & (low <= k), k - low + high, k)", *code],
    )


def _row(kernel: Kernel, lines: list[Line]) -> list[str]:
    """A row is summed in the working precision, and the rows in double."""
    totals = [write for write in kernel.vector_body.writes if write.mode == "total"]
    code = [
        *_assignments(line for line in lines if line.directional),
        *(f"{write.array}__row = real(0)" for write in totals),
        *_inner_loop(kernel),
        *(f"{w.array}[{w.index}] += {_once(f'{w.array}__row', 'real(0)', w, kernel)}" for w in totals),
    ]
    if kernel.directional:
        final = ["final = d == D - 1"] if any("where(final," in line for line in code) else []
        code = _indented("for d in range(D):", final + code)
    return _assignments(line for line in lines if not line.directional) + code


def kernel_text(kernel: Kernel) -> str:
    lines = kernel.vector_body.lines
    fixed = _assignments(line for line in lines if line.varies == Varies.NEVER)
    fixed += _interior_bounds(kernel) if _has_edges(kernel) else []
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
        *["edges"] * _has_edges(kernel),
    ]
    decorator = "@kernel" if kernel.reach is None else f"@kernel.reaching(rows={kernel.reach})"
    return "\n".join([decorator, *_indented(f"def {kernel.name}({', '.join(parameters)}):", fixed + code)])
