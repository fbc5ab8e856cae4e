"""Noisy measurements of a known signal, as the model's observe line states them."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from proxdsl.errors import DataError
from proxdsl.runtime.arguments import checked_param, whole
from proxdsl.runtime.backends import explains_memory
from proxdsl.runtime.binding import Inputs, bind
from proxdsl.runtime.calls.arrays import as_complex, to_host
from proxdsl.runtime.conversion import numeric
from proxdsl.runtime.generated import Generated
from proxdsl.runtime.instance import Instance
from proxdsl.runtime.operators import Operators

_ANY_SIZE = 1024  # stands in for a size that is still unknown
_LARGEST_SIZE = 2**31


@explains_memory
def simulated(
    generated: Generated,
    truth: Mapping[str, Any],
    data: Mapping[str, Any],
    params: Mapping[str, Any],
    seed: int = 0,
) -> np.ndarray:
    """The measurements, with zeros where a mask leaves entries unobserved."""
    model, name = generated.model, generated.y_name
    if name in data:
        raise DataError(
            f"{name} is what simulate makes. Pass the true {' and '.join(model['truth'])} instead."
        )
    if missing := [needed for needed in model["truth"] if needed not in truth]:
        raise DataError(f"The measurements are made from {', '.join(missing)}. Pass {missing[0]}=FILE.")
    if (sigma := model["observe"]["sigma"]) and data.get(sigma) is None:
        raise DataError(f"Pass the noise level, as in {sigma}=10, or {sigma}=0 for none.")
    given = {key: checked_param(model, key, value) for key, value in params.items()}
    choices = {key: int(given.get(key, choice["values"][0])) for key, choice in model["choices"].items()}
    shapes = {key: numeric(f"The true {key}", truth[key]).shape for key in model["truth"]}

    inputs = _bound(generated, shapes, data, choices)
    clean = _noise_free(Operators(generated, inputs, choices), truth)
    # A stated variance is a formula in the measurements, for which the noise-free ones stand.
    instance = Instance(generated, replace(inputs, data=inputs.data | {name: clean}), choices)
    assert instance.noise is not None
    random = np.random.default_rng(whole("seed", seed, 0))
    white = random.standard_normal((1, *clean.shape))
    if instance.is_complex:
        white = (white + 1j * random.standard_normal(white.shape)) / np.sqrt(2)
    noisy = (clean + instance.noise.colour(white)[0]).astype(clean.dtype)
    # Zeros would change the answer of a condition on the measurements themselves, such as y < 255.
    if instance.observed is None or generated.y_slot in generated.parameters("observed"):
        return noisy
    return np.where(instance.observed, noisy, 0)


def _noise_free(operators: Operators, truth: Mapping[str, Any]) -> np.ndarray:
    observe, base = operators.model["observe"], operators.base
    # The setup also prepares the objective, whose weights and noise level play no part in measuring.
    for slot, shape in ((observe["weight"], operators.shape), (observe["level"], ())):
        if slot:
            base[slot] = np.ones(shape, base.dtype)
    base.run("setup")
    return as_complex(to_host(operators.measure(truth)), operators.is_complex).reshape(operators.shape)


def _bound(
    generated: Generated,
    truth: Mapping[str, tuple[int, ...]],
    data: Mapping[str, Any],
    choices: Mapping[str, int],
) -> Inputs:
    """The data, with the least free sizes that give the truth its shape where the data leaves them open."""
    model = generated.model
    wanted = [length for shape in truth.values() for length in shape]

    def lengths(sizes: Mapping[str, int]) -> list[int]:
        slots = {slot: {**sizes, **choices}[size] for size, slot in model["sizes"].items()}
        shapes = generated.programs["shapes"](
            **{slot: slots[slot] for slot in generated.parameters("shapes")}
        )
        for name, shape in truth.items():
            if len(shape) != (rank := len(shapes[f"output {name}"])):
                raise DataError(f"The true {name} has shape {shape}, but the model gives {name} {rank} axes.")
        return [length for name in truth for length in shapes[f"output {name}"]]

    arrays = [entry for name, entry in model["data"].items() if name in data and entry["kind"] != "operator"]
    given = {*data, *choices, *(size for entry in arrays for _, size in entry["axes"])}
    guess = dict.fromkeys(model["sizes"], _ANY_SIZE)
    axis_of: dict[str, int] = {}
    for size in (size for size in model["sizes"] if size not in given):
        grown = np.flatnonzero(np.greater(lengths(guess | {size: 2 * _ANY_SIZE}), lengths(guess)))
        axis_of |= {size: int(grown[0])} if grown.size else {}

    inputs = bind(generated, data, dict.fromkeys(axis_of, _ANY_SIZE))
    sizes = dict(inputs.sizes)

    def least(size: str, axis: int) -> int:
        candidates = range(1, _LARGEST_SIZE)
        return 1 + bisect_left(candidates, wanted[axis], key=lambda n: lengths(sizes | {size: n})[axis])

    for size, axis in axis_of.items():
        sizes[size] = least(size, axis)
    return replace(inputs, sizes=sizes)
