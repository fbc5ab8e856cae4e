"""Impulses under a misfit that is made for them."""

import numpy as np
import pytest
import skimage.data
from scipy.ndimage import median_filter

from benchmarks.problems import picture
from proxdsl.runtime.noise import outliers
from tests.support import rms

MODEL = "unknown x[H, W]\nparam lam\nobserve y[H, W] = x + noise(sigma)\nminimize lam * tv(x) + "


def noisy(truth, sigma, share):
    rng = np.random.default_rng(0)
    is_hit = rng.random(truth.shape) < share
    y = np.where(is_hit, rng.choice([0, 255], truth.shape), truth + rng.normal(0, sigma, truth.shape))
    return y, is_hit


@pytest.mark.parametrize("sigma", [0, 8])
@pytest.mark.parametrize(("misfit", "scale"), [("norm1(x - y)", 1), ("huber(x - y, 10)", 10)])
def test_impulses_are_removed_by_default(misfit, scale, sigma, compiled):
    truth = picture("camera", (120, 150))
    solver = compiled(MODEL + misfit)(y=noisy(truth, sigma, 0.1)[0])
    result = solver.tune()
    least = min(rms(solver.solve(lam=lam).x - truth) for lam in scale * np.geomspace(0.3, 1, 9))
    assert rms(result.x - truth) < 1.12 * least
    assert result.noise.outliers == pytest.approx(0.1, abs=0.04)
    assert "% outliers" in result.noise.describe()


@pytest.mark.parametrize(
    ("misfit", "share", "sigma"),
    [("norm1(x - y)", 0, None), ("norm1(x - y)", 0.1, 20), ("misfit(y)", 0.1, None)],
)
def test_none_are_set_aside_otherwise(misfit, share, sigma, compiled):
    y, _ = noisy(picture("camera", (120, 150)), 20, share)
    assert compiled(MODEL + misfit)(y=y, sigma=sigma).gsure(lam=0.6).noise.outliers == 0


@pytest.mark.parametrize(("photo", "sigma"), [("page", 2), ("page", 5), ("hubble_deep_field", 5)])
def test_strokes_and_stars_are_not_taken_for_impulses(photo, sigma, compiled):
    truth = np.atleast_3d(getattr(skimage.data, photo)())[:190, :300].mean(2)
    y, _ = noisy(truth, sigma, 0)
    result = compiled(MODEL + "huber(x - y, 10)")(y=y).tune()
    assert result.noise.outliers == 0
    assert rms(result.x - truth) < rms(y - truth)


def test_short_pulses_are_not_taken_for_impulses():
    y = 20.0 * (np.arange(1000) % 50 < 5) + np.random.default_rng(0).normal(size=1000)
    assert not outliers(y, None, [0]).any()


@pytest.mark.parametrize(
    ("shape", "axes", "window"),
    [((40_000,), [0], 15), ((50, 60, 3), [0, 1], (5, 5, 1)), ((20, 21, 22), [0, 1, 2], 3)],
)
def test_an_outlier_is_measured_from_the_median_around_it(shape, axes, window):
    y, is_hit = noisy(np.full(shape, 100.0), 2, 0.02)
    found = outliers(y, None, axes)
    np.testing.assert_allclose(found[is_hit], (y - median_filter(y, window, mode="mirror"))[is_hit])
    assert np.mean(found[~is_hit] != 0) < 0.01


def test_gaps_are_neither_outliers_nor_neighbours():
    y, is_hit = noisy(np.full((60, 70), 100.0), 2, 0.02)
    observed = np.random.default_rng(1).random(y.shape) < 0.5
    found = outliers(np.where(observed, y * (1 + 1j), 0), observed, [0, 1])
    assert not found[~observed].any()
    np.testing.assert_allclose((y * (1 + 1j) - found)[observed & is_hit], 100 + 100j, atol=8)
