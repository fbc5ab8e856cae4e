"""Chooses the params and choices that minimise the estimated risk."""

from proxdsl.runtime.tuning.placing import Tuned
from proxdsl.runtime.tuning.tuner import Curves, risk_curves, tuned

__all__ = ["Curves", "Tuned", "risk_curves", "tuned"]
