"""Runs the command line in a Windows Python, under Wine. `Z:` is this machine's disk, and `C:` is Wine's own."""

import os
import re
import runpy
import subprocess
from pathlib import Path

import pytest

from workspace import Workspace

SET_UP = runpy.run_path(str(Path(__file__).with_name("set_up.py")))
COMMAND = ["wine", str(SET_UP["PYTHON"]), "-m", "measurepress"]


class OnWindows(Workspace):
    drive_c = Path(SET_UP["WINE"]["WINEPREFIX"], "drive_c")

    def start(self, *arguments, env=None):
        # A Windows Python under Wine can use pipes, but not this machine's files or terminal.
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        ours = {name: value for name, value in os.environ.items() if not re.match("PYTHON|XDG_", name)}
        environment = ours | SET_UP["WINE"] | (env or {})
        command = [*COMMAND, *arguments]
        return subprocess.Popen(command, cwd=self.root, env=environment, encoding="cp1252", **pipes)

    def run(self, *arguments, env=None):
        with self.start(*arguments, env=env) as process:
            try:
                output = process.communicate(timeout=120)
            finally:
                process.kill()
        return subprocess.CompletedProcess(arguments, process.returncode, *output)


@pytest.fixture(scope="session")
def wine():
    """Its server and services stay up, or each command would wait for them to start and to end."""
    assert SET_UP["PYTHON"].exists(), "these tests need a Windows Python: run 'make test-windows'"
    quietly = {"env": os.environ | SET_UP["WINE"], "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    OnWindows.drive_c.parent.mkdir(exist_ok=True)
    subprocess.run(["wineserver", "--persistent"], **quietly)
    subprocess.run(["wine", "wineboot"], check=True, **quietly)
    yield
    subprocess.run(["wineserver", "--kill"], **quietly)


@pytest.fixture
def windows(wine, tmp_path):
    return OnWindows(tmp_path / "Zoë's project")
