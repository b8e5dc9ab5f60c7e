"""Notes what Python code touches and why, from inside each process of a run. Standard library only."""

import functools
import os
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import EXTENSION_SUFFIXES
from types import FrameType
from typing import Any

import measurepress_notes as notes
from measurepress_notes import HERE, ROOT, is_own, note, note_path

STANDARD = (os.path.dirname(os.__file__), "<frozen", HERE)
MEASURE = os.path.join(ROOT, "measure")
LOADERS = {"get_data", "_get_code_from_file", "get_importer"}
MODULE_SEARCHES = {"_fill_cache", "children", "iter_modules"}
HOUSEKEEPING = {"realpath", "resolve", "rmtree", "getsourcefile", "checkcache", "updatecache", "mtime"}
SOURCE_READERS = {"getsource", "getsourcelines", "getline", "getlines"}
MACHINE_PROBES = {"from_subprocess", "_syscmd_file", "_syscmd_ver", "find_library", "getnode"}
LOOKUPS = {"get", "getenv", "getenvb", "__contains__", "setdefault", "pop", "__getitem__"}
EXPANSIONS = {"expandvars", "substitute", "safe_substitute"}

active = True  # false in a process that only looks after a point: an audit hook cannot be removed


class paused:  # without contextlib, which would then be loaded before a script's own modules
    def __enter__(self) -> None:
        global active
        active = False

    def __exit__(self, *_: object) -> None:
        global active
        active = True


def _locate(target: object) -> str:
    if not active or not isinstance(target, str | bytes | os.PathLike):
        return ""
    name = os.fsdecode(target)
    return notes.locate("" if os.path.isabs(name) else os.getcwd(), name)


def _caller() -> tuple[FrameType | None, list[str]]:
    """The nearest calling code outside the standard library, and the functions in between."""
    frame: FrameType | None = sys._getframe(1)
    between: list[str] = []
    while frame:
        file = frame.f_code.co_filename
        if not file.startswith(STANDARD) or "-packages" in file.removeprefix(HERE):
            break
        if not file.startswith(HERE):
            between.append(frame.f_code.co_name)
        frame = frame.f_back
    return frame, between


def _origin() -> tuple[str, list[str]]:
    """Whose that code is."""
    frame, between = _caller()
    if not frame:
        return "python", between
    return "own" if is_own(frame.f_code.co_filename) else "library", between


def _excuse(path: str) -> None:
    """The kernel is about to report an opening of this path, of which we know better."""
    note("excused", path, again=True)


def _on_open(target: object, mode: object, flags: int) -> None:
    if not (path := _locate(target)):
        return
    if "__pycache__" in path:
        if path.endswith(".pyc"):
            raise FileNotFoundError(path)  # bytecode would hide the source, and may be older than it
        return
    by, between = _origin()
    if (verb := notes.verb_of_open(flags)) != "read":
        return _on_change(verb, path)
    shown = by == "own" and not SOURCE_READERS.isdisjoint(between[-1:])
    loaded = by == "python" or "updatecache" in between or not LOADERS.isdisjoint(between[:1])
    if path.endswith(".py") and loaded and not shown:
        note_path("code", path, by)
        _excuse(path)
    elif "rmtree" not in between:
        note_path("read", path, by)


def _on_change(verb: str, target: object, dir_fd: int | None = None) -> None:
    if dir_fd in (None, -1) and (path := _locate(target)) and "__pycache__" not in path:
        note_path(verb, path, _origin()[0])
        if verb in ("write", "append") and notes.is_forbidden(path):
            raise PermissionError(f"a measurement may not write {path}")


def _on_list(target: object) -> None:
    if path := _locate("." if target is None else target):
        by, between = _origin()
        # The import system lists measure/ itself; were that an input, any new script would be a change.
        if MODULE_SEARCHES.isdisjoint(between) or (by == "own" and "iter_modules" in between):
            note_path("list", path, by)
        else:
            _excuse(path)


def _on_command(arguments: object, folder: object = None, environment: object = None) -> None:
    words = arguments if isinstance(arguments, list | tuple) else [arguments]
    texts = [os.fsdecode(word) if isinstance(word, bytes | os.PathLike) else str(word) for word in words]
    by, between = _origin()
    is_one_command = set(";|&`$\n").isdisjoint(line := " ".join(texts))
    words = line.removeprefix("/bin/sh -c ").split()
    if not MACHINE_PROBES.isdisjoint(between) or (is_one_command and notes.asks_about_commit(words)):
        by = "python"
    note("program", line, by)
    for text in (*texts, str(folder or "")):
        note("text", text, by)
    if isinstance(environment, dict):
        environment.setdefault("MEASUREPRESS_TRACE", f"{ROOT}\n{notes.notes_file}")
        if HERE not in (search := environment.get("PYTHONPATH", "")):
            environment["PYTHONPATH"] = os.pathsep.join(filter(None, [HERE, search]))


def _on_import(name: str, file: object, *_: object) -> None:
    if isinstance(file, str) and file.endswith(tuple(EXTENSION_SUFFIXES)):
        if is_own(file):
            note_path("read", _locate(file), "own")
        if is_own(file) or "-packages" in file:
            note("compiled", name.partition(".")[0])


