"""Runs one point in a process of its own. The same code serves this machine and a cluster's workers."""

import json
import os
import platform
import shlex
from dataclasses import replace
from pathlib import Path
from typing import Any

from measurepress.measuring.running.gpus import Gpus
from measurepress.measuring.running.jobs import Job, Outcome
from measurepress.measuring.running.launcher import Ending, Launcher
from measurepress.measuring.running.libraries import versions_of
from measurepress.measuring.running.processes import Python, Say
from measurepress.measuring.running.repeats import Turns, made_by, set_aside
from measurepress.measuring.running.timings import Watched, needs_plain_run
from measurepress.measuring.storage.checkpoints import manifest_of
from measurepress.measuring.storage.runs import Run
from measurepress.measuring.tracking import reach
from measurepress.measuring.tracking.fingerprints import Fingerprints
from measurepress.measuring.tracking.inputs import inputs_of
from measurepress.measuring.tracking.trace import Trace, read_trace
from measurepress.problems import Problem


class Runner:
    def __init__(self, fingerprints: Fingerprints, launcher: Launcher, cores: int) -> None:
        self.fingerprints, self.project = fingerprints, fingerprints.project
        self.launcher, self._cores = launcher, cores
        self._gpus, self._turns = Gpus(), Turns()
        self._hindered: set[str] = set()  # the measurements that cannot run while the kernel reports

    def run(self, job: Job, work: Path, say: Say) -> Outcome:
        """`work` is an empty folder under .cache/work/. The run's files are left in it."""
        with self._gpus.lend(job.has_company) as variables:
            job.write_request(self.project.root, work, variables)
            started = (work / "setup.json").stat().st_ctime_ns
            with self._turns.together():
                ending = self._watch(job, work, say)
                trace = read_trace(ending.notes)
                if not self._needs_plain_run(job, work, ending, trace):
                    return self._conclude(job, work, ending, trace, started)
            return self._run_plain(job, work, say, trace, ending, started)

    def _run_plain(
        self, job: Job, work: Path, say: Say, trace: Trace, watched: Ending, started: int
    ) -> Outcome:
        """The watched run gives the inputs, and this one the values."""
        say("it returns a time or a size, so it runs once more without being watched")
        is_alone = job.script.declared.get("ALONE") is not False
        environment = (replace(job, threads=self._cores) if is_alone else job).environment
        python = Python(self.project.root, job.script, environment)
        with self._turns.alone() if is_alone else self._turns.together():
            with set_aside(made_by(trace, self.project), work):
                ending = self.launcher.run_plain(python, work, say)
            return self._conclude(job, work, ending, read_trace(watched.notes), started)

    def _watch(self, job: Job, work: Path, say: Say) -> Ending:
        python = Python(self.project.root, job.script, job.environment)
        without_kernel = replace(python, environment=job.environment | {"MEASUREPRESS_WATCH": "0"})
        first = without_kernel if job.script.name in self._hindered else python
        ending = self.launcher.run_watched(first, work, say)
        if not ending.hindrance:
            return ending
        say(f"{ending.hindrance}, so it starts again with only Python's own reads watched")
        self._hindered.add(job.script.name)
        with set_aside(made_by(read_trace(ending.notes), self.project), work):
            return self.launcher.run_watched(without_kernel, work, say)

    def _needs_plain_run(self, job: Job, work: Path, ending: Ending, trace: Trace) -> bool:
        if ending.status or not (work / "reply.json").exists() or self._misconduct(job, trace):
            return False
        reply = json.loads((work / "reply.json").read_bytes())
        if "error" in reply:
            return False
        reads_back = any(trace.is_written(path) for path in trace.paths("read"))
        shares_files = job.are_files_used or bool(reply["attached"]) or reads_back
        return needs_plain_run(
            Watched(job.script, work, trace, reply["seconds"], reply["process"], shares_files)
        )

    def _conclude(self, job: Job, work: Path, ending: Ending, trace: Trace, started: int) -> Outcome:
        given = [job.params, job.arguments]
        inputs = inputs_of(job.script, trace, self.fingerprints, job.environment, given, started)
        if problem := self._misconduct(job, trace):
            return Outcome(inputs=inputs, problem=problem)
        if ending.status or not (work / "reply.json").exists():
            status = ending.status
            how = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
            begun = job.script.declared.get("cells", [])[: len(trace.cells)]
            line = begun[-1]["line"] if begun else job.script.line
            problem = Problem(job.script.path, line, f"{job.title} {how} before it returned a result")
            return Outcome(inputs=inputs, problem=problem)
        reply = json.loads((work / "reply.json").read_bytes())
        if "error" in reply:
            problem, traceback = describe_failure(job, reply, self.project.root)
            return Outcome(inputs=inputs, problem=problem, traceback=traceback)
        for entry in reach.declared_entries(job.script):
            if not reach.matches(self.project, entry):
                message = f"'{entry}' in INPUTS matches nothing; give a path from the project's root"
                return Outcome(inputs=inputs, problem=job.script.problem(message, "INPUTS"))
        provenance = {
            "versions": {"Python": platform.python_version(), **versions_of(inputs.libraries)},
            **reply["hardware"],
            "seconds": round(reply["seconds"], 2),
            **({"told": reply["told"]} if reply["told"] else {}),
            **({"unseen": inputs.unseen} if inputs.unseen else {}),
        }
        return Outcome(collect_run(job, work, reply, provenance), inputs)

    def _misconduct(self, job: Job, trace: Trace) -> Problem | None:
        """A script may write nothing in content/, and a notebook may write no article."""
        content = os.path.join(self.project.content_dir, "")
        for path in (path for path in trace.touched if path.startswith(content)):
            has_tried = trace.is_written(path) or "vain write" in trace.touched[path].verbs
            if not has_tried or os.path.isdir(path):
                continue
            shown = Path(path).relative_to(self.project.root).as_posix()
            if job.script.kind != "notebook":
                return job.script.problem(
                    f"{job.title} writes {shown}, where it would go stale unnoticed; "
                    "return the figure, the image or a Path in `files` from measure(), "
                    f"and show it with a figure block: file: {{{{ {job.script.name}.NAME }}}}"
                )
            if path.endswith((".md", ".qmd", ".ipynb")):
                return job.script.problem(f"{job.title} writes the article {shown}; save it elsewhere")
        return None


