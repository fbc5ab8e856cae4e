"""Prints a program as plain array code, for NumPy or anything with its interface."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import sympy

from proxdsl.codegen.formulas import ATOM, LONGEST_INLINE, Text, formula, number, reading_order, use_counts
from proxdsl.ir.names import Namer
from proxdsl.ir.nodes import (
    Call,
    Closure,
    Constant,
    Input,
    Join,
    Lookup,
    Map,
    Node,
    SizeOf,
    Spread,
    Sum,
    View,
    Window,
    inputs_of,
    ordered,
)
from proxdsl.ir.program import Module, Program
from proxdsl.ir.sizes import Quotient, Size, size_text


class FunctionText:
    """A function that takes by name what it needs from the runtime: sizes, arrays and helpers."""

    def __init__(self, module: Module, name: str, purpose: str, inputs: Iterable[Input] = ()) -> None:
        self.module, self.name, self.purpose = module, name, purpose
        self.inputs = [node.name for node in inputs]
        self.needs: dict[str, None] = {}
        self.lines: list[str] = []
        self._quotients: dict[Size, Size] = {}
        self._size_lines: list[str] = []
        self._size = functools.cache(self._spelled)
        self.namer = Namer([*self.inputs, *module.sizes.values()])

    def need(self, name: str) -> str:
        self.needs[name] = None
        return name

    def literal(self, value: Any) -> str:
        """`...` stands for an array of the working precision, and `float` for one of double precision."""
        if value is ... or value is float:
            return self.need("like" if value is ... else "wide")
        if isinstance(value, sympy.Expr):
            return self._size(value)
        if isinstance(value, tuple):
            return f"({', '.join(map(self.literal, value))}{',' * (len(value) == 1)})"
        return repr(value)

    def _spelled(self, size: Size) -> str:
        """Each division gets a name, or the sizes of a wavelet's bands would fill the page."""
        for symbol in sorted(size.free_symbols, key=str):
            self.need(self.module.sizes[symbol])
        for quotient in sorted(
            size.atoms(Quotient) - self._quotients.keys(), key=lambda q: (len(str(q)), str(q))
        ):
            dividend, divisor = (self._size(part) for part in quotient.args)
            text = " // ".join(part if part.isalnum() else f"({part})" for part in (dividend, divisor))
            name = self.namer.fresh(
                self.module.sizes[min(quotient.args[0].free_symbols or quotient.free_symbols, key=str)]
            )
            self._quotients[quotient] = sympy.Symbol(name)
            self._size_lines.append(f"{name} = {text}")
        return size_text(size.xreplace(self._quotients), self.module.sizes)

    def call_parts(self, node: Call, arguments: Sequence[str]) -> tuple[str, list[str]]:
        """The function that a Call names, and its arguments."""
        name, options = (
            node.routine.name,
            [f"{key}={self.literal(value)}" for key, value in node.routine.options],
        )
        if name.startswith("."):
            return arguments[-1] + name, [*arguments[:-1], *options]
        return f"calls.{name}", [*arguments, *options]

    def text(self) -> str:
        helpers = sorted(self.needs, key=lambda name: name in self.module.sizes.values())
        header = [f"def {self.name}({', '.join([*helpers, *self.inputs])}):", f'    """{self.purpose}"""']
        return "\n".join([*header, *(f"    {line}".rstrip() for line in self._size_lines + self.lines)])

    def returns(self, values: Mapping[str, str]) -> None:
        entries = [f"    {key!r}: {value}," for key, value in values.items()]
        self.lines += ["return {", *entries, "}"] if entries else ["return {}"]


