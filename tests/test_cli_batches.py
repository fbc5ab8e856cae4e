import csv
import os
import socket
import tracemalloc
from pathlib import Path

import numpy as np
import psutil
import pytest
import tifffile
from distributed import Client, LocalCluster

import proxdsl
from proxdsl.cli import cluster, files
from proxdsl.runtime.solver import Solver
from tests.cli_support import cli_fixture, noisy, scene  # noqa: F401

BATCH = "denoise y=frames/*.tif sigma=10"


def frames(count, folder="frames", shape=(16, 20)):
    Path(folder).mkdir(parents=True)
    for k in range(count):
        tifffile.imwrite(f"{folder}/f{k:02}.tif", noisy(scene(*shape), k))


def summary(folder):
    with open(f"{folder}/summary.csv", encoding="utf-8-sig") as table:
        return list(csv.DictReader(table))


def statuses(folder="clean"):
    return [row["status"] for row in summary(folder)]


def test_a_bad_file_stops_nothing_and_a_rerun_does_only_what_changed(cli):
    frames(4)
    Path("frames/f01.tif").write_bytes(b"II*\0cut off")
    tifffile.imwrite("frames/f02.tif", np.full((16, 20), np.nan))
    ran = cli(f"solve {BATCH} lam=5 -o clean", 2)
    assert "f01.tif" in ran.err and "f02.tif" in ran.err and "NaN" in summary("clean")[2]["error"]
    assert statuses() == ["done", "failed", "failed", "done"]
    alone = proxdsl.load("denoise", "numpy")(y=tifffile.imread("frames/f03.tif")).solve(lam=5)
    np.testing.assert_array_equal(tifffile.imread("clean/f03.tif"), alone.x)

    for name in ("f01", "f02"):
        tifffile.imwrite(f"frames/{name}.tif", scene())
    os.remove("clean/f03.tif")
    assert cli(f"solve {BATCH} lam=5 -o clean --json").json["skipped"] == 1
    assert statuses() == ["skipped", "done", "done", "done"] and summary("clean")[0]["lam"] == "5.0"
    tifffile.imwrite("frames/f00.tif", scene())
    assert cli(f"solve {BATCH} lam=5 -o clean --json").json["done"] == 1
    assert cli(f"solve {BATCH} lam=6 -o clean --json").json["done"] == 4
    assert cli(f"solve {BATCH} lam=6 -o clean --json --overwrite").json["done"] == 4


def test_tuning_each_file_or_once(cli):
    frames(3)
    Path("frames/a_bad.tif").write_text("no picture")
    cli(f"tune {BATCH} -o each --probes 1", 2)
    cli(f"tune {BATCH} -o once --probes 1 --once --format npy", 2)
    each, once = ([row["lam"] for row in summary(folder)[1:]] for folder in ("each", "once"))
    assert len(set(each)) == 3 and once == [each[0]] * 3 and Path("once/f02.npy").exists()
    cli(f"tune {BATCH} -o once --probes 1 --once --format npy", 2)
    assert statuses("once") == ["failed", "skipped", "skipped", "skipped"]


def test_an_interrupted_batch_goes_on_where_it_stopped(cli, monkeypatch):
    frames(3)
    solve, calls = Solver.solve, iter(range(9))

    def interrupted(solver, **keywords):
        if next(calls) == 1:
            raise KeyboardInterrupt
        return solve(solver, **keywords)

    monkeypatch.setattr(Solver, "solve", interrupted)
    cli(f"solve {BATCH} lam=5 -o clean", 130)
    assert statuses() == ["done", "not run", "not run"]
    cli(f"solve {BATCH} lam=5 -o clean")
    assert statuses() == ["skipped", "done", "done"]


