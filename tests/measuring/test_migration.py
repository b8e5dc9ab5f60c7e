"""format-1/ was measured by release 0.1.0 and is never regenerated: it stands for what users have committed."""

import shutil

import pytest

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
