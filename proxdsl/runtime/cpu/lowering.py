"""A kernel's bytecode to LLVM IR, by the few passes of Numba that scalar loops need."""

from __future__ import annotations

import builtins
import math
import operator
from collections.abc import Callable
from types import FunctionType
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils, compiler, funcdesc, registry, typed_passes, untyped_passes
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import LoweringPass, PassManager, register_pass
from numba.core.cpu import FastMathOptions
from numba.core.errors import TypingError
from numba.core.lowering import Lower
from numba.core.runtime import rtsys
from numba.extending import lower_builtin, type_callable

from proxdsl.runtime.cpu.machine import INTEGER, ONE, TOTAL
from proxdsl.runtime.cpu.staging import WORD, Function, tune_for_host


def lower(function: Callable[..., None], kinds: str, symbol: str, has_edges: bool) -> list[str]:
    """The IR modules that define `symbol`, which unpacks its arguments and runs the kernel."""
    real = np.dtype(next((kind for kind in kinds.replace(TOTAL, "") if kind in "fd"), "d"))
    names = {**_SCALARS, "real": _CASTS[real.name], "inf": real.type(math.inf)}
    bound = FunctionType(function.__code__, {**names, "__builtins__": builtins, "__name__": __name__})
    arguments = (
        types.int64,
        types.int64,
        *map(_numba_type, _parameters(kinds)),
        *[types.boolean] * has_edges,
    )
    flags: Any = compiler.Flags()
    flags.error_model = "numpy"
    flags.fastmath = FastMathOptions({"contract", "reassoc", "nsz", "arcp"})  # NaN and infinity stay honest
    target = registry.cpu_target
    with global_compiler_lock:
        module, name, libraries = compiler.compile_extra(
            target.typing_context, target.target_context, bound, arguments, types.none, flags, {},
            pipeline_class=_Pipeline,
        )  # fmt: skip
        _add_entry(module, module.get_global(name), kinds, symbol, has_edges)
        return [cgutils.normalize_ir_text(str(module)), *(library.get_llvm_str() for library in libraries)]


def _parameters(kinds: str) -> list[str]:
    """One kind for each parameter. After TOTAL come the totals' own kinds, which the kernel never sees."""
    given, _, totals = kinds.partition(TOTAL)
    return [*given, *(TOTAL * len(totals))]


def _numba_type(kind: str) -> Any:
    if kind in (INTEGER, ONE):
        return types.int64
    return types.CPointer(types.float64 if kind == TOTAL else from_dtype(np.dtype(kind)))


def _add_entry(module: ir.Module, kernel: ir.Function, kinds: str, symbol: str, has_edges: bool) -> None:
    kernel.attributes.add("alwaysinline")
    tune_for_host(kernel)
    f = Function(symbol, module)
    values = [f.builder.alloca(argument.type.pointee) for argument in kernel.args[:2]]  # result and exception
    values += [f.first.ir, f.last.ir]
    for index, (kind, parameter) in enumerate(zip(_parameters(kinds), kernel.args[4:], strict=False)):
        word = f.arguments[index] + f.scratch if kind == TOTAL else f.arguments[index]
        if kind in (INTEGER, ONE):
            values.append(word.ir if kind == INTEGER else WORD(1))
        else:
            values.append(f.builder.inttoptr(word.ir, parameter.type))
    for edges in ([kernel.args[-1].type(0)], [kernel.args[-1].type(1)]) if has_edges else ([],):
        f.builder.call(kernel, [*values, *edges])
    f.builder.ret_void()


class _Unoptimised:
    """Stands where Numba's code library would optimise and link the IR, and only keeps it."""

    def __init__(self) -> None:
        self.libraries: dict[int, Any] = {}

    def create_ir_module(self, name: str) -> ir.Module:
        return ir.Module(cgutils.normalize_ir_text(name))

    def add_ir_module(self, module: ir.Module) -> None:
        self.module = module

    def add_linking_library(self, library: Any) -> None:
        if library is not rtsys.library:  # kernels allocate nothing
            self.libraries[id(library)] = library


class _Lower(Lower):
    def lower_binop(self, resty: Any, expr: Any, op: Any) -> ir.Value:
        """Numba looks for a form specialised to constants at every operator, but only powers have one."""
        if op is operator.pow:
            return super().lower_binop(resty, expr, op)
        context, signature = self.context, self.fndesc.calltypes[expr]
        operands = [
            context.cast(self.builder, self.loadvar(operand.name), self.typeof(operand.name), wanted)
            for operand, wanted in zip((expr.lhs, expr.rhs), signature.args, strict=True)
        ]
        function = _typing.resolve_value_type(op)  # for `+=` this is `+`, which has not been typed yet
        emit = context.get_function(function, _typing.resolve_function_type(function, signature.args, {}))
        return context.cast(self.builder, emit(self.builder, operands), signature.return_type, resty)


