"""Writing LLVM IR as Python, for the routines that need atomics or explicit vectors, which Numba lacks.

A routine's body runs once, at compile time. Arithmetic on `Value`s, `f.range` and `f.when` emit code; plain
Python loops and conditions unroll and specialise it.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from llvmlite import ir

from proxdsl.runtime.cpu import machine

WORD, _INT32 = ir.IntType(64), ir.IntType(32)
_ENTRY = ir.FunctionType(ir.VoidType(), [WORD] * 4)


def lanes(dtype: np.dtype) -> int:
    """How many values of this type a vector holds."""
    return (64 if "avx512f" in machine.features() else 32) // dtype.itemsize


def tune_for_host(function: ir.Function) -> None:
    set.update(function.attributes, machine.ATTRIBUTES)  # llvmlite's own `add` refuses string attributes


def _element_type(dtype: np.dtype) -> ir.Type:
    return {"f": ir.FloatType(), "d": ir.DoubleType()}.get(dtype.char) or ir.IntType(8 * dtype.itemsize)


def _arithmetic(
    on_integers: str, on_floats: str = "", reflected: bool = False
) -> Callable[[Value, Any], Value]:
    def method(self: Value, other: Any) -> Value:
        operands = (self.ir, self.like(other).ir)[:: -1 if reflected else 1]
        if isinstance(getattr(self.ir.type, "element", self.ir.type), ir.IntType):
            return Value(self.f, getattr(self.f.builder, on_integers)(*operands))
        return Value(self.f, getattr(self.f.builder, on_floats)(*operands, flags=("contract", "nsz")))

    return method


def _comparison(symbol: str) -> Callable[[Value, Any], Value]:
    return lambda self, other: Value(self.f, self.f.builder.icmp_signed(symbol, self.ir, self.like(other).ir))


class Value:
    """An integer, a float or a vector of floats, known when the routine runs."""

    def __init__(self, f: Function, value: ir.Value) -> None:
        self.f, self.ir = f, value

    __add__ = __radd__ = _arithmetic("add", "fadd")
    __mul__ = __rmul__ = _arithmetic("mul", "fmul")
    __sub__, __rsub__ = _arithmetic("sub", "fsub"), _arithmetic("sub", "fsub", reflected=True)
    __floordiv__, __mod__ = _arithmetic("udiv"), _arithmetic("urem")  # of numbers that are not negative
    __truediv__ = _arithmetic("", "fdiv")
    __and__, __or__ = _arithmetic("and_"), _arithmetic("or_")
    __lt__, __le__, __gt__, __ge__ = map(_comparison, ("<", "<=", ">", ">="))
    equals = _comparison("==")

    def __neg__(self) -> Value:
        return Value(self.f, self.f.builder.fneg(self.ir))

    def like(self, other: Any) -> Value:
        """A number or a scalar as a value of this one's type."""
        kind = self.ir.type
        if not isinstance(other, Value):
            return Value(self.f, ir.Constant(kind, other))
        return other.repeated(kind.count) if other.ir.type != kind else other

    def repeated(self, count: int) -> Value:
        """The vector with this scalar in every lane."""
        vector = self.f.builder.insert_element(ir.VectorType(self.ir.type, count)(None), self.ir, _INT32(0))
        return Value(self.f, vector).shuffled([0] * count)

    def shuffled(self, order: Sequence[int], second: Value | None = None) -> Value:
        """The lanes that `order` picks from this vector followed by the second."""
        mask = ir.Constant(ir.VectorType(_INT32, len(order)), list(order))
        return Value(self.f, self.f.builder.shuffle_vector(self.ir, (second or self).ir, mask))

    def summed(self) -> Value:
        """The sum of a vector's lanes."""
        half = self.ir.type.count // 2
        if not half:
            return Value(self.f, self.f.builder.extract_element(self.ir, _INT32(0)))
        return (self.shuffled(range(half)) + self.shuffled(range(half, 2 * half))).summed()

    def nonzero_lanes(self) -> Value:
        """An integer with a bit for each lane of this vector that is not zero, as NaN is not."""
        builder = self.f.builder
        flags = builder.fcmp_unordered("!=", self.ir, self.ir.type(None))
        return Value(self.f, builder.zext(builder.bitcast(flags, ir.IntType(self.ir.type.count)), WORD))

    def first_lanes(self, width: int) -> Value:
        """The mask of as many lanes as this integer says."""
        positions = Value(self.f, ir.VectorType(_INT32, width)(list(range(width))))
        return positions < Value(self.f, self.f.builder.trunc(self.at_most(width).at_least(0).ir, _INT32))

    def converted(self, dtype: np.dtype) -> Value:
        """A float in another precision."""
        kind, builder = _element_type(dtype), self.f.builder
        return Value(self.f, (builder.fpext if dtype.char == "d" else builder.fptrunc)(self.ir, kind))

    def choose(self, chosen: Any, otherwise: Any) -> Value:
        """`chosen` where this condition holds, else `otherwise`."""
        model = self.f.value(chosen if isinstance(chosen, Value) else otherwise)
        return Value(self.f, self.f.builder.select(self.ir, model.like(chosen).ir, model.like(otherwise).ir))

    def at_most(self, limit: Any) -> Value:
        return (self < limit).choose(self, limit)

    def at_least(self, limit: Any) -> Value:
        return (self > limit).choose(self, limit)

    def pointer(self, dtype: Any) -> Pointer:
        """This address as the start of an array."""
        dtype = np.dtype(dtype)
        return Pointer(self.f, self.f.builder.inttoptr(self.ir, _element_type(dtype).as_pointer()), dtype)


