"""What `make` does with the environment that it finds."""

import shutil
import subprocess
import sys

import pytest

from workspace import REPOSITORY

OLD_PYTHON = f"""#!/bin/sh
exec {sys.executable} -c "import sys; sys.version_info = (3, 9); $2"
"""


@pytest.fixture
def checkout(project):
    shutil.copy(REPOSITORY / "Makefile", project.root)
    for name in ("pyproject.toml", ".venv/pyvenv.cfg", ".venv/can-build"):
        project.write(name, "")
    project.write("old-python", OLD_PYTHON).chmod(0o755)
    (project.root / ".venv/bin").mkdir()
    return project.root


def make(folder, *arguments):
    return subprocess.run(["make", *arguments], cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize(("python", "kept"), [(sys.executable, True), ("old-python", False), ("gone", False)])
def test_only_a_usable_environment_is_kept(checkout, python, kept):
    (checkout / ".venv/bin/python").symlink_to(checkout / python)
    plan = make(checkout, "--dry-run", ".venv/can-build").stdout
    assert ("venv --clear" in plan, "pip install" in plan) == (not kept, not kept)


def test_an_old_python_is_refused_by_name(checkout):
    done = make(checkout, "site", "PYTHON=./old-python")
    assert done.returncode and "./old-python is not Python 3.11 or newer" in done.stderr


@pytest.fixture
def installs(project, checkout):
    """What pip is asked for, in a checkout that can already build."""
    project.write(".venv/bin/python", f'#!/bin/sh\nexec {sys.executable} "$@"\n').chmod(0o755)
    project.write(".venv/bin/pip", '#!/bin/sh\necho "$@" >> .venv/asked\n').chmod(0o755)
    project.write("build.py", "import sys\nfrom measurepress.cli import main\nsys.exit(main())")
    project.write("content/a.md", "# A")
    project.script("export", "{'n': 1}")
    project.ok("measure")
    return project.write(".venv/asked", "").read_text


def test_torch_is_installed_only_when_something_must_be_measured(project, checkout, installs):
    assert "Built 1 article" in make(checkout, "site").stdout and installs() == ""
    project.script("export", "{'n': 2}")
    assert make(checkout, "site").returncode == 0
    assert "torch==" in installs() and project.value("export") == {"n": 2}


def test_the_words_after_reproduce_name_measurements(project, checkout, installs):
    project.script("never", "1 / 0")
    done = make(checkout, "reproduce", "export")
    assert "build.py reproduce export\n" in done.stdout and "torch==" in installs()
    assert "No rule" not in done.stderr
