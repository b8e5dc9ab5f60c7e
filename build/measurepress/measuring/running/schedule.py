"""Runs the stale points in dependency order, several at a time."""

import json
import re
import shutil
import tempfile
from collections import deque
from collections.abc import Collection
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from measurepress.measuring.freshness import Measurements, Status
from measurepress.measuring.running.arguments import Source, make_job
from measurepress.measuring.running.hosts import is_in_use
from measurepress.measuring.running.jobs import Job, Outcome, wants_no_company
from measurepress.measuring.running.machines import Machines
from measurepress.measuring.running.plan import Plan
from measurepress.measuring.running.processes import Say
from measurepress.measuring.running.progress import Progress
from measurepress.measuring.running.recorder import Recorder
from measurepress.measuring.scripts import Params, Script, label
from measurepress.measuring.storage import checkpoints
from measurepress.problems import Problem, ProblemsFound


class Cancelled(Exception):
    """The points that had finished are kept."""


class Schedule:
    def __init__(
        self, measurements: Measurements, plan: Plan, machines: Machines, progress: Progress
    ) -> None:
        self.measurements, self.plan, self.machines, self.progress = measurements, plan, machines, progress
        self.project, self.recorder = measurements.project, Recorder(measurements)
        self.waiting = {name: measurements.statuses[name].script for name in plan.expected}
        self.open: dict[str, Status] = {}
        self.queue: deque[Job] = deque()
        self.running: dict[Future[Outcome], tuple[Job, Path]] = {}
        self.failed: dict[str, Problem] = {}
        self._is_cancelled = False
        self._unwanted: set[str] = set()

    def run(self) -> None:
        work = self.project.cache_dir / "work"
        self.recorder.record_interrupted(work)
        work.mkdir(parents=True, exist_ok=True)
        for left in (each for each in work.iterdir() if not is_in_use(each)):
            shutil.rmtree(left, ignore_errors=True) if left.is_dir() else left.unlink()
        try:
            self._run_all(work)
        finally:
            self._end_points(None)
        if self._is_cancelled and (self.open or self.waiting):
            raise Cancelled
        if self.failed:
            raise ProblemsFound(*self.failed.values())

    def cancel(self, names: Collection[str] | None) -> None:
        """From any thread."""
        self._is_cancelled = True
        self._unwanted.update(self.plan.expected if names is None else names)
        self._end_points(self._unwanted)

    def readers_of(self, paths: Collection[Path]) -> set[str]:
        """From any thread."""
        readers = set()
        for job, folder in list(self.running.values()):
            if job.script.kind == "script" and self.project.root / job.script.path in paths:
                readers.add(job.script.name)
            with suppress(FileNotFoundError):
                notes = (folder / "notes").read_bytes()
                if any(_has_only_read(notes, path) for path in paths):
                    readers.add(job.script.name)
        return readers

    def _end_points(self, names: Collection[str] | None) -> None:
        for job, folder in list(self.running.values()):
            if names is None or job.script.name in names:
                self.machines.end(folder)

    def _run_all(self, work: Path) -> None:
        while True:
            if not self._is_cancelled:
                self._open_ready()
                self._start_jobs(work)
            if not self.running:
                break
            self._end_points(self._unwanted)  # one may have started just as it was cancelled
            for future in wait(self.running, timeout=1, return_when=FIRST_COMPLETED).done:
                job, folder = self.running.pop(future)
                self._finish(job, future.result(), folder)
                shutil.rmtree(folder, ignore_errors=True)

    def _open_ready(self) -> None:
        """Look again at each measurement whose upstream is done: an unchanged result spares it a run."""
        for name, script in list(self.waiting.items()):
            if any(
                other in self.waiting or other in self.open
                for other in {*script.upstream, *script.results_named}
            ):
                continue
            del self.waiting[name]
            earlier = self.measurements.statuses[name]
            status = self.open[name] = self.measurements.reassess(script)
            status.causes |= self.plan.demanded.get(name, {})
            if status.cause:
                for run in (*earlier.runs.values(), *status.runs.values()):
                    _ = run.value  # while the file is there: the report of changes needs the old values
            points = [params for params in script.points() if label(params) in status.causes]
            self.queue += [self._job(status, params) for params in points]
            self.progress.open(script, list(status.causes), status.cause)
            self._close_if_done(status)

    def _job(self, status: Status, params: Params) -> Job:
        def stored(other: Script, point: Params) -> Source:
            return Source.stored(
                self.project, other.name, self.measurements.statuses[other.name].runs[label(point)]
            )

        job = make_job(status.script, params, stored, status.causes[label(params)])
        upstream = self.measurements.upstream_identities(status.script, params)
        scripts = (each.script for each in self.measurements.statuses.values())
        are_files_used = any(f"{status.script.name}_files" in each.parameters for each in scripts)
        return replace(job, upstream=upstream, are_files_used=are_files_used)

    def _start_jobs(self, work: Path) -> None:
        while self.queue and len(self.running) < self.machines.slots:
            if any(_runs_alone(job) for job, _ in self.running.values()):
                return
            job = next((job for job in self.queue if not _runs_alone(job)), self.queue[0])
            if _runs_alone(job) and self.running:
                return
            together = self._company_of(job)
            self.queue.remove(job)
            job = replace(job, threads=max(self.machines.cores // together, 1), has_company=together > 1)
            folder = Path(tempfile.mkdtemp(dir=work))
            self.progress.start(job)
            start = self._import if job.script.kind == "import" else self.machines.start
            self.running[start(job, folder, partial(self.progress.hear, job))] = job, folder

    def _import(self, job: Job, work: Path, say: Say) -> Future[Outcome]:
        """An import runs none of the user's code, and its logs are on this machine, so it is read here."""
        from measurepress.measuring.imports.reading import import_run

        done = Future[Outcome]()
        try:
            done.set_result(Outcome(import_run(job.script, self.measurements.fingerprints, say)))
        except ProblemsFound as found:
            done.set_result(Outcome(problem=found.problems[0]))
        return done

    def _company_of(self, job: Job) -> int:
        """How many jobs could come to run at once with this one, itself included."""
        if wants_no_company(job.script):
            return 1
        # The last point of a sweep gets as many threads as the first, and so the same rounding.
        together = max(len(self.queue) + len(self.running), len(self.plan.expected[job.script.name]))
        if together > 1 and self.waiting:
            together = self.machines.slots
        return min(together, self.machines.slots)

    def _finish(self, job: Job, outcome: Outcome, folder: Path) -> None:
        name, status = job.script.name, self.open[job.script.name]
        outcome = self.recorder.record(job, outcome)
        if outcome.run:
            checkpoints.keep_files(self.project, name, outcome.run, folder)
            status.runs[label(job.params)], status.unsaved = outcome.run, "it has new points"
            del status.causes[label(job.params)]
            if status.causes:
                checkpoints.keep_point(self.project, name, outcome.run)
            self._close_if_done(status)
        self.progress.finish(job, outcome.run)  # only now: a point that is said to be done outlasts a kill
        if not outcome.run and name not in self._unwanted:
            self._retry_or_fail(job, outcome)

    def _retry_or_fail(self, job: Job, outcome: Outcome) -> None:
        name = job.script.name
        if outcome.problem:
            self._fail(name, outcome.problem, outcome.traceback)
        elif not job.is_repeat:
            self.progress.say(
                f"{job.title}: {outcome.inputs.changed[0]} changed during the run, so it runs again"
            )
            self.queue.append(replace(job, is_repeat=True))
        else:
            advice = "a script may not rewrite what it reads; keep a working copy in `files`"
            message = f"{outcome.inputs.changed[0]} changed during the run, twice; {advice}"
            self._fail(name, job.script.problem(message))

    def _fail(self, name: str, problem: Problem, traceback: str = "") -> None:
        if name not in self.failed:
            self.progress.fail(name, problem, traceback)
            self.failed[name] = problem
            self.queue = deque(other for other in self.queue if other.script.name != name)

    def _close_if_done(self, status: Status) -> None:
        script = status.script
        if not status.causes:
            if status.unsaved:
                self.measurements.store.write(script.name, [status.runs[label(p)] for p in script.points()])
                checkpoints.forget_points(self.project, script.name)
            del self.open[script.name]


def _runs_alone(job: Job) -> bool:
    """A repeat does, lest another point change its inputs again."""
    return job.is_repeat or wants_no_company(job.script)


def _has_only_read(notes: bytes, path: Path) -> bool:
    """A file that the run also writes is changing through its own doing."""
    verbs = set(re.findall(rb'\["(\w+)",' + re.escape(json.dumps(str(path)).encode()), notes))
    if b"excused" in verbs:  # The kernel saw it opened, but only code counts: a notebook's prose does not.
        return b"code" in verbs
    return b"read" in verbs and verbs.isdisjoint({b"write", b"append", b"update"})
