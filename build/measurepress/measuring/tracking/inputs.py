"""The one function from the trace of a finished run to its inputs. It reads, and changes nothing.

It decides in which ways the run used each path, takes a mark for each such use, and checks that no input
changed while the run went on. `memos` then adds what lies behind the files that earlier runs wrote.
"""

import os
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from measurepress.files import digest
from measurepress.measuring.scripts import Script
from measurepress.measuring.tracking import places, reach
from measurepress.measuring.tracking.evidence import Evidence
from measurepress.measuring.tracking.fingerprints import ABSENT, MANY, Fingerprints, Marks, parts_of
from measurepress.measuring.tracking.hints import Hints
from measurepress.measuring.tracking.listings import Sifting, folded
from measurepress.measuring.tracking.outputs import Output, outputs_of
from measurepress.measuring.tracking.trace import Signature, Touch, Trace
from measurepress.measuring.tracking.variables import CREDENTIAL, DOTENV, NOT_A_SETTING, settings_matching

Uses = dict[str, Signature]  # the kinds of input that a path is, each with the signature that it had then


@dataclass(frozen=True)
class Inputs:
    """With names and marks as this machine knows them. They are sealed before they are stored."""

    marks: Marks = field(default_factory=dict)
    local: Marks = field(default_factory=dict)  # those that mean nothing on another machine
    since: dict[str, int] = field(default_factory=dict)  # by key, a moment before which it was not used
    read: dict[str, str] = field(default_factory=dict)  # why each file counts as read; see `_grounds`
    changers: dict[str, str] = field(default_factory=dict)  # how each that changed did so; see `_changes`
    written: dict[str, Output] = field(default_factory=dict)
    commands: frozenset[str] = frozenset()  # their digests
    literals: frozenset[str] = frozenset()  # the texts and whole numbers in its code
    libraries: list[str] = field(default_factory=list)
    unseen: str = ""  # why it depends on all in its reach
    knew_secrets: bool = False

    @property
    def changed(self) -> list[str]:
        """Between being read and the end of the run."""
        return sorted(self.changers)


def inputs_of(
    script: Script,
    trace: Trace,
    fingerprints: Fingerprints,
    environment: Mapping[str, str],
    given: Any,
    started: int,
) -> Inputs:
    """`given` holds the point's arguments, and `started` is in the time of the file system."""
    hints = Hints(fingerprints.project, script, trace, environment, given)
    run = Evidence(hints, fingerprints, started)
    outputs, sifting = outputs_of(run), Sifting(run)
    paths = trace.touched.keys() | run.assumed.keys()
    paths -= {path for path, output in outputs.items() if output.maker == "unseen"}
    uses = {path: kinds for path in paths if (kinds := _uses(run, sifting, path))}
    marks, local = dict(_names(run)), dict[str, Any]()
    since = {f"cell {mark}:": moment for mark, moment in trace.cells.items()}
    for kind, path in _wanted(run, sifting, uses, outputs):
        subject = hints.subject_of(path)
        key = f"{kind}:{'' if subject == script.path and kind in ('script', 'docs') else subject}"
        mark = fingerprints.of_path(kind, path)
        (local if _is_local(run, kind, path, mark) else marks)[key] = mark
        if kind != "script" and path in trace.touched and path not in run.assumed:
            since[key] = trace.touched[path].moment
    return Inputs(
        marks=_without_implied(marks),
        local=local,
        since=since,
        read={hints.subject_of(path): _grounds(run, path) for path in uses if "file" in uses[path]},
        changers={hints.subject_of(path): how for path, how in _changes(run, sifting, uses, outputs)},
        written={hints.subject_of(path): output for path, output in outputs.items()},
        commands=frozenset(digest(os.fsencode(command)) for command in hints.commands),
        literals=hints.literals,
        libraries=[parts_of(key)[2] for key in marks if key.startswith("module")],
        unseen="" if reach.is_narrowed(script) else run.unseen,
        knew_secrets=_knew_secrets(run),
    )


def _is_local(run: Evidence, kind: str, path: str, mark: Any) -> bool:
    """Whether a mark would mean nothing on another machine, and so could only lock an editor out."""
    if kind.removeprefix("each ").startswith(("time", "made")):
        return True
    if kind == "link" and os.path.isabs(os.readlink(path)):
        return True
    if places.is_inside(run.project, path):
        return False
    is_far = not run.hints.subject_of(path).startswith("..")
    is_a_tools_search = mark == ABSENT and is_far and not run.is_meant(path)
    return is_a_tools_search or places.is_machines(path)


