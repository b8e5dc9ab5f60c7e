"""The notebooks in content/ as measurements."""

import ast
import os
import re
import warnings
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from measurepress.files import digest
from measurepress.measuring.scripts import Script
from measurepress.measuring.tracking.code import parse, words_of
from measurepress.notebook_files import MAX_NOTEBOOK_BYTES
from measurepress.notebooks.cells import Cell
from measurepress.notebooks.names import measurements_loaded, variables_named
from measurepress.notebooks.reading import read_notebook
from measurepress.problems import ProblemsFound, suggest
from measurepress.project import open_project


def name_of(source: str, taken: Collection[str]) -> str:
    """content/blog/post.ipynb is "blog.post". It keeps its suffix if another measurement has that name."""
    whole = re.sub(r"-*[^\w.-][^\w.]*", "-", source.replace("/", ".")).lstrip(
        "-"
    )  # Readers type it in a command.
    stem = whole.rpartition(".")[0]
    return whole if stem.casefold() in map(str.casefold, taken) else stem


def read_measurement(file: Path, source: str, others: Collection[str], drafts: bool) -> Script | None:
    """None if there is nothing to run. What is wrong with the file is reported with its page."""
    path = f"content/{source}"
    try:
        with file.open("rb") as opened:
            notebook = read_notebook(path, opened.read(min(file.stat().st_size, MAX_NOTEBOOK_BYTES) + 1))
    except ProblemsFound:
        return None
    cells, is_draft = notebook.running, notebook.is_draft or "_drafts" in source.split("/")
    if not notebook.is_run or {cell.language for cell in cells} != {"python"} or (is_draft and not drafts):
        return None
    declared = {
        "cells": [_for_the_run(cell) for cell in cells],
        "marks": list(_marks(cells)),
        "wanted": variables_named(notebook, others),
    }
    declared |= _inputs(cells)
    uses, line = measurements_loaded(notebook, others), cells[0].line
    return Script(name_of(source, others), path, "notebook", line, line, uses, declared=declared)


def _for_the_run(cell: Cell) -> dict[str, Any]:
    errors = [output for output in cell.saved if output.get("output_type") == "error"]
    return {"code": cell.text, "line": cell.line, "may_raise": cell.is_on("error"), "saved_errors": errors}


def _inputs(cells: list[Cell]) -> dict[str, list[str]]:
    """What a line such as `INPUTS = ["data/*.bin"]` declares, as it does in a script."""
    lists = [each for cell in cells for each in re.findall(r"(?m)^INPUTS *= *\[([^\[\]]*)\]", cell.text)]
    return {"INPUTS": re.findall(r"""["']([^"'\n]+)["']""", lists[-1])} if lists else {}


def _marks(cells: list[Cell]) -> Iterator[str]:
    """One for no cell yet, and then one for each cell together with all before it."""
    shows_source = any("getsource" in cell.text or "??" in cell.text for cell in cells)
    yield (mark := digest(b"notebook"))
    for cell in cells:
        yield (mark := digest(f"{mark} {cell.text if shows_source else _meaning(cell.text)}".encode()))


def _meaning(code: str) -> str:
    """Apart from comments and layout. A last semicolon counts, since it hides the cell's result."""
    magics_as_calls = re.sub(r"(?m)^([ \t]*(?:\w+ *= *)?)([%!].*)", lambda at: f"{at[1]}_({at[2]!r})", code)
    for source in () if code.startswith("%%") else (code, magics_as_calls):
        try:
            tree: ast.Module = parse(source.encode())
        except (SyntaxError, ValueError, RecursionError):
            continue
        last = tree.body[-1] if tree.body else ast.Pass(end_lineno=1, end_col_offset=0)
        rest = source.encode().split(b"\n")[(last.end_lineno or 1) - 1][last.end_col_offset :]
        is_quiet = rest.lstrip().startswith(b";")
        return " ".join([*words_of(tree, keep_docstrings=True), ";" * is_quiet])
    return code


def stored_value(name: str) -> Any:
    """For `measurepress.load` outside a build, in any folder of the project."""
    from measurepress.measuring import assess
    from measurepress.measuring.imports.stored import rows_of
    from measurepress.measuring.results import measured_file

    here = Path(os.getcwd())
    folders = (here, *here.parents)
    root = next(
        (each for each in folders if (each / "content").is_dir() and (each / "measure").is_dir()), None
    )
    if not root:
        raise LookupError(f"{here} is not within a project that has the folders content/ and measure/")
    measurements = assess(open_project(root))
    known = [each for each, status in measurements.statuses.items() if status.script.kind != "notebook"]
    if name not in known:
        raise LookupError(f"there is no measurement '{name}'{suggest(name, known)}")
    value = measurements.results[name].value
    if value is not None and measurements.statuses[name].script.kind == "import":
        value = rows_of(measurements.results[name].runs[0].value)
    if value is None:
        raise LookupError(f"{name} has no result yet; run 'measurepress measure {name}'")
    if cause := measurements.stale.get(name):
        warnings.warn(f"{name} is stale: {cause}; run 'measurepress measure {name}'", stacklevel=3)

    def as_in_a_build(part: Any) -> Any:
        if file := measured_file(part):
            return root / file
        if isinstance(part, dict):
            return {key: as_in_a_build(item) for key, item in part.items()}
        return part if isinstance(part, str | int | float | None) else list(map(as_in_a_build, part))

    return as_in_a_build(value)
