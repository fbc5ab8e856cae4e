"""Data as hurried users pass it: each kind gives the right result, or an error that names the cause."""

import numpy as np
import pandas as pd
import pylops
import pytest
from scipy import ndimage, sparse
from scipy.sparse.linalg import LinearOperator, aslinearoperator

from proxdsl import BackendError, DataError, DivergenceError, ModelError, ProxError, ProxWarning, load

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

_random = np.random.default_rng(0)
IMAGE = _random.integers(0, 100, (12, 10)).astype(float)
SERIES = _random.normal(size=20)
ORTHONORMAL = np.linalg.qr(_random.normal(size=(20, 8)))[0]
KERNEL = np.ones((3, 3)) / 9
for _array in (IMAGE, SERIES, ORTHONORMAL, KERNEL):
    _array.flags.writeable = False

ON_A_SERIES = "unknown x[N]\nobserve y[N] = x + noise(sigma)\n"


def soft(values, threshold):
    return np.sign(values) * np.maximum(abs(values) - threshold, 0)


def assert_near(found, wanted, fraction=2e-3):
    assert np.shape(found) == np.shape(wanted)
    np.testing.assert_allclose(found, wanted, rtol=0, atol=fraction * (np.max(np.abs(wanted)) or 1))


ARRAYS = {
    "uint8": lambda a: a.astype(np.uint8),
    "int64": lambda a: a.astype(np.int64),
    "float16": lambda a: a.astype(np.float16),
    "longdouble": lambda a: a.astype(np.longdouble),
    "object": lambda a: a.astype(object),
    "big-endian": lambda a: a.astype(">f8"),
    "big-endian integers": lambda a: a.astype(">u2"),
    "Fortran order": np.asfortranarray,
    "reversed view": lambda a: a[::-1].copy()[::-1],
    "strided view": lambda a: a.repeat(2, axis=1)[:, ::2],
    "masked, with nothing hidden": np.ma.array,
    "lists": lambda a: a.tolist(),
    "sparse": sparse.csr_matrix,
    "DataFrame": pd.DataFrame,
    "nullable DataFrame": lambda a: pd.DataFrame(a).convert_dtypes(),
}


@pytest.mark.parametrize("form", ARRAYS.values(), ids=ARRAYS)
def test_every_form_of_array_gives_the_same_result(backend, form):
    Solver, kept = load("tv_inpaint", backend), IMAGE > 20
    result = Solver(y=form(IMAGE), m=form(kept * 255.0)).solve(lam=5, iterations=9)
    assert result.x.dtype == np.float64
    np.testing.assert_array_equal(result.x, Solver(y=IMAGE, m=kept).solve(lam=5, iterations=9).x)


@pytest.mark.parametrize(
    ("given", "requested", "computed"),
    [("f4", None, "f4"), (">f4", None, "f4"), ("?", None, "f8"), ("f4", float, "f8"), ("f8", "single", "f4")],
)
def test_precision(backend, given, requested, computed):
    y = (IMAGE > 50).astype(given)
    x = load("denoise", backend)(y=y, dtype=requested).solve(lam=0).x
    assert x.dtype == computed
    assert_near(x, y * 1.0)


GAPS = {
    "NaN": [1, 2, np.nan, 4, 5],
    "infinity": [1, 2, -np.inf, 4, 5],
    "None": [1, 2, None, 4, 5],
    "masked": np.ma.masked_equal([1, 2, -999, 4, 5], -999),
    "pandas.NA": pd.Series([1, 2, pd.NA, 4, 5]),
    "nullable integers": pd.Series([1, 2, None, 4, 5], dtype="Int64"),
}


@pytest.mark.parametrize("y", GAPS.values(), ids=GAPS)
@pytest.mark.parametrize("sigma", [None, [1, 2, np.nan, 2, 1], [1, 2, 0, 2, 1]])
def test_gaps_are_left_out_however_they_are_marked(backend, y, sigma):
    assert_near(load("trend_filter", backend)(y=y, sigma=sigma).solve(lam=1).x, [1, 2, 3, 4, 5])


