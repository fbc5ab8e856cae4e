"""The noise model, and blind estimates judged against noise of a known covariance."""

import json
import pickle

import numpy as np
import pytest
from scipy import fft, ndimage
from skimage import data

from proxdsl.errors import DataError
from proxdsl.runtime.noise import Noise, estimate, like, stated


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def photograph(name):
    image = getattr(data, name)().astype(float)
    return image if image.ndim == 2 else image.mean(-1)


def coloured(rng, shape, kernel):
    """Noise of unit variance; its correlation is the kernel's autocorrelation."""
    return ndimage.convolve(rng.standard_normal(shape), kernel / np.linalg.norm(kernel), mode="wrap")


def assert_white(noise, sigma, tolerance):
    assert noise.sigma == pytest.approx(sigma, rel=tolerance)
    assert isinstance(noise.variance, float)
    assert noise.gain is None
    assert noise.correlation is None


# Neighbour correlation 4/6 along axis 0 and 2/5 along axis 1.
KERNEL = np.outer([1.0, 2, 1], [2.0, 1])


def test_probes_have_the_covariance():
    variance = np.linspace(1, 4, 6)[:, None]
    noise = Noise(variance, "stated", correlation=np.array([[0.3, 1, 0.3]]))
    probes = noise.colour(np.eye(30).reshape(30, 6, 5)).reshape(30, 30)
    ring = np.eye(5) + 0.3 * (np.roll(np.eye(5), 1, 0) + np.roll(np.eye(5), -1, 0))
    np.testing.assert_allclose(probes.T @ probes, np.kron(np.diag(variance[:, 0]), ring), atol=1e-12)
    assert noise.spectrum((6, 5)).shape == (1, 5)
    np.testing.assert_allclose(np.sort(noise.spectrum((6, 5))[0]), np.linalg.eigvalsh(ring))
    assert noise.neighbour_correlation == (0, 0.3)


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.complex64, np.complex128])
@pytest.mark.parametrize("correlation", [None, np.array([0.3, 1, 0.3])])
def test_probes_keep_their_dtype(dtype, correlation):
    white = np.ones((2, 8), dtype)
    assert Noise(4.0, "stated", correlation=correlation).colour(white).dtype == dtype
    assert (white == 1).all()


def test_summaries_and_pickling():
    noise = Noise(np.array([1.0, 7.0]), "estimated", 2.0, -1.0, np.array([0.25, 1, 0.25]))
    line = "sigma 2 (estimated), variance 2 * signal - 1, neighbour correlation (0.25)"
    assert pickle.loads(pickle.dumps(noise)).describe() == line
    assert line in repr(noise)
    assert json.loads(json.dumps(noise.as_dict()))["sigma"] == 2


def test_stated():
    assert stated(9).describe() == "sigma 3 (stated), white"
    assert stated(9).spectrum((4, 4)) == 1
    assert stated([[1], [7]]).sigma == 2


@pytest.mark.parametrize("variance", [-1, np.nan, [1, np.inf], 1j])
def test_a_bad_variance_is_refused(variance):
    with pytest.raises(DataError, match="variance"):
        stated(variance)


def test_like_takes_level_and_spectrum_from_a_sample_of_another_size(rng):
    noise = like(100 + 3 * coloured(rng, (300, 200), KERNEL), (40, 3, 50), (2, 0))
    assert noise.sigma == pytest.approx(3, rel=0.02)
    assert noise.neighbour_correlation == pytest.approx((2 / 5, 0, 4 / 6), abs=0.02)
    expected = np.abs(fft.fft2(KERNEL.T, (40, 50))) ** 2 / np.sum(KERNEL**2)
    assert np.abs(noise.spectrum((40, 3, 50))[:, 0] - expected).max() < 0.06 * expected.max()


def test_like_finds_white_noise_white(rng):
    assert_white(like(rng.normal(5, 2, (64, 64)) + 2j * rng.standard_normal((64, 64)), (9, 9)), 8**0.5, 0.03)


