"""Starts the process of each point, passes on what it prints, and ends it when the build does."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from measurepress.measuring.scripts import Script

INSIDE = Path(__file__).parent.parent / "inside"
LONGEST_LINE = 10_000
CAN_FORK = sys.platform == "linux"
Say = Callable[[str], None]


@dataclass(frozen=True)
class Ending:
    status: int  # negative for a signal
    notes: list[Path]


@dataclass
class _Host:
    process: subprocess.Popen[bytes]
    requests: socket.socket
    notes: Path
    points: int = 0  # running now

    def end(self) -> None:
        self.requests.close()
        self.process.kill()
        self.process.wait()


class Launcher:
    """On Linux the points of a script are forked from one host, which has imported their libraries.

    Elsewhere a fork is not safe, and each point is a new Python.
    """

    def __init__(self, root: Path) -> None:
        self.root = root
        self._hosts: dict[str, _Host] = {}
        self._enders: set[Callable[[], None]] = set()
        self._lock = threading.Lock()
        self._stopped = False

    def run(self, script: Script, work: Path, environment: dict[str, str], say: Say) -> Ending:
        (work / "notes").touch()
        output, output_end = os.pipe()
        relay = threading.Thread(target=_relay, args=(output, say), daemon=True)
        relay.start()
        if CAN_FORK:
            ending = self._run_forked(script, work, environment, output_end)
        else:
            ending = self._run_fresh(script, work, environment, output_end)
        relay.join(timeout=5)
        return ending

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            for end in list(self._enders):
                end()
            while self._hosts:
                self._hosts.popitem()[1].end()

    def _run_forked(self, script: Script, work: Path, environment: dict[str, str], output: int) -> Ending:
        line, far_end = socket.socketpair()

        def hang_up() -> None:
            with suppress(OSError):
                line.shutdown(socket.SHUT_WR)

        with self._lock, far_end, open(output, "wb"):
            if self._stopped:
                line.close()
                return Ending(-signal.SIGKILL, [])
            host = self._host_for(script, work.parent, environment, output)
            host.points += 1
            self._enders.add(hang_up)
            with suppress(ConnectionError):
                socket.send_fds(host.requests, [os.fsencode(work)], [output, far_end.fileno()])
        answer = b""
        with line, line.makefile("rb") as answers, suppress(ConnectionError):
            answer = answers.read()
        with self._lock:
            host.points -= 1
            self._enders.remove(hang_up)
        status = int(answer) if answer else host.process.poll() or -signal.SIGKILL
        return Ending(status, [host.notes, work / "notes"])

    def _host_for(self, script: Script, folder: Path, environment: dict[str, str], output: int) -> _Host:
        key = repr((script.path, sorted(environment.items())))
        if key not in self._hosts or self._hosts[key].process.poll() is not None:
            for idle in [other for other, host in self._hosts.items() if other == key or not host.points]:
                self._hosts.pop(idle).end()
            descriptor, notes = tempfile.mkstemp(dir=folder, prefix="host-")
            os.close(descriptor)
            requests, far_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
            with far_end:
                process = self._start(script, ["host"], Path(notes), environment, far_end.fileno(), output)
            self._hosts[key] = _Host(process, requests, Path(notes))
        return self._hosts[key]

    def _run_fresh(self, script: Script, work: Path, environment: dict[str, str], output: int) -> Ending:
        def end() -> None:
            _end(process)

        with self._lock, open(output, "wb"):
            process = self._start(
                script, ["worker", str(work)], work / "notes", environment, subprocess.PIPE, output
            )
            self._enders.add(end)
            if self._stopped:
                end()
        with process:
            status = process.wait()
            end()  # whatever the script left running
        self._enders.remove(end)
        return Ending(status, [work / "notes"])

    def _start(
        self,
        script: Script,
        arguments: list[str],
        notes: Path,
        environment: dict[str, str],
        stdin: int,
        output: int,
    ) -> subprocess.Popen[bytes]:
        tracing = {
            "PYTHONPATH": os.pathsep.join(filter(None, [str(INSIDE), environment.get("PYTHONPATH")])),
            "MEASUREPRESS_TRACE": f"{self.root}\n{notes}",
            "MEASUREPRESS_KIND": script.kind,
        }
        command = command_for(self.root, script, *arguments)
        return subprocess.Popen(
            command, cwd=folder_of(self.root, script), env=environment | tracing,
            stdin=stdin, stdout=output, stderr=output, start_new_session=True,
        )  # fmt: skip


def command_for(root: Path, script: Script, program: str, *arguments: str) -> list[str]:
    return [
        sys.executable,
        str(INSIDE / f"measurepress_{program}.py"),
        script.kind,
        str(root / script.path),
        *arguments,
    ]


def folder_of(root: Path, script: Script) -> Path:
    """Where it runs. Jupyter runs a notebook in the notebook's own folder."""
    return (root / script.path).parent if script.kind == "notebook" else root


def _relay(output: int, say: Say) -> None:
    with open(output, encoding="utf-8", errors="replace") as lines:
        is_rest = False  # of a line that was too long
        while line := lines.readline(LONGEST_LINE):
            is_whole = line.endswith("\n") or len(line) < LONGEST_LINE
            if not is_rest:
                say(line.rstrip() + " …" * (not is_whole))
            is_rest = not is_whole


def _end(process: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
