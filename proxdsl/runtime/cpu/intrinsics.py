"""The names in `scalars`, as Numba types them and as LLVM computes them."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from proxdsl.runtime.cpu import machine, vector_math
from proxdsl.runtime.cpu.accesses import suffix

LANEWISE: dict[Any, Callable[..., ir.Value]] = {}  # the functions whose code serves for vectors too
_KNOWN_TO_LLVM = ("sqrt", "floor", "exp", "log", "sin", "cos", "pow")  # it can do vectors lane by lane


def _common(*operands: Any) -> Any:
    """The type in which to combine scalars: the widest float among them, else an integer or a truth value."""
    floats = [operand for operand in operands if isinstance(operand, types.Float)]
    if floats:
        return max(floats, key=lambda operand: operand.bitwidth)
    return types.boolean if all(isinstance(operand, types.Boolean) for operand in operands) else types.int64


def _floating(*operands: Any) -> Any:
    common = _common(*operands)
    return common if isinstance(common, types.Float) else types.float64


def _scalar(
    signature: Callable[..., Any], emit: Callable[..., ir.Value], lanewise: bool = True
) -> Callable[..., None]:
    """A function for kernels, which Numba types and emits in place with nothing more to compile."""

    def marker() -> None:
        raise NotImplementedError

    type_callable(marker)(lambda context: signature)
    lower_builtin(marker, types.VarArg(types.Any))(lambda context, builder, _, values: emit(builder, *values))
    if lanewise:
        LANEWISE[marker] = emit
    return marker


def _unary(x: Any) -> Any:
    return _floating(x)(_floating(x))


def _intrinsic(builder: ir.IRBuilder, name: str, *values: ir.Value) -> ir.Value:
    kind = values[0].type
    signature = ir.FunctionType(kind, [kind] * len(values))
    return builder.call(
        cgutils.get_or_insert_function(builder.module, signature, f"{name}.{suffix(kind)}"), values
    )


def multiply_add(builder: ir.IRBuilder, a: ir.Value, b: ir.Value, c: ir.Value) -> ir.Value:
    """a * b + c, in one instruction where the processor has it. `llvm.fma` would else call the C library."""
    return _intrinsic(builder, "llvm.fmuladd", a, b, c)


def _from_libm(builder: ir.IRBuilder, name: str, *values: ir.Value) -> ir.Value:
    """A function of the C library, of scalars or of vectors."""
    kind = values[0].type
    bits = 32 if getattr(kind, "element", kind) == ir.FloatType() else 64
    if isinstance(kind, ir.VectorType) and name in vector_math.available(machine.features()):
        symbol = vector_math.symbol(name, bits, kind.count)
    elif name in _KNOWN_TO_LLVM:
        return _intrinsic(builder, f"llvm.{name}", *values)
    else:
        symbol = name + "f" * (bits == 32)
    function = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(kind, [kind] * len(values)), symbol
    )
    set.update(function.attributes, ("readnone", "nounwind"))
    return builder.call(function, values)


def _elementary(name: str) -> Callable[..., None]:
    lanewise = name in _KNOWN_TO_LLVM or name in vector_math.available(machine.features())
    return _scalar(_unary, lambda builder, x: _from_libm(builder, name, x), lanewise)


def _cast(target: Any) -> Callable[..., None]:
    return _scalar(lambda x: target(target), lambda builder, x: x)  # Numba converts the argument


def _extreme(comparison: str) -> Callable[..., None]:
    def emit(builder: ir.IRBuilder, a: ir.Value, b: ir.Value) -> ir.Value:
        compare = builder.icmp_signed if isinstance(a.type, ir.IntType) else builder.fcmp_ordered
        return builder.select(compare(comparison, b, a), b, a)

    return _scalar(lambda a, b: _common(a, b)(_common(a, b), _common(a, b)), emit)


def _absolute(builder: ir.IRBuilder, x: ir.Value) -> ir.Value:
    if isinstance(x.type, ir.IntType):
        return builder.select(builder.icmp_signed("<", x, x.type(0)), builder.neg(x), x)
    return _intrinsic(builder, "llvm.fabs", x)


_CASTS = {"float32": _cast(types.float32), "float64": _cast(types.float64)}
_SCALARS = {
    **{name: _elementary(name) for name in ("sqrt", "exp", "log", "sin", "cos", "floor")},
    **{name: _elementary(name) for name in ("log1p", "expm1", "tan", "tanh", "sinh", "cosh", "erf")},
    **dict.fromkeys(("abs", "absolute"), _scalar(lambda x: _common(x)(_common(x)), _absolute)),
    "arctan": _elementary("atan"),
    "min": _extreme("<"),
    "max": _extreme(">"),
    "int": _cast(types.int64),
    "power": _scalar(
        lambda a, b: _floating(a, b)(_floating(a, b), _floating(a, b)),
        lambda builder, a, b: _from_libm(builder, "pow", a, b),
    ),
    "isfinite": _scalar(
        lambda x: types.boolean(_floating(x)),
        lambda builder, x: builder.fcmp_ordered("<", _absolute(builder, x), x.type(math.inf)),
    ),
    "where": _scalar(
        lambda condition, a, b: _common(a, b)(types.boolean, _common(a, b), _common(a, b)),
        lambda builder, condition, a, b: builder.select(condition, a, b),
    ),
}


def ahead(builder: ir.IRBuilder, shift: ir.Value, length: ir.Value) -> ir.Value:
    """shift % length. LLVM moves a division out of all loops only if it is of floats, which cannot trap."""
    dividend, divisor = (builder.sitofp(whole, ir.DoubleType()) for whole in (shift, length))
    quotient = builder.fdiv(builder.fadd(dividend, dividend.type(0.5)), divisor)  # never near a whole number
    turns = builder.fptosi(_intrinsic(builder, "llvm.floor", quotient), shift.type)
    return builder.sub(shift, builder.mul(turns, length))


def _wrap(builder: ir.IRBuilder, index: ir.Value, shift: ir.Value, length: ir.Value) -> ir.Value:
    moved = builder.add(index, ahead(builder, shift, length))
    return builder.select(builder.icmp_signed("<", moved, length), moved, builder.sub(moved, length))


def _read(builder: ir.IRBuilder, array: ir.Value, index: ir.Value, inside: ir.Value) -> ir.Value:
    entry = cgutils.alloca_once_value(builder, array.type.pointee(None))
    with builder.if_then(inside):
        builder.store(builder.load(builder.gep(array, [index])), entry)
    return builder.load(entry)


WRAP = _scalar(lambda index, shift, length: types.int64(*[types.int64] * 3), _wrap, lanewise=False)
READ = _scalar(
    lambda array, index, inside: array.dtype(array, types.int64, types.boolean), _read, lanewise=False
)


def names(real: np.dtype) -> dict[str, Any]:
    """A kernel's globals, for this precision."""
    precise = {"real": _CASTS[real.name], "inf": real.type(math.inf)}
    return {**_SCALARS, **precise, "wrap": WRAP, "read": READ, "simd": range}
