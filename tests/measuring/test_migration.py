"""format-1/ and format-2/ were measured by releases 0.1.0 and 0.2.0, and format-3/ by the next.

They stand for what users have committed, and are never measured again.
"""

import json
import shutil

import pytest

from measurepress.files import digest
from workspace import REPOSITORY, Workspace

SECRET = {"DB_PASS": "1234"}


@pytest.fixture
def old(tmp_path):
    project = Workspace(shutil.copytree(REPOSITORY / "tests/measuring/format-1", tmp_path / "old"))
    project.write(".gitignore", "*.note\n")
    return project


def test_format_1_opens_whole_and_only_what_could_have_read_unseen_runs_again(old):
    before = old.snapshot("measure/results")
    assert "unseen.n = 3" in old.ok("values", env=SECRET).stdout
    assert "could not see all that duckdb reads" in old.fails("check", env=SECRET)
    assert old.build(env=SECRET) == ["unseen"]
    assert "2, 4 é 9 3" in old.text()
    assert old.snapshot("measure/results")["seen.json"] == before["seen.json"]


def test_measure_rewrites_it_without_what_was_private(old):
    assert '"env:DB_PASS": "private"' not in old.read("measure/results/seen.json")
    assert " seen took" not in old.ok("measure", env=SECRET).stdout
    stored = old.read("measure/results/seen.json")
    assert '"format": 3' in stored and '"env:DB_PASS": "private"' in stored and "jane" not in stored
    assert old.build(env=SECRET) == [] and "2, 4 é 9 3" in old.text()
    assert "DB_PASS changed" in old.fails("check", env={"DB_PASS": "9999"})


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ("data/a.csv", "data/a.csv changed"),
        ("data/b.csv", "data/b.csv appeared"),
        ("measure/glob.py", "measure/glob.py appeared"),
        ("measure/helper.py", "measure/helper.py changed"),
    ],
)
def test_its_inputs_still_count(old, file, cause):
    old.write(file, "N = 2")
    assert f"seen    stale: {cause}" in old.ok("status", env=SECRET).stdout


@pytest.fixture
def newer(tmp_path):
    project = Workspace(shutil.copytree(REPOSITORY / "tests/measuring/format-2", tmp_path / "newer"))
    project.write(".gitignore", "*.note\n")
    return project


def test_format_2_opens_whole_and_is_rewritten_without_running(newer, tmp_path):
    before = newer.snapshot("measure/results")
    editor = newer.clone(tmp_path / "editor", "*.note")
    editor.write("content/IMG_1.JPG", "")
    assert editor.build("--no-measure") == newer.build() == []
    assert "2, 4 3 3 2 7" in editor.text() and newer.snapshot("measure/results") == before
    assert " took " not in newer.ok("measure").stdout
    stored = b"".join(newer.snapshot("measure/results").values())
    assert stored.count(b'"format": 3') == 5 and b"of-some-host" not in stored
    assert newer.build() == [] and "2, 4 3 3 2 7" in newer.text()


def test_format_2_keeps_its_inputs_its_memos_and_the_identity_of_its_files(newer):
    newer.ok("measure")
    assert "reader" not in newer.ok("measure", "--force", "base").stdout
    assert newer.build() == []
    newer.write("data/b.csv", "")
    assert newer.ok("status").stdout.count("stale: data/b.csv appeared") == 2
    newer.edit("measure/cached.py", '"7"', '"8"')
    assert "it read kept/memo.txt, which an earlier run wrote" in newer.fails("measure", "cached")


def test_what_only_this_machine_knows_of_a_result_outlasts_its_rewriting(project):
    project.write("n.txt", "1")
    project.script("m", "{'n': open('n.txt').read() + os.environ['DB_PASS']}", "import os")
    project.ok("measure", env=SECRET)
    project.edit("measure/results/m.json", '"format": 3', '"format": 2')
    project.git("init")  # so that n.txt is untracked, and its name must now be veiled
    project.ok("measure", env=SECRET)
    assert "n.txt" not in project.read("measure/results/m.json")
    assert project.build(env=SECRET) == []


def test_format_3_stays_fresh_and_keeps_its_inputs(tmp_path):
    project = Workspace(shutil.copytree(REPOSITORY / "tests/measuring/format-3", tmp_path / "project"))
    project.write(".gitignore", "*.note\n")
    before = project.snapshot("measure/results")
    assert " took " not in project.ok("measure").stdout
    assert project.build() == [] and "2, 4 3 3 2 7" in project.text()
    assert project.snapshot("measure/results") == before
    project.write("data/b.csv", "")
    assert project.ok("status").stdout.count("stale: data/b.csv appeared") == 3
    project.edit("measure/cached.py", '"7"', '"8"')
    assert "it read kept/memo.txt, which an earlier run wrote" in project.fails("measure", "cached")


def test_a_result_that_does_not_name_its_code_is_never_fresh(project):
    """Release 0.2.0 stored such results on Windows."""
    project.script("m", "{'n': 2}")
    facts = {"params": {}, "inputs": {}, "upstream": {}, "files": {}, "attached": []}
    provenance = {"versions": {}, "device": "", "seconds": 0}
    signature = digest(json.dumps([digest(b'[{}, {"n": 1}, {}]'), {}, {}]).encode())
    checksum = digest(json.dumps([signature, [], provenance], sort_keys=True).encode())
    point = facts | {"provenance": provenance, "shared": "", "value": {"n": 1}, "checksum": checksum}
    project.write("measure/results/m.json", json.dumps({"format": 2, "inputs": {"": {}}, "points": [point]}))
    assert "its result does not say which code it came from" in project.fails("check")
    assert project.build() == ["m"] and project.value("m") == {"n": 2}
