"""What the tests of whole solvers share. CVXPY is imported late, so that the GPU tests run without it."""

from functools import cache

import numpy as np

import proxdsl
from benchmarks.problems import make
from tests.sizes import SMALL


@cache
def small(name):
    return make(name, SMALL[name])


def solver_for(problem, backend="numba", scheme=None, **changes):
    stated = {} if problem.sigma is None else {"sigma": problem.sigma}
    return proxdsl.load(problem.name, backend, scheme)(**problem.data | stated | changes)


def rms(values):
    return float(np.sqrt(np.mean(np.abs(values) ** 2)))


@cache
def expected(name, factor=1.0):
    """The small problem's params with the weights times `factor`, and CVXPY's minimiser and objective."""
    from tests.reference.models import minimiser

    params = {k: v if k in ("B", "ratio") else factor * v for k, v in small(name).params.items()}
    return params, *minimiser(name, small(name), **params)


def error_over_range(problem, x, reference):
    """The rms distance on the entries that are determined, over the signal's range."""
    from tests.reference.models import comparable

    found, wanted = (comparable(problem.name, problem, a) for a in (x, reference))
    return rms(found - wanted) / np.ptp(np.abs(problem.truth) if np.iscomplexobj(x) else problem.truth)


def tangent_and_difference(build, y, params, iterations=23, seed=1):
    """jvp and a central difference of solve, both at the settings that a first run ends with."""
    rng = np.random.default_rng(seed)
    delta = rng.standard_normal(y.shape) + (1j * rng.standard_normal(y.shape) if np.iscomplexobj(y) else 0)
    solver = build(y)
    options = {**params, "iterations": iterations}
    options["settings"] = solver.solve(**options).settings
    x, dx = solver.jvp(delta, **options)
    np.testing.assert_allclose(x, solver.solve(**options).x, rtol=0, atol=1e-10 * np.abs(x).max())
    step = 1e-8 * np.nanmax(np.abs(y))  # short, so as not to straddle a kink
    ahead, behind = (build(y + sign * step * delta).solve(**options).x for sign in (1, -1))
    return dx, (ahead - behind) / (2 * step)