def test_folders_are_mirrored_and_patterns_are_paired_by_name(cli):
    frames(2, "days/mon")
    frames(1, "days/tue")
    for day, level in (("mon", 1), ("tue", 0)):
        Path(f"masks/{day}").mkdir(parents=True)
        files.write(f"masks/{day}/f00.png", {"m": np.full((16, 20), level)})
    for _ in range(2):  # the second run must not take the first one's results for inputs
        cli("solve tv_inpaint y=days/**/*.tif m=masks/*/*.png lam=1 --iterations 3 -o days/clean", 2)
        first, unpaired, masked_out = summary("days/clean")
        assert Path(first["output"]) == Path("days/clean/mon/f00.tif")
        assert "no file of this name" in unpaired["error"] and "observed" in masked_out["error"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"solve {BATCH} lam=1 -o frames", "replace the input"),
        (f"solve {BATCH} lam=1", "one folder"),
        (f"solve {BATCH} lam=1 -o one.tif", "one folder"),
        (f"solve {BATCH} -o clean", "lam"),
        (f"solve {BATCH} lam=1 -o clean --format doc", "known format"),
        (f"tune {BATCH} -o clean --report r.html", "one file"),
        (f"sweep {BATCH} lam=1,2", "one file"),
        ("tune denoise y=frames/*.png -o clean", "No file matches"),
        ("tune denoise y=frames/* -o clean --format npy", "both be written"),
    ],
)
def test_faults_of_the_whole_batch_are_refused_before_any_work(cli, line, cause):
    frames(1)
    np.save("frames/f00.npy", scene())
    assert cause in cli(line, 2).err and not Path("clean").exists()


def test_memory_does_not_grow_with_the_files(cli):
    frames(24, shape=(96, 96))
    in_use = []

    def measure(fraction, status):
        in_use.append(tracemalloc.get_traced_memory()[0])

    model = proxdsl.load("denoise", "numpy")
    tracemalloc.start()
    try:
        proxdsl.batch(model, "clean", y="frames/*.tif", lam=5, tune=None, iterations=2, progress=measure)
    finally:
        tracemalloc.stop()
    assert max(in_use[12:]) < max(in_use[:12]) + 2 * 96 * 96 * 8


@pytest.fixture(scope="module")
def client():
    with (
        LocalCluster(
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={
                "dashboard_address": "127.0.0.1:0"
            },  # its HTTP server runs even without a dashboard
            n_workers=2,
            threads_per_worker=1,
        ) as workers,
        Client(workers) as client,
    ):
        yield client


def test_a_sweep_on_a_cluster_equals_a_serial_one(cli, client):
    Path("geometry.py").write_text(
        "from scipy.sparse.linalg import LinearOperator\ndef twice(v): return 2 * v\n"
        "double = LinearOperator((672, 672), twice, twice, dtype=float)\n"
    )
    line = "sweep ct y=y.npy A=geometry.py:double H=24 W=28 sigma=10 lam=40:4:10 x=x.npy --probes 1 --json"
    serial = cli(line).json
    assert cli(f"{line} --scheduler {client.scheduler.address}").json == serial
    assert serial["risk"] == min(serial["sweep"]["risk"])


def test_a_batch_survives_the_death_of_a_worker(cli, client):
    frames(10, shape=(12, 12))
    Path("frames/f04.tif").write_text("no picture")
    tifffile.imwrite("frames/f07.tif", np.full((16, 20), np.nan))
    Path("mine.prox").write_text(cli("examples denoise").out + "# unknown to the workers\n")
    model = proxdsl.load("mine.prox", "numpy")
    os.remove("mine.prox")
    victims = [psutil.Process(pid) for pid in client.run(os.getpid).values()][:1]

    def kill_midway(fraction, status):
        if fraction >= 0.3 and victims:
            victims.pop().kill()

    values = {"y": "frames/*.tif", "sigma": 10, "probes": 1}
    with pytest.warns(proxdsl.ProxWarning, match="f0[47].tif"):
        serial = proxdsl.batch(model, "serial", **values)
        shared = proxdsl.batch(model, "shared", client=client, progress=kill_midway, **values)
    assert not victims and [row["status"] for row in shared].count("done") == 8
    for ours, theirs in zip(shared, serial, strict=True):
        if ours["status"] == "done":
            assert Path(ours.pop("output")).read_bytes() == Path(theirs.pop("output")).read_bytes()
        assert ours == theirs


def test_a_scheduler_that_does_not_answer_is_a_fault_in_the_arguments(cli, monkeypatch):
    monkeypatch.setattr(cluster, "_SECONDS_TO_CONNECT", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        line = f"sweep denoise y=y.npy lam=1,2 --scheduler tcp://127.0.0.1:{silent.getsockname()[1]}"
        assert "No Dask scheduler answers" in cli(line, 2).err
