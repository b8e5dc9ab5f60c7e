"""Produces the value of a notebook, with the functions that `measurepress_script` describes."""

import json
import os
import re
import sys
from itertools import takewhile
from pathlib import Path
from typing import Any

import measurepress_notes as notes

# Under `python build.py` the package is not installed.
sys.path.append(os.path.dirname(os.path.dirname(os.path.dirname(notes.HERE))))
from measurepress_cells import run_notebook

from measurepress.notebooks.reading import read_notebook

sys.path[-1] = notes.HERE  # for the shell, which is imported once the notebook's folder has taken its place

# Libraries read these as they load, which may be in the host.
os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"
os.environ["PLOTLY_RENDERER"] = "plotly_mimetype"
os.environ.setdefault("SOURCE_DATE_EPOCH", "0")  # Matplotlib would put the time into each saved PDF and SVG.
# Others may look for IPython's shell as they load, and the host has none.
NEEDS_NO_SHELL = re.compile(
    r"(?:import|from) (?:numpy|pandas|matplotlib|seaborn|scipy|sklearn|torch|plotly)\b[\w .]*"
)


def opening(path: str) -> str:
    if notes.notes_file:  # Only its code counts, and the build marks that itself.
        notes.note("excused", path, again=True)
    cells = read_notebook(path, Path(path).read_bytes()).running
    lines = (line.partition("#")[0].rstrip() for cell in cells for line in cell.lines)
    statements = (line for line in lines if line and not line.startswith("%matplotlib"))
    harmless = takewhile(lambda line: NEEDS_NO_SHELL.fullmatch(line) or _is_standard(line), statements)
    return "\n".join(["import IPython", *filter(NEEDS_NO_SHELL.fullmatch, harmless)])


def _is_standard(line: str) -> bool:
    found = re.match(r"(?:import|from) (\w+)", line)
    return bool(found and found[1] in sys.stdlib_module_names and ";" not in line)


def produce(request: dict[str, Any], provenance: dict[str, Any]) -> object:
    return run_notebook(request)


def encode(value: object, _: object) -> str:
    """It is plain already, and its pictures are attached."""
    return json.dumps(value)
