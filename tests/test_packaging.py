"""The package as it is installed. Real installs take minutes and a package index: set PROXDSL_TEST_INSTALL=1."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from benchmarks.problems import NAMES

ROOT = Path(__file__).parents[1]
SETUP = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]


def test_every_source_file_is_shipped():
    for path in (ROOT / "proxdsl").rglob("*"):
        if path.is_file() and "__pycache__" not in path.parts:
            assert ".".join(path.parent.relative_to(ROOT).parts) in SETUP["packages"]
            assert any(map(path.match, ["*.py", *SETUP["package-data"]["*"]])), path


@pytest.mark.skipif(not os.environ.get("PROXDSL_TEST_INSTALL"), reason="slow: set PROXDSL_TEST_INSTALL=1")
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_last_commit_works_when_installed(tmp_path, source):
    def run(*command):
        environment = os.environ | {"PROXDSL_CACHE": str(tmp_path / "cache"), "PYTHONPATH": ""}
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    run(sys.executable, "-m", "venv", "venv")
    python, proxdsl = tmp_path / "venv/bin/python", tmp_path / "venv/bin/proxdsl"
    requirement = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run(python, "-m", "pip", "wheel", "--no-deps", requirement)
        (requirement,) = tmp_path.glob("*.whl")
    run(python, "-m", "pip", "install", "--no-compile", requirement)

    assert set(NAMES) <= set(run(proxdsl, "examples").split())
    (data,) = tmp_path.glob("venv/lib/*/site-packages/proxdsl/examples/data")
    inputs = [f"y={data / 'camera_blurred.png'}", f"psf={data / 'psf.npy'}"]
    run(proxdsl, "tune", "tv_deblur", *inputs, "-o", "restored.png", "--report", "report.html")
    assert (tmp_path / "restored.png").stat().st_size

    run(proxdsl, "compile", "lasso", "-o", "lasso.py")
    code = "import sys, lasso; print(lasso.Solver(y=[3], A=[[1]]).solve(lam=1).x.round(2), *sys.modules)"
    solution, *modules = run(python, "-c", code).split()
    assert solution == "[2.]"
    assert not {"lark", "sympy"} & set(modules)
