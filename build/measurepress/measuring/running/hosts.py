"""Keeps the hosts. Each has imported the libraries of one script, and forks its points. Linux only."""

import os
import shutil
import socket
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from measurepress.measuring.running.processes import Python


@dataclass
class Host:
    key: str
    process: subprocess.Popen[bytes]
    requests: socket.socket
    notes: Path
    points: int = 0  # running now
    is_retired: bool = False

    def end(self) -> None:
        self.is_retired = True
        self.requests.close()
        self.process.kill()
        self.process.wait()


class Hosts:
    """Its caller holds a lock."""

    def __init__(self, folder: Path, most_idle: int) -> None:
        self.folder, self.most_idle = folder, most_idle
        self._hosts: dict[str, Host] = {}  # the one that was used last is last
        self._own_folder: Path | None = None
        self._numbers = count()
        self._starter = ThreadPoolExecutor(1)  # Linux ends a host with the thread that started it

    def for_script(self, python: Python, this_round: int, output: int) -> Host:
        """If it is new, what its libraries print as they load goes to `output`."""
        key = repr((python.script.path, sorted(python.environment.items())))
        if (host := self._hosts.get(key)) and (host.process.poll() is not None or not host.notes.exists()):
            self.retire(host)
        if key not in self._hosts:
            idle = [each for each in self._hosts.values() if not each.points]
            for each in idle[: max(len(idle) - self.most_idle, 0)]:
                self.retire(each)
            self._hosts[key] = self._start(key, python, this_round, output)
        self._hosts[key] = self._hosts.pop(key)
        return self._hosts[key]

    def retire(self, host: Host) -> None:
        """The points that it has forked run on."""
        if self._hosts.get(host.key) is host:
            self._hosts.pop(host.key).end()

    def close(self) -> None:
        for host in list(self._hosts.values()):
            self.retire(host)
        self._starter.shutdown()
        if self._own_folder:
            shutil.rmtree(self._own_folder, ignore_errors=True)

    def _start(self, key: str, python: Python, this_round: int, output: int) -> Host:
        if not self._own_folder or not self._own_folder.exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            self._own_folder = Path(tempfile.mkdtemp(dir=self.folder, prefix=f"hosts-{os.getpid()}-"))
        (notes := self._own_folder / f"{next(self._numbers)}.notes").touch()
        requests, far_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with far_end:
            command = python.command("host", str(this_round))
            started = self._starter.submit(python.start, command, notes, far_end.fileno(), output)
            return Host(key, started.result(), requests, notes)


def is_in_use(folder: Path) -> bool:
    """Whether it holds the notes of the hosts of a process that is still running, as a preview's are."""
    kind, _, rest = folder.name.partition("-")
    return kind == "hosts" and Path("/proc", rest.partition("-")[0]).exists()
