import csv
import importlib.util
import io
import os
import re
import select
import shlex
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
import tifffile

import proxdsl
from proxdsl.cli import files, main
from proxdsl.runtime.solver import Solver
from proxdsl.runtime.sources import examples
from tests.cli_support import cli_fixture, noisy, scene  # noqa: F401

SOFT = """
unknown x[N]
param λ
observe y[N] = x + noise(sigma)
minimize misfit(y) + λ * norm1(x)
"""


def test_help_imports_nothing_heavy():
    code = (
        "import sys; from proxdsl.cli import main; main(['--help']); main(['tune', '--help']);"
        "sys.exit(sorted({'numpy', 'scipy', 'numba', 'sympy', 'lark', 'matplotlib'} & set(sys.modules)) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "simulate" in done.stdout and "--report" in done.stdout


def test_solve_gives_the_soft_threshold_wherever_the_values_stand(cli):
    Path("soft.prox").write_text(SOFT, "utf-8")
    Path("t.csv").write_text(
        "\ufeffReadings\r\nday;Value\r\n1;3,0\r\n2;-1,0\r\n3;0,25\r\n", "utf-8", newline=""
    )
    ran = cli("solve λ=0.5 --tol 1e-8 soft.prox -o x.csv y=t.csv:value --json --backend numba")
    np.testing.assert_allclose(np.loadtxt("x.csv", skiprows=1), [2.5, -0.5, 0], atol=1e-6)
    assert ran.json["params"] == {"λ": 0.5} and ran.json["converged"] is True
    assert ran.json["objective"] == pytest.approx(0.5 * (0.25 + 0.25 + 0.0625) + 0.5 * 3)
    assert "risk" not in ran.json


def test_tune_equals_the_python_call_and_denoises(cli):
    ran = cli("tune denoise y=y.npy -o new/clean.tif --seed 3 --probes 2 --json --plot new/risk.svg")
    expected = proxdsl.load("denoise", "numpy")(y=np.load("y.npy")).tune(seed=3, probes=2)
    np.testing.assert_array_equal(tifffile.imread("new/clean.tif"), expected.x)
    assert (ran.json["params"], ran.json["risk"], ran.json["dof"]) == (
        expected.params,
        expected.risk,
        expected.dof,
    )
    assert ran.json["noise"]["sigma"] == pytest.approx(10, rel=0.2)
    assert np.std(expected.x - scene()) < 6
    assert "<svg" in Path("new/risk.svg").read_text("utf-8")


def test_sweep_axes_follow_the_arguments(cli):
    ran = cli(
        "sweep tgv y=y.npy sigma=10 ratio=1,2 lam=2:8:3 truth=x.npy --iterations 20 --json --table t.csv"
    )
    sweep = ran.json["sweep"]
    assert list(sweep["axes"].items()) == [("ratio", [1, 2]), ("lam", [2, 4, 8])]
    assert np.shape(sweep["true_risk"]) == (2, 3) and ran.json["risk"] == np.min(sweep["risk"])
    with open("t.csv", encoding="utf-8-sig") as table:
        assert [float(row["risk"]) for row in csv.DictReader(table)] == np.ravel(sweep["risk"]).tolist()
    even = cli("sweep denoise y=y.npy sigma=10 lam=0:6:3:lin --iterations 5 --json")
    assert even.json["sweep"]["axes"] == {"lam": [0, 3, 6]}


def test_named_outputs_and_options(cli):
    ran = cli(
        "solve tgv y=y.npy lam=5 iterations=7 --dtype float32 --set relax=1 -o all.npz -o v=v.npy --json"
    )
    assert (ran.json["iterations"], ran.json["settings"]["relax"]) == (7, 1)
    with np.load("all.npz") as written:
        assert sorted(written) == ["v", "x"] and written["x"].dtype == np.float32
        np.testing.assert_array_equal(written["v"], np.load("v.npy"))


def test_png_keeps_the_depth_of_its_input(cli):
    files.write("deep.png", {"y": (100 * scene()).astype(np.uint16)}, np.uint16)
    cli("solve denoise y=deep.png lam=0 -o same.png")
    np.testing.assert_array_equal(files.read("same.png").value, 100 * scene())


def test_sparse_matrices_and_outside_operators(cli):
    scipy.sparse.save_npz("A.npz", 2 * scipy.sparse.eye_array(3, format="csr"))
    cli("solve lasso A=A.npz y=4,-2,0.1 lam=1 --tol 1e-8 -o b.npy")
    np.testing.assert_allclose(np.load("b.npy"), [1.75, -0.75, 0], atol=1e-6)
    Path("geometry.py").write_text(
        "from scipy.sparse.linalg import LinearOperator\nprint('chatter')\n"
        "double = LinearOperator((672, 672), lambda v: print(1) or 2 * v, lambda v: 2 * v, dtype=float)\n"
    )
    assert cli("solve ct y=x.npy A=geometry.py:double H=24 W=28 lam=0 -o half.npy --json").json["converged"]
    np.testing.assert_allclose(np.load("half.npy"), scene() / 2, atol=0.2)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("slove denoise", "invalid choice"),
        ("solve y=y.npy", "name a MODEL"),
        ("solve denoize y=y.npy", "Did you mean 'denoise'"),
        ("solve denoise y=y.npy", "lam"),
        ("solve denoise y=y.npy lamb=2", "Did you mean 'lam'"),
        ("solve denoise y=y.npy lam=2 lam=3", "twice"),
        ("solve denoise y=y.npy lam = 2", "NAME=VALUE"),
        ("solve denoise y=y.npy lam=two", "takes a number"),
        ("solve denoise y=y.npy lam=nan", "finite"),
        ("solve denoise y=y.npy lam=1,2", "sweep"),
        ("solve denoise y=y.npy lam=2 sigma=ten", "neither a number nor a file"),
        ("solve denoise y=y.npy lam=2 --tol 5", "between 0 and 1"),
        ("solve denoise y=y.npy lam=2 --probes many", "probes"),
        ("solve denoise y=y.npy lam=2 --once", "unrecognized"),
        ("solve denoise y=y.npy lam=2 --overwrite", "batches"),
        ("solve denoise y=gone.npy lam=2", "no such file"),
        ("solve denoise y=1,2,3 lam=2", r"\(3,\)"),
        ("solve denoise y=y.npy lam=2 x=out.npy", "-o x=FILE"),
        ("sweep denoise y=y.npy lam=0:1:5", "positive"),
        ("sweep denoise y=y.npy lam=1:2", "FIRST:LAST:COUNT"),
        ("sweep denoise y=y.npy lam=1:2:1e12", "FIRST:LAST:COUNT"),
        ("simulate denoise x=x.npy -o z.npy", "sigma=0"),
        ("simulate denoise sigma=1 -o z.npy", "x=FILE"),
        ("simulate denoise x=1,2 sigma=1 -o z.npy", "2 axes"),
        ("check tv_deblur y=y.npy", "psf"),
        ("compile denoise -o solver.txt", r"\.py"),
        ("explain denoise --scheme newton", "newton"),
        ("examples denoize", "Did you mean 'denoise'"),
    ],
)
def test_faults_exit_2_with_their_cause(cli, line, cause):
    ran = cli(line, 2)
    assert ran.out == "" and re.search(cause, ran.err) and "Traceback" not in ran.err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-o y.npy", "replace the input"),
        ("-o link.npy", "replace the input"),
        ("-o no/such/x.npy", "no folder"),
        ("-o .", "folder"),
        ("-o x.bmp", "known format"),
        ("-o z=z.npy", "no output called 'z'"),
        ("-o a.png --plot a.png", "two outputs"),
        ("-o faint.png", "Nothing is rescaled"),
        ("--plot risk.doc", r"\.png"),
        ("--report no/such/r.html", "no folder"),
    ],
)
def test_outputs_are_refused_before_the_work(cli, monkeypatch, options, cause):
    np.save("y.npy", noisy(scene()) / 255)
    os.link("y.npy", "link.npy")
    monkeypatch.setattr(Solver, "tune", lambda *_, **__: pytest.fail("the work began"))
    assert re.search(cause, cli(f"tune denoise y=y.npy {options}", 2).err)


