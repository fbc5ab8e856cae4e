"""Runs the command line in this process, in a folder with a few small inputs."""

import json
import shlex
from dataclasses import dataclass

import numpy as np
import pytest

from proxdsl.cli import main

PSF = np.array([[1.0, 2, 0], [2, 6, 3], [0, 1, 1]]) / 16


def scene(rows=24, columns=28):
    i, j = np.mgrid[:rows, :columns]
    return 40.0 + 120 * (np.hypot(i - rows / 2, j - columns / 3) < rows / 4) + 60 * (j > 0.7 * columns)


def noisy(clean, seed=0, sigma=10):
    return clean + sigma * np.random.default_rng(seed).standard_normal(clean.shape)


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        def refuse(constant):
            raise AssertionError(f"{constant} is not JSON")

        return json.loads(self.out, parse_constant=refuse)


@pytest.fixture(name="cli")
def cli_fixture(tmp_path, monkeypatch, capsys):
    """`cli("solve ...")` asserts the exit status. The numpy backend is used unless another is named."""
    monkeypatch.chdir(tmp_path)
    np.save("x.npy", scene())
    np.save("y.npy", noisy(scene()))
    np.save("psf.npy", PSF)

    def run(line, status=0):
        words = shlex.split(line)
        if words[0] in ("solve", "sweep", "tune", "simulate", "check") and "--backend" not in words:
            words += ["--backend", "numpy"]
        ran = Ran(main(words), *capsys.readouterr())
        assert ran.status == status, ran.err
        return ran

    return run
