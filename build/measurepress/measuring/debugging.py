"""Runs one point on the terminal, where a debugger works, and stores nothing."""

import json
import signal
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from measurepress import measuring
from measurepress.cores import count_cores
from measurepress.measuring.freshness import Measurements
from measurepress.measuring.running.arguments import Source, make_job
from measurepress.measuring.running.processes import Python
from measurepress.measuring.running.runner import collect_run, describe_failure
from measurepress.measuring.scripts import Params, Script, label
from measurepress.measuring.storage import checkpoints
from measurepress.problems import ProblemsFound, suggest
from measurepress.project import Project

LONGEST_ANSWER = 4000


def debug(project: Project, name: str, choices: list[str]) -> None:
    measurements = measuring.assess(project)
    script = measurements.statuses[measuring.select(measurements, [name])[0]].script
    if script.kind == "import":
        raise ProblemsFound(script.problem(f"{name} is an import, and has no code to debug"))
    params = _choose_point(script, choices)
    with tempfile.TemporaryDirectory(prefix="measurepress-") as folder:
        value = _Debugger(measurements, Path(folder)).run(script, params).run.value
    answer = json.dumps(value, ensure_ascii=False)
    print(
        f"It returned {answer[:LONGEST_ANSWER]}{' …' * (len(answer) > LONGEST_ANSWER)}\nNothing was stored."
    )


def _choose_point(script: Script, choices: list[str]) -> Params:
    """An axis that is not named takes its first value."""
    params = script.points()[0]
    for choice in choices:
        axis, _, text = choice.partition("=")
        if axis not in script.axes:
            raise ProblemsFound(
                script.problem(f"there is no axis '{axis}'{suggest(axis, script.axes)}", "SWEEP")
            )
        values = script.axes[axis]
        spellings = {spell(value): value for spell in (json.dumps, str) for value in values}
        numbers = {float(value): value for value in values if type(value) in (int, float)}
        try:
            params[axis] = spellings[text] if text in spellings else numbers[float(text)]
        except (KeyError, ValueError):
            message = f"the axis '{axis}' has no value '{text}'; choose from {', '.join(map(str, values))}"
            raise ProblemsFound(script.problem(message, "SWEEP")) from None
    return params


class _Debugger:
    def __init__(self, measurements: Measurements, folder: Path) -> None:
        self.measurements, self.project, self.folder = measurements, measurements.project, folder
        self._ran: dict[tuple[str, str], Source] = {}

    def run(self, script: Script, params: Params) -> Source:
        def source_of(other: Script, point: Params) -> Source:
            return self._upstream(other, point, needs_files=f"{other.name}_files" in script.parameters)

        if script.kind == "import":
            from measurepress.measuring.imports.reading import import_run

            return Source.stored(
                self.project, script.name, import_run(script, self.measurements.fingerprints)
            )
        job = replace(make_job(script, params, source_of, "it is being debugged"), threads=count_cores())
        work = Path(tempfile.mkdtemp(dir=self.folder))
        job.write_request(self.project.root, work, {})
        print(f"Running {job.title}")
        python = Python(self.project.root, script, job.environment | {"PYTHONDONTWRITEBYTECODE": "1"})
        command = python.command("worker", str(work), "terminal")
        handler = signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is the debugger's
        try:
            status = subprocess.run(command, cwd=python.folder, env=python.environment).returncode
        finally:
            signal.signal(signal.SIGINT, handler)
        if not (work / "reply.json").exists():
            raise ProblemsFound(
                script.problem(f"{job.title} ended with status {status} before it returned a result")
            )
        reply = json.loads((work / "reply.json").read_bytes())
        if reply.get("breakpoint"):
            raise ProblemsFound(script.problem(f"{job.title} was stopped in the debugger"))
        if "error" in reply:
            problem, traceback = describe_failure(job, reply, self.project.root)
            print(traceback, end="", file=sys.stderr)
            raise ProblemsFound(problem)
        return Source(collect_run(job, work, reply, {}), str(work / "files"), str(work / "attached"))

    def _upstream(self, script: Script, params: Params, needs_files: bool) -> Source:
        """The stored run if it is fresh and whole, or else a new one."""
        status, point = self.measurements.statuses[script.name], label(params)
        if (script.name, point) not in self._ran:
            run = None if point in status.causes else status.runs[point]
            if run and (not needs_files or checkpoints.has_files(self.project, script.name, run)):
                return Source.stored(self.project, script.name, run)
            self._ran[script.name, point] = self.run(script, params)
        return self._ran[script.name, point]
