"""Reads the notes that a run's processes left, and says what the run did with each path.

A note has a verb, such as "read", "write", "list" or "seek" (to ask whether a path exists), and says who did
it. `inside/measurepress_notes.py` writes them.
"""

import json
import os
import stat
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

Signature = list[int] | None  # size, two times and inode; None for a path that does not exist
KINDS = {  # the kind of input that a verb makes of its path
    "read": "file",
    "update": "file",
    "code": "code",
    "list": "list",
    "size": "size",
    "time": "time",
    "seek": "exists",
    "ensure": "exists",
}
OF_PATHS = {*KINDS, "passed", "write", "append", "create", "link"}  # the verbs whose subject is a path
KERNEL = ("system", "program")


@dataclass(slots=True)
class Touch:
    """What was done to one path: each verb in order, with the path's signature just before."""

    now: Signature  # at the end of the run
    is_folder: bool
    moment: int  # a time of the file system before which the run had not touched it
    verbs: dict[str, Signature] = field(default_factory=dict)
    doers: set[tuple[str, str]] = field(default_factory=set)  # who, and the verb

    def add(self, verb: str, by: str, then: Signature) -> None:
        """What a verb means depends on what was there: to create what exists only makes sure of it."""
        self.doers.add((by, verb))
        is_blank = not then or not then[0]
        if verb == "read" and self.is_folder:
            verb = "list"
        elif verb in ("size", "time") and not then:
            verb = "seek"
        elif verb == "create":
            verb = "ensure" if then else "write"
        elif verb == "append" and is_blank:
            self.verbs.setdefault("write", then)
            verb = "append to nothing"
        elif verb == "update" and is_blank:
            self.verbs.setdefault("seek", then)
            verb = "update of nothing"
        self.verbs.setdefault(verb, then)

    @property
    def by_own_code(self) -> bool:
        return any(by == "own" for by, _ in self.doers)

    @property
    def is_made(self) -> bool:
        """Whether the run wrote it where nothing had been."""
        return "write" in self.verbs and self.verbs["write"] is None

    @property
    def is_updated(self) -> bool:
        return self.verbs.get("update", self.now) != self.now

    @property
    def last_changed(self) -> int:
        """On Windows the second of these times is that of the file's birth."""
        return max(self.now[1:3]) if self.now else 0

    def before_writing(self) -> dict[str, Signature]:
        """The verbs that came before the run first replaced or made the file."""
        verbs = list(self.verbs)
        ends = (verbs.index(verb) for verb in ("write", "update of nothing") if verb in verbs)
        return {verb: self.verbs[verb] for verb in verbs[: min(ends, default=None)]}


