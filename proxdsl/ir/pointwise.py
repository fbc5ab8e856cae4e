"""Builds pointwise instructions, folding constants and the identities that derived code leans on."""

from __future__ import annotations

import math
import operator
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial, reduce
from typing import Any

import numpy as np

from proxdsl.ir.nodes import Along, Constant, Map, Node, Nodes, SizeOf, Spread, View, Window, ordered
from proxdsl.ir.sizes import Shape, Size, as_size

Operand = Node | float

ELEMENTARY = ("sqrt", "exp", "log", "log1p", "expm1", "sin", "cos", "tan", "sinh", "cosh", "tanh", "arctan")
_FOLD: dict[str, Callable[..., Any]] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "neg": np.negative,
    "recip": np.reciprocal,
    "less": operator.lt,
    "at_most": operator.le,
    "equal": operator.eq,
    "and": np.logical_and,
    "or": np.logical_or,
    "not": operator.not_,
    **{name: getattr(np, name) for name in (*ELEMENTARY, "power", "absolute", "floor", "isfinite")},
}

_LONG_SUM = 8
_SIGNS = {"add": (1, 1), "sub": (1, -1), "neg": (-1,)}


def node_of(value: Operand) -> Node:
    return value if isinstance(value, Node) else Constant(float(value) + 0.0)


def size_value(size: Size) -> Node:
    size = as_size(size)
    return node_of(int(size)) if size.is_Integer else SizeOf(size)


def scalar_in(node: Node) -> Node:
    """The scalar that `node` repeats, or else `node`."""
    return node.source if isinstance(node, View) and node.source.shape == () else node


def constant_in(node: Node) -> float | None:
    scalar = scalar_in(node)
    return scalar.value if isinstance(scalar, Constant) else None


def is_zero(node: Node) -> bool:
    return constant_in(node) == 0


def broadcast(value: Operand, shape: Shape) -> Node:
    """Repeats `value` along the leading axes that it lacks."""
    node = scalar_in(node_of(value))
    if node.shape == shape:
        return node
    assert shape[len(shape) - len(node.shape) :] == node.shape, (node.shape, shape)
    return View(node, shape, Spread(tuple(range(-len(node.shape), 0))))


def arguments_of(node: Node, op: str) -> Nodes:
    """The arguments of `node` if it applies `op`, else nothing."""
    return node.arguments if isinstance(node, Map) and node.op == op else ()


def apply(op: str, *values: Operand) -> Node:
    nodes = [node_of(value) for value in values]
    shape = max((node.shape for node in nodes), key=len)
    nodes = [scalar_in(node) for node in nodes]
    core = max((node.shape for node in nodes), key=len)
    arguments = tuple(broadcast(node, core) if node.shape else node for node in nodes)
    if op in _FOLD and all(isinstance(node, Constant) for node in arguments):
        with np.errstate(all="ignore"):
            return broadcast(float(_FOLD[op](*map(constant_in, arguments))), shape)
    simpler = _RULES[op](*arguments) if op in _RULES else None
    return broadcast(Map(op, arguments, core) if simpler is None else simpler, shape)


def add(*values: Operand) -> Node:
    return total(values)


