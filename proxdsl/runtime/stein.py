"""Stein's unbiased estimate of the risk, from tangents along probes."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from proxdsl.runtime import sums
from proxdsl.runtime.arguments import Options
from proxdsl.runtime.calls.arrays import Array
from proxdsl.runtime.instance import Instance
from proxdsl.runtime.noise import Noise
from proxdsl.runtime.probes import Probes

GRAIN = 20  # a risk of this many variances is too small to tell from none
_MOST_FITTED = 0.9  # of the measurements: beyond it, cross-validation by formula nears 0/0
_LEAST_FREEDOM = 1e-3  # of the measurements' count: an exact fit must not score 0/0


@dataclass(frozen=True)
class Estimate:
    risk: float
    dof: float | None
    stderr: float
    risk_kind: str
    noise: Noise | None


class Stein:
    """The parts of the estimate that do not depend on the params, and the estimate from a run's predictions."""

    def __init__(self, instance: Instance, noise: Noise, options: Options) -> None:
        self.instance, self.noise, self.metric = instance, noise, instance.metric(options.risk)
        self.probes = Probes(instance, noise, options)
        self.y = instance.base[instance.generated.y_slot]
        if noise.outliers and instance.outliers is not None:  # or a fit that keeps them would score best
            self.y = instance.on_device(np.ascontiguousarray(instance.y - instance.outliers))
        trace = self.metric.trace(noise)
        if trace is None:
            own = [
                instance.backend.dots(batch, self.metric.apply(batch), self.y.ndim)
                for batch in self.probes.batches()
            ]
            trace = noise.sigma**2 * self.probes.mean(np.concatenate(own))
        self.trace = trace

    def variance(self, misfit: float, divergence: float) -> float:
        """Half the price of one degree of freedom, in units of the misfit."""
        return self.noise.sigma**2

    def unexplained(self, misfit: float, variance: float, mean_weight: float) -> float:
        """A least size for the risk. Where the model cannot fit y, gains that are tiny beside its error do not count."""
        return misfit / 10 - variance * mean_weight * self.instance.count

    def is_degenerate(self, dof: float) -> bool:
        """Whether a fit leaves too little freedom for the estimate to mean anything."""
        return False

    def misfit(self, prediction: Array) -> float:
        return self.metric.distance(self.y, prediction)

    def samples(self, probes: Array, responses: Array) -> np.ndarray:
        """For each probe δ and its response r, a row of δᵀWr, δᵀr and |Wr|²."""
        operands = self.metric.weights, probes, responses, self.metric.filtered(responses)
        return self.instance.backend.totals(sums.sample, operands, self.y.ndim)

    def _probing_error(self, samples: np.ndarray) -> float:
        """The standard error of the weighted divergence."""
        probes = self.probes
        weighted, _, energy = samples[: probes.count].T
        if probes.exact:
            return 0.0
        if probes.count >= 8:
            return math.sqrt(np.var(weighted, ddof=1) / probes.count)
        # For probes of ±1, the variance of δᵀAδ is twice the squared off-diagonal norm of A.
        off_diagonal = max(energy.mean() - weighted.mean() ** 2 / self.instance.count, 0)
        return math.sqrt(2 * off_diagonal / (probes.parts * probes.count))

    def estimate(self, misfit: float, samples: np.ndarray) -> Estimate:
        probes, noise, observed = self.probes, self.noise, self.instance.observed
        variance, relative = noise.sigma**2, 1.0
        if variance and observed is not None and np.ndim(noise.variance):
            relative = variance / float(np.broadcast_to(noise.variance, observed.shape)[observed].mean())
        return Estimate(
            misfit - self.trace + 2 * variance * probes.mean(samples[:, 0]),
            probes.parts * probes.mean(samples[:, 1]) * relative,
            2 * variance * self._probing_error(samples),
            self.metric.kind,
            noise,
        )


class Gcv(Stein):
    """Generalised cross-validation, for white noise of unknown level.

    It is least where Stein's estimate is, if that takes the variance that the residuals show there.
    """

    def __init__(self, instance: Instance, options: Options) -> None:
        super().__init__(instance, Noise(1.0, "residuals"), replace(options, risk="predicted"))

    def _freedom(self, divergence: float) -> float:
        return max(self.instance.count - divergence, _LEAST_FREEDOM * self.instance.count)

    def variance(self, misfit: float, divergence: float) -> float:
        return misfit / self._freedom(divergence)

    def is_degenerate(self, dof: float) -> bool:
        dimensions = self.probes.parts * self.instance.count
        return dof > _MOST_FITTED * dimensions - dimensions**0.5

    def estimate(self, misfit: float, samples: np.ndarray) -> Estimate:
        divergence = self.probes.mean(samples[:, 0])
        variance = self.variance(misfit, divergence)
        freedom = self._freedom(divergence)
        risk = variance * self.instance.count**2 / freedom
        stderr = 2 * risk * self._probing_error(samples) / freedom
        return Estimate(risk, self.probes.parts * divergence, stderr, "gcv", Noise(variance, "residuals"))
