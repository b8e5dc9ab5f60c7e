"""The entries of [tool.measurepress.imports]."""

import keyword
import re
from typing import Any

from measurepress.measuring.imports.matching import fault_in
from measurepress.measuring.scripts import Script
from measurepress.problems import Problem, ProblemsFound, suggest
from measurepress.project import Project

OPTIONS = {
    "path": 'text, such as "logs/{optimiser}/seed{seed}"',
    "note": 'text, such as "8 H100s, December 2026"',
    "columns": 'a list of names, such as ["loss", "accuracy"]',
    "run": 'a pattern for the names of the runs, such as "{optimiser}-seed{seed}"',
}


def read_import(project: Project, name: str) -> Script:
    entry, line = project.settings.imports[name], project.setting_line("imports", name)
    given = entry if isinstance(entry, dict) else {"path": entry}
    if fault := _fault(name, given):
        raise ProblemsFound(Problem("pyproject.toml", line, fault))
    declared = {"note": "", **given, "path": given["path"].replace("\\", "/")}
    return Script(name, "pyproject.toml", "import", line, line, declared=declared)


def _fault(name: str, given: dict[str, Any]) -> str:
    if not name.isidentifier() or keyword.iskeyword(name):
        better = re.sub(r"\W", "_", name).lstrip("0123456789_") or "runs"
        return f"articles cannot spell '{name}'; call this import {better}{'_' * keyword.iskeyword(better)}"
    for option, value in given.items():
        if option not in OPTIONS:
            return f"unknown option '{option}' of the import {name}{suggest(option, OPTIONS)}"
        is_names = isinstance(value, list) and value and all(isinstance(each, str) for each in value)
        if not (is_names if option == "columns" else isinstance(value, str)):
            return f"the {option} of the import {name} must be {OPTIONS[option]}"
    if not given.get("path"):
        return f'the import {name} needs a path, as in {name} = {{ path = "logs/seed{{seed}}.csv" }}'
    return fault_in(given["path"]) or fault_in(given.get("run", ""))
