"""Seeded test problems with a known truth, one for each model in examples/.

    problem = make("tv_deblur", 256)
    Solver(**problem.data, sigma=problem.sigma).solve(**problem.params)

Pictures are the photographs that ship inside scikit-image, on a scale of 0 to 255.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import DTypeLike
from scipy import fft, ndimage, signal, sparse
from scipy.sparse.linalg import LinearOperator
from skimage import color, transform
from skimage import data as photographs

Shape = tuple[int, ...]
Size = int | Shape

_DATA_IN_UNITS_OF_Y = {"y", "offset", "gain", "read"}
_UNITLESS_PARAMS = {"B", "ratio"}
_MODELS_WITH_A_CONSTANT = {"own_scheme", "super_resolution"}
_MOST_STORED_PROJECTOR_ENTRIES = 2**26


@dataclass(frozen=True)
class Problem:
    """One model's inputs, and the answer that they were made from."""

    name: str
    data: dict[str, Any]  # the keywords for Solver(...), except sigma
    sigma: float | None  # None where the model states its variance
    truth: np.ndarray  # of the result's .x
    params: dict[str, Any]  # near the best in true error

    def scaled(self, c: float) -> "Problem | None":
        """The same problem in other units, so that its minimiser is c times this one's.

        None where the model holds a constant in y's units, such as the bounds of a box.
        """
        if self.name in _MODELS_WITH_A_CONSTANT:
            return None
        c = float(c)  # a NumPy scalar would promote float32
        return Problem(
            self.name,
            {key: c * value if key in _DATA_IN_UNITS_OF_Y else value for key, value in self.data.items()},
            None if self.sigma is None else c * self.sigma,
            c * self.truth,
            {key: value if key in _UNITLESS_PARAMS else c * value for key, value in self.params.items()},
        )


def make(
    name: str,
    size: Size,
    seed: int = 0,
    dtype: DTypeLike = np.float64,
    photo: str | None = None,
    **options: Any,
) -> Problem:
    """Make the problem for examples/<name>.prox.

    `size` is a side length or a shape: that of the picture, without colour or coil axes. Otherwise,

        denoise               three sizes give a volume, and `colour=True` a last axis, for other models of denoising
        super_resolution      y's shape; the picture is twice that
        microscopy            (Z, Y, X); a side length is Y and X, with 3 to 32 slices
        lasso                 A's shape; n means (n, 2n)
        own_scheme            A's shape; n means (2n, n)
        sparse_group_lasso    X's shape; n means (2n, n)
        trend_filter, spikes  the length

    `photo` names a function of skimage.data; models without a picture ignore it. `options` are the
    keywords of the model's generator below, such as `sigma=`, `psf=`, `kept=` and the lasso's `sparse=True`.
    The weights in `.params` follow `sigma`, roughly, and no other option.
    """
    if photo is not None and name not in _WITHOUT_A_PICTURE:
        options["photo"] = photo
    data, sigma, truth, params = _GENERATORS[name](size, np.random.default_rng(seed), **options)
    data = {key: _in_precision(value, dtype) for key, value in data.items()}
    return Problem(name, data, sigma, _in_precision(truth, dtype), params)


