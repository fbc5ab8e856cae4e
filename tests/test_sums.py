import numpy as np
import pytest

from proxdsl.runtime.sums import dots


@pytest.mark.parametrize("shape", [(), (7,), (32, 32), (45, 59, 3)])
def test_leading_axes_broadcast(shape):
    rng = np.random.default_rng(0)
    a, b = rng.random((3, *shape)), rng.random((2, *shape))
    expected = a.reshape(3, -1) @ b.reshape(2, -1).T
    np.testing.assert_allclose(dots(a[:, None], b, len(shape)), expected, rtol=1e-12)


def test_a_long_sum_in_single_precision_stays_precise():
    a = np.full(4_000_001, 0.1, np.float32)
    assert dots(a, a, 1) == pytest.approx(a.size * float(a[0]) ** 2, rel=3e-6)
