"""The function through which a kernel is called: it unpacks the arguments, and says which rows to do."""

from __future__ import annotations

import itertools

import numpy as np
from llvmlite import ir

from proxdsl.runtime.cpu.kernels import ROWS
from proxdsl.runtime.cpu.machine import INTEGER, KNOWN_ONE, KNOWN_ZERO, TOTAL
from proxdsl.runtime.cpu.staging import WORD, Function, Value, tune_for_host


def parameters(kinds: str) -> list[str]:
    """One kind for each parameter. After TOTAL come the totals' own kinds, which the kernel never sees."""
    given, _, totals = kinds.partition(TOTAL)
    return [*given, *(TOTAL * len(totals))]


def add(kernel: ir.Function, kinds: str, symbol: str, has_planes: bool, is_joined: bool) -> None:
    """Defines `symbol` beside the kernel. It unpacks the words that `launch` describes."""
    kernel.attributes.add("alwaysinline")
    tune_for_host(kernel)
    f = Function(symbol, kernel.module)
    returned = [f.builder.alloca(argument.type.pointee) for argument in kernel.args[:2]]  # and any exception
    values = []
    for index, (kind, parameter) in enumerate(zip(parameters(kinds), kernel.args[4:], strict=False)):
        word = f.arguments[index] + f.scratch if kind == TOTAL else f.arguments[index]
        if kind in (INTEGER, KNOWN_ZERO, KNOWN_ONE):
            values.append(word.ir if kind == INTEGER else WORD(int(kind)))
        else:
            values.append(f.builder.inttoptr(word.ir, parameter.type))
    first, last, extras = f.first, f.last, (f.arguments[k] for k in itertools.count(len(values)))
    if kinds.startswith(KNOWN_ZERO):  # the chunk and the limits of the directions change places
        first, last = (Value(f, limit) for limit in values[1:3])
        values[1:3] = f.first.ir, f.last.ir
    if has_planes:  # the chunk lies along one axis, and the last two parameters are limits along the other
        (low, high), by_rows = (Value(f, word) for word in values[-2:]), next(extras).equals(ROWS)
        values[-2:] = by_rows.choose(low, first).ir, by_rows.choose(high, last).ir
        first, last = by_rows.choose(first, low), by_rows.choose(last, high)
    stops, row = next(extras).pointer(np.int64) if is_joined else None, f.variable(first)
    with f.repeat(lambda: row.get() < last):
        stop = stops[row.get()].at_most(last) if stops else last
        f.builder.call(kernel, [*returned, row.get().ir, stop.ir, *values])
        row.set(stop)
    f.builder.ret_void()
