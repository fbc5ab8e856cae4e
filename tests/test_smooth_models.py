"""Objectives whose smooth terms balance each other, so that their gradients cancel."""

import numpy as np
import pytest
from scipy import optimize, special

from benchmarks.problems import make
from tests.support import rms

HUBER = """
unknown x[H, W]
data gain
param lam
observe y[H, W] = gain * x + noise(sigma)
minimize misfit(y) + lam * huber(grad() @ x, 2)
"""


def minimiser(y, lam):
    def cost(flat):
        x = flat.reshape(y.shape)
        value, gradient = np.sum((x - y) ** 2) / 2, x - y
        for axis in (0, 1):
            change = np.diff(x, axis=axis)
            value += lam * special.huber(2, change).sum()
            gradient -= lam * np.diff(np.clip(change, -2, 2), axis=axis, prepend=0, append=0)
        return value, gradient.ravel()

    options = {"ftol": 1e-14, "gtol": 1e-9}
    return optimize.minimize(cost, y.ravel(), jac=True, method="L-BFGS-B", options=options).x.reshape(y.shape)


@pytest.mark.parametrize("scheme", [None, "fista", "forward_backward", "gfb", "condat_vu"])
def test_a_solve_stops_at_its_tolerance_and_not_at_the_rounding(scheme, compiled):
    y = make("denoise", (30, 40)).data["y"]
    solver, expected = compiled(HUBER, scheme=scheme)(y=y, gain=1), minimiser(y, 4)
    result, finest = solver.solve(lam=4), solver.solve(lam=4, tol=1e-7)
    assert rms(result.x - expected) < 1e-3 * np.ptp(expected)
    assert result.iterations < 0.7 * finest.iterations


def test_a_smooth_penalty_on_differences_is_split(compiled):
    assert compiled(HUBER).generated.model["scheme"] == "chambolle_pock"


def test_tuning_follows_the_operators_scale(compiled):
    problem, Solver = make("denoise", (120, 150)), compiled(HUBER, scheme="fista")
    plain, scaled = (
        Solver(y=c * problem.data["y"], gain=c, sigma=c * problem.sigma).tune() for c in (1, 1e4)
    )
    assert scaled.params["lam"] == pytest.approx(1e8 * plain.params["lam"], rel=0.02)
    assert plain.work < 1000
