"""Seeded property tests on random well-typed models, and a short run of the fuzzer."""

import random
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from proxdsl import DataError, ModelError
from proxdsl.model.library import prelude
from tests.fuzzing import case, try_model
from tests.models import Typed, data_for, random_array, solver_class
from tests.support import rms, tangent_and_difference


def example(seed):
    text = Typed(random.Random(seed)).text
    print(text)
    return text, *data_for(solver_class(text), np.random.default_rng(seed))


@pytest.mark.parametrize("seed", range(20))
def test_tangents_equal_finite_differences(seed):
    text, data, params = example(seed)
    dx, difference = tangent_and_difference(
        lambda y: solver_class(text)(**data | {"y": y}), data["y"], params, 9
    )
    assert rms(dx - difference) < 1e-5 * rms(difference) + 1e-7


@pytest.mark.parametrize("seed", range(20))
def test_the_observation_has_its_adjoint(seed):
    text, data, _ = example(seed)
    instance = solver_class(text)(**data).instance({})
    shape = instance.on_device(instance.y).shape
    normal = instance.normal._unmasked(np.eye(np.prod(shape)).reshape(-1, *shape))
    truth = {
        name: random_array(np.random.default_rng(0), instance.shapes[f"output {name}"])
        for name in instance.model["truth"]
    }
    normal = normal.reshape(len(normal), -1)
    np.testing.assert_allclose(normal, normal.T, atol=1e-10 * np.abs(normal).max())
    measured = instance.measure(truth).ravel()  # it lies in the range of K, which is that of KKᵀ
    np.testing.assert_allclose(
        normal @ np.linalg.lstsq(normal, measured)[0], measured, atol=1e-5 * rms(measured)
    )


@pytest.mark.parametrize("seed", range(5))
def test_backends_agree(seed):
    text, data, params = example(seed)
    plain, fused = (
        solver_class(text, b)(**data).jvp(data["y"][::-1], **params, iterations=9) for b in ("numpy", "numba")
    )
    np.testing.assert_allclose(fused, plain, atol=1e-9 * np.abs(plain).max())


@pytest.mark.parametrize("seed", range(6))
def test_schemes_agree(seed):
    text, data, params = example(seed)
    text = text.replace("minimize", "minimize 0.5 * sum_squares(x) +")  # so that the minimiser is unique
    results = {}
    for scheme in prelude().schemes:
        try:
            result = solver_class(text, "numpy", scheme)(**data).solve(**params, iterations=400)
        except (ModelError, DataError) as error:
            assert "scheme" in str(error)
        else:
            results[scheme] = result
    for a, b in pairwise(result.x for result in results.values() if result.converged):
        assert rms(a - b) < 3e-3 * max(np.ptp(np.abs(a)), 0.1), results


def test_fuzzed_models_run_or_raise_a_plain_error():
    outcomes = Counter(try_model(case(seed)) for seed in range(80))
    assert outcomes["ran"] > 10
    assert outcomes["refused"] > 30
