"""PNG, through imagecodecs: Pillow and imageio cut 16-bit colour to 8 bits."""

from __future__ import annotations

import imagecodecs
import numpy as np

from .pixels import merge_greys, select_channel, to_levels
from .request import Source, Target

DEPTH_AND_COLOUR_TYPE = slice(24, 26)  # in the header chunk, which always comes first
PALETTE = 3


def read(source: Source) -> np.ndarray:
    encoded = source.path.read_bytes()
    pixels = np.atleast_3d(imagecodecs.png_decode(encoded))
    depth, colour_type = encoded[DEPTH_AND_COLOUR_TYPE]
    if colour_type == PALETTE:
        pixels = merge_greys(pixels)
    elif depth < 8:
        pixels[..., 0] //= 255 // (2**depth - 1)  # the decoder stretches these to 8 bits
    return select_channel(source, pixels)


def write(target: Target) -> None:
    target.scratch.write_bytes(imagecodecs.png_encode(to_levels(target, 16)))
