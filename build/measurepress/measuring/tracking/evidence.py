"""All that is known of one finished run: its trace, its hints, and what counts as read without being seen."""

import glob
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measurepress.measuring.tracking import places, reach
from measurepress.measuring.tracking.fingerprints import CLUTTER, Fingerprints
from measurepress.measuring.tracking.hints import Hints
from measurepress.measuring.tracking.hub import Hub
from measurepress.measuring.tracking.trace import Touch, touch_of
from measurepress.patterns import regex

BYTECODE = regex(r"__pycache__(.*\.pyc.*)?$|joblib.*func_code\.py$")
COMPILED_PACKAGE = regex(r"__init__\..*(so|pyd)$")


class Evidence:
    """`assumed` holds the paths that count as read unobserved. `unseen` says why the trace is not whole."""

    def __init__(self, hints: Hints, fingerprints: Fingerprints, started: int) -> None:
        self.hints, self.fingerprints, self.started = hints, fingerprints, started
        self.project, self.script, self.trace = hints.project, hints.script, hints.trace
        self.hub, self.unseen = Hub(hints.environment), reach.why_unseen(hints)
        self._ours = tuple(os.path.join(self.project.root / folder, "") for folder in places.OURS)
        self.listed = set(self.trace.paths("list"))
        self.declared = reach.declared_paths(self.project, self.script)
        assumed = self.declared | (reach.paths_in_reach(hints, fingerprints) if self.unseen else set())
        patterns = {path for path in assumed if glob.has_magic(path) and not os.path.lexists(path)}
        globs = map(_split, (*patterns, *self.trace.said["glob"]))
        self.globs = {(folder, pattern) for folder, pattern in globs if not self.is_bookkeeping(folder)}
        self.searched = self.listed | {folder for folder, _ in self.globs}
        self.assumed = {
            path: self.touch(path)
            for path in assumed - patterns
            if not self.trace.is_new(path) and not CLUTTER.fullmatch(os.path.basename(path))
        }

    def touch(self, path: str) -> Touch:
        return self.trace.touched.get(path) or touch_of(path)

    def recent_matches(self, folder: str, pattern: str) -> Iterator[str]:
        """The files that a pattern matches, and that changed after the run began."""
        names = (name for name in self.fingerprints.matches(folder, pattern) if name[-1] != "/")
        paths = (folder + os.sep + name.replace("/", os.sep) for name in names)
        return (path for path in paths if self.touch(path).last_changed > self.started)

    def is_bookkeeping(self, path: str) -> bool:
        """Our own folders, the cache of models, bytecode, and what SQLite keeps beside a database."""
        database, _, ending = path.rpartition("-")
        return (
            (path + os.sep).startswith(self._ours)
            or self.hub.holds(path)
            or (("__pycache__" in path or "joblib" in path) and bool(BYTECODE.search(path)))
            or ("__init__" in path and bool(COMPILED_PACKAGE.search(path)) and not os.path.exists(path))
            or (ending in ("wal", "shm", "journal") and database in self.trace.touched)
        )

    def is_meant(self, path: str) -> bool:
        """Whether the project's code chose this path, and not a library or a program of its own accord."""
        return self.touch(path).by_own_code or path in self.assumed or self.hints.spells_out(path)

    def is_foreign(self, path: str) -> bool:
        """Outside the project, libraries and programs look for tools and settings, and keep their state."""
        if places.is_inside(self.project, path):
            return False
        touch = self.touch(path)
        if places.is_machines(path):
            is_asked_for = touch.by_own_code or (self.is_meant(path) and os.path.isfile(path))
            return not is_asked_for or self._is_program(path)
        if self.is_meant(path):
            return False
        if touch.is_folder and not self.trace.is_new(path):  # only a listing can make it data
            is_shared = path in (tempfile.gettempdir(), str(Path.home()))
            return is_shared or self.project.root.is_relative_to(path) or "list" not in touch.verbs
        if touch.now:  # a program's state is what it alone rewrites in a hidden folder
            is_rewritten = self.trace.is_new(path) or touch.is_updated
            return is_rewritten and f"{os.sep}." in path and {by for by, _ in touch.doers} == {"program"}
        name = os.path.basename(path)  # it was sought in vain
        return self._is_program(path) or (name.startswith(".") and name not in self.hints.strings)

    def _is_program(self, path: str) -> bool:
        """Or a place where one was sought."""
        if os.path.exists(path):
            return os.path.isfile(path) and places.is_executable(path)
        folder, name = os.path.split(path)
        searched = self.hints.environment.get("PATH", "").split(os.pathsep)
        return folder in searched or ".so" in Path(name).suffixes


def _split(pattern: str) -> tuple[str, str]:
    """The folder in which a pattern starts, and the rest, without the colon that ends a kind."""
    folder, rest = os.path.split(os.path.normpath(pattern))
    while glob.has_magic(folder.replace("[[]", "")) and not os.path.isdir(folder):
        folder, name = os.path.split(folder)
        rest = f"{name}/{rest}"
    return folder.replace("[[]", "["), rest.replace(":", "?")
