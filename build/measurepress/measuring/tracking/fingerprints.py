"""The present state of anything that a measurement can depend on.

A key, `kind:subject`, names such a thing, and its mark is its state. Some kinds have an argument, as in
`glob *.csv:data`. A key with no subject is about the script itself. The mark of the kind

- `file` is a digest of the content. So are those of `made` (a memo, which may be missing), `saved` (by a
  notebook, in content/) and `wrote` (a memo that the run left);
- `script`, `code` and `docs` is a digest of Python code, for `docs` with its docstrings;
- `exists`, `size`, `time` and `link` is that fact about a path;
- `list` and `glob` is a list of names; `sift` leaves out the site's own; `reach` has all the project's data;
- `each` is one digest for many files;
- `env`, `settings` (a `.env` file) and `model` is a digest of values, or a revision;
- `module` is the helper that would be imported in place of a library.
"""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from fnmatch import translate
from pathlib import Path
from typing import Any
from unicodedata import normalize

from measurepress.files import digest, file_digest, is_settled, signature, write_whole
from measurepress.measuring.tracking import places, variables
from measurepress.measuring.tracking.code import code_digest
from measurepress.measuring.tracking.hub import Hub
from measurepress.patterns import regex
from measurepress.project import Project

Marks = dict[str, Any]
ABSENT = "absent"
CODE = ("script", "cell", "code", "docs")
NOT_PATHS = ("env", "module", "model", "name", "stale", "machine", "upstream")
MANY = 300  # more names or files than this share one digest
LARGE = 1_000_000  # smaller files are hashed every time, whatever their time stamps say
CLUTTER = regex(
    r"\.(DS_Store|_.*|git.*|idea|vscode|ipynb_checkpoints|\w*cache|.*\.sw.|~lock.*|.*measurepress-partial)"
    r"|__pycache__|Thumbs\.db|desktop\.ini|.*~|~\$.*"
)


def parts_of(key: str) -> tuple[str, str, str]:
    """Its kind, the kind's argument, and its subject."""
    head, _, subject = key.partition(":")
    kind, _, argument = head.partition(" ")
    return kind, argument, subject


def top_digest(subject: str) -> str:
    return digest(os.fsencode(subject.partition("/")[0]))[:8]


def summary(items: Iterable[Any]) -> str:
    return "#" + digest(json.dumps(list(items)).encode())