def total(values: Iterable[Operand]) -> Node:
    """A long sum, such as a filter's, goes in halves, which a processor can work on side by side."""
    terms = list(map(node_of, values))
    if len(terms) >= _LONG_SUM:
        terms = [total(terms[: len(terms) // 2]), total(terms[len(terms) // 2 :])]
    return reduce(lambda a, b: apply("add", a, b), terms, node_of(0))


def sub(a: Operand, b: Operand) -> Node:
    return apply("sub", a, b)


def mul(*values: Operand) -> Node:
    return reduce(lambda a, b: apply("mul", a, b), map(node_of, values), node_of(1))


def neg(a: Operand) -> Node:
    return apply("neg", a)


def div(a: Operand, b: Operand) -> Node:
    """Through the reciprocal, which a value and its tangent then share."""
    return mul(a, apply("recip", b))


def sqrt(a: Operand) -> Node:
    return apply("sqrt", a)


def less(a: Operand, b: Operand) -> Node:
    return apply("less", a, b)


def where(test: Node, a: Operand, b: Operand) -> Node:
    return apply("where", test, a, b)


def maximum(*values: Operand) -> Node:
    """A NaN in the first argument comes through, so that a prox cannot hide divergence."""
    return reduce(lambda a, b: where(less(a, b), b, a), map(node_of, values))


def minimum(*values: Operand) -> Node:
    return reduce(lambda a, b: where(less(b, a), b, a), map(node_of, values))


def sign(a: Node) -> Node:
    return where(less(0, a), 1, where(less(a, 0), -1, 0))


def power(base: Node, exponent: Operand) -> Node:
    number = constant_in(node_of(exponent))
    if number is None or not abs(number) <= 8 or 2 * number != int(2 * number):
        return apply("power", base, exponent)
    if number != int(number):
        base, number = sqrt(base), 2 * number
    factor = apply("recip", base) if number < 0 else base
    return broadcast(mul(*[factor] * int(abs(number))), base.shape)


def softplus(a: Node) -> Node:
    return add(maximum(a, 0), apply("log1p", apply("exp", neg(apply("absolute", a)))))


def logcosh(a: Node) -> Node:
    return sub(sub(softplus(mul(2, a)), a), math.log(2))


def as_number(test: Node) -> Node:
    return where(test, 1, 0)


def as_test(number: Node) -> Node:
    branches = arguments_of(number, "where")
    if branches and [constant_in(branch) for branch in branches[1:]] == [1, 0]:
        return branches[0]
    return apply("not", apply("equal", number, 0))


def frozen(node: Node) -> Node:
    """`node` as a constant to the tangent."""
    return node if constant_in(node) is not None else Along(node, node_of(0))


def remainder(whole: Node, part: Node) -> Node:
    """`whole - part`, cancelled symbolically inside branches and factors so that no digits are lost."""
    if branches := arguments_of(part, "where"):
        test, first, second = branches
        return where(test, remainder(whole, first), remainder(whole, second))
    factors = arguments_of(part, "mul")
    if whole in factors:
        factor = factors[factors[0] is whole]
        return mul(_before_repeating(factor, partial(remainder, node_of(1))) or sub(1, factor), whole)
    return sub(whole, part)


def combination(node: Node, leaf: Callable[[Node], bool] = lambda node: False) -> dict[Node, float]:
    """`node` as a weighted sum of other nodes, whatever the order it was written in."""

    def terms(node: Node) -> list[tuple[Node, float]]:
        if leaf(node):
            return []
        if isinstance(node, Map) and node.op in _SIGNS:
            return list(zip(node.arguments, _SIGNS[node.op], strict=True))
        factors = arguments_of(node, "mul")
        if factors and isinstance(factors[0], Constant):
            return [(factors[1], factors[0].value)]
        return []

    root = scalar_in(node)
    weights = defaultdict(float, {root: 1.0})
    for part in reversed(ordered([root], lambda part: not terms(part))):
        weight = weights.pop(part, 0.0) if terms(part) else 0.0
        for term, factor in terms(part):
            weights[term] += weight * factor
    constant = sum(weights.pop(part) * part.value for part in list(weights) if isinstance(part, Constant))
    return {part: weight for part, weight in {**weights, node_of(1): constant}.items() if weight}


def _add(a: Node, b: Node) -> Node | None:
    if is_zero(a) or is_zero(b):
        return b if is_zero(a) else a
    for first, second in ((a, b), (b, a)):
        if negated := arguments_of(second, "neg"):
            return sub(first, negated[0])
        if arguments_of(second, "sub")[1:] == (first,):
            return second.operands[0]
    left, right = arguments_of(a, "mul"), arguments_of(b, "mul")
    if left and right and constant_in(left[0]) == constant_in(right[0]) == 2:  # a modulus's tangent
        return mul(2, add(left[1], right[1]))
    return mul(2, a) if a is b else None


def _sub(a: Node, b: Node) -> Node | None:
    if a is b:
        return node_of(0)
    if is_zero(a) or is_zero(b):
        return add(a, neg(b))
    if arguments_of(b, "sub")[:1] == (a,):
        return b.operands[1]
    negated = arguments_of(b, "neg")
    return add(a, negated[0]) if negated else None


def _mul(a: Node, b: Node) -> Node | None:
    if (isinstance(b, Constant), not b.shape) > (isinstance(a, Constant), not a.shape):
        return mul(b, a)  # constants come first, then scalars
    if isinstance(a, Constant) and a.value in (0, 1, -1):
        return a if a.value == 0 else b if a.value == 1 else neg(b)
    for first, second in ((a, b), (b, a)):
        if negated := arguments_of(first, "neg"):
            return neg(mul(negated[0], second))
    factors = arguments_of(b, "mul")
    if factors and isinstance(a, Constant) and isinstance(factors[0], Constant):
        return mul(a.value * factors[0].value, factors[1])
    if factors and not a.shape and not factors[0].shape and b.shape:
        return mul(mul(a, factors[0]), factors[1])
    if not a.shape and (inside := _inside_factor(b, partial(_scaled_branches, a))):
        return inside
    if factors and [constant_in(one) for one in (*arguments_of(a, "mul")[:1], factors[0])] == [0.5, 2]:
        return mul(a.operands[1], factors[1])
    if (divisor := arguments_of(a, "recip")) and b.shape and (terms := arguments_of(b, "add")):
        scaled = arguments_of(terms[1], "mul")
        if not a.shape and scaled[:1] == divisor:  # a dual step, which Moreau's identity divides out again
            return add(mul(a, terms[0]), scaled[1])
    if a in factors and arguments_of(a, "sqrt"):  # weights, and then their adjoint
        return mul(mul(a, a), factors[factors[0] is a])
    if a is b and isinstance(a, Map) and a.op in ("sqrt", "absolute"):
        return a.arguments[0] if a.op == "sqrt" else mul(a.arguments[0], a.arguments[0])
    return None


def _inside_factor(node: Node, change: Callable[[Node], Node | None]) -> Node | None:
    """A product of two arrays with the first one changed: a shrinkage, which a group and its tangents share."""
    factors = arguments_of(node, "mul")
    changed = _before_repeating(factors[0], change) if factors and factors[0].shape else None
    return changed and mul(changed, factors[1])


def _before_repeating(node: Node, change: Callable[[Node], Node | None]) -> Node | None:
    """A pointwise change, made once for each group if the node repeats one value over its members."""
    if not isinstance(node, View) or isinstance(node.mapping, Window):
        return change(node)
    changed = _before_repeating(node.source, change)
    return View(changed, node.shape, node.mapping) if isinstance(changed, Map | View) else None


def _scaled_branches(scalar: Node, node: Node) -> Node | None:
    """Their product, if it takes nothing but arithmetic on scalars."""
    test, *branches = arguments_of(node, "where") or (node,)
    are_scaled = (not (arguments_of(branch, "mul") or (branch,))[0].shape for branch in branches)
    return (
        where(test, *(mul(scalar, branch) for branch in branches)) if branches and all(are_scaled) else None
    )


def _guarded_threshold(guard: Node, node: Node) -> Node | None:
    """`where(guard, node, 0)` for a scalar guard, which can instead put a threshold out of reach."""
    test, *branches = arguments_of(node, "where") or (node,)
    sides = arguments_of(test, "less")
    if not sides or sides[0].shape or branches[1].shape:
        return None
    return where(less(where(guard, sides[0], math.inf), sides[1]), branches[0], where(guard, branches[1], 0))


def _neg(a: Node) -> Node | None:
    negated = arguments_of(a, "neg")
    return negated[0] if negated else None


def _where(test: Node, a: Node, b: Node) -> Node | None:
    if isinstance(test, Constant):
        return a if test.value else b
    if a is b:
        return a
    is_guard = not test.shape and is_zero(b)
    return _inside_factor(a, partial(_guarded_threshold, test)) if is_guard else None


def _log(a: Node) -> Node | None:
    """Stable forms of the two logarithms whose derivatives otherwise overflow."""
    if inner := arguments_of(a, "cosh"):
        return logcosh(inner[0])
    terms = arguments_of(a, "add")
    others = [term for term in terms if constant_in(term) != 1]
    return _log1p(others[0]) if len(others) == 1 else None


def _log1p(a: Node) -> Node | None:
    inner = arguments_of(a, "exp")
    if inner and not any(arguments_of(x, "absolute") for x in arguments_of(inner[0], "neg")):
        return softplus(inner[0])
    return None


def _logical(absorbing: bool) -> Callable[[Node, Node], Node | None]:
    def rule(a: Node, b: Node) -> Node | None:
        for first, second in ((a, b), (b, a)):
            if isinstance(first, Constant):
                return first if bool(first.value) == absorbing else second
        return None

    return rule


_RULES: dict[str, Callable[..., Node | None]] = {
    "add": _add,
    "sub": _sub,
    "mul": _mul,
    "neg": _neg,
    "where": _where,
    "log": _log,
    "log1p": _log1p,
    "and": _logical(False),
    "or": _logical(True),
}
