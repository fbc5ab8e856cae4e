import numpy as np
import pytest

from proxdsl.runtime import sums
from proxdsl.runtime.backends import BACKENDS
from proxdsl.runtime.noise.products import times

SHAPES = [(), (7,), (32, 32), (45, 59, 3), (301, 403)]


@pytest.fixture(params=["numpy", "numba"])
def summing(request):
    return BACKENDS[request.param]()


@pytest.mark.parametrize("shape", SHAPES)
def test_a_stack_is_summed_layer_by_layer(summing, shape):
    rng = np.random.default_rng(0)
    stack, one = rng.random((3, *shape)), np.asarray(rng.random(shape))
    expected = stack.reshape(3, -1) @ one.ravel()
    np.testing.assert_allclose(summing.dots(stack, one, len(shape)), expected, rtol=1e-12)


def test_a_long_sum_in_single_precision_stays_precise(summing):
    a = np.full(4_000_001, 0.1, np.float32)
    assert summing.dots(a, a, 1) == pytest.approx(a.size * float(a[0]) ** 2, rel=3e-6)


@pytest.mark.parametrize("shape", SHAPES)
def test_numbers_count_once_for_each_entry(summing, shape):
    value = np.asarray(np.random.default_rng(0).random(shape))
    found = summing.totals(sums.moments, (1.0, 5.0, value), len(shape))
    np.testing.assert_allclose(found, [(value - 5).sum(), ((value - 5) ** 2).sum()], rtol=1e-12)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_pass_may_store_in_what_it_reads(summing, shape):
    rng = np.random.default_rng(0)
    before, value = (np.asarray(rng.random(shape)) for _ in range(2))
    change = 3 * (value - before)
    found = summing.totals(sums.movement, (3.0, before, value), len(shape), [before])
    np.testing.assert_allclose(found, [(change**2).sum(), (change**4).sum()], rtol=1e-12)
    np.testing.assert_array_equal(before, value)


def test_views_are_read_as_they_appear(summing):
    a = np.random.default_rng(0).random((40, 60))
    strided, repeated = a[::2, ::3].T, np.broadcast_to(a[0, :20], (20, 20))
    assert summing.dots(strided, repeated, 2) == pytest.approx((strided * repeated).sum(), rel=1e-12)


def test_a_blend_of_equal_counters_is_exact(summing):
    counter, out = np.full(9, 37, np.float32), np.empty(9, np.float32)
    summing.totals(sums.blend, (counter, 0.3, counter, 0.41, counter), 1, [out])
    assert (out == 37).all()


@pytest.mark.parametrize("shape", [(), (5, 3), (401, 403)])
def test_a_copy_is_contiguous_and_keeps_what_is_not_finite(summing, shape):
    value = np.asarray(np.random.default_rng(0).choice([1.5, -2, np.nan, np.inf], shape))
    for given in (value, value.T):
        copy = summing.copy(given)
        np.testing.assert_array_equal(copy, given)
        assert copy.flags.c_contiguous and not np.shares_memory(copy, value)


def test_sums_do_not_depend_on_the_threads(monkeypatch):
    a, found = np.random.default_rng(0).random((700, 900), np.float32), set()
    for threads in "125":
        monkeypatch.setenv("PROXDSL_THREADS", threads)
        found.add(float(BACKENDS["numba"]().dots(a, a, 2)))
    assert len(found) == 1


@pytest.mark.parametrize("out", [np.empty(9), np.empty(10, np.float32)[::-1], np.empty(20)[::2]])
def test_native_code_writes_to_no_array_that_does_not_fit(out):
    with pytest.raises(ValueError, match="pass"):
        BACKENDS["numba"]().totals(sums.differences, (np.ones(10), np.ones(10)), 1, [out])


@pytest.mark.parametrize("count", [0, 5, 64, 333])
def test_a_product_in_pieces_is_the_whole_product(count):
    rng = np.random.default_rng(0)
    rows, matrix = rng.standard_normal((count, 64)).astype(np.float32), rng.standard_normal((64, 70))
    np.testing.assert_allclose(times(rows, matrix), rows @ matrix, atol=1e-12)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("place", [0, 12_345, -1])
def test_extremes_are_found_anywhere(summing, dtype, place):
    values = 5 + np.random.default_rng(0).random(200_003, dtype)
    for value, expected in ((1, (1, 5.5)), (9, (5.25, 9))):
        np.clip(values, 5.25, 5.5, out=values)[place] = value
        assert summing.extremes(values) == expected
    for value in (np.nan, np.inf, -np.inf):
        values[place] = value
        assert not np.isfinite(summing.extremes(values)).all()
