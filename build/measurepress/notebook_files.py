"""Which files are notebooks. Every build asks, so this is apart from the package that reads them."""

import os
import unicodedata
from collections.abc import Iterator
from pathlib import Path

MAX_NOTEBOOK_BYTES = 100_000_000  # Most of a large notebook is the pictures that are saved in it.


def is_notebook(path: str) -> bool:
    return path.lower().endswith((".ipynb", ".qmd"))


def notebooks_in(content: Path) -> Iterator[tuple[str, Path]]:
    """Each with its path within content/, spelt as links spell it. Links out of the project are not run."""
    root, seen = content.parent.resolve(), set[str]()
    for folder, folders, names in os.walk(content, followlinks=True):
        real = os.path.realpath(folder)
        is_new = real not in seen and Path(real).is_relative_to(root)
        seen.add(real)
        folders[:] = sorted(name for name in folders if is_new and not name.startswith("."))
        for name in sorted(filter(is_notebook, names)) if is_new else ():
            file = Path(folder, name)
            if not name.startswith((".", "~$")) and file.is_file() and file.resolve().is_relative_to(root):
                yield unicodedata.normalize("NFC", file.relative_to(content).as_posix()), file
