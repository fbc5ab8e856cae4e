"""Writes the compiler's linear maps out as dense real matrices."""

import re

import numpy as np

from proxdsl.codegen.arrays import array_function
from proxdsl.errors import Place
from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Input, Level
from proxdsl.ir.program import Module, Program
from proxdsl.ir.rewrite import values_only
from proxdsl.model.declarations import Declarations
from proxdsl.model.inverse import basis_for, inverse
from proxdsl.model.layout import as_vector, from_vector, in_written_order, vector_length
from proxdsl.model.library import gather
from proxdsl.model.linear import Linear, linear_sum
from proxdsl.model.sizing import Sizing
from proxdsl.runtime import calls, views
from proxdsl.runtime.calls.arrays import as_real


class DenseOperator:
    """The operator `text` on an array with these axes. `data` maps declarations to arrays."""

    def __init__(self, text, sizes, kind, data):
        used = {
            line: array for line, array in data.items() if re.search(rf"[(=]{line.split('[')[0]}\b", text)
        }
        lines = [
            f"unknown x[{', '.join(sizes)}] {kind}",
            f"K = {text} @ x",
            *(f"data {line}" for line in used),
        ]
        library = gather("model.prox", lambda name: "\n".join(lines))
        self.names = Declarations(library, Sizing(library.statements), Place("model.prox", 1, 1, ""))
        self.linear = self.names.symbolic.get("K").linear
        self.values = {"xp": np, "real": np.asarray, "like": np.zeros(()), "wide": np.zeros(())}
        for given, array in zip(self.names.given.values(), used.values(), strict=True):
            self.values[given.array.name] = as_real(1.0 * array)
            self.values |= {given.matrix.name: array} if given.matrix else {}
            sizes = dict(zip((a.name for a in given.space.pieces[0].axes), array.shape, strict=True)) | sizes
        self.values |= {slot: sizes[symbol.name] for symbol, slot in self.names.sizes.items()}

    def evaluate(self, node, **given):
        module = Module([], self.names.context.namer, {}, {}, [], self.names.sizes, {}, {})
        scope = {"calls": calls, "views": views}
        exec(array_function(module, Program("f", "", {"value": values_only([node])[node]})), scope)
        code = scope["f"].__code__
        with np.errstate(all="ignore"):
            return scope["f"](*map((self.values | given).get, code.co_varnames[: code.co_argcount]))["value"]

    def number(self, node):
        return float(self.evaluate(pw.node_of(node)))

    def matrix(self, linear):
        length = vector_length(linear.domain)
        columns = from_vector(Input("vector", (length,), Level.STATE, "real", True), linear.domain)
        return self.evaluate(
            as_vector(linear(columns)), vector=np.eye(int(self.number(pw.size_value(length))))
        ).T

    def solved(self, atom):
        """The inverse of I + KᵀK, if the compiler has an exact one."""
        system = linear_sum([Linear.identity(atom.domain), atom.linear.gram])
        return basis_for(system) and self.matrix(inverse(system))

    def applied(self, x):
        """K x, with its pieces in C order and end to end."""
        space = in_written_order(self.linear.domain.placeholder()).space
        value = in_written_order(
            self.linear(from_vector(Input("vector", (vector_length(space),), Level.STATE), space))
        )
        vector = np.concatenate([x.real.ravel(), x.imag.ravel()]) if space.is_complex else x.ravel()
        pieces = [self.evaluate(node, vector=vector).ravel() for node in value.nodes]
        if value.space.is_complex:
            pieces = [
                real + 1j * imaginary for real, imaginary in zip(pieces[::2], pieces[1::2], strict=True)
            ]
        return np.concatenate(pieces)
