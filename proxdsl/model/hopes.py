"""What the choice of a scheme may take for granted about the data, until the runtime finds otherwise."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from proxdsl.ir.nodes import Node
from proxdsl.model.terms import is_quadratic
from proxdsl.model.values import Term


def hopeful(terms: Sequence[Term], is_testable: Callable[[Node], bool]) -> tuple[list[Term], dict[Node, str]]:
    """The terms, if the weights in front of a misfit's orthogonal transform are signs or phases, as is usual.

    The misfit then has an exact prox. Also gives the tests that this rests on, and their wording.
    """
    changed, tests = [], dict[Node, str]()
    for term in terms:
        linear = term.argument.linear
        atoms = list(linear.atoms)
        for k, (step, after) in enumerate(pairwise(linear.atoms) if is_quadratic(term) else ()):
            is_transform = after.isometry and after.tight and not after.entrywise
            if is_transform and step.tight_if and is_testable(step.tight_if[0]):
                atoms[k] = replace(step, isometry=True, tight=True, tight_if=None)
                tests.update([step.tight_if])
        changed.append(
            replace(term, argument=replace(term.argument, linear=replace(linear, atoms=tuple(atoms))))
        )
    return changed, tests
