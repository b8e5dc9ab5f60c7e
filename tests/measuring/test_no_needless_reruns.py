import os
import shutil
import subprocess
import sys

import pytest

from measurepress.measuring.tracking.code import code_digest
from workspace import REPOSITORY

SCRIPT = """\
import os, glob
import helper

def measure():
    os.environ.get("HOME"), os.environ.get("HF_TOKEN"), os.environ.get("CUDA_VISIBLE_DEVICES")
    os.makedirs("logs", exist_ok=True)
    print("ran", file=open("logs/runs.log", "a"))
    return {"n": helper.N + len(glob.glob("data/*")) + int(open("data/n.txt").read()), "t": [{"x": 1, "y": 2}]}
"""
CHART = "```chart\nkind: bar\ndata: m.t\nx: x\ny: y\n```"
HARMLESS = {
    "prose": lambda p: p.edit("content/a.md", "It is", "We found"),
    "chart": lambda p: p.write("content/c.md", CHART),
    "template": lambda p: p.write("templates/css/99-mine.css", "p { color: red }"),
    "comment": lambda p: p.edit("measure/helper.py", "N = 1", '"""Why."""\nN = 1  # because'),
    "layout": lambda p: p.edit("measure/m.py", 'return {"n": ', "return {\n\n    'n':"),
    "touch": lambda p: [os.utime(file) for file in p.root.rglob("*")],
    "CRLF and BOM": lambda p: p.write("measure/m.py", SCRIPT.replace("\n", "\r\n").encode("utf-8-sig")),
    "CRLF result": lambda p: p.edit("measure/results/m.json", "\n", "\r\n"),
    "unrelated helper": lambda p: p.write("measure/other.py", "X = 1"),
    "clutter": lambda p: [p.write(f"data/{name}", "") for name in (".DS_Store", "Thumbs.db", "n.txt~")],
    "its own log": lambda p: shutil.rmtree(p.root / "logs"),
    "no cache": lambda p: shutil.rmtree(p.root / ".cache"),
    "tolerance": lambda p: p.edit("measure/m.py", "import helper", "import helper\nTOLERANCE = 0.1"),
}


@pytest.fixture
def built(project):
    project.write("measure/m.py", SCRIPT)
    project.write("measure/helper.py", "N = 1\n")
    project.write("data/n.txt", "5")
    project.write("content/a.md", "# A\n\nIt is {{ m.n }}.")
    project.write("content/b.md", "# B\n\nAgain {{ m.n }}.")
    assert project.build() == ["m"]  # once, for two pages
    return project


def test_no_rerun_after_a_harmless_change(built):
    for name, change in HARMLESS.items():
        change(built)
        assert built.build() == [], name


def test_a_scratch_database_and_a_child_python_add_no_input(project):
    before = (
        "import sqlite3, subprocess, sys\nsqlite3.connect('scratch.db').executescript('create table t(x)')"
    )
    project.script("m", "{'n': subprocess.call([sys.executable, '-Pc', 'import json'])}", before)
    project.build(env={"PYTHONPATH": str(project.root)})
    project.write("notes.txt", "")
    assert project.build() == []


def test_what_a_program_seeks_among_its_own_settings_binds_no_other_machine(project, tmp_path):
    """As the Chrome behind Plotly's `to_image` does."""
    project.write("../bin/viewer", '#!/bin/sh\ncat "$HOME/.local/share/mime/types"').chmod(0o755)
    project.script("m", "{'n': subprocess.call('../bin/viewer')}", "import subprocess")
    project.build(env={"HOME": str(tmp_path / "author")})
    project.write("../editor/.local/share/mime/types", "")
    home = {"HOME": str(tmp_path / "editor"), "XDG_STATE_HOME": str(tmp_path / "editor")}
    project.clone(tmp_path / "clone").ok("check", env=home)


def test_a_new_script_runs_alone(built):
    built.script("other", "{'x': 1}")
    assert built.build() == ["other"]


def test_a_clone_on_another_machine(built, tmp_path):
    clone = built.clone(tmp_path / "else where", "logs")
    assert clone.build(env={"HOME": str(tmp_path), "HF_TOKEN": "x", "CUDA_VISIBLE_DEVICES": "1"}) == []
    assert clone.snapshot() == built.snapshot()


@pytest.mark.parametrize("rule", ["data/", "*.txt", "/data/*"])
def test_a_clone_without_the_ignored_data_builds(built, tmp_path, rule):
    built.write(".gitignore", rule)
    clone = built.clone(tmp_path / "clone", "data")
    assert clone.build("--no-measure") == []
    assert "unverified" in clone.ok("status").stdout


def test_missing_data_that_is_not_ignored_is_stale(built):
    (built.root / "data/n.txt").unlink()
    assert "data/n.txt is gone" in built.fails("check")


def test_removing_part_of_an_ignored_data_set_is_a_change(built):
    built.write(".gitignore", "data/")
    extra = built.write("data/more.txt", "")
    built.build()
    extra.unlink()
    assert built.build() == ["m"]


def test_an_upstream_rerun_with_the_same_result_spares_its_readers(project):
    project.script("base", "{'n': 2}")
    project.script("m", "{'n': base['n']}", parameters="base")
    project.build()
    project.script("base", "{'n': 1 + 1}")
    assert project.build() == ["base"]


SAMPLE = b"""
import a.b as c
@d
class E(F, g=1):
    async def h(self, i: int = 0, /, *j, k, **l) -> None:
        match i:
            case [1, *_] | {"a": None}: yield f"{i!r:>{k}} \\N{BULLET} {k:}" "x", b"", u"\\U0001fae8", 1e3, ...
        with m as n, o: return [p async for p in q if not p][1:]
"""


def test_code_has_the_same_fingerprint_in_every_python():
    """Stored results hold such digests, so this one may never change. It was checked on 3.11 to 3.13."""
    assert code_digest(SAMPLE, as_script=True) == "939cc7f6dfc760750326"
    for python in filter(None, map(shutil.which, ["python3.12", "python3.13", "python3.14", sys.executable])):
        code = f"from measurepress.measuring.tracking.code import code_digest; print(code_digest({SAMPLE!r}, True))"
        done = subprocess.run([python, "-c", code], cwd=REPOSITORY / "build", capture_output=True, text=True)
        is_only_a_shim = done.returncode == 127
        assert is_only_a_shim or done.stdout.strip() == code_digest(SAMPLE, as_script=True)
