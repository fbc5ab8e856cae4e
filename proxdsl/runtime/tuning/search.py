"""A search by the risk's values alone, for small problems, whose risk is jagged, and for hold-out."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import count

import numpy as np

from proxdsl.runtime.tuning.domain import Domain

STRIDE = math.log(2)
FINEST = 0.04
CLEARLY_WORSE, LEVEL = 0.15, 2e-4  # as parts of the risk's size
_STRIDES_BEFORE_HURRYING = 6
_MOST_ROUNDS = 3


class Search:
    """`grain` is the size of a risk that the noise alone could explain."""

    def __init__(self, risk: Callable[[np.ndarray], float], domain: Domain, grain: float) -> None:
        self._risk, self._domain, self._grain = risk, domain, grain
        self.seen: dict[tuple[float, ...], float] = {}
        self.best, self.least = domain.start, math.inf

    @property
    def size(self) -> float:
        return abs(self.least) + self._grain

    def _seen_at(self, point: np.ndarray) -> float:
        key = tuple(np.round(point, 12))
        if key not in self.seen:
            self.seen[key] = self._risk(point)
        return self.seen[key]

    def _try(self, point: np.ndarray) -> float:
        risk = self._seen_at(point)
        # A margin keeps rounding from deciding between equals.
        if risk + 1e-7 * (abs(risk) + self._grain) < self.least:
            self.best, self.least = point, risk
        return risk

    def _walk(self, origin: np.ndarray, direction: np.ndarray) -> None:
        """Goes on until the risk is clearly worse, or levels out after a slope."""
        point, before, sloped, level_strides = origin, self._try(origin), False, 0
        for strides in count():
            ahead = self._domain.clip(point + direction * STRIDE * (1 + strides // _STRIDES_BEFORE_HURRYING))
            if np.array_equal(ahead, point):
                break
            point, risk = ahead, self._try(ahead)
            level = abs(risk - before) <= LEVEL * self.size
            sloped, level_strides, before = sloped or not level, (level_strides + 1) * level, risk
            if risk > self.least + CLEARLY_WORSE * self.size or (sloped and level_strides >= 2):
                break

    def scan(self, direction: np.ndarray) -> None:
        """Upwards first, since large weights solve sooner."""
        origin = self.best
        self._walk(origin, direction)
        self._walk(origin, -direction)

    def refine(self, directions: list[np.ndarray]) -> None:
        stride = STRIDE / 2
        while stride > FINEST:
            before = self.least
            for direction in directions:
                origin = self.best
                for sign in (1, -1):
                    self._try(self._domain.clip(origin + sign * stride * direction))
            if len(directions) == 1 or before - self.least <= LEVEL * self.size:
                stride /= 2

    def run(self) -> None:
        axes = list(np.eye(len(self.best)))
        directions = [np.ones(len(axes)), *axes] if len(axes) > 1 else axes
        for _ in range(_MOST_ROUNDS):
            before = self.best
            for direction in directions:
                self.scan(direction)
            if len(axes) == 1 or np.array_equal(before, self.best):
                break
        self.refine(directions)

    def rise(self, k: int, factor: float) -> float:
        """How much the risk grows, over its size, when one param is multiplied by `factor`."""
        point = self._domain.clip(self.best + math.log(factor) * np.eye(len(self.best))[k])
        return (self._seen_at(point) - self.least) / self.size

    def curve(self, k: int) -> tuple[list[float], list[float]]:
        """The values of one param, and the risks, that were seen with the others at their best."""
        name, others = self._domain.names[k], np.delete(self.best, k)
        line = sorted(key for key in self.seen if np.allclose(np.delete(key, k), others, rtol=0))
        return [self._domain.params(np.array(key))[name] for key in line], [self.seen[key] for key in line]
