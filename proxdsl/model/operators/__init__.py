"""The linear operators. Each gives its forward program and its structure; the rest is derived."""

from collections.abc import Callable

from proxdsl.model.operators import (
    convolution,
    differences,
    entrywise,
    grouping,
    matrices,
    transforms,
    wavelets,
)
from proxdsl.model.operators.base import Arguments

OPERATORS: dict[str, Callable[[Arguments], object]] = {
    make.__name__: make
    for make in (
        *(entrywise.identity, entrywise.diag, entrywise.mask, entrywise.crop, entrywise.decimate),
        *(matrices.matrix, matrices.flatten),
        *(convolution.conv, convolution.gaussian),
        *(differences.grad, differences.symgrad, differences.diff),
        *(transforms.fft, transforms.dct),
        *(wavelets.wavelet, wavelets.detail),
        *(grouping.blocks, grouping.group),
    )
}