@register_pass(mutates_CFG=False, analysis_only=True)
class _EmitIR(LoweringPass):
    _name = "proxdsl_emit_ir"

    def __init__(self) -> None:
        LoweringPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        context, library = state.targetctx, _Unoptimised()
        inline, noalias = False, True
        description = funcdesc.PythonFunctionDescriptor.from_specialized_function(
            state.func_ir,
            state.typemap,
            state.return_type,
            state.calltypes,
            context.mangler,
            inline,
            noalias,
            (),
        )
        with context.push_code_library(library):
            _Lower(context, library, description, state.func_ir, metadata=state.metadata).lower()
        state.cr = (library.module, description.mangled_name, list(library.libraries.values()))
        return False


class _Remembering:
    """Numba's typing context, asked once about each call. Kernels repeat a handful of them without end."""

    def __init__(self, context: Any) -> None:
        self._context = context
        self._signatures: dict[Any, Any] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_function_type(self, function: Any, arguments: Any, keywords: Any) -> Any:
        key = (function, tuple(arguments), tuple(dict(keywords).items()))
        if key not in self._signatures:
            try:
                self._signatures[key] = self._context.resolve_function_type(function, arguments, keywords)
            except TypingError as error:
                self._signatures[key] = error
        if isinstance(self._signatures[key], TypingError):
            raise self._signatures[key].with_traceback(None)
        return self._signatures[key]


_typing = _Remembering(registry.cpu_target.typing_context)


class _Pipeline(compiler.CompilerBase):
    def define_pipelines(self) -> list[PassManager]:
        self.state.typingctx = _typing
        self.state.targetctx = self.state.targetctx.subtarget(typing_context=_typing)
        passes = PassManager("proxdsl")
        for step in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            untyped_passes.IRProcessing,
            untyped_passes.ReconstructSSA,
            typed_passes.NopythonTypeInference,
            typed_passes.PreLowerStripPhis,
            _EmitIR,
        ):
            passes.add_pass(step, step.name())
        passes.finalize()
        return [passes]


def _common(*operands: Any) -> Any:
    """The type in which to combine scalars: the widest float among them, else an integer or a truth value."""
    floats = [operand for operand in operands if isinstance(operand, types.Float)]
    if floats:
        return max(floats, key=lambda operand: operand.bitwidth)
    return types.boolean if all(isinstance(operand, types.Boolean) for operand in operands) else types.int64


def _floating(*operands: Any) -> Any:
    common = _common(*operands)
    return common if isinstance(common, types.Float) else types.float64


def _scalar(signature: Callable[..., Any], emit: Callable[..., ir.Value]) -> Callable[..., None]:
    """A function for kernels, which Numba types and emits in place with nothing more to compile."""

    def marker() -> None:
        raise NotImplementedError

    type_callable(marker)(lambda context: signature)
    lower_builtin(marker, types.VarArg(types.Any))(lambda context, builder, _, values: emit(builder, *values))
    return marker


def _unary(x: Any) -> Any:
    return _floating(x)(_floating(x))


def _intrinsic(builder: ir.IRBuilder, name: str, *values: ir.Value) -> ir.Value:
    kind = values[0].type
    return builder.call(
        builder.module.declare_intrinsic(name, [kind], ir.FunctionType(kind, [kind] * len(values))), values
    )


def _from_llvm(name: str) -> Callable[..., None]:
    return _scalar(_unary, lambda builder, x: _intrinsic(builder, f"llvm.{name}", x))


def _from_libm(name: str) -> Callable[..., None]:
    def emit(builder: ir.IRBuilder, x: ir.Value) -> ir.Value:
        suffix = "f" if x.type == ir.FloatType() else ""
        function = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(x.type, [x.type]), name + suffix
        )
        function.attributes.add("readnone")
        return builder.call(function, [x])

    return _scalar(_unary, emit)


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
    **{name: _from_llvm(name) for name in ("sqrt", "exp", "log", "sin", "cos", "floor")},
    **{name: _from_libm(name) for name in ("log1p", "expm1", "tan", "tanh", "sinh", "cosh", "erf")},
    **dict.fromkeys(("abs", "absolute"), _scalar(lambda x: _common(x)(_common(x)), _absolute)),
    "arctan": _from_libm("atan"),
    "min": _extreme("<"),
    "max": _extreme(">"),
    "int": _cast(types.int64),
    "power": _scalar(
        lambda a, b: _floating(a, b)(_floating(a, b), _floating(a, b)),
        lambda builder, a, b: _intrinsic(builder, "llvm.pow", a, b),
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
