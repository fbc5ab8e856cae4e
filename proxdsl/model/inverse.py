"""Exact solves with symmetric operators, wherever their structure allows one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import sympy

from proxdsl.errors import ModelError
from proxdsl.ir import movement
from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Along, Call, Closure, Input, Level, Node, Routine
from proxdsl.ir.sizes import Quotient
from proxdsl.model import arithmetic
from proxdsl.model.eigenvalues import eigenvalues
from proxdsl.model.layout import as_vector, from_vector, vector_length
from proxdsl.model.linear import Atom, Linear, atom, circulant_axes, total_width
from proxdsl.model.spaces import Field, Piece

# What a solve costs beside an iteration of stencils, roughly.
_COSTS = {"diagonal": 0.0, "fourier": 0.5, "dct": 0.6, "banded": 0.7, "dense": 5.0}
_MOST_PARTS = 4


@dataclass(frozen=True)
class Basis:
    """How to solve: after the unitary atoms of `prefix`, the operator has the structure `kind`."""

    kind: str
    prefix: tuple[Atom, ...] = ()

    @property
    def cost(self) -> float:
        return _COSTS[self.kind] + 0.05 * len(self.prefix)

    def core(self, operator: Linear) -> tuple[Atom, ...] | None:
        """The atoms between the prefix and its adjoint."""
        count, atoms = len(self.prefix), operator.atoms
        if not atoms or not count:
            return atoms
        if atoms[:count] == self.prefix == tuple(step.adjoint for step in atoms[: -count - 1 : -1]):
            return atoms[count:-count]
        return None

    def fits(self, operator: Linear) -> bool:
        return all(self._fits(summand) for summand in operator.summands)

    def _fits(self, operator: Linear) -> bool:
        core, pieces = self.core(operator), operator.domain.pieces
        if core is None:
            return False
        half, is_gram = _halved(core)
        if self.kind == "diagonal":
            return is_gram and all(step.entrywise for step in half)
        if self.kind == "fourier":
            return circulant_axes(core) is not None and not _mixes(core, len(pieces))
        if self.kind == "dct":
            return is_gram and len(half) <= 1 and all(step.cosine is not None for step in half)
        if self.kind == "banded":
            return [len(piece.axes) for piece in pieces] == [1] and total_width(core) is not None
        return all(len(piece.axes) <= 1 for piece in pieces)


def _halved(atoms: tuple[Atom, ...]) -> tuple[tuple[Atom, ...], bool]:
    """The first half, and whether the rest is its adjoint."""
    half = atoms[: len(atoms) // 2]
    return half, atoms == (*half, *(step.adjoint for step in reversed(half)))


def _mixes(atoms: Sequence[Atom], count: int) -> bool:
    """Whether `count` pieces are merged into fewer on the way, as a divergence merges directions."""
    return any(
        (len(step.range.pieces) < count and not step.entrywise)
        or any(_mixes(part.atoms, count) for part in step.parts)
        for step in atoms
    )


def bases(operators: Sequence[Linear]) -> Iterator[Basis]:
    """The bases worth trying for sums of these operators' Gram operators, the cheapest first."""
    prefixes: dict[tuple[Atom, ...], None] = {(): None}
    for operator in operators:
        for count, step in enumerate(operator.atoms, 1):
            if not (step.isometry and step.tight and step.norm == 1):
                break
            prefixes[operator.atoms[:count]] = None
    options = [
        Basis(kind, prefix) for kind in _COSTS for prefix in prefixes if not prefix or _COSTS[kind] < 0.7
    ]
    return iter(sorted(options, key=lambda basis: basis.cost))


def basis_for(operator: Linear) -> Basis | None:
    return next((basis for basis in bases(operator.summands) if basis.fits(operator)), None)


def _reciprocal(gain: Node) -> Node:
    return pw.where(pw.less(0, gain), pw.div(1, gain), 0)


