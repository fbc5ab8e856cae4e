"""The scripts in examples/, at small sizes."""

import re
import runpy
from pathlib import Path

import numpy as np
import pytest

from examples.real_data import parallel_beam

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture
def run(monkeypatch, capsys):
    def printed(script, *arguments):
        monkeypatch.syspath_prepend(EXAMPLES)
        monkeypatch.setattr("sys.argv", [script, *map(str, arguments)])
        runpy.run_path(str(EXAMPLES / script), run_name="__main__")
        return capsys.readouterr().out

    return printed


@pytest.mark.parametrize(
    ("script", "size", "weights"), [("talk_tv_subsampling.py", 128, 9), ("talk_block_size.py", 64, 3)]
)
def test_gsure_chooses_within_a_tenth_of_a_decibel(run, tmp_path, script, size, weights):
    report = run(script, "--size", size, "--weights", weights, "--probes", 2, "-o", tmp_path / "risk.png")
    assert float(re.search(r"([\d.]+) dB", report)[1]) <= 0.1
    assert (tmp_path / "risk.png").stat().st_size


def test_real_data_reads_a_series_with_gaps(run, tmp_path):
    (tmp_path / "tables").mkdir()
    rows = (f"{week},{'' if week % 50 == 7 else 315 + abs(week % 52 - 26) / 5}" for week in range(500))
    (tmp_path / "tables/co2.csv").write_text("\n".join(["date,co2", *rows]))
    assert ", converged" in run("real_data.py", tmp_path, "co2", "-o", tmp_path)
    assert (tmp_path / "co2.png").stat().st_size


def test_projector_integrates_a_disc():
    disc = np.hypot(*(np.indices((101, 101)) - 50)) <= 40
    views = parallel_beam(101, np.array([0, 0.4, 2.0]), 140, axis=60) @ disc.ravel()
    chords = 2 * np.sqrt(40**2 - np.arange(-30, 31) ** 2)
    np.testing.assert_allclose(views.reshape(3, 140)[:, 30:91], [chords] * 3, atol=1.5)