class _ArrayPrinter(FunctionText):
    def __init__(self, module: Module, program: Program) -> None:
        roots = list(program.outputs.values())
        super().__init__(module, program.name, program.purpose, inputs_of(roots))
        nodes = reading_order(roots, module.hints)
        self.uses = use_counts(nodes, roots)
        self.texts: dict[Node, Text] = {}
        self.captured = {operand for node in nodes if node.local for operand in node.operands}
        for node in nodes:
            if not node.local:
                self._emit(node, self.lines)
        self.returns({name: self._array(node) for name, node in program.outputs.items()})

    def _emit(self, node: Node, lines: list[str]) -> None:
        if isinstance(node, Closure):
            return self._closure(node)
        text = self._text(node)
        shared = (
            self.uses[node] > 1 or (node in self.captured and not node.local) or node in self.module.hints
        )
        if not isinstance(node, Input | Constant) and (shared or len(text.text) > LONGEST_INLINE):
            name = self.namer.fresh(self.module.hints.get(node, "dt" if node.batched else "t"))
            lines.append(f"{name} = {text.text}")
            text = Text(name)
        self.texts[node] = text

    def _closure(self, node: Closure) -> None:
        name, body = self.namer.fresh("apply"), list[str]()
        self.texts[node.parameter] = Text(self.namer.fresh(node.parameter.name))
        for inner in ordered([node.body], lambda other: not other.local):
            if inner.local and inner is not node.parameter:
                self._emit(inner, body)
        body.append(f"return {self._array(node.body)}")
        self.lines += [
            *([] if self.lines[-1:] == [""] else [""]),
            f"def {name}({self.texts[node.parameter].text}):",
            *(f"    {line}" for line in body),
            "",
        ]
        self.texts[node] = Text(name)

    def _array(self, node: Node) -> str:
        text = self.texts[node].text
        return f"{self.need('real')}({text})" if isinstance(node, Constant) else text

    def _operand(self, node: Node, user: Map) -> Text:
        if node.shape != user.shape and (node.batched or node.local):
            return Text(f"{self.texts[node].within(ATOM)}[...{', None' * len(user.shape)}]")
        return self.texts[node]

    def _text(self, node: Node) -> Text:
        match node:
            case Input():
                return Text(node.name)
            case Constant():
                text = number(node.value, "xp.")
                self.needs |= {"xp": None} if "xp." in text.text else {}
                return text
            case SizeOf():
                return Text(f"{self.need('real')}({self.literal(node.size)})")
            case Map():
                arguments = [self._operand(argument, node) for argument in node.arguments]
                if node.op == "where" and all(isinstance(branch, Constant) for branch in node.arguments[1:]):
                    arguments[1] = Text(
                        self._array(node.arguments[1])
                    )  # two bare numbers would give a double
                text = formula(node.op, arguments, "1", "xp.")
                self.needs |= {"xp": None} if text.text.startswith("xp.") else {}
                return text
            case Call():
                function, given = self.call_parts(
                    node, [self._array(argument) for argument in node.arguments]
                )
                text = Text(f"{function}({', '.join(given)})")
                return Text(f"{self.need('real')}({text.text})") if node.routine.name == ".norm" else text
        name, *parts = self._movement(node)
        return Text(f"views.{name}({', '.join(parts)})")

    def _movement(self, node: Node) -> list[str]:
        if isinstance(node, Join):
            axis = node.windows[0].axis
            pieces = [
                f"({self._array(piece)}, {self.literal(window.offset)}, {self.literal(window.stride)})"
                for piece, window in zip(node.pieces, node.windows, strict=True)
            ]
            return ["join", str(axis), self.literal(node.shape[axis]), *pieces]
        assert isinstance(node, View | Sum)
        source, mapping = self._array(node.source), node.mapping
        if isinstance(mapping, Spread):
            if isinstance(node, View):
                return ["spread", source, self.literal(node.shape), str(mapping.axes)]
            summed = tuple(axis for axis in range(-len(node.source.shape), 0) if axis not in mapping.axes)
            return ["total", source, str(summed)]
        axis, size = mapping.axis, node.shape[mapping.axis]
        if isinstance(mapping, Lookup):
            table = self._array(mapping.table)
            return (
                ["take", source, str(axis), table]
                if isinstance(node, View)
                else ["scatter", source, str(axis), table, self.literal(size)]
            )
        assert isinstance(mapping, Window)
        layouts = {
            "wrap": ("roll", mapping.offset),
            "pad": ("pad", -mapping.offset, size),
            "inside": ("crop", mapping.offset, size, *([mapping.stride] if mapping.stride != 1 else [])),
        }
        name, *numbers = layouts[mapping.border]
        return [name, source, str(axis), *map(self.literal, numbers)]


def array_function(module: Module, program: Program) -> str:
    return _ArrayPrinter(module, program).text()
