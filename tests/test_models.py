"""Models as practitioners write them, against CVXPY and finite differences."""

# ruff: noqa: E501

from types import SimpleNamespace

import cvxpy as cp
import numpy as np
import pytest

from tests.models import data_for, solver_class
from tests.reference import operators as op
from tests.support import rms, tangent_and_difference

S = (5, 7)
D = op.grad(S)
IMAGE = "unknown x[H, W]\nparam lam\n"
DENOISE = IMAGE + "observe y[H, W] = x + noise(sigma)\n"
BLUR = (
    IMAGE + 'data k[h, w]\nPhi = conv(abs(k), boundary="reflect")\nobserve y[H, W] = Phi @ x + noise(sigma)\n'
)
REGRESS = "unknown x[N]\ndata A[P, N]\nparam lam\nobserve y[P] = matrix(A) @ x + noise(sigma)\n"
HAAR = op.wavelet(S, "haar", 2)


def fit(residual):
    return cp.sum_squares(residual) / 2


def groups(parts, x):
    return cp.sum(cp.norm(cp.vstack([part @ x for part in parts]), 2, axis=0))


def tv(x):
    return groups(D, x)


def huber(v, delta):
    return cp.sum(cp.huber(v, delta)) / 2


def blur(d, boundary="reflect"):
    return op.conv(S, np.abs(d.k).reshape(2, 3), boundary)


def table(x):
    return cp.reshape(x, S, order="C")


def extra(d, size=35):
    """A second unknown."""
    return vars(d).setdefault("u", cp.Variable(size))


