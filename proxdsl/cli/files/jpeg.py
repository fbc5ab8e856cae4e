"""JPEG, through Pillow: it reads the camera's rotation, and notices when a file is cut off."""

from __future__ import annotations

import io

import numpy as np
from PIL import Image, ImageOps

from .pixels import select_channel, to_levels
from .request import Source, Target


def read(source: Source) -> np.ndarray:
    with Image.open(source.path, formats=["JPEG"]) as stored:
        upright = ImageOps.exif_transpose(stored)
    pixels = np.array(upright if upright.mode == "L" else upright.convert("RGB"))
    return select_channel(source, np.atleast_3d(pixels))


def write(target: Target) -> None:
    encoded = io.BytesIO()  # given a file, Pillow overlooks a write that a full disk cuts short
    Image.fromarray(to_levels(target, 8)).save(encoded, "JPEG", quality=95, subsampling=0)
    target.scratch.write_bytes(encoded.getbuffer())
    target.note("JPEG compression changes values. Write .png or .tif to keep them.")