@pytest.mark.parametrize("filler", [np.nan, np.inf, 1e300])
def test_what_a_mask_hides_plays_no_part(backend, filler):
    Solver, kept = load("tv_inpaint", backend), IMAGE > 20
    plain, filled = (
        Solver(y=y, m=kept, sigma=3).gsure(lam=5, iterations=9, probes=1)
        for y in (IMAGE, np.where(kept, IMAGE, filler))
    )
    np.testing.assert_array_equal(filled.x, plain.x)
    assert filled.risk == plain.risk


@pytest.mark.parametrize(
    ("y", "minimiser"),
    [([[3]], [[3]]), ([[0, 10]], [[1, 9]]), ([[0], [0], [10], [10]], [[0.5], [0.5], [9.5], [9.5]])],
)
def test_images_of_one_pixel_row_or_column(backend, y, minimiser):
    assert_near(load("denoise", backend)(y=y).solve(lam=1).x, minimiser)


@pytest.mark.parametrize("level", [0.0, 7.0, -1e9])
@pytest.mark.parametrize("name", ["denoise", "tv_deblur", "wavelet_deconv"])
def test_constant_images(backend, name, level):
    y = np.full((8, 8), level)
    solver = load(name, backend)(y=y, **({} if name == "denoise" else {"psf": KERNEL}))
    result = solver.solve(lam=1)
    assert result.converged
    assert_near(result.x, y)
    assert np.isfinite(solver.jvp(IMAGE[:8, :8], lam=1, iterations=20)).all()


@pytest.mark.parametrize("counts", [[0, 0, 3], [0, 0, 0]])
def test_zero_counts(compiled, backend, counts):
    Solver = compiled(ON_A_SERIES + "minimize kl(x, y) + norm1(x)", backend=backend)
    x, dx = Solver(y=counts).jvp([1, 1, 1], iterations=200)
    assert_near(x, np.divide(counts, 2))
    assert np.isfinite(dx).all()


@pytest.mark.parametrize(("dtype", "scale"), [("f4", 1e-15), ("f4", 1e13), ("f8", 1e-140), ("f8", 1e140)])
def test_huge_and_tiny_units(backend, dtype, scale):
    Solver = load("denoise", backend)
    result = Solver(y=(scale * IMAGE).astype(dtype)).solve(lam=10 * scale)
    assert result.converged
    assert_near(result.x / scale, Solver(y=IMAGE).solve(lam=10).x, 5e-3)


@pytest.mark.parametrize(("scale", "gain"), [(1e-15, 1e-7), (1e11, 1e9), (1e-12, 1e12)])
def test_units_that_only_the_operator_takes_out_of_range(backend, scale, gain):
    Solver, data = load("tv_deblur", backend), {"y": scale * IMAGE, "psf": gain * KERNEL}
    with pytest.raises(DataError, match="too large or too small to be squared"):
        Solver(**data, dtype="float32").solve(lam=scale * gain)
    found = Solver(**data).solve(lam=scale * gain).x
    assert_near(found * gain / scale, Solver(y=IMAGE, psf=KERNEL).solve(lam=1).x)


@pytest.mark.parametrize("shape", [(2, 2), (1, 3), (4, 3), (9, 11)])
def test_kernel_origin_on_a_small_odd_image(backend, shape):
    psf = np.random.default_rng(1).random(shape)
    psf[0, -1] += psf.sum()  # one dominant tap makes the blur invertible
    x = IMAGE[:5, :7]
    y = ndimage.convolve(np.tile(x, (5, 5)), psf, mode="wrap")[10:15, 14:21]
    assert_near(load("tv_deblur", backend)(y=y, psf=psf).solve(lam=0).x, x)


@pytest.mark.parametrize("shape", [(33, 36), (1, 10), (3, 2)])
def test_wavelets_stay_orthogonal_at_odd_sizes(backend, shape):
    y = np.random.default_rng(1).normal(size=shape)
    result = load("wavelet_deconv", backend)(y=y, psf=[[1]]).solve(lam=0)
    assert_near(result.x, y, 1e-9)
    assert np.linalg.norm(result["a"]) == pytest.approx(np.linalg.norm(y))


