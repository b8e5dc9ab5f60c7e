"""Starts the process of each point, and ends it when its result is no longer wanted."""

import os
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from measurepress.measuring.running.hosts import Hosts
from measurepress.measuring.running.processes import Python, Say, end, relay
from measurepress.project import Project

CAN_FORK = sys.platform == "linux"
KILLED = -9


@dataclass(frozen=True)
class Ending:
    status: int  # negative for a signal
    notes: list[Path] = field(default_factory=list)
    hindrance: str = ""  # why it was ended, if it cannot run while the kernel reports its calls


class Launcher:
    """A point is known by `work`, the folder that holds its request and receives its reply."""

    def __init__(self, project: Project, most_idle_hosts: int = 0) -> None:
        self._hosts = Hosts(project.cache_dir / "work", most_idle_hosts)
        self._enders: dict[Path, Callable[[], None]] = {}
        self._unwanted: set[Path] = set()
        self._lock = threading.Lock()
        self._round = 0
        self._is_closed = False

    def begin_round(self) -> None:
        """Files may have changed, so before its next point each host checks what it has loaded."""
        with self._lock:
            self._round += 1
            self._unwanted.clear()

    def warm_up(self, python: Python) -> None:
        with self._lock:
            if CAN_FORK and not self._is_closed:
                self._hosts.for_script(python, -1, subprocess.DEVNULL)

    def run_watched(self, python: Python, work: Path, say: Say) -> Ending:
        """On Linux the point is forked from a host. Elsewhere a fork is not safe."""
        (work / "notes").touch()
        if not CAN_FORK:
            return self._run_fresh(python, work, work / "notes", say)
        while not (ending := self._run_forked(python, work, say)):
            pass
        return ending

    def run_plain(self, python: Python, work: Path, say: Say) -> Ending:
        return self._run_fresh(python, work, None, say)

    def end(self, work: Path) -> None:
        with self._lock:
            self._unwanted.add(work)
            if ender := self._enders.get(work):
                ender()

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            for ender in self._enders.values():
                ender()
            self._hosts.close()

    def _run_forked(self, python: Python, work: Path, say: Say) -> Ending | None:
        """Nothing, if the host has found that it is out of date."""
        line, far_end = socket.socketpair()

        def hang_up() -> None:
            with suppress(OSError):
                line.shutdown(socket.SHUT_WR)

        with line, _relayed(say) as output:
            with self._lock, far_end, open(output, "wb"):
                if self._is_closed or work in self._unwanted:
                    return Ending(KILLED)
                host = self._hosts.for_script(python, self._round, output)
                host.points += 1
                self._enders[work] = hang_up
                with suppress(ConnectionError):
                    request = os.fsencode(f"{self._round} {work}")
                    socket.send_fds(host.requests, [request], [output, far_end.fileno()])
            answer = ""
            with line.makefile("rb") as answers, suppress(ConnectionError):
                answer = os.fsdecode(answers.read())
            with self._lock:
                host.points -= 1
                del self._enders[work]
                if answer == "outdated" or (not answer and host.is_retired):
                    self._hosts.retire(host)
                    return None
        notes = [host.notes, work / "notes"]
        if answer.lstrip("-").isdigit():
            return Ending(int(answer), notes)
        return Ending(host.process.poll() or KILLED, notes, answer)

    def _run_fresh(self, python: Python, work: Path, notes: Path | None, say: Say) -> Ending:
        with _relayed(say) as output:
            with self._lock, open(output, "wb"):
                if self._is_closed or work in self._unwanted:
                    return Ending(KILLED)
                process = python.start(python.command("worker", str(work)), notes, subprocess.PIPE, output)
                self._enders[work] = lambda: end(process)
            with process:
                status = process.wait()
                with self._lock:
                    self._enders.pop(work)()  # whatever the script left running
        return Ending(status, [notes] if notes else [])


@contextmanager
def _relayed(say: Say) -> Iterator[int]:
    """A descriptor for a process to print to. The caller closes it once the process has it."""
    output, output_end = os.pipe()
    thread = threading.Thread(target=relay, args=(output, say), daemon=True)
    thread.start()
    yield output_end
    thread.join(timeout=5)