class Fingerprints:
    """Marks by key. Large files, and sets of many, are hashed once and then known by their signatures."""

    def __init__(self, project: Project) -> None:
        self.project, self.root = project, str(project.root)
        self._listings: dict[str, tuple[Any, list[str]]] = {}
        self._file = project.cache_dir / "fingerprints.json"
        self._saved: dict[str, Any] = {}
        with suppress(OSError, ValueError):
            self._saved = json.loads(self._file.read_bytes())
        self._known = dict(self._saved)
        made = (project.site_dir, project.measure_dir / "results", project.root / project.settings.export)
        self.built = {os.path.normpath(folder) for folder in made if folder != project.root}

    def of(self, key: str, environment: Mapping[str, str] = os.environ) -> Any:
        kind, argument, subject = parts_of(key)
        match kind:
            case "env":
                return variables.mark_of(variables.settings_matching(subject, environment).items()) or ABSENT
            case "module":
                files = (f"{argument or 'measure'}/{subject}{end}" for end in (".py", "/__init__.py"))
                return next((file for file in files if (self.project.root / file).exists()), ABSENT)
            case "model":
                return Hub(environment).commit_of(subject) or ABSENT
        return self.of_path(key.partition(":")[0], self.locate(subject))

    def of_path(self, kind: str, path: str) -> Any:
        kind, _, argument = kind.partition(" ")
        if kind == "link" and os.path.islink(path):
            return digest(os.fsencode(os.readlink(path)))
        match kind:
            case "glob":
                return sorted(self.matches(path, argument))
            case "each":
                return self.of_each(argument, path)
            case "reach":
                return sorted(
                    name for name in self.data_files("") if not argument or top_digest(name) not in argument
                )
            case "sift":
                return self._sifted(path, argument.split())
            case "settings":
                return variables.mark_of(variables.settings_in(places.small_text(path))) or ABSENT
        if not os.path.exists(path):
            return ABSENT
        if kind == "time":
            return os.stat(path).st_mtime_ns
        if os.path.isdir(path):
            return self.listing(path) if kind == "list" else "folder"
        if kind == "exists" or not os.path.isfile(path) or not os.access(path, os.R_OK):
            return "file"
        if kind == "size":
            return os.path.getsize(path)
        if kind in CODE:
            return code_digest(Path(path).read_bytes(), kind == "script", kind == "docs")
        log = f"{path}-wal"  # SQLite keeps its latest commits beside the database
        return self._content(path) + (self._content(log) if (signature(log) or [0])[0] else "")

    def of_each(self, argument: str, folder: str, keep: Callable[[str], bool] = bool) -> str:
        """One mark for all the files that match, by an argument such as `file **/*.jpg`."""
        kind, _, pattern = argument.partition(" ")
        names = sorted(name for name in self.matches(folder, pattern) if name[-1] != "/" and keep(name))
        paths = [_as_spelt_on_disk(folder + os.sep + name) for name in names]
        signatures = [signature(path) or [0, 0, 0, 0] for path in paths]
        current, known = summary([names, signatures]), self._known.get(key := f"{argument}:{folder}")
        if known and known[0] == current:
            return str(known[1])
        newest = max(signatures, key=lambda each: max(each[1:3]), default=[0, 0, 0])
        may_keep = keep is bool and is_settled(newest)
        marks = (
            _small_digest(path, each[0]) if kind == "file" and each[0] < LARGE else self.of_path(kind, path)
            for path, each in zip(paths, signatures, strict=True)
        )
        mark = summary(zip(names, marks, strict=True))
        if may_keep:
            self._known[key] = [current, mark]
        return mark

    def locate(self, subject: str) -> str:
        start = os.path.expanduser(subject) if subject.startswith("~/") else subject
        return _as_spelt_on_disk(os.path.normpath(os.path.join(self.project.root, start)))

    def listing(self, folder: str) -> list[str]:
        """A folder's name ends in a slash."""
        current = signature(folder := _as_spelt_on_disk(folder))
        if (known := self._listings.get(folder)) and known[0] == current:
            return known[1]
        may_keep = current and is_settled(current)
        is_root = folder == self.root  # where each person's tools keep their settings
        names = []
        with suppress(OSError):
            for entry in os.scandir(folder):
                if CLUTTER.fullmatch(name := normalize("NFC", entry.name)) or (is_root and name[0] == "."):
                    continue
                if not entry.is_dir():
                    names.append(name)
                elif entry.path not in self.built and not os.path.exists(f"{entry.path}/pyvenv.cfg"):
                    names.append(name + "/")
        names.sort()
        if may_keep and len(names) > MANY:
            self._listings[folder] = current, names
        return names

    def matches(self, folder: str, pattern: str, prefix: str = "") -> Iterator[str]:
        """As `glob` gives them, but from our listings, and alike on every system."""
        first, _, rest = pattern.partition("/")
        if is_deep := first == "**":
            first, _, rest = (rest or "*").partition("/")
        fits, names = re.compile(translate(first)).match, self.listing(folder)
        yield from [prefix + name for name in names if fits(name.rstrip("/"))] if not rest else ()
        for name in [name for name in names if name[-1] == "/"] if rest or is_deep else ():
            if not _leads_back(folder, inner := os.path.join(folder, name[:-1])):
                yield from self.matches(inner, rest, prefix + name) if rest and fits(name[:-1]) else ()
                yield from self.matches(inner, pattern, prefix + name) if is_deep else ()

    def data_files(self, start: str, suffixes: Iterable[str] = ()) -> Iterator[str]:
        """All that could be data at or below a subject in the project."""
        here, suffixes = self.locate(start), tuple(suffixes)
        for subject in (start + name for name in self.listing(here)):
            if subject[-1] != "/":
                yield from [subject] * places.may_be_data(subject, suffixes)
            elif (suffixes or places.may_be_data(subject)) and not _leads_back(here, self.locate(subject)):
                yield from self.data_files(subject, suffixes)

    def save(self) -> None:
        if self._known != self._saved:
            self._saved = dict(self._known)
            write_whole(self._file, json.dumps(self._saved).encode())

    def _sifted(self, folder: str, suffixes: list[str]) -> list[str]:
        """The listing without the site's own files, and without the folders that hold nothing else."""

        def counts(subject: str) -> bool:
            if subject.endswith("/"):
                return any(self.data_files(subject, suffixes))
            return places.may_be_data(subject, suffixes)

        top = places.relative_subject(self.project, folder)
        return [name for name in self.listing(folder) if counts(places.within(top, name))]

    def _content(self, path: str) -> str:
        current = signature(path) or [0, 0, 0, 0]
        known = self._known.get(path)
        if known and known[0] == current:
            return str(known[1])
        may_keep = current[0] > LARGE and is_settled(current)
        content = file_digest(path)
        if may_keep:
            self._known[path] = [current, content]
        return content


def _small_digest(path: str, size: int) -> str:
    """Twice as quick as by `open`. A file that has grown since its size was taken gives another digest."""
    try:
        descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
    except OSError:
        return ABSENT
    try:
        return digest(os.read(descriptor, size + 1))
    finally:
        os.close(descriptor)


def _leads_back(folder: str, inner: str) -> bool:
    """Whether following a link would go round in a circle."""
    return os.path.islink(inner) and Path(folder).resolve().is_relative_to(Path(inner).resolve())


def _as_spelt_on_disk(path: str) -> str:
    """macOS and Linux can hold the same accented name in different code points."""
    if path.isascii() or os.path.lexists(path):
        return path
    folder, name = os.path.split(path)
    folder = _as_spelt_on_disk(folder)
    with suppress(OSError):
        name = next((entry for entry in os.listdir(folder) if normalize("NFC", entry) == name), name)
    return os.path.join(folder, name)
