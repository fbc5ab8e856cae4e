"""tune against the truth, and on problems that give it nothing to hold on to."""

import warnings

import numpy as np
import pytest

import proxdsl
from benchmarks.problems import make
from benchmarks.tuning import decibels, least_error
from proxdsl.runtime.run import Run
from tests.support import rms, solver_for

DENOISE = "unknown x[H, W]\nobserve y[H, W] = x + noise(sigma)\n"


def blind(problem, backend="numba", **changes):
    return proxdsl.load(problem.name, backend)(**problem.data | changes)


def quietly(solver, **keywords):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", proxdsl.ProxWarning)
        return solver.tune(**keywords)


def loss(solver, problem, result, **fixed):
    start = {name: value for name, value in result.params.items() if name not in fixed}
    return decibels(result.x, problem.truth) - least_error(solver, problem.truth, start, fixed)[0]


@pytest.mark.parametrize("name", ["tgv", "tv_deblur", "sparse_group_lasso"])
def test_tangents_in_the_params_match_finite_differences(name, backend):
    problem = make(name, 12)
    solver, params = solver_for(problem, backend), problem.params
    options = {"iterations": 15, "settings": solver.solve(**params, iterations=15).settings}
    run = Run(solver.instance(params), len(params))
    run.measure(dparams=dict(zip(params, np.eye(len(params)), strict=True)))
    run.hold(options["settings"])
    run.weigh(params)
    run.start()
    run.step(15)
    for (key, value), tangent in zip(params.items(), run.signal(tangents=True)[1], strict=True):
        ahead, behind = (solver.solve(**params | {key: value * f}, **options).x for f in (1 + 1e-6, 1 - 1e-6))
        assert rms(tangent - (ahead - behind) / (2e-6 * value)) < 1e-4 * rms(tangent)


@pytest.mark.parametrize(
    ("name", "fixed"), [("denoise", {}), ("tv_deblur", {}), ("tv_inpaint", {}), ("block_cs", {"B": 2})]
)
def test_one_weight_without_a_noise_level(name, fixed):
    problem = make(name, 128, seed=5)
    solver = blind(problem)
    result = solver.tune(**fixed)
    assert result.converged
    assert loss(solver, problem, result, **fixed) < 0.3
    assert result.noise.sigma == pytest.approx(problem.sigma, rel=0.2)
    assert rms(result.x - solver.solve(**result.params, tol=1e-4).x) < 1e-3 * np.ptp(result.x)


@pytest.mark.parametrize("size", [20, 96])
@pytest.mark.parametrize("gain", [1e-3, 1e3])
def test_the_scale_of_a_kernel_does_not_matter(size, gain):
    problem = make("tv_deblur", size)
    plain, scaled = (blind(problem, psf=c * problem.data["psf"], sigma=5).tune(probes=2) for c in (1, gain))
    assert scaled.params["lam"] == pytest.approx(gain * plain.params["lam"], rel=0.01)


def test_a_wide_regression_with_faint_noise():
    """At small weights it converges slowly, and its early iterates favour weights that are smaller still."""
    problem = make("lasso", 600, seed=13, dtype=np.float32, sigma=0.05)
    stated, unstated = solver_for(problem), blind(problem)
    assert loss(stated, problem, stated.tune()) < 0.3
    assert loss(unstated, problem, unstated.tune()) < 0.3


@pytest.mark.parametrize(("size", "seed", "sigma"), [((120, 2500), 0, 0.1), ((60, 600), 0, 0.003)])
def test_folds_too_small_to_find_a_sparse_signal_do_not_mislead(size, seed, sigma):
    problem = make("lasso", size, seed=seed, sigma=sigma)
    solver = proxdsl.load("lasso", scheme="auto")(**problem.data)
    result = solver.tune()
    assert result.converged
    assert rms(result.x - problem.truth) < 1.5 * rms(solver.solve(lam=1.5 * sigma).x - problem.truth)