@pytest.mark.parametrize("sample", [np.ones((8, 8)), np.full((8, 8), np.nan), np.arange(8.0)])
def test_a_bad_sample_is_refused(sample):
    with pytest.raises(DataError, match="noise sample"):
        like(sample, (16, 16), (0, 1))


@pytest.mark.parametrize("name", ["camera", "astronaut", "brick", "chelsea"])
@pytest.mark.parametrize("sigma", [2, 10, 40])
def test_white_noise_on_photographs(rng, name, sigma):
    assert_white(estimate(rng.normal(photograph(name), sigma)), sigma, 0.08 if sigma == 2 else 0.03)


@pytest.mark.parametrize("name", ["grass", "gravel", "immunohistochemistry"])
@pytest.mark.parametrize("blur", [0, 1, 2])
def test_texture_and_blur_are_not_correlated_noise(rng, name, blur):
    y = rng.normal(ndimage.gaussian_filter(photograph(name), blur), 10)
    assert_white(estimate(y), 10, 0.03 if blur else 0.15)


def test_the_stopband_of_a_blur_with_open_borders(rng):
    kernel = np.ones((1, 9)) / 9
    y = rng.normal(ndimage.convolve(photograph("grass"), kernel)[50:350, 50:350], 2)
    assert_white(estimate(y, passband=np.abs(fft.rfft2(kernel, y.shape)) ** 2), 2, 0.05)


def test_the_passband_tells_a_blurred_random_field_from_noise(rng):
    kernel = np.ones((1, 5)) / 5
    y = rng.normal(ndimage.convolve(photograph("camera") + rng.normal(0, 15, (512, 512)), kernel), 2)
    assert estimate(y).correlation is not None
    # The blur has only narrow zeros, and the field is strong beside them.
    assert_white(estimate(y, passband=np.abs(fft.rfft2(kernel, y.shape)) ** 2), 2, 0.08)


def test_photon_noise(rng):
    x = photograph("camera")
    noise = estimate(rng.normal(3 * rng.poisson(x / 3), 5))
    assert noise.gain == pytest.approx(3, rel=0.08)
    assert noise.correlation is None
    assert np.median(np.abs(noise.variance / (3 * x + 25) - 1)) < 0.08


def test_zeros_among_small_counts_are_not_clipping(rng):
    rate = photograph("camera") / 50
    assert estimate(rng.poisson(rate)).sigma == pytest.approx(np.sqrt(rate.mean()), rel=0.05)


@pytest.mark.parametrize("gain", [0, 1])
def test_correlated_noise(rng, gain):
    x = photograph("camera")
    variance = gain * x + 100
    noise = estimate(x + np.sqrt(variance) * coloured(rng, x.shape, KERNEL))
    assert noise.sigma == pytest.approx(np.sqrt(variance.mean()), rel=0.07)
    assert noise.neighbour_correlation == pytest.approx((4 / 6, 2 / 5), abs=0.05)
    assert noise.gain == (pytest.approx(gain, rel=0.25) if gain else None)


def test_channels_first_with_law_and_correlation(rng):
    x = np.stack([photograph("camera"), photograph("moon")])
    noise = estimate(x + np.sqrt(2 * x + 50) * coloured(rng, x.shape, KERNEL[None]), axes=(1, 2))
    assert noise.variance.shape == x.shape
    assert noise.neighbour_correlation == pytest.approx((0, 4 / 6, 2 / 5), abs=0.05)


def test_colour(rng):
    x = data.astronaut()
    assert_white(estimate(rng.normal(x, 10), axes=(0, 1)), 10, 0.03)
    sigmas = [5, 10, 20]
    np.testing.assert_allclose(estimate(rng.normal(x, sigmas), axes=(0, 1)).variance ** 0.5, [[sigmas]], 0.06)


def test_complex(rng):
    x = photograph("camera")
    assert_white(estimate(rng.normal(x, 5) + 1j * rng.normal(x.T, 5)), 50**0.5, 0.03)


def test_volume(rng):
    assert_white(
        estimate(rng.normal(1000 * ndimage.gaussian_filter(rng.random((20, 40, 40)), 2), 2)), 2, 0.03
    )


