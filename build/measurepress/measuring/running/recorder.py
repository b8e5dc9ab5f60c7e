"""Makes a run that can be stored out of what a job brought back, or says why it cannot be."""

import json
import os
import posixpath
import shutil
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from measurepress.files import digest
from measurepress.measuring.freshness import Measurements
from measurepress.measuring.running.jobs import Job, Outcome
from measurepress.measuring.scripts import Script, label
from measurepress.measuring.storage.runs import Run
from measurepress.measuring.tracking.comparison import Comparison
from measurepress.measuring.tracking.fingerprints import ABSENT, Marks
from measurepress.measuring.tracking.ignored import Uncommitted
from measurepress.measuring.tracking.inputs import Inputs, inputs_of
from measurepress.measuring.tracking.memory import local_topic
from measurepress.measuring.tracking.memos import Memos, Outdated
from measurepress.measuring.tracking.privacy import PRIVATE, Veil
from measurepress.measuring.tracking.trace import read_trace
from measurepress.measuring.tracking.writers import Writers

COMPILED = "__pycache__/"  # what a compiler such as numba keeps there is a memo that anyone may delete
SALT = "shared/salt"


class Recorder:
    """One for each command that measures. It sees the outcomes one at a time, in the order that they come."""

    def __init__(self, measurements: Measurements) -> None:
        self.measurements, self.memory = measurements, measurements.memory
        self.fingerprints = measurements.fingerprints
        self.uncommitted = Uncommitted(measurements.project.root)
        self.writers = Writers(self.fingerprints, self.memory, measurements.stored_runs())
        is_watched = sys.platform == "linux" and os.environ.get("MEASUREPRESS_WATCH") != "0"
        self._data_before = None if is_watched else set(self.fingerprints.data_files(""))
        self._delete(subject for subject in self.writers if COMPILED in subject)

    def record(self, job: Job, outcome: Outcome) -> Outcome:
        """With neither a run nor a problem if an input changed meanwhile, which voids the run."""
        if job.script.kind == "import":
            return outcome
        run, statuses = outcome.run, self.measurements.statuses
        upstream = {f"upstream:{name} {label(job.params)}": each for name, each in job.upstream.items()}
        fresh = [name for name, each in statuses.items() if not each.causes]
        unknown = [  # compiled in a run that nobody watched, and so from unknown code
            subject
            for subject in outcome.inputs.read.keys() - self.writers.keys()
            if COMPILED in subject and outcome.inputs.marks.get(f"file:{subject}") != ABSENT
        ]
        memos = self._memos(job.script, upstream)
        inputs, outdated = memos.follow(outcome.inputs, job.is_repeat, fresh)
        self.memory.save()
        if disposable := [*unknown, *(subject for subject in outdated if COMPILED in subject)]:
            self._delete(disposable)
            return replace(outcome, run=None, inputs=replace(inputs, changers=dict.fromkeys(disposable, "")))
        if run and outdated:
            advice = _advice(job.script, outdated)
            return Outcome(problem=job.script.problem(f"{job.title} would be stale: {advice}"))
        if not run or inputs.changed:
            return replace(outcome, run=None, inputs=inputs)
        if clashes := [axis for axis, given in job.params.items() if run.value.get(axis, given) != given]:
            message = (
                f"{job.title} failed: the result's '{clashes[0]}' hides the axis of that name; rename it"
            )
            return Outcome(problem=job.script.problem(message)._replace(line=job.script.return_line))
        if earlier := statuses[job.script.name].runs.get(label(job.params)):
            self._retire_saved(earlier, inputs)
        return Outcome(self._sealed(run, inputs), inputs)

    def _memos(self, script: Script, upstream: Marks) -> Memos:
        scripts = (status.script for status in self.measurements.statuses.values())
        comparison = Comparison(self.fingerprints, self.memory, scripts=scripts)
        return Memos(script, self.writers, comparison, upstream, self._data_before)

    def _sealed(self, run: Run, inputs: Inputs) -> Run:
        """The run with the marks that may be committed. The others go into this machine's memory."""
        marks = {key: mark for key, mark in inputs.marks.items() if COMPILED not in key}
        local = {key: mark for key, mark in inputs.local.items() if COMPILED not in key}
        sealed = Veil(self.fingerprints, self.uncommitted).seal(
            marks | ({"machine:local": True} if local else {})
        )
        run = replace(run, inputs=sealed.public)
        if run.files and (inputs.knew_secrets or PRIVATE in run.inputs.values()):
            run = replace(run, identity=digest((self._salt() + run.identity).encode()))
        sealed.remember(self.memory, run)
        if local:
            self.memory.add_latest(local_topic(run), local)
        self.memory.save()
        return run

    def _salt(self) -> str:
        """Without it, a run's identity would confirm a guess at a secret that the run saved in `files`."""
        if not self.memory.recall(SALT):
            self.memory.add(SALT, os.urandom(16).hex())
        return str(self.memory.recall(SALT)[0])

    def _retire_saved(self, earlier: Run, inputs: Inputs) -> None:
        """A picture that a notebook no longer saves must not go on being published as if it did."""
        project, comparison = self.measurements.project, self.measurements.comparison
        for key, content in earlier.inputs.items():
            subject = key.startswith("saved:") and comparison.veil.unveil(key.removeprefix("saved:"))
            is_left = subject and subject not in inputs.written and subject not in inputs.read
            if subject and is_left and self.fingerprints.of(f"file:{subject}") == content:
                (target := project.cache_dir / "outdated" / subject).parent.mkdir(parents=True, exist_ok=True)
                shutil.move(project.root / subject, target)
                print(f"  {subject} is no longer saved by its notebook, and was moved to .cache/outdated/")

    def _delete(self, subjects: Iterable[str]) -> None:
        for subject in subjects:
            Path(self.fingerprints.locate(subject)).unlink(missing_ok=True)

    def record_interrupted(self, work: Path) -> None:
        """A run that was killed may have left a memo."""
        for notes in work.glob("*/notes"):
            with suppress(OSError, ValueError, KeyError):
                setup = notes.with_name("setup.json")
                script = self.measurements.statuses[json.loads(setup.read_bytes())["script"]].script
                trace = read_trace([notes])
                inputs = inputs_of(script, trace, self.fingerprints, os.environ, [], setup.stat().st_ctime_ns)
                self._memos(script, {}).follow(inputs, is_repeat=False, fresh=())
        self.memory.save()


def _advice(script: Script, outdated: dict[str, Outdated]) -> str:
    first, *others = sorted(outdated)
    (cause, feeder), files, them = outdated[first], first, "them" if others else "it"
    if others:
        files += f" and {len(others)} more such file{'s' * (len(others) > 1)}"
        files += f" in {posixpath.commonpath([name.lstrip('/') for name in outdated]) or '.'}/"
    remedy = f"delete {them} to have that work done again"
    if feeder:
        remedy = f"run 'measurepress measure --force {feeder}'"
    advice = (
        f"it read {files}, which {feeder or 'an earlier run'} wrote, and since then {cause}; "
        f"{remedy}, or list {them} in INPUTS to vouch for {them} as data"
    )
    if not feeder and cause.endswith(".py changed"):
        commands = (
            f"'measurepress accept {script.name}' and then 'measurepress measure --force {script.name}'"
        )
        advice += f"; if that edit cannot affect {them}, run {commands}"
    return advice
