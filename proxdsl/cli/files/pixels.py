"""What the picture formats share: channels, palettes and whole-number levels."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import DTypeLike

from proxdsl.errors import DataError

from .formats import Format
from .request import Source, Target

# A floating-point result that spans fewer whole numbers than this would be lost by rounding.
FEWEST_LEVELS = 16


def select_channel(source: Source, pixels: np.ndarray) -> np.ndarray:
    """From pixels with a last axis of grey or RGB, then perhaps alpha: the part named, or all but alpha."""
    count = pixels.shape[-1]
    names = ["grey", "alpha"][:count] if count < 3 else ["red", "green", "blue", "alpha"][:count]
    if source.part is not None:
        return pixels[..., names.index(source.choose(names, "channel"))]
    if "alpha" in names:
        opaque = np.iinfo(pixels.dtype).max if pixels.dtype.kind in "iu" else 1
        if see_through := np.count_nonzero(pixels[..., -1] != opaque):
            source.note(
                f"{see_through:,} pixels are not opaque, and their stored colours were read. "
                f"The opacity is {source.path}:alpha"
            )
    return pixels[..., 0] if count < 3 else pixels[..., :3]


def merge_greys(pixels: np.ndarray) -> np.ndarray:
    """Keep one of three equal colour channels, as a palette of greys gives them."""
    return pixels[..., 2:] if np.all(pixels[..., :2] == pixels[..., 2:3]) else pixels


def check_picture(
    path: Path, kind: Format, shape: Sequence[int] | None, like_dtype: DTypeLike | None
) -> None:
    if shape is not None and tuple(shape[2:]) not in ((), (3,)):
        raise DataError(
            f"{path}: a {kind.name} file holds H×W or H×W×3 pixels, not {'×'.join(map(str, shape))}. "
            "Write .tif instead."
        )
    if kind.bits == 8 and _depth(like_dtype) == 16:
        raise DataError(f"{path}: {kind.name} has 8 bits, and the input has 16. Write .png or .tif instead.")


def check_span(path: Path, kind: Format, values: np.ndarray) -> None:
    """Refuse ahead of the work a result that will run over about the range of these values."""
    if _lost_by_rounding(values):
        raise DataError(
            f"{path}: {kind.name} holds whole numbers, and the data runs only from {values.min():.6g} to "
            f"{values.max():.6g}. Nothing is rescaled, so write .tif instead."
        )


def _lost_by_rounding(values: np.ndarray) -> bool:
    return bool(values.size and 0 < np.ptp(values) < FEWEST_LEVELS and np.any(values % 1))


def to_levels(target: Target, greatest_depth: int) -> np.ndarray:
    """The array as whole numbers of the input's depth, with a note of all that this loses."""
    values = target.array.astype(np.float64)
    finite = values[np.isfinite(values)]
    low, high = (finite.min(), finite.max()) if finite.size else (0.0, 0.0)
    depth = _depth(target.like_dtype) or (greatest_depth if high >= 255.5 else 8)
    top, levels = 2**depth - 1, np.rint(values)
    if _lost_by_rounding(finite):
        target.note(
            f"the result runs only from {low:.6g} to {high:.6g}, so rounding it to whole numbers lost "
            "nearly all of it. Write .tif instead."
        )
    elif not np.array_equal(levels, values, equal_nan=True):
        target.note(f"rounded to {depth}-bit whole numbers. Write .tif to keep floating point.")
    if clipped := np.count_nonzero((levels < 0) | (levels > top)):
        target.note(
            f"{clipped:,} of {levels.size:,} values ({100 * clipped / levels.size:.3g}%) were clipped to "
            f"0..{top}; the result runs from {low:.6g} to {high:.6g}."
        )
    if missing := np.count_nonzero(np.isnan(levels)):
        target.note(f"{missing:,} NaN values were written as 0.")
    return np.ascontiguousarray(np.nan_to_num(levels).clip(0, top), f"uint{depth}")


def _depth(like_dtype: DTypeLike | None) -> int | None:
    """The input's bits, if it was a picture of whole numbers."""
    dtype = np.dtype(like_dtype)
    return 8 * dtype.itemsize if dtype.kind in "iu" and dtype.itemsize <= 2 else None
