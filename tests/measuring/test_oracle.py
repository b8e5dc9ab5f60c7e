"""strace, which shares no code with our tracking, says which files each way of reading data opens."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
from collections import defaultdict
from unittest import mock

import pytest

from workspace import Workspace

pytestmark = pytest.mark.long

WAYS = {  # by the imports that they need. Each reads 1 from the folder `d`, which is its own
    "import pandas, pyarrow.csv, pyarrow.dataset, pyarrow.feather, pyarrow.parquet": [
        "pandas.read_parquet(f'{d}/t.parquet').x.sum()",
        "pandas.read_parquet(d + '/shards').x.sum()",
        "pandas.read_csv(f'{d}/t.csv', engine='pyarrow').x.sum()",
        "pandas.read_parquet(pandas.read_parquet(f'{d}/manifest.parquet').path[0]).x.sum()",
        "pyarrow.parquet.read_table(os.path.join(ROOT, d, 't.parquet'))['x'][0].as_py()",
        "pyarrow.csv.read_csv('%s/t.csv' % d)['x'][0].as_py()",
        "pyarrow.feather.read_table(f'{d}/t.arrow', memory_map=True)['x'][0].as_py()",
        "pyarrow.dataset.dataset(f'{d}/shards').count_rows()",
    ],
    "import polars": [
        "polars.read_csv(f'{d}/t.csv')['x'].sum()",
        "polars.scan_parquet(f'{d}/shards/*.parquet').collect()['x'].sum()",
        "polars.read_ipc(json.load(open(f'{d}/config.json'))['table'])['x'].sum()",
    ],
    "import duckdb": [
        "duckdb.sql(f\"select sum(x) from '{d}/t.csv'\").fetchall()[0][0]",
        "duckdb.sql(f\"select sum(x) from read_parquet('{d}/shards/**/*.parquet')\").fetchall()[0][0]",
        "duckdb.connect(f'{d}/views.duckdb').sql('select x from v').fetchall()[0][0]",
    ],
    "import cv2, h5py, numpy, safetensors.numpy": [
        "h5py.File(f'{d}/t.h5')['x'][()]",
        "h5py.File(f'{d}/linked.h5')['x'][()]",
        "cv2.imread(f'{d}/t.png', 0)[0, 0]",
        "cv2.imcount(os.path.abspath(d) + '/t.png')",
        "numpy.memmap(f'{d}/t.bin', 'uint8', 'r')[0]",
        "safetensors.numpy.load_file(f'{d}/t.safetensors')['x'][0]",
    ],
    "import torch": ["torch.from_file(f'{d}/t.bin', size=1, dtype=torch.uint8)[0]"],
    "import ctypes, sqlite3, subprocess, sys": [
        "sqlite3.connect(f'{d}/t.db').execute('select x from t').fetchall()[0][0]",
        "os.read(ctypes.CDLL(None).open(bytes(reversed(f'txt.t/{d[::-1]}'.encode())), 0), 1)",
        "subprocess.check_output(f'cat {d}/*.txt', shell=True)",
        "subprocess.check_output(['sh', f'{d}/read.sh'])",
        "subprocess.check_output(['make', '-s'], cwd=d)",
        "subprocess.check_output(f'find {d} -name t.txt | xargs cat', shell=True)",
        "subprocess.check_output([sys.executable, '-I', '-c', f'print(open({d!r} + \"/t.txt\").read())'])",
        "os.popen(f'cd {d} && cat < t.txt').read()",
    ],
}
ALL = [(f"m{group}", way) for group, ways in enumerate(WAYS.values()) for way in range(len(ways))]
DRIVER = """
import importlib, os, sys
sys.path.insert(0, "measure")
for name, way in %r:
    module = importlib.import_module(name)
    os.access(f"/next/{name}/{way}", 0)
    assert module.measure(way) == {"x": 1}
