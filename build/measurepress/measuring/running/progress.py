"""Shows how far the measurements are: bars on a terminal, plain lines elsewhere."""

import sys
import time
from collections.abc import Callable
from statistics import fmean
from typing import Any, NamedTuple

from measurepress.measuring.results import duration
from measurepress.measuring.running.jobs import Job
from measurepress.measuring.running.plan import Plan
from measurepress.measuring.scripts import Script, label
from measurepress.measuring.storage.runs import Run
from measurepress.patterns import regex
from measurepress.problems import Problem

STEP = regex(r"(?:step|epoch|iter\w*) (\d+) ?/ ?([1-9]\d*)|.*\| (\d+)/([1-9]\d*) \[")  # the second is tqdm's
QUIET_SECONDS = 30


class State(NamedTuple):
    """How far one measurement is."""

    name: str
    done: float  # in points, with a share for each running point that reports its steps
    total: int
    line: str = ""  # the last that it printed
    time_left: str = ""  # of all the measurements, such as "about 3 min left"
    problem: Problem | None = None  # why it failed
    traceback: str = ""


Listener = Callable[[State], None]


class Progress:
    def __init__(self, plan: Plan, slots: int, listen: Listener | None = None) -> None:
        self.slots, self._listen = slots, listen
        self._states: dict[str, State] = {}
        self.left = {name: dict(points) for name, points in plan.expected.items()}
        self.took: dict[str, list[float]] = {name: [] for name in plan.expected}
        self.running: dict[tuple[str, str], tuple[float, float]] = {}  # started at, share done
        self.last_line = time.monotonic()
        self._estimate = 0.0, 0.0, True  # when it was made, the seconds left, whether it covers all
        self.tasks: dict[str, Any] = {}
        self.bars: Any = None
        if sys.stdout.isatty():
            from rich import progress as rich

            counts = (
                rich.TaskProgressColumn(),
                rich.TimeElapsedColumn(),
                rich.TextColumn("{task.fields[left]}"),
            )
            self.bars = rich.Progress(rich.TextColumn("{task.description}"), rich.BarColumn(), *counts)
            self.bars.start()

    def say(self, line: str) -> None:
        self.last_line = time.monotonic()
        print(line + "\n", end="")  # in one write, as several threads speak

    def open(self, script: Script, points: list[str], cause: str) -> None:
        name, verb = script.name, "Importing" if script.kind == "import" else "Measuring"
        self.left[name] = {point: self.left[name].get(point) for point in points}
        if points:
            self.say(f"{verb} {name}{f' at {len(points)} points' if len(points) > 1 else ''}: {cause}")
            self._states[name] = State(name, 0, len(points))
            self._tell(name)
            if self.bars:
                self.tasks[name] = self.bars.add_task(name, total=len(points), left="")

    def start(self, job: Job) -> None:
        self.running[job.script.name, label(job.params)] = time.monotonic(), 0.0

    def hear(self, job: Job, line: str) -> None:
        key = job.script.name, label(job.params)
        if line:
            self._tell(job.script.name, line=line)
        if (step := STEP.match(line)) and key in self.running:
            done, total = (int(number) for number in step.groups() if number)
            self.running[key] = self.running[key][0], min(done / total, 1)
            self._draw(job.script.name)
            if not self.bars and time.monotonic() - self.last_line > QUIET_SECONDS:
                self.say(f"  {job.title}: {line}{self._time_left(', ')}")
        elif line:
            self.say(f"  {job.title}: {line}")

    def finish(self, job: Job, run: Run | None) -> None:
        name, point = job.script.name, label(job.params)
        started, _ = self.running.pop((name, point))
        if run:
            self.took[name].append(time.monotonic() - started)
            del self.left[name][point]
            self._draw(name)
            if not self.bars:
                self.say(f"  {job.title} took {duration(run.provenance['seconds'])}{self._time_left(', ')}")

    def fail(self, name: str, problem: Problem, traceback: str) -> None:
        print(traceback, end="", file=sys.stderr)
        self._tell(name, problem=problem, traceback=traceback)

    def close(self) -> None:
        if self.bars:
            self.bars.stop()

    def _tell(self, name: str, **news: Any) -> None:
        if self._listen:
            self._states[name] = self._states[name]._replace(**news)
            self._listen(self._states[name])

    def _draw(self, name: str) -> None:
        if self.bars or self._listen:
            partly = sum(share for (owner, _), (_, share) in list(self.running.items()) if owner == name)
            done, left = len(self.took[name]) + partly, self._time_left("") if self.left[name] else ""
            self._tell(name, done=done, time_left=left)
            if self.bars:
                self.bars.update(self.tasks[name], completed=done, left=left)

    def _time_left(self, lead: str) -> str:
        made, seconds, certain = self._estimate
        if time.monotonic() - made > 0.25 or sum(map(len, self.left.values())) < 50:  # it visits every point
            made, seconds, certain = self._estimate = time.monotonic(), *self._estimate_time_left()
        return f"{lead}{'about' if certain else 'at least'} {duration(seconds)} left" if seconds >= 1 else ""

    def _estimate_time_left(self) -> tuple[float, bool]:
        """From this build's pace where there is one, else from the last run's."""
        seconds, certain, now = [], True, time.monotonic()
        running = dict(self.running)
        for name, points in list(self.left.items()):
            paces = [
                (now - t) / share for (owner, _), (t, share) in running.items() if owner == name and share
            ]
            pace = fmean(self.took[name] or paces or [0])
            for point, before in list(points.items()):
                started, _ = running.get((name, point), (now, 0))
                seconds.append(max((pace or before or 0) - (now - started), 0))
                certain &= bool(pace) or before is not None
        return max(sum(seconds) / self.slots, *seconds, 0, 0), certain