# Each model, and from the flattened result and data its objective and constraints.
MODELS = {
    "poisson": (
        BLUR + "minimize kl(Phi @ x + 0.1, max(y, 0)) + lam * tv(x) + nonneg(x)",
        lambda x, d: [cp.sum(blur(d) @ x + 0.1) - np.maximum(d.y, 0) @ cp.log(blur(d) @ x + 0.1) + d.lam * tv(x), x >= 0],
    ),
    "robust pca": (
        "unknown L[H, W], E[H, W]\nparam lam\nobserve y[H, W] = L + E + noise(sigma)\nminimize misfit(y) + nuclear(L) + 2 * lam * norm1(E)",
        lambda x, d: [fit(x + extra(d) - d.y) + cp.normNuc(table(x)) + 2 * d.lam * cp.norm1(d.u)],
    ),
    "discrepancy ball": (
        DENOISE + "minimize tv(x) + l2_ball(x - y, sigma * sqrt(H * W))",
        lambda x, d: [tv(x), cp.norm(x - d.y) <= d.sigma * 35**0.5],
    ),
    "basis pursuit": (
        REGRESS + "minimize norm1(x) + l2_ball(matrix(A) @ x - y, 0.5)",
        lambda x, d: [cp.norm1(x), cp.norm(d.A.reshape(6, 11) @ x - d.y) <= 0.5],
    ),
    "huber tv": (
        BLUR + "minimize misfit(y) + lam * huber(grad() @ x, 0.2)",
        lambda x, d: [fit(blur(d) @ x - d.y) + d.lam * huber(op.stack(D) @ x, 0.2)],
    ),
    "tikhonov": (
        BLUR + "minimize misfit(y) + lam/2 * sum_squares(grad().T @ grad() @ x) + 0.1 * sum_squares(x)",
        lambda x, d: [fit(blur(d) @ x - d.y) + d.lam * fit(op.stack(D).T @ op.stack(D) @ x) + 0.1 * cp.sum_squares(x)],
    ),
    "normal equations": (
        BLUR + "minimize sum_squares(Phi.T @ (Phi @ x - y)) + lam * sum_squares(x)",
        lambda x, d: [cp.sum_squares(blur(d).T @ (blur(d) @ x - d.y)) + d.lam * cp.sum_squares(x)],
    ),
    "weight for each level": (
        DENOISE + 'c = wavelet("haar", levels=2) @ x\nminimize misfit(y) + lam * (norm1(detail(1) @ c) + norm1(detail(2) @ c) / 2)',
        lambda x, d: [fit(x - d.y) + d.lam * sum(cp.norm1(op.stack(op.detail(HAAR, j)) @ x) / j for j in (1, 2))],
    ),
    "weighted tv": (
        DENOISE + "data g[H, W]\nminimize misfit(y) + lam * norm21(exp(-g^2) * (grad() @ x))",
        lambda x, d: [fit(x - d.y) + d.lam * groups([op.diag(np.exp(-d.g**2)) @ part for part in D], x)],
    ),
    "adaptive lasso": (
        REGRESS + "data w[N]\nminimize misfit(y) + lam * norm1(w * x) + 0.1 * sum_squares(x)",
        lambda x, d: [fit(d.A.reshape(6, 11) @ x - d.y) + d.lam * cp.norm1(op.diag(d.w) @ x) + 0.1 * cp.sum_squares(x)],
    ),
    "fused lasso": (
        REGRESS + "minimize misfit(y) + lam * norm1(x) + lam * norm1(diff() @ x)",
        lambda x, d: [fit(d.A.reshape(6, 11) @ x - d.y) + d.lam * (cp.norm1(x) + cp.norm1(cp.diff(x)))],
    ),
    "square-root lasso": (
        REGRESS + "minimize norm2(y - matrix(A) @ x) + 4 * lam * norm1(x)",
        lambda x, d: [cp.norm(d.A.reshape(6, 11) @ x - d.y) + 4 * d.lam * cp.norm1(x)],
    ),
    "unmixing": (
        REGRESS + "minimize misfit(y) + simplex(x)",
        lambda x, d: [fit(d.A.reshape(6, 11) @ x - d.y), x >= 0, cp.sum(x) == 1],
    ),
    "isotonic": (
        "unknown x[N]\nobserve y[N] = x + noise(sigma)\nminimize misfit(y) + nonneg(diff() @ x)",
        lambda x, d: [fit(x - d.y), cp.diff(x) >= 0],
    ),
    "anisotropic": (
        DENOISE + "minimize misfit(y) + lam * norm1(diff(over=H) @ x) + lam/3 * norm1(diff(over=W) @ x)",
        lambda x, d: [fit(x - d.y) + d.lam * (cp.norm1(D[0] @ x) + cp.norm1(D[1] @ x) / 3)],
    ),
    "robust inpainting": (
        IMAGE + "data m[H, W] bool\nobserve y[H, W] = x + noise(sigma) where m\nminimize huber(x - y, 0.5) + lam * sum_squares(grad() @ x)",
        lambda x, d: [huber(op.select(d.m) @ (x - d.y), 0.5) + d.lam * cp.sum_squares(op.stack(D) @ x)],
    ),
    "poisson with gaps": (
        IMAGE + "data m[H, W] bool\nobserve y[H, W] = x + noise(sigma) where m\nminimize kl(x, abs(y)) + lam * sum_squares(x - 1)",
        lambda x, d: [cp.sum(cp.kl_div(np.abs(d.y[d.m]), op.select(d.m) @ x)) + d.lam * cp.sum_squares(x - 1)],
    ),
    "scaled residual with gaps": (
        IMAGE + "data m[H, W] bool\nobserve y[H, W] = x + noise(sigma) where m\nminimize sum_squares((x - y) / sigma) + lam * sum_squares(x - 1)",
        lambda x, d: [cp.sum_squares(op.select(d.m) @ (x - d.y) / d.sigma) + d.lam * cp.sum_squares(x - 1)],
    ),
    "weighted residual with gaps": (
        IMAGE + "data m[H, W] bool, w[H, W]\nobserve y[H, W] = x + noise(sigma) where m\nminimize sum_squares(w * (x - y)) + lam * sum_squares(x - 1)",
        lambda x, d: [cp.sum_squares(op.select(d.m) @ op.diag(d.w) @ (x - d.y)) + d.lam * cp.sum_squares(x - 1)],
    ),
    "row and column effects": (
        "unknown x[H, W], r[H], c[W]\nparam lam\nobserve y[H, W] = r + c + x + noise(sigma)\nminimize misfit(y) + lam * norm1(x) + sum_squares(r) + sum_squares(c)",
        lambda x, d: [fit(x + np.hstack([np.repeat(np.eye(5), 7, 0), np.tile(np.eye(7), (5, 1))]) @ extra(d, 12) - d.y) + d.lam * cp.norm1(x) + cp.sum_squares(d.u)],
    ),
    "location": (
        "unknown x\nobserve y[N] = x + noise(sigma)\nminimize huber(x - y, 0.5)",
        lambda x, d: [huber(x - d.y, 0.5)],
    ),
    "one number": (
        "unknown x\nparam lam\nobserve y = 2 * x + noise(sigma)\nminimize misfit(y) + lam * norm1(x)",
        lambda x, d: [fit(2 * x - d.y) + d.lam * cp.norm1(x)],
    ),
    "square": (
        "unknown x[Z, Z]\nparam lam\nobserve y[Z, Z] = x + noise(sigma)\nminimize misfit(y) + lam * tv(x)",
        lambda x, d: [fit(x - d.y) + d.lam * groups(op.grad((4, 4)), x)],
    ),
    "multi-task": (
        "unknown x[N, C]\ndata A[P, N]\nparam lam\nobserve y[P, C] = matrix(A) @ x + noise(sigma)\nminimize misfit(y) + lam * norm21(group(over=C) @ x)",
        lambda x, d: [fit(np.kron(d.A.reshape(6, 11), np.eye(3)) @ x - d.y) + d.lam * groups([np.eye(33)[k::3] for k in range(3)], x)],
    ),
    "cartoon and texture": (
        "unknown x[H, W], t[H, W]\nparam lam\nobserve y[H, W] = x + t + noise(sigma)\nminimize misfit(y) + lam * tv(x) + 2 * lam * norm1(dct() @ t)",
        lambda x, d: [fit(x + extra(d) - d.y) + d.lam * tv(x) + 2 * d.lam * cp.norm1(op.dct(S) @ d.u)],
    ),
    "undecimated synthesis": (
        'param lam\nPsi = wavelet("haar", levels=1, undecimated=true)\nunknown a like Psi @ [N]\nsignal x = Psi.T @ a\nobserve y[N] = x + noise(sigma)\nminimize misfit(y) + lam * norm1(a)',
        lambda x, d: [fit(x - d.y) + d.lam * cp.norm1(extra(d, 22)), x == op.stack(op.wavelet((11,), "haar", 1, True)).T @ d.u],
    ),
    "complex synthesis": (
        'param lam\nPsi = wavelet("haar", levels=2)\nunknown a like Psi @ [H, W] complex\nsignal x = Psi.T @ a\nobserve y[H, W] = fft() @ x + noise(sigma)\nminimize misfit(y) + lam * norm1(a)',
        lambda x, d: [fit(op.fft(S) @ x - d.y) + d.lam * cp.norm1(op.stack(HAAR) @ x)],
    ),
    "complex like another": (
        "data g[H, W]\nunknown x like g complex\nparam lam\nobserve y[H, W] = x + noise(sigma)\nminimize misfit(y) + lam * norm1(x - g)",
        lambda x, d: [fit(x - d.y) + d.lam * cp.norm1(x - d.g)],
    ),
    "real image from its spectrum": (
        IMAGE + "data m[H, W] bool\nobserve y[H, W] = fft() @ x + noise(sigma) where m\nminimize misfit(y) + lam * tv(x) + 0.1 * sum_squares(x)",
        lambda x, d: [fit(op.select(d.m) @ (op.fft(S) @ x - d.y)) + d.lam * tv(x) + 0.1 * cp.sum_squares(x)],
    ),
    "sparse spectrum": (
        DENOISE + "minimize misfit(y) + lam * norm1(fft() @ x)",
        lambda x, d: [fit(x - d.y) + d.lam * cp.norm1(op.fft(S) @ x)],
    ),
    "inverse transform": (
        "unknown x[H, W] complex\nparam lam\nobserve y[H, W] = fft().T @ x + noise(sigma)\nminimize misfit(y) + lam * norm1(x)",
        lambda x, d: [fit(op.fft(S).conj().T @ x - d.y) + d.lam * cp.norm1(x)],
    ),
    "upsampling": (
        "unknown x[H, W]\nparam lam\nobserve y[Y = 2*H, X = 2*W] = decimate(2).T @ x + noise(sigma)\nminimize misfit(y) + lam * tv(x)",
        lambda x, d: [fit(op.decimate((10, 14), 2).T @ x - d.y) + d.lam * tv(x)],
    ),
    "burst": (
        IMAGE + "observe y[C, H, W] = x + noise(sigma)\nminimize misfit(y) + lam * tv(x)",
        lambda x, d: [fit(np.tile(np.eye(35), (3, 1)) @ x - d.y) + d.lam * tv(x)],
    ),
    "overlapping blocks": (
        DENOISE + "minimize misfit(y) + lam * norm21(blocks(2, overlap=true) @ x)",
        lambda x, d: [fit(x - d.y) + d.lam * sum(groups(op.groups(labels), x) for labels in op.blocks(S, 2, True))],
    ),
    "linear term": (
        DENOISE + "data g[H, W]\nfunction tilt(v, c) {\nvalue = sum(c * v)\nlipschitz = 0\n}\nminimize misfit(y) + tilt(x, g) + lam * tv(x)",
        lambda x, d: [fit(x - d.y) + d.g @ x + d.lam * tv(x)],
    ),
    "elastic net by name": (
        REGRESS + "function net(v, r) {\nvalue = norm1(v) + r * sum_squares(v)\n}\nminimize misfit(y) + lam * net(x, 0.5)",
        lambda x, d: [fit(d.A.reshape(6, 11) @ x - d.y) + d.lam * (cp.norm1(x) + cp.sum_squares(x) / 2)],
    ),
    "squared norm": (
        DENOISE + "minimize norm2(x - y)^2 / 2 + lam * tv(x)",
        lambda x, d: [fit(x - d.y) + d.lam * tv(x)],
    ),
    "param inside a term": (
        DENOISE + "minimize misfit(y) + norm1(lam * grad() @ x) + box(x, -lam, lam)",
        lambda x, d: [fit(x - d.y) + d.lam * cp.norm1(op.stack(D) @ x), cp.abs(x) <= d.lam],
    ),
    "centred": (
        DENOISE + "minimize misfit(y) + lam * norm1(x - mean(x)) + sum_squares(sum(x) - 1)",
        lambda x, d: [fit(x - d.y) + d.lam * cp.norm1(x - cp.mean(x)) + cp.square(cp.sum(x) - 1)],
    ),
    "parts of a complex image": (
        "unknown x[H, W] complex\nparam lam\nobserve y = conj(x) + noise(sigma)\nminimize misfit(y) + lam * tv(imag(x)) + nonneg(real(x))",
        lambda x, d: [fit(cp.conj(x) - d.y) + d.lam * tv(cp.imag(x)), cp.real(x) >= 0],
    ),
    "tv of a volume": (
        "unknown x[H, W, C]\nparam lam\nobserve y[H, W, C] = x + noise(sigma)\nminimize misfit(y) + lam * tv(x, over=(H, C))",
        lambda x, d: [fit(x - d.y) + d.lam * groups(op.grad((5, 7, 3), over=(0, 2)), x)],
    ),
    "helpers": (
        DENOISE
        + "function soft(v, t) {\nvalue = v - clip(v, -t, t)\n}\nfunction l1(v) {\nvalue = sum(abs(v))\nprox(t) = soft(v, t)\n}\n"
        + "function analysis(v, K) {\nvalue = l1(K @ v)\n}\nminimize misfit(y) + lam * analysis(x, dct())",
        lambda x, d: [fit(x - d.y) + d.lam * cp.norm1(op.dct(S) @ x)],
    ),
    "soft maximum": (
        DENOISE + "function top(v) {\nvalue = max(v) + log(sum(exp(v - max(v))))\nlipschitz = 1\n}\nminimize misfit(y) + 5 * top(x)",
        lambda x, d: [fit(x - d.y) + 5 * cp.log_sum_exp(x)],
    ),
    "periodic divergence": (
        'unknown x like grad() @ [H, W]\nparam lam\nobserve y[H, W] = grad(boundary="periodic").T @ x + noise(sigma)\nminimize misfit(y) + lam * sum_squares(x)\nscheme chambolle_pock',
        lambda x, d: [fit(op.stack(op.grad(S, "periodic")).T @ x - d.y) + d.lam * cp.sum_squares(x)],
    ),
    "divergence": (
        "unknown x like grad() @ [H, W]\nparam lam\nobserve y[H, W] = grad().T @ x + noise(sigma)\nminimize misfit(y) + lam * sum_squares(x)",
        lambda x, d: [fit(op.stack(D).T @ x - d.y) + d.lam * cp.sum_squares(x)],
    ),
}  # fmt: skip
FUSED = ["poisson", "robust pca", "row and column effects", "one number"]