def _diagonalised(operator: Linear, basis: Basis, value: Field) -> Field:
    space = basis.prefix[-1].range if basis.prefix else operator.domain
    prefix = Linear(operator.domain, space, pw.node_of(1), basis.prefix)
    cores = [
        (s.coefficient, Linear(space, space, pw.node_of(1), basis.core(s) or ())) for s in operator.summands
    ]
    value = prefix(value)
    if basis.kind == "diagonal":
        gains = reduce(arithmetic.add, (arithmetic.scaled(c, core(space.filled(1))) for c, core in cores))
        return prefix.T(Field(space, tuple(map(pw.mul, gains.each(_reciprocal).nodes, value.nodes))))

    names = {name for _, core in cores for step in core.atoms for name in step.circulant or step.cosine or ()}

    def axes(piece: Piece) -> tuple[int, ...]:
        return tuple(piece.position(axis) for axis in piece.stored if axis.name in names)

    spectra = [(c, eigenvalues(core, basis.kind, list(map(axes, space.pieces)))) for c, core in cores]
    solved = []
    for k, (piece, node) in enumerate(value.items):
        gain = pw.total(pw.mul(c, each[k]) for c, each in spectra)
        filtered = movement.routine("filtered", "filtered", axes=axes(piece), basis=basis.kind)
        solved.append(movement.call(filtered, (node, pw.frozen(_reciprocal(gain))), node.shape))
    return prefix.T(Field(space, tuple(solved)))


def _multiplied_out(operator: Linear) -> list[Linear]:
    """(A + B)ᵀ(A + B) as four terms, in which a matrix meets its own adjoint and so forms AᵀA."""
    first, *rest = operator.atoms or (None,)
    if not (first and first.is_matrix and 0 < len(first.parts) <= _MOST_PARTS and rest == [first.adjoint]):
        return [operator]
    return [right.then(left.T) for right in first.parts for left in first.parts]


def _closure(chains: Sequence[Linear]) -> Closure:
    """Their sum, as a function of vectors."""
    space = chains[0].domain
    probe = Input("probe", (vector_length(space),), Level.DATA, "real", False, True)
    return Closure(
        probe, as_vector(reduce(arithmetic.add, (chain(from_vector(probe, space)) for chain in chains)))
    )


def _symmetric(operator: Linear, options: tuple[tuple[str, Any], ...]) -> Node:
    applied, (half, is_gram) = _closure(_multiplied_out(operator)), _halved(operator.atoms)
    if not (is_gram and operator.has_matrix):
        return Call(Routine("Symmetric", options, kind="object"), (applied,), ())
    root = replace(operator, range=half[-1].range, atoms=half)
    routine = Routine("Gram", (("rows", vector_length(root.range)), *options), kind="object")
    return Call(routine, (applied, _closure([root.T])), ())


def _factorised(operator: Linear, basis: Basis, value: Field) -> Field:
    space, size = operator.domain, vector_length(operator.domain)
    bandwidth = None
    if basis.kind == "banded":
        bandwidth = sympy.Max(
            *(Quotient((total_width(s.atoms) or 0) + sympy.S.One, 2) for s in operator.summands)
        )
    options = (("size", size), ("bandwidth", bandwidth), ("like", ...))
    terms: list[Node] = []
    for summand in operator.summands:  # each is probed once, however often its weight changes
        terms += (
            pw.frozen(summand.coefficient),
            _symmetric(replace(summand, coefficient=pw.node_of(1)), options),
        )
    matrix = Call(Routine("weighted", kind="object"), tuple(terms), ())
    system = Call(Routine("System", options, kind="object"), (matrix,), ())
    solution = movement.call(movement.routine(".solve", ".solve"), (as_vector(value), system), (size,))
    return from_vector(solution, space)


def inverse(operator: Linear) -> Linear:
    basis = basis_for(operator) if operator.domain.pieces == operator.range.pieces else None
    if basis is None:
        raise ModelError(
            f"there is no exact inverse of {operator}",
            "It must be symmetric, and diagonal in space, frequency or the DCT, or act on vectors.",
        )
    solve = _factorised if basis.kind in ("banded", "dense") else _diagonalised

    def forward(value: Field) -> Field:
        if basis.kind == "diagonal":
            return solve(operator, basis, value)
        # If A x = b then A dx = db - dA x: the solve that gives x also gives its tangent.
        solution = solve(operator, basis, value)
        carrier = solve(operator, basis, arithmetic.subtract(value, operator(solution.each(pw.frozen))))
        return replace(solution, nodes=tuple(map(Along, solution.nodes, carrier.nodes)))

    return atom(f"inverse({operator})", operator.domain, forward, norm=float("inf"))
