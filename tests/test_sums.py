import numpy as np
import pytest

from proxdsl.runtime.sums import dots, times


@pytest.mark.parametrize("shape", [(), (7,), (32, 32), (45, 59, 3)])
def test_leading_axes_broadcast(shape):
    rng = np.random.default_rng(0)
    a, b = rng.random((3, *shape)), rng.random((2, *shape))
    expected = a.reshape(3, -1) @ b.reshape(2, -1).T
    np.testing.assert_allclose(dots(a[:, None], b, len(shape)), expected, rtol=1e-12)


def test_a_long_sum_in_single_precision_stays_precise():
    a = np.full(4_000_001, 0.1, np.float32)
    assert dots(a, a, 1) == pytest.approx(a.size * float(a[0]) ** 2, rel=3e-6)


@pytest.mark.parametrize("count", [0, 5, 64, 333])
def test_a_product_in_pieces_is_the_whole_product(count):
    rng = np.random.default_rng(0)
    rows, matrix = rng.standard_normal((count, 64)).astype(np.float32), rng.standard_normal((64, 70))
    np.testing.assert_allclose(times(rows, matrix), rows @ matrix, atol=1e-12)
