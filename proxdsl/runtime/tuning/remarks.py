"""What to know before trusting a tuned param."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any

from proxdsl.runtime.tuning.domain import Domain

FLAT = 1e-3  # of the risk's size: a rise below this places nothing
_UNEXPLAINED = 10
FACTOR = 4  # the change in a param over which the rise is taken


def unexplained(risk: float, noise: float) -> tuple[str, ...]:
    """`noise` is the risk of the measurements themselves, which a model that suits them stays below."""
    if not 0 < _UNEXPLAINED * noise < risk:
        return ()
    return (
        f"The fit leaves {risk / noise:.3g} times the error that the noise explains, so the weights may be too small. "
        "Raise the noise level to cover the model's errors, or check the model.",
    )


def remarks(
    domain: Domain, params: Mapping[str, Any], rises: Sequence[tuple[float, float]]
) -> tuple[str, ...]:
    """`rises` holds, for each param, how the risk grows over its size when the param shrinks and when it grows."""
    notes = []
    for k, (name, (down, up)) in enumerate(zip(domain.names, rises, strict=True)):
        value, (least, most) = params[name], domain.ranges[k]
        # The risk did not turn within the reach of the search.
        down *= not math.isclose(value, math.exp(domain.low[k]))
        up *= not math.isclose(value, math.exp(domain.high[k]))
        if least < most and value in (least, most):
            notes.append(
                f"The best {name} lies on the {'lower' if value == least else 'upper'} bound of its range, "
                f"{value:g}. A wider range may do better."
            )
        elif least < most and min(down, up) < FLAT:
            others = "other" if max(down, up) < FLAT else "smaller" if down < up else "larger"
            notes.append(
                f"The risk is too flat to place {name}: {others} values than {value:.4g} do as well."
            )
    return tuple(notes)
