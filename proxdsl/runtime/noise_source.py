"""Where an instance's noise comes from: sigma, the observe line, or the measurements themselves."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from proxdsl.errors import DataError
from proxdsl.runtime import noise
from proxdsl.runtime.calls.arrays import as_complex, to_host
from proxdsl.runtime.conversion import require_squarable, varies

if TYPE_CHECKING:
    from proxdsl.runtime.instance import Instance


def stated_noise(instance: Instance) -> noise.Noise | None:
    if (sigma := instance.inputs.sigma) is not None:
        seen = instance.where_observed(sigma) if sigma.ndim else sigma
        require_squarable(instance.model["observe"]["sigma"], seen, instance.inputs.dtype)
        return _white(instance, np.square(sigma), may_vanish=True)
    if formula := instance.base.evaluate("variance"):
        return _white(instance, to_host(formula["variance"]), may_vanish=False)
    if sample := instance.base.evaluate("sample"):
        return _like(instance, to_host(sample["sample"]))
    return None


def _white(instance: Instance, variance: np.ndarray, may_vanish: bool) -> noise.Noise:
    """Only the observed entries need a usable variance. With `may_vanish` it may be zero on all of them."""
    seen = instance.where_observed(variance) if variance.ndim else variance
    is_uniform = not varies(seen)
    if not (is_uniform and may_vanish) and (bad := np.count_nonzero(~(seen > 0))):
        raise DataError(
            f"The stated noise is zero, negative or NaN at {bad} observed entries, which cannot be weighted. Give it a floor."
        )
    if is_uniform:
        return noise.stated(seen.flat[0])
    return noise.stated(
        variance if instance.observed is None else np.where(instance.observed, variance, seen.mean())
    )


def _like(instance: Instance, sample: np.ndarray) -> noise.Noise:
    observe = instance.model["observe"]
    names = [axis for axis, _ in instance.model["data"][observe["name"]]["axes"]]
    shares_names = set(observe["sample_axes"]) <= set(names)
    axes = [names.index(axis) for axis in observe["sample_axes"]] if shares_names else None
    return noise.like(as_complex(sample, observe["sample_is_complex"]), instance.shape, axes)


def is_blur(instance: Instance) -> bool:
    """Whether the frequencies that the operator removes can show the noise."""
    operators = set(instance.model["observe"]["operators"])
    return (
        "conv" in operators
        and operators <= {"conv", "crop", "decimate", "wavelet.T"}
        and not instance.is_complex
    )


def _on_grid(instance: Instance) -> tuple[np.ndarray, list[int]]:
    """y, and the axes along which it may be a signal."""
    observe, y = instance.model["observe"], instance.y
    holds_coefficients = not {"fft", "dct"}.isdisjoint(observe["operators"])
    if holds_coefficients or (observe["has_matrix"] and y.ndim < 2):
        return y, []
    if stated := instance.base.evaluate("offset"):  # a dark frame's pattern is no noise
        offset = as_complex(to_host(stated["offset"]), instance.is_complex)
        y = y - (offset - offset.mean())
    return y, noise.grid_axes(y, [k for k in range(y.ndim) if k not in observe["channels"]])


def outliers_of(instance: Instance) -> np.ndarray | None:
    """How far each entry of y is thrown off, if the misfit is made for outliers and there are some."""
    if not instance.model["observe"]["is_robust"]:
        return None
    y, axes = _on_grid(instance)
    excess = noise.outliers(y, instance.observed, axes) if axes else None
    return excess if excess is not None and excess.any() else None


def estimated_noise(instance: Instance, passband: np.ndarray | None = None) -> noise.Noise | None:
    """None if y is no signal on a grid."""
    y, axes = _on_grid(instance)
    if (excess := instance.outliers) is None:
        return noise.estimate(y, instance.observed, axes, passband)
    found = noise.estimate(y - excess, instance.observed, axes, passband)
    return found and replace(found, outliers=np.count_nonzero(excess) / instance.count)
