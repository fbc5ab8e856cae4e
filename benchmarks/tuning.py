"""How much `tune` loses against weights that are chosen with the truth in hand, and what it costs.

    python -m benchmarks.tuning [DATA_FOLDER] [--only PART ...]

The noise level is never given. The method's constants were set on other seeds, and nearly all on other
photographs (camera, astronaut, chelsea, brick, grass, gravel, clock, moon, cell, retina). The folder, laid out
as for examples/real_data.py and with the frames of the FMD data set in fluorescence/, adds real measurements.
"""

import argparse
import math
import warnings
from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from scipy import optimize

import proxdsl
from benchmarks.problems import Problem, gaussian_psf, make, shake_psf

SIZE, SEED = 256, 1000
PHOTOS = ("coffee", "coins", "rocket", "immunohistochemistry")
KINDS: dict[str, tuple[str, tuple[float, ...], dict[str, Any]]] = {  # the model, noise levels, and options
    "denoising": ("denoise", (10, 30), {}),
    "Gaussian blur": ("tv_deblur", (2, 10), {"psf": gaussian_psf((1.5, 1.5), (13, 13))}),
    "box blur": ("tv_deblur", (2, 10), {"psf": np.full((7, 7), 1 / 49)}),
    "camera shake": ("tv_deblur", (2, 10), {"psf": shake_psf((9, 11))}),
    "inpainting": ("tv_inpaint", (10, 20), {}),
    "compressed sensing": ("block_cs", (10, 20), {}),
}


def decibels(x: np.ndarray, truth: np.ndarray) -> float:
    return 10 * math.log10(np.mean(np.abs(x - truth) ** 2, dtype=float))


def least_error(
    solver: Any, truth: np.ndarray, start: Mapping[str, float], fixed: Mapping[str, Any]
) -> tuple[float, dict[str, float]]:
    """The least error in decibels that any params give, and those params, searched for from `start`."""
    declared, origin = solver.generated.model["params"], np.log(list(start.values()))

    def params(point: Any) -> dict[str, float]:
        return {
            name: float(np.clip(value, declared[name]["low"], declared[name]["high"]))
            for name, value in zip(start, np.exp(np.atleast_1d(point)), strict=True)
        }

    def error(point: Any) -> float:
        return decibels(solver.solve(**params(point), **fixed).x, truth)

    if len(start) == 1:
        found = optimize.minimize_scalar(error, bounds=origin + np.array([-2, 2]), options={"xatol": 0.04})
    else:
        simplex = np.vstack([origin, origin + 0.5 * np.eye(len(origin))])
        options = {"initial_simplex": simplex, "xatol": 0.1, "fatol": 0.005}
        found = optimize.minimize(error, origin, method="Nelder-Mead", options=options)
    return float(found.fun), params(found.x)


def cost(solver: Any, result: Any, tuned: int) -> float:
    """The work of tuning over that of 3(K + 1) solves."""
    return float(result.work / (3 * (tuned + 1) * solver.solve(**result.params).iterations))


def by_discrepancy(solver: Any, problem: Problem, near: float, fixed: Mapping[str, Any]) -> np.ndarray:
    """The result whose residual is as large as the noise. This rule is given the true noise level."""
    instance, seen = solver.instance(fixed), problem.data.get("m", ...)

    def solved(log_lam: float) -> Any:
        return solver.solve(lam=math.exp(log_lam), **fixed).x

    def excess(log_lam: float) -> float:
        residual = (instance.measure(solved(log_lam)) - problem.data["y"])[seen]
        return math.log(np.sqrt(np.mean(residual**2, dtype=float)) / problem.sigma)

    low, high = math.log(near) - 1.5, math.log(near) + 3
    while excess(low) > 0:
        low -= 1
    return np.asarray(solved(high if excess(high) < 0 else optimize.brentq(excess, low, high, xtol=0.03)))


def by_calibration(y: np.ndarray, near: float) -> np.ndarray:
    """scikit-image's TV denoiser, at the weight that its J-invariant loss prefers."""
    from skimage.restoration import calibrate_denoiser, denoise_tv_chambolle

    weights = {"weight": near * np.geomspace(1 / 4, 4, 13)}
    _, (tried, losses) = calibrate_denoiser(y, denoise_tv_chambolle, weights, extra_output=True)
    return np.asarray(denoise_tv_chambolle(y, **tried[np.argmin(losses)], eps=1e-5))


def summary(values: list[float]) -> str:
    return f"{np.mean(values):.2f} / {np.max(values):.2f}" if values else ""


