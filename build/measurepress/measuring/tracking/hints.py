"""What the text of a run's code and arguments suggests that it depends on, where that cannot be observed.

A hint is a guess, so it may add an input. It never takes away one that was observed or declared.
"""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from measurepress.measuring.scripts import Script
from measurepress.measuring.tracking import places
from measurepress.measuring.tracking.code import cells_of, libraries_in, numerals_in, strings_in
from measurepress.measuring.tracking.trace import Trace
from measurepress.patterns import regex
from measurepress.project import Project

WORD = regex(r"""[^\s'"`,;=|<>()\[\]]+""")
SUFFIX = regex(r"(?:^|[*%\\\s'\"])(\.[A-Za-z]\w{0,9})\b(?![./])")
SETTINGS_SUFFIXES = (".yml", ".yaml", ".toml", ".ini", ".cfg", ".conf")
PROGRAM_SUFFIXES = (".sh", ".bash", ".R", ".pl", ".awk", ".js", ".rb", ".jl", ".c", ".mk", "Makefile")
READS_DOCSTRINGS = regex(  # itself, or through a library that makes prompts or help of them
    rb"__doc__|getdoc|\bhelp\(|\b(pydoc|doctest|docstring_parser|pydantic|dspy|langchain\w*|smolagents|click|typer)\b"
)
READS_TIMES = regex(
    rb"get[mc]time|st_([mc]|birth)time|\bls\W+(-\w+\W+)*-\w*t| -(newer|nt|ot|mtime|mmin) |%T@|\bstat\b.*%[Ym]"
)
READS_ITS_NAME = regex(
    rb"__file__\)?(\.resolve\(\))?\.(stem|name|with_)|(basename|splitext)\(__file__|argv\[0\]"
    rb"|(?<![.\w])(?<!ogger\()(?<!== )__name__(?!\s*([!=]=|in\b))"
)
STARTS_AT_PROJECT = regex(rb"""__file__|cwd|['"]\.\.""")
STARTS_AT_HOME = regex(rb"home\(|expanduser|HOME")
NAME = regex(r"[A-Z][A-Z0-9_]+")
AFFIX = regex(r"\^?([A-Za-z][A-Za-z0-9_]*_)(?![A-Za-z0-9])|(_[A-Z][A-Z0-9_]*)\$?$")
IN_A_PROGRAM = regex(r"""\$[{(]?([A-Za-z_]\w*)|(?i:env|environ)[.(\[{'"]{1,3}([A-Z][A-Z0-9_]+)\b""")
CAPITALS = regex(r"\b[A-Z][A-Z0-9_]{2,}\b")
FIELD = regex(rb"(?m)^[ \t]+([a-z]\w*) *: *\w")


