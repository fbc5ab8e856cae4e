"""What one reading of a model collects along the way."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from proxdsl.errors import ModelError
from proxdsl.ir import pointwise as pw
from proxdsl.ir.names import Namer
from proxdsl.ir.nodes import Input, Node
from proxdsl.ir.sizes import Size
from proxdsl.model.spaces import Field
from proxdsl.syntax import tree

MOST_NESTED_CALLS = 1000


@dataclass
class Context:
    namer: Namer = field(default_factory=Namer)
    hints: dict[Node, str] = field(default_factory=dict)
    # Tests for run time, and what a failure means.
    requirements: dict[Node, str] = field(default_factory=dict)
    # Declared data as it was passed, dense or sparse.
    matrices: dict[Field, Input] = field(default_factory=dict)
    # Data declared `bool`, which the runtime makes 0 or 1.
    masks: set[Field] = field(default_factory=set)
    evaluations: int = 0
    _nested_calls: int = 0
    _calls: list[tree.Function] = field(default_factory=list)

    @contextmanager
    def inside(self, function: tree.Function) -> Iterator[None]:
        if any(function is caller for caller in self._calls):
            raise ModelError(f"the function {function.name} calls itself", "Give it a name of its own.")
        self._nested_calls += bool(self._calls)
        if self._nested_calls > MOST_NESTED_CALLS:
            raise ModelError(f"the model expands to more than {MOST_NESTED_CALLS:,} calls inside functions")
        self._calls.append(function)
        try:
            yield
        finally:
            self._calls.pop()

    def name(self, name: str, value: Field) -> None:
        for piece, node in value.items:
            if not isinstance(node, Input) and pw.constant_in(node) is None:
                self.hints.setdefault(node, name + piece.label)

    def require(self, test: Node, failure: str) -> None:
        known = pw.constant_in(test)
        if known == 0:
            raise ModelError(failure)
        if known is None:
            self.requirements.setdefault(test, failure)

    def require_positive(self, size: Size, failure: str) -> None:
        if not size.is_positive:
            self.require(pw.less(0, pw.size_value(size)), failure)
