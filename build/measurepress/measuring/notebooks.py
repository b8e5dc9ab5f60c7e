"""The notebooks in content/ as measurements."""

import ast
import os
import re
import warnings
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from measurepress.files import digest
from measurepress.measuring.scripts import Script, declared_value
from measurepress.measuring.tracking.code import NOT_COMPUTATION, assigned_name, parse, words_of
from measurepress.notebook_files import MAX_NOTEBOOK_BYTES
from measurepress.notebooks.cells import Cell
from measurepress.notebooks.names import measurements_loaded, names_read, variables_named
from measurepress.notebooks.reading import read_notebook
from measurepress.problems import ProblemsFound, suggest
from measurepress.project import open_project

DECLARATIONS = {"INPUTS", "ALONE", "TIMINGS", "TOLERANCE", "COMPARABLE"}


def name_of(source: str, taken: Collection[str]) -> str:
    """content/blog/post.ipynb is "blog.post". It keeps its suffix if another measurement has that name."""
    # Readers type it in a command.
    whole = re.sub(r"-*[^\w.-][^\w.]*", "-", source.replace("/", ".")).lstrip("-")
    stem = whole.rpartition(".")[0].rstrip("-")
    return whole if stem.casefold() in map(str.casefold, taken) else stem


def read_measurement(file: Path, source: str, others: Collection[str], drafts: bool) -> Script | None:
    """None if there is nothing to run. What is wrong with the file is reported with its page."""
    path = f"content/{source}"
    if file.with_suffix(".md").exists():  # Both would be one page.
        return None
    try:
        with file.open("rb") as opened:
            notebook = read_notebook(path, opened.read(min(file.stat().st_size, MAX_NOTEBOOK_BYTES) + 1))
    except ProblemsFound:
        return None
    cells, is_draft = notebook.running, notebook.is_draft or "_drafts" in source.split("/")
    if not notebook.is_run or {cell.language for cell in cells} != {"python"} or (is_draft and not drafts):
        return None
    wanted, trees = variables_named(notebook, others), [_parsed(cell) for cell in cells]
    declaring = DECLARATIONS - names_read(notebook, DECLARATIONS) - wanted.keys()
    statements = {
        name: each
        for tree in trees
        if tree
        for each in tree.body
        if (name := assigned_name(each)) in declaring
    }
    declared = {name: declared_value(path, name, each) for name, each in statements.items()}
    declared |= {
        "cells": [_for_the_run(cell) for cell in cells],
        "marks": list(_marks(cells, trees, declaring & set(NOT_COMPUTATION))),
        "wanted": wanted,
    }
    return Script(
        name=name_of(source, others),
        path=path,
        kind="notebook",
        line=cells[0].line,
        return_line=cells[0].line,
        parameters=measurements_loaded(notebook, others),
        declared=declared,
        declared_lines={name: each.lineno for name, each in statements.items()},
    )


def _for_the_run(cell: Cell) -> dict[str, Any]:
    errors = [output for output in cell.saved if output.get("output_type") == "error"]
    return {"code": cell.text, "line": cell.line, "may_raise": cell.is_on("error"), "saved_errors": errors}


def _parsed(cell: Cell) -> ast.Module | None:
    """With the lines of the file, and a call in place of each magic."""
    as_calls = re.sub(r"(?m)^([ \t]*(?:\w+ *= *)?)([%!].*)", lambda at: f"{at[1]}_({at[2]!r})", cell.text)
    for source in () if cell.text.startswith("%%") else (cell.text, as_calls):
        with suppress(SyntaxError, ValueError, RecursionError):
            tree = parse(source.encode())
            if tree.body and isinstance(last := tree.body[-1], ast.Expr):
                rest = source.encode().split(b"\n")[(last.end_lineno or 1) - 1][last.end_col_offset :]
                tree.body += [] if rest.lstrip().startswith(b";") else [ast.Return()]  # It shows its result.
            return ast.increment_lineno(tree, cell.line - 1)
    return None


def _marks(cells: list[Cell], trees: list[ast.Module | None], settings: set[str]) -> Iterator[str]:
    """One for no cell yet, and then one for each cell together with all before it.

    Comments and layout do not count, and nor do the declarations that only say how to run or to compare.
    """
    shows_source = any("getsource" in cell.text or "??" in cell.text for cell in cells)
    yield (mark := digest(b"notebook"))
    for cell, tree in zip(cells, trees, strict=True):
        meaning = cell.text
        if tree and not shows_source:
            statements = [each for each in tree.body if assigned_name(each) not in settings]
            meaning = " ".join(words_of(statements, keep_docstrings=True))
        yield (mark := digest(f"{mark} {meaning}".encode()))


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
