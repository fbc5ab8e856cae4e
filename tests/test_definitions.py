"""Users' own functions are tested numerically, with or without data."""

import numpy as np
import pytest

from proxdsl.runtime.definitions import findings, jump

MODEL = """
unknown x[H, W]
data    c
param   lam
observe y[H, W] = x + noise(sigma)
minimize misfit(y) + lam * own({argument}, c)
function own(v, c) {{
  {body}
}}
"""
NORM1, COUNT = "value = sum(abs(v))\n", "value = sum(v != 0)\n"
GROUPS = "r = sqrt(group_sum(v^2))\n"
CONTINUOUS, VALUE, BOUND = "its prox is continuous", "its prox against its value", "its Lipschitz bound"


@pytest.fixture
def own(compiled):
    return lambda body, argument="x": compiled(MODEL.format(body=body, argument=argument), backend="numpy")


@pytest.mark.parametrize(
    ("body", "failures"),
    [
        (NORM1 + "prox(t) = sign(v) * max(abs(v) - t, 0)", []),
        (NORM1 + "prox(t) = sign(v) * max(abs(v) - 1.02 * t, 0)", [VALUE]),
        (NORM1 + "prox(t) = sign(v) * max(abs(v) - t^2, 0)", [VALUE]),
        (NORM1 + "prox(t) = v - t * sign(v)", [VALUE, CONTINUOUS]),
        (COUNT + "prox(t) = where(v^2 > 2*t, v, 0)", [CONTINUOUS]),
        ("value = indicator(norm(v) <= c)\nprox(t) = v / max(norm(v) / c, 1)", []),
        ("value = indicator(sum(v) == 0)\nprox(t) = v - mean(v)", []),
        ("value = nonneg(v) + sum(v)\nprox(t) = max(v - t, 0)", []),
        ("value = nonneg(v)\nprox(t) = abs(v)", [VALUE]),
        ("value = nonneg(v)\nprox(t) = v", [VALUE]),
        ("value = -sum(log(v))\nprox(t) = (v + sqrt(v^2 + 4*t)) / 2", []),
        ("value = sum(log(cosh(v)))\nlipschitz = 1", []),
        ("value = sum(log(1 + exp(v)))\nlipschitz = 1/4", []),
        ("value = sum(log(1 + exp(v)))\nlipschitz = 0.24", [BOUND]),
        ("value = sum(abs(v))\nlipschitz = 100", [BOUND]),
        ("value = sum(v^4)\nlipschitz = 12", [BOUND]),
    ],
)
def test_findings_name_what_is_wrong(own, body, failures):
    solver = own(body)
    for source in (solver.generated, solver(y=np.eye(7, 9), c=2.0, sigma=1).instance({})):
        found = findings(source, {"lam": 0.7})
        assert len(found) == (1 if "lipschitz" in body else 2)
        assert [f.subject.partition(": ")[2] for f in found if not f.passed] == failures, found


@pytest.mark.parametrize("scale", [1e-12, 1e-3, 1, 65535, 1e15])
def test_hard_thresholds_are_found_at_any_scale(own, scale):
    by_weight, by_data = (own(f"{COUNT}prox(t) = where(abs(v) > {c}, v, 0)") for c in ("sqrt(2*t)", "c"))
    assert "own(x, c)" in jump(by_weight.generated, {"lam": scale})
    assert f"by {scale:.3g}" in jump(by_data(y=np.eye(4, dtype="f4"), c=scale, sigma=1).instance({}))


@pytest.mark.parametrize(
    "argument", ["grad() @ x", 'blocks(2, overlap=true) @ wavelet("haar", levels=2) @ x']
)
def test_groups(own, argument):
    soft = own(GROUPS + "value = sum(r)\nprox(t) = where(r > t, 1 - t/r, 0) * v", argument)
    hard = own(GROUPS + "value = sum(r > 0)\nprox(t) = (r^2 > 2*t) * v", argument)
    assert [f.passed for f in findings(soft.generated)] == [True, True]
    assert [f.passed for f in findings(hard.generated)] == [True, False]


def test_a_steep_prox_is_no_jump_and_rounding_is_one(own):
    firm = "prox(t) = sign(v) * min(abs(v), max(1e6 * (abs(v) - t), 0))"
    assert jump(own(COUNT + firm).generated) is None
    assert jump(own(COUNT + "prox(t) = floor(v + 1/2)").generated)


def test_built_in_functions_add_nothing(compiled):
    solver = compiled(
        "unknown x[N]\nobserve y[N] = x + noise(sigma)\nminimize misfit(y) + tv(x)", backend="numpy"
    )
    assert (findings(solver.generated), jump(solver.generated)) == ([], None)
