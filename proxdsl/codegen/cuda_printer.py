"""Prints the kernel form as CUDA C: a thread for each entry, and within it a loop over the directions.

The last loop lies along the grid's x, so that neighbouring threads touch neighbouring memory. The one before
lies along y, and all others along z. Each loop strides by the whole grid, so any launch geometry is right.
"""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable

from proxdsl.codegen.c_names import c_names
from proxdsl.codegen.kernels import Kernel, Line, Varies, Write

_TYPES = {"int": "whole", "real": "real", "bool": "bool"}
_DEFAULTS = ["#ifndef real", "#define real float", "#define whole int", "#endif"]

# A kernel carries those that it uses, because its text must compile alone.
_HELPERS = {
    "EACH": (
        "#define EACH(at, end, axis) for (whole at = (whole)blockIdx.axis * blockDim.axis + threadIdx.axis; \\\n"
        "                                 at < end; at += (whole)gridDim.axis * blockDim.axis)"
    ),
    "where": "#define where(test, chosen, otherwise) ((test) ? (chosen) : (otherwise))",
    "inf": "#define inf __longlong_as_double(0x7ff0000000000000LL)",
    "read": "#define read(array, at, inside) ((inside) ? (array)[at] : 0)",
    # A GPU has no instruction for `%`, and an index that wraps is nearly always within one turn.
    "wrap": (
        "__device__ inline whole wrap(whole at, whole shift, whole end) {\n"
        "  at += shift;\n"
        "  at += at < 0 ? end : at < end ? 0 : -end;\n"
        "  return 0 <= at && at < end ? at : end ? (at % end + end) % end : 0;\n"
        "}"
    ),
}
_THREAD = [
    "const whole team = blockDim.x * blockDim.y * blockDim.z;",
    "const whole thread = ((blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x) * team",
    "                   + (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;",
]
_THREADS = "const whole threads = team * gridDim.x * gridDim.y * gridDim.z;"
_WORD = re.compile(r"(?<![\w.])[^\W\d]\w*")


def _braced(header: str, lines: Iterable[str]) -> list[str]:
    return [f"{header} {{", *(f"  {line}" for line in lines), "}"]


def summed_loops(kernel: Kernel) -> tuple[int, ...]:
    """The loops along which two entries may add to the same place."""
    values = {line.name: line.value for line in kernel.body.lines}

    def indices(text: str) -> set[str]:
        words = set(_WORD.findall(re.sub(r"\[.*\]", "", text)))  # a table may give any place
        return words.union(*(indices(values[word]) for word in words if word in values))

    placing = [indices(write.index) for write in kernel.body.writes if write.mode == "add"]
    return tuple(k for k, (index, _) in enumerate(kernel.loops) if any(index not in p for p in placing))


class _Printer:
    def __init__(self, kernel: Kernel) -> None:
        self.kernel, self.lines, self.writes = kernel, kernel.body.lines, kernel.body.writes
        self.sums = {name: f"{name}.sum" for name, total in kernel.totals.items() if not total.batched}
        declared = [*kernel.integers, *kernel.arrays, *kernel.totals, *(line.name for line in self.lines)]
        self.names = c_names([kernel.name, *declared, *dict(kernel.loops), *self.sums.values()])

    def _in_c(self, text: str) -> str:
        return _WORD.sub(lambda word: self.names.get(word[0], word[0]), text)

    def _declaration(self, line: Line) -> str:
        return f"const {_TYPES[line.type]} {self.names[line.name]} = {self._in_c(line.value)};"

    def _store(self, write: Write) -> str:
        array, index, value = map(self._in_c, (write.array, write.index, write.value))
        if write.mode == "set":
            return f"{array}[{index}] = {value};"
        if write.mode == "add":
            return f"atomicAdd(&{array}[{index}], {value});"
        if write.directional:
            return f"{array}[d * threads + thread] += {value};"
        return f"{self.names[self.sums[write.array]]} += {value};"

    def _entry(self) -> list[str]:
        """The iterate is stored last, because the tangents read its old value."""
        varying = [line for line in self.lines if line.varies != Varies.NEVER]
        tangents = [self._declaration(line) for line in varying if line.directional]
        tangents += [self._store(write) for write in self.writes if write.directional]
        return [
            *(self._declaration(line) for line in varying if not line.directional),
            *(_braced("for (whole d = 0; d < D; ++d)", tangents) if tangents else []),
            *(self._store(write) for write in self.writes if not write.directional),
        ]

    def _nest(self) -> list[str]:
        loops = [(self.names[index], self._in_c(extent)) for index, extent in self.kernel.loops]
        code = self._entry()
        if len(loops) > 3:
            outer, extents = loops[:-2], [extent for _, extent in loops[:-2]]
            places = [
                f"const whole {index} = {' / '.join(['plane', *extents[k + 1 :]])}{f' % {extent}' * (k > 0)};"
                for k, (index, extent) in enumerate(outer)
            ]
            loops, code = [("plane", " * ".join(extents)), *loops[-2:]], places + code
        axes = "zyx"[3 - len(loops) :]
        each = [f"EACH({index}, {extent}, {axis})" for (index, extent), axis in zip(loops, axes, strict=True)]
        return _braced(" ".join(each), code) if each else code

    def _body(self) -> list[str]:
        """Each thread leaves its share of a total in double precision, for the runtime to add up."""
        before = [self._declaration(line) for line in self.lines if line.varies == Varies.NEVER]
        after = []
        for name in self.kernel.totals:
            if name in self.sums:
                before.append(f"double {self.names[self.sums[name]]} = 0;")
                after.append(f"{self.names[name]}[thread] = {self.names[self.sums[name]]};")
            else:
                before.append(f"for (whole d = 0; d < D; ++d) {self.names[name]}[d * threads + thread] = 0;")
        numbering = _THREAD if self.kernel.totals else []
        counting = [_THREADS] if len(self.sums) < len(self.kernel.totals) else []
        return [*numbering, *counting, *before, *self._nest(), *after]

    def _parameters(self) -> list[str]:
        kernel, written = self.kernel, {write.array for write in self.writes}
        pointers = {
            name: "const long long" if name in kernel.tables else "real" if name in written else "const real"
            for name in kernel.arrays
        } | dict.fromkeys(kernel.totals, "double")
        return [
            *["whole D"] * kernel.directional,
            *(f"whole {self.names[name]}" for name in kernel.integers),
            *(f"{type}* __restrict__ {self.names[name]}" for name, type in pointers.items()),
        ]

    def source(self) -> str:
        unbroken = ", ".join(parameter.replace(" ", "~") for parameter in self._parameters())
        listed = textwrap.indent(textwrap.fill(unbroken, 104, break_long_words=False), "    ").replace(
            "~", " "
        )
        header = f'extern "C" __global__ void {self.names[self.kernel.name]}(\n{listed})'
        function = "\n".join(_braced(header, self._body()))
        words = set(_WORD.findall(function))
        return "\n".join([*_DEFAULTS, *(text for name, text in _HELPERS.items() if name in words), function])


def kernel_text(kernel: Kernel) -> str:
    summed = summed_loops(kernel)
    options = f", summed={summed}" if summed else ""
    return f'{kernel.name} = kernel(r"""\n{_Printer(kernel).source()}\n"""{options})'
