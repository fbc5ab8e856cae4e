"""A model with an input of some size: what one row of a table measures."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

import proxdsl
from benchmarks.problems import Problem, Size, make

# The models in benchmarks/models, and the problems that they take.
_BORROWED = {
    "wavelet_inpaint": "tv_inpaint",
    "denoise_volume": "denoise",
    "denoise_colour": "denoise",
    "compressed_sensing": "multiscale_cs",
    "spikes": "spikes",
}
_OPTIONS: dict[str, dict[str, Any]] = {"denoise_colour": {"photo": "astronaut", "colour": True}}


@dataclass(frozen=True)
class Case:
    model: str
    size: Size
    dtype: str = "float32"
    options: dict[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        size = "×".join(map(str, np.atleast_1d(self.size)))
        remarks = [*self.options, *[self.dtype] * (self.dtype != "float32")]
        return ", ".join([f"{self.model} {size}", *remarks])

    def problem(self) -> Problem:
        options = _OPTIONS.get(self.model, {}) | self.options
        return make(_BORROWED.get(self.model, self.model), self.size, dtype=self.dtype, **options)

    def solver_class(self) -> Any:
        own = Path(__file__).with_name("models") / f"{self.model}.prox"
        return proxdsl.load(own if self.model in _BORROWED else self.model)

    def jax_builder(self) -> Any:
        from benchmarks.peers import jax_sparse, jax_tv

        peers = vars(jax_tv) | vars(jax_sparse)
        return peers.get(self.model) or peers[_BORROWED[self.model]]


def inputs(problem: Problem) -> dict[str, Any]:
    """The keywords for Solver(...)."""
    return problem.data | ({} if problem.sigma is None else {"sigma": problem.sigma})


def direction(problem: Problem) -> np.ndarray:
    y = problem.data["y"]
    return np.random.default_rng(0).standard_normal(y.shape, np.float32).astype(y.dtype)


def rms(values: np.ndarray) -> float:
    return float(np.sqrt(np.mean(np.abs(values) ** 2)))