@pytest.mark.parametrize(
    ("name", "backend"), [*((n, "numpy") for n in MODELS), *((n, "numba") for n in FUSED)]
)
def test_model(name, backend):
    text, written = MODELS[name]
    solver = solver_class(text, backend)
    data, params = data_for(solver, np.random.default_rng(1))
    found = solver(**data).solve(**params, tol=1e-4)
    x = cp.Variable(found.x.size, complex=np.iscomplexobj(found.x))
    flat = {key: np.ravel(value) if np.ndim(value) else value for key, value in (data | params).items()}
    objective, *constraints = written(x, SimpleNamespace(**flat))
    cp.Problem(cp.Minimize(objective), constraints).solve(cp.CLARABEL)
    assert found.converged
    assert rms(found.x.ravel() - x.value) < 1e-3 * rms(x.value)
    dx, difference = tangent_and_difference(lambda y: solver(**data | {"y": y}), np.array(data["y"]), params)
    assert rms(dx - difference) < 1e-5 * rms(difference)


NAMES = [
    "λ",
    "µ",
    "lambda",
    "range",
    "len",
    "xp",
    "calls",
    "views",
    "Solver",
    "step",
    "start",
    "kernel",
    "run",
]
NAMES += [
    "self",
    "real",
    "D",
    "dx",
    "dy",
    "float",
    "shapes",
    "__class__",
    "step_1",
    "tau",
    "max",
    "weight",
    "sum",
]


