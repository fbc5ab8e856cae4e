"""A kernel's bytecode to LLVM IR, by the few passes of Numba that scalar loops need."""

from __future__ import annotations

import builtins
import operator
from collections.abc import Callable
from types import FunctionType
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils, compiler, funcdesc, registry, typed_passes, untyped_passes
from numba.core import ir as numba_ir
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import LoweringPass, PassManager, register_pass
from numba.core.cpu import FastMathOptions
from numba.core.errors import TypingError
from numba.core.ir_utils import get_definition
from numba.core.lowering import Lower
from numba.core.runtime import rtsys

from proxdsl.runtime.cpu import intrinsics
from proxdsl.runtime.cpu.machine import INTEGER, ONE, TOTAL
from proxdsl.runtime.cpu.simd import Unsuitable, VectorLoop
from proxdsl.runtime.cpu.staging import WORD, Function, lanes, tune_for_host


def lower(function: Callable[..., None], kinds: str, symbol: str) -> list[str]:
    """The IR modules that define `symbol`, which unpacks its arguments and runs the kernel."""
    real = np.dtype(next((kind for kind in kinds.replace(TOTAL, "") if kind in "fd"), "d"))
    names = {**intrinsics.names(real), "__builtins__": builtins, "__name__": __name__}
    bound = FunctionType(function.__code__, names)
    arguments = (types.int64, types.int64, *map(_numba_type, _parameters(kinds)))
    flags: Any = compiler.Flags()
    flags.error_model = "numpy"
    flags.fastmath = FastMathOptions({"contract", "reassoc", "nsz", "arcp"})  # NaN and infinity stay honest
    target = registry.cpu_target
    with global_compiler_lock:
        module, name, libraries = compiler.compile_extra(
            target.typing_context, target.target_context, bound, arguments, types.none, flags, {},
            pipeline_class=_Pipeline,
        )  # fmt: skip
        _add_entry(module, module.get_global(name), kinds, symbol)
        return [cgutils.normalize_ir_text(str(module)), *(library.get_llvm_str() for library in libraries)]


def _parameters(kinds: str) -> list[str]:
    """One kind for each parameter. After TOTAL come the totals' own kinds, which the kernel never sees."""
    given, _, totals = kinds.partition(TOTAL)
    return [*given, *(TOTAL * len(totals))]


def _numba_type(kind: str) -> Any:
    if kind in (INTEGER, ONE):
        return types.int64
    return types.CPointer(types.float64 if kind == TOTAL else from_dtype(np.dtype(kind)))


def _add_entry(module: ir.Module, kernel: ir.Function, kinds: str, symbol: str) -> None:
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
    f.builder.call(kernel, values)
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
    def lower_block(self, block: numba_ir.Block) -> None:
        """The body of a `simd` loop, once entered, does the whole loop and leaves it."""
        header = self.blocks.get(getattr(block.terminator, "target", None))
        if not (
            header
            and (limits := self._simd_limits(header))
            and self.blocks[header.terminator.truebr] is block
        ):
            return super().lower_block(block)
        self.pre_block(block)
        counters = [statement.target.name for statement in header.find_insts(numba_ir.Assign)]
        real = self.func_ir.func_id.func.__globals__["inf"].dtype
        try:
            loop = VectorLoop(self, block, counters, lanes(real))
        except Unsuitable:
            return super().lower_block(block)
        loop.emit(*(self.loadvar(limit.name) for limit in limits))
        self.builder.branch(self.blkmap[header.terminator.falsebr])

    def _simd_limits(self, header: numba_ir.Block) -> list[numba_ir.Var]:
        """The start and the stop, if this is the header of a `simd` loop."""
        for step in header.find_exprs("iternext"):
            call = get_definition(self.func_ir, get_definition(self.func_ir, step.value).value)
            if get_definition(self.func_ir, call.func).name == "simd":
                return call.args
        return []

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
            untyped_passes.SimplifyCFG,
            untyped_passes.ReconstructSSA,
            typed_passes.NopythonTypeInference,
            typed_passes.PreLowerStripPhis,
            _EmitIR,
        ):
            passes.add_pass(step, step.name())
        passes.finalize()
        return [passes]
