"""The language's operators as explicit matrices on C-order flattened arrays.

Each takes the shape of its input, and `over`, the numbers of the axes it acts on (all by default).
An output with several parts, such as directions or bands, is a list or dict of matrices.
"""

import itertools
from functools import reduce
from typing import NamedTuple

import numpy as np
import pywt
import scipy.fft
from scipy import sparse

PAD_MODES = {"periodic": "wrap", "reflect": "symmetric", "zero": "constant"}


class Band(NamedTuple):
    matrix: sparse.csr_array
    shape: tuple[int, ...]


def along(shape, factors):
    """Apply the matrix `factors[axis]` along each of those axes."""
    matrices = [sparse.csr_array(factors.get(axis, sparse.eye_array(n))) for axis, n in enumerate(shape)]
    return reduce(lambda a, b: sparse.kron(a, b, format="csr"), matrices)


def stack(parts):
    """One matrix from a list of matrices or a dict of bands."""
    if isinstance(parts, dict):
        parts = [band.matrix for band in parts.values()]
    return sparse.vstack(parts, format="csr")


def _axes(shape, over):
    return tuple(range(len(shape))) if over is None else tuple(over)


def _gather(indices, size):
    """The matrix that reads these flat indices, and zero for -1."""
    indices = np.ravel(indices)
    rows = np.flatnonzero(indices >= 0)
    return sparse.csr_array((np.ones(rows.size), (rows, indices[rows])), shape=(indices.size, size))


def diag(d):
    return sparse.diags_array(np.ravel(d), format="csr")


def select(m):
    """The rows of the identity where m is true."""
    return _gather(np.flatnonzero(m), np.size(m))


def conv(shape, kernel, boundary, over=None, normalize=False):
    """True convolution with the origin at size // 2. The kernel's axes pair with `over` in order."""
    over = _axes(shape, over)
    kernel = np.asarray(kernel) / (np.sum(kernel, dtype=np.result_type(kernel, float)) if normalize else 1)
    kernel = kernel.reshape(kernel.shape + (1,) * (len(shape) - len(over)))
    kernel = np.moveaxis(kernel, range(len(over)), over)
    size = int(np.prod(shape))
    numbers = np.arange(1, size + 1).reshape(shape)
    if boundary != "valid":
        numbers = np.pad(numbers, [((n - 1) // 2, n // 2) for n in kernel.shape], PAD_MODES[boundary])
    windows = np.lib.stride_tricks.sliding_window_view(numbers - 1, kernel.shape)
    return sum(tap * _gather(windows[(..., *at)], size) for at, tap in np.ndenumerate(np.flip(kernel)))


def crop(shape, new, over=None):
    starts = {axis: (n, (shape[axis] - n) // 2) for axis, n in zip(_axes(shape, over), new, strict=True)}
    return along(shape, {axis: sparse.eye_array(n, shape[axis], k=k) for axis, (n, k) in starts.items()})


def decimate(shape, k, over=None):
    return along(shape, {axis: np.eye(shape[axis])[::k] for axis in _axes(shape, over)})


def diff(shape, order=1, axis=0):
    matrix = sparse.eye_array(shape[axis], format="csr")
    for _ in range(order):
        matrix = matrix[1:] - matrix[:-1]
    return along(shape, {axis: matrix})


def grad(shape, boundary="reflect", over=None, spacing=None):
    """Forward differences, one matrix for each direction."""
    over = _axes(shape, over)
    directions = []
    for axis, step in zip(over, spacing or (1,) * len(over), strict=True):
        n = shape[axis]
        following = _gather(np.pad(np.arange(n), (0, 1), PAD_MODES[boundary])[1:], n)
        directions.append(along(shape, {axis: (following - sparse.eye_array(n)) / step}))
    return directions


def symgrad(shape, over=None):
    """Matrices on the stacked directions of a field: the diagonal entries, then those above it."""
    backward = [-forward.T for forward in grad(shape, over=over)]
    pick = [sparse.csr_array(row[None]) for row in np.eye(len(backward))]

    def derivative(i, j):
        return sparse.kron(pick[j], backward[i], format="csr")

    pairs = itertools.combinations(range(len(backward)), 2)
    return [derivative(i, i) for i in range(len(backward))] + [
        (derivative(i, j) + derivative(j, i)) / np.sqrt(2) for i, j in pairs
    ]


def dct(shape, over=None):
    return along(
        shape, {a: scipy.fft.dct(np.eye(shape[a]), axis=0, norm="ortho") for a in _axes(shape, over)}
    )


def fft(shape, centered=False, over=None):
    """Unitary. Centred, the origin is at size // 2 in both space and frequency."""

    def factor(n):
        matrix = np.fft.fft(np.eye(n), norm="ortho")
        return np.fft.fftshift(matrix) if centered else matrix

    return along(shape, {axis: factor(shape[axis]) for axis in _axes(shape, over)})


def _decimated_step(n, name, _level):
    even = n - n % 2
    if even == 0:
        return {"a": np.eye(n), "d": np.zeros((0, n))}
    coarse, fine = pywt.dwt(np.eye(n)[:even], name, mode="periodization", axis=0)
    return {"a": np.vstack([coarse, np.eye(n)[even:]]), "d": fine}


def _undecimated_step(n, name, level):
    filters, gap = pywt.Wavelet(name), 2 ** (level - 1)

    def circulant(taps):
        shifted = (tap * np.roll(np.eye(n), gap * (k - len(taps) // 2), axis=0) for k, tap in enumerate(taps))
        return sum(shifted) / np.sqrt(2)

    return {"a": circulant(filters.dec_lo), "d": circulant(filters.dec_hi)}


def wavelet(shape, name, levels, undecimated=False, over=None):
    """Bands keyed by (level, letters), finest first. Letters are as in pywt.dwtn; all "a" is the coarse band.

    At an odd length the decimated transform carries the last sample into the coarse band.
    """
    over = _axes(shape, over)
    step = _undecimated_step if undecimated else _decimated_step
    coarse = {axis: np.eye(shape[axis]) for axis in over}
    bands = {}
    for level in range(1, levels + 1):
        steps = {axis: step(len(coarse[axis]), name, level) for axis in over}
        for letters in itertools.product("ad", repeat=len(over)):
            if "d" in letters or level == levels:
                factors = {a: steps[a][letter] @ coarse[a] for a, letter in zip(over, letters, strict=True)}
                band_shape = tuple(len(factors[a]) if a in factors else n for a, n in enumerate(shape))
                bands[level, "".join(letters)] = Band(along(shape, factors), band_shape)
        coarse = {axis: steps[axis]["a"] @ coarse[axis] for axis in over}
    return bands


def detail(bands, level=None):
    return {
        (j, letters): band for (j, letters), band in bands.items() if "d" in letters and level in (None, j)
    }


def blocks(shape, B, overlap=False):
    """For each tiling, an array of group labels: (i + offset) // B on each axis."""
    offsets = itertools.product(range(B if overlap else 1), repeat=len(shape))
    counts = [n // B + 2 for n in shape]
    return [
        np.ravel_multi_index([(i + o) // B for i, o in zip(np.indices(shape), offset, strict=True)], counts)
        for offset in offsets
    ]


def groups(labels):
    """Matrices whose rows line up each label's entries, as `grad`'s line up a pixel's directions."""
    labels = np.ravel(labels)
    members = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    return [_gather(np.array(kth), labels.size) for kth in itertools.zip_longest(*members, fillvalue=-1)]
