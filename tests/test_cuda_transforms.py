"""Transforms on a CUDA tape, against SciPy."""

import numpy as np
import pytest
from scipy import fft, ndimage, signal

from proxdsl.runtime import calls
from proxdsl.runtime.backends import CupyBackend
from proxdsl.runtime.calls.arrays import as_real
from proxdsl.runtime.cuda.tape import Tape
from proxdsl.runtime.routines import repeatable
from tests.standin import gpu

pytest_plugins = ["tests.gpus"]

# The shape and the axes. Those of the last three are left to CuPy's own functions.
CASES = [
    ((37,), (-1,)),
    ((3, 16), (-1,)),
    ((2, 2), (-2, -1)),
    ((12, 15), (-2, -1)),
    ((2, 3, 13, 10), (-2, -1)),
    ((2, 5, 6, 7), (-3, -2, -1)),
    ((1, 9), (-2, -1)),
    ((9, 8, 3), (-3, -2)),
    ((2, 3, 4, 5), (-4, -3, -2, -1)),
]
cases = pytest.mark.parametrize(("shape", "axes"), CASES)


def random(shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape)


def assert_gives(cupy, wanted, function, x, *gains, **keywords):
    """Into other memory and, where it fits, into the operand; then again as a graph."""
    wanted, operand, gains = as_real(wanted), cupy.asarray(as_real(x)), list(map(cupy.asarray, gains))
    for out, count in [(cupy.empty(wanted.shape), 3), *[(operand, 1)] * (operand.shape == wanted.shape)]:
        tape = Tape(cupy)
        tape.call(function, out, operand, *gains, **keywords)
        tape.run(count)
        np.testing.assert_allclose(out.get(), wanted, rtol=0, atol=1e-12 * np.abs(wanted).max())


@cases
def test_cosine_transforms(cupy, shape, axes):
    x, gain = random(shape), random(shape[axes[0] :], 1)
    spectrum = fft.dctn(x, axes=axes, norm="ortho")
    assert_gives(cupy, spectrum, calls.dct, x, axes=axes)
    assert_gives(cupy, x, calls.idct, spectrum, axes=axes)
    wanted = fft.idctn(gain * spectrum, axes=axes, norm="ortho")
    assert_gives(cupy, wanted, calls.filtered, x, gain, axes=axes, basis="dct")


@cases
@pytest.mark.parametrize("centered", [False, True])
def test_fourier_transforms(cupy, shape, axes, centered):
    z, gain = random(shape) + 1j * random(shape, 1), random(shape[axes[0] :], 2)
    shifted = axes if centered else ()

    def transformed(function, z):
        z = function(fft.ifftshift(z, shifted) if shifted else z, axes=axes, norm="ortho")
        return fft.fftshift(z, shifted) if shifted else z

    spectrum, options = transformed(fft.fftn, z), {"axes": axes, "centered": centered}
    assert_gives(cupy, spectrum, calls.fft, z, **options)
    assert_gives(cupy, z, calls.ifft, spectrum, **options)
    assert_gives(cupy, transformed(fft.ifftn, gain * spectrum), calls.fft_filtered, z, gain, **options)


@pytest.mark.parametrize("gain_shape", [(), (7, 1), (3, 7, 5), (2, 3, 1, 5), (4, 2, 3, 7, 5)])
def test_a_gain_broadcasts(cupy, gain_shape):
    x, gain = random((2, 3, 7, 9)), np.abs(np.asarray(random(gain_shape, 1)))
    gain = (gain + np.roll(np.flip(gain, -2), 1, -2)) if gain.ndim else gain  # as a real filter's
    wanted = fft.irfft2(gain * fft.rfft2(x), x.shape[-2:])
    assert_gives(cupy, wanted, calls.filtered, x, gain, axes=(-2, -1), basis="fourier")


@pytest.mark.parametrize("boundary", ["periodic", "reflect", "zero", "valid"])
@pytest.mark.parametrize(
    ("shape", "taps"), [((2, 21), (5,)), ((9, 8), (9, 4)), ((2, 11, 7), (3, 1)), ((2, 4, 5, 6), (3, 2, 5))]
)
def test_convolutions(cupy, boundary, shape, taps):
    kernel, rank = random(taps, 1), len(taps)
    sizes, lead = shape[-rank:], shape[:-rank]

    def convolved(x):
        if boundary == "valid":
            return signal.convolve(x, kernel, "valid")
        return ndimage.convolve(
            x, kernel, mode={"periodic": "wrap", "zero": "constant"}.get(boundary, boundary)
        )

    matrix = np.array([convolved(unit.reshape(sizes)).ravel() for unit in np.eye(np.prod(sizes))])
    blur = calls.Convolution(cupy.asarray(kernel), sizes, tuple(range(-rank, 0)), boundary, False, "k")
    x = random(shape)
    image = x.reshape(*lead, -1) @ matrix
    back = (image @ matrix.T).reshape(shape)
    image = image.reshape(*lead, *blur.output_sizes)
    assert_gives(cupy, image, blur.forward, x)
    assert_gives(cupy, back, blur.adjoint, image)
    assert_gives(cupy, back, blur.gram, x)


@pytest.mark.parametrize("is_recorded", [False, True])
def test_a_layer_at_an_odd_address_is_transformed(cupy, is_recorded):
    stack, gain = random((2, 7, 9)).astype(np.float32), np.full((7, 5), 2, np.float32)
    operands, out = (
        (cupy.asarray(stack)[1], cupy.asarray(gain), (-2, -1), "fourier"),
        cupy.empty((7, 9), np.float32),
    )
    if is_recorded:
        tape = Tape(cupy)
        tape.call(calls.filtered, out, *operands)
        tape.run()
    else:
        out = calls.filtered(*operands)
    np.testing.assert_allclose(out.get(), 2 * stack[1], atol=1e-5)


def test_cufft_refuses_an_odd_address(cupy):
    layer = cupy.ones((2, 7, 9), np.float32)[1]
    with pytest.raises(RuntimeError, match="CUFFT_INVALID_VALUE"):
        calls.scipy_for(layer, "fft").rfftn(layer)


def test_a_risk_s_filter_makes_no_plan_of_its_own_at_each_call(standin, monkeypatch):
    x, gain = random((768, 768)), standin.ones((768, 385))
    monkeypatch.delattr(calls.scipy_for(gain, "fft"), "get_fft_plan")
    filtered = repeatable(CupyBackend(), calls.filtered, gain, (-2, -1), "fourier")
    np.testing.assert_allclose(filtered(standin.asarray(x)).get(), x, atol=1e-12)


def test_a_transform_allocates_nothing_as_it_runs(standin, monkeypatch):
    tape, x = Tape(standin), standin.asarray(random((12, 15)))
    tape.call(calls.filtered, x, x, standin.ones((12, 15)), axes=(-2, -1), basis="dct")
    monkeypatch.setattr(gpu, "capacity", 0)
    tape.run(3)
    np.testing.assert_allclose(x.get(), random((12, 15)), atol=1e-12)
