"""Lowers the body of a `simd` loop, as Numba has typed it, to explicit vectors.

LLVM's own vectoriser leaves the ends of rows to scalar code, and gathers what wraps round. Here the body is
emitted twice: plain for the vectors that lie clear of all borders, and with masks for the few that do not.
A periodic filter has two more copies, for its first and last vectors, whose masks are constants.

Which copy an entry goes through depends on how threads share the loop, so all copies must round alike. LLVM
is therefore not free to fuse or reorder: a product is fused here, into the sum that is its only use.
"""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import ir as numba_ir

from proxdsl.runtime.cpu import intrinsics, machine
from proxdsl.runtime.cpu.accesses import Affine, Entry, Index, Lanes, Ring, Span
from proxdsl.runtime.cpu.lookups import Places
from proxdsl.runtime.cpu.staging import Function, Value, Variable

AS_WRITTEN = ("nsz",)  # changes no rounding. Numba gives its own flags to an instruction that has none
_WIDEST_STRIDE = 4
_LONG_ROW = 4  # vectors
_FILTER_SHIFTS = 2  # with fewer, copies of the body for the ends of a ring do not pay for compiling them
_COMPARISONS = {operator.lt: "<", operator.le: "<=", operator.gt: ">", operator.ge: ">=", operator.eq: "=="}
_ARITHMETIC = {
    operator.add: "fadd",
    operator.sub: "fsub",
    operator.mul: "fmul",
    operator.truediv: "fdiv",
    operator.neg: "fneg",
}
_LOGIC = {operator.and_: "and_", operator.or_: "or_"}


class Unsuitable(Exception):
    """The loop must be left to Numba: it strides across rows, say, or calls the C library."""


class _Emitted(Function):
    """The function that Numba is writing."""

    def __init__(self, builder: ir.IRBuilder) -> None:
        self.builder = builder


class _Copy(NamedTuple):
    """One emitted copy of the body."""

    lanes: Lanes
    loaded: Callable[[int], Value]
    vectors: dict[str, Value]


Recipe = Callable[[_Copy], Value]


@dataclass
class _Product:
    """A recipe whose factors a sum can take instead."""

    left: Recipe
    right: Recipe
    whole: Recipe

    def __call__(self, copy: _Copy) -> Value:
        return self.whole(copy)


class _Lookup(NamedTuple):
    """An index that is read from a table, plus a number that is fixed along the loop."""

    indices: Recipe
    start: Affine = Affine()

    def within(self, array: Value, copy: _Copy) -> Places:
        return Places(array, self.start.at(copy.lanes.position), self.indices(copy), copy.lanes.mask(Span()))