def renamed(names):
    """One model, with its statements backwards and its names replaced in turn."""
    x, y, data, param, size, define, level = names
    return f"""minimize misfit({y}) + {param} * norm1({define}) + box({x}, -1, max({data}))
        observe {y}[{size}] = {x} + noise({level}) where {data} > -1
        {define} = diff() @ {x}
        param {param}
        data {data}[{size}]
        unknown {x}[{size}]"""


def run_renamed(names, backend):
    _, y, data, param, size, _, level = (name + "_" * (name == "lambda") for name in names)
    rng = np.random.default_rng(0)
    given = {y: rng.standard_normal(9), data: rng.standard_normal(9), size: 9, level: 1}
    result = solver_class(renamed(names), backend)(**given).gsure(**{param: 0.2}, iterations=15, probes=2)
    return [*result.x, result.risk]


@pytest.mark.parametrize("first", range(len(NAMES)), ids=NAMES)
def test_names_change_nothing(first):
    backend = "numpy" if first % 14 else "numba"
    np.testing.assert_allclose(
        run_renamed((NAMES * 2)[first : first + 7], backend), run_renamed("xyabNcs", "numpy")
    )


def test_a_signal_may_be_any_formula(backend):
    text = (
        DENOISE
        + "signal root = where(x > 0, sqrt(x), 0)\nsignal energy = sum(x^2) + tv(x)\nminimize misfit(y) + lam * norm1(x)"
    )
    y = np.array([[4.0, -3.0, 0.0], [0.5, 10.0, 2.0]])
    solver = solver_class(text, backend)(y=y, sigma=1)
    x = np.sign(y) * np.maximum(np.abs(y) - 1, 0)
    root, slope = solver.jvp(np.ones(y.shape), lam=1, tol=1e-8)
    np.testing.assert_allclose(root, np.sqrt(np.maximum(x, 0)), atol=1e-6)
    np.testing.assert_allclose(slope, [[0.5 / 3**0.5, 0, 0], [0, 0.5 / 3, 0.5]], atol=1e-6)
    total_variation = np.hypot(*(part @ x.ravel() for part in op.grad(x.shape))).sum()
    assert solver.solve(lam=1, tol=1e-8)["energy"] == pytest.approx(np.sum(x**2) + total_variation)