@dataclass
class Trace:
    touched: dict[str, Touch] = field(default_factory=dict)
    said: dict[str, dict[str, set[str]]] = field(  # verb -> subject -> who, or from which call
        default_factory=lambda: defaultdict(lambda: defaultdict(set))
    )
    cells: dict[str, int] = field(default_factory=dict)  # the mark of each that ran, and its moment
    _new_folders: dict[str, bool] = field(default_factory=dict)

    @property
    def is_whole(self) -> bool:
        """Whether the kernel reported every path."""
        return bool(self.said["watched"]) and not self.said["blind"]

    def said_by_own_code(self, verb: str) -> list[str]:
        return [subject for subject, speakers in self.said[verb].items() if "own" in speakers]

    def paths(self, verb: str) -> list[str]:
        return [path for path, touch in self.touched.items() if verb in touch.verbs]

    def is_written(self, path: str) -> bool:
        return path in self._written

    @cached_property
    def _written(self) -> set[str]:
        filled = (path for path in self.paths("update of nothing") if self.touched[path].now)
        return {*self.paths("write"), *self.paths("append"), *filled}

    def is_new(self, path: str) -> bool:
        """Whether the run wrote it, or made a folder that holds it."""
        return self.is_written(path) or self._is_new_folder(path.rpartition(os.sep)[0])

    def _is_new_folder(self, folder: str) -> bool:
        """Whether the run made, or renamed into place, this folder or one above it."""
        if folder and folder not in self._new_folders:
            is_made = folder in self.touched and self.touched[folder].is_made
            self._new_folders[folder] = is_made or self._is_new_folder(folder.rpartition(os.sep)[0])
        return self._new_folders.get(folder, False)

    @cached_property
    def folders_written_in(self) -> set[str]:
        """With the folders above them, and those that the run made sure of."""
        folders = {os.path.dirname(path) for path in self._written}
        return {*self.paths("ensure"), *folders, *(str(up) for each in folders for up in Path(each).parents)}

    def address_of(self, path: str) -> str:
        """What was fetched in the library call that wrote the path, or a folder above it."""
        if not (fetches := self.said["fetch"]):
            return ""
        calls = {
            call for each in (path, *Path(path).parents) for call in self.said["call"].get(str(each), ())
        }
        return " ".join(address for address, callers in fetches.items() if callers & calls)

    def uses(self, path: str) -> dict[str, Signature]:
        """The ways in which a path is an input, each with the signature that it must still have."""
        if not (touch := self.touched.get(path)):
            return {}
        if self._is_new_folder(path if touch.is_folder else path.rpartition(os.sep)[0]):
            return self._uses_of_new(path, touch)
        if self.is_written(path):  # it is an input only for what it held before
            earlier = touch.before_writing()
            if "write" in touch.verbs:  # HDF5 opens a file for updating just to replace it
                earlier.pop("update", None)
            read = {KINDS[verb]: then for verb, then in earlier.items() if verb in ("read", "code", "update")}
            return {kind: earlier.get("append") or then for kind, then in read.items() if then}
        uses = {KINDS[verb]: then for verb, then in touch.verbs.items() if verb in KINDS}
        if "link" in touch.verbs and os.path.islink(path):
            uses["link"] = touch.now
        return uses

    def _uses_of_new(self, path: str, touch: Touch) -> dict[str, Signature]:
        """A folder that the run made is its own, but for what it expects someone else to put there."""
        if not touch.by_own_code or not os.path.isdir(os.path.dirname(path)):
            return {}
        if "list" in touch.verbs and touch.is_folder and not os.listdir(path):
            return {} if path in self.folders_written_in else {"list": touch.verbs["list"]}
        is_sought_in_vain = touch.verbs.keys() <= {"seek", "read"} and not any(touch.verbs.values())
        return {"exists": None} if is_sought_in_vain and not os.path.lexists(path) else {}


def touch_of(path: str, moment: int = 0) -> Touch:
    try:
        now = os.stat(path)
    except (OSError, ValueError):
        return Touch(None, False, moment)
    return Touch(
        [now.st_size, now.st_mtime_ns, now.st_ctime_ns, now.st_ino], stat.S_ISDIR(now.st_mode), moment
    )


def read_trace(files: Iterable[Path]) -> Trace:
    trace, sized, real, moment = Trace(), {}, {}, 0

    def touch(path: str) -> Touch:
        return trace.touched.get(path) or trace.touched.setdefault(path, touch_of(path, moment))

    for verb, subject, by, detail in (note for file in files for note in _unexcused_notes(file)):
        if verb == "size" and by == "system" and detail:
            sized[subject] = detail, touch(subject)
        elif verb in OF_PATHS:
            if verb == "code" and touch(subject).verbs.keys() <= {"seek"}:  # so far it was only searched for
                touch(subject).moment = moment
            touch(subject).add(verb, by, detail)
        elif verb == "moment":
            moment = max(moment, detail)
        elif verb == "cell":
            trace.cells[subject] = moment
        elif verb == "real":
            real[subject] = detail
        else:
            trace.said[verb][subject].add(detail if verb in ("fetch", "call") else by)
    for verb in ("write", "append"):  # an attempt that failed leaves the file an input
        for each in map(touch, trace.paths(verb)):
            if each.now and each.verbs[verb] == each.now:
                each.verbs["vain write"] = each.verbs.pop(verb)
    listed = set(trace.paths("list"))
    # The kernel cannot tell why Python asked about a file. Unless the tracer can, it was for the size.
    for path, (then, each) in sized.items():
        if (not each.verbs or os.path.dirname(path) in listed) and "code" not in each.verbs:
            each.add("size", "system", then)
    for path, target in real.items():  # read through a link that the run made, and may have removed again
        if trace.is_new(path):
            touch(target).add("read", "system", touch(path).verbs.get("read"))
    return trace


def _unexcused_notes(file: Path) -> Iterator[list[Any]]:
    """Without the kernel's reports of Python loading its modules."""
    lines = [line for line in file.read_bytes().splitlines() if line.endswith(b"]")]
    notes = json.loads(b"[%b]" % b",".join(lines))
    excuses = Counter(note[1] for note in notes if note[0] == "excused")
    for note in notes:
        verb, subject, by, _ = note
        if verb == "read" and subject in excuses and by in KERNEL and excuses[subject]:
            excuses[subject] -= 1
        elif verb != "excused":
            yield note