class Pointer:
    """A position in an array. Narrow integers are read as 64-bit ones."""

    def __init__(self, f: Function, value: ir.Value, dtype: np.dtype) -> None:
        self.f, self.ir, self.dtype = f, value, dtype

    def __add__(self, offset: Any) -> Pointer:
        return Pointer(self.f, self.f.builder.gep(self.ir, [self.f.value(offset).ir]), self.dtype)

    def __getitem__(self, index: Any) -> Value:
        value = self.f.builder.load((self + index).ir)
        return Value(self.f, self.f.builder.sext(value, WORD) if self.dtype.kind == "i" else value)

    def __setitem__(self, index: Any, value: Any) -> None:
        stored = value.ir if isinstance(value, Value) else _element_type(self.dtype)(value)
        self.f.builder.store(stored, (self + index).ir)

    @property
    def address(self) -> Value:
        return Value(self.f, self.f.builder.ptrtoint(self.ir, WORD))

    def load(self, count: Value | None = None) -> Value:
        """The vector that starts here. Lanes from `count` on are zero, and their memory is not touched."""
        place = self._as_vector()
        if count is None:
            return Value(self.f, self.f.builder.load(place, align=self.dtype.itemsize))
        return Value(
            self.f, self._masked("load", place.type.pointee, count, [place], [place.type.pointee(None)])
        )

    def store(self, vector: Value, count: Value | None = None) -> None:
        """Write a vector here, or only its first `count` lanes."""
        if count is None:
            self.f.builder.store(vector.ir, self._as_vector(), align=self.dtype.itemsize)
        else:
            self._masked("store", ir.VoidType(), count, [vector.ir, self._as_vector()], [])

    def prefetch(self) -> None:
        """Any address will do."""
        self.f.call("llvm.prefetch.p0", ir.VoidType(), self.ir, _INT32(0), _INT32(3), _INT32(1))

    def _as_vector(self) -> ir.Value:
        return self.f.builder.bitcast(
            self.ir, ir.VectorType(_element_type(self.dtype), lanes(self.dtype)).as_pointer()
        )

    def _masked(
        self, verb: str, result: ir.Type, count: Value, before: list[Any], after: list[Any]
    ) -> ir.Value:
        width = lanes(self.dtype)
        mask = count.first_lanes(width)
        name = f"llvm.masked.{verb}.v{width}f{8 * self.dtype.itemsize}.p0"
        return self.f.call(name, result, *before, _INT32(self.dtype.itemsize), mask.ir, *after)


class Variable:
    """A value that changes from one pass of a loop to the next."""

    def __init__(self, f: Function, initial: Any) -> None:
        self._f, self._model = f, f.value(initial)
        with f.builder.goto_entry_block():
            self._slot = f.builder.alloca(self._model.ir.type)
        self.set(initial)

    def get(self) -> Value:
        return Value(self._f, self._f.builder.load(self._slot))

    def set(self, value: Any) -> None:
        self._f.builder.store(self._model.like(value).ir, self._slot)

    def add(self, value: Any) -> None:
        self.set(self.get() + value)


