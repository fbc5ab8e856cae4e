"""Prints the kernel form as Python for Numba: rows outside, then directions, then a loop that vectorises."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence

from proxdsl.codegen.kernels import Kernel, Line, Varies, Write
from proxdsl.runtime.cpu.kernels import OWN_ROW, PLANES, ROWS, Footprint

_PLANE_LIMITS = ("first_plane", "last_plane")
_DIRECTION_LIMITS = ("first_direction", "last_direction")


def _takes_directions(kernel: Kernel) -> bool:
    """A line may be too short for threads to share, and they then share its tangents."""
    return kernel.directional and len(kernel.loops) == 1


def _indented(header: str, lines: Iterable[str]) -> list[str]:
    return [header, *(f"    {line}" for line in lines)]


def _assignments(lines: Iterable[Line]) -> list[str]:
    return [f"{line.name} = {line.value}" for line in lines]


def _write(write: Write, kernel: Kernel, repeated: bool) -> str:
    """If each direction forms a plain value again, that of the final one counts."""
    index, value, sets = write.index, write.value, write.mode == "set"
    if write.mode == "total" and kernel.rows is not None:
        index, height = kernel.loops[ROWS]
        if kernel.planes is not None:
            index = f"{kernel.loops[PLANES][0]} * {height} + {index}"
        if write.directional:
            index = f"{index if index.isidentifier() else f'({index})'} * D + d"
    target = f"{write.array}[{index}]"
    if write.plane and kernel.rows is not None:  # nothing clears it, so that its rows can take turns
        value, sets = f"where({write.plane} > 0, {target}, real(0)) + {value}", True
    if repeated and not write.directional and (write.in_place or write.mode != "set"):
        value = f"where(final, {value}, {target if sets else 'real(0)'})"
    return f"{target} {'=' if sets else '+='} {value}"


def _span(kernel: Kernel, loop: int) -> tuple[str, str]:
    if kernel.planes is not None and loop == len(kernel.loops) + PLANES:
        return _PLANE_LIMITS
    return ("first", "last") if loop == kernel.split else ("0", kernel.loops[loop][1])


def _needed(kernel: Kernel, writes: Sequence[Write], varies: Varies) -> list[Line]:
    """The lines that vary like this and that these writes read."""
    words = set(re.findall(r"\w+", " ".join(f"{write.index} {write.value}" for write in writes)))
    for line in reversed(kernel.body.lines):
        if line.name in words:
            words.update(re.findall(r"\w+", line.value))
    return [line for line in kernel.body.lines if line.varies == varies and line.name in words]


def _nest(kernel: Kernel, writes: Sequence[Write]) -> list[str]:
    directional, starts = any(write.directional for write in writes), _needed(kernel, writes, Varies.BY_ROW)
    code = _assignments(_needed(kernel, writes, Varies.BY_ENTRY))
    guarded = [w for w in writes if directional and not w.directional and _takes_directions(kernel)]
    code += [_write(write, kernel, directional) for write in writes if write not in guarded]
    code += _indented("if has_final:", (_write(write, kernel, True) for write in guarded)) if guarded else []
    if kernel.loops:
        span = ", ".join(_span(kernel, len(kernel.loops) - 1))
        code = _indented(f"for {kernel.loops[-1][0]} in simd({span}):", code)
    if directional:
        final = ["final = d == D - 1"] if any("where(final," in line for line in code) else []
        limits = ", ".join(_DIRECTION_LIMITS) if _takes_directions(kernel) else "D"
        code = _indented(
            f"for d in range({limits}):", final + _assignments(n for n in starts if n.directional) + code
        )
    code = _assignments(line for line in starts if not line.directional) + code
    for loop in reversed(range(len(kernel.loops) - 1)):
        code = _indented(f"for {kernel.loops[loop][0]} in range({', '.join(_span(kernel, loop))}):", code)
    return code


def _nests(kernel: Kernel) -> list[str]:
    """Tangents that share no work with the plain values have their own loops, before those are overwritten.

    The rows that a filter reads again are then half as many, and so likelier to be in the nearest cache.
    """
    tangents, plain = ([w for w in kernel.body.writes if w.directional == kind] for kind in (True, False))
    shared = set(_needed(kernel, tangents, Varies.BY_ENTRY)) & set(_needed(kernel, plain, Varies.BY_ENTRY))
    if tangents and plain and not any(line.type == "real" for line in shared):
        last = _nest(kernel, plain)
        return _nest(kernel, tangents) + (
            _indented("if has_final:", last) if _takes_directions(kernel) else last
        )
    return _nest(kernel, kernel.body.writes)


def _beyond_own(footprints: Mapping[str, Footprint | None]) -> str:
    return ", ".join(f"{name}={reach}" for name, reach in footprints.items() if reach != OWN_ROW)


def _decorators(kernel: Kernel) -> list[str]:
    if kernel.rows is None:
        return ["@kernel"]
    lines = ["@kernel.joining(top={}, bottom={})".format(*kernel.borders)] if kernel.borders else []
    lines += [] if kernel.planes is None else [f"@kernel.across_planes({_beyond_own(kernel.planes)})"]
    return [*lines, f"@kernel.reaching({_beyond_own(kernel.rows)})"]


def kernel_text(kernel: Kernel) -> str:
    lines = kernel.body.lines
    fixed = _assignments(line for line in lines if line.varies == Varies.NEVER)
    code = _nests(kernel)
    parameters = [
        "first",
        "last",
        *["D"] * kernel.directional,
        *(_DIRECTION_LIMITS if _takes_directions(kernel) else ()),
        *kernel.integers,
        *kernel.arrays,
        *kernel.totals,
        *kernel.layouts,
        *(() if kernel.planes is None else _PLANE_LIMITS),
    ]
    return "\n".join(
        [*_decorators(kernel), *_indented(f"def {kernel.name}({', '.join(parameters)}):", fixed + code)]
    )
