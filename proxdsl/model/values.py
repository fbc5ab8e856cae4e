"""What expressions evaluate to, and what the signs do to each pair of them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import TYPE_CHECKING, Any

from proxdsl.errors import ModelError, Place
from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Node
from proxdsl.model import arithmetic
from proxdsl.model.broadcasting import conformed
from proxdsl.model.linear import Linear, linear_sum, widest
from proxdsl.model.operators.base import Operator, same_space
from proxdsl.model.operators.entrywise import diagonal
from proxdsl.model.spaces import Field, Space

if TYPE_CHECKING:
    from proxdsl.model.penalties import Penalty

MOST_TERMS = 500


@dataclass(frozen=True)
class Affine:
    """K x + b, for the unknowns x."""

    linear: Linear
    offset: Field | None = None
    offset_is_masked: bool = True  # b is zero wherever K's last mask drops an entry

    def __call__(self, value: Field) -> Field:
        return self.shifted(self.linear(value))

    def shifted(self, value: Field) -> Field:
        return value if self.offset is None else Field(value.space, arithmetic.add(value, self.offset).nodes)

    def then(self, outer: Linear) -> Affine:
        outer.require_groups_kept()
        masked = self.offset is None or (outer.atoms[-1].masks if outer.atoms else self.offset_is_masked)
        return Affine(self.linear.then(outer), self.offset and outer(self.offset), masked)

    def into(self, space: Space) -> Affine:
        return replace(
            self, linear=self.linear.into(space), offset=self.offset and conformed(self.offset, space)
        )


@dataclass(frozen=True)
class Term:
    """weight * penalty(argument)."""

    penalty: Penalty
    argument: Affine
    label: str
    place: Place
    weight: Node


@dataclass(frozen=True)
class Objective:
    terms: tuple[Term, ...]
    constant: Node

    def __post_init__(self) -> None:
        if len(self.terms) > MOST_TERMS:
            raise ModelError(f"an objective may have {MOST_TERMS} terms", "Stack like terms into one array.")


@dataclass(frozen=True)
class Bundle:
    """A thing with attributes, such as a role. Each is worked out when it is asked for."""

    description: str
    attributes: Mapping[str, Callable[[], Any]]


class NotLinear(ModelError):
    """The unknowns enter a formula, which only a signal or a function's body may let them do."""


def refusal(cause: str, *culprits: Any) -> ModelError:
    if any(isinstance(culprit, Affine | Objective) for culprit in culprits):
        return NotLinear(
            cause, "The unknowns may enter only linearly, as the first argument of a function such as norm1."
        )
    return ModelError(cause)


def kind_of(value: Any) -> str:
    match value:
        case Field():
            return "a number" if value.space.is_scalar else f"an array {value.space}"
        case Affine():
            return "an expression in the unknowns"
        case Operator() | Linear():
            return "an operator"
        case Objective():
            return "a term of the objective"
        case Bundle():
            return value.description
        case str():
            return "text"
        case tuple():
            return "a list"
    return "a function" if callable(value) else "a kernel"


def _mismatch(sign: str, left: Any, right: Any) -> ModelError:
    cause = f"'{sign}' cannot combine {kind_of(left)} with {kind_of(right)}"
    if isinstance(left, Operator) and sign != "@":
        return ModelError(cause, "Apply an operator with @.")
    if isinstance(left, Field) and sign == "@":
        return ModelError(cause, "Wrap an array in matrix(...) or diag(...) to make it an operator.")
    if sign == "+" and {type(left), type(right)} == {Affine, Objective}:
        return NotLinear(
            cause, "Each term must be a function of the unknowns, such as sum_squares(...) or norm1(...)."
        )
    return refusal(cause, left, right)


def total(values: Sequence[Any]) -> Any:
    arrays = [value for value in values if isinstance(value, Field)]
    others = [value for value in values if not isinstance(value, Field)]
    if not others:
        return reduce(arithmetic.add, arrays)
    first = others[0]
    family: Any = (Operator, Linear) if isinstance(first, Operator | Linear) else type(first)
    for value in values:
        if not isinstance(value, family) and not (isinstance(value, Field) and family in (Affine, Objective)):
            raise _mismatch("+", first, value)
    if isinstance(first, Objective):
        constants = [array.number("what is added to the objective") for array in arrays]
        terms = tuple(term for objective in others for term in objective.terms)
        return Objective(terms, pw.total([*constants, *(objective.constant for objective in others)]))
    if isinstance(first, Affine):
        spaces = [
            *(affine.linear.range for affine in others if len(others) > 1),
            *(array.space for array in arrays),
        ]
        if any(space.overlaps for space in spaces):
            raise ModelError(
                "overlapping blocks cannot be added", "Add first: blocks(B, overlap=true) @ (x + u)."
            )
        linear = linear_sum([affine.linear for affine in others])
        offsets = [*(affine.offset for affine in others if affine.offset), *arrays]
        space = reduce(widest, (offset.space for offset in offsets), linear.range)
        offset = reduce(arithmetic.add, (conformed(offset, space) for offset in offsets)) if offsets else None
        return Affine(linear.into(space), offset, offset is None)
    if bound := next((value for value in others if isinstance(value, Linear)), None):
        return linear_sum([v if isinstance(v, Linear) else v.bind(bound.domain) for v in others])
    if isinstance(first, Operator):
        return reduce(Operator.plus, others)
    raise _mismatch("+", first, values[-1])