@pytest.mark.parametrize(
    "scheme", ["forward_backward", "fista", "gfb", "douglas_rachford", "admm", "chambolle_pock", "condat_vu"]
)
def test_weights_mean_the_same_in_every_scheme(compiled, scheme):
    Solver = compiled(ON_A_SERIES + "minimize misfit(y) + 0.5 * norm1(x)", backend="numpy", scheme=scheme)
    assert_near(Solver(y=[3, -1]).solve().x, [2.5, -0.5])


MATRICES = {
    **{form: getattr(sparse, f"{form}_array") for form in ("csr", "csc", "coo", "lil", "dok", "dia", "bsr")},
    **{form: ARRAYS[form] for form in ("sparse", "big-endian", "Fortran order", "lists", "DataFrame")},
    "SciPy operator": aslinearoperator,
    "PyLops operator": pylops.MatrixMult,
}


@pytest.mark.parametrize("form", MATRICES.values(), ids=MATRICES)
def test_every_form_of_matrix(backend, form):
    result = load("lasso", backend)(y=SERIES, A=form(ORTHONORMAL)).solve(lam=0.3)
    assert_near(result.x, soft(ORTHONORMAL.T @ SERIES, 0.3))


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array, aslinearoperator])
def test_zero_matrix(backend, form):
    assert not load("lasso", backend)(y=SERIES, A=form(np.zeros((20, 8)))).solve(lam=1).x.any()


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array, aslinearoperator])
def test_step_rests_on_an_upper_bound_of_the_norm(form):
    A = form(np.diag(np.linspace(0.01, 1, 600)))
    result = load("lasso", "numpy")(y=np.ones(600), A=A).solve(lam=1, iterations=1)
    assert 0.9 < result.settings["gamma"] <= 1


def test_pylops_operator_gives_the_sizes(backend):
    result = load("ct", backend)(y=2 * IMAGE, A=2 * pylops.Identity(IMAGE.shape)).solve(lam=0)
    assert_near(result.x, IMAGE)


@pytest.mark.parametrize("start", ["1e-9", "1e9"])
def test_tuning_duplicate_columns_from_an_extreme_start(compiled, start):
    Solver = compiled(
        f"unknown x[N]\ndata A[P, N]\nparam lam = {start}\nobserve y[P] = matrix(A) @ x + noise(sigma)\n"
        "minimize misfit(y) + lam * norm1(x)",
        backend="numpy",
    )
    solver = Solver(y=SERIES + 9 * ORTHONORMAL[:, 0], A=np.tile(ORTHONORMAL, 2), sigma=1)
    risks = solver.sweep(lam=np.geomspace(1e-2, 1e2, 17)).risk
    assert solver.tune().risk <= risks.min() + 0.1 * np.ptp(risks)


@pytest.mark.parametrize("scheme", [None, "chambolle_pock", "admm"])
def test_infinite_bounds(compiled, backend, scheme):
    text = ON_A_SERIES + "data lo[N], hi\nminimize misfit(y) + box(x, lo, hi)"
    Solver, lo = compiled(text, backend=backend, scheme=scheme), np.resize([-np.inf, 0], 20)
    solver = Solver(y=SERIES, lo=lo, hi=np.inf)
    x, dx = solver.jvp(np.ones(20), iterations=200)
    assert_near(x, np.maximum(SERIES, lo))
    assert_near(dx, 1.0 * (lo < SERIES))
    assert solver.solve().objective == pytest.approx(np.sum((x - SERIES) ** 2) / 2, rel=1e-2)
    with pytest.raises(DataError, match="hi is nan"):
        Solver(y=SERIES, lo=lo, hi=np.nan)
    with pytest.raises(DataError, match="lo <= hi"):
        Solver(y=SERIES, lo=lo, hi=-1)


@pytest.mark.parametrize(
    "constraints", ["box(x, -2, -1) + nonneg(x)", "box(x, 0, 1) + box(diff() @ x, 1, 2)"]
)
def test_contradictory_constraints(compiled, constraints):
    solver = compiled(ON_A_SERIES + f"minimize misfit(y) + {constraints}")(y=SERIES)
    with pytest.warns(ProxWarning, match="constraints"):
        assert not solver.solve().converged