def _names(run: Evidence) -> Iterator[tuple[str, Any]]:
    """The marks of the inputs that are not paths."""
    hints, script, of = run.hints, run.script, run.fingerprints.of
    names = {*run.trace.said_by_own_code("env"), *hints.variables()}
    names = {name for name in names if not NOT_A_SETTING.fullmatch(name)}
    names.update(entry[1:] for entry in script.declared.get("INPUTS", ()) if entry.startswith("$"))
    yield from ((f"env:{name}", of(f"env:{name}", hints.environment)) for name in names)
    for name in (hints.imports | run.trace.said["import"].keys()) - set(sys.builtin_module_names):
        if of(key := module_key(script, name)) == ABSENT:  # a new helper would take the library's place
            yield key, ABSENT
    for model in filter(None, map(run.hub.model_of, filter(run.hub.holds, run.trace.touched))):
        yield f"model:{model[0]}", model[1]
    if hints.reads_its_name:
        yield "name:", script.name
    if script.kind == "notebook":
        yield "script:", script.declared["marks"][-1]


def module_key(script: Script, name: str) -> str:
    folder = script.path.rpartition("/")[0]
    return f"module:{name}" if folder == "measure" else f"module {folder}:{name}"


def _uses(run: Evidence, sifting: Sifting, path: str) -> Uses:
    if run.is_bookkeeping(path) or run.is_foreign(path):
        return {}
    touch = run.assumed.get(path) or run.touch(path)
    is_only_read = len(touch.verbs) == 1 and touch.verbs.get("read") and not run.trace.is_new(path)
    if is_only_read and not path.endswith(".env") and ".env." not in path and not run.hints.reads_times:
        return {"file": touch.verbs["read"]}  # a short cut for the files of a large data set
    uses = run.trace.uses(path)
    if path in run.assumed:
        uses.setdefault("list" if touch.is_folder else "file", touch.now)
    if not uses.keys() & {"file", "code"} and sifting.passed_over(path):
        return {}
    if touch.is_folder:
        return _uses_of_folder(run, sifting, path, uses)
    if "code" in uses:
        return _uses_of_code(run, path, touch, uses)
    if uses and DOTENV.fullmatch(path):
        return {"settings": touch.verbs.get("read", touch.now)}
    return _uses_of_file(run, path, touch, uses)


def _uses_of_file(run: Evidence, path: str, touch: Touch, uses: Uses) -> Uses:
    """One call gives a file's size and its time, so only the circumstances say which the run was after."""
    was_found, was_read = os.path.dirname(path) in run.searched, "read" in touch.verbs
    signs_of_picking = was_found + (("program", "size") in touch.doers) + (not was_read)
    if uses.get("size") and (signs_of_picking > 1 or run.hints.reads_times):
        uses["time"] = uses["size"]
    elif run.hints.reads_times and path in run.assumed and touch.now:
        uses["time"] = touch.now
    if "file" in uses:  # its content implies its size, and either implies that it exists
        uses.pop("size", None)
    if uses.keys() & {"file", "size", "list"}:
        uses.pop("exists", None)
    return uses


def _uses_of_folder(run: Evidence, sifting: Sifting, path: str, uses: Uses) -> Uses:
    kept: Uses = {kind: uses[kind] for kind in ("list", "link") if kind in uses}
    if path in run.trace.folders_written_in:
        return kept
    if "list" not in uses and uses.keys() & {"exists", "size"}:
        kept["exists"] = uses.get("exists", uses.get("size"))
    # A run may take the latest of several folders. The time of one that editors fill says nothing.
    may_pick = run.hints.reads_times and os.path.dirname(path) in run.searched
    if (then := uses.get("time") or (uses.get("size") if may_pick else None)) and path not in sifting.folders:
        kept["time"] = then
    return kept


def _uses_of_code(run: Evidence, path: str, touch: Touch, uses: Uses) -> Uses:
    """A library that also reads loaded code as text, as a compiler does, is not after its comments."""
    readers = {by for by, verb in touch.doers if verb == "read"} - {"system"}
    kinds = {
        "script" if run.hints.subject_of(path) == run.script.path else "code": True,
        "docs": run.hints.reads_docstrings,
        "file": "file" in uses and readers != {"library"},
        "link": "link" in uses,
    }
    return {kind: uses["code"] for kind, counts in kinds.items() if counts}


