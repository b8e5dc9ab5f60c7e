"""Whether an import's stored table still stands, and whether the logs that are here may replace it."""

import json
from pathlib import Path

from measurepress.files import digest
from measurepress.measuring.imports.matching import Match, find_matches, format_of, parts_of
from measurepress.measuring.scripts import Script
from measurepress.measuring.storage.runs import Run
from measurepress.measuring.tracking.fingerprints import Fingerprints
from measurepress.measuring.tracking.ignored import Uncommitted
from measurepress.measuring.tracking.memory import Memory

Inputs = dict[str, list[str]]  # a digest for each of a log's files
DECLARATION, LOG = "import:", "log:"
IMPORTED_HERE = "imports"  # the topic in which a checkout remembers the signatures of the tables that it made


def inputs_of(script: Script, matches: list[Match], fingerprints: Fingerprints) -> Inputs:
    """The names of event files are left out, because they hold the name of a machine."""
    options = {key: value for key, value in script.declared.items() if key != "note"}
    inputs = {DECLARATION: [digest(json.dumps(options, sort_keys=True).encode())]}
    for match in matches:
        for file in match.files:
            folder = file.parent.relative_to(match.path).as_posix() if match.path.is_dir() else ""
            mark = folder + fingerprints.of_path("file", str(file))
            inputs.setdefault(LOG + match.name, []).append(digest(mark.encode()))
    return inputs


def compare(script: Script, run: Run, fingerprints: Fingerprints) -> tuple[str, set[str]]:
    """Why the table is stale, if it is, and what cannot be verified here."""
    root, pattern = fingerprints.project.root, script.declared["path"]
    matches = find_matches(root, pattern)
    then, now = run.inputs, inputs_of(script, matches, fingerprints)
    if then.get(DECLARATION) != now[DECLARATION]:
        return "its entry in pyproject.toml changed", set()
    if not matches:
        return "", {LOG + pattern}
    if then == now:
        return "", set()
    uncommitted = Uncommitted(root)
    excused = {
        key
        for key in logs_elsewhere(script, run, now, Memory(fingerprints.project))
        if set(now.get(key, ())) <= set(then[key]) and _clones_lack(key.removeprefix(LOG), uncommitted)
    }
    for key in sorted((then.keys() | now.keys()) - excused):
        if then.get(key) != now.get(key):
            event = "appeared" if key not in then else "is gone" if key not in now else "changed"
            return f"{key.removeprefix(LOG)} {event}", set()
    return "", excused


def logs_elsewhere(script: Script, run: Run, now: Inputs, memory: Memory) -> list[str]:
    """The keys of a stored table's logs that this checkout lacks, wholly or in part, and has not removed.

    To remove some is to say that their runs are not wanted. To remove all is only to free the disk.
    """
    here = {mark for marks in now.values() for mark in marks}
    then = {
        key: marks
        for key, marks in run.inputs.items()
        if parts_of(LOG + script.declared["path"], key) is not None
    }
    if run.signature in memory.recall(IMPORTED_HERE) and any(key in now for key in then):
        return []
    return [key for key, marks in then.items() if len(now.get(key, ())) < len(marks) and set(marks) - here]


def _clones_lack(name: str, uncommitted: Uncommitted) -> bool:
    """Git ignores the log, or holds only a pointer in its place."""
    file = name if format_of(Path(name)) else f"{name}/events.out.tfevents.0"
    return file in uncommitted or (uncommitted.root / name).exists()
