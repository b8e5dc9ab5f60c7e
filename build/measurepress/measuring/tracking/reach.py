"""What counts as read although nobody saw it: what INPUTS declares, and an unwatched run's reach.

Without the kernel, the reads of programs and of compiled code cannot be seen. All that those could reach then
counts as read: the project's data, and each other path that the run's texts name. INPUTS narrows that.
"""

import glob
import os
from collections.abc import Iterable, Iterator

from measurepress.measuring.scripts import Script
from measurepress.measuring.tracking import places
from measurepress.measuring.tracking.fingerprints import MANY, Fingerprints
from measurepress.measuring.tracking.hints import SUFFIX, WORD, Hints
from measurepress.patterns import regex
from measurepress.project import Project

# Compiled code that opens data only through Python, but for the functions in UNSEEN_CALLS.
VETTED = {"numpy", "torch", "markupsafe", "yaml", "PIL", "matplotlib", "kiwisolver", "contourpy", "regex"}
UNSEEN_CALLS = regex(
    rb"\b(from_file|jit\.load|load_library|PyTorchFileReader|truetype|scandir|dbm|shelve|fwalk|dir_fd|symlink|symlink_to)\b"
)
PLACEHOLDER = regex(r"\{[^}]*\}|%[0-9.]*[sdf]|\$\w+")


def declared_entries(script: Script) -> list[str]:
    return [entry for entry in script.declared.get("INPUTS", ()) if not entry.startswith("$")]


def matches(project: Project, entry: str) -> list[str]:
    name = os.path.expanduser(entry)
    found = (
        [name] if (project.root / name).exists() else glob.glob(name, root_dir=project.root, recursive=True)
    )
    return [os.path.normpath(project.root / match) for match in found]


def declared_paths(project: Project, script: Script) -> set[str]:
    """With the patterns among the entries, which may come to match more."""
    entries = declared_entries(script)
    paths = {path for entry in entries for match in matches(project, entry) for path in _with_contents(match)}
    top = glob.escape(str(project.root))
    patterns = (os.path.join(top, os.path.expanduser(entry)) for entry in entries if glob.has_magic(entry))
    return paths | set(map(os.path.normpath, patterns))


def is_narrowed(script: Script) -> bool:
    return bool(declared_entries(script)) or script.declared.get("INPUTS") == []


def why_unseen(hints: Hints) -> str:
    """Why the run may have read what its trace does not show, or nothing."""
    trace = hints.trace
    if trace.is_whole:
        return ""
    if hints.commands:  # only a word of the code may be committed: a command can start with `PGPASSWORD=…`
        name = os.path.basename(hints.commands[0].partition(" ")[0])
        is_public = name == "sh" or any(os.fsencode(name) in source for source in hints.code)
        return f"it started {name if is_public else 'a program'}"
    if any("library" in by and _names_data(line, hints) for line, by in trace.said["program"].items()):
        return "a library started a program for it"
    if compiled := sorted(trace.said["compiled"].keys() - VETTED):
        return f"it loaded compiled code of {compiled[0]}"
    return (call := hints.says(UNSEEN_CALLS)) and f"it uses {call}"


def _names_data(command: str, hints: Hints) -> bool:
    """Libraries also start programs to ask about the machine."""
    paths = [os.path.normpath(hints.project.root / word) for word in WORD.findall(command)[1:]]
    return any(
        places.is_inside(hints.project, path) or hints.spells_out(path) or ".." in command
        for path in filter(os.path.exists, paths)
    )


def paths_in_reach(hints: Hints, fingerprints: Fingerprints) -> set[str]:
    """Paths and patterns: the project's data, and whatever the run looked at or its texts name.

    A settings file or a shell script that is reached so may name more.
    """
    trace, narrowed = hints.trace, is_narrowed(hints.script)
    named = set(_named(hints, hints.texts, narrowed))
    read = (path for path in trace.paths("read") if not hints.subject_of(path).startswith(places.OURS))
    files = sorted({*named, *read} - hints.sources.keys())
    if len(files) > MANY:  # a data set, among which only settings and programs can name more
        files = [path for path in files if not places.may_be_data(os.path.basename(path))][:MANY]
    named.update(_named(hints, map(places.small_text, files), narrowed))
    for path in {*trace.paths("seek"), *trace.paths("size"), *trace.said["named"]}:  # as given to a library
        is_named = os.path.basename(path) in hints.texts and not places.is_inside(hints.project, path)
        subject = places.relative_subject(hints.project, path).lstrip("./")
        if os.path.isfile(path) and places.may_be_data(subject):
            named.add(path)
        elif is_named or glob.has_magic(path):
            named.update(_reached(hints.project, path, narrowed))
    if not narrowed:
        named.update(map(fingerprints.locate, fingerprints.data_files("")))
    # The project's settings are what a script asks for when it looks for the project's root.
    not_data = {str(hints.project.root / name) for name in ("pyproject.toml", hints.script.path)}
    return named - hints.sources.keys() - not_data


def _named(hints: Hints, texts: Iterable[str], narrowed: bool) -> Iterator[str]:
    """Tries each word as a path from each folder of code, with `*` for whatever a format would fill in."""
    root = hints.project.root
    bases = {str(root), str((root / hints.script.path).parent), *map(os.path.dirname, hints.sources)}
    for word in {word for text in texts for word in (text, *WORD.findall(text))}:
        if SUFFIX.fullmatch(word) and word != ".md":  # the end of a name that was put together
            yield from filter(os.path.isfile, glob.glob(os.path.join(glob.escape(str(root)), f"*{word}")))
        pattern = os.path.expanduser(PLACEHOLDER.sub("*", word)) if len(word) <= 250 else ""
        is_tail = pattern.rfind("/") == 0  # of an f-string
        if "\0" not in word and pattern.strip("./\\*?~}\n") and not is_tail:
            for base in bases:
                yield from _reached(hints.project, os.path.normpath(os.path.join(base, pattern)), narrowed)


def _reached(project: Project, path: str, narrowed: bool) -> Iterator[str]:
    """What compiled code could read, given this file, folder or pattern."""
    if os.path.isfile(path):
        if places.is_inside(project, path) or not places.is_machines(path):
            yield path
    elif narrowed or project.root.is_relative_to(path):
        return
    elif places.is_inside(project, path):  # where only the site's own places are not in reach anyway
        subject = places.relative_subject(project, path)
        is_deep_in_site = "/" in subject and not places.may_be_data(subject)
        if "*" in subject and (is_deep_in_site or places.suffix_of(subject) or subject[0].isalnum()):
            yield from filter(os.path.isfile, glob.glob(path, recursive=True))
            if is_deep_in_site or "/" not in subject:
                yield path  # the pattern itself, which may come to match more
        elif is_deep_in_site and os.path.isdir(path):
            yield from _with_contents(path)
    elif not places.is_machines(path):  # what does not exist may yet appear, or be the start of a name
        yield path
        for found in [path] if os.path.exists(path) else glob.glob(f"{path}*", recursive=True):
            yield from () if project.root.is_relative_to(found) else _with_contents(found)


def _with_contents(path: str) -> Iterator[str]:
    yield path
    for folder, folders, names in os.walk(path):
        yield from (os.path.join(folder, name) for name in (*folders, *names))
