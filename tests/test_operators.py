"""Every operator against an explicit matrix, with its adjoint and the structure that it declares."""

import numpy as np
import pytest
import pywt
import scipy.ndimage
from scipy import sparse

from proxdsl import ModelError
from proxdsl.model.operators import OPERATORS
from tests.dense import DenseOperator
from tests.models import random_array
from tests.reference import operators as reference

rng = np.random.default_rng(0)
LINE, IMAGE, COLOUR, VOLUME = {"N": 11}, {"H": 5, "W": 7}, {"H": 5, "W": 4, "C": 3}, {"Z": 3, "H": 4, "W": 5}
DATA = {
    "w2[H, W]": random_array(rng, (5, 7)),
    "row[W]": random_array(rng, 7),
    "z[H, W] complex": random_array(rng, (5, 7), "complex"),
    "m[H, W] bool": random_array(rng, (5, 7), "bool"),
    "g[N] int": random_array(rng, 11, "int"),
    "A[P, N]": random_array(rng, (6, 11)),
    "Q[P, N] complex": random_array(rng, (6, 11), "complex"),
    "k1[n]": random_array(rng, 4),
    "k22[h, w]": random_array(rng, (2, 2)),
    "k34[h, w]": random_array(rng, (3, 4)) + 1,
    "k3[d, h, w]": random_array(rng, (2, 3, 2)),
}
d, row, z, m, g, A, Q, k1, k22, k34, k3 = DATA.values()
S = (5, 7)


def bell(width):
    taps = np.exp(-0.5 * (np.arange(-int(4 * width + 0.5), int(4 * width + 0.5) + 1) / width) ** 2)
    return taps / taps.sum()


def bands(shape, name, levels, level=False, **options):
    """In the order of the compiler's pieces: the coarse band, then from coarse to fine."""
    found = reference.wavelet(shape, name, levels, **options)
    found = found if level is False else reference.detail(found, level)
    return [found[key].matrix for key in sorted(found, key=lambda key: (-key[0], key[1]))]


