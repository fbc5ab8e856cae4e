"""What one reading of a model collects along the way."""

from __future__ import annotations

from dataclasses import dataclass, field

from proxdsl.errors import ModelError
from proxdsl.ir import pointwise as pw
from proxdsl.ir.names import Namer
from proxdsl.ir.nodes import Input, Node
from proxdsl.ir.sizes import Size
from proxdsl.model.spaces import Field


@dataclass
class Context:
    namer: Namer = field(default_factory=Namer)
    hints: dict[Node, str] = field(default_factory=dict)
    requirements: dict[Node, str] = field(
        default_factory=dict
    )  # tests for run time, and what a failure means
    matrices: dict[Field, Input] = field(
        default_factory=dict
    )  # declared data as it was passed, dense or sparse
    evaluations: int = 0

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