def picture(photo: str, shape: Shape, colour: bool = False) -> np.ndarray:
    """A photograph shrunk to cover `shape`, or mirrored to fill it: enlarging would make it too smooth."""
    image = getattr(photographs, photo)() / 1.0
    if image.ndim == 2:
        image = image[..., None].repeat(3 if colour else 1, axis=2)
    elif not colour:
        image = color.rgb2gray(image)[..., None]
    zoom = max(shape[0] / image.shape[0], shape[1] / image.shape[1])
    if zoom < 1:
        image = transform.rescale(image, zoom, channel_axis=2, anti_aliasing=True)
    top, left = (max(old - new, 0) // 2 for old, new in zip(image.shape[:2], shape, strict=True))
    image = image[top : top + shape[0], left : left + shape[1]]
    missing = [(0, shape[0] - image.shape[0]), (0, shape[1] - image.shape[1]), (0, 0)]
    image = np.pad(image, missing, mode="symmetric")
    return image if colour else image[..., 0]


def gaussian_psf(widths: tuple[float, ...], shape: Shape) -> np.ndarray:
    """A Gaussian of sum 1 with these standard deviations, centred on the convolution's origin."""
    grids = np.indices(shape)
    squares = sum(((i - n // 2) / width) ** 2 for i, n, width in zip(grids, shape, widths, strict=True))
    psf = np.exp(-squares / 2)
    return psf / psf.sum()


def shake_psf(shape: Shape = (7, 9)) -> np.ndarray:
    """Camera shake along a hooked path at uneven speed: neither symmetric nor separable."""
    t = np.linspace(0, 1, 200)[:, None, None]
    rows, columns = np.indices(shape)
    path_rows = (shape[0] - 1) * (0.25 + 1.5 * t**2 - 1.1 * t**4)
    path_columns = (shape[1] - 1) * (0.2 + 0.6 * t**1.5)
    psf = np.exp(-((rows - path_rows) ** 2 + (columns - path_columns) ** 2) / (2 * 0.55**2)).sum(axis=0)
    return psf / psf.sum()


def projector(shape: Shape, views: int, dtype: DTypeLike = np.float64) -> LinearOperator:
    """Parallel-beam line integrals by Joseph's method, from [H, W] to [views, detectors], both flattened."""
    pixels, detectors = shape[0] * shape[1], int(np.hypot(shape[0], shape[1])) + 3
    rows, columns = (np.arange(n) - (n - 1) / 2 for n in shape)
    angles = np.pi * (np.arange(views) + 0.25) / views

    def view(angle: float) -> sparse.csc_array:
        position = np.add.outer(rows * np.sin(angle), columns * np.cos(angle)).reshape(-1, 1)
        position += (detectors - 1) / 2
        nearest = position.astype(np.int32) + np.arange(2, dtype=np.int32)
        reach = max(abs(np.sin(angle)), abs(np.cos(angle)))
        lengths = (np.maximum(reach - abs(nearest - position), 0) / reach**2).astype(dtype)
        starts = np.arange(0, 2 * pixels + 1, 2, dtype=np.int32)
        return sparse.csc_array((lengths.ravel(), nearest.ravel(), starts), shape=(detectors, pixels))

    size = (views * detectors, pixels)
    if 2 * pixels * views <= _MOST_STORED_PROJECTOR_ENTRIES:
        matrix = sparse.vstack([view(angle) for angle in angles], format="csr")
        return LinearOperator(size, matrix.dot, matrix.T.dot, dtype=dtype)
    return LinearOperator(
        size,
        lambda x: np.concatenate([view(angle) @ x for angle in angles]),
        lambda y: sum(view(angle).T @ row for angle, row in zip(angles, y.reshape(views, -1), strict=True)),
        dtype=dtype,
    )


def _in_precision(value: Any, dtype: DTypeLike) -> Any:
    if not (isinstance(value, np.ndarray) or sparse.issparse(value)) or value.dtype.kind not in "fc":
        return value
    real = np.zeros(0, dtype).real.dtype
    return value.astype(np.result_type(real, 1j) if value.dtype.kind == "c" else real, copy=True)


def _shape(size: Size, proportions: Shape = (1, 1)) -> Shape:
    return tuple(size) if isinstance(size, tuple | list) else tuple(int(size) * k for k in proportions)


def _specimen(photo: str, shape: Shape, rng: Generator) -> np.ndarray:
    """A volume in which each feature of the photograph lies at a depth of its own, on a ground of zeros."""
    depth, height, width = shape
    stain = np.maximum(picture(photo, (height, width)) - 60, 0)
    focus = ndimage.zoom(rng.uniform(0.2, 0.8, (3, 3)), (height / 3, width / 3), order=1)
    z = np.linspace(0, 1, depth)[:, None, None]
    return 255 / stain.max() * stain * np.maximum(1 - ((z - focus) / 0.45) ** 2, 0)


def _noisy(clean: np.ndarray, sigma: float | np.ndarray, rng: Generator) -> np.ndarray:
    return np.ascontiguousarray(clean + sigma * rng.standard_normal(clean.shape))


def _blur(x: np.ndarray, psf: np.ndarray, mode: Any) -> np.ndarray:
    """Convolve, with the origin at size // 2 and the borders extended as numpy.pad does in `mode`."""
    padded = np.pad(x, [((n - 1) // 2, n // 2) for n in psf.shape], mode=mode)
    return signal.oaconvolve(padded, psf, mode="valid")


# A generator returns the fields of a Problem that follow its name.
_Fields = tuple[dict[str, Any], float | None, np.ndarray, dict[str, Any]]


def _denoise(
    size: Size, rng: Generator, photo: str = "camera", sigma: float = 20.0, colour: bool = False
) -> _Fields:
    shape = _shape(size)
    x = picture(photo, shape, colour) if len(shape) == 2 else _specimen(photo, shape, rng)
    return {"y": _noisy(x, sigma, rng)}, sigma, x, {"lam": 0.7 * sigma}


def _tgv(size: Size, rng: Generator, photo: str = "astronaut", sigma: float = 20.0) -> _Fields:
    data, _, x, _ = _denoise(size, rng, photo, sigma)
    return data, sigma, x, {"lam": 0.7 * sigma, "ratio": 2.0}


def _tv_inpaint(
    size: Size, rng: Generator, photo: str = "camera", sigma: float = 10.0, kept: float = 0.5
) -> _Fields:
    x = picture(photo, _shape(size))
    m = rng.random(x.shape) < kept
    return {"y": m * _noisy(x, sigma, rng), "m": m}, sigma, x, {"lam": 0.42 * sigma}


def _tv_deblur(
    size: Size, rng: Generator, photo: str = "camera", sigma: float = 5.0, psf: np.ndarray | None = None
) -> _Fields:
    x = picture(photo, _shape(size))
    psf = shake_psf() if psf is None else psf
    return {"y": _noisy(_blur(x, psf, "wrap"), sigma, rng), "psf": psf}, sigma, x, {"lam": 0.12 * sigma}


def _wavelet_deconv(
    size: Size, rng: Generator, photo: str = "camera", sigma: float = 5.0, psf: np.ndarray | None = None
) -> _Fields:
    data, _, x, _ = _tv_deblur(size, rng, photo, sigma, shake_psf((5, 6)) if psf is None else psf)
    return data, sigma, x, {"lam": 0.4 * sigma}


def _photo_deblur(
    size: Size, rng: Generator, photo: str = "chelsea", sigma: float = 3.0, psf: np.ndarray | None = None
) -> _Fields:
    height, width = _shape(size)
    psf = 255 * shake_psf((4, 5)) if psf is None else psf  # as read from a picture; the model normalises it
    h, w = psf.shape
    scene = picture(photo, (height + h - 1, width + w - 1), colour=True)
    y = _noisy(signal.oaconvolve(scene, psf[..., None] / psf.sum(), mode="valid", axes=(0, 1)), sigma, rng)
    framed = scene[(h - 1) // 2 :, (w - 1) // 2 :][:height, :width]
    return {"y": y, "psf": psf}, sigma, framed, {"lam": 0.25 * sigma}


def _super_resolution(
    size: Size, rng: Generator, photo: str = "camera", sigma: float = 3.0, psf: np.ndarray | None = None
) -> _Fields:
    shape = tuple(2 * n for n in _shape(size))
    x = np.clip(1.3 * picture(photo, shape) - 30, 0, 255)  # overexposed, so that the box is active
    psf = gaussian_psf((0.8, 1.0), (4, 5)) if psf is None else psf
    y = _noisy(_blur(x, psf, "symmetric")[::2, ::2], sigma, rng)
    return {"y": y, "psf": psf}, sigma, x, {"lam": 0.06 * sigma}


def _compressed(size: Size, rng: Generator, photo: str, sigma: float, kept: float) -> tuple[dict, np.ndarray]:
    x = picture(photo, _shape(size))
    signs, m = rng.choice([-1.0, 1.0], x.shape), rng.random(x.shape) < kept
    return {"y": m * _noisy(fft.dctn(signs * x, norm="ortho"), sigma, rng), "signs": signs, "m": m}, x


def _block_cs(
    size: Size, rng: Generator, photo: str = "camera", sigma: float = 10.0, kept: float = 0.5
) -> _Fields:
    data, x = _compressed(size, rng, photo, sigma, kept)
    return data, sigma, x, {"lam": 0.4 * sigma, "B": 2}


def _multiscale_cs(
    size: Size, rng: Generator, photo: str = "camera", sigma: float = 10.0, kept: float = 0.5
) -> _Fields:
    data, x = _compressed(size, rng, photo, sigma, kept)
    return data, sigma, x, {"lam1": 0.45 * sigma, "lam2": 0.1 * sigma, "lam3": 0.03 * sigma}


def _ct(
    size: Size, rng: Generator, photo: str | None = None, sigma: float | None = None, views: int | None = None
) -> _Fields:
    shape = _shape(size)
    x = picture(photo, shape) if photo else 255 * transform.resize(photographs.shepp_logan_phantom(), shape)
    views = views or int(np.clip(max(shape) // 4, 9, 60))
    sigma = 0.5 * max(shape) if sigma is None else sigma  # about 1% of a typical line integral
    A = projector(shape, views)
    y = _noisy((A @ x.ravel()).reshape(views, -1), sigma, rng)
    return {"y": y, "A": A, "H": shape[0], "W": shape[1]}, sigma, x, {"lam": 0.3 * sigma * views**0.5}


def _mri(
    size: Size, rng: Generator, photo: str = "camera", sigma: float = 5.0, coils: int = 4, kept: float = 0.35
) -> _Fields:
    shape = _shape(size)
    u, v = np.meshgrid(*((np.arange(n) - n // 2) / (n / 2) for n in shape), indexing="ij", sparse=True)
    x = picture(photo, shape) * np.exp(1j * (0.8 * u - 0.5 * v + 0.6 * u * v))
    angles = 2 * np.pi * (np.arange(coils)[:, None, None] + 0.3) / coils
    from_coil = (u - 1.7 * np.sin(angles)) * 1j + (v - 1.7 * np.cos(angles))
    S = 1 / from_coil  # the field of a straight wire
    S /= np.linalg.norm(S, axis=0)
    radius = np.hypot(u, v)
    m = (radius < 0.2) | (rng.random(shape) < kept * 1.75 / (1 + 1.3 * radius**2))
    spectra = fft.fftshift(fft.fft2(fft.ifftshift(S * x, (1, 2)), norm="ortho"), (1, 2))
    y = _noisy(spectra.real, sigma / 2**0.5, rng) + 1j * _noisy(spectra.imag, sigma / 2**0.5, rng)
    return {"y": m * y, "S": S, "m": m}, sigma, x, {"lam": 0.4 * sigma}


def _microscopy(size: Size, rng: Generator, photo: str = "cell", psf: np.ndarray | None = None) -> _Fields:
    if isinstance(size, tuple | list):
        depth, height, width = size
    else:
        depth, height, width = int(np.clip(min(size // 4, 2**24 // size**2), 3, 32)), size, size
    x = _specimen(photo, (depth, height, width), rng)
    if psf is None:  # in camera counts, and tilted as by a misaligned objective
        psf = 1000 * gaussian_psf((0.8, 0.9, 1.0), (3, 5, 5))
        psf[0], psf[2] = np.roll(psf[0], 1, axis=1), 0.7 * psf[2]
    offset, gain, read = 100.0, 2.0, 3.0
    photons = rng.poisson(np.maximum(_blur(x, psf / psf.sum(), "symmetric"), 0) / gain)
    y = _noisy(gain * photons + offset, read, rng)
    return (
        {"y": y, "psf": psf, "dz": 2.0, "offset": offset, "gain": gain, "read": read},
        None,
        x,
        {"lam": 0.55},
    )


def _sparse_vector(n: int, share: float, rng: Generator) -> np.ndarray:
    x, count = np.zeros(n), max(2, round(share * n))
    x[rng.choice(n, count, replace=False)] = rng.choice([-1, 1], count) * rng.uniform(0.5, 2, count)
    return x


def _sparse_design(shape: Shape, rng: Generator) -> sparse.csr_array:
    per_column = max(0.01 * shape[0], min(8, shape[0] / 2))
    A = sparse.coo_array(sparse.random(*shape, per_column / shape[0], random_state=rng))
    A.data = rng.standard_normal(A.nnz) / per_column**0.5
    return A.tocsr()


def _lasso(size: Size, rng: Generator, sigma: float = 0.1, sparse: bool = False) -> _Fields:
    shape = _shape(size, (1, 2))
    A = _sparse_design(shape, rng) if sparse else rng.standard_normal(shape) / shape[0] ** 0.5
    x = _sparse_vector(shape[1], 0.1 * min(shape) / shape[1], rng)
    return {"y": _noisy(A @ x, sigma, rng), "A": A}, sigma, x, {"lam": 1.2 * sigma}


def _own_scheme(size: Size, rng: Generator, sigma: float = 0.3) -> _Fields:
    shape = _shape(size, (2, 1))
    A = 3 * rng.standard_normal(shape) / shape[0] ** 0.5
    x = np.clip(_sparse_vector(shape[1], 0.25, rng), -1, 1)
    return {"y": _noisy(A @ x, sigma, rng), "A": A}, sigma, x, {"lam": 2.5 * sigma}


def _sparse_group_lasso(size: Size, rng: Generator, sigma: float = 1.0) -> _Fields:
    rows, columns = _shape(size, (2, 1))
    groups = max(3, columns // 5)
    members = rng.permutation(np.r_[np.arange(groups), rng.integers(groups, size=columns - groups)])
    X = 0.7 * rng.standard_normal((rows, groups))[:, members] + 0.7 * rng.standard_normal((rows, columns))
    X = (X + rng.uniform(0, 2, columns)) * 10 ** rng.uniform(-0.5, 1, columns)  # neither centred nor scaled
    active = members < max(1, groups // 5)
    b = active * rng.choice([-1, 0, 1], columns, p=[0.4, 0.2, 0.4]) * rng.uniform(0.5, 2, columns)
    b[np.argmax(active)] = 1.5  # never all zero
    data = {"y": _noisy(X @ b + 20, sigma, rng), "X": X, "g": 3 * members + 1}  # labels need not be 0, 1, 2
    return data, sigma, b, {"lam": 0.1 * sigma * rows**0.5, "mu": 0.25 * sigma * rows**0.5}


def _matrix_completion(size: Size, rng: Generator, sigma: float = 0.5, kept: float = 0.6) -> _Fields:
    rows, columns = _shape(size)
    rank = int(np.clip(min(rows, columns) // 16, 2, 20))
    x = 3 * rng.standard_normal((rows, rank)) @ rng.standard_normal((rank, columns)) / rank**0.5
    y = np.where(rng.random(x.shape) < kept, _noisy(x, sigma, rng), np.nan)
    return {"y": y}, sigma, x, {"lam": 0.5 * sigma * kept**0.5 * (rows**0.5 + columns**0.5)}


def _trend_filter(size: Size, rng: Generator, sigma: float = 2.0) -> _Fields:
    (n,) = _shape(size, (1,))
    pieces = max(3, n // 64)
    knots = np.linspace(0, n - 1, pieces + 1) + rng.uniform(-0.3, 0.3, pieces + 1) * n / pieces
    x = np.interp(np.arange(n), knots, 300 + np.cumsum(rng.normal(2, 15, pieces + 1)))
    y = _noisy(x, sigma, rng)
    y[1:-1][rng.random(n - 2) < 0.1] = np.nan
    for start in rng.integers(1, n - n // 4, max(1, n // 200)):
        y[start : start + min(n // 8, 15)] = np.nan
    return {"y": y}, sigma, x, {"lam": 0.05 * sigma * (n / pieces) ** 1.5}


def _spikes(size: Size, rng: Generator, sigma: float = 0.05) -> _Fields:
    (n,) = _shape(size, (1,))
    t = np.arange(min(n // 2, 300))
    x, psf = _sparse_vector(n, 0.01, rng), np.exp(-5 * t / len(t)) * np.cos(0.02 * t**2)  # a dying chirp
    psf /= np.linalg.norm(psf)
    return {"y": _noisy(_blur(x, psf, "wrap"), sigma, rng), "psf": psf}, sigma, x, {"lam": 2 * sigma}


_GENERATORS: dict[str, Callable[..., _Fields]] = {
    "block_cs": _block_cs,
    "ct": _ct,
    "denoise": _denoise,
    "lasso": _lasso,
    "matrix_completion": _matrix_completion,
    "microscopy": _microscopy,
    "mri": _mri,
    "multiscale_cs": _multiscale_cs,
    "own_scheme": _own_scheme,
    "photo_deblur": _photo_deblur,
    "sparse_group_lasso": _sparse_group_lasso,
    "super_resolution": _super_resolution,
    "tgv": _tgv,
    "trend_filter": _trend_filter,
    "tv_deblur": _tv_deblur,
    "tv_inpaint": _tv_inpaint,
    "wavelet_deconv": _wavelet_deconv,
}
_WITHOUT_A_PICTURE = {
    "lasso",
    "matrix_completion",
    "own_scheme",
    "sparse_group_lasso",
    "spikes",
    "trend_filter",
}
NAMES = tuple(_GENERATORS)
_GENERATORS["spikes"] = _spikes  # for benchmarks/models alone