def test_divergence_is_an_error(compiled, backend):
    understated = "function steep(v) {\nvalue = 50 * sum(v^2)\nlipschitz = 1\n}\n"
    Solver = compiled(
        ON_A_SERIES + understated + "minimize misfit(y) + steep(x)\nscheme forward_backward", backend=backend
    )
    with pytest.raises(DivergenceError, match="Lipschitz"):
        Solver(y=SERIES).solve()


def test_operator_that_turns_to_nan_is_not_hidden_by_the_prox(backend):
    factor = [1.0]
    A = _operator(ORTHONORMAL.T.dot, lambda x: factor[0] * ORTHONORMAL @ x)
    solver = load("lasso", backend)(y=SERIES, A=A)
    factor[0] = np.nan
    with pytest.raises(DivergenceError):
        solver.solve(lam=0.1)


def test_series_with_one_sample_observed(backend):
    assert load("trend_filter", backend)(y=[np.nan, 2, np.nan]).solve(lam=1).x[1] == pytest.approx(
        2, rel=1e-3
    )


@pytest.mark.parametrize(("dtype", "lam"), [("f4", 1e30), ("f8", 1e300)])
def test_enormous_weight_gives_the_mean(backend, dtype, lam):
    x = load("denoise", backend)(y=IMAGE, dtype=dtype).solve(lam=lam).x
    assert_near(x, np.full_like(IMAGE, IMAGE.mean()))


def test_penalty_on_an_operator_that_is_zero(compiled):
    Solver = compiled(ON_A_SERIES + "data w[N]\nminimize misfit(y) + norm1(diag(w) @ x)", backend="numpy")
    assert_near(Solver(y=SERIES, w=np.zeros(20)).solve().x, SERIES)


def _with(array, index, value):
    changed = np.array(array)
    changed[index] = value
    return changed


def _operator(adjoint=None, forward=ORTHONORMAL.dot):
    return LinearOperator(ORTHONORMAL.shape, forward, adjoint, dtype=float)