def test_series_with_gaps(rng):
    time = np.arange(2000)
    y = rng.normal(300 + time / 40 + 3 * np.sin(time / 8), 0.25)
    y[500:560] = y[rng.integers(0, 2000, 30)] = np.nan
    assert_white(estimate(y, np.isfinite(y)), 0.25, 0.06)


@pytest.mark.parametrize("share", [0.9, 0.5, 0.25])
def test_scattered_masks_hide_garbage(rng, share):
    y = rng.normal(photograph("camera"), 10)
    observed = rng.random(y.shape) < share
    noise = estimate(np.where(observed, y, np.nan), observed)
    assert_white(noise, 10, 0.1 if share == 0.25 else 0.04)
    assert estimate(np.where(observed, y, 1e30), observed).variance == noise.variance


def test_observed_nan_is_refused(rng):
    y = rng.random((32, 32))
    y[3, 4] = np.nan
    with pytest.raises(DataError, match="1 observed"):
        estimate(y)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda y: np.pad(y, 100),
        lambda y: np.pad(y - 200, 5),
        lambda y: np.pad(y, 60, "edge"),
        lambda y: np.clip(y, 0, 255).round().astype(np.uint8),
    ],
)
def test_padding_and_clipping_do_not_lower_the_level(rng, spoil):
    assert_white(estimate(spoil(rng.normal(photograph("camera"), 15))), 15, 0.04)


def test_clipping_that_leaves_only_texture_errs_upwards(rng):
    assert 15 <= estimate(np.clip(rng.normal(photograph("camera"), 15), 30, 200)).sigma < 16.5


@pytest.mark.parametrize(
    "y",
    [
        np.zeros((32, 32)),
        np.full(100, 3.0),
        np.add.outer(np.arange(64.0), np.arange(64.0)),
        np.repeat([1.0, 5, 2, 3], 50),
        data.shepp_logan_phantom(),
    ],
)
def test_data_free_of_noise(y):
    assert 0 <= estimate(y).sigma <= 1e-6 * np.abs(y).max()


def test_no_estimate_without_a_signal_on_a_grid(rng):
    x = photograph("camera")
    table = rng.normal(0, 5, (200, 1)) + np.linspace(0, 1, 50) * rng.normal(0, 3, (200, 1))
    assert estimate(rng.normal(150, 70, 442)) is None
    assert estimate(fft.fftshift(fft.fft2(rng.normal(x, 5)))) is None
    assert estimate(rng.normal(table, 0.1)) is None
    assert estimate(x[:5, :7]) is None
    assert estimate(x, np.zeros(x.shape, bool)) is None


@pytest.mark.parametrize("scale", [1e-6, 65535])
@pytest.mark.parametrize("kind", ["white", "masked", "counts", "coloured"])
def test_scaling_y_scales_the_estimate(rng, scale, kind):
    x = photograph("camera")
    y = rng.poisson(x) if kind == "counts" else rng.normal(x, 10).round()
    y = x + np.sqrt(x + 100) * coloured(rng, x.shape, KERNEL) if kind == "coloured" else y
    y.flags.writeable = False
    observed = rng.random(x.shape) < 0.5 if kind == "masked" else None
    plain, scaled = estimate(y, observed), estimate(y * scale, observed)
    np.testing.assert_allclose(scaled.variance, plain.variance * scale**2, rtol=1e-6)
    np.testing.assert_allclose(scaled.spectrum(y.shape), plain.spectrum(y.shape), atol=1e-6)


def test_a_known_offset_is_not_taken_for_noise(compiled):
    rng = np.random.default_rng(0)
    dark = 50 * rng.standard_normal((64, 64))
    y = np.add.outer(np.arange(64.0), np.arange(64.0)) + dark + 5 * rng.standard_normal(dark.shape)
    model = "unknown x[H, W]\ndata dark[H, W]\nobserve y[H, W] = x + dark + noise(sigma)\n"
    result = compiled(model + "minimize misfit(y) + 4 * tv(x)", backend="numpy")(y=y, dark=dark).gsure()
    assert result.noise.sigma == pytest.approx(5, rel=0.05)
