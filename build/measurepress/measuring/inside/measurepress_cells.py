"""Runs a notebook's cells from top to bottom, in the process of its measurement."""

import hashlib
import json
import os
import re
import traceback
from functools import partial
from itertools import dropwhile
from pathlib import Path
from typing import Any

import measurepress_notes as notes
from measurepress_files import Attachments, BadResult
from measurepress_plain import encode

from measurepress.notebooks import loading
from measurepress.notebooks.cells import Output
from measurepress.notebooks.outputs import error_output, is_among, tidy
from measurepress.notebooks.variables import Keeper, Span
from measurepress.problems import place

ALLOWING = "if it is meant to, begin the cell with '#| error: true'"


class CellFailed(Exception):
    def __init__(self, reply: dict[str, Any]) -> None:
        self.reply = reply  # as the worker describes a crash


def run_notebook(request: dict[str, Any]) -> dict[str, Any]:
    """Returns the outputs of each cell, and the variables that the text names."""
    if request["terminal"]:
        raise BadResult("a notebook cannot be run in the terminal; open it in Jupyter, and use %debug there")
    from measurepress_shell import Shell

    declared, attachments, root = request["declared"], request["attachments"], request["root"]
    shell, loading.given = Shell.start(request["work"]), request["arguments"]
    keeper = Keeper(declared["wanted"], len(declared["cells"]), partial(_stored, attachments))
    first_lines: dict[str, int] = {}  # by the file name of a cell's frames
    with shell.outputs.caught():
        for done, cell in enumerate(declared["cells"], 1):
            if notes.notes_file:  # A memo that is written from now on stands for the cells so far.
                notes.note_moment()
                notes.note("cell", declared["marks"][done], again=True)
            name, error = shell.run(cell["code"])
            first_lines[name] = cell["line"]
            if error:
                output = error_output(type(error).__name__, _from_project(root, str(error)))
                if not cell["may_raise"] and not is_among(output, cell["saved_errors"]):
                    raise CellFailed(_failure(error, output, request, name, first_lines))
                shell.outputs.add(output)
            keeper.look(done, shell.user_ns)
    attach, shortened = partial(_attach, attachments), partial(_with_short_paths, root)
    cells = [tidy(map(shortened, outputs), attach, is_run=True) for outputs in shell.outputs.by_cell]
    return {"cells": cells, "variables": keeper.histories}


def _stored(attachments: Attachments, name: str, value: Any) -> Span:
    try:
        return {"value": json.loads(encode({name: value}, attachments))[name]}
    except BadResult as fault:
        return {"fault": str(fault).replace("return ", "make it ")}
    except Exception:  # The text can name any object, and the mistake is the text's.
        kind = type(value).__name__
        return {"fault": f"'{name}' is a {kind}, which cannot be stored; make it numbers, text or lists"}


def _attach(attachments: Attachments, data: bytes, suffix: str) -> dict[str, str]:
    name = hashlib.sha256(data).hexdigest()[:20] + suffix
    (attachments.work / "attached").mkdir(exist_ok=True)
    (attachments.work / "attached" / name).write_bytes(data)
    attachments.names.append(name)
    return {"$file": name}


def _from_project(root: str, text: str) -> str:
    """Where the project lies is private, and differs between machines."""
    whole = rf"(?<![\w.~/-]){re.escape(root)}(?:({re.escape(os.sep)})|(?![\w-]|\.\w))"
    return re.sub(whole, lambda found: "" if found[1] else ".", text) if root in text else text


def _with_short_paths(root: str, output: Output) -> Output:
    if "text" in output:
        return output | {"text": _from_project(root, output["text"])}
    data = output.get("data", {})
    texts = {kind: _from_project(root, text) for kind, text in data.items() if kind.startswith("text/")}
    return output | {"data": data | texts} if texts else output


def _failure(
    error: BaseException, said: Output, request: dict[str, Any], name: str, first_lines: dict[str, int]
) -> dict[str, Any]:
    """The line is that of the cell which was running. The traceback leads on from there."""
    path = Path(request["script"]).relative_to(request["root"]).as_posix()
    frames = list(dropwhile(lambda frame: frame.filename != name, traceback.extract_tb(error.__traceback__)))
    within = (
        frames[0].lineno if frames else getattr(error, "lineno", 1) if isinstance(error, SyntaxError) else 1
    )
    lines = []
    for frame in (each for each in frames if "IPython" not in Path(each.filename).parts):
        where = f"{_from_project(request['root'], frame.filename)}:{frame.lineno}"
        if frame.filename in first_lines:
            where = place(path, first_lines[frame.filename] + (frame.lineno or 1) - 1)
        lines.append(f"  {where}\n    {frame.line}\n")
    summary = " ".join(f"{said['ename']}: {said['evalue']}".split()).removesuffix(":")
    return {
        "error": str(error) if isinstance(error, BadResult) else f"{summary}; {ALLOWING}",
        "place": [request["script"], first_lines[name] + (within or 1) - 1],
        "missing": error.name if isinstance(error, ModuleNotFoundError) else None,
        "traceback": "".join(["Traceback (most recent call last):\n", *lines, summary, "\n"])
        if lines
        else "",
    }
