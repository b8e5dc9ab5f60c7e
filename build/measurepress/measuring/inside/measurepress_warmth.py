"""What a host has imported for its points, and whether a new Python would still import the same."""

import ast
import importlib
import json
import os
import re
import sys
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import measurepress_notes as notes
from measurepress_chance import Generators, has_seeded_torch
from measurepress_disk import look_at
from measurepress_opening import Opening
from measurepress_tracer import paused

FORK_SAFE_THREADS = ("jemalloc",)
# A fork's resident memory leaves out the pages of libraries that only its parent has used.
WEIGHS_ITSELF = re.compile(rb"ru_maxrss|memory_(full_)?info|memory_usage|/proc/.*/(statm|status|smaps)")


class Warmth:
    def __init__(self, read_opening: Callable[[], str]) -> None:
        self._read_opening = read_opening
        self._started = os.stat(notes.notes_file).st_mtime_ns  # by the clock that dates files
        self._imports: list[str] | None = None
        self._generators = Generators()
        self._signatures: dict[str, str] = {}
        self._hiding: set[str] = set()

    def preload(self) -> None:
        self._imports = self._plan()
        with self._generators.listening():
            for statement in self._imports:
                exec(compile(statement, __file__, "exec"), {})
        _leave_operators_registered()

    def reseed(self) -> None:
        self._generators.reseed()

    def remember(self) -> None:
        """The files that were loaded or read so far, and the folders in which a library may be installed."""
        with paused():
            noted = [json.loads(line) for line in Path(notes.notes_file).read_bytes().splitlines()]
            files = [getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())]
            folders = [folder for folder in sys.path if not notes.is_own(folder)]
            for path in (path for path in (*files, *folders) if isinstance(path, str)):
                stat = look_at(os.path.abspath(path))
                is_settled = not stat or stat.st_ctime_ns < self._started
                self._signatures[path] = notes.signature_of(stat) if is_settled else "changed as it loaded"
            written = {path for verb, path, *_ in noted if verb in notes.CHANGES}
            for verb, path, _, then in noted:
                is_look = verb in ("size", "time", "seek") and not os.path.isdir(path)
                if (is_look or verb in ("code", "read", "list")) and path not in written:
                    self._signatures.setdefault(path, json.dumps(then, separators=(",", ":")))
            self._hiding = self._own_names()

    def is_current(self) -> bool:
        with paused(), suppress(Exception):
            importlib.invalidate_caches()
            now = {path: notes.signature_of(look_at(os.path.abspath(path))) for path in self._signatures}
            is_same = now == self._signatures and self._own_names() == self._hiding
            return is_same and (self._imports is None or self._plan() == self._imports)
        return False

    def _own_names(self) -> set[str]:
        """Of the loaded modules, those whose name a file in one of the user's folders has too."""
        folders = [folder for folder in sys.path if notes.is_own(folder) and os.path.isdir(folder)]
        return {
            name.partition(".")[0] for folder in folders for name in os.listdir(folder)
        } & sys.modules.keys()

    def _plan(self) -> list[str]:
        opening, imports = Opening(), []
        with paused(), suppress(SyntaxError, ValueError):  # the point itself will report it
            for statement in opening.of_source(self._read_opening()):
                imports.append(ast.unparse(statement))
        code = b"".join(opening.sources.values())
        if WEIGHS_ITSELF.search(code):
            return []
        uses_torch = any(re.match(r"\w+ torch\b", statement) for statement in imports)
        if uses_torch and b"optim" in code and b"environ" not in code:
            imports.append("import torch._dynamo")  # the first optimiser does, and it takes as long as torch
        return list(dict.fromkeys(imports))


def _leave_operators_registered() -> None:
    """At exit torch takes its operators back one by one, which can take as long as a small point."""
    for finalizer, details in list(weakref.finalize._registry.items()):  # type: ignore[attr-defined]
        if getattr(details.func, "__module__", "") == "torch.library":
            finalizer.atexit = False


def is_safe_to_fork() -> bool:
    """A thread does not survive a fork, and may hold a lock when it happens. Nor does CUDA.

    And points must neither share what a library seeded by chance, nor lose a seed that it chose.
    """
    torch = sys.modules.get("torch")
    if (torch and torch.cuda.is_initialized()) or has_seeded_torch():
        return False
    if not (trial := os.fork()):  # OpenBLAS ends its threads at the first fork, and starts them when needed
        os._exit(0)
    os.waitpid(trial, 0)
    names = []
    for thread in os.listdir("/proc/self/task"):
        with suppress(OSError):
            names.append(Path("/proc/self/task", thread, "comm").read_text())
    return sum(not name.startswith(FORK_SAFE_THREADS) for name in names) == 1
