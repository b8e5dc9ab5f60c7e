"""A real Dask scheduler and two workers on loopback, each in a folder of its own."""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress

import pytest

from workspace import wait_until

pytestmark = pytest.mark.long

TRAIN = """
import os, socket, time
import helper
SWEEP = {"seed": [1, 2, 3, 4]}
def measure(seed, files):
    print("training in", os.getcwd())
    if cluster := os.environ.get("SLURM_CLUSTER"):
        with socket.socket(socket.AF_UNIX) as gpu:  # which fails if another point has the same one
            gpu.bind(f"\\0{cluster} {os.environ['CUDA_VISIBLE_DEVICES']}")
            time.sleep(1)
    if started := os.environ.get("SLURM_STARTED"):
        open(started, "w").close()
        time.sleep(60)
    (files / "weights").write_text(str(seed * helper.N * int(open("data/n.txt").read())))
    return {"steps": os.environ.get("STEPS"), "hash": hash("text"), "weights": files / "weights"}
"""


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


@contextmanager
def dask(folder, *arguments, **variables):
    folder.mkdir(exist_ok=True)
    no_dashboard = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    command = [sys.executable, "-m", "dask", *arguments, *no_dashboard]
    environment = {**os.environ, "DASK_TEMPORARY_DIRECTORY": str(folder), **variables}
    with open(folder / "log", "w") as log:
        process = subprocess.Popen(command, cwd=folder, env=environment, stderr=log, start_new_session=True)
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    address, folder = free_address(), tmp_path_factory.mktemp("scheduler")
    with dask(folder, "scheduler", "--host", address):
        wait_until(lambda: "Scheduler at" in (folder / "log").read_text())
        yield address


@contextmanager
def two_workers(address, top, *options, **of_the_first):
    """On one machine with two GPUs. Gives the first."""
    worker = ["worker", address, "--nthreads", "1", "--host", "127.0.0.1", *options]
    machine = {"SLURM_CLUSTER": address, "CUDA_VISIBLE_DEVICES": "0,1", "TMPDIR": str(top)}
    with (
        dask(top / "one", *worker, **machine, **of_the_first) as first,
        dask(top / "two", *worker, **machine),
    ):
        wait_until(
            lambda: all("Registered to" in (top / each / "log").read_text() for each in ("one", "two"))
        )
        yield first


@pytest.fixture
def workers(address, tmp_path):
    with two_workers(address, tmp_path):
        yield


@pytest.fixture
def lab(project):
    project.write("measure/train.py", TRAIN)
    project.write("measure/helper.py", "N = 10")
    project.write("data/n.txt", "7")
    total = "{'total': sum(int((folder / 'weights').read_text()) for folder in train_files)}"
    project.script("total", total, parameters="train_files")
    project.write("content/a.md", "# A\n\nTotal {{ total.total }}.")
    return project


def stored(project, name):
    document = json.loads(project.read(f"measure/results/{name}.json"))
    return document["inputs"], [
        point | {"provenance": None, "checksum": None} for point in document["points"]
    ]


def test_a_cluster_gives_the_local_results(lab, address, workers, tmp_path):
    local, setting = lab.clone(tmp_path / "local"), {"STEPS": "9"}
    local.build(env=setting)
    output = lab.ok("build", "--scheduler", address, env=setting).stdout
    assert f"training in {tmp_path / 'one'}" in output and f"training in {tmp_path / 'two'}" in output
    assert [stored(lab, name) for name in ("train", "total")] == [
        stored(local, name) for name in ("train", "total")
    ]
    assert lab.build(env=setting) == []
    lab.edit("measure/total.py", "sum(", "max(")
    assert lab.build(env=setting) == ["total"]  # the checkpoints came back
    lab.script(
        "alone",
        "{'threads': os.environ['OMP_NUM_THREADS'], 'n': train[0]['weights'].read_text()}",
        "import os",
        "train",
    )
    lab.build("--scheduler", address, env=setting | {"OMP_NUM_THREADS": "3"})
    assert lab.value("alone") == {"threads": "3", "n": "70"}
    assert lab.snapshot("measure/results/files") == local.snapshot("measure/results/files")
    assert not list(tmp_path.glob("one/**/n.txt"))


def test_killing_a_worker_loses_nothing(lab, address, tmp_path):
    with two_workers(address, tmp_path, "--no-nanny", SLURM_STARTED=str(tmp_path / "started")) as doomed:
        build = lab.start("build", "--scheduler", address)
        wait_until((tmp_path / "started").exists)
        os.killpg(doomed.pid, signal.SIGKILL)
        assert build.wait(timeout=50) == 0, build.stdout.read()
    assert "Total 700." in lab.text()


def test_an_unreachable_scheduler_is_a_clear_error(lab):
    address = free_address()
    assert lab.fails("measure", "--scheduler", address).startswith(
        f"{address}: cannot reach a Dask scheduler"
    )


def test_another_version_of_dask_is_named(lab, address, tmp_path):
    lab.write("../older/distributed-2020.1.0.dist-info/METADATA", "Name: distributed\nVersion: 2020.1.0")
    errors = lab.fails("measure", "--scheduler", address, env={"PYTHONPATH": str(tmp_path / "older")})
    assert (
        "version mismatch: the scheduler has distributed 20" in errors and "this machine 2020.1.0" in errors
    )
