"""Finds the files that an import's path means. In it, `{name}` and `*` match within one part."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

from measurepress.patterns import regex

GAP = regex(r"\{([^\W\d]\w*)\}|\*")
NUMERAL = regex(r"[-+]?([0-9]{1,15}(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,2})?")
FORMATS = {
    ".csv": "csv", ".tsv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "json",
    ".parquet": "parquet", ".pq": "parquet",
}  # fmt: skip


class Match(NamedTuple):
    path: Path
    name: (
        str  # the pattern with its names filled in. It keeps each `*`, which may stand for something private
    )
    parts: dict[str, str]  # what each name matched
    format: str
    files: list[Path]  # the path itself, or the event files in that folder


def fault_in(pattern: str) -> str:
    """What is wrong with a pattern, if anything."""
    if "://" in pattern:
        return "an import cannot fetch an address; download the file, and give its path"
    if re.search(r"[\x00-\x1f]", pattern):
        return f"{pattern!r} holds a control character; write a path with forward slashes"
    if "**" in pattern:
        return "'**' cannot stand for several folders; write {name} or * for each of them"
    if re.search(r"[{}]", GAP.sub("", pattern)):
        return f"the braces in '{pattern}' must each hold one name, as in seed{{seed}}"
    if re.search(r"[}*][{*]", pattern):
        return f"two gaps in '{pattern}' touch, so nothing says where the first ends; put text between them"
    return ""


def find_matches(root: Path, pattern: str) -> list[Match]:
    """Those that hold something to read."""
    matches = []
    for path, parts in find_paths(root, pattern):
        form = "events" if path.is_dir() else format_of(path)
        files = _event_files(path) if path.is_dir() else [path]
        if form and (files := [file for file in files if not _is_pointer(file)]):
            matches.append(Match(path, _filled(pattern, parts), parts, form, files))
    folders = [match for match in matches if match.path.is_dir()]
    return folders or matches  # A file beside the runs' folders, such as seed0.json, is not a run.


def find_paths(root: Path, pattern: str) -> list[tuple[Path, dict[str, str]]]:
    whole = Path(os.path.expanduser(pattern))
    found: list[tuple[Path, dict[str, str]]] = [(root, {})]
    for part in whole.parts:
        found = [each for folder, parts in found for each in _within(folder, _filled(part, parts), parts)]
    return found


def format_of(file: Path) -> str:
    return FORMATS.get(file.suffix.lower(), "events" if ".tfevents." in file.name else "")


def parts_of(pattern: str, text: str) -> dict[str, str] | None:
    """What the names in a pattern stand for in this text, if it matches."""
    pieces, expression, named = GAP.split(normalize("NFC", pattern)), "", set()
    for literal, name in zip(pieces[::2], pieces[1::2], strict=False):
        gap = ".*" if not name else f"(?P={name})" if name in named else f"(?P<{name}>.+)"
        expression += re.escape(literal) + gap
        named.add(name)
    found = re.fullmatch(expression + re.escape(pieces[-1]), normalize("NFC", text))
    return found.groupdict() if found else None


def typed(parts: list[dict[str, str]]) -> list[dict[str, Any]]:
    """A name stands for numbers if all that it matched are numerals."""
    numeric = {name for name in parts[0] if all(NUMERAL.fullmatch(each[name]) for each in parts)}
    return [{name: float(text) if name in numeric else text for name, text in each.items()} for each in parts]


def _within(folder: Path, part: str, parts: dict[str, str]) -> Iterator[tuple[Path, dict[str, str]]]:
    if not GAP.search(part) and (folder / part).exists():
        yield folder / part, parts
    elif folder.is_dir():
        for name in sorted(os.listdir(folder)):
            is_hidden = name.startswith((".", "~$")) and not part.startswith(".")
            if not is_hidden and (found := parts_of(part, name)) is not None and (folder / name).exists():
                yield folder / name, parts | found


def _filled(pattern: str, parts: dict[str, str]) -> str:
    return GAP.sub(lambda gap: parts.get(gap[1], gap[0]), pattern)


def _is_pointer(file: Path) -> bool:
    """What a clone without Git LFS has in place of a large file."""
    return file.stat().st_size < 200 and file.read_bytes().startswith(b"version https://git-lfs.")


def _event_files(folder: Path) -> list[Path]:
    """Their names begin with the time at which they were started, so later ones come later."""
    files = folder.rglob("[!.]*.tfevents.*")
    return sorted(file for file in files if file.is_file() and format_of(file) == "events")
