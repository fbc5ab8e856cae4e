import numpy as np
import pytest
from scipy import ndimage, signal

import proxdsl
from proxdsl.runtime.simulation import simulated
from tests.cli_support import PSF, cli_fixture, scene  # noqa: F401

SERIES = "unknown x[N]\n{data}\nobserve y[N] = {observed}\nminimize misfit(y) + norm1(x)"


def simulate(name, truth, **data):
    return simulated(proxdsl.load(name, "numpy").generated, truth, data, {})


def test_sizes_follow_from_the_truth():
    x = scene()
    y = simulate("super_resolution", {"x": x}, psf=PSF, sigma=0)
    np.testing.assert_allclose(y, ndimage.convolve(x, PSF, mode="reflect")[::2, ::2])
    colour = x[..., None] * [1, 2, 3]
    y = simulate("photo_deblur", {"x": colour}, psf=PSF[:2] / PSF[:2].sum(), sigma=0)
    np.testing.assert_allclose(y, signal.convolve(colour, PSF[:2, :, None] / PSF[:2].sum(), "valid"))
    with pytest.raises(proxdsl.DataError, match=r"\(23, 28\)"):
        simulate("super_resolution", {"x": x[1:]}, psf=PSF, sigma=0)


def test_matrices_operators_and_several_unknowns():
    matrix, b = scene(6, 4), np.arange(4.0)
    y = simulate("sparse_group_lasso", {"b": b, "b0": 5}, X=matrix, g=[0, 0, 1, 1], sigma=0)
    np.testing.assert_allclose(y, matrix @ b + 5)
    y = simulate("ct", {"x": b.reshape(2, 2)}, A=matrix, V=3, D=2, sigma=0)
    np.testing.assert_allclose(y, (matrix @ b).reshape(3, 2))


def test_complex_noise_has_the_stated_power_and_a_mask_leaves_zeros():
    mask = np.arange(64 * 64).reshape(64, 64) % 2 == 0
    y = simulate("mri", {"x": np.zeros((64, 64))}, S=np.ones((4, 64, 64)), m=mask, sigma=2)
    assert not y[:, ~mask].any()
    assert [y[:, mask].real.var(), y[:, mask].imag.var()] == pytest.approx([2, 2], rel=0.06)


def test_a_stated_variance_follows_the_signal(compiled):
    text = SERIES.format(data="data offset", observed="x + offset + noise(variance=2 * (y - offset))")
    x = np.repeat([8.0, 200], 10_000)
    y = simulated(compiled(text, backend="numpy").generated, {"x": x}, {"offset": 50}, {}).reshape(2, -1)
    assert y.mean(1) == pytest.approx([58, 250], abs=0.7) and y.var(1) == pytest.approx([16, 400], rel=0.05)


def test_noise_like_a_sample_has_its_correlation(compiled):
    text = SERIES.format(data="data dark[M]", observed="x + noise(like=dark)")
    dark = np.convolve(np.random.default_rng(1).standard_normal(20_000), [1, 1])
    y = simulated(compiled(text, backend="numpy").generated, {"x": np.zeros(20_000)}, {"dark": dark}, {})
    assert y.var() == pytest.approx(2, rel=0.07) and np.corrcoef(y[1:], y[:-1])[0, 1] == pytest.approx(
        0.5, abs=0.03
    )


def test_the_command_is_seeded(cli):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        cli(f"simulate tv_deblur x=x.npy psf=psf.npy sigma=10 --seed {seed} -o {name}.npy --backend numba")
    a, b, c = (np.load(f"{name}.npy") for name in "abc")
    assert np.array_equal(a, b) and not np.array_equal(a, c)
    assert np.std(a - ndimage.convolve(scene(), PSF, mode="wrap")) == pytest.approx(10, rel=0.1)