def test_folds_on_a_high_plateau_give_way_to_a_formula_that_is_lower_below():
    rng = np.random.default_rng(0)
    A, x = rng.standard_normal((300, 700)) * np.exp(1.5 * rng.standard_normal(700)), np.zeros(700)
    support = rng.choice(700, 25, replace=False)
    x[support] = rng.standard_normal(25) / A.std(0)[support]
    y = A @ x + 0.25 * (A @ x).std() * rng.standard_normal(300)
    solver = proxdsl.load("lasso", scheme="auto")(A=A, y=y)
    least = min(rms(A @ (solver.solve(lam=lam).x - x)) for lam in (5, 10, 20, 40))
    assert rms(A @ (solver.tune().x - x)) < 1.4 * least


def test_tomography_without_a_noise_level_takes_a_few_solves():
    result = (solver := blind(make("ct", 48, seed=1, dtype=np.float32))).tune(probes=1)
    assert result.work < 10 * solver.solve(**result.params).iterations


@pytest.mark.parametrize("is_stated", [True, False])
@pytest.mark.parametrize("scheme", ["fista", "auto"])
def test_a_very_wide_regression_is_tuned_in_a_few_solves(scheme, is_stated):
    from sklearn.linear_model import lasso_path

    rng = np.random.default_rng(0)
    A, x = rng.normal(size=(150, 2000)), np.r_[rng.normal(size=12), np.zeros(1988)]
    y = A @ x + rng.normal(size=150)
    solver = proxdsl.load("lasso", scheme=scheme)(y=y, A=A, sigma=1 if is_stated else None)
    result = solver.tune()
    assert rms(result.x - x) < 1.2 * min(rms(b - x) for b in lasso_path(A, y, eps=0.01)[1].T)
    assert result.work < 150 * solver.solve(**result.params).iterations  # one exact trace takes that
    assert solver.gsure(**result.params).stderr == 0


@pytest.mark.parametrize("sigma", [0.1, None])
def test_a_very_sparse_regression_does_not_stop_in_a_dip(sigma):
    rng = np.random.default_rng(2)
    A = rng.normal(size=(200, 60)) / 200**0.5
    y = A @ (rng.normal(size=60) * (rng.random(60) < 0.1)) + 0.1 * rng.normal(size=200)
    solver = proxdsl.load("lasso")(y=y, A=A, sigma=sigma)
    assert solver.tune().risk < solver.sweep(lam=np.geomspace(0.02, 0.5, 25)).risk.min() + 2 * 0.1**2


def test_a_large_picture_is_tuned_by_holding_out_in_a_few_solves():
    problem = make("tv_inpaint", 128, dtype=np.float32, sigma=30, kept=0.8)
    solver = blind(problem)
    result = solver.tune(risk="holdout")
    assert result.risk < 1.005 * solver.sweep(lam=np.geomspace(2, 60, 12), risk="holdout").risk.min()
    assert result.work < 15 * solver.solve(**result.params).iterations


def test_a_smooth_picture_gets_more_probes():
    problem = make("tv_deblur", 256, 31, np.float32, "clock", sigma=10, psf=np.full((7, 7), 1 / 49))
    solver = blind(problem)
    assert loss(solver, problem, solver.tune(seed=1, probes=1)) > 1
    assert loss(solver, problem, solver.tune(seed=1)) < 0.3


@pytest.mark.parametrize("operator", ["grad()", 'detail() @ wavelet("haar", levels=3)'])
def test_holding_out_where_the_gaps_have_many_minimisers(operator, compiled):
    text = "unknown x[H, W]\ndata m[H, W] bool\nparam lam\nobserve y[H, W] = x + noise(sigma) where m\n"
    Solver = compiled(f"{text}minimize misfit(y) + lam * norm1({operator} @ x)", backend="numpy")
    solver = Solver(**make("tv_inpaint", 96, photo="coins", sigma=15).data)
    result = quietly(solver, risk="holdout")
    assert result.params["lam"] > 0.01 or result.notes
    assert result.risk == pytest.approx(solver.gsure(**result.params, risk="holdout").risk, rel=0.15)


