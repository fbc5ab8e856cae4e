"""TIFF pictures, stacks and hyperstacks."""

from __future__ import annotations

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import tifffile
from tifffile import EXTRASAMPLE, PHOTOMETRIC

from .pixels import merge_greys, select_channel
from .request import Source, Target


def read(source: Source) -> np.ndarray:
    with _refusing_damage(), tifffile.TiffFile(source.path) as file:
        series = [one for one in file.series if not one.keyframe.is_reduced] or file.series
        if not series:
            raise ValueError("no pictures in it")
        if len(series) == 1:
            return _pixels(source, file, series[0])
        alike = len({(one.shape, one.dtype) for one in series}) == 1
        if alike and not file.is_ome and all(len(one) == 1 for one in series):  # saved frame by frame
            return np.stack([_pixels(source, file, one) for one in series])
        number = source.choose([str(number + 1) for number in range(len(series))], "picture")
        return _pixels(replace(source, part=None), file, series[int(number) - 1])


def write(target: Target) -> None:
    array = target.array
    is_colour = array.ndim > 2 and array.shape[-1] == 3 and array.dtype.kind in "uf"
    # Left to guess, tifffile takes a stack of three frames for a colour picture.
    tifffile.imwrite(target.scratch, array, photometric="rgb" if is_colour else "minisblack")


def _pixels(source: Source, file: tifffile.TiffFile, series: tifffile.TiffPageSeries) -> np.ndarray:
    page, pixels = series.keyframe, series.asarray()
    # ImageJ's palettes only tint the display: there the indices are the measurements.
    if page.photometric == PHOTOMETRIC.PALETTE and page.colormap is not None and not file.is_imagej:
        colours = page.colormap.T
        if not np.any(colours % 257) or not np.any(colours % 256):  # the two ways to store 8 bits in 16
            colours = (colours >> 8).astype(np.uint8)
        return select_channel(source, merge_greys(np.take(colours, pixels, axis=0)))
    if page.photometric == PHOTOMETRIC.MINISWHITE and pixels.dtype != bool:
        source.note("the file shows 0 as white. Its values were read as stored, not inverted.")
    if "S" not in series.axes:
        return select_channel(source, pixels[..., None])
    has_alpha = page.extrasamples in ((EXTRASAMPLE.ASSOCALPHA,), (EXTRASAMPLE.UNASSALPHA,))
    is_colour = page.photometric in (PHOTOMETRIC.RGB, PHOTOMETRIC.YCBCR)
    is_picture = page.samplesperpixel == (3 if is_colour else 1) + has_alpha
    # An array saved from Python keeps its axes, even if its first three frames were tagged as colours.
    if not is_picture or (file.is_shaped and not series.axes.endswith("S")):
        source.refuse_part()
        return pixels
    return select_channel(source, np.moveaxis(pixels, series.axes.index("S"), -1))


@contextmanager
def _refusing_damage() -> Iterator[None]:
    """Raise what tifffile only logs: of a stack that is cut off, it returns the frames that it finds."""
    faults: list[str] = []
    reader = threading.get_ident()

    def collect(record: logging.LogRecord) -> bool:
        if record.thread != reader:
            return True
        message = record.getMessage()
        # A broken tag, such as a camera maker's own, costs no pixels; a missing frame does.
        if (record.levelno >= logging.ERROR and "TiffTag" not in message) or "missing" in message.lower():
            faults.append(message)
        return False

    tifffile.logger().addFilter(collect)
    try:
        yield
    finally:
        tifffile.logger().removeFilter(collect)
    if faults:
        raise ValueError(faults[0])
