"""Notes the patterns that a script searches for, so that only the files which match them are inputs."""

import os
import sys

from measurepress_callers import origin
from measurepress_notes import is_installed, note

SEARCHES = {"_iterdir", "_select_from", "_iterate_directories", "select_wildcard", "select_recursive_step"}

_unnoted: set[tuple[str, float]] = set()  # where each other search starts, and how deep it can go


def on_glob(pattern: object, recursive: bool, folder: object = None, dir_fd: int | None = None) -> None:
    """A search for any name at all, or one that a library makes, counts as a listing of each folder."""
    import glob

    start = os.path.abspath(os.fsdecode(folder) if isinstance(folder, str | bytes | os.PathLike) else "")
    text = os.fsdecode(pattern) if isinstance(pattern, str | bytes | os.PathLike) else "**"
    while not recursive and "**" in text:
        text = text.replace("**", "*")
    whole = os.path.normpath(os.path.join(glob.escape(start), text))
    if is_installed(whole) or not glob.has_magic(text):
        return
    if origin()[0] == "own" and dir_fd is None and os.path.basename(whole).strip("*"):
        return note("glob", whole)
    top = os.path.normpath(os.path.join(start, text))
    while glob.has_magic(top):
        top = os.path.dirname(top)
    depth = sys.maxsize if "**" in text or dir_fd is not None else whole.count(os.sep)
    _unnoted.add(("" if dir_fd is not None else top.casefold(), depth))


def explains(folder: str, by: str, between: list[str]) -> bool:
    """Whether this listing is part of a search whose pattern has been noted."""
    if by != "own" or SEARCHES.isdisjoint(between):
        return False
    return not any(
        folder.casefold().startswith(top) and folder.count(os.sep) < deep for top, deep in _unnoted
    )