def _on_database(name: Any) -> None:
    if name not in ("", ":memory:"):
        note("compiled", "sqlite3")
        note("text", os.fsdecode(name).removeprefix("file:").partition("?")[0])


def _on_library(name: object) -> None:
    frame, between = _caller()
    if not frame or "<module>" in between:  # importing ctypes opens Python itself
        return
    package = frame.f_globals.get("__name__", "").partition(".")[0]
    note("compiled", "ctypes" if is_own(frame.f_code.co_filename) else package)


def _on_rename(source: object, target: object, source_dir: int, target_dir: int) -> None:
    _on_change("write", source, source_dir)
    _on_change("write", target, target_dir)


EVENTS: dict[str, Callable[..., None]] = {
    "open": _on_open,
    "os.listdir": _on_list,
    "os.scandir": _on_list,
    "os.mkdir": lambda path, mode, dir_fd: _on_change("create", path, dir_fd),
    "os.remove": lambda path, dir_fd: _on_change("write", path, dir_fd),
    "os.rmdir": lambda path, dir_fd: _on_change("write", path, dir_fd),
    "os.rename": _on_rename,
    "os.system": _on_command,
    "os.exec": lambda program, arguments, environment: _on_command(arguments),
    "os.posix_spawn": lambda program, arguments, environment: _on_command(arguments),
    "subprocess.Popen": lambda program, *rest: _on_command(*rest),
    "import": _on_import,
    "sqlite3.connect": _on_database,
    "ctypes.dlopen": _on_library,
}


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if handler := EVENTS.get(event):
        handler(*arguments)


def _watch(owner: object, name: str, observe: Callable[..., None]) -> None:
    """For what Python has no audit event: call `observe` with the arguments of each call."""
    original = getattr(owner, name)

    @functools.wraps(original, updated=())
    def watched(*arguments: Any, **options: Any) -> Any:
        observe(*arguments, **options)
        return original(*arguments, **options)

    setattr(owner, name, watched)
    for abilities in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
        if original in abilities:
            abilities.add(watched)


def _on_look(verb: str, path: object = None, *_: object, dir_fd: object = None, **__: object) -> None:
    if dir_fd is not None or not (found := _locate(path)):
        return
    by, between = _origin()
    if verb == "size" and between[-1:] not in (["stat"], ["lstat"], ["getsize"], ["getmtime"], []):
        verb = "seek"
    if verb != "link" and not HOUSEKEEPING.isdisjoint(between):
        verb = "passed"
    note_path(verb, found, by)


def _watch_environment() -> None:
    kind: Any = type(os.environ)
    scanners: set[object] = set()  # a lookup from the very place of a scan is part of a copy of them all

    def place() -> object:
        frame = _caller()[0]
        return frame and (frame.f_code.co_filename, frame.f_lineno, frame.f_lasti)

    def on_scan(environment: object) -> None:
        scanners.add(place())
        note("scan", "", _origin()[0])

    def on_lookup(environment: object, name: object) -> None:
        by, between = _origin()
        is_asked_for = LOOKUPS.issuperset(between) or not EXPANSIONS.isdisjoint(between)
        if is_asked_for and isinstance(name, str | bytes) and place() not in scanners:
            note("env", os.fsdecode(name), by)

    _watch(kind, "__iter__", on_scan)
    _watch(kind, "__getitem__", on_lookup)


class _FirstFinder:
    """Finds nothing, but hears of each module that the project's code asks for."""

    @staticmethod
    def find_spec(name: str, folders: Sequence[str] | None = None, target: object = None) -> None:
        by, between = _origin()
        if by == "own" and "<module>" not in between:
            note("import", name.partition(".")[0])
            if not folders and MEASURE in sys.path:  # the folders that the script put first
                _seek_module(name, sys.path[: sys.path.index(MEASURE)])


class _LastFinder:
    """Is asked only for modules that no other finder has."""

    @staticmethod
    def find_spec(name: str, folders: Sequence[str] | None = None, target: object = None) -> None:
        by, between = _origin()
        if by == "own" and "<module>" not in between:  # not the standard library's own optional imports
            _seek_module(name, folders or sys.path)


def _seek_module(name: str, folders: Sequence[str]) -> None:
    for folder in folders:
        if stem := _locate(os.path.join(folder, name.rpartition(".")[2])):
            note_path("seek", stem, "own")
            note_path("seek", stem + ".py", "own")


def install() -> None:
    if not notes.notes_file:
        return
    for name, verb in {"stat": "size", "lstat": "size", "access": "seek", "readlink": "link"}.items():
        _watch(os, name, functools.partial(_on_look, verb))
    for name in ("exists", "lexists", "isfile", "isdir"):
        _watch(os.path, name, functools.partial(_on_look, "seek"))
    for folder, finder in sys.path_importer_cache.items():  # those that Python listed before it found us
        if getattr(finder, "_path_mtime", -1) != -1 and (path := _locate(folder)):
            _excuse(path)
    _watch_environment()
    sys.meta_path[:] = [_FirstFinder, *sys.meta_path, _LastFinder]
    sys.addaudithook(_audit)
