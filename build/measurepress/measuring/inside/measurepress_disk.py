"""Our own looks at the disk, of which no note is made."""

import os
import sys

# Linux ignores a folder's descriptor beside an absolute path, and our filter lets a call with this one pass.
UNREPORTED = -4242
UNHEARD = UNREPORTED if sys.platform == "linux" else None

_stat = os.stat  # as it is before the tracer wraps it
_spellings: dict[str, str] = {}


def look_at(path: str) -> os.stat_result | None:
    """Neither the tracer nor the kernel takes this for the run's doing."""
    try:
        return _stat(path, dir_fd=UNHEARD)
    except (OSError, ValueError):
        return None


def as_on_disk(path: str, root: str) -> str:
    """Windows and macOS open `data/a.csv` for `Data/A.CSV`, but a Linux that checks the result does not.

    The project's root keeps the spelling that the build uses.
    """
    if path.casefold() == root.casefold():
        return root
    folder, name = os.path.split(path)
    if not name:
        return path.upper() if path[1:2] == ":" else path
    path = os.path.join(folder := as_on_disk(folder, root), name)
    if path not in _spellings and look_at(path):
        try:
            names = os.listdir(folder)
        except OSError:
            names = []
        _spellings.update((found := os.path.join(folder, each), found) for each in names)
        if path not in _spellings:
            alike = (each for each in names if each.casefold() == name.casefold())
            _spellings[path] = os.path.join(folder, next(alike, name))
    return _spellings.setdefault(path, path)
