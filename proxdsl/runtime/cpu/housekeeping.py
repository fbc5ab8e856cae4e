"""The small routines that a tape needs around its kernels."""

from __future__ import annotations

import numpy as np
from llvmlite import ir

from proxdsl.runtime.cpu.staging import Function, Pointer, Routine, Value


def _zero(f: Function, out: Pointer) -> None:
    size = (f.last - f.first) * out.dtype.itemsize
    f.call(
        "llvm.memset.p0.i64", ir.VoidType(), (out + f.first).ir, ir.IntType(8)(0), size.ir, ir.IntType(1)(0)
    )


def _copy(f: Function, out: Pointer, source: Pointer) -> None:
    if out.dtype != source.dtype:
        for index in f.range(f.first, f.last):
            out[index] = source[index].converted(out.dtype)
        return
    size = (f.last - f.first) * out.dtype.itemsize
    places = ((out + f.first).ir, (source + f.first).ir)
    f.call("llvm.memmove.p0.p0.i64", ir.VoidType(), *places, size.ir, ir.IntType(1)(0))


def _collect(f: Function, chunks: Value, stride: Value, total: Pointer, partial: Pointer) -> None:
    """Add up the chunks' partial sums in order, and clear them for the next round."""
    for entry in f.range(f.first, f.last):
        whole = f.variable(f.zero(np.dtype(np.float64)))
        for place in f.range(entry, chunks * stride, stride):
            whole.add(partial[place])
            partial[place] = 0.0
        total[entry] = whole.get().converted(total.dtype)


ZERO, COPY, COLLECT = Routine(_zero), Routine(_copy), Routine(_collect)
