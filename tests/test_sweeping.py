import numpy as np
import pytest

import proxdsl
from tests.cli_support import noisy, scene


@pytest.mark.parametrize(
    "lam", [np.geomspace(30, 1, 11), np.linspace(8, 8.001, 6)], ids=["wide", "near ties"]
)
def test_the_best_is_both_the_minimum_and_the_result_of_gsure(lam):
    solver = proxdsl.load("denoise", "numpy")(y=noisy(scene()), sigma=10)
    sweep = solver.sweep(lam=lam, probes=1)
    alone = solver.gsure(lam=lam[sweep.risk.argmin()], probes=1)
    assert sweep.best.params == alone.params and sweep.best.risk == sweep.risk.min() == alone.risk
    np.testing.assert_array_equal(sweep.best.x, alone.x)


def test_a_plot_that_cannot_be_saved_is_the_users_fault(tmp_path):
    sweep = proxdsl.load("denoise", "numpy")(y=scene(), sigma=1).sweep(lam=[1, 2], iterations=2, probes=1)
    for name in ("missing/risk.png", "risk.xyz"):
        with pytest.raises(proxdsl.DataError, match="cannot be saved"):
            sweep.plot(tmp_path / name)
