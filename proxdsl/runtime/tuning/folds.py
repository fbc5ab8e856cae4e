"""The slope of the error on entries that are held out."""

from __future__ import annotations

import numpy as np

from proxdsl.runtime.arguments import Options
from proxdsl.runtime.calls.arrays import Array
from proxdsl.runtime.instance import Instance
from proxdsl.runtime.risks import FOLDS, folds_of
from proxdsl.runtime.sums import dots
from proxdsl.runtime.tuning.domain import Domain
from proxdsl.runtime.tuning.team import Slope, Team, predicted

_TWO_FOLDS_FROM = 10_000  # measurements; fewer need all the folds
_CHANGEABLE = 0.1  # of the error, at a guess: the rest is the noise in the entries themselves
_MOST_KURTOSIS = 6  # twice a Gaussian's


def is_compressed(instance: Instance) -> bool:
    """Whether a mask keeps some of many alike measurements, as in compressed sensing but not in k-space.

    A fit then uses up most of their freedom, and the slope of generalised cross-validation is mostly noise.
    """
    if instance.observed is None or not instance.model["observe"]["fits_residual"]:
        return False
    power = np.abs(instance.where_observed(instance.y)).astype(float) ** 2
    return bool(np.mean(power**2) < _MOST_KURTOSIS * np.mean(power) ** 2)


class Folds(Team):
    shallow = True

    def __init__(self, instance: Instance, domain: Domain, options: Options) -> None:
        self._y = instance.base[instance.generated.y_slot]
        count = 2 if instance.count >= _TWO_FOLDS_FROM else FOLDS
        runs, self._masks = folds_of(instance, options, count, len(domain.names))
        super().__init__(runs, domain, options)

    def _squared(self, difference: Array) -> float:
        return len(self.runs) * float(dots(self._masks[0] * difference, difference, self._y.ndim))

    def lag(self, prediction: Array) -> float:
        """None can be seen, since the folds have other minimisers than the whole."""
        return 0.0

    def slope(self) -> Slope:
        """Each fold adds to the products of its errors and their tangents, each with each."""
        xp, products = self.leader.space["xp"], np.zeros((1 + len(self.point),) * 2)
        for run, mask in zip(self.runs, self._masks, strict=True):
            prediction, tangents = predicted(run)
            rows = mask * xp.concatenate([(prediction - self._y)[None], tangents])
            products += [dots(rows, row, self._y.ndim) for row in rows]
            if run is self.leader:
                drift = self._drift(prediction, tangents)
        return Slope(2 * products[0, 1:], 2 * products[1:, 1:], _CHANGEABLE * products[0, 0], drift)
