"""Makes a run that can be stored out of what a job brought back, or says why it cannot be."""

import json
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from measurepress.measuring.freshness import Measurements
from measurepress.measuring.running.jobs import Job, Outcome
from measurepress.measuring.scripts import label
from measurepress.measuring.storage.runs import Run
from measurepress.measuring.tracking.clues import Clues
from measurepress.measuring.tracking.comparison import HAD, local_topic, private_topic
from measurepress.measuring.tracking.inputs import Inputs, gather_inputs
from measurepress.measuring.tracking.memos import Memos, OutdatedMemo
from measurepress.measuring.tracking.outputs import settle_outputs
from measurepress.measuring.tracking.privacy import Veil
from measurepress.measuring.tracking.trace import read_trace


class Recorder:
    def __init__(self, measurements: Measurements) -> None:
        self.measurements, self.memory = measurements, measurements.memory
        stored = ((each.script, run) for each in measurements.statuses.values() for run in each.runs.values())
        self.memos = Memos(measurements.fingerprints, self.memory, stored)

    def record(self, job: Job, outcome: Outcome) -> Outcome:
        """With neither a run nor a problem if an input changed meanwhile, which voids the run."""
        if job.script.kind == "import":
            return outcome
        inputs, run = outcome.inputs, outcome.run
        upstream = {
            f"upstream:{name} {label(job.params)}": identity for name, identity in job.upstream.items()
        }
        settle_outputs(job.script, inputs, self.memos.writers, job.is_repeat)
        fresh = {name: each.script for name, each in self.measurements.statuses.items() if not each.causes}
        try:
            self.memos.follow(job.script, inputs, upstream, fresh)
        except OutdatedMemo as memo:
            if run:
                return Outcome(problem=job.script.problem(f"{job.title} would be stale: {memo}"))
        finally:
            self.memos.record(job.script, inputs, upstream)
            self.memory.save()
        if not run or inputs.changed:
            return replace(outcome, run=None)
        if clashes := [axis for axis, given in job.params.items() if run.value.get(axis, given) != given]:
            message = (
                f"{job.title} failed: the result's '{clashes[0]}' hides the axis of that name; rename it"
            )
            return Outcome(problem=job.script.problem(message)._replace(line=job.script.return_line))
        return Outcome(self._sealed(run, inputs), inputs)

    def _sealed(self, run: Run, inputs: Inputs) -> Run:
        veil = Veil(self.measurements.fingerprints)
        memos = {
            f"wrote:{name}": inputs.written[name] for name in inputs.sought if not veil.is_uncommitted(name)
        }
        sealed = veil.seal(inputs.marks | memos | ({"machine:local": True} if inputs.local else {}))
        run = replace(run, inputs=sealed.public)
        for key, name in sealed.present.items():  # now, as the build may never get to look at it again
            self.memory.add(HAD, [key, name])
        if sealed.private:
            self.memory.add(private_topic(run), sealed.private)
        if inputs.local:
            self.memory.add_latest(local_topic(run), inputs.local)
        self.memory.save()
        return run

    def record_interrupted(self, work: Path) -> None:
        """A run that was killed may have left a memo."""
        for notes in work.glob("*/notes"):
            with suppress(OSError, ValueError, KeyError):
                setup = notes.with_name("setup.json")
                script = self.measurements.statuses[json.loads(setup.read_bytes())["script"]].script
                clues = Clues(self.measurements.project, read_trace([notes]), set(), os.environ)
                inputs = gather_inputs(
                    script, clues, self.measurements.fingerprints, setup.stat().st_ctime_ns
                )
                self.memos.record(script, inputs, {})
        self.memory.save()
