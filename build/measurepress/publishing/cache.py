"""What one build leaves for the next. Anything here may vanish at any time between builds."""

import os
import pickle
import sys
from contextlib import suppress
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

import measurepress
from measurepress.files import digest, signature, write_whole

LIBRARIES = (
    "markdown",
    "jinja2",
    "plotly",
    "rcssmin",
    "rjsmin",
    "pygments",
    "math_core",
    "pybtex",
    "PIL",
    "resvg_py",
    "pylatexenc",
    "nh3",
    "imagesize",
    "tinycss2",
    "yaml",
    "pagefind",
)


@cache
def generator_key() -> str:
    """Changes with the generator's code and with its libraries, none of which it has to import."""
    files = [
        os.path.join(folder, name)
        for folder, _, names in os.walk(os.path.dirname(measurepress.__file__))
        for name in names
        if name.endswith(".py")
    ]
    files += [str(spec.origin) for name in LIBRARIES if (spec := PathFinder.find_spec(name))]
    return digest(repr((sys.version, [signature(file) for file in sorted(files)])).encode())


class Cache:
    """With a `fallback`, it reads that folder too but never changes it."""

    def __init__(self, folder: Path, fallback: Path | None = None) -> None:
        self.folder = folder
        self._folders = [str(each) for each in (folder, fallback) if each]

    def load(self, name: str) -> Any:
        for folder in self._folders:
            with suppress(Exception), open(f"{folder}/{name}", "rb") as file:  # damage can raise anything
                # The key is particular to this installation, so a file from elsewhere is never unpickled.
                if file.readline() == f"{generator_key()}\n".encode():
                    return pickle.loads(file.read())
        return None

    def save(self, name: str, value: Any) -> None:
        write_whole(self.folder / name, f"{generator_key()}\n".encode() + pickle.dumps(value))

    def remove(self, name: str) -> None:
        (self.folder / name).unlink(missing_ok=True)