CASES = [
    ("identity()", IMAGE, lambda: np.eye(35)),
    ("diag(w2)", IMAGE, lambda: reference.diag(d)),
    ("diag(row)", IMAGE, lambda: reference.diag(np.tile(row, 5))),
    ("diag(z)", IMAGE, lambda: reference.diag(z)),
    ("mask(m)", IMAGE, lambda: reference.diag(1.0 * m)),
    ("matrix(A)", LINE, lambda: A),
    ("matrix(Q)", LINE, lambda: Q),
    ("matrix(A).T @ matrix(A)", LINE, lambda: A.T @ A),
    ("flatten()", COLOUR, lambda: np.eye(60)),
    *[
        case
        for b in ("periodic", "reflect", "zero", "valid")
        for case in (
            (f'conv(k1, boundary="{b}")', LINE, lambda b=b: reference.conv((11,), k1, b)),
            (f'conv(k22, boundary="{b}")', IMAGE, lambda b=b: reference.conv(S, k22, b)),
            (f'conv(k34, boundary="{b}", normalize=true)', IMAGE, lambda b=b: reference.conv(S, k34, b, normalize=True)),
            (f'conv(k34, boundary="{b}", over=(W, H))', COLOUR, lambda b=b: reference.conv((5, 4, 3), k34, b, (1, 0))),
            (f'conv(k3, boundary="{b}", over=(Z, H, W))', VOLUME, lambda b=b: reference.conv((3, 4, 5), k3, b)),
            (f'conv(k1, boundary="{b}", over=H)', IMAGE, lambda b=b: reference.conv(S, k1, b, (0,))),
        )
    ],
    ('conv(gaussian(0.7), boundary="reflect")', IMAGE, lambda: reference.conv(S, np.outer(bell(0.7), bell(0.7)), "reflect")),
    ('conv(gaussian(2), boundary="periodic")', LINE, lambda: reference.conv((11,), bell(2), "periodic")),
    ("crop(2, 4)", IMAGE, lambda: reference.crop(S, (2, 4))),
    ("crop(2, 3, over=(H, W))", COLOUR, lambda: reference.crop((5, 4, 3), (2, 3), (0, 1))),
    ("decimate(1)", LINE, lambda: np.eye(11)),
    ("decimate(2)", IMAGE, lambda: reference.decimate(S, 2)),
    ("decimate(3, over=W)", COLOUR, lambda: reference.decimate((5, 4, 3), 3, (1,))),
    ("grad()", LINE, lambda: reference.grad((11,))),
    ("grad()", IMAGE, lambda: reference.grad(S)),
    ("grad().T @ grad()", LINE, lambda: sum(D.T @ D for D in reference.grad((11,)))),
    ('grad(boundary="periodic")', IMAGE, lambda: reference.grad(S, "periodic")),
    ("grad(over=(H, W))", COLOUR, lambda: reference.grad((5, 4, 3), over=(0, 1))),
    ("grad(over=(Z, H, W), spacing=(2, 1, 0.5))", VOLUME, lambda: reference.grad((3, 4, 5), spacing=(2, 1, 0.5))),
    ("grad() @ grad()", IMAGE, lambda: [b @ a for a in reference.grad(S) for b in reference.grad(S)]),
    ("diff()", LINE, lambda: reference.diff((11,))),
    ("diff(order=3, over=W)", IMAGE, lambda: reference.diff(S, 3, 1)),
    ("symgrad() @ grad()", IMAGE, lambda: [reference.symgrad(S)[k] @ reference.stack(reference.grad(S)) for k in (0, 2, 1)]),
    ("fft()", IMAGE, lambda: reference.fft(S)),
    ("fft(centered=true, over=(H, W))", COLOUR, lambda: reference.fft((5, 4, 3), True, (0, 1))),
    ("dct()", IMAGE, lambda: reference.dct(S)),
    ("dct(over=W).T", VOLUME, lambda: reference.dct((3, 4, 5), (2,)).T),
    ('wavelet("db2", levels=3)', {"H": 33, "W": 36}, lambda: bands((33, 36), "db2", 3)),
    ('wavelet("sym4", levels=5)', LINE, lambda: bands((11,), "sym4", 5)),
    ('wavelet("haar", levels=2, over=(H, W))', COLOUR, lambda: bands((5, 4, 3), "haar", 2, over=(0, 1))),
    ('wavelet("db2", levels=1, over=(Z, H, W))', VOLUME, lambda: bands((3, 4, 5), "db2", 1)),
    ('wavelet("db2", levels=2, undecimated=true)', IMAGE, lambda: bands(S, "db2", 2, undecimated=True)),
    ('detail() @ wavelet("haar", levels=2)', IMAGE, lambda: bands(S, "haar", 2, None)),
    ('detail(2) @ wavelet("haar", levels=2)', IMAGE, lambda: bands(S, "haar", 2, 2)),
    ("blocks(2)", IMAGE, lambda: np.eye(35)),
    ("group(over=C)", COLOUR, lambda: np.eye(60)),
    ("group(labels=g)", LINE, lambda: np.eye(11)),
    ("(2 * dct() - diag(w2) / 3).T", IMAGE, lambda: (2 * reference.dct(S) - reference.diag(d) / 3).T),
    ("(identity() + identity())", IMAGE, lambda: 2 * np.eye(35)),
]  # fmt: skip


def test_every_operator_has_a_case():
    assert [name for name in OPERATORS if not any(f"{name}(" in text for text, _, _ in CASES)] == []


@pytest.mark.parametrize(
    ("text", "sizes", "matrix", "kind"),
    [
        pytest.param(*case, kind, id=f"{case[0]} {kind}")
        for case in CASES
        for kind in (["real", "complex"] if max(case[1].values()) < 20 else ["real"])
    ],
)
def test_operator(text, sizes, matrix, kind):
    expected = matrix()
    expected = reference.stack(expected) if isinstance(expected, list) else sparse.csr_array(expected)
    operator = DenseOperator(text, sizes, kind, DATA)
    x = random_array(rng, tuple(sizes.values()), kind)
    np.testing.assert_allclose(operator.applied(x), expected @ x.ravel(), atol=1e-11)
    K = operator.matrix(operator.linear)
    np.testing.assert_allclose(operator.matrix(operator.linear.T), K.T, atol=1e-11)
    assert np.linalg.eigvalsh(K.T @ K)[-1] <= operator.number(operator.linear.norm) ** 2 * (1 + 1e-9)
    for atom in operator.linear.atoms:
        check_structure(operator, atom)
        check_structure(operator, atom.adjoint)


