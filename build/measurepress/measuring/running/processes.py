"""How the Python that runs a measurement is started, and how its output is passed on."""

import os
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from measurepress.measuring.scripts import Script

INSIDE = Path(__file__).parent.parent / "inside"
LONGEST_LINE = 10_000
Say = Callable[[str], None]


@dataclass(frozen=True)
class Python:
    root: Path
    script: Script
    environment: dict[str, str]

    @property
    def folder(self) -> Path:
        """Where it runs. Jupyter runs a notebook in the notebook's own folder."""
        return (self.root / self.script.path).parent if self.script.kind == "notebook" else self.root

    def command(self, program: str, *arguments: str) -> list[str]:
        file = INSIDE / f"measurepress_{program}.py"
        return [sys.executable, str(file), self.script.kind, str(self.root / self.script.path), *arguments]

    def start(
        self, command: list[str], notes: Path | None, stdin: int, output: int
    ) -> subprocess.Popen[bytes]:
        """Without `notes` it is not watched at all."""
        search = filter(None, [str(INSIDE), self.environment.get("PYTHONPATH")])
        tracing = {
            "PYTHONPATH": os.pathsep.join(search),
            "MEASUREPRESS_TRACE": f"{self.root}\n{notes}",
            "MEASUREPRESS_KIND": self.script.kind,
        }
        return subprocess.Popen(
            command, cwd=self.folder, env={**self.environment, **(tracing if notes else {})},
            stdin=stdin, stdout=output, stderr=output, start_new_session=True,
        )  # fmt: skip


def relay(output: int, say: Say) -> None:
    with open(output, encoding="utf-8", errors="replace") as lines:
        is_rest = False  # of a line that was too long
        while line := lines.readline(LONGEST_LINE):
            is_whole = line.endswith("\n") or len(line) < LONGEST_LINE
            if not is_rest:
                say(line.rstrip() + " …" * (not is_whole))
            is_rest = not is_whole


def end(process: subprocess.Popen[bytes]) -> None:
    """With all that it started. On Windows the worker has bound those to its own life."""
    with suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
