"""The front end: model text to a syntax tree, and expressions back to text."""

from proxdsl.syntax.parser import parse
from proxdsl.syntax.printer import show
from proxdsl.syntax.typeset import latex

__all__ = ["latex", "parse", "show"]
