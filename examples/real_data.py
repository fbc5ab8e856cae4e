"""Runs shipped models on real measurements, and saves a picture of each result.

    python examples/real_data.py DATA_FOLDER [JOB ...] [--tune] [-o FOLDER]

The data is not part of this project. The folder is laid out like this:

    mri/cartesian_ksp.npy                    8-coil brain k-space, from the SigPy MRI tutorial
    ct/tooth.h5                              TomoPy's tooth
    microscopy/bead_{data,kernel}.tif        EPFL's hollow bead and its PSF
    tables/{co2,diabetes,fertility}.csv      the tables of statsmodels and scikit-learn

The photograph and the lasso to compare with come from scikit-image and scikit-learn.
"""

import argparse
import csv
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import tifffile
from matplotlib.figure import Figure
from scipy import fft, signal, sparse
from scipy.sparse.linalg import aslinearoperator

import proxdsl


@dataclass(frozen=True)
class Job:
    model: str
    data: dict[str, Any]
    params: dict[str, float]  # reasonable weights, for a solve without tuning
    draw: Callable[[Figure, Any], None]  # shows a result


def side_by_side(figure: Figure, pictures: dict[str, np.ndarray], **style: Any) -> None:
    for axes, (title, picture) in zip(figure.subplots(1, len(pictures)), pictures.items(), strict=True):
        axes.imshow(picture, **{"cmap": "gray", **style})
        axes.set(title=title, xticks=[], yticks=[])


def read_table(path: Path, skipped_columns: int = 0) -> tuple[list[str], np.ndarray]:
    with path.open(newline="") as file:
        header, *rows = (row[skipped_columns:] for row in csv.reader(file))
    return header, np.array([[float(cell or "nan") for cell in row] for row in rows])


