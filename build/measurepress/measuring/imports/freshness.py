"""Whether an import's stored table still stands."""

import json

from measurepress.files import digest
from measurepress.measuring.imports.matching import Match, find_matches
from measurepress.measuring.scripts import Script
from measurepress.measuring.storage.runs import Run
from measurepress.measuring.tracking.fingerprints import Fingerprints

DECLARATION, LOG = "import:", "log:"


def inputs_of(script: Script, matches: list[Match], fingerprints: Fingerprints) -> dict[str, str]:
    """The names of event files are left out, because they hold the name of a machine."""
    options = {key: value for key, value in script.declared.items() if key != "note"}
    contents: dict[str, list[str]] = {}
    for match in matches:
        for file in match.files:
            folder = file.parent.relative_to(match.path).as_posix() if match.path.is_dir() else ""
            contents.setdefault(LOG + match.name, []).append(folder + fingerprints.of_path("file", str(file)))
    marks = {DECLARATION: options, **contents}
    return {key: digest(json.dumps(mark, sort_keys=True).encode()) for key, mark in marks.items()}


def compare(script: Script, run: Run, fingerprints: Fingerprints) -> tuple[str, set[str]]:
    """Why the table is stale, if it is, and what cannot be verified here."""
    pattern = script.declared["path"]
    matches = find_matches(fingerprints.project.root, pattern)
    then, now = run.inputs, inputs_of(script, matches, fingerprints)
    if then.get(DECLARATION) != now[DECLARATION]:
        return "its entry in pyproject.toml changed", set()
    if not matches:
        return "", {LOG + pattern}
    for key in sorted(then.keys() | now.keys()):
        if then.get(key) != now.get(key):
            event = "appeared" if key not in then else "is gone" if key not in now else "changed"
            return f"{key.removeprefix(LOG)} {event}", set()
    return "", set()