@pytest.mark.parametrize("sigma", [2, 20])
def test_a_fine_texture_with_gaps(sigma):
    problem = make("tv_inpaint", 256, dtype=np.float32, photo="gravel", sigma=sigma)
    solver = blind(problem)
    result = solver.tune()
    assert result.noise.source == "estimated"
    assert loss(solver, problem, result) < 0.3


def test_a_faint_picture_on_a_pedestal_is_not_flattened():
    problem = make("multiscale_cs", 96, 14, np.float32, "brick", sigma=10)
    solver = blind(problem)
    assert loss(solver, problem, quietly(solver)) < 0.2


def test_a_lower_valley_beyond_a_plateau_is_found():
    problem = make("tgv", 256, dtype=np.float32, photo="gravel")
    assert quietly(solver_for(problem)).params["ratio"] < 0.7


@pytest.mark.parametrize("sigma", [5, 15])
def test_few_pixels_are_waited_for(sigma):
    solver = solver_for(make("tv_inpaint", 160, dtype=np.float32, sigma=sigma, kept=0.2))
    result = solver.tune()
    assert result.risk == pytest.approx(solver.gsure(**result.params).risk, abs=3 * result.stderr)
    assert result.risk < 1.05 * solver.sweep(lam=sigma * np.geomspace(0.1, 0.8, 6)).risk.min()


def test_params_that_must_stay_in_order(compiled):
    text = (
        f"{DENOISE}param lo in [1, 100] = 60\nparam hi in [50, 300] = 70\nminimize misfit(y) + box(x, lo, hi)"
    )
    rng = np.random.default_rng(0)
    y = rng.choice([40, 200], (64, 64)) + 5 * rng.standard_normal((64, 64))
    result = quietly(compiled(text, backend="numpy")(y=y, sigma=5))
    assert result.params == pytest.approx({"lo": 40, "hi": 200}, abs=5)


def test_noise_that_is_stated_far_too_low_is_reported():
    notes = quietly(blind(make("lasso", (80, 12)), sigma=0.01)).notes
    assert any("times the error that the noise explains" in note for note in notes)


def test_a_large_picture_gets_the_weight_of_its_repeated_part():
    part, whole = (solver_for(make("tv_inpaint", n, dtype=np.float32)).tune() for n in (512, 2048))
    assert whole.params == pytest.approx(part.params, rel=0.15)


def test_two_weights_together():
    problem = make("tgv", 96, photo="camera")
    solver = solver_for(problem)
    assert loss(solver, problem, quietly(solver)) < 0.1


def test_a_choice_with_a_weight():
    problem = make("block_cs", 64)
    solver = solver_for(problem)
    result = solver.tune(probes=2)
    best = min(least_error(solver, problem.truth, {"lam": 4.0}, {"B": B})[0] for B in (1, 2, 3))
    assert decibels(result.x, problem.truth) < best + 0.2
    values, risks = result.curves["B"]
    assert (values[np.argmin(risks)], min(risks)) == (result.params["B"], result.risk)


def test_the_work_is_that_of_a_few_solves():
    solver = solver_for(make("tv_inpaint", 256, dtype=np.float32))
    result = solver.tune()
    assert result.iterations < result.work <= 6 * solver.solve(**result.params).iterations
    assert result.risk == pytest.approx(solver.gsure(**result.params).risk, abs=result.stderr)


def test_the_backends_agree():
    problem = make("denoise", 64)
    plain, fused = (blind(problem, backend).tune(probes=2) for backend in ("numpy", "numba"))
    assert plain.params == pytest.approx(fused.params, rel=1e-6)


def test_a_small_problem_has_one_answer_for_every_seed():
    solver = blind(make("lasso", (80, 12)))
    first, second = (quietly(solver, seed=seed) for seed in (0, 1))
    assert first.params == second.params
    assert first.risk <= solver.sweep(lam=np.geomspace(1e-3, 3, 40)).risk.min() * 1.01