def _wanted(
    run: Evidence, sifting: Sifting, uses: dict[str, Uses], outputs: dict[str, Output]
) -> Iterator[tuple[str, str]]:
    """Each kind of mark to take, with its path."""
    by_kind, sift = defaultdict(set), " ".join(["sift", *sifting.suffixes])
    for path, kinds in uses.items():
        for kind in kinds:
            by_kind[sift if kind == "list" and path in sifting.folders else kind].add(path)
    for kind, paths in by_kind.items():
        yield from folded(run.fingerprints, kind, paths, outputs)
    yield from ((f"glob {pattern}", folder) for folder, pattern in run.globs)
    if run.unseen and not reach.is_narrowed(run.script):
        yield "reach", str(run.project.root)
    # The next run would read whatever is put in the place of these.
    kept = [path for path in run.trace.touched if run.hub.holds(path) and run.hub.model_of(path)]
    for path, output in sorted(outputs.items()):
        if output.maker == "download" or (output.sought and run.touch(path).by_own_code):
            kept.append(path)
        if path.startswith(os.path.join(run.project.content_dir, "")) and "__pycache__" not in path:
            yield "saved", path
    yield from (("made", path) for path in kept[:MANY])


def _grounds(run: Evidence, path: str) -> str:
    """Why a file counts as read: it is "declared" in INPUTS, or was "seen" to be read.

    Without the kernel it may also be "mentioned" in the code, or merely be "reached" as all data is.
    """
    if path in run.declared or path in run.trace.touched:
        return "declared" if path in run.declared else "seen"
    folder, name = os.path.split(path)
    is_its_folder = folder in run.trace.folders_written_in  # which it would name for that alone
    is_named = run.hints.mentions(name if is_its_folder else run.hints.subject_of(path))
    return "mentioned" if is_named or folder in run.listed else "reached"


def _changes(
    run: Evidence, sifting: Sifting, uses: dict[str, Uses], outputs: dict[str, Output]
) -> Iterator[tuple[str, str]]:
    """The inputs that did not stay as they were until the end of the run, and how.

    The run may have changed one "itself", or "another" did, or it is a "database". Without the kernel nobody
    knows who did: the change is "unseen" if the run wanted what was there, and else the file was "replaced".
    """
    trace = run.trace
    # The folders that may gain files during a run without harm.
    restless = {*trace.folders_written_in, *sifting.folders, *map(os.path.dirname, outputs)}
    for path, kinds in uses.items():
        touch = run.assumed.get(path) or trace.touched[path]
        if len(kinds) == 1 and touch.now in kinds.values() and path not in run.assumed:
            continue
        has_moved = path in run.assumed and not touch.is_folder and touch.last_changed > run.started
        for kind, then in kinds.items():
            is_same = (then is None) == (touch.now is None) if kind == "exists" else then == touch.now
            has_moved |= not is_same and not (touch.is_folder and path in restless)
        if has_moved and (path in outputs or not trace.is_whole):
            is_wanted = ("own", "seek") in touch.doers or touch.verbs.get("read", touch.now) != touch.now
            how = "itself" if path in outputs else "unseen" if is_wanted else "replaced"
            yield path, "database" if _is_database(run, path) else how
        elif has_moved:
            yield path, "another"
    for folder, pattern in run.globs | {(folder, "*") for folder in run.listed & restless & uses.keys()}:
        for path in run.recent_matches(folder, pattern):  # it may have come after the run had looked
            is_known = path in trace.touched or path in outputs or path in run.assumed
            is_wanted = pattern != "*" or not sifting.passed_over(path)
            if is_wanted and not is_known and folder not in trace.folders_written_in:
                yield path, "another" if trace.is_whole else "replaced"


def _knew_secrets(run: Evidence) -> bool:
    """Credentials are no inputs, but a run that had one in hand may have saved it."""
    is_all_known = "own" in run.trace.said["scan"].get("", ())
    names = run.hints.environment if is_all_known else run.trace.said["env"]
    is_set = any(
        settings_matching(name, run.hints.environment) for name in filter(CREDENTIAL.fullmatch, names)
    )
    return is_set or any(DOTENV.fullmatch(path) for path in run.trace.paths("read") if "env" in path)


def _is_database(run: Evidence, path: str) -> bool:
    """Whether it is of a kind that is changed in place, and so keeps what earlier runs put there."""
    with suppress(OSError), open(path, "rb") as file:
        start = file.read(16)
        if start.startswith(b"\x89HDF"):  # which is more often written anew
            return not run.trace.is_whole and not run.hints.strings.isdisjoint({"a", "r+"})
        return start.startswith(b"SQLite format") or start[8:12] == b"DUCK"
    return False


def _without_implied(marks: Marks) -> Marks:
    """A folder's existence follows from that of a file in it."""
    folders = {os.path.dirname(parts_of(key)[2]) for key, mark in marks.items() if mark not in (ABSENT, [])}
    above = {folder for name in {"measure", *folders} for folder in (Path(name), *Path(name).parents)}
    implied = {f"exists:{folder.as_posix()}" for folder in above}
    return {key: marks[key] for key in sorted(marks) if key not in implied}