def collect_run(job: Job, work: Path, reply: dict[str, Any], provenance: dict[str, Any]) -> Run:
    return Run.of(
        json.loads((work / "value.json").read_bytes()),
        params=job.params,
        inputs={},
        upstream=job.upstream,
        files=manifest_of(work / "files"),
        attached=sorted(set(reply["attached"])),
        provenance=provenance,
    )


def describe_failure(job: Job, reply: dict[str, Any], root: Path) -> tuple[Problem, str]:
    """With the traceback, if that helps."""
    path, line = job.script.path, job.script.return_line
    if reply.get("place"):
        file, line = Path(reply["place"][0]), reply["place"][1]
        path = (Path(os.path.relpath(file, root)) if file.drive == root.drive else file).as_posix()
    if reply.get("breakpoint"):
        axes = (
            f"{axis}={value if isinstance(value, str) else json.dumps(value)}"
            for axis, value in job.params.items()
        )
        command = shlex.join(["measurepress", "debug", job.script.name, *axes])
        return Problem(path, line, f"{job.title} stopped at a breakpoint; remove it, or run: {command}"), ""
    package = (reply.get("missing") or ".").partition(".")[0]
    if package and package == reply["missing"]:
        needed = '"measurepress[notebooks]"' if package == "IPython" else package
        message = (
            f"{job.script.name} must run because {job.cause}, but '{package}' is not installed; "
            f"install it (pip install {needed}), or undo the change"
        )
        return Problem(path, line, message), ""
    return Problem(path, line, f"{job.title} failed: {reply['error']}"), reply.get("traceback", "")
