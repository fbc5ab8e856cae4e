"""Chooses the params and choices that minimise the estimated risk."""

from proxdsl.runtime.tuning.tuner import Tuned, risk_curves, tuned

__all__ = ["Tuned", "risk_curves", "tuned"]