class Hints:
    def __init__(
        self, project: Project, script: Script, trace: Trace, environment: Mapping[str, str], given: Any
    ) -> None:
        """`given` holds the point's arguments."""
        self.project, self.script, self.trace, self.environment = project, script, trace, environment
        paths = filter(os.path.isfile, trace.paths("code"))
        self.sources = {path: Path(path).read_bytes() for path in paths}
        self.code = [*self.sources.values(), *cells_of(script.declared)]
        self.strings = {text for source in self.code for text in strings_in(source)}
        self.literals = frozenset(self.strings.union(*map(numerals_in, self.code)))
        self.imports = {name for source in self.code for name in libraries_in(source)}
        self.commands = trace.said_by_own_code("program")
        names = set(trace.said_by_own_code("env")) - {"HOME", "PATH"}
        # All that the run may have made a path of.
        typed = self.strings | {*_texts_in(given), *(environment.get(name, "") for name in names)}
        self.texts = typed.union(trace.said_by_own_code("text"))
        self._starts, self._typed_starts = _absolute_starts(self.texts), _absolute_starts(typed)
        self.reads_docstrings = self.says(READS_DOCSTRINGS)
        self.reads_times = self.says(READS_TIMES, [*self.code, *map(str.encode, self._programs)])

    def says(self, pattern: re.Pattern[bytes], code: Iterable[bytes] | None = None) -> str:
        """The first words of the code that match."""
        return next(
            filter(None, (_search(pattern, each) for each in (self.code if code is None else code))), ""
        )

    @property
    def reads_its_name(self) -> bool:
        return bool(
            self.says(READS_ITS_NAME, [self.sources.get(str(self.project.root / self.script.path), b"")])
        )

    @cached_property
    def suffixes(self) -> set[str]:
        """Of the kinds of file that the run or its programs may pick from a folder, as by `*.csv`."""
        return {suffix.lower() for text in (*self.texts, *self._programs) for suffix in SUFFIX.findall(text)}

    def suffixes_picked_from(self, names: list[str]) -> set[str]:
        """Of the site's files that the code may tell by a part of their name, such as `run_` or `json`."""
        # A name's stem, such as "build" beside build.py, is more likely a folder to skip.
        whole = {text for name in names for text in (name, os.path.splitext(name)[0])}
        parts = tuple(text for text in self.strings - whole if len(text) > 1)
        picked = (name for name in names if name.startswith(parts) or name.endswith(parts))
        not_yet_there = (f"a.{text}" for text in self.strings if text.isalnum())
        sites_own = (name for name in (*picked, *not_yet_there) if not places.may_be_data(name))
        return set(map(places.suffix_of, sites_own)) - {""}

    @cached_property
    def file_names(self) -> set[str]:
        """Those that the run or its programs give in full, and so did not have to search for."""
        words = (word for text in (*self.texts, *self._programs) for word in WORD.findall(text))
        return {"pyproject.toml", *(os.path.basename(word.rstrip(":")) for word in words)}

    def mentions(self, subject: str) -> bool:
        """Whether one of the texts could be a part of that path."""
        return bool(self._path_parts.search(subject))

    @cached_property
    def _path_parts(self) -> re.Pattern[str]:
        parts = {part for text in self.texts for part in re.findall(r"[\w.-]{3,}", text)}
        return re.compile("|".join(map(re.escape, sorted(parts))) or "(?!)")

    def spells_out(self, path: str) -> bool:
        """Whether one of the texts begins the path from the top of the disk, or from home."""
        return path.startswith(self._starts)

    def subject_of(self, path: str) -> str:
        """A path outside the project is named from where the run's code seems to have started it."""
        if places.is_inside(self.project, path) or path in self.trace.said["relative"]:
            return places.relative_subject(self.project, path)
        if path.startswith(self._typed_starts):
            is_from_top = any(len(text) > 3 and path.startswith(text) for text in self.strings)
            return places.absolute_subject(path, from_home=not is_from_top)
        shared = next(
            (str(up) for up in self.project.root.parents[:-1] if path.startswith(f"{up}{os.sep}")), ""
        )
        home = os.path.expanduser("~")
        is_from_home = path.startswith(f"{home}{os.sep}.") or (shared == home and self.says(STARTS_AT_HOME))
        if shared and not is_from_home and self.says(STARTS_AT_PROJECT):
            return places.relative_subject(self.project, path)
        return places.absolute_subject(path, from_home=True)

    def variables(self) -> Iterator[str]:
        """Names, and patterns such as `EXP_*`, beyond those that the project's code was seen to look up."""
        files = (path for path in self.trace.paths("read") if path.endswith(SETTINGS_SUFFIXES))
        settings = "\n".join(
            places.small_text(path) for path in files if places.is_inside(self.project, path)
        )
        yield from self.trace.said["env"].keys() & {*self.strings, *CAPITALS.findall(settings)}
        if scanners := self.trace.said["scan"].get(""):
            yield from self._picked_from_all("own" in scanners, settings)
        in_code = set(re.findall(r"\w+", " ".join(self.strings)))
        for command in self.commands:  # a word in a command may also be a password
            words = _variables_in(command) | set(CAPITALS.findall(command))
            yield from (word for word in words if word in in_code or word in self.environment)
        for program in self._programs:
            yield from _variables_in(program) | (self.environment.keys() & CAPITALS.findall(program))

    def _picked_from_all(self, is_own: bool, settings: str) -> Iterator[str]:
        """Whoever went through all the variables, or copied them, may have picked by name."""
        for text in self.strings:
            if is_own and NAME.fullmatch(text):
                yield from [f"{text}*"] if text.endswith("_") else [text, f"{text}*"]
            elif (affix := AFFIX.match(text)) and (is_own or text.isupper()):
                yield f"{affix[1].upper()}*" if affix[1] else f"*{affix[2]}"
        if is_own:
            yield from self.environment.keys() & re.findall(r"\w+", " ".join([*self.strings, settings]))
        for source in self.code:
            if b"BaseSettings" in source:  # its fields are filled from the variables of their names
                yield from (field.decode().upper() for field in FIELD.findall(source))

    @cached_property
    def _programs(self) -> list[str]:
        """The texts of the scripts that the run's own commands read."""
        words = {word for command in self.commands for word in WORD.findall(command)}
        named = [] if self.trace.is_whole else [os.path.join(self.project.root, word) for word in words]
        paths = [*self.trace.paths("read"), *named] if self.commands else []
        texts = (
            (path, places.small_text(path))
            for path in paths
            if path.endswith(PROGRAM_SUFFIXES) or places.is_executable(path)
        )
        return [text for path, text in texts if path.endswith(PROGRAM_SUFFIXES) or text.startswith("#!")]


def _absolute_starts(texts: set[str]) -> tuple[str, ...]:
    paths = (text for text in texts if ("/" in text or "\\" in text) and "\0" not in text)
    words = (word for text in paths for word in (text, *WORD.findall(text)))
    starts = (re.split(r"[*?{%]", word)[0] for word in map(os.path.expanduser, words) if os.path.isabs(word))
    return tuple(start.replace("/", os.sep) for start in starts if len(start) > 3)


def _variables_in(text: str) -> set[str]:
    return {dollar or asked for dollar, asked in IN_A_PROGRAM.findall(text)}


def _texts_in(value: Any) -> Iterator[str]:
    """Only the start of a long list, which is data rather than settings."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in list(value.values() if isinstance(value, dict) else value)[:100]:
            yield from _texts_in(item)


@lru_cache(maxsize=1024)
def _search(pattern: re.Pattern[bytes], source: bytes) -> str:
    """A script that lists many points is long, and would otherwise be searched for each of them."""
    found = pattern.search(source)
    return found[0].decode(errors="replace") if found else ""
