"""Linear maps between known spaces: chains of atoms that declare their structure."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import Any

from proxdsl.errors import ModelError
from proxdsl.ir import movement
from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Node
from proxdsl.ir.sizes import Size, product
from proxdsl.ir.transpose import pullback
from proxdsl.model import arithmetic
from proxdsl.model.broadcasting import common_space, conformed
from proxdsl.model.spaces import Field, Space

MOST_STEPS = 500
_GROUP_LAST = "Group last, as in norm21(blocks(B, overlap=true) @ K @ x)."

Gains = dict[tuple[str, str], Node]  # bounds on the blocks (to, from) between unknowns


@dataclass(frozen=True, eq=False)
class Atom:
    """A map K that is given by its forward program. Its adjoint is derived."""

    name: str
    domain: Space
    forward: Callable[[Field], Field]
    norm: Node | float = 1.0  # an upper bound, and exact if K is an isometry or tight
    isometry: bool = False  # KᵀK = norm² I
    tight: bool = False  # KKᵀ = norm² I, on the entries kept if it `masks`
    masks: bool = False
    tight_if: tuple[Node, str] | None = None  # a test on the data that makes it tight, and its wording
    entrywise: bool = False  # each output reads one input, so KᵀK is diagonal
    weights: bool = False  # a diagonal of weights or a mask
    copies: int = 0  # how many leading axes it adds
    circulant: frozenset[str] | None = None  # it commutes with periodic shifts along these axes
    cosine: frozenset[str] | None = None  # the DCT along these axes diagonalises KᵀK
    width: Size | None = None  # in 1-D, how far apart the inputs of one output lie
    power: Node | None = None  # the half spectrum of KᵀK and KKᵀ, if K is circulant along the last axes
    blurs: bool = False  # it all but removes some frequencies, which gradient steps restore slowly
    is_matrix: bool = False
    periodic: Callable[[], Linear] | None = None  # the same map as a circulant one, then a selection
    parts: tuple[Linear, ...] = ()  # it is their sum
    gains: Gains | None = None
    transposes: Atom | None = field(default=None, repr=False)

    @cached_property
    def range(self) -> Space:
        return self.transposes.domain if self.transposes else self.forward(self.domain.placeholder()).space

    @cached_property
    def adjoint(self) -> Atom:
        return self.transposes or Atom(
            f"{self.name}.T",
            self.range,
            lambda value: adjoint_sum([self.linear], [value]),
            self.norm,
            isometry=self.tight and not self.masks,
            tight=self.isometry or self.masks,
            masks=self.masks,
            entrywise=self.entrywise and self.tight and not self.parts,
            circulant=self.circulant,
            width=self.width,
            power=self.power,
            is_matrix=self.is_matrix,
            gains=self.gains and {(b, a): gain for (a, b), gain in self.gains.items()},
            transposes=self,
        )

    @property
    def linear(self) -> Linear:
        return Linear(self.domain, self.range, pw.node_of(1), (self,))


def atom(name: str, domain: Space, forward: Callable[[Field], Field], **facts: Any) -> Linear:
    return Atom(name, domain, forward, **facts).linear


@dataclass(frozen=True)
class Linear:
    """A scalar times a chain of atoms, the first applied first."""

    domain: Space
    range: Space
    coefficient: Node
    atoms: tuple[Atom, ...] = ()

    def __post_init__(self) -> None:
        require_short(self.length)

    @cached_property
    def length(self) -> int:
        return sum(1 + sum(part.length for part in (step.transposes or step).parts) for step in self.atoms)

    @staticmethod
    def identity(space: Space) -> Linear:
        return Linear(space, space, pw.node_of(1))

    def __call__(self, value: Field) -> Field:
        value = conformed(value, self.domain)
        for step in self.atoms:
            value = step.forward(Field(step.domain, value.nodes))
        return arithmetic.scaled(self.coefficient, Field(self.range, value.nodes))

    @property
    def T(self) -> Linear:
        return Linear(
            self.range, self.domain, self.coefficient, tuple(a.adjoint for a in reversed(self.atoms))
        )

    @property
    def gram(self) -> Linear:
        return self.then(self.T)

    @property
    def summands(self) -> tuple[Linear, ...]:
        if len(self.atoms) == 1 and self.atoms[0].parts:
            return tuple(part.scaled(self.coefficient) for part in self.atoms[0].parts)
        return (self,)

    def scaled(self, factor: Node | float) -> Linear:
        return replace(self, coefficient=pw.mul(factor, self.coefficient))

    def then(self, outer: Linear) -> Linear:
        inner = self.into(outer.domain)
        atoms, coefficient = list(inner.atoms), pw.mul(inner.coefficient, outer.coefficient)
        for step in outer.atoms:
            if atoms and atoms[-1].isometry and atoms[-1].adjoint is step:
                coefficient = pw.mul(coefficient, pw.mul(step.norm, atoms.pop().norm))
            else:
                atoms.append(step)
        return Linear(inner.domain, outer.range, coefficient, tuple(atoms))

    def into(self, space: Space) -> Linear:
        """The same map with its result broadcast to `space`."""
        source = self.range.placeholder()
        result = conformed(source, space)
        if result.nodes == source.nodes:
            return replace(self, range=space)
        repeats = pw.div(_entry_count(space), _entry_count(self.range))
        same = len(space.pieces) == len(source.nodes) and len(space.pieces[0].axes) == len(
            source.space.pieces[0].axes
        )
        spread = atom(
            "broadcast",
            self.range,
            lambda value: conformed(value, space),
            norm=1.0 if same else pw.sqrt(repeats),
            isometry=True,
            tight=same,
            entrywise=True,
        )
        return self.then(spread)

    def require_groups_kept(self) -> None:
        """Labels belong to the entries as they lie, and overlapping blocks stand for several terms."""
        for step in self.atoms:
            if (step.transposes and step.transposes.copies) or any(
                a.copies for p in step.parts for a in p.atoms
            ):
                raise ModelError("overlapping blocks cannot be added or transposed", _GROUP_LAST)
        labelled = any(tiling.labels for tiling in self.domain.tilings)
        if any(self.domain.overlaps or (labelled and not step.weights) for step in self.atoms):
            raise ModelError(
                f"{self} cannot follow {'labels' if labelled else 'overlapping blocks'}",
                _GROUP_LAST,
            )

    def cut(self, position: int) -> tuple[Linear, Linear]:
        """The first atoms with the scalar, and the rest."""
        if position == len(self.atoms):
            return self, Linear.identity(self.range)
        middle = self.atoms[position].domain
        inner = Linear(self.domain, middle, self.coefficient, self.atoms[:position])
        return inner, Linear(middle, self.range, pw.node_of(1), self.atoms[position:])

    @property
    def in_periodic_form(self) -> Linear:
        atoms = [
            part for step in self.atoms for part in (step.periodic().atoms if step.periodic else (step,))
        ]
        return replace(self, atoms=tuple(atoms))

    @cached_property
    def gains(self) -> Gains:
        gains = {(owner, owner): pw.apply("absolute", self.coefficient) for owner in self.domain.owners}
        for step in self.atoms:
            blocks = step.gains or {(owner, owner): pw.node_of(step.norm) for owner in step.domain.owners}
            gains = _summed(
                [
                    {(to, source): pw.mul(a, b)}
                    for (to, m), a in blocks.items()
                    for (n, source), b in gains.items()
                    if m == n
                ]
            )
        return gains

    @cached_property
    def norm(self) -> Node:
        """An upper bound on the operator norm: Schur's or Frobenius's on the blocks, whichever is less."""
        if len(self.gains) <= 1:
            return pw.total(self.gains.values())
        rows, columns = (
            _summed([{(key[k], ""): g} for key, g in self.gains.items()]).values() for k in (0, 1)
        )
        schur = pw.mul(pw.maximum(*rows), pw.maximum(*columns))
        return pw.sqrt(pw.minimum(schur, pw.total(pw.mul(g, g) for g in self.gains.values())))

    @property
    def power(self) -> Node | None:
        """The half spectrum without the scalar, if it is a map and its adjoint, and they declare one."""
        is_gram = len(self.atoms) == 2 and self.atoms[0].adjoint is self.atoms[1]
        return self.atoms[0].power if is_gram else None

    @property
    def is_tight(self) -> bool:
        return all(step.tight and not step.masks for step in self.atoms)

    @property
    def has_matrix(self) -> bool:
        return any(step.is_matrix for step in self.atoms)

    def __str__(self) -> str:
        return " @ ".join(step.name for step in reversed(self.atoms)) or "identity"


def require_short(length: int) -> None:
    if length > MOST_STEPS:
        raise ModelError(
            f"written out, an operator may have {MOST_STEPS} steps", "Pass it as an outside operator."
        )


def _entry_count(space: Space) -> Node:
    return pw.size_value(sum(product(piece.shape) for piece in space.real.pieces))


def _summed(tables: Sequence[Gains]) -> Gains:
    keys = dict.fromkeys(key for table in tables for key in table)
    return {key: pw.total(table[key] for table in tables if key in table) for key in keys}


def widest(first: Space, second: Space) -> Space:
    """The space of a sum of arrays from the two."""
    space = common_space(first, second)
    if first.pieces == second.pieces:
        return space.having(first.pieces)
    return space.complex if first.is_complex or second.is_complex else space


def linear_sum(terms: Sequence[Linear]) -> Linear:
    space = reduce(widest, (term.range for term in terms))
    merged: dict[tuple[Atom, ...], Linear] = {}
    for part in (summand for term in terms for summand in term.into(space).summands):
        earlier = merged.get(part.atoms)
        merged[part.atoms] = (
            replace(part, coefficient=pw.add(earlier.coefficient, part.coefficient)) if earlier else part
        )
    parts = tuple(merged.values())
    if len(parts) == 1:
        return replace(parts[0], range=space)
    steps = [step for part in parts for step in part.atoms]
    sources = [source for part in parts for source in {source for _, source in part.gains}]
    width = total_width(steps)
    whole = Atom(
        f"({' + '.join(map(str, parts))})",
        parts[0].domain,
        lambda value: Field(
            space, reduce(arithmetic.add, (Field(space, part(value).nodes) for part in parts)).nodes
        ),
        tight=len(set(sources)) == len(sources) and all(part.is_tight for part in parts),
        circulant=circulant_axes(steps),
        width=width and 2 * width,
        is_matrix=any(step.is_matrix for step in steps),
        parts=parts,
        gains=_summed([part.gains for part in parts]),
    )
    return replace(whole, norm=whole.linear.norm).linear


def total_width(atoms: Sequence[Atom]) -> Size | None:
    widths = [step.width for step in atoms if step.width is not None]
    return sum(widths) if len(widths) == len(atoms) else None


def circulant_axes(atoms: Sequence[Atom]) -> frozenset[str] | None:
    axes = [step.circulant for step in atoms if step.circulant is not None]
    return frozenset().union(*axes) if len(axes) == len(atoms) else None


def adjoint_sum(maps: Sequence[Linear], values: Sequence[Field]) -> Field:
    """Σ Kᵀ v in one reverse pass, so that what the maps share is transposed once."""
    values = [conformed(value, linear.range) for linear, value in zip(maps, values, strict=True)]
    lead = movement.leading(values[0].nodes[0], len(values[0].space.pieces[0].axes))
    stand_in = maps[0].domain.placeholder("adjoint", lead[sum(step.copies for step in maps[0].atoms) :])
    outputs = [node for linear in maps for node in linear(stand_in).nodes]
    return Field(
        maps[0].domain, pullback(outputs, [n for value in values for n in value.nodes], stand_in.nodes)
    )
