"""Produces the value of a notebook, with the functions that `measurepress_script` describes."""

import json
import os
import sys
from pathlib import Path
from typing import Any

import measurepress_notes as notes

# Under `python build.py` the package is not installed.
sys.path.append(os.path.dirname(os.path.dirname(os.path.dirname(notes.HERE))))
from measurepress_cells import run_notebook

from measurepress.notebooks.reading import read_notebook

sys.path.pop()


def opening(path: str) -> str:
    notes.note("excused", path, again=True)  # Only its code counts, and the build marks that itself.
    cells = read_notebook(path, Path(path).read_bytes()).running
    lines = (line for cell in cells[:1] for line in cell.lines if not line.startswith("%matplotlib"))
    imports = []
    for line in lines:
        if line.startswith(("import ", "from ")) and not line.rstrip().endswith(("(", "\\", ",")):
            imports.append(line)
        elif line.strip() and not line.startswith("#"):
            break
    return "\n".join(["import IPython", *imports])


def produce(request: dict[str, Any], provenance: dict[str, Any]) -> object:
    return run_notebook(request)


def encode(value: object, _: object) -> str:
    """It is plain already, and its pictures are attached."""
    return json.dumps(value)
