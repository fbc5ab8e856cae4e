"""An upper bound on the norm of a matrix that is known by its products."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from proxdsl.runtime.calls.arrays import Array

_RISK = 1e-4  # that random vectors all but miss the top singular vector, so that the bound falls short
_MARGINS = (1.01, 1.02, 1.0295)
_LOOKS = (6, 10, *range(13, 61, 2))  # the steps after which it may stop. No spectrum needs the last


def norm_bound(gram: Callable[[], Array], vectors: Array) -> float:
    """Within 3%, by Lanczos iteration. `gram` gives AᵀA times the Gaussian `vectors`, which are overwritten.

    They count as one long vector. The more there are, the surer their share in the top singular vector,
    and the sooner the iteration shows that no larger value can have such a share.
    """
    half = len(vectors) / 2
    least_share = 2 * (_RISK * math.gamma(half + 1)) ** (1 / half) / vectors.size
    tridiagonal, recurrence = np.zeros((_LOOKS[-1] + 1, _LOOKS[-1])), []
    vectors *= 1 / math.sqrt((vectors * vectors).sum())
    before, beta, unit, estimate = 0.0, 0.0, 0.0, 0.0
    for steps in range(1, _LOOKS[-1] + 1):
        w = gram()
        unit = unit or float(abs(w).max()) or 1.0  # or w's squares would be fourth powers of A
        w = w / unit - beta * before
        alpha = float((w * vectors).sum())
        w -= alpha * vectors
        beta = math.sqrt((w * w).sum())
        tridiagonal[steps - 1 : steps + 1, steps - 1] = alpha, beta
        recurrence.append((alpha, beta))
        if beta == 0 or steps in _LOOKS:
            estimate = max(float(np.linalg.eigvalsh(tridiagonal[:steps, :steps])[-1]), 0)
            safe = (m for m in _MARGINS if _most_share(m * m * estimate, recurrence) <= least_share)
            if margin := next(safe, None):
                return margin * math.sqrt(estimate * unit)
        before = vectors.copy()
        vectors[...] = w / beta
    return _MARGINS[-1] * math.sqrt(estimate * unit)


def _most_share(value: float, recurrence: list[tuple[float, float]]) -> float:
    """The share of the first vector that eigenvalues from this one up can have: the Christoffel function."""
    older, newer, coupling, total = 0.0, 1.0, 0.0, 1.0
    for alpha, beta in recurrence:
        if beta == 0 or total > 1e100:
            return 0.0
        older, newer, coupling = newer, ((value - alpha) * newer - coupling * older) / beta, beta
        total += newer * newer
    return 1 / total