class VectorLoop:
    """Reading the body emits all that is fixed along the loop, and notes recipes for the rest."""

    def __init__(self, lower: Any, body: numba_ir.Block, counters: Sequence[str], count: int) -> None:
        self._lower, self._f, self._count = lower, _Emitted(lower.builder), count
        self._indices = dict.fromkeys(counters, Index(Affine(stride=1)))
        self._spans: dict[str, Span] = {}
        self._lookups: dict[str, _Lookup] = {}
        self._scatters: list[tuple[Value, _Lookup, Recipe]] = []
        self._looked_up: set[str] = set()
        self._recipes: dict[str, Recipe] = {}
        self._scalars: dict[str, Value] = {}
        self._interior = self._whole_rows = Span()  # the latter has only what is fixed along the loop
        self._loads: list[Entry] = []
        self._stores: dict[Entry, Recipe] = {}
        self._sums: list[tuple[numba_ir.SetItem, Recipe, Variable]] = []
        self._addends: dict[str, numba_ir.Var] = {}
        self._mentions = Counter(v.name for statement in body.body for v in statement.list_vars())
        for statement in body.body[:-1]:
            if not any(map(self._varies, statement.list_vars())):
                if not isinstance(statement, numba_ir.Assign):
                    raise Unsuitable
                lower.lower_inst(statement)
            elif isinstance(statement, numba_ir.SetItem):
                self._read_store(statement)
            elif isinstance(statement, numba_ir.Assign):
                self._read_assignment(statement.target.name, statement.value)
            else:
                raise Unsuitable

    def emit(self, start: ir.Value, stop: ir.Value) -> None:
        f, first, end = self._f, Value(self._f, start), Value(self._f, stop)
        count, goes_round = self._count, self._goes_round(first, end)
        position, last = f.variable(first - self._misalignment(first, end)), end
        if goes_round:
            last = goes_round.choose(end - count, end)
            with f.when(goes_round):
                self._emit_copy(Lanes(f, first, count, Span(), turn=0))
                position.set(count)
        low = reduce(Value.at_least, self._interior.lows, first)
        high = (reduce(Value.at_most, self._interior.highs, end) - count).at_most(last - 1)
        with f.repeat(lambda: position.get() < last):
            with f.when(position.get() >= low), f.repeat(lambda: position.get() <= high):
                self._emit_copy(Lanes(f, position.get(), count, None))
                position.add(count)
            with f.when(position.get() < last):
                self._emit_copy(Lanes(f, position.get(), count, Span((first,), (end,))))
                position.add(count)
        if goes_round:
            with f.when(goes_round):
                self._emit_copy(Lanes(f, last, count, Span(), turn=count))
        for store, _, total in self._sums:
            place = f.builder.gep(self._scalar(store.target).ir, [self._scalar(store.index).ir])
            kinds = self._type(self._addends[store.value.name]), self._type(store.target).dtype
            addend = self._lower.context.cast(f.builder, total.get().summed().ir, *kinds)
            f.builder.store(f.builder.fadd(f.builder.load(place), addend), place)

    def _goes_round(self, first: Value, end: Value) -> Value | None:
        """Whether a periodic filter covers its row, so that whole vectors can do the two ends.

        The last one overlaps others, so the body must give the same when it is done twice.
        """
        rings = {index.ring for _, index in self._loads if index.ring}
        shifts = [ring.along.constant for ring in rings]
        rereads = {array for array, _ in self._stores} & {array for array, _ in self._loads}
        if len(shifts) < _FILTER_SHIFTS or rereads or self._sums or max(map(abs, shifts)) > self._count:
            return None
        if any(ring.along.stride != 1 or ring.along.terms for ring in rings):
            return None
        is_long = first.equals(0) & (end >= self._count + max(map(abs, shifts)))
        return reduce(
            operator.and_, [index.ring.length.equals(end) for _, index in self._loads if index.ring], is_long
        )

    def _misalignment(self, first: Value, end: Value) -> Value | int:
        """A long row starts with a partial vector, so that the stores that follow fill cache lines."""
        for _, index in self._stores:
            if index.plain.stride == 1:
                return (end - first >= _LONG_ROW * self._count).choose(index.plain.at(first) % self._count, 0)
        return 0

    def _emit_copy(self, lanes: Lanes) -> None:
        copy = _Copy(lanes, lanes.load(self._loads), {})
        for name, recipe in self._recipes.items():
            copy.vectors[name] = recipe(copy)
        lanes.store(list(self._stores), [recipe(copy) for recipe in self._stores.values()])
        for array, lookup, addends in self._scatters:
            lookup.within(array, copy).add(addends(copy))
        for _, recipe, total in self._sums:
            total.set(lanes.mask(Span()).choose(recipe(copy), total.get()))

    def _type(self, variable: numba_ir.Var) -> Any:
        return self._lower.typeof(variable.name)

    def _varies(self, variable: numba_ir.Var) -> bool:
        kinds = self._indices, self._lookups, self._spans, self._recipes, self._addends
        return any(variable.name in kind for kind in kinds)

    def _scalar(self, variable: numba_ir.Var) -> Value:
        if self._varies(variable):
            raise Unsuitable
        if variable.name not in self._scalars:
            self._scalars[variable.name] = Value(self._f, self._lower.loadvar(variable.name))
        return self._scalars[variable.name]

    def _literal(self, variable: numba_ir.Var) -> int:
        if not isinstance(self._type(variable), types.IntegerLiteral):
            raise Unsuitable
        return int(self._type(variable).literal_value)

    def _affine(self, variable: numba_ir.Var) -> Affine:
        if isinstance(self._type(variable), types.IntegerLiteral):
            return Affine(0, self._literal(variable))
        return Affine.of(self._scalar(variable))

    def _index(self, variable: numba_ir.Var) -> Index:
        if variable.name not in self._indices:
            raise Unsuitable
        return self._indices[variable.name]

    def _span(self, variable: numba_ir.Var) -> Span:
        if variable.name not in self._spans:
            span = Span.provided(self._scalar(variable))
            self._interior &= span
            self._whole_rows &= span
            return span
        return self._spans[variable.name]

    def _vector(self, variable: numba_ir.Var, wanted: Any) -> Recipe:
        name, builder, given = variable.name, self._f.builder, self._type(variable)
        if not self._varies(variable):
            scalar = self._lower.context.cast(builder, self._scalar(variable).ir, given, wanted)
            repeated = Value(self._f, scalar).repeated(self._count)
            return lambda copy: repeated
        if name in self._spans and wanted == types.boolean:
            return lambda copy: copy.lanes.mask(self._spans[name])
        if name not in self._recipes or given != wanted:
            raise Unsuitable
        if isinstance(self._recipes[name], _Product) and self._mentions[name] == 2:  # set once, and read once
            return self._recipes[name]
        return lambda copy: copy.vectors[name]

    def _entry(self, array: numba_ir.Var, index: Index) -> Entry:
        if not isinstance(self._type(array).dtype, types.Float):
            raise Unsuitable
        return self._scalar(array), index

    def _read_store(self, store: numba_ir.SetItem) -> None:
        if store.index.name in self._lookups:
            if not (addend := self._addends.get(store.value.name)):
                raise Unsuitable
            addends = self._vector(addend, self._type(store.target).dtype)
            self._scatters.append((self._scalar(store.target), self._lookups[store.index.name], addends))
        elif self._varies(store.index):
            entry = self._entry(store.target, self._index(store.index))
            self._stores[entry] = self._vector(store.value, self._type(store.target).dtype)
        elif addend := self._addends.get(store.value.name):
            zeros = ir.VectorType(self._lower.context.get_value_type(self._type(addend)), self._count)(None)
            total, addends = self._f.variable(Value(self._f, zeros)), self._vector(addend, self._type(addend))
            self._sums.append((store, self._arithmetic(operator.add, lambda _: total.get(), addends), total))
        else:
            raise Unsuitable

    def _read_assignment(self, name: str, value: Any) -> None:
        found: Any
        if isinstance(value, numba_ir.Var):
            found = (
                self._indices.get(value.name)
                or self._lookups.get(value.name)
                or self._spans.get(value.name)
                or self._vector(value, self._type(value))
            )
        elif value.op == "getitem" and value.index.name in self._lookups:
            found = self._gather(value.value, self._lookups[value.index.name])
            self._looked_up.add(name)
        elif value.op == "getitem":
            found = self._load(value.value, self._index(value.index))
        elif value.op == "call":
            found = self._call(self._type(value.func).typing_key, value)
        elif value.op == "inplace_binop" and (
            value.lhs.name in self._looked_up or not self._varies(value.lhs)
        ):
            self._addends[name] = value.rhs
            return
        elif value.op == "unary":
            found = self._operation(value.fn, value, [value.value])
        elif value.op in ("binop", "inplace_binop"):
            found = self._operation(
                value.fn if value.op == "binop" else value.immutable_fn, value, [value.lhs, value.rhs]
            )
        else:
            raise Unsuitable
        kinds: dict[type, Any] = {Index: self._indices, _Lookup: self._lookups, Span: self._spans}
        kinds.get(type(found), self._recipes)[name] = found

    def _load(self, array: numba_ir.Var, index: Index) -> Recipe | _Lookup:
        is_plain = index == Index(index.plain) and index.plain.stride == 1
        is_table = is_plain and self._type(array).dtype == types.int64 and "avx512f" in machine.features()
        self._loads.append((self._scalar(array), index) if is_table else self._entry(array, index))
        number = len(self._loads) - 1

        def loaded(copy: _Copy) -> Value:
            return copy.loaded(number)

        return _Lookup(loaded) if is_table else loaded

    def _gather(self, array: numba_ir.Var, lookup: _Lookup) -> Recipe:
        source, _ = self._entry(array, Index(lookup.start))
        return lambda copy: lookup.within(source, copy).load()

    def _call(self, function: Any, call: numba_ir.Expr) -> Index | Recipe | _Lookup:
        if function is intrinsics.READ:
            array, index, guard = call.args
            return self._load(array, self._index(index)._replace(guard=self._span(guard)))
        if function is intrinsics.WRAP:
            return self._wrapped(
                self._index(call.args[0]), self._literal(call.args[1]), self._scalar(call.args[2])
            )
        if function not in intrinsics.LANEWISE:
            raise Unsuitable
        operands = map(self._vector, call.args, self._lower.fndesc.calltypes[call].args)
        return self._lanewise(partial(intrinsics.LANEWISE[function], self._f.builder), list(operands))

    def _wrapped(self, index: Index, shift: int, length: Value) -> Index:
        if index.ring not in (None, Ring(index.plain, length)):
            raise Unsuitable
        moved = index.plain.plus(Affine(0, shift))
        self._interior &= Span((moved.reaching(length.like(0)),), (moved.reaching(length),))
        return Index(moved, ring=Ring(moved, length))

    def _lanewise(self, emit: Callable[..., ir.Value], operands: Sequence[Recipe]) -> Recipe:
        return lambda copy: Value(self._f, emit(*(operand(copy).ir for operand in operands)))

    def _operation(
        self, op: Any, expression: numba_ir.Expr, operands: list[numba_ir.Var]
    ) -> Index | _Lookup | Span | Recipe:
        names, builder = [operand.name for operand in operands], self._f.builder
        if any(name in self._lookups for name in names):
            if op is not operator.add or names[1] not in self._lookups:
                raise Unsuitable
            indices, start = self._lookups[names[1]]
            return _Lookup(indices, start.plus(self._affine(operands[0])))
        if any(name in self._indices for name in names):
            return self._on_index(op, *operands)
        if op is operator.and_ and not any(name in self._recipes for name in names):
            return self._span(operands[0]) & self._span(operands[1])
        kinds = self._lower.fndesc.calltypes[expression].args
        if isinstance(kinds[0], types.Float) and op in _ARITHMETIC:
            return self._arithmetic(op, *map(self._vector, operands, kinds))
        if isinstance(kinds[0], types.Float) and op in _COMPARISONS:
            emit = partial(builder.fcmp_ordered, _COMPARISONS[op])
        elif all(self._type(operand) == types.boolean for operand in operands) and op in _LOGIC:
            emit = getattr(builder, _LOGIC[op])
        elif op is operator.eq and self._literal(operands[1]) == 0:
            emit, operands, kinds = builder.not_, operands[:1], [types.boolean]
        else:
            raise Unsuitable
        return self._lanewise(emit, list(map(self._vector, operands, kinds)))

    def _arithmetic(self, op: Any, *operands: Recipe) -> Recipe:
        builder, a, b = self._f.builder, operands[0], operands[-1]
        if op in (operator.add, operator.sub):
            terms = a, b if op is operator.add else self._arithmetic(operator.neg, b)
            for product, other in (terms, terms[::-1]):
                if isinstance(product, _Product):
                    fused = partial(intrinsics.multiply_add, builder)
                    return self._lanewise(fused, [product.left, product.right, other])
        whole = self._lanewise(partial(getattr(builder, _ARITHMETIC[op]), flags=AS_WRITTEN), operands)
        if op is operator.neg and isinstance(a, _Product):
            return _Product(self._arithmetic(op, a.left), a.right, whole)
        return _Product(a, b, whole) if op is operator.mul else whole

    def _on_index(self, op: Any, *operands: numba_ir.Var) -> Index | Span:
        if op in (operator.add, operator.mul) and not self._varies(operands[0]):
            operands = operands[::-1]
        index, other = self._index(operands[0]), operands[-1]
        if op in (operator.add, operator.sub):
            return index.plus(self._affine(other).times(1 if op is operator.add else -1))
        if op is operator.mul and 0 < index.plain.stride * self._literal(other) <= _WIDEST_STRIDE:
            return index.times(self._literal(other))
        if op not in (operator.lt, operator.ge) or index.ring:
            raise Unsuitable
        bound = (index.plain.reaching(self._scalar(other)),)
        span = Span(highs=bound) if op is operator.lt else Span(lows=bound)
        self._interior &= span
        return span