GOOD = {
    "denoise": {"y": IMAGE},
    "tv_inpaint": {"y": IMAGE, "m": IMAGE > 20},
    "tv_deblur": {"y": IMAGE, "psf": KERNEL},
    "trend_filter": {"y": SERIES},
    "lasso": {"y": SERIES, "A": ORTHONORMAL},
    "sparse_group_lasso": {"y": SERIES, "X": ORTHONORMAL, "g": np.arange(8)},
    "microscopy": {"y": IMAGE[None], "psf": KERNEL[None], "dz": [[2]], "offset": 0, "gain": 1, "read": 1},
    "ct": {"y": IMAGE, "A": sparse.eye_array(120), "H": 12, "W": 10},
}
REFUSED_DATA = [
    ("denoise", {"y": np.zeros((0, 3))}, "y is empty"),
    ("denoise", {"y": None}, r"not passed: y\[H, W\]"),
    ("denoise", {"y": np.ones((8, 8, 3))}, r"\(8, 8, 3\).*y\[H, W\].*y\[H, W, C\]"),
    ("denoise", {"y": IMAGE[None]}, "axes of length 1"),
    ("denoise", {"y": _with(IMAGE, (0, slice(3)), np.nan)}, r"3 NaN.*where finite\(y\)"),
    ("denoise", {"y": _with(IMAGE, 0, -np.inf)}, "10 infinite"),
    ("denoise", {"y": np.ma.masked_equal(IMAGE, IMAGE.max())}, r"where finite\(y\)"),
    ("denoise", {"y": IMAGE + 1j}, "y is complex"),
    ("denoise", {"y": "photo.png"}, "names a file"),
    ("denoise", {"y": [[1, 2], [3]]}, "rows of one length"),
    ("denoise", {"y": pd.DataFrame(IMAGE).assign(country="Aruba")}, "numbers only.*Aruba"),
    ("denoise", {"y": {"a": 1}}, "not dict"),
    ("denoise", {"y": [[10**400]]}, "too large"),
    ("denoise", {"y": (1e20 * IMAGE).astype("f4")}, "too large.*float64"),
    ("denoise", {"y": (1e-25 * IMAGE).astype("f4")}, "too small.*float64"),
    ("denoise", {"y": 1e200 * IMAGE}, "too large.*other units"),
    ("denoise", {"y": 1e50 * IMAGE, "dtype": "float32"}, "too large for float32"),
    ("denoise", {"dtype": "int32"}, "float32 or float64"),
    ("denoise", {"sigma": -1}, "sigma must not be negative"),
    ("denoise", {"sigma": np.nan}, "sigma is nan"),
    ("denoise", {"sigma": 1e30, "dtype": "float32"}, "sigma, .* too large"),
    ("denoise", {"sigma": []}, "sigma is empty"),
    ("denoise", {"sigma": np.ones(12)}, r"\(12,\).*\(12, 10\)"),
    ("denoise", {"sigma": _with(np.ones(10), 0, 0)}, "zero.* at 12 observed entries"),
    ("denoise", {"sigam": 1}, "Did you mean 'sigma'"),
    ("denoise", {"lam": 1}, "Pass lam to solve"),
    ("denoise", {"H": 5}, r"\(12, 10\).*\(5, 10\)"),
    ("tv_inpaint", {"m": np.zeros((12, 10))}, "No entry of y is observed"),
    ("tv_inpaint", {"m": IMAGE}, "several non-zero levels.*diag"),
    ("tv_inpaint", {"m": IMAGE.T > 20}, r"\(10, 12\).*\(12, 10\).*transposed"),
    ("tv_inpaint", {"m": np.full((12, 10), np.nan)}, "m has 120 NaN"),
    ("tv_deblur", {"psf": 0 * KERNEL}, "'psf' is all zero"),
    ("tv_deblur", {"psf": _with(KERNEL, (1, 1), np.inf)}, "psf has 1 infinite"),
    ("tv_deblur", {"psf": [1, 2, 1]}, r"\(3,\).*psf\[h, w\]"),
    ("tv_deblur", {"psf": 1e-25 * KERNEL, "dtype": "float32"}, "psf, .* too small"),
    ("microscopy", {"gain": 0, "read": 0}, "stated noise is zero"),
    ("microscopy", {"gain": np.inf}, "gain is inf"),
    ("microscopy", {"dz": 0}, "spacing .* must be positive"),
    ("microscopy", {"sigma": 1}, "states its own noise"),
    ("trend_filter", {"y": [np.nan] * 4}, "No entry of y is observed"),
    ("trend_filter", {"y": [1, 2]}, "more than 2 entries"),
    ("lasso", {"A": ORTHONORMAL.T}, r"\(8, 20\).*transposed"),
    ("lasso", {"A": SERIES}, "rows and columns"),
    ("lasso", {"A": sparse.csr_array(_with(ORTHONORMAL, 0, np.nan))}, "8 NaN"),
    ("lasso", {"A": 1j * ORTHONORMAL}, "complex"),
    ("lasso", {"A": 1e25 * ORTHONORMAL, "dtype": "float32"}, "A, .* too large"),
    ("lasso", {"A": ORTHONORMAL.dot}, "not a function.*LinearOperator"),
    ("lasso", {"A": _operator()}, "rmatvec"),
    ("lasso", {"A": _operator(lambda u: 1.01 * ORTHONORMAL.T @ u)}, "adjoint .* is wrong"),
    ("lasso", {"A": _operator(ORTHONORMAL.T.dot, lambda x: ORTHONORMAL @ x + 1)}, "adjoint .* is wrong"),
    ("sparse_group_lasso", {"g": np.arange(8) / 2}, "whole numbers"),
    ("sparse_group_lasso", {"g": 2**24 + np.arange(8), "dtype": "float32"}, "Renumber"),
    ("ct", {"H": None, "W": None}, "size of H and W"),
    ("ct", {"W": 11}, r"\(120, 120\).*\(120, 132\)"),
    ("ct", {"W": 2.5}, "W must be a whole number"),
    ("ct", {"A": None}, "the operator A"),
]


