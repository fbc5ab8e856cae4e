"""The names in a scheme, some of which stand for families: `z[i]`, and the reductions such as `sum[i]`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

from proxdsl.errors import ModelError
from proxdsl.ir import movement
from proxdsl.ir import pointwise as pw
from proxdsl.ir.sizes import product
from proxdsl.model import arithmetic, values
from proxdsl.model.arguments import CallArguments
from proxdsl.model.linear import Linear, adjoint_sum
from proxdsl.model.members import Cast, Member
from proxdsl.model.scope import Scope, blamed_on
from proxdsl.model.spaces import Field
from proxdsl.syntax import show, tree
from proxdsl.syntax.walk import walk

Key = tuple[str, int]  # a name, and which member of its family


class FamilyScope(Scope):
    """A definition with an index is worked out once for each member of the role with that index."""

    def __init__(self, cast: Cast, builtins: Mapping[str, Any]) -> None:
        super().__init__(cast.context, builtins)
        self._families: dict[str, list[Member]] = {}
        self._members: dict[str, int] = {}  # the member that each index stands for just now
        self._indices: dict[str, str | None] = {}
        for role, members in cast.members.items():
            if role.index in self._families:
                raise ModelError(f"two families use the index {role.index}", "Give each its own.", role.place)
            if role.index:
                self._families[role.index] = members
            for name, part in ((role.name, "function"), (role.operator, "operator")):
                if name:
                    target = tree.Name(name, role.index, place=role.place)
                    self._define(target, partial(self._part, members, role.index, part))

    def _part(self, members: list[Member], index: str | None, part: str) -> Any:
        return getattr(members[self._which(index)], part)

    def _define(self, target: tree.Name, work: Callable[[], Any]) -> None:
        with blamed_on(target.place):
            if target.index and target.index not in self._families:
                raise ModelError(f"no role has the index {target.index}")
            self.define(target.name + "'" * target.primed, work)
            if self._indices.setdefault(target.name, target.index) != target.index:
                raise ModelError(f"{target.name} has an index in one place and another, or none, elsewhere")

    def _which(self, index: str | None) -> int:
        if index and index not in self._members:
            raise ModelError(
                f"the index {index} is not bound here", f"Use sum[{index}](...), or index what is defined."
            )
        return self._members[index] if index else 0

    @contextmanager
    def _binding(self, members: dict[str, int]) -> Iterator[None]:
        outer, self._members = self._members, members
        try:
            yield
        finally:
            self._members = outer

    def _each(self, index: str | None) -> Iterator[int]:
        for k in range(len(self._families[index]) if index else 1):
            with self._binding({**self._members, index: k} if index else self._members):
                yield k

    def _instances(self, lines: Iterable[tree.Define]) -> Iterator[tuple[tree.Define, Key]]:
        for line in lines:
            if line.target.index not in (None, *self._families):
                raise ModelError(f"no role has the index {line.target.index}", "", line.place)
            for k in self._each(line.target.index):
                yield line, (line.target.name, k)

    def _free_index(self, expression: tree.Expression) -> str | None:
        nodes = list(walk(expression))
        reductions = [
            n
            for n in nodes
            if isinstance(n, tree.Apply) and isinstance(n.callee, tree.Name) and n.callee.index
        ]
        bound = {id(inner) for inner in walk(*reductions)}
        return next(
            (
                n.index
                for n in nodes
                if isinstance(n, tree.Name) and n.index in self._families and id(n) not in bound
            ),
            None,
        )

    def _label(self, target: tree.Name) -> str:
        several = target.index and len(self._families[target.index]) > 1
        return f"{target.name}{self._which(target.index) + 1 if several else ''}"

    def get(self, name: str) -> Any:
        if name not in self.definitions:
            return super().get(name)
        index = self._indices[name.rstrip("'")]
        k = self._which(index)
        with self._binding({index: k} if index else {}):
            return self.once((name, k), name, self.definitions[name])

    def lookup(self, name: tree.Name) -> Any:
        index = self._indices.get(name.name)
        if name.index != index:
            raise ModelError(
                f"{name.name} is written {name.name}[{index}]" if index else f"{name.name} is not a family"
            )
        return self.get(name.name + "'" * name.primed)

    def call(self, expression: tree.Apply) -> Any:
        callee = expression.callee
        if not (isinstance(callee, tree.Name) and callee.index):
            return super().call(expression)
        reductions = {"sum": self._sum, "max": self._max, "first": self._first}
        if callee.name not in reductions or callee.index not in self._families:
            raise ModelError(
                f"{show(callee)} cannot be called", "Over a family there are sum[i], max[i] and first[i]."
            )
        arguments = CallArguments(self, expression)
        result = reductions[callee.name](callee.index, arguments)
        arguments.finish()
        return result

    def _sum(self, index: str, arguments: CallArguments) -> Any:
        body = arguments.required("v")
        if isinstance(body, tree.Binary) and body.sign == "@" and isinstance(body.left, tree.Attribute):
            maps, vectors = zip(
                *[(self.evaluate(body.left), self.evaluate(body.right)) for _ in self._each(index)],
                strict=True,
            )
            if all(isinstance(m, Linear) for m in maps) and all(isinstance(v, Field) for v in vectors):
                return adjoint_sum([m.T for m in maps], vectors)
        return values.total(
            [_over_copies(self.evaluate(body), self._families[index][k]) for k in self._each(index)]
        )

    def _max(self, index: str, arguments: CallArguments) -> Field:
        return arithmetic.real_formula(
            "max", pw.maximum, *[arguments.constant("v") for _ in self._each(index)]
        )

    def _first(self, index: str, arguments: CallArguments) -> Field:
        """The value for the first member that is known, when compiling, to meet a condition."""
        condition, value, otherwise = map(arguments.required, ("condition", "value", "otherwise"))
        met = [k for k in self._each(index) if pw.constant_in(self.array(condition, "a condition").nodes[0])]
        with self._binding({**self._members, index: met[0]} if met else self._members):
            return self.array(value if met else otherwise, "a value")


def _over_copies(value: Any, member: Member) -> Any:
    """The sum over the simple terms that one member stands for."""
    if not member.copies:
        return value
    count = pw.size_value(product(member.copies))
    if not isinstance(value, Field):
        return values.multiply(Field.scalar(count), value)
    nodes = (
        movement.sum_over(n, range(-len(n.shape), -len(p.axes))) if n.shape != p.shape else pw.mul(count, n)
        for p, n in value.items
    )
    return Field(value.space, tuple(nodes))
