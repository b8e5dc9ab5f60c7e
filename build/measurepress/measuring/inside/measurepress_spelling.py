"""Spells a path as the disk does. Windows and macOS open `Data/A.CSV` for `data/a.csv`; Linux does not."""

import os

_stat = os.stat
_spellings: dict[str, str] = {}


def exists(path: str) -> bool:
    """Without the tracer's hearing of it."""
    try:
        _stat(path)
    except (OSError, ValueError):
        return False
    return True


def as_on_disk(path: str, root: str) -> str:
    """The project's root keeps the spelling that the build uses."""
    if path.casefold() == root.casefold():
        return root
    folder, name = os.path.split(path)
    if not name:
        return path.upper() if path[1:2] == ":" else path
    path = os.path.join(folder := as_on_disk(folder, root), name)
    if path not in _spellings and exists(path):
        try:
            names = os.listdir(folder)
        except OSError:
            names = []
        _spellings.update((found := os.path.join(folder, each), found) for each in names)
        if path not in _spellings:
            alike = (each for each in names if each.casefold() == name.casefold())
            _spellings[path] = os.path.join(folder, next(alike, name))
    return _spellings.setdefault(path, path)
