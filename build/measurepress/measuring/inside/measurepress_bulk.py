"""Spares the kernel's report of each file, once a process has read many.

The tracer has just noted a file that Python opens, so a second report only costs time. `open` is then given
an opener that passes our marker as `dir_fd`, and the seccomp filter lets calls with that marker through.
"""

import builtins
import io
import os
from contextlib import suppress
from typing import Any

import measurepress_notes as notes
from measurepress_disk import UNHEARD

MANY = 500
OURS = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NOCTTY", 0)  # the flags by which we know our own opening

_open = builtins.open
_count = 0
_latest: tuple[object, str] = None, ""  # the name that was given, and its path
_real_folders: dict[str, str] = {}


def on_read(name: object, path: str) -> None:
    global _count, _latest
    _count, _latest = _count + 1, (name, path)
    if _count == MANY and UNHEARD and builtins.open is io.open is _open:
        builtins.open = io.open = _Open()


def is_ours(mode: object, flags: int) -> bool:
    return mode is None and _count >= MANY and bool(UNHEARD) and flags & OURS == OURS


class _Open:
    """Not a function, which would become a method where a class keeps `open` as its attribute."""

    def __call__(self, file: Any, mode: str = "r", *arguments: Any, **options: Any) -> Any:
        global _latest
        _latest = None, ""  # until the tracer hears of this very call
        if mode in ("r", "rb", "rt") and len(arguments) < 6 and not isinstance(file, int):
            options.setdefault("opener", _opener)
        return _open(file, mode, *arguments, **options)

    def __getattr__(self, name: str) -> Any:
        return getattr(_open, name)

    def __reduce__(self) -> str:
        return "open"


def _opener(name: Any, flags: int) -> int:
    noted, path = _latest
    if name == noted:
        with suppress(OSError):  # a link, or a failure: the usual way gives the usual error
            descriptor = os.open(path, flags | OURS, dir_fd=UNHEARD)
            folder, _, last = path.rpartition("/")
            if folder not in _real_folders:
                _real_folders[folder] = os.readlink(f"/proc/self/fd/{descriptor}").rpartition("/")[0]
            if _real_folders[folder] != folder:
                notes.note("real", path, "system", notes.quote(f"{_real_folders[folder]}/{last}"))
            return descriptor
    return os.open(name, flags)
