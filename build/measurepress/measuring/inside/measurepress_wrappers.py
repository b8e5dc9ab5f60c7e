"""Notes what Python has no audit event for: looks at files, variables, and searches for modules."""

import functools
import os
import sys
from collections.abc import Callable, Sequence
from typing import Any

import measurepress_notes as notes
import measurepress_toll as toll
from measurepress_callers import OWNERS, caller, origin
from measurepress_disk import look_at
from measurepress_notes import ROOT, note, note_path
from measurepress_tracer import locate

MEASURE = os.path.join(ROOT, "measure")
HOUSEKEEPING = {"realpath", "resolve", "rmtree", "getsourcefile", "checkcache", "updatecache", "mtime"}
LOOKUPS = {"get", "getenv", "getenvb", "__contains__", "setdefault", "pop", "__getitem__"}
EXPANSIONS = {"expandvars", "substitute", "safe_substitute"}
STAT_FOR = {"stat": "size", "lstat": "size", "getsize": "size", "getmtime": "time", "getctime": "time"}
MOST_TEXTS = 2000

_texts: set[str] = set()


def _watch(owner: object, name: str, observe: Callable[..., None]) -> None:
    """Calls `observe` with the arguments of each call."""
    original = getattr(owner, name)

    @functools.wraps(original, updated=())
    def watched(*arguments: Any, **options: Any) -> Any:
        toll.seconds[0] += toll.PYTHON_CALL
        observe(*arguments, **options)
        return original(*arguments, **options)

    setattr(owner, name, watched)
    for abilities in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
        if original in abilities:
            abilities.add(watched)


def _on_look(verb: str, path: object = None, *_: object, dir_fd: object = None, **__: object) -> None:
    if dir_fd is not None or not (found := locate(path)):
        return
    frame, between = caller()
    by = OWNERS[frame.f_code.co_filename] if frame else "python"
    if frame and frame.f_code.co_name == "_safe_exists" and not look_at(found):
        return note_path("passed", found, by)  # IPython tries whatever it is to show as the name of a file
    if verb == "size" and between:
        verb = STAT_FOR.get(between[-1], "seek")
    if verb != "link" and not HOUSEKEEPING.isdisjoint(between):
        verb = "passed"
    note_path(verb, found, by)


def _watch_environment() -> None:
    kind: Any = type(os.environ)
    scanners: set[object] = set()  # a lookup from the very place of a scan is part of a copy of them all

    def place() -> object:
        frame = caller()[0]
        return frame and (frame.f_code.co_filename, frame.f_lineno, frame.f_lasti)

    def on_scan(environment: object) -> None:
        scanners.add(place())
        note("scan", "", origin()[0])

    def on_lookup(environment: object, name: object) -> None:
        by, between = origin()
        is_asked_for = LOOKUPS.issuperset(between) or not EXPANSIONS.isdisjoint(between)
        if is_asked_for and isinstance(name, str | bytes) and place() not in scanners:
            note("env", os.fsdecode(name), by)

    _watch(kind, "__iter__", on_scan)
    _watch(kind, "__getitem__", on_lookup)


def watch_path_texts() -> None:
    """Where the kernel does not report, the paths that a script builds say where compiled code may read."""
    from pathlib import PurePath

    def watch(owner: object, name: str) -> None:
        original = getattr(owner, name)

        @functools.wraps(original)
        def watched(*arguments: Any, **options: Any) -> Any:
            text = original(*arguments, **options)
            toll.seconds[0] += 5 * toll.AUDIT_EVENT
            if isinstance(text, str) and len(_texts) < MOST_TEXTS and text not in _texts:
                frame = sys._getframe(1)
                while frame.f_code.co_name in ("__fspath__", "__format__", "as_posix") and frame.f_back:
                    frame = frame.f_back
                if OWNERS[frame.f_code.co_filename] == "own" and not text.endswith(".py"):
                    _texts.add(text)
                    note("text", text)
                elif owner is PurePath and (path := locate(text)):  # Polars hands it on without a look
                    note("named", path, "library")
            return text

        setattr(owner, name, watched)

    watch(PurePath, "__str__")
    for name in ("join", "abspath", "expanduser"):
        watch(os.path, name)


class _FirstFinder:
    """Finds nothing, but hears of each module that the project's code asks for."""

    @staticmethod
    def find_spec(name: str, folders: Sequence[str] | None = None, target: object = None) -> None:
        by, between = origin()
        if by == "own" and "<module>" not in between:
            note("import", name.partition(".")[0])
            if not folders and MEASURE in sys.path:  # the folders that the script put first
                _seek_module(name, sys.path[: sys.path.index(MEASURE)])


class _LastFinder:
    """Is asked only for modules that no other finder has."""

    @staticmethod
    def find_spec(name: str, folders: Sequence[str] | None = None, target: object = None) -> None:
        by, between = origin()
        if by == "own" and "<module>" not in between:  # not the standard library's own optional imports
            _seek_module(name, folders or sys.path)


def _seek_module(name: str, folders: Sequence[str]) -> None:
    for folder in folders:
        if stem := locate(os.path.join(folder, name.rpartition(".")[2])):
            note_path("seek", stem, "own")
            note_path("seek", stem + ".py", "own")


def install() -> None:
    for name, verb in {"stat": "size", "lstat": "size", "access": "seek", "readlink": "link"}.items():
        _watch(os, name, functools.partial(_on_look, verb))
    for name in ("exists", "lexists", "isfile", "isdir"):
        _watch(os.path, name, functools.partial(_on_look, "seek"))
    for folder, finder in sys.path_importer_cache.items():  # those that Python listed before it found us
        if getattr(finder, "_path_mtime", -1) != -1 and (path := locate(folder)):
            notes.excuse(path)
    _watch_environment()
    sys.meta_path[:] = [_FirstFinder, *sys.meta_path, _LastFinder]