"""


def write_data(root, folder):
    import cv2
    import duckdb
    import h5py
    import numpy
    import pyarrow.feather
    import pyarrow.parquet
    import safetensors.numpy

    here, table = root / folder, pyarrow.table({"x": [1]})
    (here / "shards").mkdir(parents=True)
    pyarrow.parquet.write_table(table, here / "t.parquet")
    pyarrow.parquet.write_table(table, here / "shards/0.parquet")
    pyarrow.parquet.write_table(pyarrow.table({"path": [f"{folder}/t.parquet"]}), here / "manifest.parquet")
    pyarrow.feather.write_feather(table, here / "t.arrow")
    texts = {
        "t.csv": "x\n1\n", "t.txt": "1", "t.bin": "\1", "Makefile": "all:\n\tcat t.txt",
        "config.json": json.dumps({"table": f"{folder}/t.arrow"}), "read.sh": 'cat "$(dirname "$0")"/t.t?t',
    }  # fmt: skip
    for name, text in texts.items():
        (here / name).write_text(text)
    with h5py.File(here / "t.h5", "w") as file, h5py.File(here / "linked.h5", "w") as linked:
        file["x"], linked["x"] = 1, h5py.ExternalLink("t.h5", "x")
    cv2.imwrite(str(here / "t.png"), numpy.ones((1, 1), "uint8"))
    safetensors.numpy.save_file({"x": numpy.ones(1)}, here / "t.safetensors")
    with sqlite3.connect(here / "t.db") as database:
        database.executescript("create table t(x); insert into t values (1)")
    database.close()
    with duckdb.connect(here / "views.duckdb") as views:
        views.sql(f"set file_search_path = '{root}'; create view v as select x from '{folder}/t.csv'")


@pytest.fixture(scope="module")
def readers(tmp_path_factory):
    """The project, and the files in it that strace saw each point open."""
    project = Workspace(tmp_path_factory.mktemp("readers"))
    with mock.patch.dict(os.environ):  # importing OpenCV sets LD_LIBRARY_PATH
        write_data(project.root, "data")
    for group, (imports, ways) in enumerate(WAYS.items()):
        before = f"import json, os\n{imports}\nSWEEP = {{'way': {list(range(len(ways)))}}}\n"
        before += "ROOT = os.path.dirname(os.path.dirname(__file__))\n"
        before += "WAYS = [" + ", ".join(f"lambda d: {way}" for way in ways) + "]"
        project.script(f"m{group}", "{'x': int(WAYS[way]('da' + 'ta'))}", before, "way")
    assert shutil.which("strace"), "this test needs strace: run 'make test'"
    log = project.root.parent / "strace.log"
    strace = ["strace", "-fy", "--seccomp-bpf", "-e", "trace=open,openat,access", "-o", log]
    subprocess.run([*strace, sys.executable, "-Bc", DRIVER % ALL], cwd=project.root, check=True)
    opened, point = defaultdict(set), None
    for line in log.read_text().splitlines():
        if marker := re.search(r'"/next/(\w+)/(\d+)"', line):
            point = marker[1], int(marker[2])
        elif (file := re.search(rf"= \d+<{project.root}/(data/.*)>$", line)) and (
            project.root / file[1]
        ).is_file():
            opened[point].add(file[1])
    assert len(opened) == len(ALL) >= 25
    return project, opened


def files_recorded(project, name, way):
    document = json.loads(project.read(f"measure/results/{name}.json"))
    point = document["points"][way]
    assert point["value"] == {"x": 1}
    inputs = document["inputs"][point["shared"]] | point["inputs"]
    return {key[5:] for key, mark in inputs.items() if key.startswith("file:") and mark != "absent"}


def test_the_inputs_are_exactly_the_files_that_strace_saw_opened(readers):
    project, opened = readers
    project.ok("measure", "--force")
    assert {point: files_recorded(project, *point) for point in ALL} == opened


def test_where_nothing_can_be_watched_they_are_among_the_inputs(readers):
    project, opened = readers
    project.ok("measure", "--force", env={"MEASUREPRESS_WATCH": "0"})
    assert [point for point in ALL if not opened[point] <= files_recorded(project, *point)] == []
