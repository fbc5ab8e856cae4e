"""A search by the risk's values alone, for small problems, whose risk is jagged, and for hold-out."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import count

import numpy as np

from proxdsl.runtime.tuning.domain import Domain

STRIDE = math.log(2)
FINEST, _FINEST_IF_STEEP = 0.04, 1e-7
CLEARLY_WORSE, LEVEL = 0.15, 2e-4  # as parts of the risk's size
_TAPERED = 0.1  # of the risk's excess over the least: a stride that changes it less leads nowhere
_STRIDES_BEFORE_HURRYING = 6
_MOST_ROUNDS = 3


def _key(point: np.ndarray) -> tuple[float, ...]:
    return tuple(np.round(point, 12))


class Search:
    """`risk` gives the risk at a point, and a size against which differences in it are judged."""

    def __init__(self, risk: Callable[[np.ndarray], tuple[float, float]], domain: Domain) -> None:
        self._risk, self._domain = risk, domain
        self.seen: dict[tuple[float, ...], tuple[float, float]] = {}
        self.best, self.least, self.size = domain.start, math.inf, math.inf

    def _seen_at(self, point: np.ndarray) -> tuple[float, float]:
        key = _key(point)
        if key not in self.seen:
            self.seen[key] = self._risk(point)
        return self.seen[key]

    def _try(self, point: np.ndarray) -> float:
        risk, size = self._seen_at(point)
        # A margin keeps rounding from deciding between equals.
        if risk + 1e-6 * size < self.least:
            self.best, self.least, self.size = point, risk, size
        return risk

    def _is_clearly_worse(self, risk: float) -> bool:
        return risk > self.least + CLEARLY_WORSE * self.size

    def _walk(self, origin: np.ndarray, direction: np.ndarray) -> None:
        """Goes on until the risk is clearly worse, or levels out after a slope."""
        point, before, sloped, level_strides = origin, self._try(origin), False, 0
        for strides in count():
            ahead = self._domain.clip(point + direction * STRIDE * (1 + strides // _STRIDES_BEFORE_HURRYING))
            if np.array_equal(ahead, point):
                break
            point, risk = ahead, self._try(ahead)
            level = abs(risk - before) <= max(LEVEL * self.size, _TAPERED * (risk - self.least))
            sloped, level_strides, before = sloped or not level, (level_strides + 1) * level, risk
            if self._is_clearly_worse(risk) or (sloped and level_strides >= 2):
                break

    def scan(self, direction: np.ndarray) -> None:
        """Upwards first, since large weights solve sooner."""
        origin = self.best
        self._walk(origin, direction)
        if not self._is_clearly_worse(self._try(origin)):
            self._walk(origin, -direction)
        for way in (direction, -direction):
            self._search_edge(self.best, way)

    def _is_level(self, point: np.ndarray) -> bool:
        return self._try(point) <= self.least + LEVEL * self.size

    def _search_edge(self, origin: np.ndarray, way: np.ndarray) -> None:
        """A stride can jump over a dip at the edge of a plateau, such as where a bound begins to bite."""
        behind, ahead = (self._domain.clip(origin + sign * STRIDE * way) for sign in (-1, 1))
        if np.array_equal(behind, origin) or not self._is_level(behind):
            return
        while self._is_level(ahead):
            origin, ahead = ahead, self._domain.clip(ahead + STRIDE * way)
            if np.array_equal(origin, ahead) or _key(ahead) not in self.seen:
                return
        while np.abs(ahead - origin).max() > FINEST / 2:
            middle = (origin + ahead) / 2
            origin, ahead = (middle, ahead) if self._is_level(middle) else (origin, middle)

    def refine(self, directions: list[np.ndarray]) -> None:
        """Shrinks the stride to FINEST, and further while the risk is still steep, as it is in a level."""
        stride, steep = STRIDE / 2, False
        while stride > (_FINEST_IF_STEEP if steep else FINEST):
            before, risks = self.least, []
            for direction in directions:
                origin = self.best
                risks += [self._try(self._domain.clip(origin + s * stride * direction)) for s in (1, -1)]
            steep = any(self._is_clearly_worse(risk) and risk < math.inf for risk in risks)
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

    def _line(self, k: int) -> list[tuple[float, ...]]:
        others = np.delete(self.best, k)
        return sorted(key for key in self.seen if np.allclose(np.delete(key, k), others, rtol=0))

    def rise(self, k: int, factor: float) -> float:
        """How much the risk grows, over its size, when one param is multiplied by about `factor`."""
        offset = math.log(factor)
        near = [self.seen[key][0] for key in self._line(k) if 0.4 < (key[k] - self.best[k]) / offset < 2.1]
        point = self._domain.clip(self.best + offset * np.eye(len(self.best))[k])
        return ((max(near) if near else self._seen_at(point)[0]) - self.least) / self.size

    def curve(self, k: int) -> tuple[list[float], list[float]]:
        """The values of one param, and the risks, that were seen with the others at their best."""
        name, line = self._domain.names[k], [key for key in self._line(k) if self.seen[key][0] < math.inf]
        return [self._domain.params(np.array(key))[name] for key in line], [self.seen[key][0] for key in line]