def test_a_wide_problem_is_not_interpolated():
    """Generalised cross-validation is 0/0 there, and may seem least."""
    problem = make("lasso", (40, 80))
    result = quietly(blind(problem))
    assert np.count_nonzero(result.x) < 32
    assert result.noise.sigma > 0.3 * problem.sigma


def test_a_table_is_tuned_by_holding_cells_out():
    problem = make("matrix_completion", 24)
    solver = blind(problem, "numpy")
    result = quietly(solver)
    assert result.risk_kind == "holdout"
    gaps = np.isnan(problem.data["y"])
    best = min(rms((solver.solve(lam=lam).x - problem.truth)[gaps]) for lam in np.geomspace(0.1, 5, 12))
    assert rms((result.x - problem.truth)[gaps]) < 1.1 * best


@pytest.mark.parametrize("scale", [1e-6, 65535])
@pytest.mark.parametrize(("name", "size"), [("tv_deblur", 64), ("lasso", (60, 20)), ("tgv", 64)])
def test_scaling_the_measurements_scales_the_result(name, size, scale):
    problem = make(name, size)
    plain, scaled = (
        quietly(blind(p), probes=1 if size == 64 else None) for p in (problem, problem.scaled(scale))
    )
    assert rms(scaled.x / scale - plain.x) < 1e-5 * rms(plain.x)
    assert scaled.work == plain.work


@pytest.mark.parametrize(
    ("objective", "degrees"),
    [
        ("misfit(y) + a * huber(grad() @ x, b)", (0, 1)),
        ("a * misfit(y) + tv(x) + box(x, 0, b)", (-1, 1)),
        ("misfit(y) + a * tv(x) + a * b * norm1(x)", (1, 0)),
    ],
)
def test_params_need_not_be_weights_on_a_norm(objective, degrees, compiled):
    Solver = compiled(f"{DENOISE}param a, b\nminimize {objective}", backend="numpy")
    problem = make("denoise", 64)
    plain, scaled = (quietly(Solver(y=c * problem.data["y"]), probes=1) for c in (1, 1e4))
    for name, degree in zip("ab", degrees, strict=True):
        assert scaled.params[name] == pytest.approx(1e4**degree * plain.params[name], rel=1e-4)
    assert rms(plain.x - problem.truth) < 0.65 * problem.sigma


@pytest.mark.parametrize("size", [16, 64])
def test_an_optimum_on_a_bound_is_reported(size, compiled):
    Solver = compiled(f"{DENOISE}param lam in [0.1, 3]\nminimize misfit(y) + lam * tv(x)", backend="numpy")
    with pytest.warns(proxdsl.ProxWarning, match="upper bound"):
        assert Solver(y=make("denoise", size).data["y"], sigma=20).tune().params == {"lam": 3}


@pytest.mark.parametrize("size", [12, 64])
def test_a_constant_image_has_a_flat_risk(size):
    with pytest.warns(proxdsl.ProxWarning, match="too flat"):
        result = proxdsl.load("denoise")(y=np.full((size, size), 7.0)).tune()
    np.testing.assert_allclose(result.x, 7)


def test_without_noise_the_measurements_are_kept():
    y = make("denoise", 64).truth
    with pytest.warns(proxdsl.ProxWarning, match="too flat"):
        assert rms(proxdsl.load("denoise")(y=y, sigma=0).tune().x - y) < 1e-3 * np.ptp(y)


@pytest.mark.parametrize("default", ["1e-12", "1e12"])
def test_duplicate_columns_from_an_extreme_start(default, compiled):
    problem = make("lasso", (40, 10))
    y, A = problem.data["y"], problem.data["A"]
    text = f"unknown x[N]\ndata A[P, N]\nparam lam = {default}\nobserve y[P] = matrix(A) @ x + noise(sigma)\n"
    Solver = compiled(text + "minimize misfit(y) + lam * norm1(x)\nscheme fista", backend="numpy")
    result = Solver(y=y, A=np.hstack([A, A]), sigma=problem.sigma).tune()
    reference = solver_for(problem).tune()
    assert result.risk == pytest.approx(reference.risk, abs=problem.sigma**2)


