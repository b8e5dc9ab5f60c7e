"""Notices saves in a project, and changes to the inputs that lie outside it."""

import itertools
import os
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import watchfiles

from measurepress.files import signature
from measurepress.project import Project

POLLED_AT_ONCE = 500  # of the outside paths, ten times a second


class Watcher:
    """Watches the project's folders, and polls its root and the outside paths.

    To watch the root would take in a virtual environment's thousands of folders.
    """

    def __init__(self, project: Project) -> None:
        self._project = project
        self._outside: dict[str, object] = {}
        self._turns: Iterator[str] = iter(())
        self._has_new_paths = False
        self._known_top = self._top()
        self._saved: set[Path] = set()  # since the last report

    def follow(self, outside: Iterable[str | Path]) -> None:
        """Replaces the outside paths."""
        known, paths = self._outside, set(map(str, outside))
        if paths == known.keys():
            return
        self._outside = {path: known[path] if path in known else signature(path) for path in paths}
        self._turns = itertools.cycle(paths)
        # One of them may have changed since the caller looked at it.
        self._has_new_paths = not paths <= known.keys()

    def changes(self) -> Iterator[set[Path]]:
        """Yields as soon as it is watching, and then after each change, with the paths that changed."""
        while True:
            try:
                yield from self._until_the_root_changes()
            except FileNotFoundError:  # a folder went while we were setting up
                time.sleep(0.1)

    def _until_the_root_changes(self) -> Iterator[set[Path]]:
        known, before = self._top(), self._known_top
        self._known_top = known
        self._saved |= {entry for entry in {*known, *before} if known.get(entry) != before.get(entry)}
        folders = [entry for entry in known if entry.is_dir()] or [self._project.root]
        # A watch ends with its folder, even if a new folder takes its name and inode at once.
        ends = {(watchfiles.Change.deleted, str(folder)) for folder in folders}
        batches = watchfiles.watch(
            *folders,
            watch_filter=lambda _, path: self._is_source(path),
            step=15,
            rust_timeout=100,
            yield_on_timeout=True,
        )
        for number, changes in enumerate(batches):
            self._saved |= {Path(path) for _, path in changes} | self._outside_changes()
            if changes & ends or self._top() != known:
                return
            if self._saved or self._has_new_paths or not number:
                saved, self._saved, self._has_new_paths = self._saved, set(), False
                yield saved

    def _is_source(self, path: str) -> bool:
        inner = path.removeprefix(str(self._project.root)).replace(f"{os.sep}.stills", "")
        return f"{os.sep}." not in inner and "__pycache__" not in inner

    def _top(self) -> dict[Path, object]:
        return {
            entry: entry.stat().st_ino if entry.is_dir() else signature(entry)
            for entry in self._project.root.iterdir()
            if self._is_source(str(entry))
            and Path(os.path.realpath(entry)) != self._project.site_dir
            and not os.path.exists(entry / "pyvenv.cfg")
        }

    def _outside_changes(self) -> set[Path]:
        due = itertools.islice(self._turns, min(len(self._outside), POLLED_AT_ONCE))
        now = {path: signature(path) for path in due}
        changed = {Path(path) for path in now if self._outside[path] != now[path]}
        self._outside |= now
        return changed
