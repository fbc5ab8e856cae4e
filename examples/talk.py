"""What talk_block_size.py and talk_tv_subsampling.py share: their arguments, photograph and report."""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from PIL import Image


def parse_arguments(description: str, picture: str, weights: int) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--size", type=int, default=256, help="the picture's side (%(default)s)")
    parser.add_argument("--sigma", type=float, default=10.0, help="the noise, in grey levels (%(default)s)")
    parser.add_argument("--weights", type=int, default=weights, help="how many to try (%(default)s)")
    parser.add_argument("--probes", type=int, help="for each estimate (by default, to suit the size)")
    parser.add_argument("--seed", type=int, default=0, help="for the sampling and the noise (%(default)s)")
    parser.add_argument("-o", "--output", default=picture, help="the plot (%(default)s)")
    return parser.parse_args()


def photograph(size: int) -> np.ndarray:
    with Image.open(Path(__file__).parent / "data/camera.png") as image:
        return np.asarray(image.resize((size, size)), float)


def random_half(shape: tuple[int, ...], rng: np.random.Generator) -> np.ndarray:
    return rng.permutation(np.prod(shape)).reshape(shape) % 2 == 0


def report(sweep: Any, truth: np.ndarray, back_projected: np.ndarray, measurements: int, path: str) -> None:
    """Prints what GSURE's choice loses against the best on the grid, and plots both risks."""
    chosen, best = (np.unravel_index(risk.argmin(), risk.shape) for risk in (sweep.risk, sweep.true_risk))
    for who, index in (("GSURE", chosen), ("The truth", best)):
        values = (
            f"{name} = {axis[k]:.3g}" for (name, axis), k in zip(sweep.axes.items(), index, strict=True)
        )
        print(f"{who} chooses {', '.join(values)}")
    print(f"Lost in projected risk: {10 * np.log10(sweep.true_risk[chosen] / sweep.true_risk[best]):.3f} dB")

    figure = Figure(figsize=(12, 8), layout="constrained")
    above, below = figure.subfigures(2)
    pictures = {"truth": truth, "Φᵀy": back_projected, "at GSURE's choice": sweep.best.x}
    for axes, (title, picture) in zip(above.subplots(1, 3), pictures.items(), strict=True):
        axes.imshow(picture, cmap="gray", vmin=0, vmax=255)
        axes.set(title=title, xticks=[], yticks=[])
    for k, (name, values) in enumerate(sweep.axes.items()):
        axes = below.add_subplot(1, len(sweep.axes), k + 1)
        through_choice = (*chosen[:k], slice(None), *chosen[k + 1 :])
        axes.plot(values, sweep.true_risk[through_choice] / measurements, label="true projected risk")
        axes.plot(values, sweep.risk[through_choice] / measurements, "o", label="GSURE")
        axes.axvline(values[chosen[k]], color="grey", linestyle=":", label="GSURE's choice")
        axes.set(xlabel=name, ylabel="risk per measurement", xscale="log" if name == "lam" else "linear")
        axes.legend()
    figure.savefig(path)