def one_weight() -> Iterator[str]:
    yield "| dB lost, mean / worst | Problems | tune | Discrepancy | calibrate_denoiser | Work over budget |"
    yield "|---|---|---|---|---|---|"
    everything: list[list[float]] = [[], [], [], []]
    for number, (kind, (model, sigmas, options)) in enumerate(KINDS.items()):
        columns: list[list[float]] = [[], [], [], []]
        for k, (photo, sigma) in enumerate(product(PHOTOS, sigmas)):
            problem = make(model, SIZE, SEED + 100 * number + k, np.float32, photo, sigma=sigma, **options)
            solver, fixed = proxdsl.load(model)(**problem.data), {"B": 2} if model == "block_cs" else {}
            result = solver.tune(**fixed)
            best, at = least_error(solver, problem.truth, {"lam": result.params["lam"]}, fixed)
            rivals = [result.x, by_discrepancy(solver, problem, at["lam"], fixed)]
            rivals += [by_calibration(problem.data["y"], at["lam"])] if model == "denoise" else []
            for column, x in zip(columns, rivals, strict=False):
                column.append(decibels(x, problem.truth) - best)
            columns[3].append(cost(solver, result, 1))
        yield f"| {kind} | {len(columns[0])} | {' | '.join(map(summary, columns))} |"
        everything = [total + column for total, column in zip(everything, columns, strict=True)]
    everything[2] = []
    yield f"| all | {len(everything[0])} | {' | '.join(map(summary, everything))} |"


def several_params() -> Iterator[str]:
    yield "| Model | Photograph | Chosen | dB lost | Work over budget |"
    yield "|---|---|---|---|---|"
    for model, photo in product(("multiscale_cs", "tgv", "photo_deblur", "block_cs"), PHOTOS):
        problem = make(model, SIZE, SEED, np.float32, photo)
        solver = proxdsl.load(model)(**problem.data)
        result = solver.tune()
        start = {name: value for name, value in result.params.items() if name != "B"}
        choices = [{"B": B} for B in (1, 2, 3, 4)] if model == "block_cs" else [{}]
        best = min(least_error(solver, problem.truth, start, fixed)[0] for fixed in choices)
        chosen = ", ".join(f"{name} {value:.3g}" for name, value in result.params.items())
        work = "" if model == "block_cs" else f"{cost(solver, result, len(start)):.2f}"
        yield f"| {model} | {photo} | {chosen} | {decibels(result.x, problem.truth) - best:.2f} | {work} |"


def scaling() -> Iterator[str]:
    for model in ("tv_deblur", "tgv"):
        problem = make(model, SIZE, SEED, photo=PHOTOS[0])
        Solver = proxdsl.load(model)
        x = Solver(**problem.data).tune().x
        for c in (1e-6, 65535):
            change = np.abs(Solver(**problem.data | {"y": c * problem.data["y"]}).tune().x / c - x).max()
            yield f"{model}, y times {c:g}: the result changes by at most {change / np.ptp(x):.1e} of its range"


def real(folder: Path) -> Iterator[str]:
    from skimage.io import imread

    from examples.real_data import diabetes, fertility

    for frame in sorted(folder.glob("fluorescence/*_raw*.png")):
        truth = imread(frame.with_name(frame.name.split("_raw")[0] + "_avg.png")) / 1.0
        solver = proxdsl.load("denoise")(y=imread(frame).astype(np.float32))
        result = solver.tune()
        lost = decibels(result.x, truth) - least_error(solver, truth, result.params, {})[0]
        yield f"{frame.stem}: {lost:.2f} dB lost; {result.noise}"

    solver = proxdsl.load("lasso")(**diabetes(folder).data)
    supports = {tuple(np.flatnonzero(solver.tune(seed=seed).x).tolist()) for seed in range(8)}
    yield f"diabetes: over 8 seeds, the variables selected are {supports}"

    table = fertility(folder).data["y"]
    hidden = np.isfinite(table) & (np.random.default_rng(SEED).random(table.shape) < 0.3)
    solver = proxdsl.load("matrix_completion")(y=np.where(hidden, np.nan, table))
    fills = [solver.tune().x, *(solver.solve(lam=lam).x for lam in np.geomspace(0.01, 3, 11))]
    tuned, *others = (np.sqrt(np.mean((x - table)[hidden] ** 2)) for x in fills)
    yield f"fertility: rms error {tuned:.4f} on the hidden cells, and {min(others):.4f} at the best weight"


def main() -> None:
    parts = {part.__name__: part for part in (one_weight, several_params, scaling)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path, help="the folder of real data")
    parser.add_argument("--only", nargs="*", choices=parts, default=parts, help="the synthetic parts to run")
    arguments = parser.parse_args()
    warnings.filterwarnings("ignore", "The (risk is too flat|best .* bound)", proxdsl.ProxWarning)
    tables = [parts[name]() for name in arguments.only]
    for table in tables + ([real(arguments.folder)] if arguments.folder else []):
        for line in table:
            print(line, flush=True)
        print()


if __name__ == "__main__":
    main()
