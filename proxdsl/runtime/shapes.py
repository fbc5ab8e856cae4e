"""Finds the sizes from the data's shapes, and says which shapes disagree with the model."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from proxdsl.errors import DataError

Shape = tuple[int, ...]
Axes = Sequence[tuple[str, str | None]]  # each axis's name, and the free size that it gives, if any


def declared(name: str, axes: Axes) -> str:
    return f"{name}[{', '.join(axis for axis, _ in axes)}]" if axes else f"{name} as one number"


def check_rank(name: str, shape: Shape, axes: Axes) -> None:
    if len(shape) == len(axes):
        return
    message = f"{name} has shape {shape}, but the model declares {declared(name, axes)}."
    names = ", ".join(axis for axis, _ in axes)
    if sum(size > 1 for size in shape) <= len(axes) < len(shape):
        message += " Drop the extra axes of length 1."
    elif len(axes) > 1 and len(shape) == len(axes) + 1:
        colour = "C" if "C" not in dict(axes) else "colour"
        message += (
            f" For colour, declare an axis for it, as in {name}[{names}, {colour}], on the unknown too,"
            f" and give each operator over=({names})."
        )
    raise DataError(message)


def _layouts(entry: Mapping[str, Any], value: Any) -> Iterator[tuple[Axes, Shape]]:
    """Axes, with the shapes that may fix them."""
    if entry["kind"] != "operator":
        yield entry["axes"], value.shape
        return
    yield entry["source"], getattr(value, "dims", ())  # PyLops knows its unflattened shapes
    yield entry["axes"], getattr(value, "dimsd", ())
    yield entry["source"], value.shape[1:]
    yield entry["axes"], value.shape[:1]


def find_sizes(model: Mapping[str, Any], data: Mapping[str, Any], given: Mapping[str, int]) -> dict[str, int]:
    """The first to give a size wins; `check_shapes` then reports any data that disagrees."""
    sizes = dict(given)
    for name, value in data.items():
        for axes, shape in _layouts(model["data"][name], value):
            if len(axes) == len(shape):
                sizes = {size: int(n) for (_, size), n in zip(axes, shape, strict=True) if size} | sizes
    if unknown := [name for name in model["sizes"] if name not in sizes and name not in model["choices"]]:
        keywords = ", ".join(f"{name}=..." for name in unknown)
        raise DataError(f"The data does not give the size of {' and '.join(unknown)}. Pass {keywords} too.")
    return sizes


def check_shapes(
    model: Mapping[str, Any], data: Mapping[str, Any], sizes: Mapping[str, int], implied: Mapping[str, Shape]
) -> None:
    """`implied` holds the shapes that follow from the free sizes."""
    arrays = {name: value.shape for name, value in data.items() if model["data"][name]["kind"] != "operator"}
    for name, shape in arrays.items():
        if shape != (expected := implied[f"data {name}"]):
            others = ", ".join(f"{other} has shape {s}" for other, s in arrays.items() if other != name and s)
            transposed = shape[0] != expected[0] == shape[-1]
            raise DataError(
                f"{name} has shape {shape}, but {declared(name, model['data'][name]['axes'])} must be {expected} "
                f"here{f' ({others})' if others else ''}.{' Is it transposed?' if transposed else ''}"
            )
    for name in model["derived_sizes"]:
        (size,) = implied[f"size {name}"]
        if size < 1 or sizes.get(name, size) != size:
            claim = f"is given as {sizes[name]}" if name in sizes else "must be at least 1"
            raise DataError(f"The size {name} {claim}, but the data makes it {size}.")


def check_broadcasts(name: str, shape: Shape, target: Shape) -> None:
    pairs = zip(reversed(shape), reversed(target), strict=False)
    if len(shape) > len(target) or any(size not in (1, wanted) for size, wanted in pairs):
        raise DataError(f"{name} has shape {shape}, which does not broadcast to the measurements' {target}.")
