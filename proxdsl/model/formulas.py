"""The built-in functions that formulas are written with."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import sympy

from proxdsl.errors import ModelError
from proxdsl.ir import movement
from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Along, Call, Input, Level, Node, Routine
from proxdsl.ir.sizes import Size, product
from proxdsl.model import arithmetic
from proxdsl.model.arguments import CallArguments
from proxdsl.model.broadcasting import Entry, entries, from_entries
from proxdsl.model.constraints import indicator
from proxdsl.model.groups import group_sum
from proxdsl.model.layout import packed
from proxdsl.model.linear import atom
from proxdsl.model.operators.base import require_plain
from proxdsl.model.spaces import Axis, Field, Space
from proxdsl.model.values import Affine


def _of_arrays(formula: Callable[..., Field], *names: str) -> Callable[[CallArguments], Field]:
    return lambda arguments: formula(*map(arguments.constant, names))


def _real(name: str, formula: Callable[..., Node], *names: str) -> Callable[[CallArguments], Field]:
    return _of_arrays(partial(arithmetic.real_formula, name, formula), *names or ("v",))


def _on_entries(formula: Callable[[Entry], Node]) -> Callable[[Field], Field]:
    return partial(arithmetic.entrywise, lambda entry: (formula(entry), None))


def _linear(
    formula: Callable[[Field], Field], norm: Callable[[Node], Node] = lambda count: pw.node_of(1)
) -> Callable[[CallArguments], Field | Affine]:
    """A formula that may also take the unknowns. `norm` gives its operator norm from the count of entries."""

    def function(arguments: CallArguments) -> Field | Affine:
        v = arguments.value("v")
        if not isinstance(v, Affine):
            return formula(arguments.constant("v"))
        space = v.linear.range
        is_zero = all(map(pw.is_zero, formula(space.placeholder()).nodes))
        bound = norm(_count(space.placeholder()).nodes[0])
        return v.then(atom(arguments.callee, space, formula, norm=bound, tight=not is_zero))

    return function


def _extreme(name: str, pick: Callable[..., Node], orientation: float) -> Callable[[CallArguments], Field]:
    def function(arguments: CallArguments) -> Field:
        fields = [arguments.scope.array(e, f"an argument of {name}") for e in arguments.rest("a")]
        combined = arithmetic.real_formula(name, pick, *fields)
        if len(fields) > 1:
            return combined
        top = pw.mul(orientation, arithmetic.largest(arithmetic.scaled(orientation, combined)))
        at_top = combined.each(lambda node: pw.as_number(pw.apply("equal", node, top)))
        return Field.scalar(
            Along(top, pw.div(arithmetic.dot(at_top, combined), arithmetic.total(at_top).nodes[0]))
        )

    return function


def _finite(entry: Entry) -> Node:
    tests = [pw.apply("isfinite", part) for part in entry if part is not None]
    return pw.as_number(reduce(partial(pw.apply, "and"), tests))


def _count(v: Field) -> Field:
    return Field.scalar(pw.size_value(sum(product(real.shape) for real, _ in entries(v))))


def _simplex_level(v: Field) -> Field:
    """The sort finds the support. On it the level is a mean, and takes its tangent from that."""
    arithmetic.real_formula("simplex", lambda node: node, v)
    level = Call(Routine("simplex_level"), (pw.frozen(packed(v)),), ())
    support = v.each(lambda node: pw.as_number(pw.less(level, node)))
    return Field.scalar(Along(level, pw.div(arithmetic.dot(support, v), arithmetic.total(support).nodes[0])))


def _matrix(v: Field) -> tuple[Node, tuple[Size, Size], tuple[tuple[str, Any], ...]]:
    piece = require_plain(v.space, "nuclear")
    if len(piece.axes) != 2:
        raise ModelError(f"singular values need an array with two axes, not {v.space}")
    node = movement.interleave(*v.nodes) if v.space.is_complex else v.nodes[0]
    return node, (piece.shape[0], piece.shape[1]), (("interleaved", v.space.is_complex),)


def _singular_values(v: Field) -> Field:
    node, shape, options = _matrix(v)
    space = Space.of([Axis("rank", sympy.Min(*shape))])
    return Field(space, (Call(Routine("singular_values", options), (node,), space.pieces[0].shape),))


def _shrink_singular(v: Field, t: Field) -> Field:
    node, shape, options = _matrix(v)
    factors = Call(Routine("svd", options), (node,), ((sum(shape) + 1) * sympy.Min(*shape) * len(v.nodes),))
    routine = Routine("shrink_singular", (("shape", shape), *options))
    shrunk = Call(routine, (factors, t.number("the threshold")), node.shape)
    return from_entries(v.space, [movement.deinterleave(shrunk) if v.space.is_complex else (shrunk, None)])


EPSILON = Field.scalar(Input("eps", (), Level.DATA))
FORMULAS: dict[str, Any] = {
    **{name: _real(name, partial(pw.apply, name)) for name in (*pw.ELEMENTARY, "floor")},
    "atan": _real("atan", partial(pw.apply, "arctan")),
    "softplus": _real("softplus", pw.softplus),
    "logcosh": _real("logcosh", pw.logcosh),
    "clip": _real("clip", lambda v, lo, hi: pw.minimum(pw.maximum(v, lo), hi), "v", "lo", "hi"),
    "min": _extreme("min", pw.minimum, -1),
    "max": _extreme("max", pw.maximum, 1),
    "indicator": _real("indicator", lambda holds: indicator(pw.as_test(holds)), "condition"),
    "abs": _of_arrays(arithmetic.modulus, "v"),
    "sign": _of_arrays(arithmetic.sign, "v"),
    "conj": _linear(arithmetic.conjugate),
    "real": _linear(_on_entries(lambda entry: entry[0])),
    "imag": _linear(_on_entries(lambda entry: entry[1] or pw.node_of(0))),
    "finite": _of_arrays(_on_entries(_finite), "v"),
    "where": _of_arrays(arithmetic.select, "condition", "a", "b"),
    "sum": _linear(arithmetic.total, pw.sqrt),
    "group_sum": _of_arrays(group_sum, "v"),
    "count": _of_arrays(_count, "v"),
    "mean": _linear(
        lambda v: arithmetic.divide(arithmetic.total(v), _count(v)), lambda count: pw.div(1, pw.sqrt(count))
    ),
    "dot": _of_arrays(lambda a, b: Field.scalar(arithmetic.dot(a, b)), "a", "b"),
    "norm": _of_arrays(lambda v: Field.scalar(pw.sqrt(arithmetic.dot(v, v))), "v"),
    "zeros": _of_arrays(lambda v: v.each(lambda node: pw.broadcast(0, node.shape)), "like"),
    "simplex_level": _of_arrays(_simplex_level, "v"),
    "singular_values": _of_arrays(_singular_values, "v"),
    "shrink_singular": _of_arrays(_shrink_singular, "v", "t"),
    "eps": EPSILON,
    "pi": Field.scalar(math.pi),
    "inf": Field.scalar(math.inf),
}
