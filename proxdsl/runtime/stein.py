"""Stein's unbiased estimate of the risk, from tangents along probes."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from proxdsl.runtime.arguments import Options
from proxdsl.runtime.calls.arrays import Array, as_complex, namespace
from proxdsl.runtime.instance import Instance
from proxdsl.runtime.noise import Noise

_EXACT_UP_TO = 512  # measurements
_ENTRIES_WANTED = 200_000  # in all the probes together
_MOST_PROBES = 64
_BATCH_BYTES = 2**27


def dots(a: Array, b: Array, rank: int) -> np.ndarray:
    """Inner products over the last `rank` axes, on the host in double precision."""
    xp, rows = namespace(a), (a * b).sum(-1) if rank else a * b
    sums = rows.sum(tuple(range(1 - rank, 0)), dtype=np.float64)
    return np.asarray(sums if xp is np else sums.get())


class Probes:
    """Probes with the noise's covariance over its mean variance, drawn on the host so that every backend shares them."""

    def __init__(self, instance: Instance, noise: Noise, options: Options) -> None:
        self.instance, self.noise, self.seed = instance, noise, options.seed
        self.parts = 1 + instance.is_complex
        dimensions = instance.count * self.parts
        self.exact = options.probes == "exact" or (options.probes is None and dimensions <= _EXACT_UP_TO)
        # Correlated noise reaches the observed entries from all the others.
        self._support = (
            np.ones(instance.shape, bool)
            if instance.observed is None or noise.correlation is not None
            else instance.observed
        )
        if self.exact:
            self.count = int(np.count_nonzero(self._support)) * self.parts
        else:
            self.count = int(
                options.probes
                or min(math.ceil(_ENTRIES_WANTED / (instance.y.size * self.parts)), _MOST_PROBES)
            )
        each = (instance.state_size + instance.y.size) * instance.inputs.dtype.itemsize
        self.batch = math.ceil(self.count / math.ceil(self.count * each / max(_BATCH_BYTES, each)))

    def _white(self, k: int) -> np.ndarray:
        dtype, size = self.instance.inputs.dtype, self.instance.y.size * self.parts
        if not self.exact:
            bits = np.unpackbits(
                np.frombuffer(np.random.default_rng([self.seed, k]).bytes(size // 8 + 1), np.uint8)
            )
            return (bits[:size] * np.int8(2) - np.int8(1)).astype(dtype)
        unit = np.zeros(size, dtype)
        unit[np.flatnonzero(self._support)[k // self.parts] * self.parts + k % self.parts] = 1
        return unit

    def batches(self) -> Iterator[Array]:
        """Stacks of `batch` probes, the last filled up with zeros."""
        instance, noise = self.instance, self.noise
        for first in range(0, self.count, self.batch):
            white = np.zeros((self.batch, instance.y.size * self.parts), instance.inputs.dtype)
            for k in range(first, min(first + self.batch, self.count)):
                white[k - first] = self._white(k)
            probes = as_complex(white, instance.is_complex).reshape((-1, *instance.shape))
            if noise.sigma > 0 and (noise.correlation is not None or np.size(noise.variance) > 1):
                probes = noise.colour(probes) / noise.sigma
            probes = instance.on_device(probes / math.sqrt(2) if instance.is_complex else probes)
            yield probes if instance.seen is None else probes * instance.seen

    def mean(self, values: np.ndarray) -> float:
        """The trace that one value for each probe estimates."""
        return float(values[: self.count].sum() / (1 if self.exact else self.count))


@dataclass(frozen=True)
class Estimate:
    risk: float
    dof: float | None
    stderr: float


class Stein:
    """The parts of the estimate that do not depend on the params, and the estimate from a run's predictions."""

    def __init__(self, instance: Instance, noise: Noise, options: Options) -> None:
        self.instance, self.noise, self.metric = instance, noise, instance.metric(options.risk)
        self.probes = Probes(instance, noise, options)
        self.y = instance.base[instance.generated.y_slot]
        self.variance = noise.sigma**2
        trace = self.metric.trace(noise)
        if trace is None:
            own = [dots(batch, self.metric.apply(batch), self.y.ndim) for batch in self.probes.batches()]
            trace = self.variance * self.probes.mean(np.concatenate(own))
        self.trace = trace

    def squared(self, difference: Array) -> float:
        return float(dots(difference, self.metric.apply(difference), self.y.ndim))

    def samples(self, probes: Array, responses: Array) -> np.ndarray:
        """For each probe δ and its response r, a row of δᵀWr, δᵀr and |Wr|²."""
        weighted, rank = self.metric.apply(responses), self.y.ndim
        return np.stack(
            [dots(probes, weighted, rank), dots(probes, responses, rank), dots(weighted, weighted, rank)], 1
        )

    def estimate(self, prediction: Array, samples: np.ndarray) -> Estimate:
        probes, count = self.probes, self.probes.count
        weighted, plain, energy = samples[:count].T
        risk = self.squared(self.y - prediction) - self.trace + 2 * self.variance * probes.mean(weighted)
        if probes.exact:
            scatter = 0.0
        elif count >= 8:
            scatter = float(np.var(weighted, ddof=1))
        else:  # for probes of ±1, the variance of δᵀAδ is twice the squared off-diagonal norm of A
            scatter = 2 * max(energy.mean() - weighted.mean() ** 2 / self.instance.count, 0) / probes.parts
        observed = (
            self.noise.variance
            if self.instance.observed is None or not np.ndim(self.noise.variance)
            else np.broadcast_to(self.noise.variance, self.instance.shape)[self.instance.observed]
        )
        relative = self.variance / float(np.mean(observed)) if self.variance else 1.0
        return Estimate(
            risk, probes.parts * probes.mean(plain) * relative, 2 * self.variance * math.sqrt(scatter / count)
        )
