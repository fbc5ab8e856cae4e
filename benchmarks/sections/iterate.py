"""The iterate with its tangent, against the same algorithm in JAX."""

from benchmarks import table
from benchmarks.cases import Case, direction, inputs
from benchmarks.peers.jax_loops import on_device
from benchmarks.timing import side_by_side

STENCILS_AND_WAVELETS = [
    Case("tv_inpaint", 128),
    Case("tv_inpaint", (301, 203)),
    Case("tv_inpaint", 512),
    Case("tv_inpaint", 512, "float64"),
    Case("tv_inpaint", 2048),
    Case("tgv", 512),
    Case("denoise_colour", 512),
    Case("denoise_colour", (1100, 950)),
    Case("denoise_volume", (40, 96, 112)),
    Case("denoise_volume", (200, 200, 20)),
    Case("wavelet_inpaint", (301, 203)),
    Case("wavelet_inpaint", 512),
    Case("wavelet_inpaint", (1100, 950)),
]
TRANSFORMS_AND_MATRICES = [
    Case("tv_deblur", 128),
    Case("tv_deblur", (301, 203)),
    Case("tv_deblur", (509, 503)),
    Case("tv_deblur", 512),
    Case("tv_deblur", 2048),
    Case("wavelet_deconv", 512),
    Case("multiscale_cs", 256),
    Case("mri", 256),
    Case("spikes", 2000),
    Case("spikes", 441_000),
    Case("lasso", 100),
    Case("lasso", 1000),
    Case("lasso", 3000, options={"sparse": True}),
]
TINY = [
    Case("tv_inpaint", 16),
    Case("tgv", 24),
    Case("wavelet_inpaint", 32),
    Case("tv_deblur", (33, 47)),
    Case("mri", 16),
    Case("lasso", 20),
]


def _measure(case: Case, goal: float) -> list[object]:
    problem = case.problem()
    iterations, delta = 200 if problem.truth.size < 10**6 else 30, direction(problem)
    solver, peer = case.solver_class()(**inputs(problem)), case.jax_builder()(problem, case.dtype)
    y, dy = (on_device(array, case.dtype) for array in (problem.data["y"], delta))
    weight = next(iter(problem.params.values()))
    ours, theirs = side_by_side(
        lambda: solver.jvp(delta, **problem.params, iterations=iterations),
        lambda: peer(y, dy, weight, iterations),
    )
    times = (table.duration(seconds / iterations) for seconds in (ours, theirs))
    return [iterations, *times, *table.at_least(theirs / ours, goal)]


def run(quick: bool) -> None:
    table.heading(
        "The iterate with its tangent",
        "A whole warm call of `jvp`, divided by its iterations. Cases are in float32 unless they say otherwise.",
        *("Case", "Iterations", "proxdsl", "JAX", "Ratio", "Goal"),
    )
    groups = [(STENCILS_AND_WAVELETS, 4), (TRANSFORMS_AND_MATRICES, 1.5), (TINY, 1)]
    for cases, goal in [([Case("denoise_volume", (5, 9, 7)), Case("lasso", 20)], 1)] if quick else groups:
        for case in cases:
            table.row(case, _measure, case, goal)