def test_a_faulty_model_is_shown_with_a_caret(cli):
    Path("bad.prox").write_text(SOFT.replace("norm1", "nrom1"), "utf-8")
    assert re.search(r"bad.prox:5:\d+:.*\n.*nrom1.*\n +\^\n.*norm1", cli("check bad.prox", 2).err)


def test_a_warning_is_one_line_on_stderr(cli):
    ran = cli("solve denoise y=y.npy lam=30 --max-iterations 2 --json")
    assert ran.json["converged"] is False
    assert re.fullmatch(r"warning: .*max_iterations.*\n", ran.err)


def test_an_unexpected_failure_exits_1(cli, monkeypatch):
    monkeypatch.setattr(Solver, "solve", lambda *_, **__: 1 / 0)
    assert "ZeroDivisionError" in cli("solve denoise y=y.npy lam=1", 1).err


def test_progress_shows_only_on_a_terminal(cli, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    line = "sweep denoise y=y.npy sigma=10 lam=1,2,4 --iterations 5 --json"
    assert cli(line).err == ""
    monkeypatch.setattr(sys, "stderr", Terminal())
    assert cli(line).json["params"]
    assert re.search(r"sweeping +\d+%.*left", sys.stderr.getvalue())


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_ctrl_c_stops_a_run_and_keeps_the_old_file(cli):
    Path("old.npy").write_bytes(b"earlier")
    before, (screen, terminal) = sorted(os.listdir()), os.openpty()
    line = "solve denoise y=y.npy lam=5 --iterations 2000000000 --backend numpy -o old.npy"
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # background jobs pass on that it is ignored
    with subprocess.Popen(
        [sys.executable, "-m", "proxdsl", *line.split()], stderr=terminal, preexec_fn=heed
    ) as process:
        os.close(terminal)
        try:
            assert select.select([screen], [], [], 60)[0] and b"solving" in os.read(screen, 99)
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 130
        finally:
            process.kill()
            os.close(screen)
    assert sorted(os.listdir()) == before and Path("old.npy").read_bytes() == b"earlier"


def test_compile_writes_a_module_that_solves(cli):
    Path("my-soft.prox").write_text(SOFT, "utf-8")
    cli("compile my-soft.prox --backend numpy --scheme douglas_rachford")
    spec = importlib.util.spec_from_file_location("my_soft", "generated/my_soft.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    assert module.Solver.generated.model["scheme"] == "douglas_rachford"
    np.testing.assert_allclose(module.Solver(y=[3, -1]).solve(λ=0.5, tol=1e-8).x, [2.5, -0.5], atol=1e-6)


def test_check_finds_a_wrong_prox(cli):
    definition = "function mine(v) {\n value = sum(abs(v))\n prox(t) = v - clip(v, -STEP, STEP)\n}"
    for step, status in (("t", 0), ("2*t", 2)):
        Path("own.prox").write_text(SOFT.replace("norm1", "mine") + definition.replace("STEP", step), "utf-8")
        for data in ("", "y=3,-1,2 λ=1"):
            assert cli(f"check own.prox {data} --json", status).json["passed"] is (status == 0)


def test_examples_are_listed_and_printed(cli):
    assert [line.split()[0] for line in cli("examples").out.splitlines()] == list(examples())
    assert cli("examples denoise").out == examples()["denoise"].read_text("utf-8")


def test_explain_applies_the_chain_rule_to_a_users_scheme(cli):
    text = cli("explain own_scheme --code").out
    assert "f (smooth): pseudo_huber" in text and "tau = 1 / f.lipschitz" in text
    assert "dx' = D(g.prox(z, tau)) @ (dz, dy)" in text
    inner = "2 * dx' - dz - tau * (D(f.grad(x')) @ (dx', dy))"
    assert f"dz' = dz + D(h.prox(2 * x' - z - tau * f.grad(x'), tau)) @ ({inner}, dy) - dx'" in text
    assert "def step_tangent(" in text


@pytest.mark.parametrize("scheme", ["fista", "gfb", "admm", "chambolle_pock"])
def test_latex_is_a_balanced_document_with_the_tangent(cli, scheme):
    text = cli(f"explain lasso --scheme {scheme} --latex").out
    assert text.startswith(r"\documentclass") and text.endswith("\\end{document}\n")
    assert r"\mathrm{dx}' = " in text and r"\operatorname{prox}" in text
    assert sorted(re.findall(r"\\begin{(.*?)}", text)) == sorted(re.findall(r"\\end{(.*?)}", text))
    assert text.count("{") == text.count("}") and text.count(r"\left") == text.count(r"\right")


def test_the_documented_commands_run(cli, capsys):
    """On small stand-ins for the files that the page names."""
    Path("frames").mkdir()
    for seed, name in enumerate(("cells.tif", "frames/a.tif", "frames/b.tif")):
        tifffile.imwrite(name, noisy(scene(12, 14), seed))
    files.write("truth.png", {"x": scene()})
    files.write("series.csv", {"level": noisy(np.abs(np.arange(-30.0, 30)), sigma=1)})
    page = (Path(__file__).parents[1] / "docs/command-line.md").read_text("utf-8")
    lines = "".join(re.findall(r"```sh\n(.*?)```", page, re.S)).splitlines()
    assert len(lines) > 10
    for line in lines:
        command, _, redirected = line.removeprefix("proxdsl ").partition(" > ")
        ran = cli(command + " --probes 1" * command.startswith(("tune", "sweep")))
        if redirected:
            Path(redirected).write_text(ran.out, "utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.S)[1], {"client": None})
    assert Path("clean/a.tif").exists() and Path("restored/summary.csv").exists()
    for command in ("tune", "sweep", "simulate", "explain"):
        assert main(shlex.split(f"{command} --help")) == 0
        assert all(option in page for option in re.findall(r"--[a-z-]+", capsys.readouterr().out))
