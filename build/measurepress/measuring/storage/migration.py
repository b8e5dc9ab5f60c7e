"""Gives the inputs of a run stored in format 1 or 2 their present meaning."""

import os
import re
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from measurepress.measuring.scripts import Script
from measurepress.measuring.storage.runs import Run
from measurepress.measuring.tracking.code import libraries_in, strings_in
from measurepress.measuring.tracking.comparison import Comparison
from measurepress.measuring.tracking.fingerprints import ABSENT, Fingerprints, Marks
from measurepress.measuring.tracking.memory import local_topic
from measurepress.measuring.tracking.places import is_machines, may_be_data
from measurepress.measuring.tracking.privacy import VEILED, veil_names
from measurepress.measuring.tracking.variables import NOT_A_SETTING
from measurepress.patterns import regex

SEEN_LIBRARIES = {"numpy", "torch", "safetensors", "plotly", "matplotlib", "PIL", "yaml", "tqdm"}
SEEN = (sys.stdlib_module_names - {"subprocess", "ctypes", "dbm", "shelve"}) | SEEN_LIBRARIES
UNSEEN_CALLS = regex(
    rb"\b(os\.(system|popen|spawn\w+|exec\w+)|from_file|jit\.load|scandir|readlink|home(?=\()|expanduser"
    rb"|environ\.(items|keys|values)|get[mc]time|st_[mc]time|__doc__|getdoc)\b"
    rb"|\bin (os\.)?environ\s*(if\b|[\]})])|\.resolve\(|realpath\((?!__file__)"
)
FINDS_ITS_FOLDER = regex(rb"__file__\)(\.parent|\.parents\[\d\])*\.resolve\(")
WAS_NO_SETTING = regex(r"[A-Z0-9_]+_(HOME|PROXY|TOKEN|KEY|KEY_ID)|TOKEN|TZ")
LIBRARY = regex(r"exists:measure/(\w+)(\.py|/__init__\.py)")
WAS_OUT_OF_REACH = regex(
    r"(templates|docs|node_modules|tests)/.*|(.*/)?\..*|[^/]*\.(md|rst|lock)|pyproject\.toml|requirements[^/]*\.txt"
    r"|LICENSE.*|measure/.*\.py|content/.*\.(md|bib|svg|png|jpe?g|gif|webp|avif|mp4|webm|js|pdf)"
)


def migrate(script: Script, run: Run, stored_format: int, comparison: Comparison) -> Run:
    return _from_2(_from_1(script, run, comparison) if stored_format == 1 else run, comparison)


def _from_2(run: Run, comparison: Comparison) -> Run:
    """Format 2 had the site's own files in an unwatched run's reach, and named fewer of a run's memos."""
    marks = dict(run.inputs)
    if isinstance(reached := marks.get("reach:."), list):
        marks["reach:."] = _reach(reached, comparison)
    local = comparison.memory.recall(local_topic(run))[-1:] if "machine:local" in marks else []
    for key, content in [*run.inputs.items(), *(item for each in local for item in each.items())]:
        if key.startswith("made:") and not os.path.isabs(subject := key.removeprefix("made:")):
            marks.setdefault(f"wrote:{subject}", content)
        elif key.startswith("made:") and comparison.fingerprints.project.contains(subject):
            subject = Path(subject).resolve().relative_to(comparison.fingerprints.project.root).as_posix()
            marks = comparison.veil.seal({f"wrote:{subject}": content}).public | marks
    migrated = replace(run, inputs=dict(sorted(marks.items())))
    comparison.memory.carry_over(run, migrated)
    return migrated


def _reach(then: list[str], comparison: Comparison) -> list[str]:
    """The one digest of the ignored names is made anew, where it can be seen to be of the files here."""
    named, ignored = [name for name in then if may_be_data(name) and not VEILED.fullmatch(name)], then[-1:]
    if not any(map(VEILED.fullmatch, ignored)) or "?" in ignored[0]:
        return named
    names = comparison.fingerprints.matches(str(comparison.fingerprints.project.root), "**")
    here = {name for name in names if name[-1] != "/" and not WAS_OUT_OF_REACH.fullmatch(name)}
    here = {name for name in here - set(then) if name in comparison.veil.uncommitted}
    if veil_names(here) in ignored:
        here = set(filter(may_be_data, here))
        ignored = [veil_names(here)] * bool(here)
    return named + ignored


def _from_1(script: Script, run: Run, comparison: Comparison) -> Run:
    marks: Marks = {}
    for key, then in run.inputs.items():
        kind, _, subject = key.partition(":")
        if kind == "script":
            marks["script:"] = then
        elif then == ABSENT and (library := LIBRARY.fullmatch(key)):
            marks[f"module:{library[1]}"] = ABSENT
        elif kind == "list":
            marks[key] = _listing(comparison.fingerprints, subject, then)
        elif kind == "env" and comparison.now(key) != then:
            marks["stale:"] = f"the environment variable {subject} changed"
        else:
            marks[key] = then
    if unseen := _unseen(script, marks, comparison.fingerprints):
        marks["stale:"] = f"an older measurepress measured it, and could not see all that {unseen} reads"
    sealed = comparison.veil.seal(marks)
    migrated = replace(run, inputs=sealed.public)
    sealed.remember(comparison.memory, migrated)
    return migrated


def _listing(fingerprints: Fingerprints, folder: str, then: Any) -> Any:
    """Format 1 left out dotfiles and empty folders."""
    now = fingerprints.of(f"list:{folder}")
    if not isinstance(now, list) or not isinstance(then, list):
        return then
    empty = [name for name in now if name.endswith("/") and not fingerprints.of(f"list:{folder}/{name}")]
    return sorted({*then, *empty, *(name for name in now if name.startswith("."))})


def _unseen(script: Script, marks: Marks, fingerprints: Fingerprints) -> str:
    """What in the run could have read without the tracer of that time seeing it."""
    if any(key.startswith("made:") or ":<outside " in key for key in marks):
        return "it"
    subjects = {key.partition(":")[2] for key in marks}
    paths = [fingerprints.locate(key[5:]) for key in marks if key.startswith("code:")]
    sources = [
        Path(path).read_bytes() for path in (fingerprints.locate(script.path), *paths) if os.path.isfile(path)
    ]
    for source in sources:
        strings, imports = strings_in(source), libraries_in(source)
        libraries = [name for name in imports - SEEN if fingerprints.of(f"module:{name}") == ABSENT]
        if libraries := [
            name for name in libraries if not (fingerprints.project.measure_dir / name).is_dir()
        ]:
            return min(libraries)
        if call := UNSEEN_CALLS.search(FINDS_ITS_FOLDER.sub(b"", source)):
            return "its use of " + call[0].decode().strip(".(")
        for text in strings - subjects:
            if (
                WAS_NO_SETTING.fullmatch(text)
                and not NOT_A_SETTING.fullmatch(text)
                and f"env:{text}" not in marks
            ):
                return f"its use of {text}"
            is_outside = text.startswith("../") or (re.match(r"/\w+/", text) and not is_machines(text))
            if is_outside and not any(subject.startswith(text) for subject in subjects):
                return "it"
    return ""
