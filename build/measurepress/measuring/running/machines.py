"""Where jobs run: here, unless a cluster is named."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Protocol

from measurepress.cores import count_cores
from measurepress.measuring.running.jobs import Job, Outcome
from measurepress.measuring.running.launcher import Launcher
from measurepress.measuring.running.runner import Runner
from measurepress.measuring.tracking.fingerprints import Fingerprints


class Machines(Protocol):
    slots: int
    cores: int

    def start(self, job: Job, work: Path, say: Callable[[str], None]) -> Future[Outcome]: ...

    def end(self, work: Path) -> None: ...

    def close(self) -> None: ...


class ThisMachine:
    def __init__(self, fingerprints: Fingerprints, jobs: int | None, launcher: Launcher) -> None:
        self.cores = count_cores()
        self.slots = jobs or self.cores
        self._launcher, self._runner = launcher, Runner(fingerprints, launcher, self.cores)
        self._threads = ThreadPoolExecutor(self.slots)

    def start(self, job: Job, work: Path, say: Callable[[str], None]) -> Future[Outcome]:
        return self._threads.submit(self._runner.run, job, work, say)

    def end(self, work: Path) -> None:
        self._launcher.end(work)

    def close(self) -> None:
        self._threads.shutdown()
