"""A chosen scheme may rest on a property of the data, and must give way where that does not hold."""

from dataclasses import replace

import numpy as np
import pytest

import proxdsl
from benchmarks.problems import make
from tests.reference.models import minimiser
from tests.sizes import SMALL
from tests.support import rms

SINGLE_COIL = """
unknown x[N] complex
data S[N] complex
param lam
observe y[N] = fft() @ diag(S) @ x + noise(sigma)
minimize misfit(y) + lam * norm1(x)
"""


@pytest.mark.parametrize(("gain", "unevenness"), [(1, 0), (3, 0), (1, 0.5), (1, 1e-3)])
def test_signs_of_any_magnitude_give_the_minimiser(gain, unevenness):
    problem = make("multiscale_cs", SMALL["multiscale_cs"])
    signs = problem.data["signs"]
    signs = gain * signs * (1 + unevenness * np.random.default_rng(0).uniform(-1, 1, signs.shape))
    problem = replace(problem, data=problem.data | {"signs": signs})
    solver = proxdsl.load("multiscale_cs", "numpy")(**problem.data, sigma=problem.sigma)
    result, expected = solver.solve(**problem.params, tol=1e-5), minimiser("multiscale_cs", problem)[0]
    assert rms(result.x - expected) < 1e-4 * np.ptp(expected)
    assert len(result.settings["sigma"]) == (
        4 if unevenness else 3
    )  # the misfit is split off, or has its prox


@pytest.mark.parametrize("unevenness", [0, 0.5])
def test_weights_that_come_late_keep_the_caution(unevenness, compiled):
    rng = np.random.default_rng(0)
    S = np.exp(6j * rng.random(40)) * (1 + unevenness * rng.uniform(-1, 1, 40))
    y = np.fft.fft(S * 5 * (rng.random(40) < 0.2), norm="ortho") + 0.2 * rng.standard_normal(40)
    result = compiled(SINGLE_COIL, backend="numpy")(y=y, S=S).gsure(lam=0.3, risk="holdout", tol=1e-6)
    split = compiled(SINGLE_COIL + "scheme fista", backend="numpy")(y=y, S=S)
    assert result.risk == pytest.approx(split.gsure(lam=0.3, risk="holdout", tol=1e-6).risk, rel=1e-4)
    back = S.conj() * np.fft.ifft(y, norm="ortho")
    np.testing.assert_allclose(result.x, back * np.maximum(1 - 0.3 / abs(back), 0) / abs(S) ** 2, atol=1e-4)