def check_structure(operator, atom):
    K, c = operator.matrix(atom.linear), operator.number(atom.norm) ** 2
    inner, outer = K.T @ K, K @ K.T
    if atom.isometry:
        np.testing.assert_allclose(inner, c * np.eye(len(inner)), atol=1e-10)
    if atom.tight:
        np.testing.assert_allclose(
            outer, c * np.diag(np.diag(outer) > 0 if atom.masks else np.ones(len(outer))), atol=1e-10
        )
    if atom.entrywise:
        np.testing.assert_allclose(inner, np.diag(np.diag(inner)), atol=1e-10)
    if (solved := operator.solved(atom)) is not None:  # the other facts are there to choose an exact solve
        np.testing.assert_allclose(solved @ (np.eye(len(inner)) + inner), np.eye(len(inner)), atol=1e-8)


def test_wavelet_layouts_equal_pywavelets(compiled, backend):
    solver = compiled(
        """unknown x[H, W]
        observe y[H, W] = x + noise(sigma)
        signal nested  = wavelet("db2", levels=2) @ x
        signal stacked = wavelet("db2", levels=2, undecimated=true) @ x
        signal slopes  = grad() @ x
        minimize misfit(y)""",
        backend=backend,
    )
    result = solver(y=random_array(rng, (16, 12)), sigma=1).solve()
    x = result["x"]
    np.testing.assert_allclose(
        result.x, pywt.coeffs_to_array(pywt.wavedecn(x, "db2", "periodization", 2))[0], atol=1e-12
    )
    coarse, *levels = pywt.swtn(x, "db2", 2, trim_approx=True, norm=True)
    stacked = [coarse, *(level[key] for level in levels for key in ("ad", "da", "dd"))]
    np.testing.assert_allclose(result["stacked"], stacked, atol=1e-12)
    np.testing.assert_allclose(
        result["slopes"].ravel(), reference.stack(reference.grad(x.shape)) @ x.ravel(), atol=1e-12
    )


@pytest.mark.parametrize("name", ["bior4.4", "rbio2.2", "dmey"])
def test_other_wavelets_are_never_taken_as_orthogonal(name):
    with pytest.raises(ModelError, match="not orthogonal"):
        DenseOperator(f'wavelet("{name}", levels=1)', LINE, "real", {})


def test_a_valid_gaussian_drops_its_radius(compiled, backend):
    solver = compiled(
        'unknown x[N]\nobserve y[P] = conv(gaussian(1.2), boundary="valid") @ x + noise(sigma)\n'
        'signal blurred = conv(gaussian(1.2), boundary="valid") @ x\nminimize misfit(y) + sum_squares(x)',
        backend=backend,
    )
    result = solver(y=np.sin(np.arange(20))).solve()
    assert result["x"].shape == (30,)
    np.testing.assert_allclose(result.x, scipy.ndimage.gaussian_filter1d(result["x"], 1.2)[5:-5], atol=1e-12)


def test_the_adjoint_of_a_complex_operator_keeps_the_imaginary_part(compiled):
    model = "unknown x[N]\nobserve y[N] = x + noise(sigma)\nsignal back = fft().T @ x\nminimize misfit(y)"
    y = np.arange(6.0) ** 2
    result = compiled(model, backend="numpy")(y=y).solve()
    np.testing.assert_allclose(result.x, np.fft.ifft(y, norm="ortho"), atol=1e-9)


@pytest.mark.parametrize(
    ("lines", "params", "size"),
    [
        ("choice k in {1, 3}\nunknown x[M = k*N]\nobserve y[N] = decimate(k) @ x", {"k": 3}, 27),
        ("unknown x[M]\nobserve y[N = M - 4] = crop(N) @ x", {}, 13),
    ],
)
def test_sizes_follow_from_formulas(compiled, lines, params, size):
    solver = compiled(f"{lines} + noise(sigma)\nminimize misfit(y) + sum_squares(x)", backend="numpy")
    assert solver(y=np.arange(9.0)).solve(**params).x.shape == (size,)
