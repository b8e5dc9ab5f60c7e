"""Whose outputs a notebook's page shows: those of its stored run, or those that are saved in the file."""

from pathlib import Path
from typing import Any, NamedTuple

from measurepress.articles.article import Asset, Materials
from measurepress.articles.project_files import ProjectFiles
from measurepress.articles.variables import state_of_result
from measurepress.files import digest
from measurepress.measuring.notebooks import name_of
from measurepress.measuring.results import Result, measured_file
from measurepress.measuring.scripts import Script
from measurepress.measuring.storage.runs import Run
from measurepress.notebooks.cells import SWITCHES, Cell, Notebook, Output, settings_in
from measurepress.notebooks.outputs import tidy
from measurepress.problems import Problem, ProblemsFound


class HeldFiles(ProjectFiles):
    """Also has the pictures within the notebook, under the paths that a run would have stored them at."""

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self.held: dict[str | None, bytes] = {}
        self.attachments: list[dict[str, str]] = []

    def name_for(self, data: bytes, suffix: str) -> str:
        """An expression for these bytes, which a link or an image takes as it does a measured file."""
        self.attachments.append(self.attach(data, suffix))
        return f"_attachments[{len(self.attachments) - 1}]"

    def attach(self, data: bytes, suffix: str) -> dict[str, str]:
        file = {"$file": digest(data)[:20] + suffix}
        self.held[measured_file(file)] = data
        return file

    def exists(self, path: str) -> bool:
        return path in self.held or super().exists(path)

    def read(self, path: str) -> bytes:
        return self.held[path] if path in self.held else super().read(path)

    def asset(self, path: str) -> Asset:
        asset = super().asset(path)
        return asset._replace(source=self.held[path]) if path in self.held else asset


class Outputs(NamedTuple):
    result: Result
    by_cell: dict[int, list[Output]]  # by the index of the cell
    variables: dict[str, Any]  # the history of each
    others: list[str]  # the names of the other measurements
    depends_on: dict[str, str]  # as in `Summary.results`
    is_saved: bool = False
    is_provisional: bool = False  # in the preview, until the notebook has been run
    fault: str | None = None  # why there are none; empty if that is reported with the measurement
    fault_place: int = 1


def choose_outputs(source: str, notebook: Notebook, materials: Materials, files: HeldFiles) -> Outputs:
    path, running = f"content/{source}", [index for index, cell in enumerate(notebook.cells) if cell.runs]
    result = next((each for each in materials.results.values() if each.script == path), None)
    stored = (result and result.value) or {}
    fits = "cells" in stored and len(stored["cells"]) == len(running)
    variables = stored["variables"] if fits else {}
    others = [name for name, each in materials.results.items() if each is not result]
    depends_on = {result.name: state_of_result(result, materials)} if result else {}
    if result and fits and depends_on[result.name] == result.identity:
        return Outputs(
            result, dict(zip(running, stored["cells"], strict=True)), variables, others, depends_on
        )

    name, should_run = result.name if result else name_of(source, others), notebook.is_run and bool(running)
    saved = Outputs(
        _as_saved(name, path, is_stale=should_run), {}, variables, others, depends_on, True, should_run
    )
    switch = settings_in(notebook.front).get("run")
    if switch and switch.word not in SWITCHES:
        return saved._replace(fault=f"'{switch.word}' is neither true nor false", fault_place=switch.line)
    if should_run and (
        foreign := next((each for each in notebook.running if each.language != "python"), None)
    ):
        advice = "to publish the outputs that are saved in it, put 'run: false' in its front matter"
        fault = f"this notebook has code in {foreign.language.title()}, and only Python is run; {advice}"
        return saved._replace(fault=fault, fault_place=foreign.line)
    if should_run and not materials.drafts:
        return saved._replace(fault="", is_provisional=False)
    cells = enumerate(notebook.cells)
    return saved._replace(by_cell={index: _saved_in(cell, path, files) for index, cell in cells if cell.runs})


def _saved_in(cell: Cell, path: str, files: HeldFiles) -> list[Output]:
    try:
        return tidy(cell.saved, files.attach, is_run=False)
    except (KeyError, TypeError, ValueError, AttributeError):
        message = "the outputs that are saved in this cell are damaged; run it again in Jupyter"
        raise ProblemsFound(Problem(path, cell.line, message)) from None


def _as_saved(name: str, path: str, is_stale: bool) -> Result:
    provenance = {"saved": True, "stale": is_stale, "versions": {}, "device": "", "seconds": 0}
    run = Run.of({}, params={}, inputs={}, upstream={}, files={}, attached=[], provenance=provenance)
    return Result.of(Script(name, path, "notebook"), {"": run})
