"""The syntax tree. Nodes compare by content: where they stand in the file does not count."""

from __future__ import annotations

from dataclasses import dataclass, field

from proxdsl.errors import Place


@dataclass(frozen=True)
class Syntax:
    place: Place = field(compare=False, repr=False, kw_only=True)


class Expression(Syntax):
    pass


@dataclass(frozen=True)
class Number(Expression):
    value: int | float


@dataclass(frozen=True)
class Text(Expression):
    value: str


@dataclass(frozen=True)
class Truth(Expression):
    value: bool


@dataclass(frozen=True)
class Name(Expression):
    """`x`, the family member `z[i]`, or the next iterate `x'` or `z[i]'`."""

    name: str
    index: str | None = None
    primed: bool = False


@dataclass(frozen=True)
class Attribute(Expression):
    owner: Expression
    name: str


@dataclass(frozen=True)
class Keyword(Syntax):
    name: str
    value: Expression


@dataclass(frozen=True)
class Apply(Expression):
    callee: Expression
    arguments: tuple[Expression, ...]
    keywords: tuple[Keyword, ...]


@dataclass(frozen=True)
class Unary(Expression):
    """`-` or `not`."""

    sign: str
    operand: Expression


@dataclass(frozen=True)
class Binary(Expression):
    """`* / @ ^ < <= > >= == != and or`. The place is the sign's."""

    sign: str
    left: Expression
    right: Expression


@dataclass(frozen=True)
class Total(Expression):
    """`a + b - c`, kept flat so that a long sum is not a deep tree; `- c` is a `Unary` term."""

    terms: tuple[Expression, ...]


@dataclass(frozen=True)
class Several(Expression):
    """`(a, b)`."""

    items: tuple[Expression, ...]


@dataclass(frozen=True)
class AxisSpec(Syntax):
    """`H`, `Y = 2*H`, or an unnamed size such as `3` or `2*H`."""

    name: str | None
    size: Expression | None

    @property
    def written(self) -> Expression:
        return self.size if self.size and not self.name else Name(self.name or "", place=self.place)


@dataclass(frozen=True)
class Shape(Expression):
    """`[H, W]`."""

    axes: tuple[AxisSpec, ...]


class Statement(Syntax):
    pass


@dataclass(frozen=True)
class Unknown(Statement):
    name: str
    shape: Shape | None
    like: Expression | None
    kind: str  # "real" or "complex"


@dataclass(frozen=True)
class Data(Statement):
    name: str
    shape: Shape | None
    kind: str  # "real", "complex", "bool" or "int"


@dataclass(frozen=True)
class Outside(Statement):
    """`data A: [H, W] -> [V, D]`."""

    name: str
    source: Shape
    target: Shape
    kind: str  # "real" or "complex"


@dataclass(frozen=True)
class Param(Statement):
    name: str
    bounds: tuple[Expression, Expression] | None
    default: Expression | None


@dataclass(frozen=True)
class Choice(Statement):
    name: str
    values: tuple[int, ...]
    default: int | None


@dataclass(frozen=True)
class Define(Statement):
    """`name = value`, and in a scheme also `u[i] = ...`, `x' = ...` and `z[i]' = ...`."""

    target: Name
    value: Expression


@dataclass(frozen=True)
class Signal(Statement):
    name: str
    shape: Shape | None
    value: Expression


@dataclass(frozen=True)
class Observe(Statement):
    """`value` still holds its `noise(...)` term."""

    name: str
    shape: Shape | None
    kind: str  # "real" or "complex"
    value: Expression
    condition: Expression | None


@dataclass(frozen=True)
class Minimize(Statement):
    value: Expression


@dataclass(frozen=True)
class UseScheme(Statement):
    name: str
    settings: tuple[Keyword, ...]


@dataclass(frozen=True)
class Import(Statement):
    path: str


@dataclass(frozen=True)
class Require(Syntax):
    condition: Expression


@dataclass(frozen=True)
class Prox(Syntax):
    """`prox(step) = value`."""

    step: str
    value: Expression


@dataclass(frozen=True)
class Function(Statement):
    """`value` and `lipschitz` are among the definitions."""

    name: str
    parameters: tuple[str, ...]
    definitions: tuple[Define, ...]
    prox: Prox | None
    requires: tuple[Require, ...]


@dataclass(frozen=True)
class Role(Syntax):
    """`f: smooth`, `g[i]: simple` or `h[i]: simple @ K[i]`."""

    name: str
    index: str | None
    kind: str  # "smooth", "simple", "quadratic" or "isotropic"
    operator: str | None


@dataclass(frozen=True)
class Scheme(Statement):
    name: str
    roles: tuple[Role, ...]
    settings: tuple[Define, ...]  # setting a = ..., b[i] = ...
    states: tuple[Define, ...]  # state x = start, z[i] = start
    definitions: tuple[Define, ...]  # u = ..., x' = ...
    adaptations: tuple[Define, ...]  # adapt rho[i] = ...
    residuals: tuple[Expression, ...]  # residual a, b
    requires: tuple[Require, ...]
    result: Expression  # return result when stable a, b[i]
    stable: tuple[Name, ...]
