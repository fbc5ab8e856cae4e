"""Builds statement nodes: one method for each statement rule of the grammar."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from lark import v_args

from proxdsl.errors import ModelError, suggestion
from proxdsl.syntax import tree
from proxdsl.syntax.expressions import ExpressionBuilder, refuse_repeats
from proxdsl.syntax.printer import show
from proxdsl.syntax.tokens import Lexeme
from proxdsl.syntax.tree import Expression, Shape

ROLE_KINDS = ("smooth", "simple", "quadratic", "isotropic")


@dataclass(frozen=True)
class Clause:
    """A line of a scheme that is a keyword and a list, such as `state x = start, z[i] = start`."""

    keyword: Lexeme
    items: tuple[Any, ...]


@v_args(inline=True)
class StatementBuilder(ExpressionBuilder):
    def start(self, *lines: tree.Statement | tuple[tree.Statement, ...]) -> tuple[tree.Statement, ...]:
        return tuple(each for line in lines for each in (line if isinstance(line, tuple) else (line,)))

    def each(self, *items: Any) -> tuple[Any, ...]:
        return items

    def kind(self, word: Lexeme) -> Lexeme:
        return word

    def unknown(self, name: Lexeme, shape: Shape | None, kind: Lexeme | None) -> tree.Unknown:
        return tree.Unknown(str(name), shape, None, _real_or_complex(kind, "An unknown"), place=name.place)

    def unknown_like(self, name: Lexeme, like: Expression, kind: Lexeme | None) -> tree.Unknown:
        return tree.Unknown(str(name), None, like, _real_or_complex(kind, "An unknown"), place=name.place)

    def data(self, name: Lexeme, shape: Shape | None, kind: Lexeme | None) -> tree.Data:
        return tree.Data(str(name), shape, str(kind or "real"), place=name.place)

    def outside(self, name: Lexeme, source: Shape, target: Shape, kind: Lexeme | None) -> tree.Outside:
        return tree.Outside(
            str(name), source, target, _real_or_complex(kind, "An operator"), place=name.place
        )

    def param(
        self, name: Lexeme, bounds: tuple[Expression, Expression] | None, default: Expression | None
    ) -> tree.Param:
        return tree.Param(str(name), bounds, default, place=name.place)

    def choice(self, name: Lexeme, values: tuple[Expression, ...], default: Expression | None) -> tree.Choice:
        chosen = None if default is None else _whole_number(default)
        return tree.Choice(str(name), tuple(map(_whole_number, values)), chosen, place=name.place)

    def define(self, target: tree.Name, value: Expression) -> tree.Define:
        return tree.Define(target, value, place=target.place)

    def model_define(self, definition: tree.Define) -> tree.Define:
        return _outside_a_scheme(definition)

    def signal(self, name: Lexeme, shape: Shape | None, value: Expression) -> tree.Signal:
        return tree.Signal(str(name), shape, value, place=name.place)

    def observe(
        self,
        name: Lexeme,
        shape: Shape | None,
        kind: Lexeme | None,
        value: Expression,
        where: Expression | None,
    ) -> tree.Observe:
        numbers = _real_or_complex(kind, "A measurement")
        return tree.Observe(str(name), shape, numbers, value, where, place=name.place)

    def minimize(self, keyword: Lexeme, value: Expression) -> tree.Minimize:
        return tree.Minimize(value, place=keyword.place)

    def import_file(self, path: Lexeme) -> tree.Import:
        return tree.Import(path[1:-1], place=path.place)

    def use_scheme(self, name: Lexeme, *settings: tree.Keyword) -> tree.UseScheme:
        refuse_repeats((setting.name, setting.place) for setting in settings)
        return tree.UseScheme(str(name), settings, place=name.place)

    def require(self, keyword: Lexeme, condition: Expression) -> tree.Require:
        return tree.Require(condition, place=keyword.place)

    def prox(self, keyword: Lexeme, step: Lexeme, value: Expression) -> tree.Prox:
        return tree.Prox(str(step), value, place=keyword.place)

    def function(self, name: Lexeme, *parts: Any) -> tree.Function:
        *parameters, body = parts
        refuse_repeats((str(parameter), parameter.place) for parameter in parameters)
        proxes = _only(tree.Prox, body)
        if len(proxes) > 1:
            raise ModelError(f"The function '{name}' has two 'prox' lines.", "Keep one.", proxes[1].place)
        return tree.Function(
            str(name),
            tuple(map(str, parameters)),
            tuple(map(_outside_a_scheme, _only(tree.Define, body))),
            proxes[0] if proxes else None,
            _only(tree.Require, body),
            place=name.place,
        )

    def role(self, name: tree.Name, kind: Lexeme, operator: tree.Name | None) -> tree.Role:
        _refuse_prime(name)
        if kind not in ROLE_KINDS:
            fix = suggestion(kind, ROLE_KINDS) or "A role is smooth, simple, quadratic or isotropic."
            raise ModelError(f"'{kind}' is not a kind of role.", fix, kind.place)
        if operator:
            _refuse_prime(operator)
            if operator.index != name.index:
                matching = tree.Name(operator.name, name.index, place=operator.place)
                raise ModelError(
                    "A role and its operator must have the same index.",
                    f"Write {show(name)}: {kind} @ {show(matching)}.",
                    operator.place,
                )
        return tree.Role(
            name.name, name.index, str(kind), operator.name if operator else None, place=name.place
        )

    def clause(self, keyword: Lexeme, *items: Any) -> Clause:
        for definition in _only(tree.Define, items):
            _refuse_prime(definition.target)
        return Clause(keyword, items)

    def scheme(self, name: Lexeme, *parts: Any) -> tree.Scheme:
        *roles, body = parts
        refuse_repeats((role.name, role.place) for role in roles)
        clauses = _only(Clause, body)

        def listed(keyword: str) -> tuple[Any, ...]:
            return tuple(item for clause in clauses if clause.keyword == keyword for item in clause.items)

        returns = [clause.keyword for clause in clauses if clause.keyword == "return"]
        if not returns:
            fix = "End it with the solution, as in: return x"
            raise ModelError(f"The scheme '{name}' has no 'return' line.", fix, name.place)
        if len(returns) > 1:
            raise ModelError(f"The scheme '{name}' has two 'return' lines.", "Keep one.", returns[1].place)
        result, *stable = listed("return")
        for state in stable:
            _refuse_prime(state)
        return tree.Scheme(
            str(name),
            tuple(roles),
            settings=listed("setting"),
            states=listed("state"),
            definitions=_only(tree.Define, body),
            adaptations=listed("adapt"),
            residuals=listed("residual"),
            requires=_only(tree.Require, body),
            result=result,
            stable=tuple(stable),
            place=name.place,
        )


def _only(kind: type, items: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(item for item in items if isinstance(item, kind))


def _real_or_complex(kind: Lexeme | None, subject: str) -> str:
    if kind is not None and kind in ("bool", "int"):
        raise ModelError(f"{subject} is real or complex, never {kind}.", f"Delete '{kind}'.", kind.place)
    return str(kind or "real")


def _whole_number(value: Expression) -> int:
    match value:
        case tree.Number(int(number)):
            return number
        case tree.Unary("-", tree.Number(int(number))):
            return -number
    raise ModelError(
        "A choice lists whole numbers only.",
        "Write them out, as in {1, 2, 4}, or use 'param' for a number that varies smoothly.",
        value.place,
    )


def _refuse_prime(name: tree.Name) -> None:
    if name.primed:
        raise ModelError(
            "A prime marks the next iterate in a scheme's update, and has no meaning here.",
            f"Delete the ' after {name.name}.",
            name.place,
        )


def _outside_a_scheme(definition: tree.Define) -> tree.Define:
    target = definition.target
    _refuse_prime(target)
    if target.index:
        raise ModelError(
            f"'{show(target)}' is a member of a family, and only a scheme has families.",
            f"Write {target.name} = ... instead.",
            target.place,
        )
    return definition
