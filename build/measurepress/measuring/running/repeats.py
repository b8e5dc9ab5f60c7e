"""What a second run of a point needs: the project as the first found it, and the machine to itself."""

import os
import shutil
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from measurepress.measuring.tracking.trace import Touch, Trace
from measurepress.project import Project


def made_by(trace: Trace, project: Project) -> list[str]:
    """What a run newly made, apart from logs that it appends to and what libraries keep elsewhere.

    There are none if it removed a file that was there before, since a new one may be that file renamed.
    """
    written = {path: touch for path, touch in trace.touched.items() if trace.is_written(path)}
    if any(touch.verbs.get("write") and not touch.now for touch in written.values()):
        return []
    inside, ours = os.path.join(project.root, ""), os.path.join(project.cache_dir, "work", "")
    return [
        path
        for path, touch in written.items()
        if (path.startswith(inside) or touch.by_own_code) and not path.startswith(ours)
        if _is_new_and_no_log(touch) and "__pycache__" not in path
    ]


def _is_new_and_no_log(touch: Touch) -> bool:
    was_there = any(touch.before_writing().values()) or touch.verbs.get("write") or "append" in touch.verbs
    is_log = touch.verbs.keys() == {"write", "append to nothing"}
    return not was_there and not is_log


@contextmanager
def set_aside(made: Iterable[str], work: Path) -> Iterator[None]:
    """Hides what the first run made, or the second would find a memo or a checkpoint and time nothing.

    Whatever the second run does not make again is put back.
    """
    for output in ("files", "attached"):
        shutil.rmtree(work / output, ignore_errors=True)
    (work / "files").mkdir()
    (work / "reply.json").unlink(missing_ok=True)
    paths = sorted(made, reverse=True)  # a folder comes after what is in it
    folders = [path for path in paths if os.path.isdir(path) and not os.path.islink(path)]
    aside = {path: work / f"aside-{number}" for number, path in enumerate(set(paths) - set(folders))}
    for path, place in aside.items():
        with suppress(OSError):
            shutil.move(path, place)
    for folder in folders:
        with suppress(OSError):
            os.rmdir(folder)
    try:
        yield
    finally:
        for folder in folders:
            with suppress(OSError):
                os.makedirs(folder, exist_ok=True)
        for path, place in aside.items():
            if not os.path.lexists(path):
                with suppress(OSError):
                    shutil.move(place, path)


class Turns:
    """Threads may have their turn together. One that wants it alone goes before any that come later."""

    def __init__(self) -> None:
        self._together = self._wanting_alone = 0
        self._changed = threading.Condition()
        self._alone = threading.Lock()

    @contextmanager
    def together(self) -> Iterator[None]:
        with self._changed:
            self._changed.wait_for(lambda: not self._wanting_alone)
            self._together += 1
        try:
            yield
        finally:
            with self._changed:
                self._together -= 1
                self._changed.notify_all()

    @contextmanager
    def alone(self) -> Iterator[None]:
        with self._changed:
            self._wanting_alone += 1
            self._changed.wait_for(lambda: not self._together)
        try:
            with self._alone:
                yield
        finally:
            with self._changed:
                self._wanting_alone -= 1
                self._changed.notify_all()
