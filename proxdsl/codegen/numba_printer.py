"""Prints the kernel form as Python for Numba: rows outside, then directions, then a loop that vectorises."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce

from proxdsl.codegen.kernels import Body, Kernel, Line, Varies, Write


def _indented(header: str, lines: Iterable[str]) -> list[str]:
    return [header, *(f"    {line}" for line in lines)]


def _assignments(lines: Iterable[Line]) -> list[str]:
    return [f"{line.name} = {line.value}" for line in lines]


def _write(write: Write, kernel: Kernel) -> str:
    target = f"{write.array}[{write.index}]"
    repeated = kernel.directional and not write.directional  # each direction forms the value again
    if write.mode == "total":
        return f"{write.array}__row += {write.value}"
    if write.mode == "add":
        return f"{target} += " + (f"where(final, {write.value}, real(0))" if repeated else write.value)
    return f"{target} = " + (
        f"where(final, {write.value}, {target})" if repeated and write.in_place else write.value
    )


def _entry(body: Body, kernel: Kernel) -> list[str]:
    lines = _assignments(line for line in body.lines if line.varies == Varies.BY_ENTRY)
    return lines + [_write(write, kernel) for write in body.writes]


def _bound(pick: str, first: str, others: Iterable[str]) -> str:
    return reduce(lambda a, b: f"{pick}({a}, {b})", others, first)


def kernel_text(kernel: Kernel) -> str:
    spans = [
        ("first", "last") if k == kernel.split else ("0", extent)
        for k, (_, extent) in enumerate(kernel.loops)
    ]
    shared = {
        line.name: line for body in (kernel.interior, kernel.body) if body for line in body.lines
    }.values()
    fixed = _assignments(line for line in shared if line.varies == Varies.NEVER)
    by_row = [line for line in shared if line.varies == Varies.BY_ROW]
    totals = [write for write in kernel.body.writes if write.mode == "total"]

    code = _entry(kernel.body, kernel)
    if kernel.loops:
        index, (start, stop) = kernel.loops[-1][0], spans[-1]
        if kernel.interior:
            numbers = [int(low) for low in kernel.lows if low.lstrip("-").isdigit()]
            lows = [
                *(low for low in kernel.lows if not low.lstrip("-").isdigit()),
                *([str(max(numbers))] if numbers else []),
            ]
            fixed += [
                f"low = min({_bound('max', start, lows)}, {stop})",
                f"high = max({_bound('min', stop, kernel.highs)}, low)",
            ]
            border = [f"{index} = where(edge < low, edge, edge - low + high)", *code]
            code = _indented(f"for {index} in range(low, high):", _entry(kernel.interior, kernel))
            code += _indented(f"for edge in range({start}, low + {stop} - high):", border)
        else:
            code = _indented(f"for {index} in range({start}, {stop}):", code)

    # A row is summed in the working precision, and the rows in double.
    code = [*(f"{write.array}__row = real(0)" for write in totals), *code]
    for write in totals:
        share = f"{write.array}__row"
        share = f"where(final, {share}, real(0))" if kernel.directional and not write.directional else share
        code.append(f"{write.array}[{write.index}] += {share}")
    code = _assignments(line for line in by_row if line.directional) + code
    if kernel.directional:
        final = ["final = d == D - 1"] if any("where(final" in line for line in code) else []
        code = _indented("for d in range(D):", final + code)
    code = _assignments(line for line in by_row if not line.directional) + code
    for (index, _), (start, stop) in reversed(list(zip(kernel.loops, spans, strict=True))[:-1]):
        code = _indented(f"for {index} in range({start}, {stop}):", code)
    parameters = [
        "first",
        "last",
        *["D"] * kernel.directional,
        *kernel.integers,
        *kernel.arrays,
        *kernel.totals,
    ]
    return "\n".join(["@kernel", *_indented(f"def {kernel.name}({', '.join(parameters)}):", fixed + code)])
