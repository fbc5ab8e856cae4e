"""A model and its scheme as equations for people, with the tangent of each line by the chain rule."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from proxdsl.model.library import gather
from proxdsl.runtime.generated import Generated
from proxdsl.runtime.sources import mapping_reader
from proxdsl.syntax import latex, show, tree
from proxdsl.syntax.walk import walk

JACOBIAN = "D"
_ROLE_CALLS = ("prox", "grad")  # a role's term may hold the measurements
_LINEAR = ("sum", "group_sum")
_SELECTING = ("where", "first")
_CONSTANT = ("zeros", "count", "opnorm")


class Equations:
    def __init__(self, generated: Generated) -> None:
        library = gather(generated.name, mapping_reader(generated.sources))
        scheme = library.schemes[generated.model["scheme"]]
        kinds = (tree.Define, tree.Signal, tree.Observe, tree.Minimize)
        self.problem = [line for kind in kinds for line in library.statements if isinstance(line, kind)]

        given = {
            setting.name: setting.value
            for line in library.statements
            if isinstance(line, tree.UseScheme) and line.name == scheme.name
            for setting in line.settings
        }
        settings = [replace(line, value=given.get(line.target.name, line.value)) for line in scheme.settings]
        place = scheme.place
        result = tree.Define(tree.Name("result", place=place), scheme.result, place=place)
        self.settings = [*_needed(scheme.definitions, settings), *settings]
        self.adaptations = [line for line in scheme.adaptations if line.target.name not in given]
        self.start = list(scheme.states)
        updates = [line for line in scheme.definitions if line.target.primed]
        steps = _needed(scheme.definitions, [*updates, result])
        self.iteration = [line for line in scheme.definitions if line in updates or line in steps] + [result]

        rule = _ChainRule([*self.start, *self.iteration], generated.y_name)
        tangents = [
            replace(line, target=rule.renamed(line.target), value=value)
            for line in self.iteration
            if (value := rule.tangent(line.value))
        ]
        self.tangent = [*_needed(tangents[:-1], tangents[-1:]), *tangents[-1:]]


def as_text(line: tree.Statement) -> str:
    match line:
        case tree.Minimize(value):
            return f"minimize {show(value)}"
        case tree.Observe(name, _, _, value, condition):
            return f"{name} = {show(value)}" + (f" where {show(condition)}" if condition else "")
        case tree.Signal(name, _, value):
            return f"{name} = {show(value)}"
    assert isinstance(line, tree.Define)
    return f"{show(line.target)} = {show(line.value)}"


def as_latex(line: tree.Statement) -> str:
    if isinstance(line, tree.Minimize):
        return rf"\min\; {latex(line.value)}"
    assert isinstance(line, tree.Define | tree.Signal | tree.Observe)
    target = line.target if isinstance(line, tree.Define) else tree.Name(line.name, place=line.place)
    condition = line.condition if isinstance(line, tree.Observe) else None
    return f"{latex(target)} = {latex(line.value)}" + (
        rf"\quad \mathrm{{where}}\; {latex(condition)}" if condition else ""
    )


def _names(lines: Iterable[tree.Define]) -> set[str]:
    return {node.name for line in lines for node in walk(line.value) if isinstance(node, tree.Name)}


def _needed(definitions: Sequence[tree.Define], users: Sequence[tree.Define]) -> list[tree.Define]:
    """The definitions that `users` rest on, directly or not, in their own order."""
    found: list[tree.Define] = []
    while True:
        names = _names([*users, *found])
        more = [line for line in definitions if line.target.name in names]
        if len(more) == len(found):
            return found
        found = more


class _ChainRule:
    """Tangents of a scheme's expressions. None stands for zero."""

    def __init__(self, lines: Sequence[tree.Define], measured: str) -> None:
        self._measured, self._varying = measured, {"start"}
        for _ in lines:
            self._varying |= {line.target.name for line in lines if self.tangent(line.value)}

    @staticmethod
    def renamed(name: tree.Name) -> tree.Name:
        return replace(name, name=f"d{name.name}")

    def tangent(self, node: tree.Expression) -> tree.Expression | None:
        match node:
            case tree.Name(name) if name in self._varying:
                return self.renamed(node)
            case tree.Unary("-", operand):
                inner = self.tangent(operand)
                return inner and replace(node, operand=inner)
            case tree.Total(terms):
                return _total(map(self.tangent, terms))
            case tree.Binary("*" | "@" | "/" as sign, left, right) if sign != "/" or not self.tangent(right):
                first, second = self.tangent(left), self.tangent(right)
                return _total([first and replace(node, left=first), second and replace(node, right=second)])
            case tree.Binary("/" | "^", left, right):
                return self._through_jacobian(node, (left, right))
            case tree.Apply(tree.Name(name), operands) if name in _LINEAR + _SELECTING:
                kept = operands[:1] if name in _SELECTING else ()
                tangents = [self.tangent(operand) for operand in operands[len(kept) :]]
                filled = [tangent or tree.Number(0, place=node.place) for tangent in tangents]
                return replace(node, arguments=(*kept, *filled)) if any(tangents) else None
            case tree.Apply(tree.Name(name)) if name in _CONSTANT:
                return None
            case tree.Apply(callee, operands):
                is_role = isinstance(callee, tree.Attribute) and callee.name in _ROLE_CALLS
                return self._through_jacobian(node, operands, is_role)
        return None

    def _through_jacobian(
        self, node: tree.Expression, operands: Iterable[tree.Expression], holds_measurements: bool = False
    ) -> tree.Expression | None:
        place = node.place
        changes = [tangent for operand in operands if (tangent := self.tangent(operand))]
        changes += [self.renamed(tree.Name(self._measured, place=place))] if holds_measurements else []
        if not changes:
            return None
        jacobian = tree.Apply(tree.Name(JACOBIAN, place=place), (node,), (), place=place)
        along = changes[0] if len(changes) == 1 else tree.Several(tuple(changes), place=place)
        return tree.Binary("@", jacobian, along, place=place)


def _total(terms: Iterable[tree.Expression | None]) -> tree.Expression | None:
    kept = tuple(filter(None, terms))
    return tree.Total(kept, place=kept[0].place) if len(kept) > 1 else next(iter(kept), None)