def multiply(left: Any, right: Any) -> Any:
    factor, other = (left, right) if isinstance(left, Field) else (right, left)
    if isinstance(factor, Field):
        match other:
            case Field():
                return arithmetic.multiply(left, right)
            case Affine():
                return other.then(diagonal(factor, "the factor", other.linear.range))
            case Operator() if not factor.space.is_scalar or factor.space.is_complex:
                return Operator(
                    "diag", lambda space: diagonal(factor, "the factor", space), same_space
                ).after(other)
            case Operator() | Linear():
                return other.scaled(factor.number("what multiplies an operator"))
            case Objective():
                if not factor.space.is_scalar:
                    cause = f"the weight of a term must be one real number, but is {factor.space}"
                    raise ModelError(cause, "Put weights for the entries inside, as in norm1(w * x).")
                weight = factor.number("the weight of a term")
                terms = tuple(replace(term, weight=pw.mul(weight, term.weight)) for term in other.terms)
                return Objective(terms, pw.mul(weight, other.constant))
    raise _mismatch("*", left, right)


def applied(left: Any, right: Any) -> Any:
    if isinstance(left, Operator) and isinstance(right, Operator):
        return left.after(right)
    if isinstance(left, Linear) and isinstance(right, Operator):
        right = right.bind(right.source(left.domain))
    spaces = {
        Field: lambda: right.space,
        Affine: lambda: right.linear.range,
        Linear: lambda: right.range,
        Space: lambda: right,
    }
    if not isinstance(left, Operator | Linear) or type(right) not in spaces:
        raise _mismatch("@", left, right)
    linear = left.bind(spaces[type(right)]()) if isinstance(left, Operator) else left
    if isinstance(right, Space) and linear.range.overlaps:
        raise ModelError(
            "an unknown cannot be like overlapping blocks",
            "Write norm21(blocks(...) @ x).",
        )
    if isinstance(right, Space):
        return linear.range
    return linear(right) if isinstance(right, Field) else right.then(linear)


def _compare(op: str, swap: bool = False, negate: bool = False) -> Callable[[Node, Node], Node]:
    def formula(a: Node, b: Node) -> Node:
        test = pw.apply(op, b, a) if swap else pw.apply(op, a, b)
        return pw.as_number(pw.apply("not", test) if negate else test)

    return formula


_REAL_SIGNS: dict[str, Callable[[Node, Node], Node]] = {
    "^": pw.power,
    "<": _compare("less"),
    "<=": _compare("at_most"),
    ">": _compare("less", swap=True),
    ">=": _compare("at_most", swap=True),
    "==": _compare("equal"),
    "!=": _compare("equal", negate=True),
    "and": lambda a, b: pw.as_number(pw.apply("and", pw.as_test(a), pw.as_test(b))),
    "or": lambda a, b: pw.as_number(pw.apply("or", pw.as_test(a), pw.as_test(b))),
}


def _squared(objective: Objective, exponent: Field) -> Objective:
    term, *others = objective.terms
    penalty = term.penalty.squared
    if others or not penalty or exponent != Field.scalar(2) or not pw.is_zero(objective.constant):
        raise NotLinear("a term cannot be raised to a power", "For a squared norm, write sum_squares(...).")
    return replace(
        objective, terms=(replace(term, penalty=penalty, weight=pw.mul(term.weight, term.weight)),)
    )


def binary(sign: str, left: Any, right: Any) -> Any:
    if sign == "@":
        return applied(left, right)
    if sign == "*":
        return multiply(left, right)
    if sign == "/" and isinstance(right, Field):
        return multiply(left, arithmetic.divide(Field.scalar(1), right))
    if isinstance(left, Field) and isinstance(right, Field):
        return arithmetic.real_formula(sign, _REAL_SIGNS[sign], left, right)
    if sign == "^" and isinstance(left, Objective) and isinstance(right, Field):
        return _squared(left, right)
    raise _mismatch(sign, left, right)


def unary(sign: str, value: Any) -> Any:
    if sign == "-":
        return multiply(Field.scalar(-1), value)
    return binary("==", value, Field.scalar(0))
