import json
import subprocess
import sys
from pathlib import Path

import pytest

from workspace import REPOSITORY, Workspace


@pytest.mark.long
def test_the_wheel_builds_a_new_project_in_a_clean_environment(tmp_path):
    def run(*command, cwd=tmp_path):
        done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    run(Path(sys.executable).with_name("pyproject-build"), "--no-isolation", "--outdir", "dist", REPOSITORY)
    run(sys.executable, "-m", "venv", "clean")
    run("clean/bin/pip", "install", "--no-compile", *tmp_path.glob("dist/*.whl"))
    assert "torch" not in [
        package["name"] for package in json.loads(run("clean/bin/pip", "list", "--format=json"))
    ]
    run("clean/bin/measurepress", "new", "blog")
    run(tmp_path / "clean/bin/measurepress", "build", cwd=tmp_path / "blog")
    html = Workspace(tmp_path / "blog").read("site/birthdays.html")
    assert all(f'class="{part}"' in html for part in ("chart", "figure", "explorable", "claim"))
    assert "make 300 pairs" in html


def test_a_new_project_commits_its_results_and_publishes_without_measuring(project, tmp_path):
    project.ok("new", "../blog")
    blog = Workspace(tmp_path / "blog")
    assert len(blog.build()) == 3
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for command in (["init"], ["add", "."], [*identity, "commit", "-m", "Start"], ["clone", ".", "../ci"]):
        subprocess.run(
            ["git", "-c", "core.autocrlf=true", *command], cwd=blog.root, check=True, capture_output=True
        )
    runner = Workspace(tmp_path / "ci")
    assert not (runner.root / "site").exists() and not (runner.root / ".cache").exists()
    assert "measurepress build --no-measure" in runner.read(".github/workflows/pages.yml")
    runner.ok("build", "--no-measure")
    assert runner.snapshot() == blog.snapshot()


def test_new_overwrites_nothing(project):
    project.write("pyproject.toml", "mine")
    assert "pyproject.toml: this already exists" in project.fails("new", ".")
    assert project.snapshot(".") == {"pyproject.toml": b"mine"}


def test_python_m_build_points_to_the_real_tool():
    done = subprocess.run([sys.executable, "-m", "build"], cwd=REPOSITORY, capture_output=True, text=True)
    assert done.returncode == 1 and "pyproject-build" in done.stderr
