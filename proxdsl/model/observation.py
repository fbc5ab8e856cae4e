"""The observe line: the measurements, their mean, their noise, and the misfit that they give."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

from proxdsl.errors import ModelError
from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Input, Level, Map, Node, inputs_of, ordered
from proxdsl.model import arithmetic, values
from proxdsl.model.arguments import CallArguments
from proxdsl.model.broadcasting import conformed
from proxdsl.model.declarations import CALL_OPTIONS, Declarations
from proxdsl.model.layout import unpacked
from proxdsl.model.library import prelude
from proxdsl.model.operators.entrywise import diagonal, kept_entries, masking
from proxdsl.model.penalties import Penalty
from proxdsl.model.scope import blamed_on
from proxdsl.model.spaces import Field
from proxdsl.model.terms import is_quadratic
from proxdsl.model.values import Affine, Objective, Term
from proxdsl.syntax import show, tree

_EXAMPLE = "observe y[H, W] = x + noise(sigma)"


def _is_noise(term: tree.Expression) -> bool:
    return isinstance(term, tree.Apply) and show(term.callee) == "noise"


class Observation:
    """With `weighted`, the misfit takes weights from the runtime even if the line has no condition."""

    def __init__(self, names: Declarations, weighted: bool) -> None:
        self.names, self.context = names, names.context
        self.line = line = names.only(tree.Observe, "observe", _EXAMPLE)
        self.weighted = weighted or line.condition is not None
        terms = line.value.terms if isinstance(line.value, tree.Total) else (line.value,)
        noises = [term for term in terms if isinstance(term, tree.Apply) and _is_noise(term)]
        if len(noises) != 1 or len(terms) < 2:
            raise ModelError(
                "the measurements must be the unknowns' effect plus one noise term",
                f"Write: {_EXAMPLE}",
                line.place,
            )
        self.noise = noises[0]
        self.expression = tree.Total(tuple(t for t in terms if not _is_noise(t)), place=line.value.place)
        self.level_name = self._level_name()
        self.level = Input(self.context.namer.fresh("noise_level"), (), Level.DATA)
        if self.level_name:
            names.fixed[self.level_name] = Field.scalar(self.level)
        names.builtins["misfit"] = self._misfit
        with blamed_on(line.place):
            mean = names.scope({}).evaluate(self.expression)
            if not isinstance(mean, Affine):
                raise ModelError("the measurements do not depend on the unknowns", f"Write: {_EXAMPLE}")
            self.mean: Affine = names.shaped(mean, line.shape, "y", line.kind == "complex")
            if not self.mean.linear.range.is_plain:
                raise ModelError(f"the measurements must be a plain array, but are {self.mean.linear.range}")
            self.space = self.mean.linear.range
            self._require_known(self.mean(names.domain.placeholder()), "the measurements")
        kind = "complex" if self.space.is_complex else "real"
        self.y = names.fixed[line.name] = names.declare_array(line.name, kind, self.space, Level.MEASUREMENT)
        self.weight, self._weights = unpacked(self.context.namer.fresh("weight"), self.space.real, Level.DATA)

    def _level_name(self) -> str | None:
        """The keyword that the noise level is passed by, unless the model states the noise itself."""
        call = self.noise
        if len(call.arguments) + len(call.keywords) > 1 or any(
            k.name not in ("sigma", "variance", "like") for k in call.keywords
        ):
            raise ModelError("noise takes one of: sigma, variance=formula, like=sample", "", call.place)
        level = self._noise_argument("sigma")
        if level is None:
            return None if call.keywords else "sigma"
        if not isinstance(level, tree.Name) or level.name in self.names.scope({}).definitions:
            return None
        if level.name in (*CALL_OPTIONS, self.line.name):
            raise ModelError(f"'{level.name}' cannot name the noise level", "Call it sigma.", level.place)
        return level.name

    def _noise_argument(self, name: str) -> tree.Expression | None:
        positional = self.noise.arguments if name == "sigma" else ()
        return next(iter([*positional, *(k.value for k in self.noise.keywords if k.name == name)]), None)

    def _require_known(self, value: Field, what: str) -> None:
        read = inputs_of(value.nodes)
        if any(leaf.level == Level.WEIGHTS for leaf in read):
            raise ModelError(f"{what} cannot depend on a param", "Declare it as data: a risk cannot tune it.")
        if self.level in read:
            raise ModelError(
                f"{what} cannot depend on the noise level", f"Declare it: data {self.level_name}"
            )

    def _like_y(self, value: Field, syntax: tree.Expression, what: str) -> Field:
        with blamed_on(syntax.place):
            self._require_known(value, what)
            return conformed(self.names.shaped(value, self.line.shape, what), self.space.real)

    @cached_property
    def variance(self) -> Field | None:
        """The variance, where the model states it."""
        formula = (
            None if self.level_name else self._noise_argument("variance") or self._noise_argument("sigma")
        )
        if formula is None:
            return None
        value = self.names.symbolic.array(formula, "the noise")
        squared = value if self._noise_argument("variance") else arithmetic.multiply(value, value)
        return self._like_y(squared, formula, "the noise")

    @cached_property
    def sample(self) -> Field | None:
        formula = self._noise_argument("like")
        if formula is None:
            return None
        with blamed_on(formula.place):
            value = self.names.symbolic.array(formula, "a noise sample")
            if not value.space.is_plain:
                raise ModelError(f"a noise sample must be a plain array of data, but is {value.space}")
            self._require_known(value, "a noise sample")
        return value

    @cached_property
    def observed(self) -> Field | None:
        condition = self.line.condition
        if condition is None:
            return None
        with blamed_on(condition.place):
            kept = kept_entries(
                self.names.symbolic.array(condition, "the condition"), show(condition), self.context
            )
        return self._like_y(kept, condition, "the condition")

    @cached_property
    def counted(self) -> Field:
        """1 on the entries that count."""
        return (
            self._weights.each(lambda w: pw.as_number(pw.less(0, w)))
            if self.weighted
            else self.space.real.filled(1)
        )

    @cached_property
    def weights(self) -> Field | None:
        if self.variance is None or not pw.scalar_in(self.variance.nodes[0]).shape:
            return self._weights if self.weighted else None
        inverse = arithmetic.select(
            self.counted, arithmetic.divide(Field.scalar(1), self.variance), Field.scalar(0)
        )
        return arithmetic.multiply(
            arithmetic.divide(arithmetic.total(self.counted), arithmetic.total(inverse)), inverse
        )

    @cached_property
    def residual(self) -> Affine:
        return values.total([self.mean, arithmetic.scaled(-1, self.y)])

    def _misfit(self, arguments: CallArguments) -> Objective:
        if arguments.spelling("y") != self.line.name:
            raise ModelError("misfit takes the measurements", f"Write misfit({self.line.name}).")
        penalty = Penalty(prelude().builtins["sum_squares"], {}, self.space, self.context)
        return Objective(
            (Term(penalty, self.residual, arguments.text, arguments.call.place, pw.node_of(0.5)),),
            pw.node_of(0),
        )

    def is_residual(self, argument: Affine) -> bool:
        """Whether it is the residual times a number, however it was written."""
        stand_in = self.names.domain.placeholder()
        ours, theirs = (
            [pw.combination(node) for node in affine(stand_in).nodes] for affine in (self.residual, argument)
        )
        factor = -theirs[0].get(self.y.nodes[0], 0.0)
        return bool(factor) and theirs == [
            {node: factor * weight for node, weight in part.items()} for part in ours
        ]

    def _reads_each_entry(self, value: Field | None) -> bool:
        formula = ordered(value.nodes if value else (), lambda node: not isinstance(node, Map))
        return any(node in self.y.nodes for node in formula)

    def weighed(self, term: Term) -> Term:
        """A term that compares y entry by entry counts the observed entries. A squared residual weighs them."""
        penalty, argument, space = term.penalty, term.argument, term.argument.linear.range
        if self.weights and is_quadratic(term) and self.is_residual(argument):
            weights = diagonal(self.weights.each(pw.sqrt), "weights", space, uneven=True)
            return replace(term, argument=argument.then(weights))
        compared = {name: value for name, value in penalty.arguments.items() if self._reads_each_entry(value)}
        if not self.weighted or not (compared or self._reads_each_entry(argument.offset)):
            return term
        # The other arguments vanish with the first, or a gap would cost kl(0, counts).
        compared = {name: arithmetic.multiply(self.counted, value) for name, value in compared.items()}
        return replace(
            term,
            penalty=replace(penalty, arguments={**penalty.arguments, **compared}),
            argument=argument.then(masking(self.counted, "observed", space)),
        )

    def is_read_by(self, term: Term) -> bool:
        fields = [term.argument(self.names.domain.placeholder()), *term.penalty.arguments.values()]
        read = inputs_of([term.weight, *(node for field in fields for node in field.nodes)])
        return self.names.given[self.line.name].array in read

    def is_known_late(self, node: Node) -> bool:
        """Whether it needs the noise level or the weights, which are worked out from the measurements."""
        return not {self.level, self.weight}.isdisjoint(inputs_of([node]))

    @cached_property
    def guess(self) -> tuple[Field, Node]:
        """A first guess that is linear in y, and its typical distance from a constant.

        It is the constant that fits best, plus the rest of y projected back.
        """
        linear, domain = self.mean.linear, self.names.domain

        def seen(value: Field) -> Field:
            return arithmetic.multiply(self.counted, value)

        def ratio(a: Node | float, b: Node) -> Node:
            return pw.where(pw.less(0, b), pw.div(a, b), 0)

        touched = [not pw.is_zero(node) for node in linear.T(self.y).nodes]
        is_level = [
            t and not (p.band or p.direction or p.part == "im")
            for p, t in zip(domain.pieces, touched, strict=True)
        ]
        flat = Field(
            domain,
            tuple(pw.broadcast(float(on), p.shape) for p, on in zip(domain.pieces, is_level, strict=True)),
        )
        if linear.has_matrix:  # the columns of a matrix have no common level
            flat = domain.filled(0)
        target = seen(arithmetic.scaled(-1, self.residual.shifted(self.space.filled(0))))
        response = seen(linear(flat))
        # A level that the operator all but removes cannot be fitted.
        bound = pw.mul(linear.norm, linear.norm)
        energy = arithmetic.dot(response, response)
        level = pw.where(
            pw.less(pw.mul(1e-4, bound, arithmetic.dot(flat, flat)), energy),
            pw.div(arithmetic.dot(response, target), energy),
            0,
        )
        if linear.gram.power and not self.weighted:
            # A constant is an eigenvector of a circulant, which leaves only the Kᵀy that a gradient needs too.
            echo = arithmetic.scaled(ratio(pw.mul(level, energy), arithmetic.dot(flat, flat)), flat)
            back = arithmetic.subtract(linear.T(target), echo)
        else:
            back = linear.T(arithmetic.subtract(target, arithmetic.scaled(level, response)))
        rest = arithmetic.scaled(ratio(1, bound), back)
        count = arithmetic.total(Field(domain.real, domain.real.filled(1).nodes)).nodes[0]
        spread = pw.add(
            pw.sqrt(pw.div(arithmetic.dot(rest, rest), count)), pw.mul(1e-5, pw.apply("absolute", level))
        )
        start = arithmetic.add(rest, arithmetic.scaled(level, flat))
        return start, pw.frozen(pw.where(pw.less(0, spread), spread, 1))