class Function:
    """A function under construction, with the signature that all machine code here has."""

    def __init__(self, symbol: str, module: ir.Module) -> None:
        function = ir.Function(module, _ENTRY, symbol)
        function.attributes.add("nounwind")
        tune_for_host(function)
        self.builder = ir.IRBuilder(function.append_basic_block())
        body = function.append_basic_block()  # the entry block is kept for variables
        self.builder.branch(body)
        self.builder.position_at_end(body)
        arguments, self.first, self.last, self.scratch = (Value(self, argument) for argument in function.args)
        self.arguments = arguments.pointer(np.int64)

    def value(self, integer: Any) -> Value:
        return integer if isinstance(integer, Value) else Value(self, WORD(int(integer)))

    def zeros(self, dtype: np.dtype) -> Value:
        return Value(self, ir.VectorType(_element_type(dtype), lanes(dtype))(None))

    def zero(self, dtype: np.dtype) -> Value:
        return Value(self, _element_type(dtype)(0.0))

    def variable(self, initial: Any) -> Variable:
        return Variable(self, initial)

    def when(self, condition: Value) -> contextlib.AbstractContextManager[Any]:
        return self.builder.if_then(condition.ir)

    def either(self, condition: Value) -> Iterator[bool]:
        """Emits the loop's body twice: for where the condition holds, and for where it does not."""
        with self.builder.if_else(condition.ir) as branches:
            for holds, branch in zip((True, False), branches, strict=True):
                with branch:
                    yield holds

    @contextlib.contextmanager
    def repeat(self, condition: Callable[[], Value]) -> Iterator[None]:
        """A while loop."""
        test, body, end = (self.builder.append_basic_block() for _ in range(3))
        self.builder.branch(test)
        self.builder.position_at_end(test)
        self.builder.cbranch(condition().ir, body, end)
        self.builder.position_at_end(body)
        yield
        self.builder.branch(test)
        self.builder.position_at_end(end)

    def range(self, start: Any, stop: Any, step: Any = 1) -> Iterator[Value]:
        """A counted loop with a positive step."""
        index = self.variable(start)
        with self.repeat(lambda: index.get() < stop):
            yield index.get()
            index.add(step)

    def records(self, table: Pointer, length: Value) -> Iterator[Pointer]:
        """A loop over the records in a table, each of which has its own length as its second word."""
        position = self.variable(0)
        with self.repeat(lambda: position.get() < length):
            record = table + position.get()
            position.add(record[1])
            yield record

    def vectors(self, length: Value, dtype: np.dtype) -> Iterator[tuple[Value, Value | None]]:
        """A loop over a line: where each vector starts, and its count of lanes if it is a partial one."""
        whole = length - length % lanes(dtype)
        for start in self.range(0, whole, lanes(dtype)):
            yield start, None
        with self.when(whole < length):
            yield whole, length - whole

    def call(self, name: str, result: ir.Type, *arguments: ir.Value) -> ir.Value:
        """Call an intrinsic of LLVM or a function of the C library."""
        module, kind = self.builder.module, ir.FunctionType(result, [argument.type for argument in arguments])
        return self.builder.call(module.globals.get(name) or ir.Function(module, kind, name), arguments)

    def invoke(self, address: Value, *words: Value) -> None:
        """Call other machine code of ours."""
        self.builder.call(self.builder.inttoptr(address.ir, _ENTRY.as_pointer()), [word.ir for word in words])


class Routine:
    """A body `(f, integers..., arrays..., **constants)` with its constants fixed; a tape can launch it."""

    vectorised = True

    def __init__(self, body: Callable[..., None], **constants: Any) -> None:
        self._body, self._constants = body, constants
        self.identity = repr((body.__module__, body.__qualname__, constants))

    def llvm(self, kinds: str, symbol: str) -> list[str]:
        module = ir.Module()
        f = Function(symbol, module)
        words = [(f.arguments[index], kind) for index, kind in enumerate(kinds)]
        self._body(
            f, *(w if kind == machine.INTEGER else w.pointer(kind) for w, kind in words), **self._constants
        )
        f.builder.ret_void()
        return [str(module)]
