"""The model's names: its data, params, sizes, unknowns, signals and definitions."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from proxdsl.errors import ModelError, Place
from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Input, Level
from proxdsl.ir.sizes import Size, size_symbol
from proxdsl.model.broadcasting import conformed
from proxdsl.model.context import Context
from proxdsl.model.layout import unpacked
from proxdsl.model.library import Library
from proxdsl.model.linear import Linear, atom
from proxdsl.model.operators.base import Operator, Over
from proxdsl.model.operators.matrices import outside
from proxdsl.model.scope import Scope, blamed_on, listed_axes
from proxdsl.model.sizing import Sizing
from proxdsl.model.spaces import Field, Space
from proxdsl.model.values import Affine, kind_of
from proxdsl.syntax import show, tree

CALL_OPTIONS = frozenset(
    {
        "client",
        "dtype",
        "iterations",
        "max_iterations",
        "probes",
        "progress",
        "risk",
        "seed",
        "settings",
        "tol",
        "truth",
    }
)
MOST_UNKNOWNS = 32


class ModelScope(Scope):
    how_to_define = "Declare it as data or a param, or define it."

    def __init__(self, names: Declarations) -> None:
        super().__init__(names.context, names.builtins)
        self.names = names
        self.is_complex = False  # what a bare list of sizes stands for

    def call(self, expression: tree.Apply) -> Any:
        """The same text gives the same operator, so that it can cancel against its adjoint."""
        result = self.names.operators.get(expression) or super().call(expression)
        if isinstance(result, Operator):
            self.names.operators[expression] = result
        return result

    def size(self, expression: tree.Expression) -> Size:
        return self.names.sizing.size(expression)

    def space(self, shape: tree.Shape) -> Space:
        return self.names.sizing.space(shape, self.is_complex)

    def over(self, expression: tree.Expression) -> Over:
        return tuple((show(item), self.size(item)) for item in listed_axes(expression))


@dataclass(frozen=True)
class Given:
    """An array that the user passes."""

    name: str
    kind: str
    space: Space
    array: Input | None
    matrix: Input | None = None  # the same thing as it was passed, for `matrix` and outside operators
    source: Space | None = None  # what an outside operator acts on


class Declarations:
    def __init__(self, library: Library, sizing: Sizing, file: Place) -> None:
        self.statements, self.sizing, self.file = library.statements, sizing, file
        self.context = Context()
        self.builtins = library.builtins.new_child()
        self.operators: dict[tree.Apply, Operator] = {}
        self.sizes = {size_symbol(name): self.context.namer.fresh(name) for name in sizing.free}
        self._spaces = Scope(self.context, {})
        self.given: dict[str, Given] = {}
        self.params: dict[str, Input] = {}
        self.fixed: dict[str, Any] = {
            name: Field.scalar(pw.size_value(size)) for name, size in sizing.values.items()
        }
        self._check_names()
        for statement in self.statements:
            with blamed_on(statement.place):
                self._declare(statement)

    def every[S: tree.Statement](self, kind: type[S]) -> list[S]:
        return [statement for statement in self.statements if isinstance(statement, kind)]

    def only[S: tree.Statement](self, kind: type[S], word: str, example: str) -> S:
        found = self.every(kind)
        if not found:
            raise ModelError(f"the model has no '{word}' line", f"Add one, such as: {example}", self.file)
        if len(found) > 1:
            raise ModelError(f"the model has more than one '{word}' line", "Keep one.", found[1].place)
        return found[0]

    def _check_names(self) -> None:
        seen = {name: None for name in self.sizing.values if name not in self.sizing.choices}
        for name in sorted(seen.keys() & CALL_OPTIONS):
            raise ModelError(f"the size '{name}' has the name of a call option", "Rename it.", self.file)
        for statement in self.statements:
            if isinstance(statement, tree.UseScheme | tree.Minimize):
                continue
            name = statement.target.name if isinstance(statement, tree.Define) else vars(statement)["name"]
            if name in seen:
                clash = "is also the name of a size" if name in self.sizing.values else "is defined twice"
                raise ModelError(f"'{name}' {clash}", "Rename one of them.", statement.place)
            if name in CALL_OPTIONS and not isinstance(statement, tree.Define | tree.Unknown | tree.Signal):
                raise ModelError(f"'{name}' is the name of a call option", "Rename it.", statement.place)
            seen[name] = None

    def declare_array(self, name: str, kind: str, space: Space, level: Level) -> Field:
        array, value = unpacked(self.context.namer.fresh(name), space, level)
        matrix = None
        if len(space.pieces[0].axes) == 2 and level == Level.DATA:
            matrix = Input(self.context.namer.fresh(f"{name}_matrix"), (), level, "object")
            self.context.matrices[value] = matrix
        if kind == "bool":
            self.context.masks.add(value)
        self.given[name] = Given(name, kind, space, array, matrix)
        self.context.name(name, value)
        return value

    def _declare(self, statement: tree.Statement) -> None:
        match statement:
            case tree.Data(name=name, kind=kind):
                self.fixed[name] = self.declare_array(
                    name, kind, self.sizing.space(statement.shape, kind == "complex"), Level.DATA
                )
            case tree.Outside(name=name, kind=kind):
                source, target = (
                    self.sizing.space(s, kind == "complex") for s in (statement.source, statement.target)
                )
                operator = Input(self.context.namer.fresh(name), (), Level.DATA, "object")
                self.given[name] = Given(name, "operator", target, None, operator, source)
                self.fixed[name] = outside(operator, name, source, target)
            case tree.Param(name=name):
                self.params[name] = Input(self.context.namer.fresh(name), (), Level.WEIGHTS)
                self.fixed[name] = Field.scalar(self.params[name])
            case tree.Choice(name=name, values=values):
                if min(values) < 1 or len(set(values)) < len(values):
                    raise ModelError(f"the values of {name} must be different whole numbers from 1 up")
                if statement.default not in (None, *values):
                    raise ModelError(f"the default of {name} is not among its values")

    def scope(self, bound: Mapping[str, Any]) -> ModelScope:
        """The model's names, those in `bound` standing for the values given."""
        scope = ModelScope(self)
        scope.define_all(self.every(tree.Define))
        for signal in self.every(tree.Signal):
            scope.define(signal.name, partial(self._signal, scope, signal))
        for name in self.fixed.keys() | self.given.keys():
            scope.definitions[name] = partial(self.fixed.__getitem__, name)
        for unknown in self.every(tree.Unknown):
            scope.define(unknown.name, partial(self._affine, unknown.name))
        scope.definitions.update({name: partial(bound.__getitem__, name) for name in bound})
        return scope

    @cached_property
    def symbolic(self) -> ModelScope:
        return self.scope({})

    def shaped(self, value: Any, shape: tree.Shape | None, what: str, is_complex: bool = False) -> Any:
        """`value` with the axes that its declaration gives it."""
        if not isinstance(value, Field | Affine):
            raise ModelError(f"{what} must be an array, but is {kind_of(value)}")
        found = value.space if isinstance(value, Field) else value.linear.range
        if found.overlaps:
            raise ModelError(
                f"{what} cannot be overlapping blocks", "Use them inside a term, such as norm21."
            )
        space = self.sizing.space(shape) if shape else found
        space = space.complex if is_complex or found.is_complex else space
        return conformed(value, space) if isinstance(value, Field) else value.into(space)

    def _signal(self, scope: Scope, signal: tree.Signal) -> Any:
        with blamed_on(signal.place):
            return scope.named(
                signal.name, self.shaped(scope.evaluate(signal.value), signal.shape, "a signal")
            )

    def _space_of(self, unknown: tree.Unknown) -> Space:
        with blamed_on(unknown.place):
            return self._spaces.once(unknown.name, unknown.name, partial(self._unknown_space, unknown))

    def _unknown_space(self, unknown: tree.Unknown) -> Space:
        if unknown.like is None:
            return self.sizing.space(unknown.shape, unknown.kind == "complex")
        scope = self.scope({})
        scope.is_complex = unknown.kind == "complex"
        for other in self.every(tree.Unknown):
            scope.definitions[other.name] = partial(self._space_of, other)
        like = scope.evaluate(unknown.like)
        like = like.space if isinstance(like, Field) else like
        if not isinstance(like, Space):
            raise ModelError(
                "`like` needs an operator applied to sizes", "Write like grad() @ [H, W].", unknown.like.place
            )
        return Space(like.complex.pieces if scope.is_complex else like.pieces)

    @cached_property
    def unknowns(self) -> dict[str, Space]:
        declared = self.every(tree.Unknown)
        if not 0 < len(declared) <= MOST_UNKNOWNS:
            raise ModelError(
                f"a model needs from 1 to {MOST_UNKNOWNS} unknowns",
                "Declare one, such as: unknown x[H, W]",
                self.file,
            )
        return {unknown.name: self._space_of(unknown) for unknown in declared}

    @cached_property
    def domain(self) -> Space:
        """All the unknowns as one array."""
        if len(self.unknowns) == 1:
            return next(iter(self.unknowns.values()))
        return Space(
            tuple(replace(p, owner=name) for name, space in self.unknowns.items() for p in space.pieces)
        )

    def part(self, name: str, value: Field) -> Field:
        return Field(
            self.unknowns[name], tuple(node for piece, node in value.items if piece.owner in ("", name))
        )

    def _affine(self, name: str) -> Affine:
        if len(self.unknowns) == 1:
            return Affine(Linear.identity(self.domain))
        gains = {("", name): pw.node_of(1)}
        return Affine(
            atom(name, self.domain, partial(self.part, name), tight=True, entrywise=True, gains=gains)
        )

    def at(self, solution: Field) -> ModelScope:
        return self.scope({name: self.part(name, solution) for name in self.unknowns})

    @property
    def outputs(self) -> Sequence[str]:
        """The results' names; the first is `.x`."""
        return [*(signal.name for signal in self.every(tree.Signal)), *self.unknowns]

    def param_range(self, param: tree.Param) -> dict[str, float | None]:
        def number(expression: tree.Expression) -> float:
            known = pw.constant_in(
                self.symbolic.array(expression, "a param's range").number("a param's range")
            )
            if known is None or not known >= 0:
                raise ModelError(
                    "a param's range and default must be fixed numbers, not negative", "", expression.place
                )
            return known

        with blamed_on(param.place):
            low, high = map(number, param.bounds) if param.bounds else (0.0, math.inf)
            default = number(param.default) if param.default else None
            if not low < high:
                raise ModelError(f"the range of {param.name} is empty", "Put the lower bound first.")
            if default is not None and not (low <= default <= high and default < math.inf):
                raise ModelError(f"the default of {param.name} lies outside its range")
        return {"low": low, "high": high if high < math.inf else None, "default": default}
