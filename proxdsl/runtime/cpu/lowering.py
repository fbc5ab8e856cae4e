"""A kernel's bytecode to LLVM IR, by the few passes of Numba that scalar loops need."""

from __future__ import annotations

import builtins
import contextlib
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

from proxdsl.runtime.cpu import entries, intrinsics
from proxdsl.runtime.cpu.joining import JoinedLoop
from proxdsl.runtime.cpu.machine import INTEGER, JOINED, KNOWN_ONE, KNOWN_ZERO, TOTAL
from proxdsl.runtime.cpu.simd import AS_WRITTEN, Unsuitable, VectorLoop
from proxdsl.runtime.cpu.staging import WORD, lanes


def lower(function: Callable[..., None], kinds: str, symbol: str, has_planes: bool) -> list[str]:
    """The IR modules that define `symbol`, which unpacks its arguments and runs the kernel."""
    plain = kinds.removesuffix(JOINED)
    with global_compiler_lock:
        if kinds != plain:
            with contextlib.suppress(Unsuitable):
                return _lowered(function, plain, symbol, has_planes, is_joined=True)
        return _lowered(function, plain, symbol, has_planes, is_joined=False)


def _lowered(
    function: Callable[..., None], kinds: str, symbol: str, has_planes: bool, is_joined: bool
) -> list[str]:
    real = np.dtype(next((kind for kind in kinds.replace(TOTAL, "") if kind in "fd"), "d"))
    names = {**intrinsics.names(real), "__builtins__": builtins, "__name__": __name__, "is_joined": is_joined}
    bound = FunctionType(function.__code__, names | {"has_final": not kinds.startswith(KNOWN_ZERO)})
    arguments = (types.int64, types.int64, *map(_numba_type, entries.parameters(kinds)))
    flags: Any = compiler.Flags()
    flags.error_model = "numpy"
    flags.fastmath = FastMathOptions({"contract", "reassoc", "nsz", "arcp"})  # NaN and infinity stay honest
    target = registry.cpu_target
    module, name, libraries = compiler.compile_extra(
        target.typing_context, target.target_context, bound, arguments, types.none, flags, {},
        pipeline_class=_Pipeline,
    )  # fmt: skip
    entries.add(module.get_global(name), kinds, symbol, has_planes, is_joined)
    return [cgutils.normalize_ir_text(str(module)), *(library.get_llvm_str() for library in libraries)]


def _numba_type(kind: str) -> Any:
    if kind in (INTEGER, KNOWN_ZERO, KNOWN_ONE):
        return types.int64
    return types.CPointer(types.float64 if kind == TOTAL else from_dtype(np.dtype(kind)))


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
    fnargs: Any
    _rounds_as_written = False

    @property
    def _globals(self) -> dict[str, Any]:
        return self.func_ir.func_id.func.__globals__

    # These two leave out debug information. Numba would ask LLVM for sizes, and so wait for the kernel before.
    def storevar(self, value: ir.Value, name: str, argidx: int | None = None) -> None:
        super().storevar(value, name)

    def alloca_lltype(self, name: str, lltype: ir.Type, datamodel: Any = None) -> ir.Value:
        return cgutils.alloca_once(self.builder, lltype, name=name)

    def extract_function_arguments(self) -> Any:
        """A joined kernel takes only its first row itself. Its `simd` loops run on through the others."""
        first, last, *others = super().extract_function_arguments()
        if self._globals["is_joined"]:
            self._rows = self.builder.sub(last, first)
            self.fnargs = (first, self.builder.add(first, WORD(1)), *others)
        return self.fnargs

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
        count, (start, stop) = lanes(self._globals["inf"].dtype), (self.loadvar(v.name) for v in limits)
        if self._globals["is_joined"]:
            JoinedLoop(self, block, counters, count).emit_rows(stop, self._rows)
        else:
            try:
                loop = VectorLoop(self, block, counters, count)
            except Unsuitable:
                return self._lower_as_written(block)
            loop.emit(start, stop)
        self.builder.branch(self.blkmap[header.terminator.falsebr])

    def _lower_as_written(self, body: numba_ir.Block) -> None:
        """LLVM makes a vector and a scalar copy, which must round alike. Only `+=` stays free, for totals."""
        self._rounds_as_written = True
        super().lower_block(body)
        self._rounds_as_written = False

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
        result = emit(self.builder, operands)
        if self._rounds_as_written and expr.op == "binop" and isinstance(signature.return_type, types.Float):
            result.flags.extend(AS_WRITTEN)
        return context.cast(self.builder, result, signature.return_type, resty)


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
            untyped_passes.DeadBranchPrune,
            untyped_passes.SimplifyCFG,
            untyped_passes.ReconstructSSA,
            typed_passes.NopythonTypeInference,
            typed_passes.PreLowerStripPhis,
            _EmitIR,
        ):
            passes.add_pass(step, step.name())
        passes.finalize()
        return [passes]
