"""Real and complex arithmetic on arrays."""

from __future__ import annotations

from collections.abc import Callable

from proxdsl.errors import ModelError
from proxdsl.ir import movement
from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Call, Node, Routine
from proxdsl.model.broadcasting import Entry, aligned, entries, from_entries
from proxdsl.model.spaces import Field


def entrywise(formula: Callable[..., Entry], *fields: Field, outer: bool = True) -> Field:
    space, rows = aligned(*fields, outer=outer)
    return from_entries(space, [formula(*row) for row in rows])


def real_formula(name: str, formula: Callable[..., Node], *fields: Field) -> Field:
    if any(field.space.is_complex for field in fields):
        raise ModelError(
            f"'{name}' needs real numbers, but is given complex ones", "Take abs, real or imag first."
        )
    return entrywise(lambda *row: (formula(*(real for real, _ in row)), None), *fields)


def _partwise(formula: Callable[..., Node], *row: Entry) -> Entry:
    real = formula(*(real for real, _ in row))
    if all(imaginary is None for _, imaginary in row):
        return real, None
    return real, formula(*(imaginary or pw.node_of(0) for _, imaginary in row))


def add(a: Field, b: Field, outer: bool = True) -> Field:
    return entrywise(lambda *row: _partwise(pw.add, *row), a, b, outer=outer)


def subtract(a: Field, b: Field) -> Field:
    return entrywise(lambda *row: _partwise(pw.sub, *row), a, b)


def scaled(factor: Node | float, field: Field) -> Field:
    return field.each(lambda node: pw.mul(factor, node))


def _product(a: Entry, b: Entry) -> Entry:
    if a[1] is None or b[1] is None:
        (factor, _), other = (a, b) if a[1] is None else (b, a)
        return _partwise(lambda part: pw.mul(factor, part), other)
    return pw.sub(pw.mul(a[0], b[0]), pw.mul(a[1], b[1])), pw.add(pw.mul(a[0], b[1]), pw.mul(a[1], b[0]))


def multiply(a: Field, b: Field, outer: bool = True) -> Field:
    return entrywise(_product, a, b, outer=outer)


def _squared_modulus(entry: Entry) -> Node:
    return pw.total(pw.mul(part, part) for part in entry if part is not None)


def _conjugate(entry: Entry) -> Entry:
    return entry[0], entry[1] and pw.neg(entry[1])


def _reciprocal(entry: Entry) -> Entry:
    if entry[1] is None:
        return pw.div(1, entry[0]), None
    return _product((pw.div(1, _squared_modulus(entry)), None), _conjugate(entry))


def divide(a: Field, b: Field) -> Field:
    return multiply(a, entrywise(_reciprocal, b))


def conjugate(a: Field) -> Field:
    return entrywise(_conjugate, a)


def _modulus(entry: Entry) -> Node:
    return pw.apply("absolute", entry[0]) if entry[1] is None else pw.sqrt(_squared_modulus(entry))


def modulus(a: Field) -> Field:
    return entrywise(lambda entry: (_modulus(entry), None), a)


def _sign(entry: Entry) -> Entry:
    if entry[1] is None:
        return pw.sign(entry[0]), None
    size = _modulus(entry)
    return _product((pw.where(pw.less(0, size), pw.div(1, size), 0), None), entry)


def sign(a: Field) -> Field:
    return entrywise(_sign, a)


def select(test: Field, a: Field, b: Field) -> Field:
    def formula(condition: Entry, *branches: Entry) -> Entry:
        return _partwise(lambda *parts: pw.where(pw.as_test(condition[0]), *parts), *branches)

    return entrywise(formula, modulus(test) if test.space.is_complex else test, a, b)


def _total(terms: list[Node]) -> Node:
    """Pieces of one shape are added first, so that they share one reduction."""
    shapes = dict.fromkeys(term.shape for term in terms)
    return pw.total(movement.sum_all(pw.total(t for t in terms if t.shape == shape)) for shape in shapes)


def total(a: Field) -> Field:
    values = entries(a)
    imaginary = _total([part for _, part in values if part is not None]) if a.space.is_complex else None
    return from_entries(Field.scalar(0).space, [(_total([real for real, _ in values]), imaginary)])


def dot(a: Field, b: Field) -> Node:
    """The real inner product."""
    _, rows = aligned(a, b)
    return _total([pw.mul(x, y) for row in rows for x, y in zip(*row, strict=True) if x and y])


def largest(a: Field) -> Node:
    """The largest entry, as a constant to the tangent."""

    def of(node: Node) -> Node:
        node = pw.frozen(pw.scalar_in(node))
        return Call(Routine("largest", (("rank", len(node.shape)),)), (node,), ()) if node.shape else node

    return pw.maximum(*map(of, a.nodes))


def everywhere(test: Field) -> Node:
    """Whether a condition holds at every entry."""
    failures = test.each(lambda node: pw.where(pw.as_test(node), 0, 1))
    return pw.apply("equal", total(failures).nodes[0], 0)
