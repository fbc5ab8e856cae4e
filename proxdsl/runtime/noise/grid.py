"""Whether an array is a signal on a grid, that is, whether neighbouring entries resemble each other."""

from __future__ import annotations

import numpy as np

SAMPLE_SIZE = 1 << 15
SIGNIFICANT = 4.0  # standard errors
PLAIN_CORRELATION = 0.5
TABLE_CONTRAST = 4.0


def shows_signal(planes: np.ndarray, observed: np.ndarray | None, span: float) -> bool:
    """False for shuffled values and for tables, whose rows come in no order. Axis 0 holds the channels."""
    ordered: list[float] = []
    unordered: list[float] = []
    for axis in range(1, planes.ndim):
        lines = _lines(planes, axis)
        seen = np.ones(lines.shape, bool) if observed is None else _lines(observed, axis)
        resemble, step = _compare_neighbours(np.where(seen, lines, 0).astype(np.float64) / span, seen)
        (ordered if resemble else unordered).append(step)
    # Along an axis where the signal is constant, the steps are noise alone and so the smallest.
    return bool(ordered) and max(unordered, default=0) <= TABLE_CONTRAST * min(ordered)


def _lines(array: np.ndarray, axis: int) -> np.ndarray:
    """Evenly spread lines along `axis`, as rows."""
    array = np.moveaxis(array, axis, -1)
    count = array.size // array.shape[-1]
    chosen = np.linspace(0, count - 1, min(count, SAMPLE_SIZE // array.shape[-1] + 8)).astype(int)
    return array[np.unravel_index(chosen, array.shape[:-1])]


def _compare_neighbours(lines: np.ndarray, seen: np.ndarray) -> tuple[bool, float]:
    """Whether entries resemble their neighbours more than the rest of their line; the mean squared step."""
    lines = lines - lines.sum(1, keepdims=True) / np.maximum(seen.sum(1, keepdims=True), 1)
    # A regular mask may leave no adjacent pair.
    for lag in (1, 2, 3, 4):
        pairs = seen[:, lag:] & seen[:, :-lag]
        if pairs.sum() > 0.05 * seen.sum():
            break
    ahead, behind = lines[:, lag:] * pairs, lines[:, :-lag] * pairs
    products = np.einsum("ij,ij->j", ahead, behind)
    energy = np.einsum("ij,ij", ahead, ahead) + np.einsum("ij,ij", behind, behind)
    # The products supply their own standard error, so a few huge entries, as in k-space, prove nothing.
    total, error = products.sum(), np.sqrt(np.sum(products**2))
    resemble = total > SIGNIFICANT * error or (total > 2 * error and 2 * total > PLAIN_CORRELATION * energy)
    return bool(resemble), float(energy - 2 * total) / max(int(pairs.sum()), 1)
