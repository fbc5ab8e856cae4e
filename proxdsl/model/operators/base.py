"""Operators as users write them: linear maps that learn their space when they are applied."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from proxdsl.errors import ModelError, suggestion
from proxdsl.ir.nodes import Node
from proxdsl.ir.sizes import Size
from proxdsl.model.context import Context
from proxdsl.model.linear import Linear, linear_sum, require_short
from proxdsl.model.spaces import Axis, Field, Piece, Space

Over = tuple[tuple[str, Size], ...] | None  # the names in `over=`, with their sizes


class Arguments(Protocol):
    """The arguments of a call, taken in order or by keyword."""

    context: Context
    text: str

    def value(self, name: str, default: Any = ...) -> Any: ...
    def constant(self, name: str) -> Field: ...
    def word(self, name: str, options: Sequence[str] | None, default: Any = ...) -> str: ...
    def flag(self, name: str) -> bool: ...
    def whole(self, name: str, default: Any = ..., most: int = ...) -> int: ...
    def sizes(self, name: str) -> tuple[Size, ...]: ...
    def over(self) -> Over: ...
    def spelling(self, name: str) -> str: ...


@dataclass(eq=False)
class Operator:
    name: str
    build: Callable[[Space], Linear]
    guess_source: Callable[[Space], Space] | None = None  # the input's space, from the output's
    parts: tuple[Operator, ...] = ()  # those that it is made of
    _bound: dict[Space, Linear] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.length: int = sum(part.length for part in self.parts) or 1
        require_short(self.length)

    def bind(self, space: Space) -> Linear:
        if space not in self._bound:
            linear = self.build(space)
            linear.require_groups_kept()
            self._bound[space] = linear
        return self._bound[space]

    def source(self, target: Space) -> Space:
        for space, linear in self._bound.items():
            if linear.range.pieces == target.pieces:
                return space
        if self.guess_source is None:
            raise ModelError(
                f"the shape that {self.name}.T gives for {target} is not known",
                f"Declare its argument `like {self.name} @ [sizes]`.",
            )
        guess = self.guess_source(target)
        if not target.is_complex and self.build(guess).range.is_complex:
            # The adjoint on real arrays would keep only the real part.
            return guess.having(
                replace(piece, part=part) for piece in guess.real.pieces for part in ("re", "im")
            )
        return guess

    @property
    def T(self) -> Operator:
        def build(space: Space) -> Linear:
            return Linear.identity(space).then(self.bind(self.source(space)).T)

        return Operator(f"{self.name}.T", build, lambda space: self.bind(space).range, (self,))

    def after(self, inner: Operator) -> Operator:
        def build(space: Space) -> Linear:
            first = inner.bind(space)
            return first.then(self.bind(first.range))

        return Operator(
            f"{self.name} @ {inner.name}",
            build,
            lambda space: inner.source(self.source(space)),
            (self, inner),
        )

    def plus(self, other: Operator) -> Operator:
        return Operator(
            f"({self.name} + {other.name})",
            lambda s: linear_sum([self.bind(s), other.bind(s)]),
            self.source,
            (self, other),
        )

    def scaled(self, factor: Node) -> Operator:
        return Operator(self.name, lambda space: self.bind(space).scaled(factor), self.source, (self,))


def same_space(space: Space) -> Space:
    return space


def axes_over(piece: Piece, over: Over, what: str) -> tuple[Axis, ...]:
    """The axes that an operator acts along."""
    listed = f"[{', '.join(axis.name for axis in piece.axes)}]"
    if over is None and len(piece.axes) > 2:
        names = ", ".join(axis.name for axis in piece.axes if not axis.channel)
        raise ModelError(
            f"{what} is applied to {listed}, which could be a volume or an image with channels",
            f"Name the axes that it acts along, as in over=({names}), leaving out any channel.",
        )
    if not piece.axes:
        raise ModelError(f"{what} acts along axes, but is applied to a scalar")
    found: list[Axis] = []
    for name, size in over or ():
        named = [axis for axis in piece.axes if axis.name == name]
        named = named or [axis for axis in piece.axes if axis.size == size and axis not in found]
        if not named:
            fix = suggestion(name, (axis.name for axis in piece.axes))
            raise ModelError(f"{what} acts along {name}, but is applied to {listed}", fix)
        if named[0] in found:
            raise ModelError(f"over= names {name} twice")
        found.append(named[0])
    return tuple(found) or piece.axes


def axis_names(space: Space, over: Over, what: str) -> frozenset[str]:
    return frozenset(axis.name for axis in axes_over(space.pieces[0], over, what))


def one_each(values: Sequence[Any], axes: Sequence[Axis], what: str) -> Sequence[Any]:
    """One value for each axis; a single value serves them all."""
    if len(values) not in (1, len(axes)):
        raise ModelError(f"{what} is given {len(values)} values for {len(axes)} axes")
    return values if len(values) > 1 else [values[0]] * len(axes)


def piecewise(change: Callable[[Piece, Node], Sequence[tuple[Piece, Node]]]) -> Callable[[Field], Field]:
    """A forward program that treats each real piece alone. Complex parts stay side by side."""

    def forward(value: Field) -> Field:
        items: list[tuple[Piece, Node]] = []
        for piece, node in value.items:
            new = change(piece, node)
            if piece.part == "im":
                real = items[-len(new) :]
                items[-len(new) :] = [item for pair in zip(real, new, strict=True) for item in pair]
            else:
                items += new
        return Field.from_items(value.space, items)

    return forward


def require_plain(space: Space, what: str) -> Piece:
    if not space.is_plain:
        raise ModelError(f"{what} needs a plain array, but is applied to {space}")
    return space.real.pieces[0]


def require_uniform(space: Space, what: str) -> Piece:
    """The first piece, of a space whose pieces all have its axes."""
    if len({piece.axes for piece in space.pieces}) > 1:
        raise ModelError(f"{what} needs arrays of one shape, but is applied to {space}")
    return space.pieces[0]
