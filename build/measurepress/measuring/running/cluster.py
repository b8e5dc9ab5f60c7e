"""Runs jobs on a Dask cluster whose workers share no disk with the project."""

import io
import logging
import os
import platform
import shutil
import socket
import tempfile
import uuid
import warnings
import zipfile
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import distributed
from filelock import FileLock

from measurepress.cores import count_cores
from measurepress.files import digest
from measurepress.measuring.running.jobs import Job, Outcome
from measurepress.measuring.running.launcher import Launcher
from measurepress.measuring.running.libraries import installed_version
from measurepress.measuring.running.runner import Runner
from measurepress.measuring.running.snapshot import project_files
from measurepress.measuring.tracking.fingerprints import Fingerprints
from measurepress.measuring.tracking.variables import settings_named_in
from measurepress.problems import Problem, ProblemsFound
from measurepress.project import Project

CONNECT_SECONDS = 4
MAX_IN_FLIGHT = 256
MAX_LOG_LINES = 10_000


class Cluster:
    """Dask places the jobs and repeats those of a lost worker; each runs through the local job runner."""

    def __init__(self, project: Project, address: str, jobs: int | None) -> None:
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        warnings.filterwarnings("ignore", "Sending large graph|Mismatched versions")
        self.client = _connect(address)
        if not (threads := sum(self.client.nthreads().values())):
            print(f"Waiting for a worker to join; start one with: dask worker {address}")
        self.cores = threads or 1
        self.slots = jobs or MAX_IN_FLIGHT  # more than there are workers, as more may join
        self.project, self.session = project, f"measurepress-{uuid.uuid4().hex}"
        self._threads = ThreadPoolExecutor(self.slots)
        files = list(project_files(project))
        self._sent = {"": self._send(files)}
        self._settings = settings_named_in(
            b"".join(file.read_bytes() for file in files if file.suffix in (".py", ".sh"))
        )

    def _send(self, files: Iterable[Path]) -> Any:
        """As a task and not scattered data, so that the scheduler can hand it out again if a worker dies."""
        return self.client.submit(bytes, _zip(self.project.root, files), key=f"files-{uuid.uuid4().hex}")

    def start(self, job: Job, work: Path, say: Callable[[str], None]) -> Future[Outcome]:
        folders = [
            f for given in job.folders.values() for f in (given if isinstance(given, list) else [given])
        ]
        paths = [*folders, *job.attached.values()]
        for path in set(paths) - self._sent.keys():
            top = self.project.root / path
            self._sent[path] = self._send(filter(Path.is_file, [top, *top.rglob("*")]))
        archives = {path: self._sent[path] for path in ("", *paths)}
        parcel = _Parcel(replace(job, settings=self._settings | job.settings), self.project, self.session)
        remote = self.client.submit(
            _run_on_worker, parcel, archives, key=f"{job.script.name}-{uuid.uuid4().hex}"
        )
        return self._threads.submit(_collect, job, remote, self.project.root, work, say)

    def end(self, work: Path) -> None:
        """Dask cannot stop a task that has begun. `close` ends the points on each worker."""

    def close(self) -> None:
        try:
            if self.client.status == "running":
                self.client.run(_tidy_worker, self.session, on_error="ignore")
        finally:
            self.client.close(timeout=CONNECT_SECONDS)
            self._threads.shutdown(wait=False, cancel_futures=True)


class _Parcel:
    """Opaque to Dask, which would search a dataclass for tasks."""

    def __init__(self, job: Job, project: Project, session: str) -> None:
        self.job, self.project, self.session = job, project, session
        self.version = _own_version()


@cache
def _own_version() -> str:
    """Of the code itself: two installs from git can share a number."""
    files = sorted(Path(__file__).parent.parent.rglob("*.py"))
    return digest(b"".join(file.read_bytes().replace(b"\r", b"") for file in files))


class _Client(distributed.Client):
    def __del__(self) -> None:
        """We close it ourselves. Dask would try to, also after a failed start, and wait in vain."""


