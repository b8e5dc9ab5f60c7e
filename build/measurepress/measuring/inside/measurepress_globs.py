"""Notes the patterns that a script searches for, so that only the files which match them are inputs."""

import os
import sys

from measurepress_callers import origin
from measurepress_disk import as_on_disk
from measurepress_notes import IGNORES_CASE, ROOT, is_installed, note

SEARCHES = {"_iterdir", "_select_from", "_iterate_directories", "select_wildcard", "select_recursive_step"}

_unnoted: set[tuple[str, float]] = set()  # where each other search starts, and how deep it can go


def on_glob(pattern: object, recursive: bool, folder: object = None, dir_fd: int | None = None) -> None:
    """A search for any name at all, or one that a library makes, counts as a listing of each folder."""
    import glob
    import re

    start = os.path.abspath(os.fsdecode(folder) if isinstance(folder, str | bytes | os.PathLike) else "")
    text = os.fsdecode(pattern) if isinstance(pattern, str | bytes | os.PathLike) else "**"
    while not recursive and "**" in text:
        text = text.replace("**", "*")
    if is_installed(os.path.join(start, text)) or not glob.has_magic(text):
        return
    top, tail = os.path.normpath(os.path.join(start, text)), list[str]()
    while glob.has_magic(top.removeprefix(start)):
        top, part = os.path.split(top)
        tail.insert(0, part)
    if IGNORES_CASE:  # So did the search, and the pattern must find the same files on any system.
        top = as_on_disk(top, ROOT)
        tail = [
            re.sub(r"[a-zA-Z](?![^[]*\])", lambda each: f"[{each[0]}{each[0].swapcase()}]", part)
            for part in tail
        ]
    if origin()[0] == "own" and dir_fd is None and tail and tail[-1].strip("*"):
        return note("glob", os.path.join(glob.escape(top), *tail))
    depth = sys.maxsize if "**" in text or dir_fd is not None else top.count(os.sep) + len(tail)
    _unnoted.add(("" if dir_fd is not None else top.casefold(), depth))


def explains(folder: str, by: str, between: list[str]) -> bool:
    """Whether this listing is part of a search whose pattern has been noted."""
    if by != "own" or SEARCHES.isdisjoint(between):
        return False
    return not any(
        folder.casefold().startswith(top) and folder.count(os.sep) < deep for top, deep in _unnoted
    )