@pytest.mark.parametrize(("name", "changes", "cause"), REFUSED_DATA)
def test_bad_data_is_refused_when_bound(backend, name, changes, cause):
    with pytest.raises(DataError, match=cause):
        load(name, backend)(**GOOD[name] | changes)


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({}, "No value is given for lam"),
        ({"lamda": 1}, "Did you mean 'lam'"),
        ({"lam": -1}, "must not be negative"),
        ({"lam": np.nan}, "finite number"),
        ({"lam": 10**400}, "finite number"),
        ({"lam": "1"}, "finite number"),
        ({"lam": [1, 2]}, "use sweep"),
        ({"lam": 1, "sigma": 1}, r"Pass it to Solver"),
        ({"lam": 1, "iteration": 5}, "Did you mean 'iterations'"),
        ({"lam": 1, "iterations": 2.5}, "whole number"),
        ({"lam": 1, "tol": 0}, "between 0 and 1"),
        ({"lam": 1, "probes": "all"}, "exact"),
        ({"lam": 1, "risk": np.arange(2)}, "one of auto"),
        ({"lam": 1, "settings": {1: 2}}, "no setting"),
    ],
)
def test_bad_arguments(keywords, cause):
    with pytest.raises(DataError, match=cause):
        load("denoise", "numpy")(y=IMAGE, sigma=1).gsure(**keywords)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["denoize"], "Did you mean 'denoise'"),
        ([ON_A_SERIES], "not by its text"),
        ([42], "not as int"),
        (["denoise", "nmba"], "Did you mean 'numba'"),
        (["denoise", ["numba"]], "by name"),
        (["denoise", "numpy", "adm"], "Did you mean 'admm'"),
    ],
)
def test_bad_arguments_to_load(arguments, cause):
    with pytest.raises(ProxError, match=cause):
        load(*arguments)


def test_model_that_is_not_text(tmp_path):
    (tmp_path / "model.prox").write_bytes(b"\x89PNG\xff\xfe")
    with pytest.raises(ModelError, match="UTF-8"):
        load(tmp_path / "model.prox")


def test_zero_sigma_leaves_the_residual_as_the_risk(backend):
    result = load("denoise", backend)(y=IMAGE, sigma=0).gsure(lam=5, probes=1)
    assert result.risk == pytest.approx(np.sum((result.x - IMAGE) ** 2))


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("denoise", {"y": np.broadcast_to(np.uint8(1), (10**7, 10**7))}),
        ("denoise", {"y": sparse.coo_array((10**7, 10**7))}),
        ("ct", {"A": LinearOperator((120, 10**14), abs, abs, dtype=float), "H": 10**7, "W": 10**7}),
    ],
)
def test_problem_too_large_for_memory(backend, name, changes):
    with pytest.raises(BackendError, match=r"needs about [\d,]{7,}\.\d GiB"):
        load(name, backend)(**GOOD[name] | changes)


def test_inputs_and_earlier_results_never_change(backend):
    y, delta = IMAGE.copy(), np.ones_like(IMAGE)
    solver = load("denoise", backend)(y=y, sigma=5)
    earlier = [y, delta, solver.solve(lam=0, iterations=0).x, solver.solve(lam=5).x]
    earlier += [*solver.jvp(delta, lam=5), solver.gsure(lam=5, probes=1).x]
    copies = [array.copy() for array in earlier]
    solver.solve(lam=50), solver.jvp(y, lam=50), solver.gsure(lam=50, probes=1)
    np.testing.assert_array_equal(earlier, copies)


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_changing_inputs_or_results_does_not_change_the_solver(backend, form):
    y, A = IMAGE.copy(), form(np.eye(120))
    solver = load("ct", backend)(y=y, A=A, H=12, W=10)
    first = solver.solve(lam=5, iterations=9).x
    expected = first.copy()
    for array in (y, first, A.data if sparse.issparse(A) else A):
        array *= 3
    np.testing.assert_array_equal(solver.solve(lam=5, iterations=9).x, expected)


def test_an_infinite_result_of_jvp_is_an_error_and_no_warning(compiled, backend):
    scheme = (
        "scheme grow(g: simple) {\nstate x = start\nx' = 1e30 * x\nreturn x when stable x\n}\nscheme grow"
    )
    Solver = compiled(ON_A_SERIES + "minimize misfit(y)\n" + scheme, backend=backend)
    with pytest.raises(DivergenceError):
        Solver(y=SERIES).jvp(SERIES, iterations=20)