def brain(folder: Path) -> Job:
    """The coil maps are the coils' pictures from the fully sampled centre, over their root sum of squares."""
    kspace = np.load(folder / "mri/cartesian_ksp.npy")

    def coil_pictures(k: np.ndarray) -> np.ndarray:
        return fft.fftshift(fft.ifft2(fft.ifftshift(k, (1, 2)), norm="ortho"), (1, 2))

    rows, columns = (np.cos(np.pi / 26 * np.clip(np.arange(n) - n // 2, -13, 13)) for n in kspace.shape[1:])
    smooth = coil_pictures(kspace * np.outer(rows, columns))
    maps = smooth / np.linalg.norm(smooth, axis=0)
    zero_filled = np.linalg.norm(coil_pictures(kspace), axis=0)
    return Job(
        "mri",
        {"y": kspace, "S": maps, "m": kspace.any(axis=0)},
        {"lam": 0.002},
        lambda figure, r: side_by_side(
            figure, {"zero-filled": zero_filled, "restored": abs(r.x)}, origin="lower"
        ),
    )


def parallel_beam(size: int, angles: np.ndarray, detectors: int, axis: float) -> sparse.csr_array:
    """Line integrals through a square picture by Joseph's method; it turns about detector position `axis`."""
    centred, views = np.arange(size) - (size - 1) / 2, []
    for sine, cosine in zip(np.sin(angles), np.cos(angles), strict=True):
        position = axis + np.add.outer(-centred * sine, centred * cosine).reshape(-1, 1)
        nearest, reach = np.floor(position).astype(np.int32) + np.int32([0, 1]), max(abs(sine), abs(cosine))
        lengths = (reach - abs(nearest - position)) / reach**2
        hit = (lengths > 0) & (nearest >= 0) & (nearest < detectors)
        pixels = np.nonzero(hit)[0].astype(np.int32)
        views.append(sparse.coo_array((lengths[hit], (nearest[hit], pixels)), (detectors, size**2)))
    return sparse.vstack(views, format="csr", dtype=np.float32)


def tooth(folder: Path) -> Job:
    """One slice from every sixth view, with the detector binned in pairs."""
    with h5py.File(folder / "ct/tooth.h5") as file:
        scan = file["exchange"]
        dark, flat = (scan[name][:, 0].mean(axis=0) for name in ("data_dark", "data_white"))
        absorption = -np.log((scan["data"][::6, 0] - dark) / (flat - dark))
        angles = np.radians(scan["theta"][::6])
    sinogram, size = absorption.reshape(len(angles), -1, 2).mean(axis=2), 224
    projector = aslinearoperator(parallel_beam(size, angles, sinogram.shape[1], axis=(296 - 0.5) / 2))
    ramp = abs(fft.rfftfreq(2 * sinogram.shape[1]))
    filtered = fft.irfft(fft.rfft(sinogram, 2 * sinogram.shape[1]) * ramp)[:, : sinogram.shape[1]]
    back_projected = np.pi / len(angles) * projector.rmatvec(filtered.ravel()).reshape(size, size)
    return Job(
        "ct",
        {"y": sinogram, "A": projector, "H": size, "W": size},
        {"lam": 0.03},
        lambda figure, r: side_by_side(
            figure, {"filtered back-projection": back_projected, "restored": r.x}, vmin=0, vmax=r.x.max()
        ),
    )


def bead(folder: Path) -> Job:
    """The stack was resampled and has no camera's noise, so the offset, gain, read noise and spacing are rough guesses."""
    y, psf = (tifffile.imread(folder / f"microscopy/bead_{name}.tif") for name in ("data", "kernel"))
    z, row, _ = np.unravel_index(y.argmax(), y.shape)
    return Job(
        "microscopy",
        {"y": y, "psf": psf, "dz": 2.5, "offset": 200.0, "gain": 0.05, "read": 2.0},
        {"lam": 0.02},
        lambda figure, r: side_by_side(
            figure,
            {
                "measured, xy": y[z],
                "restored, xy": r.x[z],
                "measured, xz": y[:, row],
                "restored, xz": r.x[:, row],
            },
        ),
    )


def fertility(folder: Path) -> Job:
    _, table = read_table(folder / "tables/fertility.csv", skipped_columns=4)
    style = {"cmap": "viridis", "aspect": "auto", "interpolation": "nearest", "vmin": 0, "vmax": 9}
    return Job(
        "matrix_completion",
        {"y": table},
        {"lam": 0.5},
        lambda figure, r: side_by_side(figure, {"countries by years": table, "completed": r.x}, **style),
    )


def diabetes(folder: Path) -> Job:
    """Standardised columns and a centred target, as is usual for a lasso."""
    names, table = read_table(folder / "tables/diabetes.csv")
    table -= table.mean(axis=0)
    A, y = table[:, :-1] / table[:, :-1].std(axis=0), table[:, -1]

    def draw(figure: Figure, result: Any) -> None:
        from sklearn.linear_model import Lasso

        theirs = Lasso(result.params["lam"] / len(y), fit_intercept=False, tol=1e-12, max_iter=10**6).fit(
            A, y
        )
        axes = figure.subplots()
        axes.bar(names[:-1], result.x, label="proxdsl")
        axes.plot(theirs.coef_, "ko", label="scikit-learn")
        axes.set(title=f"largest difference {abs(result.x - theirs.coef_).max():.2g}", ylabel="coefficient")
        axes.legend()

    return Job("lasso", {"y": y, "A": A}, {"lam": 442.0}, draw)


def co2(folder: Path) -> Job:
    y = read_table(folder / "tables/co2.csv")[1][:, 1]

    def draw(figure: Figure, result: Any) -> None:
        for axes, weeks in zip(figure.subplots(2), (np.arange(len(y)), np.arange(400)), strict=True):
            axes.plot(weeks, y[weeks], ".", weeks, result.x[weeks], markersize=2)
            axes.set(xlabel="week", ylabel="CO₂, ppm")

    return Job("trend_filter", {"y": y}, {"lam": 2.0}, draw)


def photograph(_: Path) -> Job:
    """Out of focus, with light from beyond the frame blurred into it."""
    from skimage import data, morphology

    psf = morphology.disk(4)
    blurred = signal.oaconvolve(data.chelsea() / 1.0, psf[..., None] / psf.sum(), mode="valid", axes=(0, 1))
    y = np.round(np.random.default_rng(0).normal(blurred, 2)).clip(0, 255).astype(np.uint8)
    return Job(
        "photo_deblur",
        {"y": y, "psf": psf},
        {"lam": 0.2},
        lambda figure, r: side_by_side(figure, {"blurred": y, "restored": np.clip(r.x / 255, 0, 1)}),
    )


JOBS = {job.__name__: job for job in (brain, tooth, bead, fertility, diabetes, co2, photograph)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, help="the data folder")
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"any of {', '.join(JOBS)}; by default all")
    parser.add_argument("--tune", action="store_true", help="choose the weights from the measurements")
    parser.add_argument("-o", "--output", type=Path, default=Path(), help="the folder for the pictures")
    arguments = parser.parse_args()
    if unknown := set(arguments.jobs) - set(JOBS):
        parser.error(f"there is no job called {', '.join(sorted(unknown))}")
    arguments.output.mkdir(parents=True, exist_ok=True)
    for name in arguments.jobs or JOBS:
        job = JOBS[name](arguments.folder)
        solver = proxdsl.load(job.model)(**job.data)
        began = time.perf_counter()
        result = solver.tune() if arguments.tune else solver.solve(**job.params)
        print(f"{name}: {result} in {time.perf_counter() - began:.1f} s", flush=True)
        figure = Figure(figsize=(12, 6), layout="constrained")
        job.draw(figure, result)
        figure.savefig(arguments.output / f"{name}.png")


if __name__ == "__main__":
    main()
