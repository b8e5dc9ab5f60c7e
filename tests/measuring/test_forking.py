"""Points share their libraries' import, and nothing else."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack

import pytest

from measurepress import measuring
from measurepress.measuring.running import launcher
from measurepress.measuring.running.gpus import Gpus
from measurepress.project import open_project


def values(project, name="m"):
    return [point["value"] for point in json.loads(project.read(f"measure/results/{name}.json"))["points"]]


def library(project, code):
    project.write("../site-packages/shared_library.py", code)
    return {"PYTHONPATH": str(project.root.parent / "site-packages")}


def test_points_share_no_state_and_train_as_a_fresh_process_does(project):
    project.write("measure/helper.py", "import torch, torch._dynamo\nseen = []")
    project.write(
        "measure/m.py",
        """
        import os, random
        import numpy.random, shared_library
        from helper import seen, torch
        SWEEP = {"repeat": [0, 1, 2]}
        def measure(repeat):
            left = [len(seen), hasattr(torch, "mark"), os.environ.get("SLURM_MARK"), torch.get_default_dtype() is torch.float64]
            draws = [random.random(), numpy.random.rand(), torch.rand(1).item(), shared_library.own.random()]
            draws += [shared_library.unseeded.random(), shared_library.unseeded.spawn(1)[0].random()]
            draws.append(numpy.random.default_rng(shared_library.seeds).random())
            torch.manual_seed(0)
            model = torch.nn.Linear(4, 1)
            optimiser = torch.optim.Adam(model.parameters())
            for _ in range(5):
                (loss := model(torch.randn(8, 4)).square().mean()).backward()
                optimiser.step()
            seen.append(1); torch.mark = os.environ["SLURM_MARK"] = "1"; torch.set_default_dtype(torch.float64)
            return {"left": left, "seeded": shared_library.seeded.random(), "draws": draws, "loss": loss.item(), "imported_by": shared_library.process}
        """,
    )
    generators = (
        "own, unseeded, seeded, seeds = random.Random(), default_rng(), default_rng(0), SeedSequence()"
    )
    imports = "import os, random\nfrom numpy.random import SeedSequence, default_rng"
    installed = library(project, f"{imports}\n{generators}\nprocess = os.getpid()")
    project.build("-j1", env=installed)
    points = values(project)
    assert len({point["imported_by"] for point in points}) == 1
    assert [point["left"] for point in points] == [[0, False, None, False]] * 3
    assert len({draw for point in points for draw in point["draws"]}) == 21
    assert len({point["seeded"] for point in points}) == 1
    fresh = [sys.executable, "-Bc", "import m; print(m.measure(0)['loss'])"]
    loss = subprocess.check_output(fresh, cwd=project.root / "measure", env=os.environ | installed)
    assert {point["loss"] for point in points} == {float(loss)}


@pytest.mark.parametrize(
    ("seeding", "different"),
    [("(own := torch.Generator()).seed()", 2), ("own = torch.manual_seed(7)", 1)],
    ids=["by the system", "by choice"],
)
def test_a_library_that_seeds_torch_draws_as_in_a_fresh_process(project, seeding, different):
    before = "import shared_library, torch\nSWEEP = {'k': [1, 2]}"
    project.script("m", "{'n': torch.rand(1, generator=shared_library.own).item()}", before, "k")
    project.build("-j1", env=library(project, f"import torch\n{seeding}"))
    assert len({point["n"] for point in values(project)}) == different


def test_a_library_is_imported_after_what_the_script_does_first(project):
    project.script("m", "{'n': shared_library.N}", "import os\nos.environ['N'] = '2'\nimport shared_library")
    project.build(env=library(project, "import os\nN = os.environ.get('N')"))
    assert project.value("m") == {"n": "2"}


def test_a_library_that_starts_a_thread_is_not_forked(project):
    code = "import concurrent.futures\npool = concurrent.futures.ThreadPoolExecutor(1)\npool.submit(int).result()"
    project.script(
        "m",
        "{'n': shared_library.pool.submit(int, k).result(20)}",
        "import shared_library\nSWEEP = {'k': [1, 2]}",
        "k",
    )
    project.build(env=library(project, code))
    assert values(project) == [{"n": 1}, {"n": 2}]


def test_what_a_library_reads_as_it_loads_is_an_input_of_every_point(project):
    project.write("rc", "1")
    project.script("m", "{'n': shared_library.N}", "import shared_library\nSWEEP = {'k': [1, 2]}", "k")
    installed = library(project, "N = open('rc').read()")
    project.build(env=installed)
    project.write("rc", "2")
    assert len(project.build(env=installed)) == 2


def test_where_forking_is_unsafe_each_point_is_a_new_python(project, monkeypatch):
    """As on macOS and Windows."""
    project.write("n.txt", "1")
    project.script("m", "{'n': k + int(os.popen('cat n.*').read())}", "import os\nSWEEP = {'k': [1, 2]}", "k")
    monkeypatch.setattr(launcher, "CAN_FORK", False)
    measuring.refresh(open_project(project.root), measuring.RunOptions())
    assert values(project) == [{"n": 2}, {"n": 3}]
    project.write("n.txt", "2")
    assert "n.txt changed" in project.fails("check")


def test_a_helper_may_have_the_name_of_a_module_that_we_use(project):
    project.write("measure/select.py", "N = 1")
    project.script("m", "{'n': select.N}", "import select")
    assert project.build() == ["m"]


def test_a_leftover_thread_and_endless_output_do_not_stop_the_build(project):
    before = "import sys, threading\nthreading.Thread(target=threading.Event().wait).start()\n"
    before += "sys.stdout.write('x' * 30_000_000)\nprint('\\nthe end')\nlog = open('log', 'w')\nlog.write('flushed')"
    project.script("m", "{'n': 1}", before)
    output = project.ok("build").stdout
    assert len(output) < 20_000 and "m: the end" in output
    assert project.read("log") == "flushed"


def test_points_side_by_side_get_the_gpus_in_turn(project):
    project.write("../bin/nvidia-smi", "#!/bin/sh\necho 'GPU 0: A'; echo 'GPU 1: B'").chmod(0o755)
    project.script(
        "m", "{'gpu': os.environ.get('CUDA_VISIBLE_DEVICES')}", "import os\nSWEEP = {'k': [1, 2]}", "k"
    )
    machine = {"PATH": f"{project.root.parent / 'bin'}:{os.environ['PATH']}"}
    for chosen, expected in {None: ["0", "1"], "3,5": ["3", "5"], "3": ["3", "3"]}.items():
        project.build("--force", "-j2", env=machine | ({"CUDA_VISIBLE_DEVICES": chosen} if chosen else {}))
        assert sorted(point["gpu"] for point in values(project)) == expected


def test_processes_that_share_a_machine_take_different_gpus(monkeypatch, tmp_path):
    """As two of a cluster's workers do."""
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "4,6")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with ExitStack() as stack:
        lent = [stack.enter_context(Gpus().lend(has_company=True)) for _ in range(4)]
    assert [each["CUDA_VISIBLE_DEVICES"] for each in lent] == ["4", "6", "4", "6"]


def test_the_short_cut_for_many_files_opens_and_notes_the_same_ones(project):
    for number in range(600):
        project.write(f"data/{number}.txt", "1")
    project.write("other/n.txt", "2")
    project.write("third/n.txt", "3")
    (project.root / "link.txt").symlink_to("third/n.txt")
    project.write(
        "measure/m.py",
        """
        import os, pathlib
        def measure(files):
            many = sum(int(pathlib.Path(f"data/{number}.txt").read_text()) for number in range(600))
            (files / "made").symlink_to(os.path.abspath("other"))
            try:
                open("gone.txt")
            except FileNotFoundError as error:
                missing = error.filename
            return {"seen": [many, open(files / "made/n.txt").read(), open("link.txt").read(), missing]}
        """,
    )
    project.ok("measure")
    assert project.value("m")["seen"] == [600, "2", "3", "gone.txt"]
    for name, before in {"data/599.txt": "1", "other/n.txt": "2", "third/n.txt": "3"}.items():
        project.write(name, "9")
        project.fails("check")
        project.write(name, before)
    project.ok("check")
