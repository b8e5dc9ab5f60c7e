"""A job is one point with all that it needs to run, and an outcome is what came of it."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from measurepress.measuring.scripts import Params, Script, label
from measurepress.measuring.storage.runs import Run
from measurepress.measuring.tracking.inputs import Inputs
from measurepress.problems import Problem

THREAD_LIMITS = [f"{library}_NUM_THREADS" for library in ("OMP", "MKL", "OPENBLAS", "NUMEXPR", "RAYON")]


def chosen_by_user() -> dict[str, str]:
    """What we would otherwise set. A cluster's worker has its own values, which must not decide."""
    return {name: os.environ[name] for name in (*THREAD_LIMITS, "PYTHONHASHSEED") if name in os.environ}


def wants_no_company(script: Script) -> bool:
    return bool(script.declared.get("ALONE", script.declared.get("TIMINGS")))


@dataclass(frozen=True)
class Job:
    script: Script
    params: Params
    arguments: dict[str, Any]
    folders: dict[str, str | list[str]]  # upstream files by parameter, relative to the project
    attached: dict[str, str]  # the files in upstream values: name -> path
    upstream: dict[str, str]
    cause: str
    has_company: bool = False  # other points may run at the same time
    threads: int = 1
    are_files_used: bool = False  # by a later measurement
    is_repeat: bool = False  # of a run that was void
    settings: dict[str, str] = field(default_factory=chosen_by_user)  # environment variables

    @property
    def title(self) -> str:
        return f"{self.script.name} ({label(self.params)})" if self.params else self.script.name

    @property
    def environment(self) -> dict[str, str]:
        ours = {"PYTHONHASHSEED": "0", "PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"}
        return {**os.environ, **dict.fromkeys(THREAD_LIMITS, str(self.threads)), **ours, **self.settings}

    def write_request(self, root: Path, work: Path, variables: dict[str, str]) -> None:
        (work / "files").mkdir(exist_ok=True)
        is_at_root = self.script.kind == "script"
        attached = {name: path if is_at_root else str(root / path) for name, path in self.attached.items()}
        request = {
            "root": str(root),
            "script": str(root / self.script.path),
            "declared": self.script.declared,
            "arguments": self.arguments,
            "folders": self.folders,
            "takes": [name for name in ("files", "provenance") if self.script.takes(name)],
        }
        (work / "request.json").write_text(json.dumps(request))
        setup = {"script": self.script.name, "attached": attached, "variables": variables}
        (work / "setup.json").write_text(json.dumps(setup))


@dataclass(frozen=True)
class Outcome:
    run: Run | None = None  # with no inputs yet: only the build can seal them
    inputs: Inputs = field(default_factory=Inputs)  # also of a run that failed, for what it wrote
    problem: Problem | None = None
    traceback: str = ""