def test_passed_and_unused_params_are_left_alone(compiled):
    Solver = compiled(f"{DENOISE}param lam, spare\nminimize misfit(y) + lam * tv(x)", backend="numpy")
    solver = Solver(y=make("denoise", 16).data["y"], sigma=20)
    with pytest.warns(proxdsl.ProxWarning, match="spare has no effect"):
        result = solver.tune(lam=5)
    assert (result.params["lam"], result.curves) == (5, {})
    assert result.risk == solver.gsure(**result.params).risk


def test_progress_rises_and_the_curve_has_its_minimum_near_the_choice():
    solver, fractions = solver_for(make("denoise", 96)), []
    result = solver.tune(progress=lambda fraction, status: fractions.append(fraction))
    assert fractions == sorted(fractions) and 0 < fractions[0] < fractions[-1] < 1
    values, risks = solver.curves(result)["lam"]
    assert values[np.argmin(risks)] == pytest.approx(result.params["lam"])


SERIES = "unknown x[N]\nobserve y[N] = x + noise(sigma)\n"


def test_a_level_is_placed_finely(compiled):
    y = 1013 + np.random.default_rng(0).standard_normal(200)
    model = SERIES + "param c in [900, 1100]\nminimize misfit(y) + 2 * sum_squares(x - c)"
    result = compiled(model, backend="numpy")(y=y, sigma=1).tune()
    assert result.params["c"] == pytest.approx(y.mean(), abs=0.2)


def test_a_dip_beside_a_plateau_is_found(compiled):
    rng = np.random.default_rng(0)
    y = 230 * (rng.random(200) < 0.5) + 3 * rng.standard_normal(200)
    model = SERIES + "param hi\nminimize misfit(y) + box(x, 0, hi)"
    assert compiled(model, backend="numpy")(y=y, sigma=3).tune().params["hi"] == pytest.approx(230, abs=3)


def test_every_value_of_a_choice_is_tried(compiled):
    rng = np.random.default_rng(0)
    y = np.repeat(rng.random(600) < 0.15, 7) * 3 * rng.standard_normal(4200) + rng.standard_normal(4200)
    model = (
        SERIES + "param lam\nchoice B in {1, 2, 3, 4, 5, 7}\nminimize misfit(y) + lam * norm21(blocks(B) @ x)"
    )
    result = compiled(model, backend="numpy")(y=y, sigma=1).tune()
    assert result.curves["B"][0] == [1, 2, 3, 4, 5, 7]
    assert result.params["B"] == 7


DENOISING = "unknown x[H, W]\nparam lam\nobserve y[H, W] = x + noise(sigma)\nminimize "


@pytest.mark.parametrize(
    "objective",
    [
        "tv(x) + l2_ball(x - y, lam)",
        "misfit(y) / (H * W) + lam * tv(x)",
        "misfit(y) + 1000 * lam * tv(x)",
        "lam / 1000 * misfit(y) + tv(x)",
        "misfit(y) / (H * W * lam) + tv(x)",
        "misfit(y) + 1e4 / lam * tv(x)",
        "misfit(y) + 1e6 * lam^2 * tv(x)",
    ],
)
def test_other_forms_of_one_model_tune_as_well_and_as_soon(objective, compiled):
    problem = make("denoise", (200, 260))
    usual, other = (
        compiled(DENOISING + text)(**problem.data, sigma=problem.sigma).tune()
        for text in ("misfit(y) + lam * tv(x)", objective)
    )
    assert rms(other.x - problem.truth) < 1.01 * rms(usual.x - problem.truth)
    assert other.work < 3 * usual.work
    assert not other.notes
