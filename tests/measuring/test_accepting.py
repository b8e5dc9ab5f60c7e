"""An author may say that an edit of code cannot have moved a result, and nothing more than that."""

import pytest

SWEEP = """
import os
import helper
SWEEP = {"k": [1, 2]}
def measure(k):
    if not os.path.exists(f"memo{k}"):
        open(f"memo{k}", "w").write(open("n.txt").read())
    return {"n": helper.N * k * int(open(f"memo{k}").read()) * int(os.environ["SCALE"])}
"""


@pytest.fixture
def edited(project, monkeypatch):
    monkeypatch.setenv("SCALE", "1")
    project.write("n.txt", "3")
    project.write("measure/helper.py", "N = 1")
    project.write("measure/m.py", SWEEP)
    project.script("total", "{'n': sum(row['n'] for row in m)}", parameters="m")
    project.write("content/a.md", "# A\n\nIt is {{ total.n }}, of {{ m | length }}.")
    project.build()
    project.edit("measure/m.py", "    return", "    print(k)\n    return")
    return project


def test_an_accepted_edit_runs_nothing_and_is_shown_until_the_next_run(edited, tmp_path):
    assert "Kept the result of m at 2 points" in edited.ok("accept", "m").stdout
    assert edited.build() == [] and "It is 9" in edited.text() and "edited since" in edited.text()
    assert "edited since" in edited.clone(tmp_path / "clone").ok("status", env={"SCALE": "1"}).stdout
    assert "SCALE changed" in edited.fails("check", env={"SCALE": "2"})
    assert len(edited.build("--force")) == 3  # its memos were accepted with it
    assert "edited since" not in edited.text() + edited.ok("status").stdout
    assert "m has no edit to accept" in edited.ok("accept", "m").stdout


def test_code_that_moved_to_a_new_helper_is_tracked_there(edited):
    edited.write("measure/helper.py", "from parts.one import N")
    edited.write("measure/parts/one.py", "N = 1")
    edited.edit("measure/m.py", "[1, 2]", "[1, 2, 3]")
    assert "1 more" in edited.ok("accept", "m").stdout
    assert edited.build() == ["m (k=3)", "total"]
    edited.write("measure/parts/one.py", "N = 2")
    assert "stale at 3 of 3 points: measure/parts/one.py changed" in edited.ok("status").stdout


def test_nothing_but_code_can_be_accepted(edited):
    before = edited.snapshot("measure/results")
    edited.edit("measure/total.py", "sum(", "0 + sum(")
    assert "total cannot be accepted: it uses m, which is stale" in edited.fails("accept", "total")
    assert "SCALE changed" in edited.fails("accept", "m", env={"SCALE": "2"})
    edited.write("n.txt", "4")
    assert "m cannot be accepted: n.txt changed" in edited.fails("accept", "m", "total")
    edited.write("n.txt", "3")
    edited.edit("measure/total.py", "def", "INPUTS = ['n.txt']\ndef")
    assert "'n.txt' is new in its INPUTS" in edited.fails("accept", "total", "m")
    edited.script("new", "{}")
    assert "new has no result to keep" in edited.fails("accept", "new")
    assert edited.snapshot("measure/results") == before