def _connect(address: str) -> Any:
    try:
        client: Any = _Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except Exception as error:  # another version fails in many ways
        message = (
            "cannot reach a Dask scheduler; check the address, and that 'dask scheduler' is running there"
        )
        if _is_listening(address):
            message = (
                f"something answers there, but not a Dask scheduler of this version; every machine needs "
                f"distributed {installed_version('distributed')} on Python {platform.python_version()}"
            )
        raise ProblemsFound(Problem(address, 0, message)) from error
    versions = client.get_versions()
    ours = _essentials(versions["client"])
    for machine, theirs in {"the scheduler": versions["scheduler"], **versions["workers"]}.items():
        for package, version in _essentials(theirs).items():
            if version != ours[package]:
                client.close()
                message = (
                    f"version mismatch: {machine} has {package} {version}, and this machine {ours[package]}"
                )
                raise ProblemsFound(Problem(address, 0, f"{message}; install the same version everywhere"))
    return client


def _essentials(versions: dict[str, Any]) -> dict[str, str]:
    packages = versions["packages"]
    return {"Python": ".".join(packages["python"].split(".")[:2]), "distributed": packages["distributed"]}


def _is_listening(address: str) -> bool:
    try:
        place = urlsplit(address if "://" in address else f"tcp://{address}")
        socket.create_connection((place.hostname, place.port or 8786), CONNECT_SECONDS).close()
    except (OSError, ValueError):
        return False
    return True


def _collect(job: Job, remote: Any, root: Path, work: Path, say: Callable[[str], None]) -> Outcome:
    try:
        outcome, log, files, saved = remote.result()
    except (Exception, CancelledError) as error:  # whatever a worker raised, or the loss of the cluster
        reason = " ".join(f"{type(error).__name__}: {error}".split())[:300]
        advice = "each worker needs this version of measurepress"
        return Outcome(
            problem=job.script.problem(f"the cluster could not run {job.title} ({reason}); {advice}")
        )
    for line in log:
        say(line)
    zipfile.ZipFile(io.BytesIO(files)).extractall(work)
    zipfile.ZipFile(io.BytesIO(saved)).extractall(root)
    return outcome


def _zip(root: Path, files: Iterable[Path]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", strict_timestamps=False) as archive:
        for file in files:
            archive.write(file, file.relative_to(root))
    return buffer.getvalue()


_runners: dict[str, Runner] = {}  # on a worker, by session: its tasks have no other way to share one


def _run_on_worker(parcel: _Parcel, archives: dict[str, bytes]) -> tuple[Outcome, list[str], bytes, bytes]:
    """With the log, the run's files, and what a notebook saved in content/."""
    if parcel.version != _own_version():
        raise RuntimeError("version mismatch: a worker has another measurepress")
    worker = distributed.get_worker()
    root = Path(worker.local_directory).resolve() / parcel.session
    project = parcel.project._replace(root=root)
    with FileLock(project.cache_dir / "lock"):
        for folder, archive in archives.items():
            if not (unpacked := project.cache_dir / "unpacked" / folder / "done").exists():
                _unzip(archive, root)
                unpacked.mkdir(parents=True)
    (project.cache_dir / "work").mkdir(exist_ok=True)
    log: deque[str] = deque(maxlen=MAX_LOG_LINES)
    with tempfile.TemporaryDirectory(dir=project.cache_dir / "work") as name:
        slots, cores = _slots_on_this_host(worker) if parcel.job.has_company else 1, count_cores()
        job = replace(parcel.job, threads=max(cores // slots, 1))
        runner = _runners.setdefault(parcel.session, Runner(Fingerprints(project), Launcher(project), cores))
        outcome = runner.run(job, Path(name), log.append)
        files = (file for folder in ("files", "attached") for file in Path(name, folder).rglob("*"))
        saved = (root / subject for subject in outcome.inputs.written if subject.startswith("content/"))
        return (
            outcome,
            list(log),
            _zip(Path(name), filter(Path.is_file, files)),
            _zip(root, filter(Path.is_file, saved)),
        )


def _slots_on_this_host(worker: Any) -> int:
    threads = distributed.get_client().nthreads()
    host = worker.address.rpartition(":")[0]
    return sum(count for address, count in threads.items() if address.rpartition(":")[0] == host) or 1


def _unzip(data: bytes, root: Path) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for member in archive.infolist():
            os.chmod(archive.extract(member, root), member.external_attr >> 16 & 0o777 | 0o600)


def _tidy_worker(session: str, dask_worker: Any) -> None:
    if runner := _runners.pop(session, None):
        runner.launcher.close()
    shutil.rmtree(Path(dask_worker.local_directory, session), ignore_errors=True)
