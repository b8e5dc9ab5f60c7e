"""Notes what Python code touches and why, from inside each process of a run. Standard library only."""

import os
import sys
from collections.abc import Callable
from importlib.machinery import EXTENSION_SUFFIXES
from typing import Any

import measurepress_bulk as bulk
import measurepress_globs as globs
import measurepress_notes as notes
import measurepress_toll as toll
from measurepress_callers import caller, nearest_own, origin
from measurepress_notes import HERE, ROOT, excuse, is_own, note, note_path

LOADERS = {"get_data", "_get_code_from_file", "get_importer"}
MODULE_SEARCHES = {"_fill_cache", "children", "iter_modules"}
SOURCE_READERS = {"getsource", "getsourcelines", "getline", "getlines"}
MACHINE_PROBES = {"from_subprocess", "_syscmd_file", "_syscmd_ver", "find_library", "getnode"}

active = True  # false in a process that only looks after a point: an audit hook cannot be removed


class paused:  # without contextlib, which would then be loaded before a script's own modules
    def __enter__(self) -> None:
        global active
        active = False

    def __exit__(self, *_: object) -> None:
        global active
        active = True


def locate(target: object) -> str:
    if not active or not isinstance(target, str | bytes | os.PathLike):
        return ""
    name = os.fsdecode(target)
    return notes.locate("" if os.path.isabs(name) else os.getcwd(), name)


def _is_bytecode(path: str) -> bool:
    return "__pycache__" in path and (".pyc" in os.path.basename(path) or path.endswith("__pycache__"))


def _is_loaded(by: str, between: list[str]) -> bool:
    """Whether a file of code is opened to be run, and not to be shown."""
    is_shown = by == "own" and not SOURCE_READERS.isdisjoint(between[-1:])
    return not is_shown and (
        by == "python" or "updatecache" in between or not LOADERS.isdisjoint(between[:1])
    )


def _on_open(target: Any, mode: object, flags: int) -> None:
    if bulk.is_ours(mode, flags) or not (path := locate(target)):
        return
    if _is_bytecode(path):
        if path.endswith(".pyc") and not flags & (os.O_WRONLY | os.O_RDWR):
            raise FileNotFoundError(path)  # bytecode would hide the source, and may be older than it
        return
    by, between = origin()
    if (verb := notes.verb_of_open(flags)) != "read":
        return _on_change(verb, path)
    if path.endswith(".py") and _is_loaded(by, between):
        notes.note_code(path, by)
        excuse(path)
    elif "rmtree" not in between:
        note_path("read", path, by)
        bulk.on_read(os.fspath(target), path)


def _on_change(verb: str, target: object, dir_fd: int | None = None) -> None:
    if dir_fd in (None, -1) and (path := locate(target)) and not _is_bytecode(path):
        by, between = origin()
        note_path(verb, path, by)
        if by == "library" or "urlretrieve" in between:
            _note_with_call("call", path)
        if verb in ("write", "append") and notes.is_forbidden(path):
            raise PermissionError(f"a measurement may not write {path}")


def _note_with_call(verb: str, subject: str) -> None:
    """A file that is written in the same call of a library as a request is made is a download."""
    if frame := nearest_own():
        call = f"{frame.f_code.co_filename}:{frame.f_lasti}:{frame.f_code.co_firstlineno}"
        notes.note_once(verb, subject, "library", notes.quote(call))


def _on_request(address: str, data: object, headers: object, method: str) -> None:
    if method == "GET":
        _note_with_call("fetch", address)


def _on_send(connection: object, data: object) -> None:
    if isinstance(data, bytes) and data.startswith(b"GET "):
        _note_with_call("fetch", data.split(b" ", 2)[1].decode("latin-1"))


def _on_list(target: object) -> None:
    if not (path := locate("." if target is None else target)):
        return
    by, between = origin()
    is_ours = sys._getframe(2).f_code.co_name == "as_on_disk"
    # The import system lists measure/ itself; were that an input, any new script would be a change.
    is_for_modules = not MODULE_SEARCHES.isdisjoint(between) and (
        by != "own" or "iter_modules" not in between
    )
    if is_ours or is_for_modules or globs.explains(path, by, between):
        excuse(path)
    else:
        note_path("list", path, by)


def _on_command(arguments: object, folder: object = None, environment: object = None) -> None:
    words = arguments if isinstance(arguments, list | tuple) else [arguments]
    texts = [os.fsdecode(word) if isinstance(word, bytes | os.PathLike) else str(word) for word in words]
    by, between = origin()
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
            note_path("read", locate(file), "own")
        if is_own(file) or "-packages" in file:
            note("compiled", name.partition(".")[0])


def _on_database(name: Any) -> None:
    if name not in ("", ":memory:"):
        note("compiled", "sqlite3")
        note("text", os.fsdecode(name).removeprefix("file:").partition("?")[0])


def _on_library(name: object) -> None:
    frame, between = caller()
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
    "glob.glob/2": globs.on_glob,
    "pathlib.Path.glob": lambda folder, pattern: globs.on_glob(pattern, True, folder),
    "pathlib.Path.rglob": lambda folder, pattern: globs.on_glob(os.path.join("**", pattern), True, folder),
    "urllib.Request": _on_request,
    "http.client.send": _on_send,
    "import": _on_import,
    "sqlite3.connect": _on_database,
    "ctypes.dlopen": _on_library,
}


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    toll.seconds[0] += toll.AUDIT_EVENT
    if active and (handler := EVENTS.get(event)):
        toll.seconds[0] += toll.PYTHON_CALL
        handler(*arguments)


def install() -> None:
    sys.addaudithook(_audit)
