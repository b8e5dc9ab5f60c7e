"""Where jobs run: here, unless a cluster is named."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Protocol

from measurepress.cores import count_cores
from measurepress.measuring.running.jobs import Job, Outcome
from measurepress.measuring.running.runner import Runner
from measurepress.measuring.tracking.fingerprints import Fingerprints


class Machines(Protocol):
    slots: int
    cores: int

    def start(self, job: Job, work: Path, say: Callable[[str], None]) -> Future[Outcome]: ...

    def close(self) -> None: ...


class ThisMachine:
    def __init__(self, fingerprints: Fingerprints, jobs: int | None) -> None:
        self.cores = count_cores()
        self.slots = jobs or self.cores
        self._runner = Runner(fingerprints)
        self._threads = ThreadPoolExecutor(self.slots)

    def start(self, job: Job, work: Path, say: Callable[[str], None]) -> Future[Outcome]:
        return self._threads.submit(self._runner.run, job, work, say)

    def close(self) -> None:
        self._runner.stop()
        self._threads.shutdown()
